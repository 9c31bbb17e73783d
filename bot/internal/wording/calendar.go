package wording

import (
	"fmt"
	"time"

	"tickler/scheduler/rule"
)

// The sentences of calendar.json. The English file describes them.
var (
	listComma   = with2("List.Comma", "Rest", "Last")
	listAnd     = with2("List.And", "Rest", "Last")
	listOr      = with2("List.Or", "Rest", "Last")
	listAlso    = with2("List.Also", "Rest", "Last")
	listRemarks = with2("List.Remarks", "Rest", "Last")

	weekdayName  = fixedTable("Weekday", time.Sunday, time.Saturday)
	weekdayShort = fixedTable("WeekdayShort", time.Sunday, time.Saturday)
	monthName    = fixedTable("Month", time.January, time.December)
	monthShort   = fixedTable("MonthShort", time.January, time.December)
	dayOrdinal   = fixedTable("DayOrdinal", 1, 31)

	dateFirstDay = fixed("Date.FirstDay")
	dateThisYear = with3("Date.ThisYear", "Weekday", "Day", "Month")
	dateWithYear = with4("Date.WithYear", "Weekday", "Day", "Month", "Year")
	dateWithTime = with2("Date.WithTime", "Date", "At")
	dateStamp    = with2("Date.Stamp", "Date", "Clock")
	dateOn       = with1("Date.On", "Date")
	dateRange    = with2("Date.Range", "First", "Last")

	momentYesterday = with2("Moment.Yesterday", "Date", "At")
	momentToday     = with2("Moment.Today", "Date", "At")
	momentTomorrow  = with2("Moment.Tomorrow", "Date", "At")
	momentOnDate    = with2("Moment.OnDate", "Date", "At")

	clockAt         = with1("Clock.At", "Clocks")
	clockOption     = with1("Clock.Option", "Clock")
	clockWithOffset = with2("Clock.WithOffset", "Clock", "Offset")
	clock24Hour     = with2("Clock.24Hour", "Hour", "Minutes")
	clock12Hour     = declareTable("Clock.12Hour", 0, 23, func(id string) func(Text) Message { return with1(id, "Minutes") })

	lengthSum     = with2("Length.Sum", "Larger", "Smaller")
	unitSentences = map[rule.Unit]unitWords{
		rule.Seconds: declareUnit("Second"), rule.Minutes: declareUnit("Minute"), rule.Hours: declareUnit("Hour"),
		rule.Days: declareUnit("Day"), rule.Weeks: declareUnit("Week"), rule.Months: declareUnit("Month"), rule.Years: declareUnit("Year"),
		rule.WorkingDays: declareUnit("WorkingDay"),
	}

	stepWeekday    = fixedTable("Step", time.Sunday, time.Saturday)
	stepOnWeekdays = with2("Step.OnWeekdays", "Every", "Weekdays")
	stepOnDay      = with2("Step.OnDay", "Every", "Ordinal")
	stepOnDate     = with3("Step.OnDate", "Every", "Day", "Month")
	stepOrLastDay  = with1("Step.OrLastDay", "Days")

	intervalMinute        = with1("Interval.Minute", "Minute")
	intervalAtMinute      = with2("Interval.AtMinute", "Every", "Minute")
	intervalAtMinutes     = with2("Interval.AtMinutes", "Every", "Minutes")
	intervalCountingFrom  = with2("Interval.CountingFrom", "Every", "Minute")
	intervalWindow        = with3("Interval.Window", "Every", "First", "Last")
	intervalFurtherWindow = with2("Interval.FurtherWindow", "First", "Last")

	daysBeforeTime    = declareDays("DaysBeforeTime")
	daysAfterInterval = declareDays("DaysAfterInterval")
	weekdayRange      = with2("Weekday.Range", "First", "Last")

	monthDaySingle  = with1("MonthDay.Single", "Ordinal")
	monthDayRange   = with2("MonthDay.Range", "First", "Last")
	monthDayLast    = fixed("MonthDay.Last")
	monthDayWeekday = map[int]func(Text) Message{
		1: with1("MonthDay.FirstWeekday", "Weekday"), 2: with1("MonthDay.SecondWeekday", "Weekday"),
		3: with1("MonthDay.ThirdWeekday", "Weekday"), 4: with1("MonthDay.FourthWeekday", "Weekday"),
		5: with1("MonthDay.FifthWeekday", "Weekday"), rule.Last: with1("MonthDay.LastWeekday", "Weekday"),
	}

	repeatOnDate       = with2("Repeat.OnDate", "Day", "Month")
	repeatOfEveryMonth = with1("Repeat.OfEveryMonth", "Days")
	repeatOfMonth      = with2("Repeat.OfMonth", "Days", "Month")
	repeatOfMonths     = with2("Repeat.OfMonths", "Days", "Months")
	repeatInMonths     = with2("Repeat.InMonths", "Repeat", "Months")
	repeatDaysInMonths = with2("Repeat.DaysInMonths", "Repeat", "Months")
	repeatInLeapYears  = with1("Repeat.InLeapYears", "Days")
	repeatIfDayExists  = with1("Repeat.IfDayExists", "Days")
	repeatCron         = with1("Repeat.Cron", "Rules")
	repeatInZone       = with2("Repeat.InZone", "Repeat", "Zone")
	repeatInYear       = with2("Repeat.InYear", "Repeat", "Year")
	repeatStarting     = with2("Repeat.Starting", "Repeat", "Date")
	repeatBetween      = with3("Repeat.Between", "Repeat", "First", "Last")
	repeatUntil        = with2("Repeat.Until", "Repeat", "Date")
	repeatExcept       = with2("Repeat.Except", "Repeat", "Dates")
	repeatPausedUntil  = with2("Repeat.PausedUntil", "Repeat", "Date")

	lunarDate            = with2("Lunar.Date", "Day", "Month")
	lunarLeapDate        = with2("Lunar.DateInLeapMonth", "Day", "Month")
	lunarEarlyDay        = with1("Lunar.EarlyDay", "Ordinal")
	lunarFullMoon        = fixed("Lunar.FullMoon")
	lunarFirstMonth      = fixed("Lunar.FirstMonth")
	lunarLastMonth       = fixed("Lunar.LastMonth")
	lunarOfEveryMonth    = with1("Lunar.OfEveryMonth", "Days")
	lunarFullMoonMonthly = with1("Lunar.OfEveryMonthWithFullMoon", "Days")
	lunarOfMonths        = with2("Lunar.OfMonths", "Days", "Months")
	lunarInMonths        = with2("Lunar.InMonths", "Repeat", "Months")
	lunarCron            = with1("Lunar.Cron", "Rules")
)

