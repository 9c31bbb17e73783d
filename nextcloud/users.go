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
	found, err := c.principal(ctx, user)
	return found.Email, err
}

// Language returns the one that a user has chosen, such as "fr" or "de_DE", or else
// the server's default. It is "" if the server does not tell.
func (c *Client) Language(ctx context.Context, user UserID) (string, error) {
	found, err := c.principal(ctx, user)
	return found.Language, err
}

const principalPropfind = `<?xml version="1.0"?><d:propfind xmlns:d="DAV:" xmlns:s="http://sabredav.org/ns" xmlns:nc="http://nextcloud.com/ns">` +
	`<d:prop><s:email-address/><nc:language/></d:prop></d:propfind>`

// A principal is what WebDAV knows of a user. It needs no address book.
type principal struct {
	XMLName  xml.Name `xml:"DAV: multistatus"`
	Email    string   `xml:"response>propstat>prop>email-address"`
	Language string   `xml:"response>propstat>prop>language"`
}

func (c *Client) principal(ctx context.Context, user UserID) (found principal, err error) {
	if !validSegment(string(user)) {
		return found, refused(ErrRejected, "not a user id")
	}
	a, err := c.send(ctx, request{
		method: "PROPFIND", path: "/remote.php/dav/principals/users/" + url.PathEscape(string(user)) + "/", body: []byte(principalPropfind),
		header: http.Header{"Depth": {string(itself)}, "Content-Type": {"application/xml"}},
	})
	if hasNothingToTell(err) {
		return found, nil
	} else if err != nil {
		return found, err
	}
	if xml.Unmarshal(a.body, &found) != nil {
		return principal{}, unsure(ErrUnavailable, "the answer is malformed")
	}
	return found, nil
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
