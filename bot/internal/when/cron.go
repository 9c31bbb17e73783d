package when

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"tickler/scheduler/rule"
)

// addCrons adds the expressions that fire on each of the days at each of the clocks.
func (r *resolver) addCrons(step length, days []day, clocks []rule.Clock) *Doubt {
	var byNight [2][]rule.Clock // on the day itself, and after its midnight
	for _, c := range clocks {
		byNight[c.Hour/24%2] = append(byNight[c.Hour/24%2], rule.Clock{Hour: c.Hour % 24, Minute: c.Minute})
	}
	s := &r.result.Schedule
	for late, clocks := range byNight {
		if len(clocks) == 0 {
			continue
		}
		dates, doubt := r.dateFields(step, days, clocks[0], late)
		if doubt != nil {
			return doubt
		}
		s.Cron = append(s.Cron, crossed(timeFields(clocks), dates)...)
	}
	return nil
}

func crossed(times, dates []string) (crons []string) {
	for _, t := range times {
		for _, d := range dates {
			crons = append(crons, t+" "+d)
		}
	}
	return crons
}

// timeFields are minute and hour fields, one pair for the hours that share their minutes.
func timeFields(clocks []rule.Clock) []string {
	minutes := map[int][]int{}
	for _, c := range clocks {
		minutes[c.Hour] = append(minutes[c.Hour], c.Minute)
	}
	var order []string
	hours := map[string][]int{}
	for _, hour := range slices.Sorted(maps.Keys(minutes)) {
		f := field(minutes[hour], 0, 59)
		if hours[f] == nil {
			order = append(order, f)
		}
		hours[f] = append(hours[f], hour)
	}
	for i, f := range order {
		order[i] = f + " " + field(hours[f], 0, 23)
	}
	return order
}

// dateFields are day, month and weekday fields, for the day itself or one day late.
func (r *resolver) dateFields(step length, days []day, c rule.Clock, late int) ([]string, *Doubt) {
	if len(days) == 0 && step != oneDay {
		// "Every month at 9" goes on from the next such time.
		first, _ := r.firstDate(nil, c)
		first = cmp.Or(r.result.Schedule.Start.Date, first)
		d := day{weekdays: weekday(int(first.Weekday()))}
		if l := first.Lunar(); r.calendar == lunar {
			d = day{month: l.Month, number: l.Day}
		} else if step.months > 0 {
			d = dated(first)
		}
		days = []day{d}
	}
	if step.months == 0 {
		return r.weekFields(days, late)
	}
	if r.exceptWeekdays() != 0 {
		return nil, because(Unstorable)
	}
	r.result.Schedule.Lunar = r.calendar == lunar
	var fields []string
	for _, d := range days {
		d, doubt := r.unswapped(d)
		if doubt != nil {
			return nil, doubt
		}
		months, doubt := r.months(step, d, c)
		if doubt != nil {
			return nil, doubt
		}
		more, doubt := r.monthFields(d, months, late)
		if doubt != nil {
			return nil, doubt
		}
		fields = append(fields, more...)
	}
	return joinDays(fields), nil
}

func (r *resolver) weekFields(days []day, late int) ([]string, *Doubt) {
	var week weekdays
	for _, d := range days {
		if !d.isWeekday() {
			return nil, because(Conflict)
		}
		week |= d.weekdays
	}
	week = cmp.Or(week, allWeek) &^ r.exceptWeekdays()
	var numbers []int
	for n := range 7 {
		if week&weekday(n) != 0 {
			numbers = append(numbers, (n+late)%7)
		}
	}
	switch {
	case week == 0:
		return nil, because(Conflict)
	case r.repeat.step.elapsed > 0 || r.result.Period.Count > 1:
	case week == allWeek:
		r.result.Period = rule.Span{Count: 1, Unit: rule.Days}
	default:
		r.result.Period = rule.Span{Count: 1, Unit: rule.Weeks}
	}
	return []string{"* * " + field(numbers, 0, 6)}, nil
}

