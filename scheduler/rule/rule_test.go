package rule

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

const (
	saigon   = "Asia/Ho_Chi_Minh"
	newYork  = "America/New_York"
	berlin   = "Europe/Berlin"
	lordHowe = "Australia/Lord_Howe"
	santiago = "America/Santiago"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func local(text string) Local        { return must(ParseLocal(text)) }
func date(text string) Date          { return must(ParseDate(text)) }
func span(text string) Span          { return must(ParseSpan(text)) }
func crons(e ...string) []string     { return e }
func zoneOf(n string) *time.Location { return must(LoadZone(n)) }

func moment(text, zone string) time.Time {
	l := local(text)
	return Instant(l.Date, l.Clock, zoneOf(zone))
}

// monday is the "now" of most tests.
var monday = moment("2027-03-01 10:00", saigon)

// firings is a row of a table: want lists the next firings, and ends with "end" if no more follow.
type firings struct {
	name        string
	schedule    Schedule
	zone, since string
	want        string
}

func testFirings(t *testing.T, rows []firings) {
	t.Helper()
	for _, row := range rows {
		t.Run(row.name, func(t *testing.T) {
			since, layout := monday, "2006-01-02 15:04:05"
			if row.zone != "" {
				since, layout = moment(row.since, row.zone), layout+" -0700"
			}
			r, err := New(row.schedule, since.Location(), since)
			if err != nil {
				t.Fatal(err)
			}
			want := strings.Split(row.want, ", ")
			var got []string
			for _, firing := range r.Upcoming(since, len(want)) {
				text := firing.Format(layout)
				if firing.Second() == 0 {
					text = text[:16] + text[19:]
				}
				got = append(got, strings.TrimPrefix(text, "2027-"))
			}
			if len(got) < len(want) {
				got = append(got, "end")
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("firings (-want +got):\n%s", diff)
			}
		})
	}
}

func TestCron(t *testing.T) {
	var rows []firings
	for expr, want := range map[string]string{
		"0 8 * * 1-5":       "03-02 08:00, 03-03 08:00, 03-04 08:00, 03-05 08:00, 03-08 08:00",
		"0 8 * * 0":         "03-07 08:00, 03-14 08:00",
		"0 8 * * 7":         "03-07 08:00, 03-14 08:00",
		"0 8 * * FRI-mon":   "03-05 08:00, 03-06 08:00, 03-07 08:00, 03-08 08:00, 03-12 08:00",
		"0 10 * * *":        "03-02 10:00",
		"0 9 20 * *":        "03-20 09:00, 04-20 09:00, 05-20 09:00",
		"0 17 L * *":        "03-31 17:00, 04-30 17:00, 05-31 17:00",
		"0 9 31 * *":        "03-31 09:00, 05-31 09:00",
		"0 9 L 2 *":         "2028-02-29 09:00, 2029-02-28 09:00",
		"0 9 * * 2#1":       "03-02 09:00, 04-06 09:00",
		"0 9 * * L5":        "03-26 09:00, 04-30 09:00",
		"0 9 * 2 mon#5":     "2044-02-29 09:00, 2072-02-29 09:00, 2112-02-29 09:00",
		"0 9 4 * tue":       "03-02 09:00, 03-04 09:00, 03-09 09:00",
		"0 9 30 2 mon":      "2028-02-07 09:00",
		"*/20 22-1/3 * * *": "03-01 22:00, 03-01 22:20, 03-01 22:40, 03-02 01:00",
		"@weekly":           "03-07 00:00",
	} {
		rows = append(rows, firings{name: expr, schedule: Schedule{Cron: crons(expr)}, want: want})
	}
	testFirings(t, append(rows,
		firings{name: "a list fires once where two agree", schedule: Schedule{Cron: crons("15 9 * * *", "45 17 * * *", "15 9 * * tue")},
			want: "03-01 17:45, 03-02 09:15, 03-02 17:45"},
		firings{"29 February over a century", Schedule{Cron: crons("0 9 29 2 *")}, "UTC", "2095-01-01",
			"2096-02-29 09:00 +0000, 2104-02-29 09:00 +0000"},
		firings{"the end of time", Schedule{Cron: crons("0 9 1 1 *")}, "UTC", "9998-06-01", "9999-01-01 09:00 +0000, end"},
	))
}

func TestClockChanges(t *testing.T) {
	cron := func(expr string) Schedule { return Schedule{Cron: crons(expr)} }
	testFirings(t, []firings{
		{"the gap", cron("0 2 * * *"), newYork, "2027-03-13 12:00", "03-14 03:00 -0400, 03-15 02:00 -0400"},
		{"two times in the gap", cron("10,30 2,3 * * *"), newYork, "2027-03-14", "03-14 03:00 -0400, 03-14 03:10 -0400"},
		{"the repeated hour", cron("30 1 * * *"), newYork, "2027-11-06 12:00", "11-07 01:30 -0400, 11-08 01:30 -0500"},
		{"the repeated hour, east of UTC", cron("30 2 * * *"), berlin, "2027-10-30 12:00", "10-31 02:30 +0200, 11-01 02:30 +0100"},
		{"a weekly time stays", cron("0 9 * * fri"), berlin, "2027-03-25", "03-26 09:00 +0100, 04-02 09:00 +0200"},
		{"hourly in spring", cron("30 * * * *"), newYork, "2027-03-14 01:00", "03-14 01:30 -0500, 03-14 03:30 -0400"},
		{"hourly in autumn", cron("30 * * * *"), newYork, "2027-11-07 01:00", "11-07 01:30 -0400, 11-07 01:30 -0500, 11-07 02:30 -0500"},
		{"a window in autumn", cron("*/30 0-6 * * *"), newYork, "2027-11-07 01:00", "11-07 01:30 -0400, 11-07 01:00 -0500, 11-07 01:30 -0500"},
		{"half an hour", cron("0 9 * * *"), lordHowe, "2027-10-02", "10-02 09:00 +1030, 10-03 09:00 +1100"},
		{"no midnight", cron("@daily"), santiago, "2027-09-04 12:00", "09-05 01:00 -0300, 09-06 00:00 -0300"},
		{"a lost day", cron("0 9 30 * *"), "Pacific/Apia", "2011-12-01", "2011-12-31 00:00 +1400, 2012-01-30 09:00 +1400"},
		{"days keep the clock", Schedule{Every: span("1d"), Start: local("2027-03-14 02:30")}, newYork, "2027-03-01",
			"03-14 03:00 -0400, 03-15 02:30 -0400"},
		{"hours are elapsed", Schedule{Every: span("24h")}, newYork, "2027-03-13 09:00", "03-14 10:00 -0400"},
		{"a lead in days keeps the clock", Schedule{Cron: crons("0 9 15 3 *"), Before: span("3d")}, newYork, "2027-03-01", "03-12 09:00 -0500"},
	})
}

func TestEvery(t *testing.T) {
	row := func(name, step, start, want string) firings {
		s := Schedule{Every: span(step)}
		if start != "" {
			s.Start = local(start)
		}
		return firings{name: name, schedule: s, want: want}
	}
	testFirings(t, []firings{
		row("from now", "90m", "", "03-01 11:30, 03-01 13:00"),
		row("four weeks", "4w", "2027-03-02 09:00", "03-02 09:00, 03-30 09:00, 04-27 09:00"),
		row("short months", "1mo", "2027-01-31 09:00", "03-31 09:00, 04-30 09:00, 05-31 09:00"),
		row("leap days", "1y", "2024-02-29 09:00", "2028-02-29 09:00, 2029-02-28 09:00"),
		row("an old start", "1m", "1980-01-01 00:00:30", "03-01 10:00:30, 03-01 10:01:30"),
		row("a start with no time, in hours", "5h", "2027-03-03", "03-03 00:00, 03-03 05:00"),
		row("a start with no time, in days", "2d", "2027-03-04", "03-04 10:00, 03-06 10:00"),
	})
}

func TestBounds(t *testing.T) {
	daily := crons("0 18 * * *")
	testFirings(t, []firings{
		{name: "whole days", schedule: Schedule{Cron: daily, Start: local("2027-03-03"), Until: local("2027-03-04")}, want: "03-03 18:00, 03-04 18:00, end"},
		{name: "both ends count", schedule: Schedule{Cron: daily, Start: local("2027-03-03 18:00"), Until: local("2027-03-04 18:00")}, want: "03-03 18:00, 03-04 18:00, end"},
		{name: "over", schedule: Schedule{Cron: daily, Until: local("2027-02-01")}, want: "end"},
		{name: "skip", schedule: Schedule{Cron: daily, Skip: []Date{date("2027-03-03"), date("2027-03-01")}}, want: "03-02 18:00, 03-04 18:00"},
		{name: "paused until a day", schedule: Schedule{Cron: daily, PausedUntil: local("2027-03-08")}, want: "03-08 18:00"},
		{name: "paused until the very time", schedule: Schedule{Cron: daily, PausedUntil: local("2027-03-08 18:00")}, want: "03-08 18:00"},
		{name: "a series in one year", schedule: Schedule{Cron: crons("0 9 1 1,7 *"), Year: 2028}, want: "2028-01-01 09:00, 2028-07-01 09:00, end"},
		{name: "before, bounded by the occurrence", want: "03-29 09:00, 05-29 09:00, end",
			schedule: Schedule{Cron: crons("0 9 1 * *"), Before: span("3d"), Skip: []Date{date("2027-05-01")}, Until: local("2027-06-30")}},
		{name: "before, paused by the firing", want: "04-28 09:00",
			schedule: Schedule{Cron: crons("0 9 1 * *"), Before: span("3d"), PausedUntil: local("2027-03-30")}},
		{name: "a month before, into a short month", want: "2028-02-29 09:00, 2028-02-29 18:00",
			schedule: Schedule{Cron: crons("0 18 30 3 *", "0 9 31 3 *"), Before: span("1mo")}},
	})
}

func TestLunarRepeats(t *testing.T) {
	lunar := func(expr string) Schedule { return Schedule{Cron: crons(expr), Lunar: true} }
	testFirings(t, []firings{
		{"after a year of twelve months", lunar("0 8 10 3 *"), saigon, "2018-12-01", "2019-04-14 08:00 +0700, 2020-04-02 08:00 +0700"},
		{"monthly has the leap month", lunar("0 8 1 * *"), saigon, "2025-06-01", "2025-06-25 08:00 +0700, 2025-07-25 08:00 +0700, 2025-08-23 08:00 +0700"},
		{"yearly has not", lunar("0 8 1 6 *"), saigon, "2025-06-01", "2025-06-25 08:00 +0700, 2026-07-14 08:00 +0700"},
		{"the 30th of a short month", lunar("0 8 30 12 *"), saigon, "2024-01-01", "2024-02-09 08:00 +0700, 2025-01-28 08:00 +0700"},
		{"abroad, the same date", lunar("0 20 1 1 *"), newYork, "2027-01-01", "02-06 20:00 -0500"},
		{"a lunar year ends in the next Gregorian one", Schedule{Cron: crons("0 8 23 12 *"), Lunar: true, Once: true, Year: 2027},
			saigon, "2027-01-01", "2028-01-19 08:00 +0700, end"},
	})
}

func TestOccurrence(t *testing.T) {
	r := must(New(Schedule{Cron: crons("0 9 31 5 *"), Before: span("1mo")}, monday.Location(), monday))
	firing, _ := r.Next(monday)
	if got, want := r.Occurrence(firing), moment("2027-05-31 09:00", saigon); !got.Equal(want) || firing.Day() != 30 {
		t.Errorf("the firing at %v is for %v, want 30 April for %v", firing, got, want)
	}
}

func TestNothingFiresBeforeItCounts(t *testing.T) {
	r := must(New(Schedule{Cron: crons("0 9 * * *")}, monday.Location(), monday))
	if got, _ := r.Next(time.Time{}); !got.Equal(moment("2027-03-02 09:00", saigon)) {
		t.Errorf("first firing = %v", got)
	}
	if got, ok := (Rule{}).Next(monday); ok {
		t.Errorf("the zero Rule fires at %v", got)
	}
}

func TestRefusals(t *testing.T) {
	daily := crons("0 9 * * *")
	for _, row := range []struct {
		schedule   Schedule
		key, cause string
	}{
		{Schedule{}, "cron", "no schedule"},
		{Schedule{Cron: crons("0 9 * * *", "0 25 * * *")}, "cron", `"25" is not a valid hour`},
		{Schedule{Cron: crons("0 0 30 2 *")}, "cron", "never matches"},
		{Schedule{Cron: crons("0 0 31 4,6 *")}, "cron", "never matches"},
		{Schedule{Cron: crons("0 0 31 * *"), Lunar: true}, "cron", "never matches"},
		{Schedule{Cron: daily, Every: span("1d")}, "every", "both"},
		{Schedule{Every: span("59s")}, "every", "once a minute"},
		{Schedule{Every: Span{-1, Days}}, "every", "not between"},
		{Schedule{Every: Span{1, "fortnight"}}, "every", "not between"},
		{Schedule{Every: span("1mo"), Lunar: true}, "calendar", "lunar"},
		{Schedule{Every: span("1h"), Second: 5}, "second", "with cron"},
		{Schedule{Cron: daily, Before: Span{1 << 30, Years}}, "before", "not between"},
		{Schedule{Cron: daily, Second: 60}, "second", "no second 60"},
		{Schedule{Cron: daily, Year: 27}, "year", "not a year"},
		{Schedule{Cron: daily, Zone: "Mars/Olympus"}, "timezone", "not a known"},
		{Schedule{Cron: daily, Start: Local{Date: Date{2027, 2, 30}}}, "start", "no such date"},
		{Schedule{Cron: daily, Skip: []Date{{}}}, "skip", "no such date"},
		{Schedule{Cron: daily, Start: local("2027-04-02"), Until: local("2027-04-01")}, "until", "before the start"},
		{Schedule{Cron: crons("0 9 * * sun"), Start: local("2027-03-02"), Until: local("2027-03-05")}, "until", "never matches"},
		{Schedule{Cron: crons("0 9 29 2 *"), Once: true, Year: 2029}, "year", "no day of 2029"},
		{Schedule{Cron: crons("0 9 2 3 *"), Once: true, Skip: []Date{date("2027-03-02")}}, "skip", "never be sent"},
		{Schedule{Cron: crons("0 9 2 3 *"), Once: true, Year: 2027, PausedUntil: local("2027-03-08")}, "paused_until", "never be sent"},
		{Schedule{Cron: crons("0 9 9 3 *"), Once: true, Until: local("2027-03-08")}, "until", "never be sent"},
	} {
		_, err := New(row.schedule, time.UTC, monday)
		if e, ok := errors.AsType[*Error](err); !ok || e.Key != row.key || !strings.Contains(e.Cause, row.cause) || e.Mend == "" {
			t.Errorf("%+v: error = %v, want one about %s with %q and a fix", row.schedule, err, row.key, row.cause)
		}
	}
}
