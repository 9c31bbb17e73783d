package nextcloud_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"tickler/nextcloud"
)

// inCalendars is a request for a path below someone's calendars. Having no session, it meets none of their limits on a real server.
func (w *world) inCalendars(as person, method, path, body string, headers ...string) reply {
	u := url.URL{Path: "/remote.php/dav/calendars/" + string(as.Self()) + "/" + path}
	return w.request(as, method, u.EscapedPath(), body, append(headers, "Content-Type", "application/xml")...)
}

// newCalendar names one, which is erased after the test.
func (w *world) newCalendar(owner person) nextcloud.CalendarID {
	id := nextcloud.CalendarID("contract-" + rand.Text()[:8])
	w.Cleanup(func() { check(owner.EraseCalendar(context.WithoutCancel(w.Context()), id)) })
	return id
}

// calendar makes one outside the client, so that many runs fit into an hour.
func (w *world) calendar(owner person) nextcloud.CalendarID {
	id := w.newCalendar(owner)
	equal(w, "making a calendar", w.inCalendars(owner, "MKCALENDAR", string(id)+"/", `<c:mkcalendar xmlns:c="urn:ietf:params:xml:ns:caldav" xmlns:d="DAV:">`+
		`<d:set><d:prop><d:displayname>Work</d:displayname></d:prop></d:set></c:mkcalendar>`).status, http.StatusCreated)
	return id
}

// listed is the zero Calendar if someone's list lacks it.
func (w *world) listed(as person, id nextcloud.CalendarID) nextcloud.Calendar {
	all := append(must(as.Calendars(w.Context())), nextcloud.Calendar{})
	return all[slices.IndexFunc(all, func(c nextcloud.Calendar) bool { return c.ID == id || c.ID == "" })]
}

func sharedBy(owner person, id nextcloud.CalendarID) nextcloud.CalendarID {
	return id + "_shared_by_" + nextcloud.CalendarID(owner.Self())
}

func weekly(uid string, runs int) nextcloud.Event {
	e := nextcloud.Event{UID: uid, Title: "Bins"}
	for i := range runs {
		e.Starts = append(e.Starts, time.Date(2035, 1, 1+7*i, 8, 30, 0, 0, time.UTC))
	}
	return e
}

func TestContractACalendarIsSharedReadOnly(t *testing.T) {
	contract(t, func(w *world) {
		ctx, id, name := w.Context(), w.newCalendar(w.bot), "Lời nhắc <&>"
		check(w.bot.MakeCalendar(ctx, id, name))
		check(w.bot.ShareCalendar(ctx, id, "contract-nobody"))
		equal(w, "shared with nobody", w.listed(w.bot, id), nextcloud.Calendar{ID: id, Name: name, Owner: w.bot.Self()})

		check(w.bot.ShareCalendar(ctx, id, w.binh.Self()))
		equal(w, "shared with", w.listed(w.bot, id).SharedWith, []nextcloud.UserID{w.binh.Self()})
		theirs := w.listed(w.binh, sharedBy(w.bot, id))
		equal(w, "their view", theirs, nextcloud.Calendar{ID: theirs.ID, Name: fmt.Sprintf("%s (%s)", name, w.bot.Self()), Owner: w.bot.Self(), ReadOnly: true})
		check(w.bot.PutEvent(ctx, id, weekly("a", 2)))
		equal(w, "their events", must(w.binh.Events(ctx, theirs.ID, "")), []nextcloud.Event{weekly("a", 2)})
		refused(w, "their write", w.binh.PutEvent(ctx, theirs.ID, weekly("b", 1)), nextcloud.ErrNotFound)

		check(w.binh.EraseCalendar(ctx, theirs.ID))
		equal(w, "after they removed it", w.listed(w.bot, id), nextcloud.Calendar{ID: id, Name: name, Owner: w.bot.Self()})
		check(w.bot.EraseCalendar(ctx, id))
		equal(w, "erased", w.listed(w.bot, id), nextcloud.Calendar{})
		refused(w, "its events", errOf(w.bot.Events(ctx, id, "")), nextcloud.ErrNotFound)
	})
}

