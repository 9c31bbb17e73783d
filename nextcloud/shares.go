package nextcloud

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const sharesAPI = "/apps/files_sharing/api/v1/shares"

// Share is a file or folder of the account's that another user can see.
type Share struct {
	Target string // its name in that user's files
	id     string
}

type wireShare struct {
	ID     scalar
	Type   int    `json:"share_type"`
	With   scalar `json:"share_with"`
	Target string `json:"file_target"`
	Path   string
	// Expiration starts with a date, if it is set.
	Expiration scalar
}

func (w wireShare) share() Share {
	return Share{Target: strings.TrimPrefix(w.Target, "/"), id: string(w.ID)}
}

// Share lets a user read and change, but not create or delete, what is at the
// path. It returns the share that is there already, if any. The server allows
// 20 new shares in ten minutes; then it is ErrThrottled.
//
// A new share sends no mail, and expires only if the server enforces that: see
// RenewShares. The user may have to accept it, which the server does not tell.
func (c *Client) Share(ctx context.Context, path string, with UserID) (Share, error) {
	if err := c.requireOwn(ctx, path); err != nil {
		return Share{}, err
	}
	existing, _, err := ocs[[]wireShare](ctx, c, http.MethodGet, sharesAPI, url.Values{"path": {"/" + path}})
	if err != nil {
		return Share{}, err
	}
	for _, w := range existing {
		if w.Type == 0 && UserID(w.With) == with {
			return w.share(), nil
		}
	}
	created, _, err := ocs[wireShare](ctx, c, http.MethodPost, sharesAPI, url.Values{
		"path": {"/" + path}, "shareType": {"0"}, "shareWith": {string(with)}, "permissions": {"3"},
		"sendMail": {"false"}, "expireDate": {""},
	})
	return created.share(), err
}

// renewWithinDays is how near its end a share is renewed.
const renewWithinDays = 14

// RenewShares takes the expiry date off the shares with users below a folder
// that end soon, or moves it on if the server enforces one. Call it several
// times a day: the server may allow only two days.
func (c *Client) RenewShares(ctx context.Context, folder string) error {
	shares, _, err := ocs[[]wireShare](ctx, c, http.MethodGet, sharesAPI, nil)
	inDays := func(n int) string { return time.Now().UTC().AddDate(0, 0, n).Format(time.DateOnly) }
	// The server does not always tell its limit. These stay under the usual ones in any time zone.
	dates := []string{"", inDays(28), inDays(6), inDays(2)}
	for _, w := range shares {
		ends, _, _ := strings.Cut(string(w.Expiration), " ")
		if w.Type != 0 || !strings.HasPrefix(w.Path, "/"+folder+"/") || ends == "" || ends > inDays(renewWithinDays) {
			continue
		}
		for i, date := range dates {
			if date != "" && date <= ends {
				break
			}
			failure := c.command(ctx, http.MethodPut, sharesAPI+"/"+url.PathEscape(string(w.ID)), url.Values{"expireDate": {date}})
			if failure == nil {
				dates = dates[i:] // the longer ones would be refused for the next share too
				break
			}
			if tooLong := errors.Is(failure, ErrRejected) || errors.Is(failure, ErrNotFound); !tooLong || i == len(dates)-1 {
				err = errors.Join(err, failure)
				break
			}
		}
	}
	return err
}

// Unshare takes a share back.
func (c *Client) Unshare(ctx context.Context, s Share) error {
	if !validSegment(s.id) {
		return refused(ErrNotFound, "not a share")
	}
	return c.command(ctx, http.MethodDelete, sharesAPI+"/"+url.PathEscape(s.id), nil)
}

// FileLink is the address of a file or folder in the browser, for everyone
// with whom it is shared.
func (c *Client) FileLink(ctx context.Context, path string) (string, error) {
	if err := c.requireOwn(ctx, path); err != nil {
		return "", err
	}
	entries, err := c.propfind(ctx, path, itself)
	if err != nil {
		return "", err
	}
	return c.base + "/index.php/f/" + url.PathEscape(entries[0].fileID), nil
}
