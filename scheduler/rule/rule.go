package rule

import (
	"cmp"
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
	days(zone *time.Location) dayFinder
}

// Rule is a checked [Schedule] in its zone. It never changes, so it can be copied
// and shared. The zero Rule never fires.
type Rule struct {
	zone     *time.Location
	workdays workdays

	// series is the times, in their weeks and cycle, and shifted. Each takes a turn, from origin on.
	series series
	origin int64
	turns  periods

	// occurrences is series without what skip leaves out.
	occurrences  series
	skip         filter
	start, until int64 // the bounds of occurrences, both included

	leads      []Lead
	dropped    []int64 // the times of single runs that are skipped or moved, in order
	vacated    []int64 // the old times of occurrences that are moved
	replanned  []run   // the runs at their new times
	moved      []run   // those of them that are not skipped, in order
	quietUntil int64   // firings come after it

	past   int64
	isPast bool
}

// A run is a firing, and the occurrence that it is for. planned is where that was before a move.
type run struct{ at, occurrence, planned int64 }

var noRun = run{never, never, never}

// Next returns the first firing strictly after a moment, in the job's zone. Nothing
// fires at or before the moment that the job counts from.
func (r Rule) Next(after time.Time) (time.Time, bool) {
	firing := r.next(after.Unix()).at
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

// Occurrence returns the moment that a firing is for: later by its lead, if the schedule has any.
func (r Rule) Occurrence(firing time.Time) time.Time {
	if len(r.leads) == 0 {
		return firing.In(r.Zone())
	}
	return r.time(r.runAt(firing).occurrence)
}

// runAt looks the run up, since adding the lead is not enough: a month before 31 March is 28 February.
// That is all there is to go by for a time that is no firing.
func (r Rule) runAt(firing time.Time) run {
	if own := r.next(firing.Unix() - 1); own.at == firing.Unix() {
		return own
	}
	occurrence := firing.In(r.Zone())
	if len(r.leads) == 1 {
		occurrence = r.leads[0].Span.AddTo(occurrence, 1)
	}
	return run{firing.Unix(), occurrence.Unix(), occurrence.Unix()}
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
func (r Rule) Zone() *time.Location { return cmp.Or(r.zone, time.UTC) }

// next returns the first run after an instant, or noRun.
func (r Rule) next(instant int64) run {
	instant = max(instant, r.quietUntil)
	if r.series == nil || instant >= never {
		return noRun
	}
	first := r.plannedAfter(instant)
	for {
		if _, dropped := slices.BinarySearch(r.dropped, first.at); !dropped {
			break
		}
		first = r.plannedAfter(first.at)
	}
	if i := slices.IndexFunc(r.moved, func(m run) bool { return m.at > instant }); i >= 0 && r.moved[i].at < first.at {
		return r.moved[i]
	}
	return first
}

// occurrenceAfter applies the bounds, and leaves out what is moved.
func (r Rule) occurrenceAfter(instant int64) int64 {
	if instant >= r.until {
		return never
	}
	switch o := r.occurrences.after(max(instant, r.start-1), r.zone); {
	case o > r.until:
		return never
	case slices.Contains(r.vacated, o):
		return r.occurrenceAfter(o)
	default:
		return o
	}
}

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

func beginOfDay(day int, zone *time.Location) int64 {
	return reading(int64(day) * secondsPerDay).in(zone).first
}

// dayOf returns the number of the day that a zone's clocks show at an instant.
func dayOf(instant int64, zone *time.Location) int {
	return reading(instant + offsetAt(instant, zone)).day()
}
