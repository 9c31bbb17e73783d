package crashtest

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"tickler/nextcloud"
)

const (
	cronFile = "CRON.md"
	todoFile = "TODO.md"
)

// editor works on a user's files through their share, which package nextcloud
// would refuse as another account's. Like a careful editor it saves with
// If-Match, and knows nothing of the bot's waiting and dating back.
type editor struct {
	account   nextcloud.Account
	folder    string
	transport http.RoundTripper
}

func (e editor) open(ctx context.Context, name string) (answer, error) {
	return e.request(ctx, http.MethodGet, name, "", http.Header{})
}

// change starts over when the file has changed meanwhile, or is locked.
func (e editor) change(ctx context.Context, name string, edit func(string) string) error {
	for began := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		a, err := e.open(ctx, name)
		if err == nil && a.status == http.StatusOK {
			a, err = e.request(ctx, http.MethodPut, name, edit(string(a.body)), http.Header{"If-Match": {a.header.Get("OC-ETag")}})
		}
		switch {
		case err != nil, a.status/100 == 2:
			return err
		case a.status != http.StatusPreconditionFailed && a.status != http.StatusLocked, time.Since(began) > time.Minute:
			return fmt.Errorf("%s cannot save %s: HTTP %d", e.account.User, name, a.status)
		}
	}
}

func (e editor) request(ctx context.Context, method, name, body string, header http.Header) (answer, error) {
	address := e.account.URL + "/remote.php/dav/files/" + url.PathEscape(e.account.User) + "/" + e.folder + name
	r, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(body))
	if err != nil {
		return answer{}, err
	}
	r.Header = header
	r.SetBasicAuth(e.account.User, e.account.Password)
	return roundTrip(e.transport, r)
}
