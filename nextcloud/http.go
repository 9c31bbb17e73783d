package nextcloud

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	requestTimeout = 30 * time.Second
	maxAnswer      = 32 << 20 // the list of some 20,000 rooms
	maxErrorAnswer = 64 << 10
	talkAPI        = "/apps/spreed/api"
)

// NewTransport returns the default transport, which honours the proxy
// variables and the system's certificates.
func NewTransport() http.RoundTripper {
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		TLSHandshakeTimeout: 10 * time.Second,
		MaxIdleConnsPerHost: 16,
		// Below Apache's 5 s, so that no post goes down a connection as it closes.
		IdleConnTimeout: 4 * time.Second,
	}
}

// site is a server's address and the way there.
type site struct {
	base      string // without a final slash
	transport http.RoundTripper
}

func newSite(address string, transport http.RoundTripper) (site, error) {
	u, err := url.Parse(address)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" ||
		u.User != nil || strings.ContainsAny(address, "?#") {
		// The address is not quoted: it may hold a password.
		return site{}, refused(ErrNotNextcloud, "write it as https://host or https://host/path")
	}
	if transport == nil {
		transport = NewTransport()
	}
	base := strings.TrimSuffix(strings.TrimRight(u.String(), "/"), "/index.php")
	return site{base: base, transport: transport}, nil
}

type request struct {
	method  string
	path    string // escaped, with its query
	header  http.Header
	body    []byte
	account *Account       // nil for an anonymous request
	jar     http.CookieJar // nil for one without cookies
	limit   int64          // a file's size limit, if the answer is one
}

type answer struct {
	status int
	header http.Header
	body   []byte
}

// time is the zero time if the header is absent or malformed.
func (a answer) time(header string) time.Time {
	t, _ := http.ParseTime(a.header.Get(header))
	return t
}

// exchange makes one request and follows no redirect. An answer with a bad
// status comes back together with its error.
func (s site) exchange(ctx context.Context, r request) (answer, error) {
	if err := ctx.Err(); err != nil {
		return answer{}, &failure{error: err}
	}
	var connecting atomic.Bool
	limited, cancel := context.WithTimeout(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn: func(string) { connecting.Store(true) },
		GotConn: func(httptrace.GotConnInfo) { connecting.Store(false) },
	}), requestTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(limited, r.method, s.base+r.path, bytes.NewReader(r.body))
	if err != nil {
		return answer{}, refused(ErrRejected, "it makes no URL")
	}
	req.GetBody = nil // without it, net/http cannot send a body twice
	maps.Copy(req.Header, r.header)
	req.Header.Set("User-Agent", "tickler")
	if r.account != nil {
		req.SetBasicAuth(r.account.User, r.account.Password)
		req.Header.Set("Ocs-Apirequest", "true") // on WebDAV, it lifts the checks that are meant for browsers
	}
	if r.jar != nil {
		for _, cookie := range r.jar.Cookies(req.URL) {
			req.AddCookie(cookie)
		}
	}
	resp, err := s.transport.RoundTrip(req)
	if err != nil {
		return answer{}, transportError(ctx, err, !connecting.Load() && !dialFailed(err))
	}
	defer resp.Body.Close()
	if r.jar != nil {
		r.jar.SetCookies(req.URL, resp.Cookies())
	}
	return receive(ctx, resp, r.limit)
}

func receive(ctx context.Context, resp *http.Response, fileLimit int64) (answer, error) {
	a := answer{status: resp.StatusCode, header: resp.Header}
	if a.status/100 != 2 {
		a.body, _ = io.ReadAll(io.LimitReader(resp.Body, maxErrorAnswer)) // the status says enough
		return a, a.err()
	}
	limit := cmp.Or(fileLimit, maxAnswer)
	var err error
	if resp.ContentLength <= limit {
		a.body, err = io.ReadAll(io.LimitReader(resp.Body, limit+1))
	}
	switch size := int64(len(a.body)); {
	case err != nil:
		return a, transportError(ctx, err, true)
	case max(size, resp.ContentLength) > limit && fileLimit > 0 && a.fromStorage():
		return a, tooLarge(limit)
	case max(size, resp.ContentLength) > limit:
		return a, unsure(ErrUnavailable, "the answer is too long")
	case size < resp.ContentLength:
		return a, transportError(ctx, io.ErrUnexpectedEOF, true)
	}
	return a, nil
}

// transportError is the error of a request that got no whole answer. It matches the
// context's error only if the caller gave up, and not for our own timeout.
func transportError(ctx context.Context, cause error, sent bool) error {
	switch {
	case ctx.Err() != nil:
		cause = ctx.Err()
	case errors.Is(cause, context.DeadlineExceeded):
		cause = errors.New("no answer in time")
	}
	return &failure{error: fmt.Errorf("%w: %w", ErrUnavailable, cause), mayHaveActed: sent}
}

func dialFailed(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return ok && op.Op == "dial" || errors.Is(err, syscall.ECONNREFUSED)
}

// ocs calls the OCS API with a form, and decodes the answer's data. A 304
// gives the zero T.
func ocs[T any](ctx context.Context, c *Client, method, path string, form url.Values) (T, answer, error) {
	r := request{method: method, path: "/ocs/v2.php" + path, header: http.Header{"Accept": {"application/json"}}}
	if method == http.MethodPost {
		r.header.Set("Content-Type", "application/x-www-form-urlencoded")
		r.body = []byte(form.Encode())
	} else if len(form) > 0 {
		r.path += "?" + form.Encode()
	}
	var envelope struct {
		OCS struct {
			Meta struct{ Status string }
			Data T
		}
	}
	a, err := c.send(ctx, r)
	switch {
	case errors.Is(err, ErrNotFound) && strings.HasPrefix(path, talkAPI) && a.mentions("Invalid query"):
		err = refused(ErrNoTalk, "the server does not know Talk's API")
	case err != nil, a.status == http.StatusNotModified && method == http.MethodGet:
	case !bytes.HasPrefix(bytes.TrimSpace(a.body), []byte("{")) && len(a.body) > 0:
		err = unsure(errUnexpectedAnswer, "a page that is not JSON")
	case json.Unmarshal(a.body, &envelope) != nil || envelope.OCS.Meta.Status != "ok":
		err = unsure(ErrUnavailable, "the answer is malformed")
	}
	return envelope.OCS.Data, a, err
}

// command is an OCS call whose data is of no interest.
func (c *Client) command(ctx context.Context, method, path string, form url.Values) error {
	_, _, err := ocs[json.RawMessage](ctx, c, method, path, form)
	return err
}

// object is a JSON object as PHP writes it: [] when it is empty.
type object[T any] struct{ value T }

func (o *object[T]) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return nil
	}
	return json.Unmarshal(data, &o.value)
}

// scalar is a string that some servers send as a number.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || data[0] == 'n' {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = scalar(data)
	return nil
}
