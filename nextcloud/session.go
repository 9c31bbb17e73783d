package nextcloud

import (
	"context"
	"net/http"
	"net/http/cookiejar"
	"sync/atomic"
)

// session holds one account's cookies, which spare the server a sign-in for each
// request. The password is sent as well, so the cookies can be dropped at any time.
type session struct{ jar atomic.Pointer[cookiejar.Jar] }

func (s *session) reset() {
	jar, _ := cookiejar.New(nil) // it cannot fail
	s.jar.Store(jar)
}

// exchangeInSession makes a request with the cookies, and drops them if they may be why it failed.
func (c *Client) exchangeInSession(ctx context.Context, r request) (answer, error) {
	r.jar = c.session.jar.Load()
	a, err := c.exchange(ctx, r)
	switch {
	case a.lacksCookies(): // refused before anything was done, so even a post can be repeated
		c.session.reset()
		r.jar = nil
		return c.exchange(ctx, r)
	case a.status == http.StatusBadRequest, a.status == http.StatusUnauthorized,
		a.status == http.StatusRequestHeaderFieldsTooLarge, a.status >= http.StatusInternalServerError:
		c.session.reset()
	}
	return a, err
}

// lacksCookies reports whether the server got a session without its SameSite
// cookies. The status is the same as for a stale If-Match and for a lobby.
func (a answer) lacksCookies() bool {
	return a.status == http.StatusPreconditionFailed && a.mentions("Strict Cookie")
}
