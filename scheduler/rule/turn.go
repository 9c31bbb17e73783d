package rule

import (
	"slices"
	"time"

	"tickler/scheduler/internal/problem"
)

// Turns that last one occurrence are counted one by one, which these limits keep quick.
const (
	maxTurnsADay  = 24
	firstTurnYear = 2000
)

// CheckTurns returns why a job with this schedule cannot take turns, or nil. Its error is an [*Error].
func (s Schedule) CheckTurns() error {
	perDay := 0
	for _, expr := range s.Cron {
		p, _ := ParseCron(expr) // New reports one that cannot be read
		perDay += p.Hours.Len() * p.Minutes.Len()
	}
	switch {
	case len(s.TurnLengths) > 0 || s.Once:
	case !s.AfterDone.IsZero():
		return newError("after_done", problem.TurnsAfterDone)
	case perDay > maxTurnsADay || !s.Every.IsZero() && s.Every.Duration() < nominalDay/maxTurnsADay:
		return newError("turn_length", problem.TurnsTooOften)
	case !s.Start.IsZero() && s.Start.Date.Year < firstTurnYear:
		return newError("start", problem.TurnsTooEarly)
	}
	return nil
}

// Turns returns a function that says whose turn a firing is: 0 for the first turn, and so on
// without end. The function remembers what it has counted, and is for one goroutine.
func (r Rule) Turns() func(firing time.Time) int {
	if r.series == nil {
		return func(time.Time) int { return 0 }
	}
	counted := []int64{r.series.after(r.origin-1, r.zone)}
	return func(firing time.Time) int {
		occurrence := r.runAt(firing).planned
		if r.turns.ends != nil {
			return max(0, r.turns.index(dayOf(counted[0], r.zone), dayOf(occurrence, r.zone)))
		}
		for last := counted[len(counted)-1]; last < occurrence; {
			last = r.series.after(last, r.zone)
			counted = append(counted, last)
		}
		turn, _ := slices.BinarySearch(counted, occurrence)
		return turn
	}
}

// Anchored gives a series that has no Start the one from which it counts its cycle and its
// turns, so that they no longer depend on since. Its runs stay the same.
func (s Schedule) Anchored(ownersZone *time.Location, since time.Time) Schedule {
	r, err := New(s, ownersZone, since)
	if err != nil || !s.Start.IsZero() || s.Once {
		return s
	}
	first := r.series.after(r.origin-1, r.zone)
	if moved, ok := r.series.(shifted); ok {
		// The cycle counts from the first occurrence before it is shifted, and so does an interval.
		if own := moved.source.after(r.origin-1, r.zone); !s.Every.IsZero() || own < first {
			first = own
		}
	}
	if first != never {
		s.Start = LocalOf(r.time(first))
	}
	return s
}