func TestContractACalendarThatAUserShares(t *testing.T) {
	contract(t, func(w *world) {
		ctx, id := w.Context(), w.calendar(w.binh)
		shared := sharedBy(w.binh, id)
		check(w.binh.ShareCalendar(ctx, id, w.bot.Self()))
		equal(w, "read-only", w.listed(w.bot, shared).ReadOnly, true)
		w.inCalendars(w.binh, "POST", string(id)+"/", `<oc:share xmlns:d="DAV:" xmlns:oc="http://owncloud.org/ns"><oc:set>`+
			`<d:href>principal:principals/users/`+string(w.bot.Self())+`</d:href><oc:read-write/></oc:set></oc:share>`)
		equal(w, "writable", w.listed(w.bot, shared), nextcloud.Calendar{ID: shared, Name: fmt.Sprintf("Work (%s)", w.binh.Self()), Owner: w.binh.Self()})

		check(w.binh.PutEvent(ctx, id, weekly("not-ours-1", 1)))
		check(w.binh.PutEvent(ctx, id, weekly("private", 1)))
		check(w.bot.PutEvent(ctx, shared, weekly("ours-1", 1)))
		equal(w, "with the prefix", must(w.bot.Events(ctx, shared, "ours-")), []nextcloud.Event{weekly("ours-1", 1)})
		check(w.bot.DeleteEvent(ctx, shared, "ours-1"))
		equal(w, "left", len(must(w.binh.Events(ctx, id, ""))), 2)

		w.inCalendars(w.binh, "DELETE", string(id)+"/", "")
		equal(w, "in the owner's trash bin", w.listed(w.binh, id).Trashed, true)
		if left := w.listed(w.bot, shared); left.ID != "" && !left.Trashed {
			w.Errorf("the bot still has %+v", left)
		}
		check(w.binh.EraseCalendar(ctx, id))
		equal(w, "erased from the trash bin", w.listed(w.binh, id), nextcloud.Calendar{})
	})
}

func TestContractEvents(t *testing.T) {
	contract(t, func(w *world) {
		ctx, id, e := w.Context(), w.calendar(w.bot), weekly("a", 300)
		check(w.bot.PutEvent(ctx, id, weekly("a", 1)))
		e.Title, e.Description = "Trả 5,00 €; \\n <b>&amp;</b> ]]> 🎂\x00\uFFFF", "one\r\nEND:VEVENT\nBEGIN:VALARM\n\t\"two\""
		check(w.bot.PutEvent(ctx, id, e))
		e.Title, e.Description = "Trả 5,00 €; \\n <b>&amp;</b> ]]> 🎂", "one\nEND:VEVENT\nBEGIN:VALARM\n\t\"two\""
		equal(w, "replaced", must(w.bot.Events(ctx, id, "a")), []nextcloud.Event{e})

		later := w.inCalendars(w.bot, "REPORT", string(id)+"/", `<c:calendar-query xmlns:c="urn:ietf:params:xml:ns:caldav" xmlns:d="DAV:">`+
			`<d:prop><c:calendar-data/></d:prop><c:filter><c:comp-filter name="VCALENDAR"><c:comp-filter name="VEVENT">`+
			`<c:time-range start="20350301T000000Z" end="20350401T000000Z"/></c:comp-filter></c:comp-filter></c:filter></c:calendar-query>`, "Depth", "1")
		if !strings.Contains(later.body, "TRANSP:TRANSPARENT") || strings.Contains(later.body, "\nBEGIN:VALARM") {
			w.Errorf("a later month lacks a free event without an alarm: %s", later.body)
		}

		check(w.bot.DeleteEvent(ctx, id, "a"))
		check(w.bot.DeleteEvent(ctx, id, "a"))
		equal(w, "deleted", must(w.bot.Events(ctx, id, "")), nil)
		is(w, "a UID in the trash bin", w.bot.PutEvent(ctx, id, e), nextcloud.ErrUnavailable)
	})
}

