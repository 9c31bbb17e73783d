package when

import (
	"slices"
	"time"

	"tickler/scheduler/rule"
)

// extended gives a series a later end: "until 8 March", "3 more days".
func (s Spec) extended(old Old, at Setting) (Result, *Doubt) {
	r, doubt := s.resolver(at)
	if doubt != nil || old.Schedule.Once {
		return Result{}, newDoubt(Unstorable)
	}
	r.result.Schedule = old.Schedule
	end, by := &r.result.Schedule.Until, s.repeat.duration.plus(1, s.shift)
	switch days := flatten(append(slices.Clone(s.points), s.repeat.until)).days; {
	case len(days) == 1 && by.isZero():
		*end = rule.Local{}
		_, end.Date, doubt = r.dateRange(days[0])
	case by.isZero() || by.elapsed != 0 || len(days) > 0:
		doubt = newDoubt(NoEnd)
	case !end.IsZero():
		end.Date = by.afterDate(end.Date)
	}
	if stored, _ := rule.New(r.result.Schedule, r.Now.Location(), r.Now); doubt == nil && len(stored.Upcoming(r.Now, 1)) == 0 {
		doubt = newDoubt(Past) // the new end is before the next run
	}
	return r.result, doubt
}

// Added returns what "also on Saturdays" or "also the day before" makes of a
// schedule. If one schedule cannot hold the old and the new runs, the result has
// only the new ones, and apart is set.
func (s Spec) Added(old Old, at Setting) (result Result, apart bool, doubt *Doubt) {
	was := old.Schedule
	if _, others, weekly := SplitByWeekday(was, s.Weekdays()); weekly && s.Weekdays() != 0 && slices.Equal(others, was.Cron) {
		s.repeat.named = true // a weekday that is added to a weekly repeat is meant for every week
	}
	lead, isLead := s.shift.negated().span()
	switch onlyLead := len(s.points) == 0 && !s.Repeats() && !s.Exact(); {
	case !was.Once && onlyLead && (s.refers || isLead && lead.Count > 0):
		if result.Schedule = was; s.refers {
			lead = rule.Span{}
		}
		result.Schedule.Before = lead
		return result, lead != was.Before, nil
	case was.Once && onlyLead && s.refers:
		result.Schedule = rule.At(old.Next.Add(was.Before.Duration()))
	case was.Once && s.Shifted() && s.HasTime() && !s.HasDay(): // "also the day before at 6"
		s.Precede(Spec{points: []point{{dayOf(rule.DateOf(old.Next)), clockOf(rule.ClockOf(old.Next))}}})
		result, doubt = s.Resolve(at)
	case !was.Once && s.HasDay() && !s.Repeats(): // one more run
		result, doubt = s.Retime(Old{Schedule: rule.At(old.Next), Next: old.Next}, at)
	default:
		result, doubt = s.Retime(old, at)
	}
	more := &result.Schedule
	rest := *more
	switch rest.Cron = was.Cron; {
	case doubt != nil:
	case was.Once && more.Once:
		stored, _ := rule.New(*more, at.Now.Location(), at.Now) // it was checked when it was resolved
		times := append(old.firings(at.Now), stored.Upcoming(at.Now, len(more.Cron))...)
		slices.SortFunc(times, time.Time.Compare)
		*more = rule.At(slices.CompactFunc(times, time.Time.Equal)...)
	case len(was.Cron) > 0 && len(more.Cron) > 0 && rest.Equal(was):
		more.Cron = append(slices.Clone(was.Cron), slices.DeleteFunc(more.Cron, func(c string) bool { return slices.Contains(was.Cron, c) })...)
	default:
		apart = true
	}
	return result, apart, doubt
}

// Weekdays are those that it names, if it names nothing else of a day.
func (s Spec) Weekdays() (set rule.Set) {
	for _, d := range flatten(s.points).days {
		if !d.isWeekday() {
			return 0
		}
		for n := range 7 {
			if d.weekdays&weekday(n) != 0 {
				set |= rule.SetOf(n)
			}
		}
	}
	return set
}

// SplitByWeekday parts a schedule's cron into that for some weekdays, and that for
// the others. It reports false for a schedule that does not go by weekdays alone.
func SplitByWeekday(s rule.Schedule, days rule.Set) (on, others []string, ok bool) {
	all := rule.SetOf(0, 1, 2, 3, 4, 5, 6)
	for _, cron := range s.Cron {
		p, err := rule.ParseCron(cron)
		if err != nil || p.Days != 0 || p.LastDay || p.BeforeLast != 0 || len(p.Nth) > 0 {
			return nil, nil, false
		}
		has := p.Weekdays
		if has == 0 {
			has = all
		}
		if p.Weekdays = has & days; p.Weekdays != 0 {
			on = append(on, p.String())
		}
		if p.Weekdays = has &^ days; p.Weekdays != 0 {
			others = append(others, p.String())
		}
	}
	return on, others, len(s.Cron) > 0 && !s.Once && s.Before.IsZero()
}
