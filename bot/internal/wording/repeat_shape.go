package wording

import (
	"reflect"
	"slices"
	"time"

	"tickler/scheduler/rule"
)

// A cronGroup is cron as a person sees it, in no language: some days, and times on them.
type cronGroup struct {
	days  daySet
	times timeSet
}

// daySet is the days of a cronGroup. A day counts if any field names it; if none
// does, every day of the months counts.
type daySet struct {
	weekdays rule.Set
	days     []int
	lastDay  bool
	// beforeLast holds how many days before the last, rising.
	beforeLast []int
	nth        []rule.NthWeekday
	months     []int // none for all
	lunar      bool
	working    bool // the days of the month count working days
}

// timeSet is the times of a cronGroup: single ones and intervals.
type timeSet struct {
	clocks    []rule.Clock
	intervals []interval
}

// An interval is an even step through a window of the day, or through all of it.
type interval struct {
	step     rule.Span
	allDay   bool
	from, to rule.Clock
	// minutes are those of each hour, where the step and the window do not imply them.
	minutes []int
	// offset is the minute at which an all-day interval starts.
	offset int
}

const (
	minutesPerDay    = 24 * 60
	shortestInterval = 4  // fewer times are clearer as a list
	mostTimes        = 12 // more times and intervals than this are no clearer than cron
)

var (
	workingDays = rule.SetOf(1, 2, 3, 4, 5)
	weekendDays = rule.SetOf(6, 0)
)

// groupCron joins the cron expressions that name the same days. It fails if one is
// not valid, or has too many times to list.
func groupCron(s rule.Schedule) ([]cronGroup, bool) {
	var groups []cronGroup
	var minutes [][]int
	indexOf := map[string]int{}
	for _, expr := range s.Cron {
		p, err := rule.ParseCron(expr)
		if err != nil {
			return nil, false
		}
		days := p
		days.Minutes, days.Hours = 0, 0
		index, seen := indexOf[days.String()]
		if !seen {
			index = len(groups)
			indexOf[days.String()] = index
			groups, minutes = append(groups, cronGroup{days: daySetOf(p, s)}), append(minutes, nil)
		}
		minutes[index] = append(minutes[index], minutesOfDay(p.Hours, p.Minutes)...)
	}
	for i := range groups {
		slices.Sort(minutes[i])
		times := timeSetOf(slices.Compact(minutes[i]), s.Second, groups[i].days.everyDay() && !s.Working)
		if len(times.clocks)+3*len(times.intervals) > mostTimes {
			return nil, false
		}
		groups[i].times = times
	}
	return joinWeekdays(groups), true
}

// joinWeekdays makes one group of those that differ only in their weekdays.
func joinWeekdays(groups []cronGroup) (joined []cronGroup) {
	for _, g := range groups {
		i := slices.IndexFunc(joined, func(other cronGroup) bool {
			other.days.weekdays = g.days.weekdays
			return reflect.DeepEqual(other, g)
		})
		if i < 0 || g.days.byMonth() || g.days.weekdays == 0 || joined[i].days.weekdays == 0 {
			joined = append(joined, g)
		} else if joined[i].days.weekdays |= g.days.weekdays; joined[i].days.weekdays.Len() == 7 {
			joined[i].days.weekdays = 0
		}
	}
	return joined
}

func minutesOfDay(hours, minutes rule.Set) []int {
	var all []int
	for _, hour := range hours.Values() {
		for _, minute := range minutes.Values() {
			all = append(all, hour*60+minute)
		}
	}
	return all
}

func daySetOf(p rule.Pattern, s rule.Schedule) daySet {
	d := daySet{weekdays: p.Weekdays, days: p.Days.Values(), lastDay: p.LastDay, beforeLast: p.BeforeLast.Values(), nth: p.Nth, lunar: s.Lunar, working: s.Working}
	if p.Months.Len() < 12 {
		d.months = p.Months.Values()
	}
	return d
}

func (d daySet) byMonth() bool {
	return len(d.days) > 0 || d.lastDay || len(d.beforeLast)+len(d.nth) > 0
}
func (d daySet) everyDay() bool { return !d.byMonth() && d.weekdays == 0 && len(d.months) == 0 }

// monthsLeftOut are those that do not count, if they are fewer than the others.
func (d daySet) monthsLeftOut() (left []int) {
	if len(d.months) <= 8 || d.lunar {
		return nil
	}
	for month := 1; month <= 12; month++ {
		if !slices.Contains(d.months, month) {
			left = append(left, month)
		}
	}
	return left
}

// singleDate reports whether the days are one date of the year.
func (d daySet) singleDate() bool {
	return len(d.days) == 1 && len(d.months) == 1 && !d.lastDay && len(d.beforeLast)+len(d.nth) == 0 && !d.working
}

