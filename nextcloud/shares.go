package nextcloud

import (
	"context"
	"net/http"
	"net/url"
	"strings"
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
}

func (w wireShare) share() Share {
	return Share{Target: strings.TrimPrefix(w.Target, "/"), id: string(w.ID)}
}

// Share lets a user read and change, but not create or delete, what is at the
// path. It returns the share that is there already, if any. The server allows
// 20 new shares in ten minutes; then it is ErrThrottled.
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
	})
	return created.share(), err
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
