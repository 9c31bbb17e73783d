package nextcloud

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"path"
	"strings"
)

// CalendarID names a calendar in the account's list. Each account has its own id for one that is shared.
type CalendarID string

// Calendar is one of the account's own, or one that is shared with it.
type Calendar struct {
	ID CalendarID
	// Name ends with the owner's in brackets, if that is someone else.
	Name     string
	Owner    UserID
	ReadOnly bool
	// Trashed says that it is in the trash bin, where it keeps its id and counts against the account's limit.
	Trashed bool
	// SharedWith is known only of the account's own.
	SharedWith []UserID
}

const (
	userPrincipal = "principals/users/"

	calendarsPropfind = `<?xml version="1.0"?><d:propfind xmlns:d="DAV:" xmlns:oc="http://owncloud.org/ns"><d:prop>` +
		`<d:displayname/><d:resourcetype/><oc:owner-principal/><oc:read-only/><oc:invite/></d:prop></d:propfind>`
	makeCalendarBody = `<?xml version="1.0"?><c:mkcalendar xmlns:d="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"><d:set><d:prop>` +
		`<d:displayname>%s</d:displayname><c:supported-calendar-component-set><c:comp name="VEVENT"/></c:supported-calendar-component-set>` +
		`</d:prop></d:set></c:mkcalendar>`
	shareCalendarBody = `<?xml version="1.0"?><oc:share xmlns:d="DAV:" xmlns:oc="http://owncloud.org/ns">` +
		`<oc:set><d:href>principal:` + userPrincipal + `%s</d:href></oc:set></oc:share>`
)

// Calendars lists the account's calendars. go-webdav cannot ask for owners or shares, and makes and shares none.
func (c *Client) Calendars(ctx context.Context) ([]Calendar, error) {
	a, err := c.sendToCalendars(ctx, "", request{
		method: "PROPFIND", body: []byte(calendarsPropfind), header: http.Header{"Depth": {string(withChildren)}, "Content-Type": {"application/xml"}},
	})
	if err != nil {
		return nil, err
	}
	var status struct {
		XMLName   xml.Name `xml:"DAV: multistatus"`
		Responses []struct {
			Href  string `xml:"href"`
			Props []struct {
				Name     string    `xml:"displayname"`
				Owner    string    `xml:"owner-principal"`
				ReadOnly string    `xml:"read-only"`
				Sharees  []string  `xml:"invite>user>href"`
				Live     *struct{} `xml:"resourcetype>calendar"`
				Trashed  *struct{} `xml:"resourcetype>deleted-calendar"`
			} `xml:"propstat>prop"`
		} `xml:"response"`
	}
	if xml.Unmarshal(a.body, &status) != nil || len(status.Responses) == 0 {
		return nil, unsure(ErrUnavailable, "the list of calendars is malformed")
	}
	var calendars []Calendar
	for _, r := range status.Responses {
		id, err := url.PathUnescape(path.Base(r.Href))
		for _, p := range r.Props {
			owner, ofUser := strings.CutPrefix(p.Owner, userPrincipal)
			if err != nil || !ofUser || p.Live == nil && p.Trashed == nil {
				continue
			}
			calendar := Calendar{
				ID: CalendarID(id), Name: p.Name, Owner: UserID(owner), ReadOnly: p.ReadOnly == "1" || p.ReadOnly == "true", Trashed: p.Trashed != nil,
			}
			for _, sharee := range p.Sharees {
				if user, isUser := strings.CutPrefix(sharee, "principal:"+userPrincipal); isUser {
					calendar.SharedWith = append(calendar.SharedWith, UserID(user))
				}
			}
			calendars = append(calendars, calendar)
		}
	}
	return calendars, nil
}

// MakeCalendar makes an empty calendar. By default an account's 11th in an hour
// gives ErrThrottled, and its 31st ErrForbidden.
func (c *Client) MakeCalendar(ctx context.Context, id CalendarID, name string) error {
	return c.changeCalendar(ctx, id, request{
		method: "MKCALENDAR", body: fmt.Appendf(nil, makeCalendarBody, html.EscapeString(name)), header: http.Header{"Content-Type": {"application/xml"}},
	})
}

// ShareCalendar lets a user read one of the account's calendars. The server also reports
// success when it has shared nothing, so only Calendars tells.
func (c *Client) ShareCalendar(ctx context.Context, id CalendarID, with UserID) error {
	return c.changeCalendar(ctx, id, request{
		method: http.MethodPost, body: fmt.Appendf(nil, shareCalendarBody, html.EscapeString(url.PathEscape(string(with)))),
		header: http.Header{"Content-Type": {"application/xml"}},
	})
}

// EraseCalendar deletes one of the account's calendars, if it is there, without leaving
// it in the trash bin. Of someone else's it ends the share.
func (c *Client) EraseCalendar(ctx context.Context, id CalendarID) error {
	err := c.changeCalendar(ctx, id, request{method: http.MethodDelete, header: http.Header{"X-Nc-Caldav-No-Trashbin": {"1"}}})
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

func (c *Client) changeCalendar(ctx context.Context, id CalendarID, r request) error {
	if !validSegment(string(id)) {
		return refused(ErrRejected, "not a calendar id")
	}
	_, err := c.sendToCalendars(ctx, string(id)+"/", r)
	return err
}

// sendToCalendars makes a request for a path below the account's calendars.
func (c *Client) sendToCalendars(ctx context.Context, path string, r request) (answer, error) {
	if c.gate.isRefusing() { // so that two gates do not double the failed logins
		return answer{}, refused(ErrUnauthorized, "no calendar is updated until the password works again")
	}
	r.path = "/remote.php/dav/calendars/" + url.PathEscape(string(c.Self())) + "/" + escapePath(path)
	a, err := c.sendThrough(ctx, &c.calendarGate, r)
	if a.status == http.StatusOK && len(a.body) > 0 { // none of these requests is answered so
		err = unsure(errUnexpectedAnswer, "a page that is not the calendar's")
	}
	return a, err
}