// unitWords are the sentences of one unit of time. A step of one has a sentence of
// its own, because no plural form means exactly one in every language.
type unitWords struct {
	length, every func(count Text) Message
	everyOne      Message
}

func declareUnit(name string) unitWords {
	return unitWords{with1("Length."+name, "Count"), with1("Every."+name, "Count"), fixed("EveryOne." + name)}
}

// dayWords are the sentences for days that depend on their place in a repeat: "every
// Monday at 09:00", but "every hour on Mondays".
type dayWords struct {
	withTimes            func(days, times Text) Message
	weekday              map[time.Weekday]Message
	weekly, yearly       func(days Text) Message
	workingDays, weekend Message
}

func declareDays(place string) dayWords {
	return dayWords{
		withTimes:   with2(place+".WithTimes", "Days", "Times"),
		weekday:     fixedTable(place, time.Sunday, time.Saturday),
		weekly:      with1(place+".Weekly", "Weekdays"),
		yearly:      with1(place+".Yearly", "Days"),
		workingDays: fixed(place + ".MondayToFriday"),
		weekend:     fixed(place + ".Weekend"),
	}
}

// declareTable declares a sentence for each key from first to last: "Month.January", "DayOrdinal.1".
func declareTable[K ~int, S any](name string, first, last K, declare func(id string) S) map[K]S {
	table := map[K]S{}
	for key := first; key <= last; key++ {
		table[key] = declare(fmt.Sprintf("%s.%v", name, key))
	}
	return table
}

func fixedTable[K ~int](name string, first, last K) map[K]Message {
	return declareTable(name, first, last, fixed)
}
