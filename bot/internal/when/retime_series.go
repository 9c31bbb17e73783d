package when

import (
	"cmp"
	"slices"

	"tickler/scheduler/rule"
)

// retimeSeries changes the clock times, days or end of a series.
func (s Spec) retimeSeries(old Old, at Setting) (Result, *Doubt) {
	r, doubt := s.resolver(at)
	if doubt = cmp.Or(s.doubt, doubt); doubt != nil {
		return Result{}, doubt
	}
	r.result.Schedule = old.Schedule
	r.result.Schedule.Skip = slices.Clip(old.Schedule.Skip)
	if from := s.repeat.from; from.clock.hasHour && !s.HasTime() && !s.repeat.until.hasClock() { // "starting Monday at 9"
		s.points, r.repeat.from.clock = append(slices.Clip(s.points), point{clock: from.clock}), clock{}
	}
	given := flatten(s.points)
	if until := s.repeat.until; until.hasClock() && (!until.hasDay() || s.repeat.daily) && len(given.clocks) == 0 {
		return Result{}, newDoubt(Unstorable) // a window needs its step: "every hour until 3pm"
	}
	if len(given.clocks) > 0 && r.zone != "" && r.zone != cmp.Or(old.Schedule.Zone, at.Now.Location().String()) {
		if len(given.clocks) == 1 && len(old.clocks(at.Now)) != 1 {
			return Result{}, newDoubt(Unstorable) // its other times of day would move too
		}
		r.result.Schedule.Zone = r.zone
	}
	clocks := []rule.Clock{rule.ClockOf(old.Next)}
	if len(given.clocks) > 0 {
		if clocks, doubt = r.seriesClocks(given.clocks); doubt != nil {
			return Result{}, doubt
		}
	}
	if doubt = r.applyBounds(); doubt != nil {
		return Result{}, doubt
	}
	switch {
	case len(s.points) == 0 && s.shift.isZero():
		r.result.Schedule.Except.Weekdays |= rule.Set(r.exceptWeekdays())
	case len(old.Schedule.Cron) > 0:
		if s := &r.result.Schedule; s.Start == old.Schedule.Start {
			s.Start = cycleStart(*s, r.Now.Location(), len(given.days) > 0)
		}
		doubt = r.retimeCrons(given, clocks, old.Around)
		if old.Schedule.Until.HasClock && !s.Ends() { // a course of so many times keeps its length
			r.repeat.count, r.result.Schedule.Until = len(ruleOf(old.Schedule, at.Now).Upcoming(at.Now, maxCount+1)), rule.Local{}
		}
	default:
		switch start := &r.result.Schedule.Start; {
		case s.repeat.from.hasDay():
		case len(given.days) == 0:
			*start = rule.Local{Date: rule.DateOf(old.Next)}
		default:
			*start = rule.Local{}
		}
		doubt = r.byInterval(old.Schedule.Every, given.days, clocks)
		if s := &r.result.Schedule; doubt == nil && s.Until.HasClock && s.Until == old.Schedule.Until {
			// A course of so many times keeps its length.
			zone := old.Next.Location()
			by := rule.Instant(s.Start.Date, s.Start.Clock, zone).Sub(old.Next)
			s.Until = rule.LocalOf(rule.Instant(s.Until.Date, s.Until.Clock, zone).Add(by))
		}
	}
	if doubt == nil {
		doubt = r.applyFilters()
	}
	if doubt == nil {
		doubt = r.finish()
	}
	if doubt == nil {
		doubt = r.checkResult()
	}
	return r.result, doubt
}

// asSeries gives it a new repeat, with the old times of day, end and exceptions.
func (s Spec) asSeries(old Old, mayBeLunar bool, at Setting) (Result, *Doubt) {
	s.points = slices.Clone(s.points)
	s.keepCountingFromDone(old.Schedule)
	if step := s.repeat.step; !s.HasDay() && !s.repeat.fromDone && step.approx() > dayLength && step.elapsed == 0 {
		// "Make it yearly" is on the day that it has now.
		d := dayOf(rule.DateOf(old.Next))
		switch l, week := d.saidOn.Lunar(), cronWeekdays(old.Schedule.Cron); {
		case step.months == 0 && step.days%7 == 0 && week.count() > 1 && (step != oneWeek || !old.Schedule.Cycle.IsZero()):
			d = day{saidOn: d.saidOn, weekdays: week} // "make it fortnightly" keeps both Tuesday and Friday
		case step.months == 0:
			s.repeat.from.day, d = cmp.Or(s.repeat.from.day, d), day{}
		case s.calendar == unspecified && mayBeLunar:
			return Result{}, newDoubt(WhichCalendar)
		case s.calendar == lunar:
			d.month, d.number = l.Month, l.Day
		}
		if d.year = 0; step != oneYear {
			d.month = 0
		}
		s.points = append(s.points, point{day: d})
	}
	said := s
	s.keepWindow(old, at.Now)
	if !s.HasTime() {
		for _, c := range old.clocks(at.Now) {
			s.points = append(s.points, point{clock: clockOf(c)})
		}
	}
	result, doubt := s.Resolve(at)
	if doubt != nil || old.Schedule.Once {
		return result, doubt
	}
	kept, was := &result.Schedule, old.Schedule
	kept.Until, kept.PausedUntil = cmp.Or(kept.Until, was.Until), was.PausedUntil
	kept.Skip, kept.TurnLengths = append(kept.Skip, was.Skip...), was.TurnLengths
	if !kept.AfterDone.IsZero() {
		kept.Done = was.Done
	}
	r := resolver{Spec: said, Setting: at, result: result}
	doubt = r.keepFilters(was)
	r.Spec = Spec{}
	return r.result, cmp.Or(doubt, r.finish())
}

// keepFilters gives a new repeat the filters of the old one, but for those that it replaces:
// "every week" ends "in odd weeks", and "every day" ends "21 days on and 7 off".
func (r *resolver) keepFilters(was rule.Schedule) *Doubt {
	s, step := &r.result.Schedule, r.repeat.step
	s.Except.Holidays, s.Except.Ranges, s.Holidays = s.Except.Holidays || was.Except.Holidays, was.Except.Ranges, cmp.Or(r.Holidays(), was.Holidays, s.Holidays)
	if !r.HasDay() && step != oneDay {
		s.Except.Weekdays |= was.Except.Weekdays
	}
	if step.elapsed == 0 && r.result.Period.Unit != rule.Days {
		s.Shift = cmp.Or(s.Shift, was.Shift)
	}
	// A repeat that changes neither the days nor the times can only be meant to end them.
	newStep := step.approx() > dayLength || slices.Equal(s.Cron, was.Cron) && r.repeat.filters == filters{}
	if !newStep && s.Weeks == 0 && s.Cycle.IsZero() {
		if s.Weeks = was.Weeks; !was.Cycle.IsZero() && s.Every.IsZero() && (was.Cycle.On.Count > 1 || step.isZero()) {
			s.Cycle, s.Start = was.Cycle, cmp.Or(s.Start, cycleStart(was, r.Now.Location(), true))
		}
	}
	months := was.Except.Months
	if len(was.Cron) > 0 && step.months <= 1 {
		const mostExcepted = 5
		p, _ := rule.ParseCron(was.Cron[0]) // it is that of a stored job
		if left := allMonths &^ p.Months; left.Len() <= mostExcepted && step != oneMonth {
			months |= left
		}
	}
	return r.leaveOutMonths(months)
}

var allMonths = rule.SetOf(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)
