package rule

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/robfig/cron/v3"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// Flags on the command line are parsed later, so -rapid.seed still overrides this. Without
	// a bound, the fuzzer spends up to a minute shrinking each input that reaches new code.
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("test.fuzzminimizetime", "10x")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

var testZones = []string{newYork, berlin, lordHowe, santiago, saigon, "Africa/Casablanca", "Antarctica/Troll"}

// drawMoment favours the hours around clock changes and New Year.
func drawMoment(t *rapid.T) time.Time {
	zone := zoneOf(rapid.SampledFrom(testZones).Draw(t, "zone"))
	base := time.Date(rapid.IntRange(2026, 2045).Draw(t, "year"), 1, rapid.IntRange(1, 365).Draw(t, "day"), 0, 0, 0, 0, zone)
	if _, change := base.ZoneBounds(); !change.IsZero() && rapid.Bool().Draw(t, "near a change") {
		base = change
	}
	return base.Add(time.Duration(rapid.IntRange(-7200, 7200).Draw(t, "seconds")) * time.Second)
}

func drawField(t *rapid.T, low, high int, extras ...string) string {
	value := rapid.IntRange(low, high)
	a, b, step := value.Draw(t, "a"), value.Draw(t, "b"), rapid.IntRange(1, high).Draw(t, "step")
	return rapid.SampledFrom(append([]string{
		"*", "*", fmt.Sprint(a), fmt.Sprintf("%d,%d", a, b), fmt.Sprintf("*/%d", step), fmt.Sprintf("%d/%d", a, step),
		fmt.Sprintf("%d-%d", min(a, b), max(a, b)), fmt.Sprintf("%d-%d/%d", min(a, b), max(a, b), step),
	}, extras...)).Draw(t, "field")
}

func drawCron(t *rapid.T, days, weekdays []string) string {
	return fmt.Sprint(drawField(t, 0, 59), " ", drawField(t, 0, 23), " ", drawField(t, 1, 28, days...), " ",
		drawField(t, 1, 12), " ", drawField(t, 0, 6, weekdays...))
}

func drawExtendedCron(t *rapid.T) string {
	return drawCron(t, []string{"L", "15,L", "25-5"}, []string{"2#1", "L5", "sun#5,wed", "fri-mon", "5-7"})
}

// matches is the plain meaning of a pattern, for a clock reading held as UTC.
func matches(p Pattern, wall time.Time) bool {
	if !p.Minutes.Has(wall.Minute()) || !p.Hours.Has(wall.Hour()) || !p.Months.Has(int(wall.Month())) {
		return false
	}
	return p.EveryDay() || p.Days.Has(wall.Day()) || p.Weekdays.Has(int(wall.Weekday())) ||
		p.LastDay && wall.AddDate(0, 0, 1).Day() == 1 ||
		slices.Contains(p.Nth, NthWeekday{(wall.Day() + 6) / 7, wall.Weekday()}) ||
		slices.Contains(p.Nth, NthWeekday{Last, wall.Weekday()}) && wall.AddDate(0, 0, 7).Day() <= 7
}

// watchTheClock fires as someone would who looks at the wall clock every minute
// after from. For fixed times they tick off each reading that is new, also those
// that the clock jumped over; for an interval they go by what it shows.
func watchTheClock(p Pattern, interval bool, from, to time.Time) []int64 {
	wallAt := func(t time.Time) time.Time {
		_, offset := t.Zone()
		return t.UTC().Add(time.Duration(offset) * time.Second)
	}
	var fired []int64
	now := from.Truncate(time.Minute).Add(-4 * time.Hour)
	for seen := wallAt(now); !now.After(to); now = now.Add(time.Minute) {
		wall := wallAt(now)
		due := interval && matches(p, wall)
		for !interval && seen.Before(wall) {
			seen = seen.Add(time.Minute)
			due = due || matches(p, seen)
		}
		if due && now.After(from) {
			fired = append(fired, now.Unix())
		}
	}
	return fired
}

func between(r Rule, from, to time.Time) []int64 {
	var fired []int64
	for next, ok := r.Next(from); ok && !next.After(to); next, ok = r.Next(next) {
		fired = append(fired, next.Unix())
	}
	return fired
}

