package bot

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"time"
)

// faults is a transport that spoils the requests that a test names.
type faults struct {
	next http.RoundTripper

	mu    sync.Mutex
	rules []fault
}

// fault matches a method, and a text in the URL or the body. It answers with a
// status, or is "drop" (act, and lose the answer), "lag" (act ten seconds after that)
// or "stall" (act only after the client has long given up).
type fault struct{ method, text, does string }

func (f *faults) set(rules ...fault) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.rules = rules
}

func (f *faults) RoundTrip(r *http.Request) (*http.Response, error) {
	var body []byte
	if r.Body != nil {
		body, _ = io.ReadAll(r.Body)
		r = r.Clone(context.WithoutCancel(r.Context()))
		r.Body = io.NopCloser(bytes.NewReader(body))
	}
	f.mu.Lock()
	var does string
	for _, rule := range f.rules {
		if (rule.method == "*" || rule.method == r.Method) && strings.Contains(r.URL.Path+"?"+r.URL.RawQuery+string(body), rule.text) {
			does = rule.does
		}
	}
	if does == "stall" {
		f.rules = nil
	}
	f.mu.Unlock()

	act := func() {
		if response, err := f.next.RoundTrip(r); err == nil {
			response.Body.Close()
		}
	}
	switch does {
	case "":
		return f.next.RoundTrip(r)
	case "drop":
		act()
	case "lag":
		time.AfterFunc(10*time.Second, act)
	case "stall":
		time.AfterFunc(70*time.Second, act)
	default:
		answer := httptest.NewRecorder()
		status, _ := strconv.Atoi(does)
		answer.WriteHeader(status)
		return answer.Result(), nil
	}
	return nil, errors.New("connection reset")
}
