package standin

import (
	"crypto/rand"
	"net/http"
)

const (
	sessionCookie    = "ocstandin" // the real name is the instance's id
	passphraseCookie = "oc_sessionPassphrase"
	laxCookie        = "nc_sameSiteCookielax"
	strictCookie     = "nc_sameSiteCookiestrict"
)

// session stands for the credentials that opened it, for as long as those are good.
type session struct{ passphrase, name, password string }

// resumeSession signs a request in by its cookies, which win over its password, or
// else gives it new ones. It reports whether the request may go on.
func (s *Server) resumeSession(w http.ResponseWriter, r *http.Request) bool {
	get := func(name string) string {
		if cookie, err := r.Cookie(name); err == nil {
			return cookie.Value
		}
		return ""
	}
	set := func(name, value string) {
		http.SetCookie(w, &http.Cookie{Name: name, Value: value, Path: "/", HttpOnly: true})
	}

	if get(laxCookie) != "true" || get(strictCookie) != "true" {
		set(laxCookie, "true")
		set(strictCookie, "true")
		if get(sessionCookie) != "" && r.Header.Get("OCS-APIRequest") == "" {
			writeJSON(w, http.StatusPreconditionFailed, object{"error": "Strict Cookie has not been found in request"})
			return false
		}
	}
	if old := s.sessions[get(sessionCookie)]; old.passphrase == get(passphraseCookie) && s.accepts(old.name, old.password) {
		r.Header = r.Header.Clone()
		r.SetBasicAuth(old.name, old.password)
	} else if name, password, _ := r.BasicAuth(); s.accepts(name, password) {
		id := rand.Text()
		s.sessions[id] = session{rand.Text(), name, password}
		set(sessionCookie, id)
		set(passphraseCookie, s.sessions[id].passphrase)
	}
	return true
}
