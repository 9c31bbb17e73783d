package standin

import (
	"crypto/rand"
	"net/http"
	"path"
	"time"

	"tickler/nextcloud"
)

// GrantLogin does what a user does at a login's URL.
func (s *Server) GrantLogin(loginURL string, as nextcloud.UserID) {
	defer s.lock()()
	if _, started := s.logins[path.Base(loginURL)]; !started {
		panic("standin: no login was started at " + loginURL)
	}
	s.logins[path.Base(loginURL)] = s.user(as)
}

func newAppPassword() string { return (rand.Text() + rand.Text() + rand.Text())[:72] }

// authenticate returns the user, or else the status to answer with. All
// clients count as one address.
func (s *Server) authenticate(r *http.Request) (*user, int) {
	if s.failedLogins.count(s.now(), 30*time.Minute) > 10 {
		return nil, http.StatusTooManyRequests
	}
	name, password, given := r.BasicAuth()
	if s.accepts(name, password) {
		return s.findUser(name), http.StatusOK
	}
	if given {
		s.failedLogins = append(s.failedLogins, s.now())
	}
	return nil, http.StatusUnauthorized
}

func (s *Server) accepts(name, password string) bool {
	u := s.findUser(name)
	return u != nil && !u.disabled && (password == u.Password || u.appPasswords[password])
}

func (s *Server) routeLogin() {
	s.routes.HandleFunc("POST /index.php/login/v2", s.startLogin)
	s.routes.HandleFunc("POST /index.php/login/v2/poll", s.pollLogin)
}

func (s *Server) startLogin(w http.ResponseWriter, r *http.Request) {
	token, base := rand.Text(), "http://"+r.Host+"/index.php/login/v2"
	s.logins[token] = nil
	writeJSON(w, http.StatusOK, object{
		"login": base + "/flow/" + token,
		"poll":  object{"token": token, "endpoint": base + "/poll"},
	})
}

func (s *Server) pollLogin(w http.ResponseWriter, r *http.Request) {
	token := r.FormValue("token")
	u := s.logins[token]
	if u == nil {
		writeJSON(w, http.StatusNotFound, object{})
		return
	}
	delete(s.logins, token)
	password := newAppPassword()
	u.appPasswords[password] = true
	writeJSON(w, http.StatusOK, object{"server": "http://" + r.Host, "loginName": u.ID, "appPassword": password})
}
