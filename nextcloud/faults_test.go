package nextcloud_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"

	"tickler/nextcloud"
	"tickler/nextcloud/standin"
)

type roundTrip func(*http.Request) (*http.Response, error)

func (f roundTrip) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func slow(next http.RoundTripper) roundTrip {
	return func(r *http.Request) (*http.Response, error) {
		time.Sleep(40 * time.Millisecond)
		defer time.Sleep(40 * time.Millisecond)
		return next.RoundTrip(r)
	}
}

func canned(status int, body string, headers ...string) roundTrip {
	return func(*http.Request) (*http.Response, error) {
		header := http.Header{}
		for i := 0; i < len(headers); i += 2 {
			header.Set(headers[i], headers[i+1])
		}
		return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(strings.NewReader(body))}, nil
	}
}

func hang(r *http.Request) (*http.Response, error) {
	<-r.Context().Done()
	return nil, r.Context().Err()
}

// through returns a client of the bot's that uses another transport.
func (w *world) through(transport http.RoundTripper) *nextcloud.Client {
	return must(nextcloud.New(w.bot.account, transport))
}

// intercepting returns a client whose requests with one method go to a fault.
func (w *world) intercepting(method string, fault roundTrip) *nextcloud.Client {
	return w.through(roundTrip(func(r *http.Request) (*http.Response, error) {
		if r.Method == method {
			return fault(r)
		}
		return w.transport.RoundTrip(r)
	}))
}

// halved passes on only half of each answer, and then an error or a clean end.
func halved(next http.RoundTripper, end error) roundTrip {
	return func(r *http.Request) (*http.Response, error) {
		resp, err := next.RoundTrip(r)
		check(err)
		body := string(must(io.ReadAll(resp.Body)))
		resp.Body = io.NopCloser(io.MultiReader(strings.NewReader(body[:len(body)/2]), iotest.ErrReader(end)))
		return resp, nil
	}
}

func TestBrokenAnswersAreNeverBelieved(t *testing.T) {
	onStandin(t, func(w *world) {
		const path = "Users/ann/f.md"
		room, ctx := w.group(), w.Context()
		check(add(w, w.bot.Files(), path, "precious"))
		now := time.Now().UTC().Format(http.TimeFormat)
		for name, fault := range map[string]roundTrip{
			"a page":            canned(200, "<html>Sign in</html>", "ETag", `"1"`, "Last-Modified", now, "Date", now),
			"nothing":           canned(200, ""),
			"other JSON":        canned(200, `{"ok":true}`),
			"a redirect":        canned(302, "", "Location", "/login"),
			"a proxy's 404":     canned(404, "404 page not found"),
			"a 502":             canned(502, "Bad Gateway"),
			"half, then a drop": halved(w.transport, io.ErrUnexpectedEOF),
			"half, cleanly":     halved(w.transport, io.EOF),
			"no answer":         hang,
		} {
			c := w.through(fault)
			is(w, name+": Rooms", errOfPair(c.Rooms(ctx, never)), nextcloud.ErrUnavailable)
			is(w, name+": MessagesBefore", errOfPair(c.MessagesBefore(ctx, room, 0)), nextcloud.ErrUnavailable)
			is(w, name+": Zone", errOf(c.Zone(ctx, "ann")), nextcloud.ErrUnavailable)
			is(w, name+": listing", errOf(c.Files().Read(ctx, path, limit)), nextcloud.ErrUnavailable)
			is(w, name+": Read", errOf(w.intercepting("GET", fault).Files().Read(ctx, path, limit)), nextcloud.ErrUnavailable)
			refused(w, name+": Update", add(w, w.intercepting("GET", fault).Files(), path, "x"), nextcloud.ErrUnavailable)
			if !strings.HasPrefix(name, "half") { // else the write goes through
				is(w, name+": PUT", add(w, w.intercepting("PUT", fault).Files(), path, "x"), nextcloud.ErrUnavailable)
			}
			err := errOf(c.Post(ctx, room, nextcloud.Post{Text: "x"}))
			is(w, name+": Post", err, nextcloud.ErrUnavailable)
			equal(w, name+": may have acted", nextcloud.MayHaveActed(err), name != "a proxy's 404")
			equal(w, name+": looks like the caller's deadline", errors.Is(err, context.DeadlineExceeded), false)
		}
		equal(w, "content", content(w, w.bot.Files(), path), "precious\n")
	})
}

