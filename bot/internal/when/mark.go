package when

import (
	"time"

	"tickler/scheduler/rule"
)

// mark is a time after a start ("20 minutes in") or past the hour ("at quarter past").
// If it may be either, a known start wins. It is never an offset from now.
type mark struct {
	length
	fromStart, pastHour bool
}

func (r *resolver) atMark() ([]time.Time, *Doubt) {
	switch m := r.mark; {
	case r.HasHour() || !r.OnlyToday():
		return nil, newDoubt(NoClock)
	case m.fromStart && !r.Start.IsZero():
		return []time.Time{r.shift.after(m.after(r.Start))}, nil
	case m.pastHour:
		return []time.Time{r.shift.after(r.nextPastHour(m.elapsed))}, nil
	default:
		pastHour, fromNow := r.nextPastHour(m.elapsed%time.Hour), m.after(r.Now.Truncate(time.Minute))
		if pastHour.Equal(fromNow) {
			return nil, newDoubt(WhichMark, pastHour)
		}
		return nil, newDoubt(WhichMark, pastHour, fromNow)
	}
}

// nextPastHour is the next time that is so long past an hour.
func (r *resolver) nextPastHour(past time.Duration) time.Time {
	now := r.Now.Truncate(time.Second)
	t := now.Add(past - time.Duration(now.Minute())*time.Minute - time.Duration(now.Second())*time.Second)
	if !t.After(r.Now) {
		t = t.Add(time.Hour)
	}
	return t
}

// Began interprets it as a start in the past tense: its most recent occurrence.
func (s Spec) Began(now time.Time) (time.Time, bool) {
	if len(s.points) == 0 && s.repeat.from != (point{}) {
		s.points = []point{s.repeat.from}
	}
	r, doubt := s.resolver(Setting{Now: now})
	switch {
	case doubt != nil:
		return time.Time{}, false
	case len(s.points) == 0 && s.shift.elapsed < 0: // "10 minutes ago"
		return s.shift.after(now.Truncate(time.Second)), true
	case len(s.points) != 1 || !s.HasHour() || !s.OnlyToday() || !s.points[0].clock.valid():
		return time.Time{}, false
	}
	var latest time.Time
	for _, candidate := range s.points[0].clock.candidates() {
		if t := r.instant(rule.DateOf(r.next(candidate)).AddDays(-1), rule.Clock{Hour: candidate.Hour % 24, Minute: candidate.Minute}); t.After(latest) {
			latest = t
		}
	}
	return latest, !latest.IsZero()
}

// Begins interprets it as a start in the present tense, which may have just passed.
func (s Spec) Begins(now time.Time) (time.Time, bool) {
	past, passed := s.Began(now)
	if passed && now.Sub(past) < 2*time.Hour {
		return past, true
	}
	r, doubt := s.resolver(Setting{Now: now})
	if doubt != nil || s.doubt != nil || s.Repeats() {
		return time.Time{}, false
	}
	r.normalizeBounds()
	times, doubt := r.oneOffTimes()
	if doubt != nil {
		return time.Time{}, false
	}
	if passed && 2*now.Sub(past) < times[0].Sub(now) { // Vietnamese has no tense to tell them apart
		return past, true
	}
	return times[0], true
}
