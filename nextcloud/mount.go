package nextcloud

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/goaux/timer"
)

const (
	// settleTime is how long a file must rest before it counts as whole.
	// Editors truncate and then write, or move a file away and then write anew.
	settleTime  = 250 * time.Millisecond
	readTimeout = 3 * time.Second
)

// Mount returns the account's files as they appear in a local folder, which
// rclone, davfs2 or a sync client keeps up to date.
//
// A folder that is missing or empty, or has lost a top folder that it had,
// counts as a mount that has gone: every call is ErrUnavailable and nothing is
// written. So the folder of a new account needs something in it. A mount does
// not tell who owns a file, so there is no ErrForeign.
func Mount(dir string) Files { return &mount{dir: dir} }

type mount struct {
	dir      string
	server   *serverCheck
	seen     sync.Map   // the top folders that have been there
	renaming sync.Mutex // keeps our own writers out of each other's last check
}

func (m *mount) Read(ctx context.Context, name string, limit int64) (File, error) {
	for end := time.Now().Add(readTimeout); time.Now().Before(end); {
		v, err := m.load(ctx, name, limit)
		if err != nil || v.unsettled == 0 {
			return v.File, err
		}
		if err := timer.Sleep(ctx, v.unsettled); err != nil {
			return File{}, err
		}
	}
	return File{}, &failure{error: errConflict}
}

func (m *mount) Update(ctx context.Context, name string, limit int64, change func(File) ([]byte, error)) (File, error) {
	return (&update{storage: checkedMount{m, limit}, path: name, limit: limit, change: change}).run(ctx)
}

// open returns the mount if it is there. Whatever is done through the root
// stays in it, in spite of symbolic links or an unmount meanwhile.
func (m *mount) open(name string) (*os.Root, error) {
	if err := checkPaths(name); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(m.dir)
	if err != nil {
		return nil, refused(ErrUnavailable, err.Error())
	}
	if err := m.checkPresent(root, name); err != nil {
		return nil, errors.Join(refused(ErrUnavailable, fmt.Sprintf("%s: %v; is it mounted?", m.dir, err)), root.Close())
	}
	return root, nil
}

func (m *mount) checkPresent(root *os.Root, name string) error {
	top, _, _ := strings.Cut(name, "/")
	info, err := root.Stat(top)
	if err == nil && info.IsDir() {
		m.seen.Store(top, true)
	}
	if _, seen := m.seen.Load(top); seen || !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	entries, err := fs.ReadDir(root.FS(), ".")
	if err == nil && len(entries) == 0 {
		return errors.New("the folder is empty")
	}
	return err
}

func (m *mount) load(ctx context.Context, name string, limit int64) (version, error) {
	if err := ctx.Err(); err != nil {
		return version{}, err
	}
	root, err := m.open(name)
	if err != nil {
		return version{}, err
	}
	defer root.Close()
	file, err := readLocal(root, name, limit)
	if err != nil {
		return version{}, localError(err)
	}
	// Looking after the read catches a write during it.
	v := version{File: file}
	info, err := root.Stat(name)
	if (err == nil) != file.Exists || file.Exists && !info.ModTime().Equal(file.Modified) {
		v.unsettled = settleTime
		return v, nil
	}
	if !file.Exists {
		info, err = root.Stat(path.Dir(name))
	}
	if err == nil && time.Since(info.ModTime()).Abs() < settleTime {
		v.unsettled = max(settleTime-time.Since(info.ModTime()), time.Millisecond)
	}
	return v, nil
}

func readLocal(root *os.Root, name string, limit int64) (File, error) {
	info, err := root.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return File{}, nil
	case err != nil:
		return File{}, err
	case !info.Mode().IsRegular():
		return File{}, refused(ErrRejected, name+" is not a plain file")
	case info.Size() > limit:
		return File{}, tooLarge(limit)
	}
	f, err := root.Open(name)
	if err != nil {
		return File{}, err
	}
	defer f.Close()
	content, err := io.ReadAll(io.LimitReader(f, limit+1))
	if int64(len(content)) > limit {
		return File{}, tooLarge(limit)
	}
	return File{Content: content, Modified: info.ModTime(), Exists: true}, err
}

func (m checkedMount) replace(ctx context.Context, name string, old version, content []byte) (File, error) {
	root, err := m.open(name)
	if err != nil {
		return File{}, err
	}
	defer root.Close()
	// Nextcloud's sync client skips names like this one.
	temp := path.Join(path.Dir(name), ".~"+rand.Text()+".tmp")
	defer root.Remove(temp) //nolint:errcheck // it is gone after a rename
	modified, err := writeTemp(root, temp, name, content)
	if err != nil {
		return File{}, localError(err)
	}
	if err := m.server.requireShown(ctx, name, m.limit, old.File); err != nil {
		return File{}, err
	}
	if err := m.swap(root, temp, name, old.File); err != nil {
		return File{}, err
	}
	if dir, err := root.Open(path.Dir(name)); err == nil {
		_, _ = dir.Sync(), dir.Close() // many mounts cannot sync a folder
	}
	return File{Content: content, Modified: modified, Exists: true}, nil
}

// writeTemp writes the file that is to take the place of name.
func writeTemp(root *os.Root, temp, name string, content []byte) (modified time.Time, err error) {
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return modified, err
	}
	f, err := root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return modified, err
	}
	// Mode and time are niceties that not every mount supports.
	if info, err := root.Stat(name); err == nil {
		_ = f.Chmod(info.Mode().Perm())
	}
	_, err = f.Write(content)
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return modified, err
	}
	modified = time.Now().Add(-settleTime).Round(0) // it is whole: nobody need wait
	_ = root.Chtimes(temp, modified, modified)
	return modified, nil
}

// swap renames the temporary file to name if that is still as it was.
func (m *mount) swap(root *os.Root, temp, name string, old File) error {
	m.renaming.Lock()
	defer m.renaming.Unlock()
	now, err := readLocal(root, name, int64(len(old.Content)))
	if err != nil && !errors.Is(err, ErrTooLarge) {
		return localError(err)
	}
	if err != nil || now.Exists != old.Exists || !now.Modified.Equal(old.Modified) || !bytes.Equal(now.Content, old.Content) {
		return &failure{error: errConflict}
	}
	if err := root.Rename(temp, name); err != nil {
		return &failure{error: localError(err), mayHaveActed: true}
	}
	return nil
}

func localError(err error) error {
	kind := ErrUnavailable
	switch {
	case !MayHaveActed(err): // one of ours already
		return err
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		kind = ErrStorageFull
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		kind = ErrForbidden
	}
	return refused(kind, strings.ReplaceAll(err.Error(), "\n", "; "))
}
