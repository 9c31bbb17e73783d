package standin

import (
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
)

func (s *Server) routeMove() {
	s.routes.HandleFunc("MOVE "+davRoot+"{user}/{path...}", func(w http.ResponseWriter, r *http.Request) {
		u, status := s.authenticate(r)
		if u != nil {
			status = s.move(u, r)
		}
		if status != http.StatusCreated {
			davError(w, status)
			return
		}
		w.WriteHeader(status)
	})
}

// move serves only a user's own files, and never overwrites. Shares follow what is moved.
func (s *Server) move(u *user, r *http.Request) int {
	destination, err := url.Parse(r.Header.Get("Destination"))
	if err != nil {
		return http.StatusBadRequest
	}
	to, isOwn := strings.CutPrefix(destination.Path, davRoot+string(u.ID)+"/")
	n, from := s.find(u, r.PathValue("path"))
	folder, into := s.find(u, path.Dir(to))
	switch taken, _ := s.find(u, to); {
	case n == nil:
		return http.StatusNotFound
	case !isOwn || from != nil || into != nil || n == u.home:
		return http.StatusForbidden
	case folder == nil || !folder.isFolder():
		return http.StatusConflict
	case taken != nil:
		return http.StatusPreconditionFailed
	}
	if s.options.Dir != "" && os.Rename(s.onDisk(n), path.Join(s.onDisk(folder), path.Base(to))) != nil {
		return http.StatusInternalServerError
	}
	delete(n.parent.children, n.name)
	s.renewFolders(n.parent)
	n.parent, n.name = folder, path.Base(to)
	folder.children[n.name] = n
	s.renewFolders(folder)
	return http.StatusCreated
}
