// Package nextcloud is a client for one account's Talk rooms, files, shares,
// calendars and view of other users. It knows nothing of reminders.
//
// It never overwrites an edit that it has not seen, never takes a broken
// answer for a missing file or room, never repeats a post by itself, and never
// fails to sign in often enough to have its address blocked.
package nextcloud

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

// UserID names an account on the server. It may differ from the login name.
type UserID string

// Account says where and as whom to sign in. URL may have a sub-path.
type Account struct{ URL, User, Password string }

var appPassword = regexp.MustCompile(`^([A-Za-z0-9]{72}|[A-Za-z0-9]{5}(-[A-Za-z0-9]{5}){4})$`)

// HasAppPassword reports whether the password has a form that Nextcloud gives
// to app passwords. The server cannot be asked without making a new one.
func (a Account) HasAppPassword() bool { return appPassword.MatchString(a.Password) }

// String leaves the password out.
func (a Account) String() string { return a.User + " at " + a.URL }

// Client acts as one account. It is safe for concurrent use, and has about six
// requests under way at most; more wait their turn.
type Client struct {
	site
	account Account
	gate    gate
	// calendarGate keeps the calendars' failures from holding up other requests.
	calendarGate gate
	session      session
	owners       owners
	self         atomic.Pointer[UserID]
	clock        atomic.Pointer[clockSample]
}

type clockSample struct{ server, local time.Time }

// New checks the account's form and sends nothing. A nil transport means NewTransport.
func New(a Account, transport http.RoundTripper) (*Client, error) {
	s, err := newSite(a.URL, transport)
	if err != nil {
		return nil, err
	}
	if a.User == "" || a.Password == "" {
		return nil, refused(ErrUnauthorized, "the user name or password is empty")
	}
	c := &Client{site: s, account: a, gate: gate{queue: semaphore.NewWeighted(1)}, calendarGate: gate{queue: semaphore.NewWeighted(1)}}
	c.session.reset()
	return c, nil
}

// Server describes the other side.
type Server struct{ Version, TalkVersion string }

var neededFeatures = []string{"conversation-v4", "chat-reference-id", "chat-replies", "reactions", "silent-send"}

// SignIn learns the account's user id, and checks that Talk is there and has
// the features that this package uses.
func (c *Client) SignIn(ctx context.Context) (Server, error) {
	user, _, err := ocs[struct{ ID UserID }](ctx, c, http.MethodGet, "/cloud/user", nil)
	if isUnexpectedAnswer(err) {
		return Server{}, refused(ErrNotNextcloud, err.Error())
	}
	if err != nil {
		return Server{}, err
	}
	if !validSegment(string(user.ID)) {
		return Server{}, refused(ErrNotNextcloud, "the answer names no user")
	}
	c.self.Store(&user.ID)

	about, _, err := ocs[struct {
		Version      struct{ String string }
		Capabilities struct {
			Spreed struct {
				Version  string
				Features []string
			}
		}
	}](ctx, c, http.MethodGet, "/cloud/capabilities", nil)
	if err != nil {
		return Server{}, err
	}
	talk := about.Capabilities.Spreed
	server := Server{Version: about.Version.String, TalkVersion: talk.Version}
	if len(talk.Features) == 0 {
		return server, refused(ErrNoTalk, "install it and allow it for "+string(user.ID))
	}
	for _, feature := range neededFeatures {
		if !slices.Contains(talk.Features, feature) {
			return server, refused(ErrNoTalk, fmt.Sprintf("version %s lacks %s; update it", talk.Version, feature))
		}
	}
	return server, nil
}

// Self is the account's user id. Until SignIn has learnt it, it is the login name.
func (c *Client) Self() UserID {
	if id := c.self.Load(); id != nil {
		return *id
	}
	return UserID(c.account.User)
}

// ClockOffset is how far the server's clock is ahead of ours, to about a
// second. A jump of our clock shows at once. It is 0 before the first answer.
func (c *Client) ClockOffset() time.Duration {
	last := c.clock.Load()
	if last == nil {
		return 0
	}
	now := time.Now()
	return last.server.Add(now.Sub(last.local)).Sub(now.Round(0))
}

// send makes a request as the account.
func (c *Client) send(ctx context.Context, r request) (answer, error) {
	return c.sendThrough(ctx, &c.gate, r)
}

func (c *Client) sendThrough(ctx context.Context, g *gate, r request) (answer, error) {
	ticket, err := g.enter(ctx)
	if err != nil {
		return answer{}, err
	}
	r.account = &c.account
	a, err := c.exchangeInSession(ctx, r)
	g.leave(ticket, a.status)
	if date := a.time("Date"); !date.IsZero() {
		c.clock.Store(&clockSample{server: date, local: time.Now()})
	}
	return a, err
}

// escapePath escapes each segment of a slash-separated path.
func escapePath(path string) string {
	segments := strings.Split(path, "/")
	for i, s := range segments {
		segments[i] = url.PathEscape(s)
	}
	return strings.Join(segments, "/")
}
