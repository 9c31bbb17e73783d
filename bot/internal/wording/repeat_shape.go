package wording

import (
	"slices"
	"time"

	"tickler/scheduler/rule"
)

// A routine is cron as a person sees it, in no language: some days, and times on them.
type routine struct {
	days  dayChoice
	times dayTimes
}

// dayChoice is the days of a routine. A day counts if any field names it; if none
// does, every day of the months counts.
type dayChoice struct {
	weekdays rule.Set
	days     []int
	lastDay  bool
	nth      []rule.NthWeekday
	months   []int // none for all
	lunar    bool
}

// dayTimes is the times of a routine: single ones and beats.
type dayTimes struct {
	clocks []rule.Clock
	beats  []beat
}

// A beat is an even step through a window of the day, or through all of it.
type beat struct {
	step     rule.Span
	allDay   bool
	from, to rule.Clock
	// marks are the minutes of each hour, where the step and the window do not tell them.
	marks []int
	// offset is the minute at which an all-day beat starts.
	offset int
}

const (
	minutesPerDay = 24 * 60
	shortestBeat  = 4  // fewer times are clearer as a list
	mostTimes     = 12 // more times and beats than this are no clearer than cron
)

var (
	workingDays = rule.SetOf(1, 2, 3, 4, 5)
	weekendDays = rule.SetOf(6, 0)
)

// routinesOf joins the cron expressions that name the same days. It fails if one is
// not valid, or has too many times to tell.
func routinesOf(s rule.Schedule) ([]routine, bool) {
	var routines []routine
	var minutes [][]int
	places := map[string]int{}
	for _, expr := range s.Cron {
		p, err := rule.ParseCron(expr)
		if err != nil {
			return nil, false
		}
		days := p
		days.Minutes, days.Hours = 0, 0
		place, seen := places[days.String()]
		if !seen {
			place = len(routines)
			places[days.String()] = place
			routines, minutes = append(routines, routine{days: dayChoiceOf(p, s.Lunar)}), append(minutes, nil)
		}
		minutes[place] = append(minutes[place], minutesOfDay(p.Hours, p.Minutes)...)
	}
	for i := range routines {
		slices.Sort(minutes[i])
		times := dayTimesOf(slices.Compact(minutes[i]), s.Second, routines[i].days.everyDay())
		if len(times.clocks)+3*len(times.beats) > mostTimes {
			return nil, false
		}
		routines[i].times = times
	}
	return routines, true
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

func dayChoiceOf(p rule.Pattern, lunar bool) dayChoice {
	d := dayChoice{weekdays: p.Weekdays, days: p.Days.Values(), lastDay: p.LastDay, nth: p.Nth, lunar: lunar}
	if p.Months.Len() < 12 {
		d.months = p.Months.Values()
	}
	return d
}

func (d dayChoice) byMonth() bool  { return len(d.days) > 0 || d.lastDay || len(d.nth) > 0 }
func (d dayChoice) everyDay() bool { return !d.byMonth() && d.weekdays == 0 && len(d.months) == 0 }

// yearly reports whether the days are one date of the year.
func (d dayChoice) yearly() bool {
	return len(d.days) == 1 && len(d.months) == 1 && !d.lastDay && len(d.nth) == 0
}

// sometimesMissing reports whether one of the months can lack a day that is named.
func (d dayChoice) sometimesMissing() bool {
	if slices.ContainsFunc(d.nth, func(nth rule.NthWeekday) bool { return nth.N == 5 }) {
		return true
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

// week returns the weekdays from Monday as 1 to Sunday as 7.
func (d dayChoice) week() []int {
	days := d.weekdays.Values()
	if d.weekdays.Has(0) {
		return append(days[1:], 7)
	}
	return days
}

// dayTimesOf finds the beats in the rising minutes of a day. A window may run
// through midnight only if the next day is sure to count too.
func dayTimesOf(minutes []int, second int, everyDay bool) dayTimes {
	clock := func(minute int) rule.Clock {
		return rule.Clock{Hour: minute / 60 % 24, Minute: minute % 60, Second: second}
	}
	beatOf := func(run []int, step int) beat {
		return beat{step: rule.SpanOf(time.Duration(step) * time.Minute), from: clock(run[0]), to: clock(run[len(run)-1])}
	}
	if everyDay {
		minutes = acrossMidnight(minutes)
	}
	if marks, hours := hourlyMarks(minutes); hours >= shortestBeat && (len(marks) == 1 || evenRun(minutes) < len(minutes)) {
		b := beatOf(minutes, 60)
		b.allDay = hours == 24 && second == 0
		if len(marks) > 1 || b.allDay && marks[0] != 0 {
			b.marks = marks
		}
		if len(marks) <= mostTimes {
			return dayTimes{beats: []beat{b}}
		}
	}
	var times dayTimes
	for len(minutes) > 0 {
		n := evenRun(minutes)
		if n < shortestBeat || n == shortestBeat && minutes[1]-minutes[0] > 120 {
			times.clocks, minutes = append(times.clocks, clock(minutes[0])), minutes[1:]
			continue
		}
		step := minutes[1] - minutes[0]
		b := beatOf(minutes[:n], step)
		if b.allDay = n*step == minutesPerDay && (b.from == rule.Clock{} || step < 60); b.allDay {
			b.offset = b.from.Minute
		}
		times.beats, minutes = append(times.beats, b), minutes[n:]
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

// acrossMidnight moves the morning behind the evening, if that makes the two one beat.
func acrossMidnight(minutes []int) []int {
	if len(minutes) < shortestBeat || evenRun(minutes) == len(minutes) {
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

// hourlyMarks returns the minutes of the first hour, and the number of hours if
// the whole is those same minutes in an unbroken run of hours.
func hourlyMarks(minutes []int) (marks []int, hours int) {
	for _, minute := range minutes {
		if minute/60 == minutes[0]/60 {
			marks = append(marks, minute%60)
		}
	}
	for i := len(marks); i < len(minutes); i++ {
		if minutes[i] != minutes[i-len(marks)]+60 {
			return nil, 0
		}
	}
	if len(minutes)%len(marks) != 0 {
		return nil, 0
	}
	return marks, len(minutes) / len(marks)
}

// stopsShort reports whether steps from a date may meet a month that lacks its day.
func stopsShort(step rule.Span, start rule.Date) bool {
	return start.Day > 28 && (step.Unit == rule.Months || step.Unit == rule.Years && start.Month == time.February)
}
