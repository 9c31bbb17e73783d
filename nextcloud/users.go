package nextcloud

import (
	"context"
	"encoding/xml"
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

const hovercardAPI = "/hovercard/v1/"

// Visible reports whether the server shows a user's contact card. It does not if
// they are disabled or deleted, or if the admin's sharing limits hide them. With the
// system address book off it shows nobody's, not even the account's own.
func (c *Client) Visible(ctx context.Context, user UserID) (bool, error) {
	card, err := aboutUser[*struct{}](ctx, c, hovercardAPI, user)
	return card != nil, err
}

// Email returns the address on a user's contact card, or else that of their
// account. It is "" if there is none.
func (c *Client) Email(ctx context.Context, user UserID) (string, error) {
	card, err := aboutUser[struct{ Actions []struct{ Hyperlink string } }](ctx, c, hovercardAPI, user)
	if err != nil {
		return "", err
	}
	for _, action := range card.Actions {
		if address, ok := strings.CutPrefix(action.Hyperlink, "mailto:"); ok {
			if plain, err := url.PathUnescape(address); err == nil {
				return plain, nil
			}
			return address, nil
		}
	}
	return c.principalEmail(ctx, user)
}

const emailPropfind = `<?xml version="1.0"?><d:propfind xmlns:d="DAV:" xmlns:s="http://sabredav.org/ns">` +
	`<d:prop><s:email-address/></d:prop></d:propfind>`

// principalEmail needs no address book.
func (c *Client) principalEmail(ctx context.Context, user UserID) (string, error) {
	a, err := c.send(ctx, request{
		method: "PROPFIND", path: "/remote.php/dav/principals/users/" + url.PathEscape(string(user)) + "/", body: []byte(emailPropfind),
		header: http.Header{"Depth": {string(itself)}, "Content-Type": {"application/xml"}},
	})
	if hasNothingToTell(err) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	var status struct {
		XMLName xml.Name `xml:"DAV: multistatus"`
		Address string   `xml:"response>propstat>prop>email-address"`
	}
	if xml.Unmarshal(a.body, &status) != nil {
		return "", unsure(ErrUnavailable, "the answer is malformed")
	}
	return status.Address, nil
}

func hasNothingToTell(err error) bool {
	return errors.Is(err, ErrNotFound) || errors.Is(err, ErrRejected) || errors.Is(err, ErrForbidden)
}

// aboutUser gives the zero T if the server has nothing to tell.
func aboutUser[T any](ctx context.Context, c *Client, route string, user UserID) (T, error) {
	var nothing T
	if !validSegment(string(user)) {
		return nothing, refused(ErrRejected, "not a user id")
	}
	data, _, err := ocs[T](ctx, c, http.MethodGet, route+url.PathEscape(string(user)), nil)
	switch {
	case hasNothingToTell(err):
		return nothing, nil
	case err != nil:
		return nothing, err
	}
	return data, nil
}
