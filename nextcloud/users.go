package nextcloud

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
)

// Zone returns the name of a user's time zone, or "" if it is not known: the
// profile is hidden, the server is too old, or it says UTC, as it does for
// everyone who has set none. Ask only about users who exist: the server counts
// the others as break-in attempts.
func (c *Client) Zone(ctx context.Context, user UserID) (string, error) {
	profile, err := aboutUser[struct{ Timezone string }](ctx, c, "/profile/", user)
	if profile.Timezone == "UTC" {
		return "", nil
	}
	return profile.Timezone, err
}

// Email returns the address that a user shows to others, or "" if there is none.
func (c *Client) Email(ctx context.Context, user UserID) (string, error) {
	card, err := aboutUser[struct{ Actions []struct{ Hyperlink string } }](ctx, c, "/hovercard/v1/", user)
	for _, action := range card.Actions {
		if address, ok := strings.CutPrefix(action.Hyperlink, "mailto:"); ok {
			if plain, err := url.PathUnescape(address); err == nil {
				return plain, nil
			}
			return address, nil
		}
	}
	return "", err
}

// aboutUser gives the zero T if the server has nothing to tell.
func aboutUser[T any](ctx context.Context, c *Client, route string, user UserID) (T, error) {
	var nothing T
	if !validSegment(string(user)) {
		return nothing, refused(ErrRejected, "not a user id")
	}
	data, _, err := ocs[T](ctx, c, http.MethodGet, route+url.PathEscape(string(user)), nil)
	switch {
	case errors.Is(err, ErrNotFound), errors.Is(err, ErrRejected), errors.Is(err, ErrForbidden):
		return nothing, nil
	case err != nil:
		return nothing, err
	}
	return data, nil
}
