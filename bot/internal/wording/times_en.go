package wording

import (
	"fmt"

	"tickler/scheduler/rule"
)

type englishCalendar struct{ Voice }

var (
	englishNearDays = map[int]string{-1: "yesterday", 0: "today", 1: "tomorrow"}
	englishUnits    = map[rule.Unit]string{
		rule.Seconds: "second", rule.Minutes: "minute", rule.Hours: "hour",
		rule.Days: "day", rule.Weeks: "week", rule.Months: "month", rule.Years: "year",
	}
)

func (englishCalendar) moment(day, clock string, daysAway int) string {
	if near, ok := englishNearDays[daysAway]; ok {
		return fmt.Sprintf("%s, %s, at %s", near, day, clock)
	}
	return fmt.Sprintf("on %s at %s", day, clock)
}

func (englishCalendar) day(d rule.Date, withYear bool) string {
	day := fmt.Sprintf("%.3s %d %.3s", d.Weekday(), d.Day, d.Month)
	if withYear {
		return fmt.Sprintf("%s %d", day, d.Year)
	}
	return day
}

func (englishCalendar) twelveHour(c rule.Clock) string {
	if c.Hour < 12 {
		return dial(c) + " AM"
	}
	return dial(c) + " PM"
}

func (englishCalendar) amount(s rule.Span) string {
	if s.Count == 1 {
		return "1 " + englishUnits[s.Unit]
	}
	return fmt.Sprintf("%d %ss", s.Count, englishUnits[s.Unit])
}

func (englishCalendar) lunarDay(d rule.LunarDate) string {
	if d.Leap {
		return fmt.Sprintf("lunar %d/%d, leap month", d.Day, d.Month)
	}
	return fmt.Sprintf("lunar %d/%d", d.Day, d.Month)
}
