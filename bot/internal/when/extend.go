package when

import (
	"cmp"
	"slices"
	"time"

	"tickler/scheduler/rule"
)

// extended gives a series a new end: "until 8 March", "3 more days". Any exception that comes with it
// is a further change, and so are times of day, but for a single one beside the last day.
func (s Spec) extended(old Old, at Setting) (Result, *Doubt) {
	r, doubt := s.resolver(at)
	if doubt != nil || old.Schedule.Once {
		return Result{}, newDoubt(Unstorable)
	}
	r.result.Schedule = old.Schedule
	end, by := &r.result.Schedule.Until, s.repeat.duration.plus(1, s.shift)
	further := Spec{zone: s.zone, workdays: s.workdays, repeat: repeat{except: s.repeat.except, quiet: s.repeat.quiet, filters: s.repeat.filters}}
	switch said := flatten(append(slices.Clone(s.points), s.repeat.until)); {
	case len(said.days) == 1 && by.isZero():
		*end = rule.Local{}
		if _, end.Date, doubt = r.dateRange(said.days[0].asEnd()); len(said.clocks) == 1 {
			r.endAt(said.clocks[0])
		} else {
			further.points = withoutDays(s.points)
		}
	case by.isZero() || by.elapsed != 0 || len(said.days) > 0:
		doubt = newDoubt(NoEnd)
	default:
		further.points, end.Date = s.points, by.afterDate(cmp.Or(end.Date, r.today()))
	}
	switch next, runs := ruleOf(r.result.Schedule, r.Now).Next(r.Now); {
	case doubt != nil:
	case !runs:
		doubt = newDoubt(Past) // the new end is before the next run
	case further.HasHour() || further.Ends():
		return further.retime(Old{Schedule: r.result.Schedule, Next: next, Around: old.Around}, at)
	}
	return r.result, doubt
}

// EndsSoonerThanMeant reports whether it asks for a later end, though the changed schedule ends sooner than the old one.
func (s Spec) EndsSoonerThanMeant(old, changed rule.Schedule) bool {
	longer := s.repeat.longer || s.repeat.extends && !s.repeat.duration.plus(1, s.shift).isZero() // "3 more days"
	return longer && !changed.Until.IsZero() && (old.Until.IsZero() || changed.Until.Date.Compare(old.Until.Date) < 0)
}

// Added returns what "also on Saturdays" or "also the day before" makes of a
// schedule. If one schedule cannot hold the old and the new runs, the result has
// only the new ones, and apart is set.
func (s Spec) Added(old Old, at Setting) (result Result, apart bool, doubt *Doubt) {
	was := old.Schedule
	if _, others, weekly := SplitByWeekday(was, s.Weekdays()); weekly && s.Weekdays() != 0 && slices.Equal(others, was.Cron) {
		s.repeat.named = true // a weekday that is added to a weekly repeat is meant for every week
	}
	switch {
	case s.onlyWarns():
		result, doubt = s.replaceWarnings(was, leadsOrEvent(was), at)
		return result, false, doubt
	case s.Weekdays() != 0 && s.Weekdays()&^was.Except.Weekdays == 0 && !s.HasTime():
		result.Schedule = was
		result.Schedule.Except.Weekdays &^= s.Weekdays()
		return result, false, nil
	case was.Once && len(was.Leads()) > 0:
		return s.addedToEvent(old, at)
	case !was.Once && s.HasDay() && !s.Repeats(): // one more run
		result, doubt = s.Retime(Old{Schedule: rule.At(old.Next), Next: old.Next}, at)
	default:
		result, doubt = s.Retime(old, at)
	}
	more := &result.Schedule
	rest := *more
	switch rest.Cron, rest.Start, rest.Until, rest.Except.Weekdays = was.Cron, was.Start, was.Until, was.Except.Weekdays; {
	case doubt != nil:
	case was.Once && more.Once:
		times := append(old.firings(at.Now, maxListed), ruleOf(*more, at.Now).Upcoming(at.Now, maxListed)...)
		slices.SortFunc(times, time.Time.Compare)
		times = slices.CompactFunc(times, time.Time.Equal)
		switch all := rule.At(times...); {
		case len(times) > maxListed || !firesAt(all, times, at.Now):
			apart = true
		case len(was.At) > 0:
			*more = listed(all, at.Now)
		default:
			*more = all
		}
	case len(was.Cron) > 0 && len(more.Cron) > 0 && rest.Equal(was) && !s.Bounded():
		more.Start, more.Until = was.Start, was.Until
		more.Cron = append(slices.Clone(was.Cron), slices.DeleteFunc(more.Cron, func(c string) bool { return slices.Contains(was.Cron, c) })...)
	default:
		apart = true
	}
	return result, apart, doubt
}

// addedToEvent makes one more warning of a time that comes before the event of a one-off.
func (s Spec) addedToEvent(old Old, at Setting) (result Result, apart bool, doubt *Doubt) {
	event := old.events(at.Now).Next
	if result, doubt = s.Retime(Old{Schedule: rule.At(event), Next: event}, at); doubt != nil || !result.Schedule.Once {
		return result, true, doubt
	}
	leads := slices.Clone(old.Schedule.Leads())
	for _, t := range ruleOf(result.Schedule, at.Now).Upcoming(at.Now, maxListed) {
		if t.After(event) {
			return result, true, nil
		}
		leads = append(leads, leadTo(event, t))
	}
	result.Schedule, doubt = withLeads(old.Schedule, leads, at)
	return result, false, doubt
}
