package when

import (
	"slices"
	"time"

	"tickler/scheduler/rule"
)

// maxYear is the last one that a reminder can be set for.
const maxYear = 2199

// clause is days and the clock times that each of them has.
type clause struct {
	days   []day
	clocks []clock
}

// hasOtherTime reports whether a point has a time that the clause cannot share. The
// 7 of "Tuesday evening and Thursday at 7" is shared.
func (c clause) hasOtherTime(p point) bool {
	return p.hasClock() && (c.clocks[0].hasHour || p.clock.part != noPart || p.clock.half != noHalf || c.clocks[0].clashes(p.clock))
}

// clauses groups days with their clocks. It tells
// "Monday at 9 and Tuesday at 10" from "Monday and Tuesday at 9 and 10".
func clauses(points []point) []clause {
	all := []clause{{}}
	for i, p := range points {
		c := &all[len(all)-1]
		if len(c.days) > 0 && len(c.clocks) > 0 && p.hasDay() && slices.ContainsFunc(points[i:], c.hasOtherTime) {
			all = append(all, clause{})
			c = &all[len(all)-1]
		}
		if p.hasDay() {
			c.days = append(c.days, p.day)
		}
		if i > 0 && p.hasDay() && p.clock == (clock{part: points[i-1].clock.part}) && p.hasClock() {
			p.clock = points[i-1].clock // "at 9 tonight and tomorrow night"
		}
		if p.hasClock() {
			c.clocks = append(c.clocks, p.clock)
		}
	}
	for _, c := range all {
		for i := range c.days {
			for _, other := range slices.Backward(c.days) {
				c.days[i] = c.days[i].inherit(other)
			}
		}
	}
	return all
}

func (r *resolver) oneOff() *Doubt {
	if r.offDayTo != 0 {
		if doubt := r.resolveOffDay(weekdays(r.Weekdays())); doubt != nil {
			return doubt
		}
	}
	times, doubt := r.oneOffTimes()
	if doubt != nil {
		return doubt
	}
	slices.SortFunc(times, time.Time.Compare)
	switch first, last := times[0], times[len(times)-1]; {
	case !first.After(r.Now):
		return newDoubt(Past, first)
	case last.Year() > maxYear:
		return newDoubt(Impossible)
	}
	times = slices.CompactFunc(times, time.Time.Equal)
	if r.result.Schedule = rule.At(times...); len(times) == 1 {
		r.keepLead(times[0])
		return nil
	}
	if !firesAt(r.result.Schedule, times, r.Now) {
		return newDoubt(Unstorable)
	}
	return nil
}

// keepLead stores "3 days before 15 January" as an event and a lead, so that the reminder can
// say when the event is.
func (r *resolver) keepLead(firing time.Time) {
	before, ok := r.shift.negated().span()
	if !ok || before.Count <= 0 || r.event != nil || len(r.points) == 0 {
		return
	}
	plain, event := r.result.Schedule, *r
	event.shift = length{}
	times, _ := event.oneOffTimes() // it was resolved with the lead
	r.result.Schedule = rule.At(times...)
	if before.Unit == rule.WorkingDays {
		r.result.Schedule.Holidays = r.holidays()
	}
	if r.result.Schedule.Before = before; !firesAt(r.result.Schedule, []time.Time{firing}, r.Now) {
		r.result.Schedule = plain
	}
}

// firesAt reports whether a schedule, as stored, fires at exactly these times.
func firesAt(s rule.Schedule, times []time.Time, now time.Time) bool {
	return slices.EqualFunc(ruleOf(s, now).Upcoming(now, len(times)+1), times, time.Time.Equal)
}

// oneOffTimes are the times of a one-off, including past ones.
func (r *resolver) oneOffTimes() ([]time.Time, *Doubt) {
	switch {
	case r.mark != nil:
		return r.atMark()
	case !r.offset.isZero():
		return r.atOffset()
	case r.event != nil:
		return r.beforeEvent()
	case len(r.points) > 0:
		return r.atPoints()
	case r.shift.approx() > 0 && !r.Start.IsZero():
		return []time.Time{r.shift.after(r.Start)}, nil
	case r.Shifted():
		return nil, newDoubt(NoEvent)
	}
	return nil, newDoubt(NoTime)
}

