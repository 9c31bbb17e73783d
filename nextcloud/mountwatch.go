package nextcloud

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// mountPoll finds changes made behind a network mount, which send no events.
	mountPoll = 750 * time.Millisecond
	debounce  = 50 * time.Millisecond
)

func (m *mount) Watch(ctx context.Context, dir, file string, changed func(child string)) error {
	if err := checkPaths(dir, file); err != nil {
		return err
	}
	w := mountWatch{mount: m, dir: dir, file: file, touched: map[string]bool{}}
	var events <-chan fsnotify.Event
	var lost <-chan error
	if notifier, err := fsnotify.NewWatcher(); err == nil { // else polling alone serves
		defer notifier.Close()
		w.notifier, events, lost = notifier, notifier.Events, notifier.Errors
	}
	next := time.NewTimer(0)
	defer next.Stop()
	for hurried := true; ; {
		select {
		case event := <-events:
			if w.note(event) && !hurried {
				next.Reset(debounce)
				hurried = true
			}
		case <-lost: //nolint:errcheck // the next scan makes up for lost events
		case <-next.C:
			start := time.Now()
			children := w.scan()
			next.Reset(max(mountPoll, 10*time.Since(start))) // go easy on a slow mount
			hurried = false
			for _, child := range children {
				changed(child)
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// mountWatch is one call of Watch on a mount.
type mountWatch struct {
	mount     *mount
	dir, file string
	notifier  *fsnotify.Watcher

	known   map[string]fs.FileInfo // by child; nil if it lacks the file
	touched map[string]bool        // children whose file had an event
}

func (w *mountWatch) local(elements ...string) string {
	return filepath.Join(w.mount.dir, w.dir, filepath.Join(elements...))
}

// note reports whether an event is about a watched file or a folder above it.
func (w *mountWatch) note(event fsnotify.Event) bool {
	relative, err := filepath.Rel(w.local(), event.Name)
	if err != nil {
		return false
	}
	child, rest, _ := strings.Cut(filepath.ToSlash(relative), "/")
	if rest == w.file {
		w.touched[child] = true
	}
	return rest == "" || strings.HasPrefix(w.file+"/", rest+"/")
}

// scan reports the children whose file differs from the last time. While the
// mount is gone it reports nothing, and when it is back, every child.
func (w *mountWatch) scan() (changed []string) {
	children, err := w.children()
	if err != nil {
		for child := range w.known {
			w.touched[child] = true
		}
		return nil
	}
	now := make(map[string]fs.FileInfo, len(children))
	for _, child := range children {
		info, _ := os.Stat(w.local(child, w.file))
		now[child] = info
		old, known := w.known[child]
		differs := !known || w.touched[child] || !sameState(old, info)
		if differs || info == nil {
			w.subscribe(child)
		}
		if differs {
			changed = append(changed, child)
		}
	}
	for child := range w.known {
		if _, ok := now[child]; !ok {
			changed = append(changed, child)
		}
	}
	w.known = now
	clear(w.touched)
	return changed
}

func (w *mountWatch) children() ([]string, error) {
	root, err := w.mount.open(w.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	w.listen(w.local())
	entries, err := fs.ReadDir(root.FS(), w.dir)
	var names []string
	for _, e := range entries {
		if e.IsDir() && validSegment(e.Name()) {
			names = append(names, e.Name())
		}
	}
	return names, err
}

// subscribe listens to the folders that lead to a child's file: a watch on the
// file itself would end with the first save by rename.
func (w *mountWatch) subscribe(child string) {
	for dir := path.Dir(path.Join(child, w.file)); dir != "."; dir = path.Dir(dir) {
		w.listen(w.local(dir))
	}
}

func (w *mountWatch) listen(dir string) {
	if w.notifier != nil {
		_ = w.notifier.Add(dir) // polling covers a folder that cannot be watched
	}
}

func sameState(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}
