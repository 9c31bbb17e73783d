package rule

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestOneOffs(t *testing.T) {
	once := func(year int, exprs ...string) Schedule { return Schedule{Cron: exprs, Once: true, Year: year} }
	testFirings(t, []firings{
		{name: "ahead", schedule: once(0, "0 15 2 3 *"), want: "03-02 15:00, end"},
		{name: "long gone is next year's", schedule: once(0, "0 9 15 1 *"), want: "2028-01-15 09:00, end"},
		{name: "29 February", schedule: once(0, "0 9 29 2 *"), want: "2028-02-29 09:00, end"},
		{name: "a later year", schedule: once(2030, "30 9 1 3 *"), want: "2030-03-01 09:30, end"},
		{name: "no date is the next such time", schedule: once(0, "0 9 * * fri"), want: "03-05 09:00, end"},
		{name: "no date, with a year", schedule: once(2027, "0 9 * * *"), want: "03-02 09:00, end"},
		{name: "a list in any order", schedule: once(2027, "45 17 2 3 *", "15 9 2 3 *"), want: "03-02 09:15, 03-02 17:45, end"},
		{name: "a list that has begun", schedule: once(0, "15 9 1 3 *", "45 17 1 3 *"), want: "03-01 17:45, end"},
		{name: "a second", schedule: Schedule{Cron: crons("0 10 1 3 *"), Once: true, Second: 30}, want: "03-01 10:00:30, end"},
		{name: "a lead", schedule: Schedule{Cron: crons("0 15 2 3 *"), Once: true, Before: span("30m")}, want: "03-02 14:30, end"},
		{name: "one step", schedule: Schedule{Every: span("2h"), Once: true}, want: "03-01 12:00, end"},
	})
}

func TestPast(t *testing.T) {
	for want, s := range map[string]Schedule{
		"2027-03-01 09:30": {Cron: crons("30 9 1 3 *")},
		"2027-03-01 10:00": {Cron: crons("0 10 1 3 *")},
		"2027-01-30 10:01": {Cron: crons("1 10 30 1 *")},
		"2027-01-15 09:00": {Cron: crons("0 9 15 1 *"), Year: 2027},
		"2026-12-24 18:00": {Cron: crons("0 18 24 12 *", "0 9 24 12 *"), Year: 2026},
		"2027-02-27 09:00": {Cron: crons("0 9 2 3 *"), Before: span("3d")},
		"2027-02-01 08:00": {Every: span("1d"), Start: local("2027-02-01 08:00")},
	} {
		s.Once = true
		r := must(New(s, monday.Location(), monday))
		if got, ok := r.Past(); !ok || !got.Equal(moment(want, saigon)) {
			t.Errorf("%+v: past = %v, %v; want %s", s, got, ok, want)
		}
		if got, ok := r.Next(time.Time{}); ok {
			t.Errorf("%+v is past, yet fires at %v", s, got)
		}
	}
}

func TestAt(t *testing.T) {
	repeated := moment("2027-11-07 01:30", newYork).Add(time.Hour)
	for _, row := range []struct {
		time time.Time
		want Schedule
	}{
		{moment("2027-03-02 15:00:20", berlin), Schedule{Cron: crons("0 15 2 3 *"), Second: 20, Zone: berlin}},
		{repeated, Schedule{Cron: crons("30 6 7 11 *"), Zone: "UTC"}},
		{monday.In(time.FixedZone("", 3600)), Schedule{Cron: crons("0 3 1 3 *"), Zone: "UTC"}},
	} {
		row.want.Once, row.want.Year = true, 2027
		if got := At(row.time); !got.Equal(row.want) {
			t.Errorf("At(%v) = %+v, want %+v", row.time, got, row.want)
		}
	}
}

func TestAtFiresAtItsInstants(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		first := drawMoment(t)
		times := []time.Time{first}
		for _, minutes := range rapid.SliceOfNDistinct(rapid.IntRange(1, 364*24*60), 0, 3, rapid.ID).Draw(t, "later") {
			times = append(times, first.Add(time.Duration(minutes)*time.Minute))
		}
		since := first.Add(-time.Duration(rapid.IntRange(1, 1e8).Draw(t, "ahead")) * time.Second)
		r, err := New(At(times...), zoneOf("Asia/Tokyo"), since)
		slices.SortFunc(times, time.Time.Compare)
		if got := r.Upcoming(since, 9); err != nil || !slices.EqualFunc(got, times, time.Time.Equal) {
			t.Fatalf("fires at %v (error %v), want %v", got, err, times)
		}
	})
}
