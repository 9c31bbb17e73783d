package rule

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// FuzzRule holds that each value reads back as it is written, and that any schedule is
// refused with an Error, or fires in rising order. Its input is a key and a value on each line.
func FuzzRule(f *testing.F) {
	f.Add("cron=*/15 9-17 * * mon-fri\nzone=" + newYork)
	f.Add("cron=0 8 30,L 12 0#5\nbefore=1mo\nstart=2027-03-02\nzone=UTC+7\nyear=2028\nonce\nlunar")
	f.Add("every=90m\nbefore=3d\nstart=2027-03-14T02:30\nzone=" + santiago)
	f.Add("every=100y\nbefore=100y\nstart=0001-01-01\nyear=9998\nonce\nzone=" + lordHowe)
	f.Add("at=2027-03-09 9:00\nat=4 Apr 2027 5pm\nonce\nbefore=1w\nbefore=1d at 20:00\nbefore=0")
	f.Add("cron=0 9 L-1 * *\nworking\nholidays=DE-BY\nskip=aug\nskip=2027-04-01..2027-05-09\nuntil=2030-01-01")
	f.Add("cron=0 9 * * *\nshift=later\nweeks=6148914691236516\ncycle=21d on, 7d off\nmove=2027-03-09 9:00 -> 16:00\nskip=2027-03-10 9:00")
	f.Add("every=2wd\nholidays=VN\nafter_done=3d\ndone=2027-03-01 8:00\npaused_until=2027-03-05\nturn_length=1w")
	f.Fuzz(func(t *testing.T, keys string) {
		var s Schedule
		for line := range strings.SplitSeq(keys, "\n") {
			key, value, _ := strings.Cut(line, "=")
			s = withKey(t, s, key, value)
		}
		r, err := New(s, time.UTC, monday)
		if _, ok := errors.AsType[*Error](err); err != nil && !ok {
			t.Fatalf("error %v is a %T", err, err)
		}
		// A warning that is given its own time can come after its event.
		timed := len(s.Moves) > 0 || slices.ContainsFunc(s.Warnings, func(l Lead) bool { return l.HasClock })
		last := monday
		for _, firing := range r.Upcoming(monday, 5) {
			if !firing.After(last) || r.Occurrence(firing).Before(firing) && !timed {
				t.Fatalf("%+v fires at %v after %v", s, firing, last)
			}
			last = firing
		}
	})
}

// withKey sets a key of a schedule, or adds to its list. A value that cannot be read counts as zero.
func withKey(t *testing.T, s Schedule, key, value string) Schedule {
	number, _ := strconv.Atoi(value)
	switch key {
	case "cron":
		readsBack(t, value, ParseCron)
		s.Cron = append(s.Cron, value)
	case "every":
		s.Every = readsBack(t, value, ParseSpan)
	case "at":
		s.At = append(s.At, readsBack(t, value, ParseLocal))
	case "once":
		s.Once = true
	case "year":
		s.Year = number
	case "lunar":
		s.Lunar = true
	case "working":
		s.Working = true
	case "weeks":
		s.Weeks = Set(number)
	case "cycle":
		s.Cycle = readsBack(t, value, ParseCycle)
	case "shift":
		s.Shift = Shift(value)
	case "holidays":
		s.Holidays = readsBack(t, value, ParseRegion)
	case "before":
		s = s.WithLeads(append(s.Leads(), readsBack(t, value, ParseLead))...)
	case "start":
		s.Start = readsBack(t, value, ParseLocal)
	case "until":
		s.Until = readsBack(t, value, ParseLocal)
	case "paused_until":
		s.PausedUntil = readsBack(t, value, ParseLocal)
	case "skip":
		s, _ = s.WithSkip(value)
	case "move":
		s.Moves = append(s.Moves, readsBack(t, value, ParseMove))
	case "after_done":
		s.AfterDone = readsBack(t, value, ParseSpan)
	case "done":
		s.Done = readsBack(t, value, ParseLocal)
	case "turn_length":
		s.TurnLengths = append(s.TurnLengths, readsBack(t, value, ParseSpan))
	case "zone":
		s.Zone = value
	}
	return s
}

func readsBack[T fmt.Stringer](t *testing.T, text string, parse func(string) (T, error)) (zero T) {
	value, err := parse(text)
	if err != nil {
		return zero
	}
	if again, err := parse(value.String()); err != nil || !reflect.DeepEqual(again, value) {
		t.Fatalf("%q changes when written as %q: %v", text, value, err)
	}
	return value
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
