package when

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"tickler/scheduler/rule"
)

// addCrons adds the expressions that fire on each of the days at each of the clocks.
func (r *resolver) addCrons(step length, days []day, clocks []rule.Clock) *Doubt {
	var byDate [2][]rule.Clock // on the day itself, and after its midnight
	for _, c := range clocks {
		byDate[c.Hour/24%2] = append(byDate[c.Hour/24%2], rule.Clock{Hour: c.Hour % 24, Minute: c.Minute})
	}
	s := &r.result.Schedule
	for late, clocks := range byDate {
		if len(clocks) == 0 {
			continue
		}
		dates, doubt := r.dateFields(step, days, clocks[0], late)
		if doubt != nil {
			return doubt
		}
		s.Cron = append(s.Cron, combineFields(timeFields(clocks), dates)...)
	}
	return nil
}

// combineFields joins each pair of time fields with each set of date fields.
func combineFields(times, dates []string) (crons []string) {
	for _, t := range times {
		for _, d := range dates {
			crons = append(crons, t+" "+d)
		}
	}
	return crons
}

// timeFields are minute and hour fields, one pair for the hours that share their minutes.
func timeFields(clocks []rule.Clock) (fields []string) {
	minutesByHour := map[int]rule.Set{}
	for _, c := range clocks {
		minutesByHour[c.Hour] |= rule.SetOf(c.Minute)
	}
	hoursByMinutes := map[rule.Set]rule.Set{}
	for hour, minutes := range minutesByHour {
		hoursByMinutes[minutes] |= rule.SetOf(hour)
	}
	for _, hour := range slices.Sorted(maps.Keys(minutesByHour)) {
		minutes := minutesByHour[hour]
		if hours := hoursByMinutes[minutes]; hour == hours.Values()[0] {
			fields = append(fields, timeText(rule.Pattern{Minutes: minutes, Hours: hours}))
		}
	}
	return fields
}

// dateFields are day, month and weekday fields. late is 1 for a time after midnight,
// as in "Friday night at 1", which fires on the next date, and otherwise 0.
func (r *resolver) dateFields(step length, days []day, c rule.Clock, late int) ([]string, *Doubt) {
	if len(days) == 0 && step != oneDay {
		// "Every month at 9" goes on from the next such time.
		first, _ := r.firstDate(nil, c)
		first = cmp.Or(r.result.Schedule.Start.Date, first)
		d := day{weekdays: weekday(int(first.Weekday()))}
		if l := first.Lunar(); r.calendar == lunar {
			d = day{month: l.Month, number: l.Day}
		} else if step.months > 0 {
			d = dayOf(first)
		}
		days = []day{d}
	}
	s := &r.result.Schedule
	working := len(days) > 0 && days[0].working
	if slices.ContainsFunc(days, func(d day) bool { return d.working != working }) || len(s.Cron) > 0 && s.Working != working {
		return nil, newDoubt(Unstorable) // one entry has one calendar
	}
	if s.Working = working; step.months == 0 {
		return r.weekFields(days, late)
	}
	s.Lunar, s.Except.Weekdays = r.calendar == lunar, s.Except.Weekdays|rule.Set(r.exceptWeekdays())
	var all []rule.Pattern
	for _, d := range days {
		d, doubt := r.orderDayAndMonth(d)
		if doubt != nil {
			return nil, doubt
		}
		months, doubt := r.months(step, d, days, c)
		if doubt != nil {
			return nil, doubt
		}
		patterns, doubt := r.monthPatterns(d, months, late)
		if doubt != nil {
			return nil, doubt
		}
		all = append(all, patterns...)
	}
	return joinDays(all), nil
}

func (r *resolver) weekFields(days []day, late int) ([]string, *Doubt) {
	var week weekdays
	for _, d := range days {
		if !d.isWeekday() {
			return nil, newDoubt(Conflict)
		}
		week |= d.weekdays
	}
	week = cmp.Or(week, allWeek) &^ r.exceptWeekdays()
	var set rule.Set
	for n := range 7 {
		if week&weekday(n) != 0 {
			set |= rule.SetOf((n + late) % 7)
		}
	}
	switch {
	case week == 0:
		return nil, newDoubt(Conflict)
	case r.repeat.step.elapsed > 0 || r.result.Period.Count > 1:
	case week == allWeek:
		r.result.Period = rule.Span{Count: 1, Unit: rule.Days}
	default:
		r.result.Period = rule.Span{Count: 1, Unit: rule.Weeks}
	}
	return []string{dateText(rule.Pattern{Weekdays: set})}, nil
}

// months are those in which a step of months fires on one of its days.
func (r *resolver) months(step length, d day, all []day, c rule.Clock) (rule.Set, *Doubt) {
	first := d.month
	if first == 0 && step.months > 1 {
		date, doubt := r.firstDate(all, c)
		if doubt != nil || step == oneYear {
			return 0, cmp.Or(doubt, newDoubt(NoDay))
		}
		if first = int(date.Month); r.calendar == lunar {
			first = date.Lunar().Month
		}
	}
	var months rule.Set
	for m := 1; m <= 12; m++ {
		if (m-first)%step.months == 0 {
			months |= rule.SetOf(m)
		}
	}
	if first > 12 {
		return 0, newDoubt(Impossible)
	}
	return months, nil
}

