package standin

import (
	"encoding/xml"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

const (
	calendarsRoot = "/remote.php/dav/calendars/"
	multistatus   = `<?xml version="1.0"?><d:multistatus xmlns:d="DAV:" xmlns:cal="urn:ietf:params:xml:ns:caldav" ` +
		`xmlns:oc="http://owncloud.org/ns" xmlns:nc="http://nextcloud.com/ns">%s</d:multistatus>`

	maxCalendars, calendarsPerHour = 30, 10
)

type calendar struct {
	id, name string
	owner    *user
	trashed  bool
	// mayWrite has an entry for each user whom it is shared with.
	mayWrite map[*user]bool
	// events and deleted, which is the trash bin, are by the name of the file.
	events, deleted map[string]event
}

// idFor is empty for a user who does not see the calendar.
func (c *calendar) idFor(u *user) string {
	if _, shared := c.mayWrite[u]; shared && !c.trashed {
		return c.id + "_shared_by_" + string(c.owner.ID)
	} else if u == c.owner {
		return c.id
	}
	return ""
}

func (c *calendar) isWritableBy(u *user) bool { return u == c.owner || c.mayWrite[u] }

// calendarCall is a request by a signed-in user. Its calendar is nil if the path names none that they see.
type calendarCall struct {
	*http.Request
	user     *user
	calendar *calendar
}

func (s *Server) routeCalendars() {
	route := func(method, path string, handle func(calendarCall) (status int, responses string)) {
		s.routes.HandleFunc(method+" "+calendarsRoot+"{user}/"+path, func(w http.ResponseWriter, r *http.Request) {
			u, status := s.authenticate(r)
			var responses string
			if u != nil {
				call, id := calendarCall{Request: r, user: u}, r.PathValue("calendar")
				if i := slices.IndexFunc(s.calendars, func(c *calendar) bool { return id != "" && c.idFor(u) == id }); i >= 0 {
					call.calendar = s.calendars[i]
				}
				if status = http.StatusNotFound; r.PathValue("user") == string(u.ID) && (call.calendar != nil || id == "" || method == "MKCALENDAR") {
					status, responses = handle(call)
				}
			}
			if status >= http.StatusBadRequest {
				davError(w, status)
			} else if w.WriteHeader(status); status == http.StatusMultiStatus {
				_, _ = fmt.Fprintf(w, multistatus, responses) // into memory
			}
		})
	}
	route("PROPFIND", "{$}", s.listCalendars)
	route("MKCALENDAR", "{calendar}/{$}", s.makeCalendar)
	route("POST", "{calendar}/{$}", s.shareCalendar)
	route("DELETE", "{calendar}/{$}", s.deleteCalendar)
	route("REPORT", "{calendar}/{$}", queryEvents)
	route("PUT", "{calendar}/{file}", putEvent)
	route("DELETE", "{calendar}/{file}", deleteEvent)
}

func davResponse(path, props string) string {
	return fmt.Sprintf(`<d:response><d:href>%s</d:href><d:propstat><d:prop>%s</d:prop><d:status>HTTP/1.1 200 OK</d:status></d:propstat></d:response>`,
		html.EscapeString((&url.URL{Path: path}).EscapedPath()), props)
}

// listCalendars gives the same properties, whatever is asked for.
func (s *Server) listCalendars(call calendarCall) (int, string) {
	responses := []string{davResponse(call.URL.Path, `<d:resourcetype><d:collection/></d:resourcetype>`)}
	for _, c := range s.calendars {
		id, name, kind := c.idFor(call.user), c.name, "<cal:calendar/>"
		if id == "" {
			continue
		} else if c.trashed {
			kind = "<nc:deleted-calendar/>"
		}
		var readOnly string
		var invites []string
		if c.owner == call.user {
			for u := range c.mayWrite {
				invites = append(invites, "<oc:user><d:href>principal:principals/users/"+html.EscapeString(string(u.ID))+"</d:href></oc:user>")
			}
			slices.Sort(invites)
		} else if name += " (" + c.owner.Name + ")"; !c.mayWrite[call.user] {
			readOnly = "1"
		}
		responses = append(responses, davResponse(call.URL.Path+id+"/", fmt.Sprintf(
			`<d:displayname>%s</d:displayname><d:resourcetype><d:collection/>%s</d:resourcetype>`+
				`<oc:owner-principal>principals/users/%s</oc:owner-principal><oc:read-only>%s</oc:read-only><oc:invite>%s</oc:invite>`,
			html.EscapeString(name), kind, html.EscapeString(string(c.owner.ID)), readOnly, strings.Join(invites, ""))))
	}
	return http.StatusMultiStatus, strings.Join(responses, "")
}

func (s *Server) makeCalendar(call calendarCall) (int, string) {
	var body struct {
		Name string `xml:"set>prop>displayname"`
	}
	owned := slices.DeleteFunc(slices.Clone(s.calendars), func(c *calendar) bool { return c.owner != call.user })
	switch {
	case xml.NewDecoder(call.Body).Decode(&body) != nil:
		return http.StatusBadRequest, ""
	case call.calendar != nil:
		return http.StatusMethodNotAllowed, ""
	case !call.user.newCalendars.allow(s.now(), calendarsPerHour, time.Hour):
		return http.StatusTooManyRequests, ""
	case len(owned) >= maxCalendars:
		return http.StatusForbidden, ""
	}
	s.calendars = append(s.calendars, &calendar{
		id: call.PathValue("calendar"), name: body.Name, owner: call.user,
		mayWrite: map[*user]bool{}, events: map[string]event{}, deleted: map[string]event{},
	})
	return http.StatusCreated, ""
}

// shareCalendar also succeeds for a user who does not exist.
func (s *Server) shareCalendar(call calendarCall) (int, string) {
	var body struct {
		Sharee    string    `xml:"set>href"`
		ReadWrite *struct{} `xml:"set>read-write"`
	}
	if xml.NewDecoder(call.Body).Decode(&body) != nil {
		return http.StatusBadRequest, ""
	} else if call.calendar.owner != call.user {
		return http.StatusForbidden, ""
	}
	id, _ := url.QueryUnescape(strings.TrimPrefix(body.Sharee, "principal:principals/users/"))
	if u := s.findUser(id); u != nil && u != call.user {
		call.calendar.mayWrite[u] = body.ReadWrite != nil
	}
	return http.StatusOK, ""
}

func (s *Server) deleteCalendar(call calendarCall) (int, string) {
	switch {
	case call.calendar.owner != call.user:
		delete(call.calendar.mayWrite, call.user)
	case call.Header.Get("X-NC-CalDAV-No-Trashbin") == "1":
		s.calendars = slices.DeleteFunc(s.calendars, func(c *calendar) bool { return c == call.calendar })
	default:
		call.calendar.trashed = true
	}
	return http.StatusNoContent, ""
}

func (s *Server) dropFromCalendars(u *user) {
	s.calendars = slices.DeleteFunc(s.calendars, func(c *calendar) bool { return c.owner == u })
	for _, c := range s.calendars {
		delete(c.mayWrite, u)
	}
}
