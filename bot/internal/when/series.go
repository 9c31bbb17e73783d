package when

import (
	"cmp"
	"strings"

	"tickler/scheduler/rule"
)

// series resolves a repeat: its bounds, then its pattern, then where it ends.
func (r *resolver) series() *Doubt {
	s := &r.result.Schedule
	s.Zone = r.zone
	if doubt := cmp.Or(r.takeWait(), r.applyBounds()); doubt != nil {
		return doubt
	}
	var doubt *Doubt
	switch {
	case r.repeat.cron != "":
		s.Cron = []string{strings.Join(strings.Fields(r.repeat.cron), " ")}
		r.result.Period = periodOf(s.Cron[0])
	case r.repeat.step.elapsed > 0:
		doubt = r.byElapsed()
	default:
		doubt = r.byDays()
	}
	if doubt == nil {
		doubt = r.applyFilters()
	}
	if doubt != nil {
		return doubt
	}
	if r.Shifted() {
		before, ok := r.shift.negated().span()
		if !ok || before.Count < 0 {
			return newDoubt(Unstorable)
		}
		s.Before = before
	}
	return cmp.Or(r.applyTurns(), r.finish())
}

// byDays resolves a series with a step of a day or more.
func (r *resolver) byDays() *Doubt {
	all := clauses(r.points)
	step := r.repeat.step
	if step.isZero() || step == oneDay {
		step = impliedStep(all[0].days)
	}
	period, ok := step.span()
	if !ok {
		return newDoubt(Unstorable)
	}
	r.result.Period = period
	for _, c := range all {
		clocks, doubt := r.seriesClocks(c.clocks)
		if doubt != nil {
			return doubt
		}
		if perPeriod := r.repeat.perPeriod; perPeriod > 1 && step == oneDay && len(clocks) < perPeriod {
			return newDoubt(NoClock)
		} else if perPeriod > 1 && step != oneDay && len(all) == 1 && len(c.days) < perPeriod {
			return newDoubt(NoDay)
		}
		switch {
		case period.Count == 1 && period.Unit != rule.WorkingDays || fitsCron(step, c.days):
			doubt = r.addCrons(step, c.days, clocks)
		case len(all) > 1:
			doubt = r.byCycle(period, c.days, clocks)
		default:
			doubt = r.byInterval(period, c.days, clocks)
		}
		if doubt != nil {
			return doubt
		}
	}
	return nil
}

// impliedStep is the step of "every Monday" or "every 15th".
func impliedStep(days []day) length {
	switch {
	case len(days) == 0:
		return oneDay
	case days[0].month != 0:
		return oneYear
	case days[0].number != 0 || days[0].nth != 0:
		return oneMonth
	}
	return oneWeek
}

// fitsCron reports whether a step of several months needs cron to name its day, and
// that cron can count it.
func fitsCron(step length, days []day) bool {
	return step.months > 0 && 12%step.months == 0 && len(days) > 0 && (len(days) > 1 || days[0].nth != 0 || days[0].number > 28)
}

// seriesClocks are the times of day of a series. Those after midnight have hours
// from 24 on.
func (r *resolver) seriesClocks(given []clock) ([]rule.Clock, *Doubt) {
	if len(given) == 0 && r.DefaultTime != nil && r.shift.elapsed == 0 {
		return []rule.Clock{*r.DefaultTime}, nil
	}
	given, doubt := inferHalves(given)
	if len(given) == 0 {
		return nil, cmp.Or(doubt, newDoubt(NoClock))
	}
	clocks := make([]rule.Clock, len(given))
	for i, c := range given {
		if clocks[i], doubt = r.resolveClock(c, r.today()); doubt != nil {
			return nil, doubt
		}
		if c.second != 0 {
			return nil, newDoubt(Unstorable)
		}
	}
	return clocks, nil
}

// firstDate is the first date, within the bounds, on which a clock time is still
// to come and which fits one of the days, if any are given.
func (r *resolver) firstDate(days []day, c rule.Clock) (first rule.Date, doubt *Doubt) {
	from := r.today()
	if start := r.result.Schedule.Start.Date; start.Compare(from) > 0 {
		from = start
	}
	if !r.instant(from, c).After(r.Now) {
		from = from.AddDays(1)
	}
	for _, d := range days {
		d.saidOn = from
		date, doubt := r.date(d)
		if doubt != nil {
			return date, doubt
		}
		if first.IsZero() || date.Compare(first) < 0 {
			first = date
		}
	}
	return cmp.Or(first, from), nil
}

// byInterval resolves a series that cron cannot count: every 3 days, every other week.
func (r *resolver) byInterval(step rule.Span, days []day, clocks []rule.Clock) *Doubt {
	s, except := &r.result.Schedule, r.exceptWeekdays()
	if step.Unit == rule.Days && len(days) == 1 && days[0].isWeekday() && days[0].weekdays.count() > 1 {
		except, days = except|allWeek&^days[0].weekdays, nil // "every 2 days on weekdays"
	}
	if len(days) > 1 || len(clocks) > 1 || r.calendar == lunar ||
		len(days) == 1 && (days[0].nth != 0 || days[0].weekdays.count() > 1 || days[0].weekdays != 0 && step.Unit != rule.Weeks) {
		s.Except.Weekdays |= rule.Set(except &^ r.exceptWeekdays())
		return r.byCycle(step, days, clocks)
	}
	if except == allWeek || step.Unit == rule.WorkingDays && except|weekend == allWeek {
		return newDoubt(Conflict)
	}
	s.Except.Weekdays |= rule.Set(except)
	first, doubt := r.firstDate(days, clocks[0])
	if start := s.Start.Date; len(days) == 0 && !start.IsZero() {
		first = start // the step counts from there, even if that firing has passed
	}
	for len(days) == 0 && (except.has(first.Weekday()) || step.Unit == rule.WorkingDays && !r.holidays().IsWorkingDay(first)) {
		first = first.AddDays(1)
	}
	c := clocks[0]
	first, c.Hour = first.AddDays(c.Hour/24), c.Hour%24
	s.Every, s.Start = step, rule.Local{Date: first, Clock: c, HasClock: true}
	return doubt
}
