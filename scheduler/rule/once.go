package rule

import (
	"slices"
	"sort"
	"strconv"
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

func (list instants) days(zone *time.Location) dayFinder { return daysByAsking(list, zone) }

// listedSeries is the times of the key `at`, in order.
type listedSeries []reading

func newListedSeries(times []Local) listedSeries {
	list := make(listedSeries, len(times))
	for i, l := range times {
		list[i] = readingOf(l.Date, l.Clock)
	}
	slices.Sort(list)
	return list
}

func (list listedSeries) after(instant int64, zone *time.Location) int64 {
	if i := sort.Search(len(list), func(i int) bool { return list[i].in(zone).first > instant }); i < len(list) {
		return list[i].in(zone).first
	}
	return never
}

func (list listedSeries) days(zone *time.Location) dayFinder { return daysByAsking(list, zone) }

// At returns a one-off for these instants, in the zone of the earliest; in UTC if
// that zone cannot name them, as in a repeated hour. A one-off has one second and
// lasts less than a year, so the others take the earliest's second and must
// follow it within a year.
func At(times ...time.Time) Schedule {
	if len(times) == 0 {
		return Schedule{}
	}
	times = slices.Clone(times)
	slices.SortFunc(times, time.Time.Compare)
	zone := zoneToName(times)
	first := times[0].In(zone)
	s := Schedule{Once: true, Year: first.Year(), Second: first.Second(), Zone: zone.String()}
	for _, t := range times {
		d, c := DateOf(t.In(zone)), ClockOf(t.In(zone))
		s.Cron = append(s.Cron, strconv.Itoa(c.Minute)+" "+strconv.Itoa(c.Hour)+" "+strconv.Itoa(d.Day)+" "+strconv.Itoa(int(d.Month))+" *")
		if d.Year != s.Year {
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

// once narrows a series to one occurrence of each cron expression, to its first step, or to its listed times.
func (r Rule) once(s Schedule, times series, shape shape, since int64) (Rule, error) {
	var chosen instants
	switch all := times.(type) {
	case cronSeries:
		for i, p := range all.patterns {
			one := all
			one.patterns = all.patterns[i : i+1]
			occurrence := r.choose(shape.apply(one, r.zone), p.isDated(), s, since)
			if occurrence == never && s.Year != 0 {
				return Rule{}, newError("year", problem.NoMatchInYear(problem.QuoteCron(s.Cron[i]), problem.Number(s.Year)))
			}
			chosen = append(chosen, occurrence)
		}
	case listedSeries:
		for o := r.series.after(always, r.zone); o != never; o = r.series.after(o, r.zone) {
			chosen = append(chosen, o)
		}
	default:
		chosen = instants{r.series.after(r.start-1, r.zone)}
	}
	slices.Sort(chosen)
	r.origin = r.start
	r.setSeries(chosen)
	r = r.withSingleRuns(s)

	switch {
	case r.next(since) != noRun:
	case len(chosen) > 0 && r.lastFiring(chosen[len(chosen)-1]) <= since:
		r.past, r.isPast = r.lastFiring(chosen[len(chosen)-1]), true
	default:
		return Rule{}, newError(keyThatBars(s), problem.OneOffExcluded)
	}
	return r, nil
}

// isDated reports whether the pattern names one day of the year.
func (p Pattern) isDated() bool {
	return p.Months.Len() == 1 && p.Days.Len()+p.BeforeLast.Len()+len(p.Nth) <= 1 && p.Weekdays == 0 && !p.EveryDay()
}

// choose returns the occurrence that a single cron expression means in a one-off.
func (r Rule) choose(one series, dated bool, s Schedule, since int64) int64 {
	if dated {
		// A date that is skipped or paused does not move on to the next year.
		r.skip, r.quietUntil, r.until = filter{}, always, never
	}
	r.setSeries(one)
	if s.Year == 0 {
		if dated {
			since -= justMissed
		}
		return r.next(since).occurrence
	}
	from, to := yearBounds(s, r.zone)
	if r.start > from && r.start <= to {
		from, to = r.start, never // from its start, a one-off runs on into the next year
	}
	r.start, r.until = from, to
	if occurrence := r.next(since).occurrence; occurrence != never && !dated {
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
	case len(s.Skip) > 0 || !s.Except.IsZero():
		return "skip"
	case !s.Until.IsZero():
		return "until"
	case s.Weeks != 0:
		return "weeks"
	case len(s.Moves) > 0:
		return "move"
	}
	return "start"
}