// months are those in which a step of months fires.
func (r *resolver) months(step length, d day, c rule.Clock) ([]int, *Doubt) {
	first := d.month
	if first == 0 && step.months > 1 {
		date, doubt := r.firstDate([]day{d}, c)
		if doubt != nil || step == oneYear {
			return nil, cmp.Or(doubt, because(NoDay))
		}
		first = int(date.Month)
	}
	var months []int
	for m := 1; m <= 12; m++ {
		if (m-first)%step.months == 0 {
			months = append(months, m)
		}
	}
	if first > 12 {
		return nil, because(Impossible)
	}
	return months, nil
}

func (r *resolver) monthFields(d day, months []int, late int) ([]string, *Doubt) {
	month := field(months, 1, 12)
	number := cmp.Or(d.number, d.nth)
	switch {
	case d.number != 0 && r.calendarUnsure(d):
		return nil, because(WhichCalendar)
	case d.easter || d.plus != 0 || d.leap || d.nth < -1 || d.weekdays.count() > 1 || d.weekdays != 0 && d.number != 0:
		return nil, because(Unstorable)
	case number == 0:
		return nil, because(NoDay)
	case late > 0 && (d.weekdays != 0 || number < 0 || number > 27):
		return nil, because(Unstorable)
	case d.weekdays != 0 && d.nth < 0:
		return []string{fmt.Sprintf("* %s L%d", month, d.weekdays.first())}, nil
	case d.weekdays != 0:
		return []string{fmt.Sprintf("* %s %d#%d", month, d.weekdays.first(), d.nth)}, nil
	case number > 31 || r.calendar == lunar && number > 30:
		return nil, because(Impossible)
	case r.calendar == lunar:
		return []string{fmt.Sprintf("%d %s *", d.lunarNumber()+late, month)}, nil
	case number < 0 || number == 31 && len(months) > 1:
		return []string{"L " + month + " *"}, nil
	case number > 28 && len(months) > 1 && slices.Contains(months, 2):
		others := slices.DeleteFunc(months, func(m int) bool { return m == 2 })
		return []string{fmt.Sprintf("%d %s *", number, field(others, 1, 12)), "L 2 *"}, nil
	}
	return []string{fmt.Sprintf("%d %s *", number+late, month)}, nil
}

// joinDays makes "1,15 * *" of "1 * *" and "15 * *".
func joinDays(fields []string) (joined []string) {
	for _, f := range fields {
		number, rest, _ := strings.Cut(f, " ")
		i := slices.IndexFunc(joined, func(j string) bool { return strings.HasSuffix(j, " "+rest) && j[0] != 'L' })
		if _, err := strconv.Atoi(number); i < 0 || err != nil {
			joined = append(joined, f)
		} else {
			joined[i] = strings.Replace(joined[i], " ", ","+number+" ", 1)
		}
	}
	return joined
}

// field writes a set of numbers as briefly as people would.
func field(numbers []int, lowest, highest int) string {
	numbers = slices.Compact(slices.Sorted(slices.Values(numbers)))
	n := len(numbers)
	first, last := numbers[0], numbers[n-1]
	step := (last - first) / max(n-1, 1)
	even := n > 2
	for i, number := range numbers {
		even = even && number == first+i*step
	}
	switch whole := first == lowest && last+step > highest; {
	case even && whole && step == 1:
		return "*"
	case even && step == 1:
		return fmt.Sprintf("%d-%d", first, last)
	case even && n > 3 && whole && highest > 6:
		return fmt.Sprintf("*/%d", step)
	case even && n > 4:
		return fmt.Sprintf("%d-%d/%d", first, last, step)
	}
	texts := make([]string, n)
	for i, number := range numbers {
		texts[i] = strconv.Itoa(number)
	}
	return strings.Join(texts, ",")
}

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
