package nextcloud

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
)

// FileNames lists what is in one of the account's folders, in order. A missing folder is empty.
func (c *Client) FileNames(ctx context.Context, dir string) ([]string, error) {
	var entries []entry
	err := c.requireOwn(ctx, dir)
	if err == nil {
		entries, err = c.propfind(ctx, dir, withChildren)
	}
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var names []string
	for _, e := range entries[1:] {
		names = append(names, e.name)
	}
	slices.Sort(names)
	return names, nil
}

// MoveFile moves one of the account's files or folders, with its shares. It overwrites nothing.
func (c *Client) MoveFile(ctx context.Context, from, to string) error {
	for _, path := range []string{from, to} {
		if err := c.requireOwn(ctx, path); err != nil {
			return err
		}
	}
	a, err := c.send(ctx, request{method: "MOVE", path: c.davPath(from), header: http.Header{"Destination": {c.base + c.davPath(to)}, "Overwrite": {"F"}}})
	if a.status == http.StatusPreconditionFailed {
		return refused(ErrRejected, to+" exists")
	}
	return err
}

// EraseFile ends the shares of one of the account's files or folders, and deletes it
// without leaving a copy in the trash bin. It returns how many shares there were.
func (c *Client) EraseFile(ctx context.Context, path string) (shares int, err error) {
	if err := c.requireOwn(ctx, path); err != nil {
		return 0, err
	}
	given, _, err := ocs[[]wireShare](ctx, c, http.MethodGet, sharesAPI, url.Values{"path": {"/" + path}})
	if err != nil {
		return 0, err
	}
	for i, w := range given {
		if err := c.Unshare(ctx, w.share()); err != nil {
			return i, err
		}
	}
	_, err = c.send(ctx, request{method: http.MethodDelete, path: c.davPath(path), header: http.Header{"X-Nc-Skip-Trashbin": {"true"}}})
	c.owners.forget(path)
	return len(given), err
}
