package standin

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"tickler/nextcloud"
)

const (
	sharesAPI = "/apps/files_sharing/api/v1/shares"

	mayUpdate      = 2
	mayCreate      = 4
	mayDelete      = 8
	allPermissions = 31
)

// Share is a file or folder that its owner has shared.
type Share struct {
	Path        string // in the owner's files
	With        nextcloud.UserID
	Target      string // its name in With's files
	Permissions int    // 1 read, 2 update, 4 create, 8 delete, 16 share
}

type share struct {
	id          int64
	node        *node
	with        *user
	target      string
	permissions int
}

// Share has an owner share a file or folder, with all permissions.
func (s *Server) Share(owner nextcloud.UserID, name string, with nextcloud.UserID) {
	defer s.lock()()
	n, _ := s.find(s.user(owner), name)
	s.share(must(n, name), s.user(with), allPermissions)
}

// Shares lists what an owner has shared, oldest first.
func (s *Server) Shares(owner nextcloud.UserID) []Share {
	defer s.lock()()
	var list []Share
	for _, sh := range s.user(owner).given {
		list = append(list, Share{sh.node.path(), sh.with.ID, sh.target, sh.permissions})
	}
	return list
}

// share puts a node into a user's root, under a name that is free there.
func (s *Server) share(n *node, with *user, permissions int) *share {
	for _, sh := range with.received {
		if sh.node == n {
			return sh
		}
	}
	sh := &share{id: s.nextID(), node: n, with: with, target: n.name, permissions: permissions}
	for i := 2; with.home.children[sh.target] != nil || with.mounted(sh.target) != nil; i++ {
		sh.target = fmt.Sprintf("%s (%d)", n.name, i)
	}
	n.owner.given, with.received = append(n.owner.given, sh), append(with.received, sh)
	return sh
}

func (sh *share) end() {
	same := func(other *share) bool { return other == sh }
	sh.node.owner.given = slices.DeleteFunc(sh.node.owner.given, same)
	sh.with.received = slices.DeleteFunc(sh.with.received, same)
}

// denies is false for a user's own files, which are in no share.
func (sh *share) denies(permission int) bool { return sh != nil && sh.permissions&permission == 0 }

func (u *user) mounted(name string) *share {
	for _, sh := range u.received {
		if sh.target == name {
			return sh
		}
	}
	return nil
}

func (s *Server) routeShares() {
	s.ocs("GET", sharesAPI, s.listShares)
	s.ocs("POST", sharesAPI, s.createShare)
	s.ocs("DELETE", sharesAPI+"/{id}", deleteShare)
}

func (s *Server) listShares(c call) (int, any) {
	n, _ := s.find(c.user, c.FormValue("path"))
	if n == nil {
		return http.StatusNotFound, nil
	}
	list := []object{}
	for _, sh := range c.user.given {
		if sh.node == n || n == c.user.home {
			list = append(list, sh.wire())
		}
	}
	return http.StatusOK, list
}

func (s *Server) createShare(c call) (int, any) {
	if !c.user.sharing.allow(s.now(), 20, 10*time.Minute) {
		return http.StatusTooManyRequests, nil
	}
	n, via := s.find(c.user, c.FormValue("path"))
	with := s.findUser(c.FormValue("shareWith"))
	switch {
	case n == nil || with == nil:
		return http.StatusNotFound, nil
	case via != nil || with == c.user || n == c.user.home:
		return http.StatusForbidden, nil
	}
	return http.StatusOK, s.share(n, with, cmp.Or(int(c.number("permissions")), allPermissions)).wire()
}

func deleteShare(c call) (int, any) {
	for _, sh := range c.user.given {
		if sh.id == c.number("id") {
			sh.end()
			return http.StatusOK, nil
		}
	}
	return http.StatusNotFound, nil
}

func (sh *share) wire() object {
	return object{
		"id": strconv.FormatInt(sh.id, 10), "share_type": 0, "share_with": sh.with.ID, "uid_owner": sh.node.owner.ID,
		"path": "/" + sh.node.path(), "file_target": "/" + sh.target, "permissions": sh.permissions,
	}
}
