package wording

import (
	"slices"
	"time"

	"tickler/scheduler/rule"
)

// The sentences of weeks, cycles and working days. en/workdays.json describes them.
var (
	monthDaySecondLast        = fixed("MonthDay.SecondLast")
	monthDaySecondLastWeekday = with1("MonthDay.SecondLastWeekday", "Weekday")
	monthDayThirdLast         = fixed("MonthDay.ThirdLast")
	monthDayThirdLastWeekday  = with1("MonthDay.ThirdLastWeekday", "Weekday")
	monthDayFromEnd           = with1("MonthDay.FromEnd", "Ordinal")
	monthDayWeekdayFromEnd    = with2("MonthDay.WeekdayFromEnd", "Ordinal", "Weekday")
	monthDayLastFew           = with1("MonthDay.LastFew", "Count")

	workingDayFirst      = fixed("WorkingDay.First")
	workingDayFirstFew   = with1("WorkingDay.FirstFew", "Count")
	workingDayNth        = with1("WorkingDay.Nth", "Ordinal")
	workingDayLast       = fixed("WorkingDay.Last")
	workingDaySecondLast = fixed("WorkingDay.SecondLast")
	workingDayThirdLast  = fixed("WorkingDay.ThirdLast")
	workingDayFromEnd    = with1("WorkingDay.FromEnd", "Ordinal")
	workingDayLastFew    = with1("WorkingDay.LastFew", "Count")

	nthWords     = declareOrdinals("Nth", 2)
	nthLastWords = declareOrdinals("NthLast", 4)

	repeatExceptMonths    = with2("Repeat.ExceptMonths", "Repeat", "Months")
	repeatOnWorkingDays   = with1("Repeat.OnWorkingDays", "Repeat")
	repeatInOddWeeks      = with1("Repeat.InOddWeeks", "Repeat")
	repeatInEvenWeeks     = with1("Repeat.InEvenWeeks", "Repeat")
	repeatInWeek          = with2("Repeat.InWeek", "Repeat", "Week")
	repeatInWeeks         = with2("Repeat.InWeeks", "Repeat", "Weeks")
	repeatCycle           = with3("Repeat.Cycle", "Repeat", "On", "Off")
	repeatCountingFrom    = with2("Repeat.CountingFrom", "Repeat", "Date")
	repeatWithHolidays    = with2("Repeat.WithHolidays", "Repeat", "Region")
	exceptHolidays        = with1("Except.Holidays", "Region")
	exceptWeekends        = fixed("Except.Weekends")
	exceptWeekday         = fixedTable("Except", time.Sunday, time.Saturday)
	exceptMonths          = with1("Except.Months", "Months")
	repeatShiftOffWeekend = map[rule.Shift]func(Text) Message{
		rule.Earlier: with1("Repeat.EarlierOffWeekend", "Repeat"), rule.Later: with1("Repeat.LaterOffWeekend", "Repeat"),
	}
	repeatShiftOffHoliday = map[rule.Shift]func(Text) Message{
		rule.Earlier: with1("Repeat.EarlierOffHoliday", "Repeat"), rule.Later: with1("Repeat.LaterOffHoliday", "Repeat"),
	}
)

// declareOrdinals declares the words that stand before a noun: one for each number up to five, and a pattern for the rest.
func declareOrdinals(name string, first int) func(int) Text {
	words, later := fixedTable(name, first, 5), with1(name+".Later", "Ordinal")
	return func(n int) Text {
		if word, ok := words[n]; ok {
			return word
		}
		return later(dayOrdinal[n])
	}
}

// cycleAsStep is the "every 2 weeks" that a cycle of one week on and one off is to a
// repeat on some weekdays, and likewise for days and months. It is zero for any other cycle.
func cycleAsStep(s rule.Schedule, groups []cronGroup) rule.Span {
	c := s.Cycle
	fits := func(g cronGroup) bool {
		d := g.days
		return len(g.times.intervals) == 0 && len(d.months) == 0 && !d.lunar && map[rule.Unit]bool{
			rule.Days: d.everyDay(), rule.Weeks: d.weekdays != 0 && !d.byMonth(),
		}[c.On.Unit]
	}
	if c.On.Count != 1 || c.On.Unit != c.Off.Unit || len(groups) != 1 || !fits(groups[0]) {
		return rule.Span{}
	}
	return rule.Span{Count: 1 + c.Off.Count, Unit: c.On.Unit}
}