func (d daySet) isLeapDay() bool {
	return d.singleDate() && !d.lunar && d.days[0] == 29 && time.Month(d.months[0]) == time.February
}

// sometimesMissing reports whether one of the months can lack a day that is named.
func (d daySet) sometimesMissing() bool {
	if slices.ContainsFunc(d.nth, func(nth rule.NthWeekday) bool { return nth.N == 5 || nth.N == -5 }) {
		return true
	}
	const fewestWorkingDays = 15
	if d.working {
		return slices.ContainsFunc(d.days, func(n int) bool { return n > fewestWorkingDays })
	}
	if len(d.days) == 0 || d.lastDay || d.lunar {
		return false
	}
	const commonYear = 2001
	latest := slices.Max(d.days)
	lacks := func(month int) bool {
		return !rule.Date{Year: commonYear, Month: time.Month(month), Day: latest}.Valid()
	}
	return len(d.months) == 0 && lacks(int(time.February)) || slices.ContainsFunc(d.months, lacks)
}

// weekdaysFromMonday returns the weekdays from Monday as 1 to Sunday as 7.
func (d daySet) weekdaysFromMonday() []int {
	days := d.weekdays.Values()
	if d.weekdays.Has(0) {
		return append(days[1:], 7)
	}
	return days
}

// timeSetOf finds the intervals in the rising minutes of a day. A window may run
// through midnight only if the next day is sure to count too.
func timeSetOf(minutes []int, second int, everyDay bool) timeSet {
	clock := func(minute int) rule.Clock {
		return rule.Clock{Hour: minute / 60 % 24, Minute: minute % 60, Second: second}
	}
	intervalOf := func(run []int, step int) interval {
		return interval{step: rule.SpanOf(time.Duration(step) * time.Minute), from: clock(run[0]), to: clock(run[len(run)-1])}
	}
	if everyDay {
		minutes = acrossMidnight(minutes)
	}
	if inHour, hours := hourlyMinutes(minutes); hours >= shortestInterval && (len(inHour) == 1 || evenRun(minutes) < len(minutes)) {
		found := intervalOf(minutes, 60)
		found.allDay = hours == 24 && second == 0
		if len(inHour) > 1 || found.allDay && inHour[0] != 0 {
			found.minutes = inHour
		}
		if len(inHour) <= mostTimes {
			return timeSet{intervals: []interval{found}}
		}
	}
	var times timeSet
	for len(minutes) > 0 {
		n := evenRun(minutes)
		if n < shortestInterval || n == shortestInterval && minutes[1]-minutes[0] > 120 {
			times.clocks, minutes = append(times.clocks, clock(minutes[0])), minutes[1:]
			continue
		}
		step := minutes[1] - minutes[0]
		found := intervalOf(minutes[:n], step)
		if found.allDay = n*step == minutesPerDay && (found.from == rule.Clock{} || step < 60); found.allDay {
			found.offset = found.from.Minute
		}
		times.intervals, minutes = append(times.intervals, found), minutes[n:]
	}
	return times
}

// evenRun counts the minutes at the start that are evenly spaced.
func evenRun(minutes []int) int {
	n := min(2, len(minutes))
	for n < len(minutes) && minutes[n]-minutes[n-1] == minutes[1]-minutes[0] {
		n++
	}
	return n
}

// acrossMidnight moves the morning behind the evening, if that makes the two one interval.
func acrossMidnight(minutes []int) []int {
	if len(minutes) < shortestInterval || evenRun(minutes) == len(minutes) {
		return minutes
	}
	for _, cut := range []int{1, evenRun(minutes)} {
		night := slices.Clone(minutes[cut:])
		for _, minute := range minutes[:cut] {
			night = append(night, minute+minutesPerDay)
		}
		if evenRun(night) == len(night) && night[1]-night[0] <= 120 {
			return night
		}
	}
	return minutes
}

// hourlyMinutes returns the minutes of the first hour, and the number of hours if
// the whole is those same minutes in an unbroken run of hours.
func hourlyMinutes(minutes []int) (inHour []int, hours int) {
	for _, minute := range minutes {
		if minute/60 == minutes[0]/60 {
			inHour = append(inHour, minute%60)
		}
	}
	for i := len(inHour); i < len(minutes); i++ {
		if minutes[i] != minutes[i-len(inHour)]+60 {
			return nil, 0
		}
	}
	if len(minutes)%len(inHour) != 0 {
		return nil, 0
	}
	return inHour, len(minutes) / len(inHour)
}

// meetsShortMonth reports whether steps from a date may meet a month that lacks its day.
func meetsShortMonth(step rule.Span, start rule.Date) bool {
	return start.Day > 28 && (step.Unit == rule.Months || step.Unit == rule.Years && start.Month == time.February)
}
