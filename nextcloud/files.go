package nextcloud

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/goaux/timer"
)

// File is a file's state at one moment.
type File struct {
	Content  []byte
	Modified time.Time // may be set back by a minute, or anything a client chose
	Exists   bool
}

// Files are the account's files, which people may be editing at any time.
// Paths are relative and use slashes.
type Files interface {
	// Read returns a file. A missing one is no error. One of more than limit
	// bytes is ErrTooLarge.
	Read(ctx context.Context, path string, limit int64) (File, error)

	// Update writes what change makes of the file, creating its folders if need
	// be, and returns the result. Nil or unchanged content writes nothing.
	//
	// It overwrites no edit that change has not seen, so change may run several
	// times, also on its own result. A file that stays locked, or does not rest
	// within 30 s, is ErrLocked. After an error, MayHaveActed tells whether a
	// write may have gone through.
	Update(ctx context.Context, path string, limit int64, change func(File) ([]byte, error)) (File, error)

	// Watch calls changed for each folder in dir, and again whenever
	// dir/child/file may have changed or gone. It outlasts outages and a missing
	// dir, and returns the context's error.
	Watch(ctx context.Context, dir, file string, changed func(child string)) error
}

const (
	updateTimeout = 30 * time.Second
	maxFailures   = 6 // locks and outages in one Update
)

// version is a file as it was loaded, with what it takes to replace just that.
type version struct {
	File
	unsettled time.Duration // how long to wait before it can be replaced safely
	etag      string
	asOf      time.Time // by the server's clock
}

// storage is a place where a file can be replaced if it has not changed.
type storage interface {
	load(ctx context.Context, path string, limit int64) (version, error)
	// replace fails with errConflict if the file is no longer old.
	replace(ctx context.Context, path string, old version, content []byte) (File, error)
}

// update is one call of Files.Update.
type update struct {
	storage storage
	path    string
	limit   int64
	change  func(File) ([]byte, error)

	unconfirmed []byte // the last content whose write may have gone through
	readBack    bool   // the next try is the first since then
	final       bool   // the last error came from the content, so no new try can help
}

func (u *update) run(ctx context.Context) (File, error) {
	end := time.Now().Add(updateTimeout)
	for failures, extended := 0, false; ; {
		file, wait, err := u.try(ctx)
		if err == nil {
			return file, nil
		}
		if !errors.Is(err, errConflict) && !errors.Is(err, errStaleMount) {
			failures++
		}
		retry := !u.final && (errors.Is(err, ErrLocked) || errors.Is(err, ErrUnavailable))
		if failures >= maxFailures || time.Now().After(end) {
			retry, extended = retry && u.readBack && !extended, true
		}
		if retry {
			err = timer.Sleep(ctx, wait+jitter(100*time.Millisecond*time.Duration(1+failures)))
		}
		if err != nil {
			return File{}, &failure{error: err, mayHaveActed: u.unconfirmed != nil}
		}
	}
}

func (u *update) try(ctx context.Context) (File, time.Duration, error) {
	u.readBack = false
	old, err := u.storage.load(ctx, u.path, u.limit)
	switch {
	case err != nil:
		return File{}, old.unsettled, err
	case u.unconfirmed != nil && old.Exists && bytes.Equal(old.Content, u.unconfirmed):
		return old.File, 0, nil
	case old.unsettled > 0:
		return File{}, old.unsettled, errConflict
	}
	content, err := u.change(File{bytes.Clone(old.Content), old.Modified, old.Exists})
	if err == nil && int64(len(content)) > u.limit {
		err = tooLarge(u.limit)
	}
	if err != nil {
		u.final = true
		return File{}, 0, err
	}
	if content == nil || old.Exists && bytes.Equal(content, old.Content) {
		return old.File, 0, nil
	}
	file, err := u.storage.replace(ctx, u.path, old, content)
	if err != nil && MayHaveActed(err) {
		u.unconfirmed, u.readBack = content, true
	}
	return file, 0, err
}

func tooLarge(limit int64) error {
	return refused(ErrTooLarge, fmt.Sprintf("the limit is %d bytes", limit))
}

func jitter(around time.Duration) time.Duration {
	return around/2 + rand.N(around)
}

// checkPaths refuses a path that could lead anywhere but down.
func checkPaths(paths ...string) error {
	for _, path := range paths {
		for segment := range strings.SplitSeq(path, "/") {
			if !validSegment(segment) {
				return refused(ErrRejected, fmt.Sprintf("%q is not a plain relative path", path))
			}
		}
	}
	return nil
}

func validSegment(s string) bool {
	return s != "" && s != "." && s != ".." && utf8.ValidString(s) &&
		!strings.ContainsAny(s, `/\`) && !strings.ContainsFunc(s, unicode.IsControl)
}