// steppedGroupText words a group whose cycle is a step: "every 2 weeks on Tuesday and Friday at 18:00".
func (v Voice) steppedGroupText(g cronGroup, step rule.Span) Text {
	days := everyText(step)
	if g.days.weekdays != 0 {
		days = stepOnWeekdays(days, g.days.weekdayList(stepWeekday))
	}
	return daysBeforeTime.withTimes(days, atClocks(Each(g.times.clocks, v.clockText)...))
}

// withFilters adds the weeks, the cycle and the shift of a schedule.
func (v Voice) withFilters(text Text, s rule.Schedule) Text {
	weeks := Each(s.Weeks.Values(), func(week int) Text { return Count(week) })
	switch {
	case s.Weeks == 0:
	case s.Weeks == rule.OddWeeks:
		text = repeatInOddWeeks(text)
	case s.Weeks == rule.EvenWeeks:
		text = repeatInEvenWeeks(text)
	case len(weeks) == 1:
		text = repeatInWeek(text, weeks[0])
	default:
		text = repeatInWeeks(text, And(weeks))
	}
	groups, _ := groupCron(s)
	if !s.Cycle.IsZero() && cycleAsStep(s, groups).IsZero() {
		text = repeatCycle(text, Raw(v.Span(s.Cycle.On)), Raw(v.Span(s.Cycle.Off)))
		if !s.Start.IsZero() && s.Start.Date.Compare(rule.DateOf(v.Now)) <= 0 { // a later start is worded anyway
			text = repeatCountingFrom(text, v.dateText(s.Start.Date))
		}
	}
	shifts := repeatShiftOffWeekend
	if s.Holidays != "" {
		shifts = repeatShiftOffHoliday
	}
	neverShifted := s.Holidays == "" && len(groups) == 1 && !groups[0].days.byMonth() && groups[0].days.weekdays != 0 && groups[0].days.weekdays&weekendDays == 0
	if shift := shifts[s.Shift]; shift != nil && !neverShifted {
		text = shift(text)
	}
	if s.Holidays != "" && s.UsesWorkingDays() && !s.Except.Holidays { // else the exception names the region
		text = repeatWithHolidays(text, Region(s.Holidays))
	}
	return text
}

// recurringExceptions words the weekdays, months and holidays that a schedule leaves out.
func recurringExceptions(s rule.Schedule) (items []Text) {
	e := s.Except
	if e.Weekdays&weekendDays == weekendDays {
		items, e.Weekdays = append(items, exceptWeekends), e.Weekdays&^weekendDays
	}
	for _, n := range (daySet{weekdays: e.Weekdays}).weekdaysFromMonday() {
		items = append(items, exceptWeekday[time.Weekday(n%7)])
	}
	if e.Months != 0 {
		items = append(items, exceptMonths(daySet{months: e.Months.Values()}.monthsText()))
	}
	if e.Holidays && s.Holidays != "" {
		items = append(items, exceptHolidays(Region(s.Holidays)))
	}
	return items
}

// fromEndTexts words the days that count from the end of the month.
func (d daySet) fromEndTexts() []Text {
	named, fromEnd, lastFew := []Text{monthDayLast, monthDaySecondLast, monthDayThirdLast}, monthDayFromEnd, monthDayLastFew
	if d.working {
		named, fromEnd, lastFew = []Text{workingDayLast, workingDaySecondLast, workingDayThirdLast}, workingDayFromEnd, workingDayLastFew
	}
	if n := len(d.beforeLast); d.lastDay && n > 0 && d.beforeLast[n-1] == n {
		return []Text{lastFew(Count(n + 1))}
	}
	var items []Text
	for _, back := range slices.Backward(d.beforeLast) {
		if back < len(named) {
			items = append(items, named[back])
		} else {
			items = append(items, fromEnd(nthLastWords(back+1)))
		}
	}
	if d.lastDay {
		items = append(items, named[0])
	}
	return items
}

// workingDayTexts words the working days that count from the start of the month.
func workingDayTexts(days []int) []Text {
	if n := len(days); n > 1 && days[n-1] == n {
		return []Text{workingDayFirstFew(Count(n))}
	}
	return Each(days, func(n int) Text {
		if n == 1 {
			return workingDayFirst
		}
		return workingDayNth(nthWords(n))
	})
}

func nthWeekdayText(nth rule.NthWeekday) Text {
	switch {
	case nth.N == rule.Last-1:
		return monthDaySecondLastWeekday(weekdayName[nth.Weekday])
	case nth.N == rule.Last-2:
		return monthDayThirdLastWeekday(weekdayName[nth.Weekday])
	case nth.N < rule.Last:
		return monthDayWeekdayFromEnd(nthLastWords(-nth.N), weekdayName[nth.Weekday])
	}
	return monthDayWeekday[nth.N](weekdayName[nth.Weekday])
}
