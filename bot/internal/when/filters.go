package when

import (
	"cmp"
	"time"

	"tickler/scheduler/rule"
)

// filters are what keeps a series to some of its days, besides dates and weekdays.
type filters struct {
	// weeks holds ISO week numbers.
	weeks rule.Set
	// on and off are the two times of a cycle.
	on, off      length
	exceptMonths rule.Set
	// exceptHolidays leaves out the public holidays that are known.
	exceptHolidays bool
	// alsoHolidays takes that back from a series that exists.
	alsoHolidays bool
}

func amendFilters(f, answer filters) filters {
	return filters{
		cmp.Or(answer.weeks, f.weeks), cmp.Or(answer.on, f.on), cmp.Or(answer.off, f.off),
		f.exceptMonths | answer.exceptMonths, f.exceptHolidays || answer.exceptHolidays, f.alsoHolidays || answer.alsoHolidays,
	}
}

// weekdaysAlone returns the weekdays of a series that names no other days.
func weekdaysAlone(s rule.Schedule) (days rule.Set, ok bool) {
	for _, expr := range s.Cron {
		p, _ := rule.ParseCron(expr) // one that cannot be read has no weekdays
		if days |= p.Weekdays; p.EveryDay() || p.Weekdays == 0 || namesDayOfMonth(p) {
			return 0, false
		}
	}
	return days, days != 0 && !s.Once && !s.Lunar
}

// applyFilters adds to the schedule what was said of weeks, months, holidays and a cycle.
func (r *resolver) applyFilters() *Doubt {
	s, f := &r.result.Schedule, r.repeat.filters
	if doubt := r.resolveOffDay(cronWeekdays(s.Cron)); doubt != nil {
		return doubt
	}
	s.Weeks, s.Shift = cmp.Or(f.weeks, s.Weeks), cmp.Or(r.offDay, s.Shift)
	s.Except.Holidays = s.Except.Holidays && !f.alsoHolidays || f.exceptHolidays && r.holidays() != ""
	if days, weekly := weekdaysAlone(*s); weekly { // the working calendar leaves out the holidays that are named later
		s.Working = days&rule.Set(weekend) == 0 && (s.Working && !f.alsoHolidays || f.exceptHolidays && r.holidays() == "")
	}
	if doubt := cmp.Or(r.applyRegion(), r.leaveOutMonths(f.exceptMonths)); doubt != nil {
		return doubt
	}
	if !f.on.isZero() || !f.off.isZero() {
		if s.Cycle, s.Start.HasClock = r.cycle(), s.Start.HasClock && !s.Every.IsZero(); s.Cycle.IsZero() {
			return newDoubt(Unstorable)
		}
	}
	if !s.Cycle.IsZero() && s.Start.IsZero() {
		// With no time of day in the start, a later change of that time cannot move the cycle.
		s.Start.Date = s.Anchored(r.Now.Location(), r.Now).Start.Date
	}
	if !f.on.isZero() && r.repeat.from.day.year == 0 && s.Start.Date.Compare(r.today().AddMonths(10)) > 0 {
		return newDoubt(Past) // the day on which it began has been read as next year's
	}
	if f.on.months > 0 && s.Start.Date.Day != 1 && r.result.Period.Unit != rule.Months {
		return newDoubt(Unstorable) // the first month of a daily dose would be cut short
	}
	return nil
}

// leaveOutMonths uses the month field of cron where there is one.
func (r *resolver) leaveOutMonths(months rule.Set) *Doubt {
	s := &r.result.Schedule
	if months == 0 || len(s.Cron) == 0 {
		s.Except.Months |= months
		return nil
	}
	var kept []string
	for _, cron := range s.Cron {
		p, _ := rule.ParseCron(cron) // one that cannot be read has no months
		if p.Months &^= months; p.Months != 0 {
			kept = append(kept, p.String())
		}
	}
	if s.Cron = kept; kept == nil {
		return newDoubt(Conflict)
	}
	return nil
}

// cycle is the one that was said, or zero if it cannot be stored. Weeks are Monday to Sunday
// only for a series on some weekdays: for a daily dose, two weeks are 14 days from the first.
func (r *resolver) cycle() rule.Cycle {
	f, s := r.repeat.filters, r.result.Schedule
	byWeekday := s.Every.Unit == rule.Weeks || cronWeekdays(s.Cron) != 0
	on, _ := f.on.span()
	off, _ := f.off.span()
	if f.on == (length{days: f.on.days}) && f.off == (length{days: f.off.days}) && (!byWeekday || on.Unit != off.Unit) {
		on, off = rule.Span{Count: f.on.days, Unit: rule.Days}, rule.Span{Count: f.off.days, Unit: rule.Days}
	}
	cycle, _ := rule.ParseCycle(rule.Cycle{On: on, Off: off}.String())
	return cycle
}

// byCycle resolves a step that has several days or times, such as every other week on
// Tuesday and Friday. It is one week on and the others off.
func (r *resolver) byCycle(step rule.Span, days []day, clocks []rule.Clock) *Doubt {
	one, ok := unitLengths[step.Unit]
	if !ok || step.Unit == rule.WorkingDays || r.calendar == lunar || !r.repeat.on.isZero() {
		return newDoubt(Unstorable)
	}
	s := &r.result.Schedule
	if s.Every, r.result.Period = (rule.Span{}), step; step.Count > 1 {
		s.Cycle = rule.Cycle{On: rule.Span{Count: 1, Unit: step.Unit}, Off: rule.Span{Count: step.Count - 1, Unit: step.Unit}}
	}
	return r.addCrons(one, days, clocks)
}

// cycleStart is the start from which a cycle goes on as before, whatever its new times are.
// For new days, that is the start of its first week or month.
func cycleStart(s rule.Schedule, zone *time.Location, newDays bool) rule.Local {
	if s.Cycle.IsZero() || s.Start.IsZero() {
		return s.Start
	}
	begin := rule.Instant(s.Start.Date, s.Start.Clock, zone).Add(-time.Second)
	times := rule.Schedule{Cron: s.Cron, Every: s.Every, Lunar: s.Lunar, Working: s.Working, Holidays: s.Holidays, Weeks: s.Weeks}
	if !s.Every.IsZero() {
		times.Start = s.Start
	}
	first := times.Anchored(zone, begin).Start.Date
	switch on, off := s.Cycle.On.Unit, s.Cycle.Off.Unit; {
	case !newDays || on == rule.Days || off == rule.Days:
	case on == rule.Weeks:
		first = monday(first)
	default:
		first.Day = 1
	}
	return rule.Local{Date: first}
}
