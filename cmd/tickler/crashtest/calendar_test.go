package crashtest

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"tickler/scheduler"
)

const (
	showInCalendar  = "put my reminders in my calendar"
	calendarSetting = "\nshow_in_calendar = true"
	// maxCalendars leaves room for second tries: a server allows ten new ones in an hour.
	maxCalendars = 4
)

// isForCalendar reports whether a request is for one, or for an event.
func isForCalendar(r *http.Request) bool { return strings.Contains(r.URL.Path, "/dav/calendars/") }

// auditCalendar holds the calendars and events that a user sees against their file.
func (u *user) auditCalendar(f *findings) {
	const calendar = "the calendar itself"
	describe := func(title string, starts []time.Time) string {
		return fmt.Sprintf("%q, %d times from %s", title, len(starts), starts[0].UTC().Format(time.DateTime))
	}
	var want []string
	if file := u.read(cronFile); u.hasCalendar {
		if !bytes.Contains(file, []byte(calendarSetting)) {
			f.add(unsaved, "the calendar setting of %s", u.client.Self())
		}
		for _, job := range scheduler.Check(file, time.Now(), time.UTC).Jobs {
			if len(job.Next) > 0 {
				want = append(want, describe(job.Job.Text, job.Next))
			}
		}
		f.asked["calendars"]++
		f.asked["events in those at the end"] += len(want)
		want = append(want, calendar)
	}

	got := tally{}
	calendars, err := u.client.Calendars(u.t.Context())
	check(u.t, err)
	for _, c := range calendars {
		if c.Owner == u.server.botID() {
			events, err := u.client.Events(u.t.Context(), c.ID, "")
			check(u.t, err)
			got[calendar]++
			for _, e := range events {
				got[describe(e.Title, e.Starts)]++
			}
		}
	}
	for _, entry := range want {
		if got[entry] == 0 {
			f.add(notInCalendar, "%s, of %s", entry, u.client.Self())
		}
	}
	for entry, n := range got {
		if !slices.Contains(want, entry) {
			f.add(leftInCalendar, "%s, of %s", entry, u.client.Self())
		} else if n > 1 {
			f.add(twiceInCalendar, "%s, of %s", entry, u.client.Self())
		}
	}
}
