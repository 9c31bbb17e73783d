// Package signin makes the first contact with Nextcloud. It waits for a server
// that is merely down, says how to fix the rest, and does not try a refused
// password again soon, however often the process is restarted.
package signin

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/goaux/timer"
	"github.com/jpillora/backoff"

	"tickler/config"
	"tickler/nextcloud"
)

const throttlePause = 5 * time.Minute

// NewClient returns a client for the account in the settings. It sends nothing.
func NewClient(account config.Nextcloud, transport http.RoundTripper) (*nextcloud.Client, error) {
	if err := account.Validate(); err != nil {
		return nil, err
	}
	return nextcloud.New(nextcloud.Account{URL: account.URL, User: account.User, Password: account.AppPassword.Reveal()}, transport)
}

// Connect returns a client that is signed in. It calls waiting before each pause.
func Connect(ctx context.Context, c config.Config, transport http.RoundTripper, waiting func(error)) (*nextcloud.Client, error) {
	watched := &statusWatcher{next: transport}
	client, err := NewClient(c.Nextcloud, watched)
	if err != nil {
		return nil, err
	}
	past, err := loadHistory(c)
	if err != nil {
		return nil, err
	}
	if until := past.blockedUntil(); time.Now().Before(until) {
		return nil, fmt.Errorf("%w; it is not tried again before %s, since failed sign-ins lock out everyone at this address: "+
			"run `tickler login %s` for a new one, or `tickler doctor` to try this one now",
			nextcloud.ErrUnauthorized, until.Local().Format("15:04 MST"), c.Nextcloud.URL)
	}
	retry := &backoff.Backoff{Min: 2 * time.Second, Max: 30 * time.Second}
	for {
		_, err := client.SignIn(ctx)
		if err == nil {
			return client, past.recordSuccess()
		}
		err = fmt.Errorf("cannot sign in to %s: %w; %s", c.Nextcloud.URL, err, Advice(err))
		pause := retry.Duration()
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case errors.Is(err, nextcloud.ErrUnauthorized):
			return nil, errors.Join(err, past.recordRefusal())
		case errors.Is(err, nextcloud.ErrNoTalk):
			return nil, err
		case !past.hasWorked() && watched.last.Load() != http.StatusServiceUnavailable:
			return nil, err // more likely a wrong address than an outage
		case errors.Is(err, nextcloud.ErrThrottled):
			pause, retry.Min = throttlePause, retry.Max // a server that throttles gets no quick retries afterwards
		}
		waiting(err)
		if err := timer.Sleep(ctx, pause); err != nil {
			return nil, err
		}
	}
}

// Advice says how to fix a failed sign-in.
func Advice(err error) string {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	_, unknownHost := errors.AsType[*net.DNSError](err)
	switch {
	case untrusted:
		return "fix the server's certificate, or name your own CA's file in SSL_CERT_FILE"
	case notTLS:
		return "that port does not speak TLS: check the port, or use http://"
	case unknownHost:
		return "check the host name in NEXTCLOUD_URL"
	case errors.Is(err, nextcloud.ErrUnauthorized):
		return "check that the account is enabled, and get a new app password with `tickler login URL`"
	case errors.Is(err, nextcloud.ErrThrottled):
		return "after too many failed sign-ins, wait 30 minutes or run `occ security:bruteforce:reset ADDRESS` on the server"
	case errors.Is(err, nextcloud.ErrNoTalk):
		return "Talk is the app `spreed`: see Apps in Nextcloud's settings"
	case errors.Is(err, nextcloud.ErrUnavailable):
		return "check NEXTCLOUD_URL, that the server is up and not in maintenance, and HTTPS_PROXY if you need a proxy"
	}
	return "set NEXTCLOUD_URL to what your browser shows before /index.php or /apps"
}

// statusWatcher keeps the last answer's status, which is 0 if none came.
type statusWatcher struct {
	next http.RoundTripper
	last atomic.Int64
}

func (w *statusWatcher) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := w.next.RoundTrip(r)
	if err != nil {
		w.last.Store(0)
		return nil, err
	}
	w.last.Store(int64(response.StatusCode))
	return response, nil
}
