package rule

import (
	"errors"
	"reflect"
	"testing"
	"time"
)

// FuzzRule holds that any schedule is refused with an Error, or fires in rising order.
func FuzzRule(f *testing.F) {
	f.Add("*/15 9-17 * * mon-fri", "", "", "", newYork, 0, false, false)
	f.Add("0 8 30,L 12 0#5", "", "1mo", "2027-03-02", "UTC+7", 2028, true, true)
	f.Add("", "90m", "3d", "2027-03-14T02:30", santiago, 0, false, false)
	f.Add("", "100y", "100y", "0001-01-01", lordHowe, 9998, true, false)
	f.Fuzz(func(t *testing.T, expr, every, before, start, zone string, year int, once, lunar bool) {
		s := Schedule{Zone: zone, Year: year, Once: once, Lunar: lunar}
		if expr != "" {
			s.Cron = crons(expr)
		}
		s.Every, _ = ParseSpan(every)
		s.Before, _ = ParseSpan(before)
		s.Start, _ = ParseLocal(start)
		if p, err := ParseCron(expr); err == nil && !reflect.DeepEqual(must(ParseCron(p.String())), p) {
			t.Fatalf("%q changes when written as %q", expr, p)
		}
		r, err := New(s, time.UTC, monday)
		if _, ok := errors.AsType[*Error](err); err != nil && !ok {
			t.Fatalf("error %v is a %T", err, err)
		}
		last := monday
		for _, firing := range r.Upcoming(monday, 5) {
			if !firing.After(last) || r.Occurrence(firing).Before(firing) {
				t.Fatalf("%+v fires at %v after %v", s, firing, last)
			}
			last = firing
		}
	})
}

func BenchmarkLoad100000(b *testing.B) {
	mix := []Schedule{
		At(monday.AddDate(0, 1, 0)),
		{Cron: crons("0 9 * * mon-fri"), Zone: berlin},
		{Cron: crons("*/15 9-17 * * 1-5"), Zone: newYork},
		{Cron: crons("0 8 15 * *"), Lunar: true},
		{Every: span("2w"), Start: local("2020-01-07 09:00")},
	}
	b.ReportAllocs()
	for b.Loop() {
		for i := range 100_000 {
			if _, ok := must(New(mix[i%len(mix)], monday.Location(), monday)).Next(monday); !ok {
				b.Fatal("no firing")
			}
		}
	}
}

func BenchmarkNext(b *testing.B) {
	r := must(New(Schedule{Cron: crons("0 9 * * mon-fri")}, zoneOf(berlin), monday))
	b.ReportAllocs()
	for b.Loop() {
		r.Next(monday)
	}
}
