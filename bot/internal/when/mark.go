package when

import (
	"time"

	"tickler/scheduler/rule"
)

// mark is a time after a start, a place on the clock face, or whichever applies.
// It is never an offset from now.
type mark struct {
	length
	fromStart, onFace bool
}

func (r *resolver) atMark() ([]time.Time, *Doubt) {
	switch m := r.mark; {
	case len(r.points) > 0 && (r.HasHour() || !r.OnlyToday()):
		return nil, because(NoClock)
	case m.fromStart && !r.Start.IsZero():
		return []time.Time{r.shift.after(m.after(r.Start))}, nil
	case m.onFace:
		return []time.Time{r.shift.after(r.nextOnFace(m.elapsed))}, nil
	default:
		onFace, fromNow := r.nextOnFace(m.elapsed%time.Hour), m.after(r.Now.Truncate(time.Minute))
		if onFace.Equal(fromNow) {
			return nil, because(WhichMark, onFace)
		}
		return nil, because(WhichMark, onFace, fromNow)
	}
}

// nextOnFace is when the minute hand next stands there.
func (r *resolver) nextOnFace(past time.Duration) time.Time {
	now := r.Now.Truncate(time.Second)
	t := now.Add(past - time.Duration(now.Minute())*time.Minute - time.Duration(now.Second())*time.Second)
	if !t.After(r.Now) {
		t = t.Add(time.Hour)
	}
	return t
}

// Began reads it as a start in the past tense: its most recent occurrence.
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
	for _, reading := range s.points[0].clock.readings() {
		if t := r.instant(rule.DateOf(r.next(reading)).AddDays(-1), rule.Clock{Hour: reading.Hour % 24, Minute: reading.Minute}); t.After(latest) {
			latest = t
		}
	}
	return latest, !latest.IsZero()
}

// Begins reads it as a start in the present tense, which may have just passed.
func (s Spec) Begins(now time.Time) (time.Time, bool) {
	past, passed := s.Began(now)
	if passed && now.Sub(past) < 2*time.Hour {
		return past, true
	}
	r, doubt := s.resolver(Setting{Now: now})
	if doubt != nil || s.doubt != nil || s.Repeats() {
		return time.Time{}, false
	}
	r.tidyBounds()
	times, doubt := r.moments()
	if doubt != nil {
		return time.Time{}, false
	}
	if passed && 2*now.Sub(past) < times[0].Sub(now) { // Vietnamese has no tense to tell them apart
		return past, true
	}
	return times[0], true
}
