// Package standin is an embedded server that answers package nextcloud as a
// real Nextcloud with Talk does, awkward habits included. It is for tests and
// the demo, and must never face a network.
//
// Its methods act as people would, without HTTP and without asking for
// permission. They panic if given a user, room or message that does not exist.
// To inject faults, wrap the handler or the transport.
package standin

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"time"

	"tickler/nextcloud"
)

// URL is an address to use with Transport, which ignores the host.
const URL = "http://nextcloud.test"

// Options are a server's fixed settings.
type Options struct {
	// Dir, if set, keeps each user's files in Dir/<user id>, where any program
	// may change them. Otherwise files live in memory.
	Dir         string
	WithoutTalk bool
}

// Server is an http.Handler. It is safe for concurrent use, starts no
// goroutine, and tells the time by time.Now, so it works in testing/synctest.
type Server struct {
	options Options
	routes  *http.ServeMux

	mu           sync.Mutex
	skew         time.Duration
	serial       int64 // the last id given to anything
	users        map[nextcloud.UserID]*user
	rooms        map[nextcloud.RoomToken]*room
	logins       map[string]*user   // by token; nil until granted
	sessions     map[string]session // by id
	calendars    []*calendar
	failedLogins recent
	expiry       expiryRule
	listeners    []func(Message)
	bots         map[nextcloud.BotID]*bot
	afterUnlock  []func() // tell listeners and bots what has happened

	withoutAddressBook bool
}

// New returns a server without users.
func New(options Options) *Server {
	s := &Server{
		options: options, routes: http.NewServeMux(),
		users: map[nextcloud.UserID]*user{}, rooms: map[nextcloud.RoomToken]*room{}, logins: map[string]*user{},
		sessions: map[string]session{}, bots: map[nextcloud.BotID]*bot{},
	}
	s.routeUsers()
	s.routeLogin()
	s.routeProfile()
	s.routeFiles()
	s.routeMove()
	s.routeShares()
	s.routeCalendars()
	if !options.WithoutTalk {
		s.routeTalk()
		s.routeBots()
	}
	s.routes.HandleFunc("/ocs/v2.php/", func(w http.ResponseWriter, _ *http.Request) {
		writeOCS(w, http.StatusNotFound, "Invalid query, please check the syntax.", nil)
	})
	return s
}

// SkewClock sets how far the server's clock is ahead of time.Now.
func (s *Server) SkewClock(ahead time.Duration) {
	defer s.lock()()
	s.skew = ahead
}

// ServeHTTP answers one request at a time. A request whose client has hung up
// still takes effect, as on the real server.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	answer, err := s.answer(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	maps.Copy(w.Header(), answer.Header())
	w.WriteHeader(answer.Code)
	_, _ = answer.Body.WriteTo(w) // the client may be gone
}

// Transport reaches the server in memory.
func (s *Server) Transport() http.RoundTripper { return transport{s} }

type transport struct{ server *Server }

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Body != nil {
		defer r.Body.Close()
	}
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	answer, err := t.server.answer(r)
	if err != nil {
		return nil, err
	}
	resp := answer.Result()
	resp.Request = r
	return resp, nil
}

// answer does its reading and writing outside the lock.
func (s *Server) answer(r *http.Request) (*httptest.ResponseRecorder, error) {
	var body []byte
	if r.Body != nil {
		var err error
		if body, err = io.ReadAll(r.Body); err != nil {
			return nil, err
		}
	}
	r = r.WithContext(r.Context()) // a copy, for routing changes it
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	w := httptest.NewRecorder()
	defer s.lock()()
	w.Header().Set("Date", s.now().Format(http.TimeFormat))
	if s.resumeSession(w, r) {
		s.routes.ServeHTTP(w, r)
	}
	return w, nil
}

// lock returns the function that unlocks, and then calls the listeners and bots.
func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	return func() {
		announcements := s.afterUnlock
		s.afterUnlock = nil
		s.mu.Unlock()
		for _, announce := range announcements {
			announce()
		}
	}
}

// now is the server's time, in whole seconds like all that it tells.
func (s *Server) now() time.Time { return time.Now().Add(s.skew).Truncate(time.Second).UTC() }

func (s *Server) nextID() int64 {
	s.serial++
	return s.serial
}

// call is an OCS request by a signed-in user.
type call struct {
	*http.Request
	user   *user
	header http.Header // of the answer
}

func (c call) number(name string) int64 {
	n, _ := strconv.ParseInt(c.FormValue(name)+c.PathValue(name), 10, 64)
	return n
}

func (c call) flag(name string) bool { return c.FormValue(name) == "1" || c.FormValue(name) == "true" }

// object is a JSON object in an answer.
type object = map[string]any

// ocs adds a route. Parameters come in the query or a form; unlike the real
// server, the stand-in reads no JSON.
func (s *Server) ocs(method, path string, handle func(call) (status int, data any)) {
	s.routes.HandleFunc(method+" /ocs/v2.php"+path, func(w http.ResponseWriter, r *http.Request) {
		u, status := s.authenticate(r)
		var data any
		if u != nil {
			status, data = handle(call{r, u, w.Header()})
		}
		writeOCS(w, status, "", data)
	})
}

func writeOCS(w http.ResponseWriter, status int, message string, data any) {
	if status == http.StatusNotModified || status == http.StatusTooManyRequests {
		w.WriteHeader(status)
		return
	}
	meta := object{"status": "ok", "statuscode": status, "message": message}
	if status >= http.StatusBadRequest {
		meta["status"] = "failure"
	}
	if data == nil {
		data = []object{}
	}
	writeJSON(w, status, object{"ocs": object{"meta": meta, "data": data}})
}

func writeJSON(w http.ResponseWriter, status int, value object) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	if err := json.NewEncoder(w).Encode(value); err != nil {
		panic(err)
	}
}

// recent holds the times of the events that count against a rate limit.
type recent []time.Time

func (r *recent) count(now time.Time, window time.Duration) int {
	for len(*r) > 0 && now.Sub((*r)[0]) >= window {
		*r = (*r)[1:]
	}
	return len(*r)
}

// allow counts an event, unless the limit is reached.
func (r *recent) allow(now time.Time, limit int, window time.Duration) bool {
	if r.count(now, window) >= limit {
		return false
	}
	*r = append(*r, now)
	return true
}

// must returns what a method was told to act on.
func must[T any](found *T, name any) *T {
	if found == nil {
		panic(fmt.Sprintf("standin: there is no %T %v", name, name))
	}
	return found
}

func bit(on bool) int {
	if on {
		return 1
	}
	return 0
}