func TestRefusals(t *testing.T) {
	onStandin(t, func(w *world) {
		secret := w.bot.account.Password
		for want, fault := range map[error]roundTrip{
			nextcloud.ErrUnavailable:  canned(503, secret, "X-Nextcloud-Maintenance-Mode", "1"),
			nextcloud.ErrUnauthorized: canned(401, secret),
			nextcloud.ErrThrottled:    canned(429, ""),
			nextcloud.ErrRejected:     canned(400, secret),
			nextcloud.ErrNoTalk:       canned(404, `{"ocs":{"meta":{"statuscode":998,"message":"Invalid query"}}}`),
		} {
			err := errOf(w.through(fault).Post(w.Context(), "abcd", nextcloud.Post{Text: "x"}))
			refused(w, "Post", err, want)
			equal(w, "shows the password", strings.Contains(fmt.Sprint(err, w.bot.account), secret), false)
		}
		is(w, "a web site", errOf(w.through(canned(200, "<html>")).SignIn(w.Context())), nextcloud.ErrNotNextcloud)
		is(w, "login at a web site", errOf(nextcloud.StartLogin(w.Context(), standin.URL, canned(404, "<html>"))), nextcloud.ErrNotNextcloud)

		bare := standin.New(standin.Options{WithoutTalk: true})
		c := must(nextcloud.New(bare.AddUser(standin.User{ID: "bot"}), bare.Transport()))
		is(w, "SignIn without Talk", errOf(c.SignIn(w.Context())), nextcloud.ErrNoTalk)
		is(w, "Rooms without Talk", errOfPair(c.Rooms(w.Context(), never)), nextcloud.ErrNoTalk)
	})
}

func TestLooseJSON(t *testing.T) {
	onStandin(t, func(w *world) {
		c := w.through(canned(200, `{"ocs":{"meta":{"status":"ok"},"data":[{"id":7,"actorId":42,"message":"{file}",
			"messageParameters":{"file":{"type":"file","id":9,"name":"a","server":null,"size":{}}},"parent":{"id":3,"deleted":true}}]}}`))
		msgs, cursor, err := c.MessagesAfter(w.Context(), "abcd", 0)
		check(err)
		equal(w, "cursor", cursor, 7)
		equal(w, "actor", msgs[0].Actor.ID, "42")
		equal(w, "parameter", msgs[0].Parameters["file"], nextcloud.Parameter{Type: "file", ID: "9", Name: "a"})
		equal(w, "parent", msgs[0].Parent.Kind, nextcloud.Deleted)

		c = w.through(canned(200, `{"ocs":{"meta":{"status":"ok"},"data":[{"token":"a","lastMessage":[]},{"token":"b"}]}}`))
		rooms, _, err := c.Rooms(w.Context(), never)
		check(err)
		equal(w, "rooms", len(rooms), 2)
		equal(w, "id", must(w.through(canned(201, `{"ocs":{"meta":{"status":"ok"},"data":null}}`)).Post(w.Context(), "abcd", nextcloud.Post{})), 0)
	})
}

func TestBadNamesSendNothing(t *testing.T) {
	onStandin(t, func(w *world) {
		c := w.through(roundTrip(func(r *http.Request) (*http.Response, error) {
			w.Errorf("sent %s", r.URL)
			return nil, io.EOF
		}))
		for _, path := range []string{"", "/a", "a/", "a//b", "a/../b", "..", `a\b`, "a\nb", "a\xff"} {
			refused(w, path, errOf(c.Files().Read(w.Context(), path, limit)), nextcloud.ErrRejected)
			refused(w, path, c.DeleteFile(w.Context(), path), nextcloud.ErrRejected)
			refused(w, path, errOf(c.Zone(w.Context(), nextcloud.UserID(path))), nextcloud.ErrRejected)
			refused(w, path, errOf(c.Post(w.Context(), nextcloud.RoomToken(path), nextcloud.Post{})), nextcloud.ErrNotFound)
		}
	})
	for _, address := range []string{"", "cloud.test", "ftp://cloud.test", "https://bot:secret@cloud.test", "https://cloud.test/?a"} {
		err := errOf(nextcloud.New(nextcloud.Account{URL: address, User: "bot", Password: "x"}, nil))
		is(t, address, err, nextcloud.ErrNotNextcloud)
		equal(t, "shows the password", strings.Contains(fmt.Sprint(err), "secret"), false)
	}
}