func TestWholeYearsAgreeWithWatchingTheClock(t *testing.T) {
	intervals := map[string]bool{
		"30 2 * * *": false, "0,45 0-3 * * *": false, "30 1,23 * * sat,sun": false, "15 2 L * 0#1,L0": false,
		"30 * * * *": true, "*/20 0-3 * * 0": true,
	}
	for i, zone := range testZones[:4] {
		from := time.Date(2027+i, 1, 1, 0, 0, 0, 0, zoneOf(zone))
		to := from.AddDate(1, 0, 1)
		for expr, interval := range intervals {
			got := between(must(New(Schedule{Cron: crons(expr)}, from.Location(), from)), from, to)
			if want := watchTheClock(must(ParseCron(expr)), interval, from, to); len(want) == 0 || !slices.Equal(got, want) {
				t.Errorf("%q in %s: the %d firings are not the clock's %d", expr, zone, len(got), len(want))
			}
		}
	}
}

func TestAnyCronAgreesWithWatchingTheClock(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		expr, from := drawExtendedCron(t), drawMoment(t)
		p := must(ParseCron(expr))
		if rapid.Bool().Draw(t, "every day") {
			p = Pattern{Minutes: p.Minutes, Hours: p.Hours, Months: monthField.all()}
		}
		to := from.AddDate(0, 0, 9)
		got := between(must(New(Schedule{Cron: crons(p.String())}, from.Location(), from)), from, to)
		if want := watchTheClock(p, p.keepsPace(), from, to); !slices.Equal(got, want) {
			t.Fatalf("%q after %v:\n got %v\nwant %v", p, from, got, want)
		}
	})
}

func TestPlainCronAgreesWithTheLibraryInUTC(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		expr, now := drawCron(t, nil, nil), drawMoment(t).UTC()
		library := must(cron.ParseStandard(expr))
		for _, got := range must(New(Schedule{Cron: crons(expr)}, time.UTC, now)).Upcoming(now, 20) {
			if now = library.Next(now); !got.Equal(now) {
				t.Fatalf("%q fires at %v, want %v", expr, got, now)
			}
		}
	})
}

func drawSpan(t *rapid.T, units ...Unit) Span {
	return Span{rapid.IntRange(1, 40).Draw(t, "count"), rapid.SampledFrom(units).Draw(t, "unit")}
}

func TestEveryAgreesWithCountingSteps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		step, start := drawSpan(t, Minutes, Hours, Days, Weeks, Months, Years), drawMoment(t)
		n := rapid.IntRange(1, 150).Draw(t, "steps")
		r := must(New(Schedule{Every: step}, start.Location(), start))
		want := step.AddTo(start, n)
		for _, after := range []time.Time{step.AddTo(start, n-1), want.Add(-time.Nanosecond)} {
			if got, _ := r.Next(after); !got.Equal(want) {
				t.Fatalf("after %v it fires at %v, want %v", after, got, want)
			}
		}
	})
}

func TestBeforeFiresForEveryOccurrence(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from, lead := drawMoment(t), drawSpan(t, Minutes, Hours, Days, Months)
		s := Schedule{Cron: crons(fmt.Sprint(rapid.SampledFrom([]string{"0", "*/20", "10,45"}).Draw(t, "minutes"), " ", drawField(t, 0, 23), " * * *"))}
		if rapid.Bool().Draw(t, "the occurrences cross the change") {
			from = lead.AddTo(from, -1)
		}
		to := from.AddDate(0, 0, 2)
		plain := must(New(s, from.Location(), time.Time{}))
		var want []int64
		for _, occurrence := range between(plain, lead.AddTo(from, 1).AddDate(0, 0, -5), lead.AddTo(to, 1).AddDate(0, 0, 5)) {
			if firing := lead.AddTo(time.Unix(occurrence, 0).In(from.Location()), -1); firing.After(from) && !firing.After(to) {
				want = append(want, firing.Unix())
			}
		}
		slices.Sort(want)
		s.Before = lead
		if got := between(must(New(s, from.Location(), from)), from, to); !slices.Equal(got, slices.Compact(want)) {
			t.Fatalf("%+v after %v:\n got %v\nwant %v", s, from, got, want)
		}
	})
}