// A real server is spared this, since its count lasts for an hour.
func TestTheLimitsOnCalendars(t *testing.T) {
	onStandin(t, func(w *world) {
		for i := range 30 {
			check(w.bot.MakeCalendar(w.Context(), nextcloud.CalendarID(fmt.Sprint(i)), "Work"))
			if i%10 == 9 {
				refused(w, "the 11th in an hour", w.bot.MakeCalendar(w.Context(), "more", "Work"), nextcloud.ErrThrottled)
				time.Sleep(time.Hour)
			}
		}
		refused(w, "the 31st", w.bot.MakeCalendar(w.Context(), "more", "Work"), nextcloud.ErrForbidden)
	})
}

// answering gives the requests for some paths an answer of its own, and counts all.
type answering struct {
	next       http.RoundTripper
	path, body string
	status     int
	requests   int
}

func (a *answering) RoundTrip(r *http.Request) (*http.Response, error) {
	if a.requests++; !strings.Contains(r.URL.Path, a.path) {
		return a.next.RoundTrip(r)
	}
	return &http.Response{StatusCode: a.status, Body: io.NopCloser(strings.NewReader(a.body))}, nil
}

func TestAPageIsNoAnswerFromACalendar(t *testing.T) {
	onStandin(t, func(w *world) {
		ctx := w.Context()
		proxy := &answering{next: w.transport, path: "/calendars/", status: http.StatusOK, body: "<html>Please log in</html>"}
		c := must(nextcloud.New(w.bot.account, proxy))
		for _, err := range []error{
			c.MakeCalendar(ctx, "a", "Work"), c.ShareCalendar(ctx, "a", "ann"), c.EraseCalendar(ctx, "a"),
			c.PutEvent(ctx, "a", weekly("a", 1)), c.DeleteEvent(ctx, "a", "a"),
		} {
			is(w, "a page", err, nextcloud.ErrUnavailable)
		}
		proxy.status, proxy.body = http.StatusMultiStatus, `<d:multistatus xmlns:d="DAV:"><d:response><d:href>/a/</d:href></d:response>`
		is(w, "half a list of calendars", errOf(c.Calendars(ctx)), nextcloud.ErrUnavailable)
		is(w, "half a list of events", errOf(c.Events(ctx, "a", "")), nextcloud.ErrUnavailable)
	})
}

func TestOnlyCalendarsPauseWhenTheyRefuseThePassword(t *testing.T) {
	onStandin(t, func(w *world) {
		ctx := w.Context()
		proxy := &answering{next: w.transport, path: "/calendars/", status: http.StatusUnauthorized}
		c := must(nextcloud.New(w.bot.account, proxy))
		for range 3 {
			is(w, "calendars", errOf(c.Calendars(ctx)), nextcloud.ErrUnauthorized)
		}
		equal(w, "requests", proxy.requests, 1)
		is(w, "rooms", errOfPair(c.Rooms(ctx, never)), nil)

		proxy.path, proxy.requests = "/", 0
		is(w, "rooms, with a wrong password", errOfPair(c.Rooms(ctx, never)), nextcloud.ErrUnauthorized)
		time.Sleep(time.Hour)
		is(w, "calendars, with a wrong password", errOf(c.Calendars(ctx)), nextcloud.ErrUnauthorized)
		equal(w, "failed logins", proxy.requests, 1)
	})
}

func TestACalendarsPathCannotBeLeft(t *testing.T) {
	onStandin(t, func(w *world) {
		ctx := w.Context()
		for _, bad := range []string{"", "..", "a/b"} {
			refused(w, "erasing "+bad, w.bot.EraseCalendar(ctx, nextcloud.CalendarID(bad)), nextcloud.ErrRejected)
			refused(w, "reading "+bad, errOf(w.bot.Events(ctx, nextcloud.CalendarID(bad), "")), nextcloud.ErrRejected)
			refused(w, "writing "+bad, w.bot.PutEvent(ctx, "a", weekly(bad, 1)), nextcloud.ErrRejected)
			refused(w, "deleting "+bad, w.bot.DeleteEvent(ctx, "a", bad), nextcloud.ErrRejected)
		}
	})
}
