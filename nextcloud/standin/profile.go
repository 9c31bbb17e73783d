package standin

import (
	"bytes"
	"image/png"
	"io"
	"net/http"
	"strconv"
	"unicode/utf8"

	"tickler/nextcloud"
)

const (
	statusAPI        = "/apps/user_status/api/v1/user_status"
	maxStatusMessage = 80
)

// Profile is what shows beside a user's name.
type Profile struct {
	Avatar                     []byte // nil for the initials that the server draws
	StatusEmoji, StatusMessage string
}

// Profile returns that of a user.
func (s *Server) Profile(id nextcloud.UserID) Profile {
	defer s.lock()()
	return s.user(id).shown
}

// SetProfile replaces that of a user.
func (s *Server) SetProfile(id nextcloud.UserID, p Profile) {
	defer s.lock()()
	s.user(id).shown = p
}

func (s *Server) routeProfile() {
	s.routes.HandleFunc("GET /index.php/avatar/{user}/{size}", s.getAvatar)
	s.routes.HandleFunc("POST /index.php/avatar/{$}", s.postAvatar)
	s.ocs("GET", statusAPI, getStatus)
	s.ocs("PUT", statusAPI+"/message/custom", putStatus)
}

func (s *Server) getAvatar(w http.ResponseWriter, r *http.Request) {
	u := s.findUser(r.PathValue("user"))
	if u == nil {
		writeJSON(w, http.StatusNotFound, object{})
		return
	}
	w.Header().Set("X-NC-IsCustomAvatar", strconv.Itoa(bit(u.shown.Avatar != nil)))
	_, _ = w.Write(u.shown.Avatar) // to a recorder
}

func (s *Server) postAvatar(w http.ResponseWriter, r *http.Request) {
	u, status := s.authenticate(r)
	if u == nil {
		writeJSON(w, status, object{})
		return
	}
	file, _, err := r.FormFile("files[]")
	if err != nil {
		writeJSON(w, http.StatusBadRequest, object{})
		return
	}
	picture, _ := io.ReadAll(file) // from memory
	if size, err := png.DecodeConfig(bytes.NewReader(picture)); err != nil || size.Width != size.Height {
		writeJSON(w, http.StatusOK, object{"data": "notsquare"})
		return
	}
	u.shown.Avatar = picture
	writeJSON(w, http.StatusOK, object{"status": "success"})
}

func getStatus(c call) (int, any) {
	p := c.user.shown
	if p.StatusEmoji+p.StatusMessage == "" {
		return http.StatusNotFound, nil
	}
	return http.StatusOK, object{"icon": p.StatusEmoji, "message": p.StatusMessage, "messageId": nil}
}

func putStatus(c call) (int, any) {
	if utf8.RuneCountInString(c.FormValue("message")) > maxStatusMessage {
		return http.StatusBadRequest, nil
	}
	c.user.shown.StatusEmoji, c.user.shown.StatusMessage = c.FormValue("statusIcon"), c.FormValue("message")
	return getStatus(c)
}
