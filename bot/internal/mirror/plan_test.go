package mirror

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

var (
	berlin, _ = rule.LoadZone("Europe/Berlin")
	monday    = time.Date(2027, 3, 1, 10, 0, 0, 0, berlin)
	ours      = prefixOf("tickler", "linh")
)

func cron(line string) scheduler.Job {
	return scheduler.Job{Name: "bins", Text: "Bins", Schedule: rule.Schedule{Cron: []string{line}}}
}

// wantedAt gives the events of a job that was set on Monday.
func wantedAt(now time.Time, job scheduler.Job) []wantedEvent {
	entry := scheduler.Entry{ID: scheduler.ID(job.Name), Job: job, Since: monday}
	for run := range job.Runs(berlin, monday, now) {
		entry.Next = run.At
		break
	}
	return eventsOf([]scheduler.Entry{entry}, reader{wording.Voice{Now: now}, func(id string) wording.Person { return wording.Named(wording.Title(id)) }})
}

// carryOut returns a calendar's events after a plan.
func carryOut(p plan) []nextcloud.Event {
	events := slices.Clone(p.kept)
	for _, w := range p.put {
		if w.UID == "" {
			w.UID = ours.newUID(w.key)
		}
		events = append(events, w.Event)
	}
	return events
}

func TestTheEventsOfAJob(t *testing.T) {
	with := func(job scheduler.Job, change func(*scheduler.Job)) scheduler.Job { change(&job); return job }
	sunday := cron("0 9 * * sun")
	for name, c := range map[string]struct {
		job  scheduler.Job
		want []string
	}{
		"weekly":        {sunday, []string{"Bins: 8 of 13, from 2027-03-07 08:00 to 2027-05-30 07:00"}},
		"each minute":   {cron("* * * * *"), []string{"Bins: 210 of 300, from 2027-03-01 09:01 to 2027-03-01 14:00"}},
		"far ahead":     {cron("0 9 29 2 *"), []string{"Bins: 1 of 1, from 2028-02-29 08:00 to 2028-02-29 08:00"}},
		"paused":        {with(sunday, func(j *scheduler.Job) { j.Disabled = true }), nil},
		"an agenda":     {with(sunday, func(j *scheduler.Job) { j.Agenda = true }), nil},
		"several lines": {with(cron("0 9 1 1 *"), func(j *scheduler.Job) { j.Text = "*a*\r\n@b\x07" }), []string{"*a* @b: 1 of 1, from 2028-01-01 08:00 to 2028-01-01 08:00"}},
		"a rota": {with(sunday, func(j *scheduler.Job) { j.Rota, j.Addressees = true, []string{"linh", "bob"} }), []string{
			"Bins (for linh): 4 of 7, from 2027-03-07 08:00 to 2027-05-30 07:00", "Bins (for bob): 4 of 6, from 2027-03-14 08:00 to 2027-05-23 07:00",
		}},
	} {
		var got []string
		for _, e := range wantedAt(monday, c.job) {
			const layout = "2006-01-02 15:04"
			got = append(got, fmt.Sprintf("%s: %d of %d, from %s to %s", e.Title, e.needed, len(e.Starts), e.Starts[0].UTC().Format(layout), e.Starts[len(e.Starts)-1].UTC().Format(layout)))
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestTheWindowIsKeptWithFewWrites(t *testing.T) {
	for line, c := range map[string]struct {
		step             time.Duration
		steps, maxWrites int
	}{
		"0 9 * * *": {checkEvery, 4 * 100, 4},
		"0 9 1 * *": {checkEvery, 4 * 100, 4},
		"0 9 1 4 *": {checkEvery, 4 * 100, 2},
		"* * * * *": {time.Minute, 200, 3},
	} {
		var present []nextcloud.Event
		job, writes := cron(line), 0
		for i := range c.steps {
			now := monday.Add(time.Duration(i) * c.step)
			p := compare(wantedAt(now, job), present, ours, now)
			present, writes = carryOut(p), writes+len(p.put)+len(p.remove)

			// The promise must hold until the next look.
			later, index := now.Add(c.step), 0
			for run := range job.Runs(berlin, monday, now) {
				if !(window{60 * day, 201}).holds(index, run.At, later) {
					break
				}
				if index++; !slices.ContainsFunc(present[0].Starts, run.At.Equal) {
					t.Fatalf("%s: at %s the calendar lacks %s", line, later, run.At)
				}
			}
		}
		if writes > c.maxWrites {
			t.Errorf("%s: %d writes, want at most %d", line, writes, c.maxWrites)
		}
	}
}

func TestOnlyWhatDiffersIsWritten(t *testing.T) {
	job := cron("0 9 * * *")
	present := carryOut(compare(wantedAt(monday, job), nil, ours, monday))
	changed := func(change func(*nextcloud.Event)) []nextcloud.Event {
		e := present[0]
		e.Starts = slices.Clone(e.Starts)
		change(&e)
		return []nextcloud.Event{e}
	}
	for name, c := range map[string]struct {
		present []nextcloud.Event
		want    string
	}{
		"nothing":          {present, ""},
		"a past run":       {changed(func(e *nextcloud.Event) { e.Starts = slices.Insert(e.Starts, 0, monday.Add(-day)) }), ""},
		"an earlier run":   {changed(func(e *nextcloud.Event) { e.Starts = slices.Insert(e.Starts, 0, monday.Add(time.Hour)) }), "replace"},
		"a missing run":    {changed(func(e *nextcloud.Event) { e.Starts = slices.Delete(e.Starts, 3, 4) }), "replace"},
		"one run too many": {changed(func(e *nextcloud.Event) { e.Starts = append(e.Starts, monday.Add(200*day)) }), "replace"},
		"the title":        {changed(func(e *nextcloud.Event) { e.Title = "Mine" }), "replace"},
		"the note":         {changed(func(e *nextcloud.Event) { e.Description = "Blue" }), "replace"},
		"another job":      {changed(func(e *nextcloud.Event) { e.UID = ours.newUID("other") }), "add remove"},
		"a duplicate":      {append(changed(func(e *nextcloud.Event) { e.UID += "2" }), present...), "remove"},
	} {
		var got []string
		p := compare(wantedAt(monday, job), c.present, ours, monday)
		for _, w := range p.put {
			got = append(got, map[string]string{"": "add", present[0].UID: "replace"}[w.UID])
		}
		got = append(got, slices.Repeat([]string{"remove"}, len(p.remove))...)
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestWhichCalendarsMayGetAUsersReminders(t *testing.T) {
	id := func(name string) nextcloud.CalendarID { return nextcloud.CalendarID(string(ours) + name) }
	linh := []nextcloud.UserID{"linh"}
	c := choicesFor("linh", "tickler", []nextcloud.Calendar{
		{ID: "hers", Owner: "linh"},
		{ID: "read-only", Owner: "linh", ReadOnly: true},
		{ID: "trashed", Owner: "linh", Trashed: true},
		{ID: id("named like ours"), Owner: "bob", SharedWith: linh},
		{ID: "x_shared_by_linh", Owner: "bob"},
		{ID: "personal", Owner: "tickler", SharedWith: linh},
		{ID: prefixOf("tickler", "bob").newCalendar(), Owner: "tickler", SharedWith: linh},
		{ID: id("unshared"), Owner: "tickler"},
		{ID: id("trashed"), Owner: "tickler", SharedWith: linh, Trashed: true},
		{ID: id("good"), Owner: "tickler", SharedWith: linh},
		{ID: id("duplicate"), Owner: "tickler", SharedWith: linh},
	})
	var got [2][]nextcloud.CalendarID
	for i, calendars := range [][]nextcloud.Calendar{c.usable, c.made} {
		for _, calendar := range calendars {
			got[i] = append(got[i], calendar.ID)
		}
	}
	if diff := cmp.Diff([2][]nextcloud.CalendarID{{id("good"), "hers"}, {id("unshared"), id("trashed"), id("good"), id("duplicate")}}, got); diff != "" {
		t.Errorf("usable and made (-want +got):\n%s", diff)
	}
}
