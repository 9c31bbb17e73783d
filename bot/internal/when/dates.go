package when

import (
	"cmp"
	"slices"
	"time"

	"tickler/scheduler/rule"
)

// Dates are the first and last day that it covers, as a command means them: "next
// week", "until Friday", "for 3 days". They are zero if it names none.
func (s Spec) Dates(now time.Time) (first, last rule.Date, doubt *Doubt) {
	r := &resolver{Spec: s, Setting: Setting{Now: now}}
	for _, d := range flatten(s.points).days {
		from, until, doubt := r.dateRange(d)
		if doubt != nil {
			return from, until, doubt
		}
		if first.IsZero() || from.Compare(first) < 0 {
			first = from
		}
		if until.Compare(last) > 0 {
			last = until
		}
	}
	r.allowBegunRange()
	if doubt = r.applyBounds(); doubt != nil {
		return first, last, doubt
	}
	bounds := r.result.Schedule
	if !bounds.Start.Date.IsZero() {
		first = bounds.Start.Date
	}
	if first.IsZero() && s.Bounded() {
		first = r.today()
	}
	switch {
	case !bounds.Until.Date.IsZero():
		last = bounds.Until.Date
	case s.repeat.duration.approx() >= dayLength:
		last = s.repeat.duration.afterDate(first).AddDays(-1)
	case last.IsZero():
		last = first
	}
	return first, last, s.doubt
}

// allowBegunRange keeps "from 8 to 14 March", said on the 10th, from being next year's.
func (r *resolver) allowBegunRange() {
	from, until := r.repeat.from.day, r.repeat.until.day
	if from.month == 0 || from.number == 0 || until.month == 0 {
		return
	}
	from.saidOn = from.saidOn.AddMonths(-1)
	until.saidOn, _ = r.date(from) // applyBounds asks about a date that is none
	if last, doubt := r.date(until); doubt == nil && last.Compare(r.today()) >= 0 {
		r.repeat.from.day = from
	}
}

// End is when a pause ends: at the start of "until Monday", and after "next week" or "through Monday".
func (s Spec) End(now time.Time) (rule.Local, *Doubt) {
	r, unknownZone := s.resolver(Setting{Now: now})
	switch until, duration := s.repeat.until, s.repeat.duration; {
	case s.doubt != nil || unknownZone != nil:
		return rule.Local{}, cmp.Or(s.doubt, unknownZone)
	case until.hasClock():
		t, doubt := r.resolvePoint(until.day, until.clock)
		return rule.LocalOf(t.In(now.Location())), doubt
	case until.hasDay() && s.repeat.inclusive:
		_, last, doubt := r.dateRange(until.day)
		return rule.Local{Date: last.AddDays(1)}, doubt
	case until.hasDay():
		until.day.notToday = true
		first, _, doubt := r.dateRange(until.day)
		return rule.Local{Date: first}, doubt
	case duration.elapsed > 0:
		return rule.LocalOf(duration.after(now.Truncate(time.Minute))), nil
	}
	_, last, doubt := s.Dates(now)
	if last.IsZero() {
		return rule.Local{}, doubt
	}
	return rule.Local{Date: last.AddDays(1)}, doubt
}

// Clock is the one time of day that it names, if that is certain.
func (s Spec) Clock() (rule.Clock, bool) {
	clocks := flatten(s.points).clocks
	if len(clocks) != 1 {
		return rule.Clock{}, false
	}
	r := &resolver{Spec: s}
	c, doubt := r.resolveClock(clocks[0], rule.Date{Year: 2000, Month: time.January, Day: 1})
	c.Hour %= 24
	return c, doubt == nil
}

// ClockToPickBy is its one time of day, as the name of a reminder. eitherHalf says that nothing
// shows it to be am or pm. That needs no question, since the reminders that exist settle it.
func (s Spec) ClockToPickBy() (c rule.Clock, eitherHalf, ok bool) {
	clocks := flatten(s.points).clocks
	eitherHalf = len(clocks) == 1 && clocks[0].isAmbiguous()
	if c, ok = s.Clock(); !ok && eitherHalf {
		c, ok = clocks[0].candidates()[0], clocks[0].valid()
	}
	return c, eitherHalf, ok
}

// OldClocks are the times of day that "from 8" or "instead of 8" can mean.
func (s Spec) OldClocks() []rule.Clock {
	clocks := flatten(append(slices.Clip(s.points), point{clock: s.repeat.from.clock})).clocks
	if len(clocks) != 1 || !clocks[0].valid() {
		return nil
	}
	return withinDay(clocks[0].candidates())
}

// Clocks are all the times of day that it names, if each is certain.
func (s Spec) Clocks() []rule.Clock {
	r := &resolver{Spec: s, Setting: Setting{Now: time.Unix(0, 0)}}
	clocks, _ := r.seriesClocks(flatten(s.points).clocks)
	return clocks
}

// PartsOfDay are those that it names with no hour.
func (s Spec) PartsOfDay() (parts []Hours) {
	for _, p := range s.points {
		if hours, ok := p.clock.hours(); ok {
			parts = append(parts, hours)
		}
	}
	return parts
}

// Postponed interprets a bare length or "until Friday" as a snooze means it.
func (s Spec) Postponed(now time.Time) Spec {
	by := s.repeat.duration.plus(1, s.shift)
	switch {
	case s.repeat.until != point{}:
		s.points = []point{s.repeat.until}
	case by.elapsed > 0:
		s.offset = by
	case !by.isZero():
		s.points = append([]point{{day: day{saidOn: rule.DateOf(now), relative: true, ahead: by}}}, s.points...)
	}
	s.repeat, s.shift = repeat{}, length{}
	if !by.isZero() && !s.HasTime() {
		s.points = append(s.points, point{clock: clockOf(rule.Clock{Hour: now.Hour(), Minute: now.Minute()})})
	}
	return s
}

// Spans says that it is several days or has bounds, and so is no single day or run.
func (s Spec) Spans(now time.Time) bool {
	first, last, _ := s.Dates(now)
	return !s.Repeats() && (first != last || s.Bounded())
}
