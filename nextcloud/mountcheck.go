package nextcloud

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
	"time"
)

// staleRetry is the pause between looks at a mount that differs from the server.
const staleRetry = time.Second

var errStaleMount = fmt.Errorf("%w: the mount does not show the server's version of the file", ErrUnavailable)

// Mount is like the function Mount, but asks the server before each write. Update
// waits while the server has a version that the mount has not shown, as behind a
// directory cache, and in the end fails with ErrUnavailable.
func (c *Client) Mount(dir string) Files {
	return &mount{dir: dir, server: &serverCheck{server: webDAV{c}}}
}

// serverCheck compares a mount's files with the server's. A nil one accepts all.
type serverCheck struct {
	server storage
	shown  sync.Map // a path to the last serverVersion that the mount also had
}

// serverVersion has a digest, because saves within a second keep the ETag.
type serverVersion struct {
	etag   string
	digest [sha256.Size]byte
}

// requireShown fails if the server has a version that replacing local would erase.
// A server that is only behind, because an upload is pending, has none.
func (c *serverCheck) requireShown(ctx context.Context, path string, limit int64, local File) error {
	if c == nil {
		return nil
	}
	remote, err := c.server.load(ctx, path, limit)
	switch {
	case errors.Is(err, ErrTooLarge):
		return &failure{error: errStaleMount}
	case err != nil:
		return &failure{error: err}
	case !remote.Exists:
		return nil
	}
	version := serverVersion{remote.etag, sha256.Sum256(remote.Content)}
	if local.Exists && bytes.Equal(local.Content, remote.Content) {
		c.shown.Store(path, version)
	} else if shown, _ := c.shown.Load(path); shown != version {
		return &failure{error: errStaleMount}
	}
	return nil
}

// checkedMount is a mount as Update uses it.
type checkedMount struct {
	*mount
	limit int64
}

// load fails early on a stale file, so that nothing is decided or uploaded for it.
func (m checkedMount) load(ctx context.Context, name string, limit int64) (version, error) {
	v, err := m.mount.load(ctx, name, limit)
	if err != nil || v.unsettled > 0 {
		return v, err
	}
	if err := m.server.requireShown(ctx, name, limit, v.File); err != nil {
		return version{unsettled: staleRetry}, err
	}
	return v, nil
}
