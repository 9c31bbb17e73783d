package rule

import (
	"fmt"
	"slices"
	"time"

	"tickler/scheduler/internal/problem"
)

// justMissed is how far back a date without a year is taken as past, rather than as next year's.
const justMissed = 30 * secondsPerDay

// instants is the occurrences of a one-off, in order.
type instants []int64

func (list instants) after(instant int64, _ *time.Location) int64 {
	if i, _ := slices.BinarySearch(list, instant+1); i < len(list) {
		return list[i]
	}
	return never
}

// At returns a one-off for these instants, in the zone of the earliest; in UTC if
// that zone cannot name them, as in a repeated hour. A one-off has one second and
// lasts less than a year, so the others take the earliest's second and must
// follow it within a year.
func At(times ...time.Time) Schedule {
	if len(times) == 0 {
		return Schedule{}
	}
	times = slices.SortedFunc(slices.Values(times), time.Time.Compare)
	zone := zoneToName(times)
	first := times[0].In(zone)
	s := Schedule{Once: true, Year: first.Year(), Second: first.Second(), Zone: zone.String()}
	for _, t := range times {
		t = t.In(zone)
		s.Cron = append(s.Cron, fmt.Sprintf("%d %d %d %d *", t.Minute(), t.Hour(), t.Day(), t.Month()))
		if t.Year() != s.Year {
			s.Start = LocalOf(first)
		}
	}
	s.Cron = slices.Compact(s.Cron)
	return s
}

func zoneToName(times []time.Time) *time.Location {
	own := times[0].Location()
	zone, err := LoadZone(own.String())
	if err != nil {
		return time.UTC
	}
	for _, t := range times {
		shown := readingOf(DateOf(t.In(own)), ClockOf(t.In(own))).in(zone)
		if shown.first != t.Unix() || shown.last != t.Unix() {
			return time.UTC
		}
	}
	return zone
}

// once narrows a series to one occurrence of each cron expression, or to its first step.
func (r Rule) once(s Schedule, since int64) (Rule, error) {
	var chosen instants
	if all, ok := r.series.(cronSeries); ok {
		for i := range all.patterns {
			one := cronSeries{all.patterns[i : i+1], all.second, all.lunar}
			occurrence := r.choose(one, s, since)
			if occurrence == never && s.Year != 0 {
				return Rule{}, newError("year", problem.NoMatchInYear(problem.QuoteCron(s.Cron[i]), problem.Number(s.Year)))
			}
			chosen = append(chosen, occurrence)
		}
	} else {
		chosen = instants{r.series.after(r.start-1, r.zone)}
	}
	slices.Sort(chosen)
	r.series = chosen

	if last := r.firing(chosen[len(chosen)-1]); last <= since {
		r.past, r.isPast = last, true
	} else if firing, _ := r.next(since); firing == never {
		return Rule{}, newError(keyThatBars(s), problem.OneOffExcluded)
	}
	return r, nil
}

// choose returns the occurrence that a single cron expression means in a one-off.
func (r Rule) choose(one cronSeries, s Schedule, since int64) int64 {
	p := one.patterns[0]
	dated := p.Months.Len() == 1 && p.Days.Len()+len(p.Nth) <= 1 && p.Weekdays == 0 && !p.EveryDay()
	r.series = one
	if dated {
		// A date that is skipped or paused does not move on to the next year.
		r.skip, r.quietUntil, r.until = nil, always, never
	}
	if s.Year == 0 {
		if dated {
			since -= justMissed
		}
		_, occurrence := r.next(since)
		return occurrence
	}
	from, to := yearBounds(s, r.zone)
	if r.start > from && r.start <= to {
		from, to = r.start, never // from its start, a one-off runs on into the next year
	}
	r.start, r.until = from, to
	if _, occurrence := r.next(since); occurrence != never && !dated {
		return occurrence
	}
	if occurrence := one.after(from-1, r.zone); occurrence <= to {
		return occurrence
	}
	return never
}

func keyThatBars(s Schedule) string {
	switch {
	case !s.PausedUntil.IsZero():
		return "paused_until"
	case len(s.Skip) > 0:
		return "skip"
	case !s.Until.IsZero():
		return "until"
	}
	return "start"
}
