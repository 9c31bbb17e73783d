package wording

import (
	"fmt"
	"slices"
	"time"

	"tickler/scheduler/rule"
)

// cronGroupText puts the days before single times, but after an interval.
func (v Voice) cronGroupText(g cronGroup) Text {
	parts := Each(g.times.intervals, v.intervalText)
	for i, next := range g.times.intervals {
		if i > 0 && next.step == g.times.intervals[i-1].step {
			parts[i] = intervalFurtherWindow(v.clockText(next.from), v.clockText(next.to))
		}
	}
	if len(g.times.clocks) > 0 {
		parts = append(parts, atClocks(Each(g.times.clocks, v.clockText)...))
	}
	times := And(parts)
	switch {
	case len(g.times.intervals) == 0:
		return daysBeforeTime.withTimes(g.days.text(daysBeforeTime), times)
	case g.days.weekdays == 0 && !g.days.byMonth():
		return g.days.inMonths(times, repeatInMonths) // an interval implies "every day"
	}
	return daysAfterInterval.withTimes(g.days.text(daysAfterInterval), times)
}

func (v Voice) intervalText(i interval) Text {
	minute := func(n int) Text { return intervalMinute(Raw(fmt.Sprintf("%02d", n))) }
	text := everyText(i.step)
	if len(i.minutes) == 1 {
		text = intervalAtMinute(text, minute(i.minutes[0]))
	} else if len(i.minutes) > 1 {
		text = intervalAtMinutes(text, And(Each(i.minutes, minute)))
	}
	if i.offset > 0 {
		text = intervalCountingFrom(text, minute(i.offset))
	}
	if i.allDay {
		return text
	}
	return intervalWindow(text, v.clockText(i.from), v.clockText(i.to))
}

func (d daySet) text(words dayWords) Text {
	if left := d.monthsLeftOut(); left != nil {
		d.months = nil
		return repeatExceptMonths(d.text(words), daySet{months: left}.monthsText())
	}
	var parts []Text
	if d.byMonth() {
		text := d.monthDaysText()
		if len(d.months) > 0 {
			text = words.yearly(text)
		}
		if d.isLeapDay() {
			text = repeatInLeapYears(text)
		} else if d.sometimesMissing() {
			text = repeatIfDayExists(text)
		}
		parts = append(parts, text)
	}
	if d.weekdays != 0 || !d.byMonth() {
		limit := repeatDaysInMonths
		if d.weekdays == workingDays { // a range, in most languages
			limit = repeatInMonths
		}
		parts = append(parts, d.inMonths(d.weekdaysText(words), limit))
	}
	return And(parts)
}

func (d daySet) weekdaysText(words dayWords) Text {
	switch d.weekdays {
	case 0:
		return unitSentences[rule.Days].everyOne
	case workingDays:
		return words.workingDays
	case weekendDays:
		return words.weekend
	}
	return words.weekly(d.weekdayList(words.weekday))
}

// weekdayList has a range only if that is all of it: "from Monday to Thursday and Sunday" would be unclear.
func (d daySet) weekdayList(names map[time.Weekday]Message) Text {
	weekday := func(n int) time.Weekday { return time.Weekday(n % 7) }
	days, single := d.weekdaysFromMonday(), func(n int) Text { return names[weekday(n)] }
	items := withRanges(days, single, func(first, last int) Text {
		return weekdayRange(weekdayName[weekday(first)], weekdayName[weekday(last)])
	})
	if len(items) == 1 {
		return items[0]
	}
	return And(Each(days, single))
}

// In the lunar calendar, the first ten days and the full moon have names of their own.
const lastEarlyDay, fullMoonDay = 10, 15

func (d daySet) monthDaysText() Text {
	if d.singleDate() && !d.lunar {
		return repeatOnDate(dayInDate(d.days[0]), monthName[time.Month(d.months[0])])
	}
	items := withRanges(d.days, d.monthDayText, func(first, last int) Text { return monthDayRange(dayOrdinal[first], dayOrdinal[last]) })
	if d.working {
		items = workingDayTexts(d.days)
	}
	items = slices.Concat(items, Each(d.nth, nthWeekdayText), d.fromEndTexts())
	switch days := And(items); {
	case len(d.months) > 0 && d.lunar:
		return lunarOfMonths(days, d.monthsText())
	case len(d.months) == 1:
		return repeatOfMonth(days, d.monthsText())
	case len(d.months) > 0:
		return repeatOfMonths(days, d.monthsText())
	case d.lunar && namesFullMoon(items):
		return lunarFullMoonMonthly(days)
	case d.lunar:
		return lunarOfEveryMonth(days)
	default:
		return repeatOfEveryMonth(days)
	}
}

// namesFullMoon is false if the full moon is only inside a range.
func namesFullMoon(days []Text) bool {
	return slices.ContainsFunc(days, func(day Text) bool {
		m, ok := day.(Message)
		return ok && m.ID == lunarFullMoon.ID
	})
}

func (d daySet) monthDayText(day int) Text {
	switch {
	case d.lunar && day == fullMoonDay:
		return lunarFullMoon
	case d.lunar && day <= lastEarlyDay:
		return lunarEarlyDay(dayOrdinal[day])
	}
	return monthDaySingle(dayOrdinal[day])
}

// inMonths limits a repeat to the months, if only some count.
func (d daySet) inMonths(repeat Text, limit func(repeat, months Text) Message) Text {
	switch {
	case len(d.months) == 0:
		return repeat
	case d.monthsLeftOut() != nil:
		return repeatExceptMonths(repeat, daySet{months: d.monthsLeftOut()}.monthsText())
	case d.lunar:
		return lunarInMonths(repeat, d.monthsText())
	}
	return limit(repeat, d.monthsText())
}

func (d daySet) monthsText() Text {
	return And(Each(d.months, func(month int) Text {
		switch {
		case !d.lunar:
			return monthName[time.Month(month)]
		case month == 1:
			return lunarFirstMonth
		case month == 12:
			return lunarLastMonth
		}
		return dayOrdinal[month]
	}))
}