// monthPatterns are the dates on which a day of the month falls in the given months.
func (r *resolver) monthPatterns(d day, months rule.Set, late int) ([]rule.Pattern, *Doubt) {
	if doubt := r.checkMonthDay(d, late); doubt != nil {
		return nil, doubt
	}
	switch {
	case d.weekdays != 0:
		nth := rule.NthWeekday{N: d.nth, Weekday: time.Weekday(d.weekdays.first())}
		return []rule.Pattern{{Months: months, Nth: []rule.NthWeekday{nth}}}, nil
	case r.calendar == lunar:
		return []rule.Pattern{{Months: months, Days: rule.SetOf(d.lunarNumber() + late)}}, nil
	}
	return gregorianPatterns(d.numberOrNth()+late, months), nil
}

// checkMonthDay says why cron cannot repeat this day of the month, if it cannot.
func (r *resolver) checkMonthDay(d day, late int) *Doubt {
	switch number := d.numberOrNth(); {
	case d.number != 0 && r.calendarAmbiguous(d):
		return newDoubt(WhichCalendar)
	case !d.fitsCronField(), r.calendar == lunar && (d.working || d.nth < rule.Last):
		return newDoubt(Unstorable)
	case number == 0:
		return newDoubt(NoDay)
	case late > 0 && !d.hasFixedNextDay():
		return newDoubt(Unstorable)
	case d.weekdays == 0 && (number > 31 || r.calendar == lunar && number > 30), d.weekdays != 0 && max(d.nth, -d.nth) > 5,
		d.working && max(d.nth, -d.nth) > mostWorkingDays:
		return newDoubt(Impossible)
	}
	return nil
}

// fitsCronField reports whether it is no more than a number, or the nth day or
// weekday from either end of the month.
func (d day) fitsCronField() bool {
	if d.easter || d.plus != 0 || d.leap {
		return false
	}
	return d.weekdays == 0 || d.weekdays.count() == 1 && d.number == 0
}

// hasFixedNextDay reports whether the day after it has the same number in every month.
func (d day) hasFixedNextDay() bool {
	return d.weekdays == 0 && !d.working && d.numberOrNth() > 0 && d.numberOrNth() < 28
}

// gregorianPatterns are the dates of a day's number. Where there are several months,
// one that is too short for the number fires on its last day.
func gregorianPatterns(number int, months rule.Set) []rule.Pattern {
	february, several := rule.SetOf(int(time.February)), months.Len() > 1
	switch {
	case number < rule.Last:
		return []rule.Pattern{{Months: months, BeforeLast: rule.SetOf(-number - 1)}}
	case number == rule.Last || number == 31 && several:
		return []rule.Pattern{{Months: months, LastDay: true}}
	case number > 28 && several && months&february != 0:
		return []rule.Pattern{{Months: months &^ february, Days: rule.SetOf(number)}, {Months: february, LastDay: true}}
	}
	return []rule.Pattern{{Months: months, Days: rule.SetOf(number)}}
}

// joinDays makes the date fields "1,15 * *" of the patterns for the 1st and the 15th.
func joinDays(patterns []rule.Pattern) (fields []string) {
	var joined []rule.Pattern
	for _, p := range patterns {
		i := slices.IndexFunc(joined, func(j rule.Pattern) bool { return j.Months == p.Months && len(j.Nth)+len(p.Nth) == 0 })
		if i < 0 {
			joined = append(joined, p)
			continue
		}
		j := &joined[i]
		j.Days, j.LastDay, j.BeforeLast = j.Days|p.Days, j.LastDay || p.LastDay, j.BeforeLast|p.BeforeLast
	}
	for _, p := range joined {
		fields = append(fields, dateText(p))
	}
	return fields
}

// timeText is the minute and hour fields of a pattern, and dateText is the other three.
func timeText(p rule.Pattern) string { return strings.Join(strings.Fields(p.String())[:2], " ") }
func dateText(p rule.Pattern) string { return strings.Join(strings.Fields(p.String())[2:], " ") }

// periodOf is what a cron expression repeats by, where that is plain to see.
func periodOf(cron string) rule.Span {
	f := strings.Fields(cron)
	one := func(u rule.Unit) rule.Span { return rule.Span{Count: 1, Unit: u} }
	switch {
	case len(f) != 5 || strings.ContainsAny(f[0], "*/") || strings.Contains(f[1]+f[2]+f[3], "/"):
		return rule.Span{}
	case f[1] == "*":
		return one(rule.Hours)
	case f[3] != "*":
		return one(rule.Years)
	case f[2] != "*" || strings.ContainsAny(f[4], "#L"):
		return one(rule.Months)
	case f[4] != "*":
		return one(rule.Weeks)
	}
	return one(rule.Days)
}

func namesDayOfMonth(p rule.Pattern) bool {
	return p.Days != 0 || p.LastDay || p.BeforeLast != 0 || len(p.Nth) > 0
}

// cronWeekdays are the weekdays that cron expressions name.
func cronWeekdays(crons []string) (week weekdays) {
	for _, cron := range crons {
		p, _ := rule.ParseCron(cron) // one that cannot be read names none
		week |= weekdays(p.Weekdays)
	}
	return week
}
