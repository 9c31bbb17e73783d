package loadtest

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// request is what the front saw of one request.
type request struct {
	method, path      string
	text              string    // of a chat post
	arrived, answered time.Time // the latter is zero while it is open
}

func (r request) isFileRead() bool {
	return r.method == http.MethodGet && strings.HasSuffix(r.path, "/CRON.md")
}

// front stands before a server on loopback, notes each request, and may delay it.
type front struct {
	url    string
	server http.Handler

	mu       sync.Mutex
	delay    time.Duration
	requests []request
}

func newFront(b *testing.B, server http.Handler) *front {
	f := &front{server: server}
	listening := httptest.NewServer(f)
	b.Cleanup(listening.Close)
	f.url = listening.URL
	return f
}

func (f *front) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	seen := request{method: r.Method, path: r.URL.Path, arrived: time.Now()}
	if r.Method == http.MethodPost && strings.Contains(seen.path, "/chat/") {
		body, _ := io.ReadAll(r.Body) // the server refuses what is cut short
		r.Body = io.NopCloser(bytes.NewReader(body))
		form, _ := url.ParseQuery(string(body))
		seen.text = form.Get("message")
	}
	f.mu.Lock()
	index, delay := len(f.requests), f.delay
	f.requests = append(f.requests, seen)
	f.mu.Unlock()
	defer func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.requests[index].answered = time.Now()
	}()
	time.Sleep(delay)
	f.server.ServeHTTP(w, r)
}

func (f *front) slowDown(delay time.Duration) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.delay = delay
}

// since returns the requests of a sort that arrived at a time or later.
func (f *front) since(start time.Time, wanted func(request) bool) (found []request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, r := range f.requests {
		if !r.arrived.Before(start) && wanted(r) {
			found = append(found, r)
		}
	}
	return found
}

// await returns the requests of a sort since a time, once count of them are answered.
func (f *front) await(b *testing.B, count int, start time.Time, wanted func(request) bool) (found []request) {
	b.Helper()
	waitFor(b, "requests", func() bool {
		found = slices.DeleteFunc(f.since(start, wanted), func(r request) bool { return r.answered.IsZero() })
		return len(found) >= count
	})
	return found
}

func anyRequest(request) bool { return true }

// saying matches the chat posts with a phrase in them.
func saying(phrase string) func(request) bool {
	return func(r request) bool { return strings.Contains(r.text, phrase) }
}
