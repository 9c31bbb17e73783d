package standin

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"strconv"
	"time"

	"golang.org/x/net/webdav"
)

const davRoot = "/remote.php/dav/files/"

func (s *Server) routeFiles() {
	for _, method := range []string{"GET", "PUT", "DELETE", "MKCOL", "PROPFIND"} {
		s.routes.HandleFunc(method+" "+davRoot+"{user}/{path...}", s.serveFile)
	}
}

// serveFile puts Nextcloud's own checks, headers and error pages around package webdav.
func (s *Server) serveFile(w http.ResponseWriter, r *http.Request) {
	u, status := s.authenticate(r)
	if u != nil {
		status = s.checkFileRequest(u, r)
	}
	if status != http.StatusOK {
		davError(w, status)
		return
	}
	files := view{server: s, user: u, saveTime: s.now()}
	if unix, err := strconv.ParseInt(r.Header.Get("X-OC-MTime"), 10, 64); err == nil {
		files.saveTime = time.Unix(unix, 0).UTC()
		w.Header().Set("X-OC-MTime", "accepted")
	}
	before, _ := s.find(u, r.PathValue("path"))
	inner := httptest.NewRecorder()
	(&webdav.Handler{Prefix: davRoot + string(u.ID), FileSystem: files, LockSystem: webdav.NewMemLS()}).ServeHTTP(inner, r)
	if inner.Code >= http.StatusBadRequest {
		davError(w, inner.Code)
		return
	}
	maps.Copy(w.Header(), inner.Header())
	if n, _ := s.find(u, r.PathValue("path")); n != nil && !n.isFolder() {
		w.Header().Set("ETag", n.etag())
		w.Header().Set("OC-ETag", n.etag())
	}
	if r.Method == http.MethodPut && before != nil {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	w.WriteHeader(inner.Code)
	_, _ = inner.Body.WriteTo(w) // into memory
}

func (s *Server) checkFileRequest(u *user, r *http.Request) int {
	n, via := s.find(u, r.PathValue("path"))
	switch {
	case r.PathValue("user") != string(u.ID):
		return http.StatusNotFound
	case r.Method == http.MethodPut:
		return s.checkPut(u, r)
	case r.Method == "PROPFIND" && n != nil:
		s.noticeBelow(n)
	case r.Method == "MKCOL" && n == nil && via.denies(mayCreate),
		r.Method == http.MethodDelete && via.denies(mayDelete) && n != nil && n != via.node:
		return http.StatusForbidden
	case r.Method == http.MethodDelete && n != nil && n.locked:
		return http.StatusLocked
	}
	return http.StatusOK
}

func (s *Server) checkPut(u *user, r *http.Request) int {
	n, via := s.find(u, r.PathValue("path"))
	match := r.Header.Get("If-Match")
	if match != "" && (n == nil || match != n.etag()) || n != nil && r.Header.Get("If-None-Match") == "*" {
		return http.StatusPreconditionFailed
	}
	needs := mayUpdate
	if n == nil {
		folder, _ := s.find(u, path.Dir(r.PathValue("path")))
		if folder == nil || !folder.isFolder() {
			return http.StatusNotFound
		}
		n, needs = &node{owner: folder.owner}, mayCreate
	}
	switch {
	case n.isFolder():
		return http.StatusConflict
	case via.denies(needs):
		return http.StatusForbidden
	case n.locked:
		return http.StatusLocked
	case n.owner.quota > 0 && n.owner.home.size()+r.ContentLength > n.owner.quota:
		return http.StatusInsufficientStorage
	}
	return http.StatusOK
}

func davError(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", "application/xml; charset=utf-8")
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, `<?xml version="1.0" encoding="utf-8"?>
<d:error xmlns:d="DAV:" xmlns:s="http://sabredav.org/ns"><s:message>%s</s:message></d:error>
`, http.StatusText(status))
}
