package crashtest

import (
	"bytes"
	"context"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"tickler/nextcloud"
)

// proxy stands between the bot and the server.
type proxy struct {
	url, upstream string
	transport     http.RoundTripper
	witness       *witness
	races         races
	// ambushes has a sender while the killer lies in wait for a moment.
	ambushes map[moment]chan chan struct{}

	mu       sync.Mutex
	random   *rand.Rand
	stormy   bool
	injected tally
}

func startProxy(t *testing.T, upstream string, random *rand.Rand) *proxy {
	p := &proxy{
		upstream: upstream, transport: nextcloud.NewTransport(), witness: newWitness(t),
		ambushes: map[moment]chan chan struct{}{}, random: random, injected: tally{},
	}
	for _, s := range steps {
		p.ambushes[moment{s, false}], p.ambushes[moment{s, true}] = make(chan chan struct{}), make(chan chan struct{})
	}
	listening := httptest.NewServer(p)
	t.Cleanup(listening.Close)
	p.url = listening.URL
	return p
}

func (p *proxy) storm() { p.setStormy(true) }
func (p *proxy) calm()  { p.setStormy(false) }

func (p *proxy) setStormy(on bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stormy = on
}

func (p *proxy) faults() tally {
	p.mu.Lock()
	defer p.mu.Unlock()
	return maps.Clone(p.injected)
}

// ambush waits until a request has come to a moment, and holds it there until release.
func (p *proxy) ambush(at moment, timeout time.Duration) (release func(), sprung bool) {
	killed := make(chan struct{})
	select {
	case p.ambushes[at] <- killed:
		return func() { close(killed) }, true
	case <-time.After(timeout):
		return nil, false
	}
}

// pass ends a request that meets an ambush, once the bot is dead.
func (p *proxy) pass(taken []step, after bool) {
	for _, s := range taken {
		select {
		case killed := <-p.ambushes[moment{s, after}]:
			<-killed
			hangUp()
		default:
		}
	}
}

func hangUp() { panic(http.ErrAbortHandler) }

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		hangUp()
	}
	taken := p.witness.asked(r, body)
	p.pass(taken, false)
	f, delay := p.draw(r)
	if r.Method == http.MethodPut {
		time.Sleep(delay / 4) // time for a user's save to come between the bot's read and its write
	}
	f.inject(exchange{w, r, delay, func() answer {
		a := p.races.around(r, func() answer { return p.forward(r, body) })
		p.pass(taken, true)
		return a
	}})
}

// draw picks a request's fault, and how long it takes if it is slow.
func (p *proxy) draw(r *http.Request) (fault, time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	lot, delay := p.random.IntN(10_000), time.Duration(p.random.Int64N(int64(slowest)))
	for _, f := range faults {
		if lot -= f.chance; lot < 0 {
			if !p.stormy || f.stopsSignIn && slices.Contains(signInPaths, r.URL.Path) {
				break
			}
			p.injected[f.name]++
			return f, delay
		}
	}
	return noFault, delay
}

// forward goes on when the bot has hung up, as a real server does.
func (p *proxy) forward(r *http.Request, body []byte) answer {
	out, err := http.NewRequestWithContext(context.WithoutCancel(r.Context()), r.Method, p.upstream+r.RequestURI, bytes.NewReader(body))
	if err != nil {
		panic(err)
	}
	out.Header = r.Header.Clone()
	out.Header.Del("Accept-Encoding")
	sent := time.Now()
	a, err := roundTrip(p.transport, out)
	if err != nil {
		hangUp()
	}
	if r.Method == http.MethodPut && a.status/100 == 2 && !isForCalendar(r) {
		p.witness.stored(r.URL.Path, body, sent)
	}
	return a
}

type answer struct {
	status int
	header http.Header
	body   []byte
}

func roundTrip(transport http.RoundTripper, r *http.Request) (answer, error) {
	response, err := transport.RoundTrip(r)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return answer{response.StatusCode, response.Header, body}, err
}

// send announces the whole body, and writes its first bytes.
func (a answer) send(w http.ResponseWriter, length int) {
	maps.Copy(w.Header(), a.header)
	w.Header().Set("Content-Length", strconv.Itoa(len(a.body)))
	w.WriteHeader(a.status)
	_, _ = w.Write(a.body[:length]) // the bot may be dead
}
