package nextcloud

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/goaux/timer"
	"github.com/studio-b12/gowebdav"
)

// A file keeps its ETag as long as its modification time, in whole seconds,
// stays the same. So If-Match is blind to a save in the same second as the
// last one, and a file is replaced only when no save can get its time any more.
// Our own writes are dated back, so that nobody's next save can get theirs.
const (
	restPeriod = 2 * time.Second
	backdating = time.Minute
	// nearFuture is how far ahead a time may be for the clock to reach it between our GET and PUT.
	nearFuture = 5 * time.Second
)

// Files returns the account's files over WebDAV. It uses only those that the
// account owns: anyone can share a folder of any name with it.
func (c *Client) Files() Files { return webDAV{c} }

type webDAV struct{ *Client }

func (d webDAV) Read(ctx context.Context, path string, limit int64) (File, error) {
	v, err := d.load(ctx, path, limit)
	// Someone else's write locks the file for a moment.
	for try := 1; try < 3 && errors.Is(err, ErrLocked) && timer.Sleep(ctx, jitter(200*time.Millisecond)) == nil; try++ {
		v, err = d.load(ctx, path, limit)
	}
	return v.File, err
}

func (d webDAV) Update(ctx context.Context, path string, limit int64, change func(File) ([]byte, error)) (File, error) {
	return (&update{storage: d, path: path, limit: limit, change: change}).run(ctx)
}

func (d webDAV) load(ctx context.Context, path string, limit int64) (version, error) {
	call := davCall{ctx: ctx, client: d.Client, limit: max(limit, 1)}
	err := d.requireOwn(ctx, path)
	if err == nil {
		_, err = call.dav().ReadStream(path) // the call has the body already
		err = call.outcome(err)
	}
	switch {
	case errors.Is(err, ErrNotFound):
		return version{asOf: time.Now().Add(d.ClockOffset())}, nil
	case err != nil:
		return version{}, err
	}
	a := call.answer
	modified, now := a.time("Last-Modified"), a.time("Date")
	if !a.fromStorage() || modified.IsZero() || now.IsZero() {
		return version{}, unsure(errUnexpectedAnswer, "a page that is not the file")
	}
	return version{
		File:      File{Content: a.body, Modified: modified, Exists: true},
		unsettled: unsettled(modified, now), etag: a.header.Get("OC-ETag"), asOf: now,
	}, nil
}

// fromStorage reports whether the answer is about a file in Nextcloud, and not
// a proxy's page. Unlike ETag, this header also survives compression.
func (a answer) fromStorage() bool { return a.header.Get("OC-ETag") != "" }

// unsettled is how long to wait before looking again at a file whose time a
// save could still get. Both times are whole seconds, so it errs on the short side.
func unsettled(modified, now time.Time) time.Duration {
	age := now.Sub(modified)
	if age >= restPeriod || age < -nearFuture {
		return 0
	}
	return max(restPeriod-age-time.Second, 200*time.Millisecond)
}

// nextModified is a time that differs from the file's, and lies in the past.
func nextModified(old version) time.Time {
	next, earliest := old.Modified.Add(time.Second), old.asOf.Add(-backdating).Truncate(time.Second).UTC()
	if next.Before(earliest) || next.After(old.asOf) {
		return earliest
	}
	return next
}

func (d webDAV) replace(ctx context.Context, path string, old version, content []byte) (File, error) {
	modified := nextModified(old)
	call := davCall{ctx: ctx, client: d.Client, putHeader: http.Header{}}
	call.putHeader.Set("X-OC-MTime", strconv.FormatInt(modified.Unix(), 10))
	if old.Exists {
		call.putHeader.Set("If-Match", old.etag)
	} else {
		call.putHeader.Set("If-None-Match", "*")
		if err := d.claimTop(ctx, path); err != nil {
			return File{}, &failure{error: err}
		}
	}
	err := call.outcome(call.dav().Write(path, content, 0))
	switch {
	case call.answer.status == http.StatusPreconditionFailed && !call.answer.lacksCookies():
		return File{}, &failure{error: errConflict}
	case err != nil:
		return File{}, err
	case !call.answer.fromStorage():
		return File{}, unsure(errUnexpectedAnswer, "a page that confirms no write")
	}
	return File{Content: content, Modified: modified, Exists: true}, nil
}

// claimTop makes the path's top folder if it is missing, and then checks that
// nobody's share took its name first.
func (d webDAV) claimTop(ctx context.Context, path string) error {
	top, _, nested := strings.Cut(path, "/")
	if !nested {
		return nil
	}
	if err := d.requireOwn(ctx, path); !errors.Is(err, ErrNotFound) {
		return err
	}
	call := davCall{ctx: ctx, client: d.Client}
	if err := call.outcome(call.dav().Mkdir(top, 0)); err != nil {
		return err
	}
	return d.requireOwn(ctx, path)
}

// DeleteFile deletes one of the account's files or folders, if it is there.
func (c *Client) DeleteFile(ctx context.Context, path string) error {
	err := c.requireOwn(ctx, path)
	if err == nil {
		call := davCall{ctx: ctx, client: c}
		err = call.outcome(call.dav().Remove(path))
		c.owners.forget(path)
	}
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

func (c *Client) davPath(path string) string {
	return "/remote.php/dav/files/" + url.PathEscape(string(c.Self())) + "/" + escapePath(path)
}

// davCall carries one gowebdav operation over Client.send. It adds what that
// library has no place for: a context, conditions, a size limit, and the
// headers and error of the last answer.
type davCall struct {
	ctx       context.Context // gowebdav passes none
	client    *Client
	putHeader http.Header
	limit     int64

	answer answer
	err    error
}

func (call *davCall) dav() *gowebdav.Client {
	// Only the path counts: Client.send adds the address and the credentials.
	dav := gowebdav.NewAuthClient("http://files.invalid", gowebdav.NewPreemptiveAuth(&gowebdav.BasicAuth{}))
	dav.SetTransport(call)
	return dav
}

func (call *davCall) RoundTrip(req *http.Request) (*http.Response, error) {
	r := request{method: req.Method, path: call.client.davPath(strings.Trim(req.URL.Path, "/")), limit: call.limit}
	if req.Method == http.MethodPut {
		r.header = call.putHeader
	}
	if req.Body != nil {
		defer req.Body.Close()
		if r.body, call.err = io.ReadAll(req.Body); call.err != nil {
			return nil, call.err
		}
	}
	call.answer, call.err = call.client.send(call.ctx, r)
	// gowebdav needs these to make missing folders.
	status := call.answer.status
	aboutFolders := errors.Is(call.err, ErrNotFound) || status == http.StatusMethodNotAllowed || status == http.StatusConflict
	if call.err != nil && !aboutFolders {
		return nil, call.err
	}
	return &http.Response{StatusCode: status, Body: io.NopCloser(bytes.NewReader(call.answer.body))}, nil
}

// outcome trades gowebdav's error for the one behind it.
func (call *davCall) outcome(err error) error {
	switch {
	case err == nil:
		return nil
	case call.err != nil:
		return call.err
	}
	return unsure(ErrUnavailable, "unexpected HTTP "+strconv.Itoa(call.answer.status))
}
