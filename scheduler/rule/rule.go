package rule

import (
	"slices"
	"time"
)

// Inside the package an instant is a Unix time. These two lie outside all dates.
const (
	always int64 = -62135596800 - 2*secondsPerDay // before the year 1
	never  int64 = 253402300800                   // after the year 9999
)

// longestClockChange bounds, in seconds, how far clocks move for summer time.
const longestClockChange = 3 * 60 * 60

// A series is a rising run of occurrences.
type series interface {
	// after returns the first occurrence after an instant, or never.
	after(instant int64, zone *time.Location) int64
}

// Rule is a checked [Schedule] in its zone. It never changes, so it can be copied
// and shared. The zero Rule never fires.
type Rule struct {
	series series
	zone   *time.Location
	before Span

	start, until int64 // the bounds of occurrences, both included
	skip         skipList
	quietUntil   int64 // firings come after it

	past   int64
	isPast bool
}

// Next returns the first firing strictly after a moment, in the job's zone. Nothing
// fires at or before the moment that the job counts from.
func (r Rule) Next(after time.Time) (time.Time, bool) {
	firing, _ := r.next(after.Unix())
	if firing == never {
		return time.Time{}, false
	}
	return r.time(firing), true
}

// Upcoming returns the first n firings after a moment, or as many as are left.
func (r Rule) Upcoming(after time.Time, n int) []time.Time {
	var firings []time.Time
	for range n {
		next, ok := r.Next(after)
		if !ok {
			break
		}
		firings, after = append(firings, next), next
	}
	return firings
}

// Occurrence returns the moment that a firing is for: later by the schedule's Before.
func (r Rule) Occurrence(firing time.Time) time.Time {
	// Adding Before is not enough: a month before 31 March is 28 February.
	if own, occurrence := r.next(firing.Unix() - 1); own == firing.Unix() {
		return r.time(occurrence)
	}
	return r.before.AddTo(firing.In(r.Zone()), 1)
}

// Past returns when a one-off was due, if that was before the moment that it
// counts from. Such a rule never fires.
func (r Rule) Past() (time.Time, bool) {
	if !r.isPast {
		return time.Time{}, false
	}
	return r.time(r.past), true
}

// Zone returns the job's zone.
func (r Rule) Zone() *time.Location {
	if r.zone == nil {
		return time.UTC
	}
	return r.zone
}

// next returns the first firing after an instant and its occurrence, or never twice.
func (r Rule) next(instant int64) (firing, occurrence int64) {
	instant = max(instant, r.quietUntil)
	if r.series == nil || instant >= never {
		return never, never
	}
	from := r.before.AddTo(r.time(instant), 1).Unix()
	if !r.before.Elapsed() {
		from -= longestClockChange
	}
	firing, occurrence = never, never
	for o := r.occurrenceAfter(from); o != never; o = r.occurrenceAfter(o) {
		f := r.firing(o)
		if f > instant && f < firing {
			firing, occurrence = f, o
		}
		// Counting back by the calendar can put firings out of order, but only within a day.
		if firing != never && (r.before.Elapsed() || !r.mayOvertake(f, firing)) {
			break
		}
	}
	return firing, occurrence
}

// mayOvertake reports whether an occurrence after the one that fires at latest may
// fire before best. Several days of a long month count back to a short one's last.
func (r Rule) mayOvertake(latest, best int64) bool {
	day := DateOf(r.time(best))
	return (r.before.Unit == Months || r.before.Unit == Years) && day.AddDays(1).Day == 1 && DateOf(r.time(latest)) == day
}

// occurrenceAfter applies the bounds and the skipped days to the series.
func (r Rule) occurrenceAfter(instant int64) int64 {
	instant = max(instant, r.start-1)
	for {
		occurrence := r.series.after(instant, r.zone)
		if occurrence == never || occurrence > r.until {
			return never
		}
		if len(r.skip) == 0 {
			return occurrence
		}
		day := DateOf(r.time(occurrence)).number()
		i, skipped := slices.BinarySearch(r.skip, day)
		if !skipped {
			return occurrence
		}
		if c, ok := r.series.(cronSeries); ok {
			day = c.lastSkipped(day, r.skip[i:])
		}
		instant = max(occurrence, Local{Date: dateOfNumber(day)}.end(r.zone))
	}
}

func (r Rule) firing(occurrence int64) int64 { return r.before.AddTo(r.time(occurrence), -1).Unix() }

func (r Rule) time(instant int64) time.Time { return time.Unix(instant, 0).In(r.Zone()) }

// begin returns the first instant of l.
func (l Local) begin(zone *time.Location) int64 { return readingOf(l.Date, l.Clock).in(zone).first }

// end returns the last instant of l.
func (l Local) end(zone *time.Location) int64 {
	if l.HasClock {
		return l.begin(zone)
	}
	return Local{Date: l.Date.AddDays(1)}.begin(zone) - 1
}