func (r *resolver) atOffset() ([]time.Time, *Doubt) {
	if r.HasHour() || !r.OnlyToday() {
		return nil, newDoubt(Conflict)
	}
	r.result.NeedsZone = false
	return []time.Time{r.shift.after(r.offset.after(r.Now.Truncate(time.Second)))}, nil
}

func (r *resolver) atPoints() ([]time.Time, *Doubt) {
	var times []time.Time
	for _, c := range clauses(r.points) {
		if len(c.clocks) == 0 && (r.DefaultTime == nil || r.shift.elapsed != 0) {
			return nil, r.noClock(c.days)
		}
		if len(c.days) == 0 {
			if r.shift.elapsed == 0 && r.Shifted() {
				return nil, newDoubt(NoEvent) // "the day before at 9"
			}
			c.days = []day{{}}
		}
		clocks, doubt := inferHalves(c.clocks)
		if doubt != nil {
			return nil, doubt
		}
		for _, d := range c.days {
			if len(c.clocks) == 0 {
				clocks, d.notToday = []clock{clockOf(*r.DefaultTime)}, true
			}
			for _, k := range clocks {
				t, doubt := r.resolvePoint(d, k)
				if doubt != nil {
					return nil, doubt
				}
				times = append(times, r.shift.after(t))
			}
		}
	}
	return times, nil
}

// noClock asks for the time, unless the days themselves need a question.
func (r *resolver) noClock(days []day) *Doubt {
	ask := newDoubt(NoClock)
	for _, d := range days {
		d.notToday = true
		date, doubt := r.date(d)
		switch date = r.shift.afterDate(r.onWorkingDay(date)); {
		case doubt != nil && doubt.Reason == NoDay:
			return newDoubt(NoTime)
		case doubt != nil:
			return doubt
		case date.Compare(r.today()) < 0:
			return newDoubt(Past)
		case date.Year > maxYear:
			return newDoubt(Impossible)
		case len(days) == 1:
			ask.Date = date
		}
	}
	return ask
}

// resolvePoint resolves one day and clock. A zero day means the next such time.
func (r *resolver) resolvePoint(d day, c clock) (time.Time, *Doubt) {
	date := r.today()
	if d != (day{}) {
		var doubt *Doubt
		if date, doubt = r.date(d); doubt != nil {
			return time.Time{}, doubt
		}
		date = r.onWorkingDay(date)
	}
	if date == r.today() && !d.isWeekday() {
		if t, doubt := r.resolveSoon(c, d != day{}); doubt != nil || !t.IsZero() {
			return t, doubt
		}
	}
	candidate, doubt := r.resolveClock(c, date)
	switch t := r.instant(date, candidate); {
	case doubt != nil:
		if d != (day{}) {
			doubt.Date = r.shift.afterDate(date)
		}
		return t, doubt
	case d == day{}:
		return r.next(candidate), nil
	case d.isToday() && c.part >= evening && r.Now.Hour() < 4 && candidate.Hour >= 24:
		// In the small hours, "tonight" is the night that is going on.
		if current := r.instant(date.AddDays(-1), candidate); current.After(r.Now) {
			return current, nil
		}
		return t, nil
	case d.isWeekday() && !t.After(r.Now):
		return r.instant(date.AddDays(7), candidate), nil
	default:
		return t, nil
	}
}

// beforeEvent finds the clock times on the event's day, or on the day before where
// they would come too late.
func (r *resolver) beforeEvent() ([]time.Time, *Doubt) {
	event := resolver{Spec: *r.event, Setting: r.Setting}
	event.hint = r.hint
	starts, doubt := event.oneOffTimes()
	if doubt != nil {
		return nil, doubt
	}
	var times []time.Time
	for _, p := range r.points {
		candidates, doubt := r.hintedCandidates(p.clock)
		if r.Shifted() && doubt == nil {
			candidates = make([]rule.Clock, 1)
			candidates[0], doubt = r.resolveClock(p.clock, r.today())
		}
		if doubt != nil {
			return nil, doubt
		}
		var latest time.Time
		for _, candidate := range candidates {
			on := r.shift.afterDate(rule.DateOf(starts[0]))
			t := r.instant(on, candidate)
			if t.After(starts[0]) && !r.refers {
				t = r.instant(on.AddDays(-1), candidate)
			}
			if t.After(latest) {
				latest = t
			}
		}
		times = append(times, latest)
	}
	return times, nil
}
