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
	Mailed      bool
	Expires     string // a date, or ""
}

type share struct {
	id          int64
	node        *node
	with        *user
	target      string
	permissions int
	mailed      bool
	expires     string
}

// expiryRule is an admin's default expiry for shares with users.
type expiryRule struct {
	days     int // 0 for none
	enforced bool
}

// SetShareExpiry gives new shares a default life. An enforced one is also the most that can be set.
func (s *Server) SetShareExpiry(days int, enforced bool) {
	defer s.lock()()
	s.expiry = expiryRule{days, enforced}
}

func (s *Server) inDays(n int) string { return s.now().AddDate(0, 0, n).Format(time.DateOnly) }

// endExpiredShares is done when an owner's shares are looked at.
func (s *Server) endExpiredShares(owner *user) {
	for _, sh := range slices.Clone(owner.given) {
		if sh.expires != "" && sh.expires <= s.inDays(0) {
			sh.end()
		}
	}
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
	s.endExpiredShares(s.user(owner))
	var list []Share
	for _, sh := range s.user(owner).given {
		list = append(list, Share{sh.node.path(), sh.with.ID, sh.target, sh.permissions, sh.mailed, sh.expires})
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
	s.ocs("PUT", sharesAPI+"/{id}", s.updateShare)
	s.ocs("DELETE", sharesAPI+"/{id}", deleteShare)
}

func (s *Server) listShares(c call) (int, any) {
	n, _ := s.find(c.user, c.FormValue("path"))
	if n == nil {
		return http.StatusNotFound, nil
	}
	s.endExpiredShares(c.user)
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
	sh := s.share(n, with, cmp.Or(int(c.number("permissions")), allPermissions))
	sh.mailed, sh.expires = !c.Form.Has("sendMail") || c.FormValue("sendMail") == "true", c.FormValue("expireDate")
	if sh.expires == "" && s.expiry.days > 0 && (s.expiry.enforced || !c.Form.Has("expireDate")) {
		sh.expires = s.inDays(s.expiry.days)
	}
	return http.StatusOK, sh.wire()
}

// updateShare changes only the expiry date.
func (s *Server) updateShare(c call) (int, any) {
	s.endExpiredShares(c.user)
	at := slices.IndexFunc(c.user.given, func(sh *share) bool { return sh.id == c.number("id") })
	date := c.FormValue("expireDate")
	switch {
	case at < 0, s.expiry.enforced && date > s.inDays(s.expiry.days):
		return http.StatusNotFound, nil
	case s.expiry.enforced && date == "":
		return http.StatusBadRequest, nil
	}
	c.user.given[at].expires = date
	return http.StatusOK, c.user.given[at].wire()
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
	var expiration *string
	if sh.expires != "" {
		expiration = new(sh.expires + " 00:00:00")
	}
	return object{
		"expiration": expiration, "mail_send": bit(sh.mailed),
		"id": strconv.FormatInt(sh.id, 10), "share_type": 0, "share_with": sh.with.ID, "uid_owner": sh.node.owner.ID,
		"path": "/" + sh.node.path(), "file_target": "/" + sh.target, "permissions": sh.permissions,
	}
}
