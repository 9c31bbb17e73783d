package standin

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"tickler/nextcloud"
)

// node is a file, or a folder if its map of children is not nil.
type node struct {
	id       int64
	owner    *user
	parent   *node
	name     string
	children map[string]*node
	content  []byte
	modified time.Time
	version  int64 // behind the ETag
	locked   bool
	figures  quotaFigures
}

// quotaFigures are a node's quota properties, and the quota that they were worked out for.
type quotaFigures struct {
	used, free, quota int64
	until             time.Time
}

// cachedFigures keeps its answer for five minutes, or until the quota is changed.
func (n *node) cachedFigures(now time.Time) quotaFigures {
	if quota := n.owner.quota; n.figures.quota != quota || !now.Before(n.figures.until) {
		n.figures = quotaFigures{used: n.size(), free: -3, quota: quota, until: now.Add(5 * time.Minute)}
		if quota > 0 {
			n.figures.free = max(0, quota-n.owner.home.size())
		}
	}
	return n.figures
}

// ReadFile returns a file as a user sees it, shares included.
func (s *Server) ReadFile(id nextcloud.UserID, name string) (content []byte, exists bool) {
	defer s.lock()()
	n, _ := s.find(s.user(id), name)
	if n == nil || n.isFolder() {
		return nil, false
	}
	return bytes.Clone(n.content), true
}

// WriteFile saves a file as a user, making its folders. It heeds no lock or
// quota. A second save within one second keeps the file's ETag.
func (s *Server) WriteFile(id nextcloud.UserID, name string, content []byte) error {
	defer s.lock()()
	u, segments := s.user(id), split(name)
	n := u.home
	for i := range segments {
		parent, last := n, i == len(segments)-1
		if n, _ = s.find(u, path.Join(segments[:i+1]...)); n == nil {
			n = s.newNode(parent.owner, parent, segments[i], !last)
		}
		if n.isFolder() == last {
			break
		}
		if last {
			s.save(n, bytes.Clone(content), s.now())
			return s.writeThrough(n)
		}
		if err := s.writeThrough(n); err != nil {
			return err
		}
	}
	return fmt.Errorf("standin: %q cannot be a file: %w", name, fs.ErrInvalid)
}

// DeleteFile deletes a file or folder as a user. Deleting what was shared with
// them ends only the share.
func (s *Server) DeleteFile(id nextcloud.UserID, name string) error {
	defer s.lock()()
	return s.delete(s.user(id), name)
}

// LockFile makes writes to a file fail with 423, as an open editor can, or ends that.
func (s *Server) LockFile(id nextcloud.UserID, name string, locked bool) {
	defer s.lock()()
	n, _ := s.find(s.user(id), name)
	must(n, name).locked = locked
}

// SetQuota limits the bytes that a user's files may take; 0 lifts the limit.
func (s *Server) SetQuota(id nextcloud.UserID, bytes int64) {
	defer s.lock()()
	s.user(id).quota = bytes
}

func split(name string) []string {
	return strings.FieldsFunc(path.Clean("/"+name), func(r rune) bool { return r == '/' })
}

// find returns what a user sees at a path, or nil, and the share that it is in, if any.
func (s *Server) find(u *user, name string) (n *node, via *share) {
	n, segments := u.home, split(name)
	if len(segments) > 0 {
		if via = u.mounted(segments[0]); via != nil {
			n, segments = via.node, segments[1:]
		}
	}
	for _, segment := range segments {
		s.noticeChild(n, segment)
		if n = n.children[segment]; n == nil {
			break
		}
	}
	return n, via
}

func (s *Server) newNode(owner *user, parent *node, name string, folder bool) *node {
	n := &node{id: s.nextID(), owner: owner, parent: parent, name: name}
	if folder {
		n.children = map[string]*node{}
	}
	if parent != nil {
		parent.children[name] = n
	}
	s.renewFolders(n)
	return n
}

func (s *Server) save(n *node, content []byte, modified time.Time) {
	if !modified.Equal(n.modified) {
		n.version = s.nextID()
	}
	n.content, n.modified = content, modified
	s.renewFolders(n)
}

// renewFolders gives new ETags to all folders from a node up.
func (s *Server) renewFolders(n *node) {
	for ; n != nil; n = n.parent {
		if n.isFolder() {
			n.version, n.modified = s.nextID(), s.now()
		}
	}
}

func (s *Server) delete(u *user, name string) error {
	n, via := s.find(u, name)
	switch {
	case n == nil || n.parent == nil:
		return fs.ErrNotExist
	case via != nil && via.node == n:
		via.end()
		return nil
	}
	s.detach(n)
	return s.deleteThrough(n)
}

func (s *Server) detach(n *node) {
	delete(n.parent.children, n.name)
	s.renewFolders(n.parent)
	for _, sh := range slices.Clone(n.owner.given) {
		if strings.HasPrefix(sh.node.path()+"/", n.path()+"/") {
			sh.end()
		}
	}
}

func (n *node) isFolder() bool { return n.children != nil }

func (n *node) etag() string { return fmt.Sprintf(`"%x"`, n.version) }

// path is where the owner sees the node.
func (n *node) path() string {
	if n.parent == nil {
		return ""
	}
	return path.Join(n.parent.path(), n.name)
}

func (n *node) size() int64 {
	size := int64(len(n.content))
	for _, child := range n.children {
		size += child.size()
	}
	return size
}