func TestOverSockets(t *testing.T) {
	s := standin.New(standin.Options{})
	account := s.AddUser(standin.User{ID: "bot"})
	room := s.Group("Team", "bot")
	var drop atomic.Bool
	server := httptest.NewServer(http.StripPrefix("/my cloud", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if drop.Load() {
			s.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		s.ServeHTTP(w, r)
	})))
	defer server.Close()
	account.URL = server.URL + "/my%20cloud/"
	c := must(nextcloud.New(account, nil))
	must(c.SignIn(t.Context()))
	check(add(t, c.Files(), "Users/a/f.md", "x"))
	equal(t, "link", c.MessageLink(room, 7), server.URL+"/my%20cloud/index.php/call/"+string(room)+"#message_7")

	drop.Store(true) // on a connection in use, where net/http is most ready to try again
	err := errOf(c.Post(t.Context(), room, nextcloud.Post{Text: "once"}))
	equal(t, "may have acted", err != nil && nextcloud.MayHaveActed(err), true)
	equal(t, "messages", len(s.Messages(room)), 1)

	server.Close()
	refused(t, "no server", errOf(c.Post(t.Context(), room, nextcloud.Post{Text: "x"})), nextcloud.ErrUnavailable)
}

func TestRevokedPasswordNeverLocksOthersOut(t *testing.T) {
	for _, workers := range []int{1, 3, 50} {
		onStandin(t, func(w *world) {
			var mu sync.Mutex
			var sent []time.Time
			c := w.through(slow(roundTrip(func(r *http.Request) (*http.Response, error) {
				mu.Lock()
				defer mu.Unlock()
				sent = append(sent, time.Now())
				return w.transport.RoundTrip(r)
			})))
			poll := func() error { return errOfPair(c.Rooms(w.Context(), never)) }
			w.fake.AddUser(standin.User{ID: "bot", Password: "another"})
			var group sync.WaitGroup
			for range workers {
				group.Go(func() {
					for range 300 {
						refused(w, "Rooms", poll(), nextcloud.ErrUnauthorized)
						time.Sleep(15 * time.Second)
					}
				})
			}
			group.Wait()
			for i := 8; i < len(sent); i++ {
				if sent[i].Sub(sent[i-8]) < 30*time.Minute {
					w.Fatalf("%d workers failed nine logins in %v", workers, sent[i].Sub(sent[i-8]))
				}
			}

			w.fake.AddUser(standin.User{ID: "bot", Password: w.bot.account.Password})
			time.Sleep(10 * time.Minute)
			check(poll())
			w.fake.AddUser(standin.User{ID: "bot", Password: "another"})
			is(w, "revoked again", poll(), nextcloud.ErrUnauthorized)
			w.fake.AddUser(standin.User{ID: "bot", Password: w.bot.account.Password})
			time.Sleep(30 * time.Second)
			is(w, "after the shortest back-off", poll(), nil)
		})
	}
}

func TestHungRequestsHoldUpNoOthers(t *testing.T) {
	onStandin(t, func(w *world) {
		c, start := w.intercepting("POST", hang), time.Now()
		var posts sync.WaitGroup
		for range 20 {
			posts.Go(func() { is(w, "Post", errOf(c.Post(w.Context(), "abcd", nextcloud.Post{})), nextcloud.ErrUnavailable) })
			time.Sleep(time.Second)
			check(errOfPair(c.Rooms(w.Context(), never)))
		}
		equal(w, "fake time taken", time.Since(start), 20*time.Second)
		posts.Wait()
	})
}

func TestClockOffset(t *testing.T) {
	onStandin(t, func(w *world) {
		w.fake.SkewClock(-time.Hour)
		c := w.through(w.transport)
		equal(w, "before any answer", c.ClockOffset(), 0)
		must(c.SignIn(w.Context()))
		time.Sleep(time.Minute)
		equal(w, "offset", c.ClockOffset(), -time.Hour)
	})
}

func TestLogin(t *testing.T) {
	onStandin(t, func(w *world) {
		login := must(nextcloud.StartLogin(w.Context(), standin.URL+"/", w.transport))
		time.AfterFunc(time.Minute, func() { w.fake.GrantLogin(login.URL, "binh le") })
		equal(w, "signed in as", w.signIn(must(login.Wait(w.Context()))).Self(), "binh le")
		is(w, "never granted", errOf(must(nextcloud.StartLogin(w.Context(), standin.URL, w.transport)).Wait(w.Context())), nextcloud.ErrForbidden)
	})
}
