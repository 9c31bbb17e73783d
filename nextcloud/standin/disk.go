package standin

import (
	"bytes"
	"os"
	"path/filepath"
)

// With Options.Dir, the files in memory follow those on disk: each change is
// written through, and whatever a request is about is compared first.

func (s *Server) onDisk(n *node) string {
	return filepath.Join(s.options.Dir, string(n.owner.ID), n.path())
}

func (s *Server) writeThrough(n *node) error {
	switch {
	case s.options.Dir == "":
		return nil
	case n.isFolder():
		return os.MkdirAll(s.onDisk(n), 0o700)
	}
	return os.WriteFile(s.onDisk(n), n.content, 0o600)
}

func (s *Server) deleteThrough(n *node) error {
	if s.options.Dir == "" {
		return nil
	}
	return os.RemoveAll(s.onDisk(n))
}

// noticeChild takes in what other programs did to one entry of a folder.
func (s *Server) noticeChild(folder *node, name string) {
	if s.options.Dir == "" || !folder.isFolder() {
		return
	}
	local, n := filepath.Join(s.onDisk(folder), name), folder.children[name]
	info, err := os.Stat(local)
	usable := err == nil && (info.IsDir() || info.Mode().IsRegular())
	if n != nil && (!usable || n.isFolder() != info.IsDir()) {
		s.detach(n)
		n = nil
	}
	if usable && n == nil {
		n = s.newNode(folder.owner, folder, name, info.IsDir())
	}
	if n == nil || n.isFolder() {
		return
	}
	content, err := os.ReadFile(local)
	if err == nil && (n.version == 0 || !bytes.Equal(content, n.content)) {
		// Unlike a save through the server, this one always gets a new ETag,
		// because its time is that of the noticing.
		s.save(n, content, s.now())
		n.version = s.nextID()
	}
}

// noticeBelow takes in what other programs did anywhere in a folder.
func (s *Server) noticeBelow(folder *node) {
	if s.options.Dir == "" || !folder.isFolder() {
		return
	}
	entries, _ := os.ReadDir(s.onDisk(folder)) // a folder that has gone is empty
	for _, e := range entries {
		if folder.children[e.Name()] == nil {
			s.noticeChild(folder, e.Name())
		}
	}
	for name := range folder.children {
		s.noticeChild(folder, name)
		if child := folder.children[name]; child != nil {
			s.noticeBelow(child)
		}
	}
}
