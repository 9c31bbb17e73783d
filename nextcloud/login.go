package nextcloud

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/goaux/timer"
)

const (
	loginLifetime = 20 * time.Minute
	loginPoll     = time.Second
)

// Login is a Login Flow v2 that waits for a person to grant access.
type Login struct {
	URL   string // to be opened in a browser
	site  site
	token string
}

// StartLogin asks a server for a new app password.
func StartLogin(ctx context.Context, address string, transport http.RoundTripper) (*Login, error) {
	s, err := newSite(address, transport)
	if err != nil {
		return nil, err
	}
	a, err := s.exchange(ctx, request{method: http.MethodPost, path: "/index.php/login/v2"})
	if isUnexpectedAnswer(err) || errors.Is(err, ErrRejected) {
		return nil, refused(ErrNotNextcloud, err.Error())
	}
	if err != nil {
		return nil, err
	}
	var flow struct {
		Login string
		Poll  struct{ Token string }
	}
	if json.Unmarshal(a.body, &flow) != nil || flow.Poll.Token == "" {
		return nil, refused(ErrNotNextcloud, "it offers no login")
	}
	page, err := url.Parse(flow.Login)
	if err != nil || page.Scheme != "http" && page.Scheme != "https" {
		return nil, refused(ErrNotNextcloud, "it names no login page")
	}
	return &Login{URL: page.String(), site: s, token: flow.Poll.Token}, nil
}

// Wait blocks until access is granted, for at most 20 minutes. It keeps to the
// address given to StartLogin: behind a proxy, a server often mistakes its own.
func (l *Login) Wait(ctx context.Context) (Account, error) {
	for end := time.Now().Add(loginLifetime); time.Now().Before(end); {
		a, err := l.site.exchange(ctx, request{
			method: http.MethodPost, path: "/index.php/login/v2/poll",
			header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}},
			body:   []byte(url.Values{"token": {l.token}}.Encode()),
		})
		if err == nil {
			var granted struct{ LoginName, AppPassword string }
			if json.Unmarshal(a.body, &granted) != nil || granted.AppPassword == "" {
				return Account{}, unsure(ErrUnavailable, "the answer has no app password")
			}
			return Account{URL: l.site.base, User: granted.LoginName, Password: granted.AppPassword}, nil
		}
		if a.status != http.StatusNotFound && !errors.Is(err, ErrUnavailable) {
			return Account{}, err
		}
		if err := timer.Sleep(ctx, loginPoll); err != nil {
			return Account{}, err
		}
	}
	return Account{}, refused(ErrForbidden, "nobody granted access within 20 minutes")
}
