package when

import (
	"cmp"
	"slices"

	"tickler/scheduler/rule"
)

// This file changes some weekdays of a series: it splits them off, and joins them to the rest again.

// SplitByWeekday parts a schedule's cron into that for some weekdays, and that for
// the others. It reports false for a schedule that does not go by weekdays alone.
func SplitByWeekday(s rule.Schedule, days rule.Set) (on, others []string, ok bool) {
	for _, cron := range s.Cron {
		p, err := rule.ParseCron(cron)
		if err != nil || namesDayOfMonth(p) {
			return nil, nil, false
		}
		has := cmp.Or(p.Weekdays, rule.Set(allWeek))
		if p.Weekdays = has & days; p.Weekdays != 0 {
			on = append(on, p.String())
		}
		if p.Weekdays = has &^ days; p.Weekdays != 0 {
			others = append(others, p.String())
		}
	}
	return on, others, len(s.Cron) > 0 && !s.Once
}

// OnOwnDays is the change for a series that has just these weekdays. Of "9pm on Sundays" that
// is the time alone, since a new repeat would replace all the times of the day.
func (s Spec) OnOwnDays(days rule.Set) Spec {
	if s.Weekdays() == days && s.HasTime() && !s.Stepped() && !s.Bounded() && s.repeat.perPeriod == 0 {
		s.points, s.repeat.named = withoutDays(s.points), false
	}
	return s
}

// Rejoined adds the other weekdays to a changed part of a series. The part alone would
// count its cycle, its turns and its end from its own first day, so they are the whole one's.
func (s Spec) Rejoined(part rule.Schedule, others []string, whole rule.Schedule) rule.Schedule {
	part.Cron = slices.Concat(others, part.Cron)
	if !s.repeat.from.hasDay() {
		part.Start = whole.Start
	}
	lastIsLater := part.Until.HasClock && part.Until.Date == whole.Until.Date && byMinute(part.Until.Clock, whole.Until.Clock) > 0
	if !s.Ends() && !lastIsLater {
		part.Until, part.TurnLengths = whole.Until, whole.TurnLengths
	}
	return part
}
