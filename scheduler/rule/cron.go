package rule

import (
	"time"

	"tickler/scheduler/rule/internal/lunar"
)

// cronSeries is the times that any of its patterns match.
type cronSeries struct {
	patterns []Pattern
	second   int
	lunar    bool
	// working is set if the patterns see only these days.
	working *workdays
}

func (c cronSeries) after(instant int64, zone *time.Location) int64 {
	instant -= int64(c.second)
	first := never
	for _, p := range c.patterns {
		if p.keepsPace() {
			first = min(first, c.intervalAfter(p, instant, zone))
		} else {
			first = min(first, c.fixedAfter(p, instant, zone))
		}
	}
	return min(first+int64(c.second), never)
}

// keepsPace reports whether the pattern is an interval rather than a set of times: it
// matches in every hour, or evenly and more often through a window of hours.
func (p Pattern) keepsPace() bool {
	return p.Hours == hourField.all() || p.Hours.step() == 1 && p.Minutes.step()*p.Minutes.Len() == 60
}

// fixedAfter takes each matching time once, even if the clocks skip or repeat it.
func (c cronSeries) fixedAfter(p Pattern, instant int64, zone *time.Location) int64 {
	for r, ok := c.match(p, reading(instant+offsetAt(instant, zone))); ok; r, ok = c.match(p, r) {
		if shown := r.in(zone); shown.first > instant {
			return shown.first
		}
	}
	return never
}

// intervalAfter takes each matching time as often as the clocks show it.
func (c cronSeries) intervalAfter(p Pattern, instant int64, zone *time.Location) int64 {
	// Clocks that are about to go back will show earlier times than they do now.
	offset := min(offsetAt(instant, zone), offsetAt(instant+longestClockChange, zone))
	first := never
	for r, ok := c.match(p, reading(instant+offset)); ok; r, ok = c.match(p, r) {
		switch shown := r.in(zone); {
		case shown.skipped:
		case shown.first > instant:
			return min(first, shown.first)
		case shown.last > instant:
			first = min(first, shown.last)
		}
	}
	return first
}

// match returns the first whole minute after r that the pattern matches.
func (c cronSeries) match(p Pattern, r reading) (reading, bool) {
	next := time.Unix(int64(r)+60, 0).UTC()
	today := DateOf(next).number()
	minuteToday, leftToday := p.minuteFrom(next.Hour(), next.Minute())
	from := today
	if !leftToday {
		from++
	}
	day, minute := c.dayFrom(p, from), minuteToday
	if day != today {
		minute, _ = p.minuteFrom(0, 0)
	}
	return reading(int64(day)*secondsPerDay + int64(minute)*60), day != noDay
}

// minuteFrom returns the first matching minute of a day, from a time of day on.
func (p Pattern) minuteFrom(hour, minute int) (int, bool) {
	if minutes := p.Minutes.from(minute); p.Hours.Has(hour) && minutes != 0 {
		return hour*60 + minutes.lowest(), true
	}
	later := p.Hours.from(hour + 1)
	return later.lowest()*60 + p.Minutes.lowest(), later != 0
}

// dayFrom returns the number of the first matching day, from a day on, or noDay.
func (c cronSeries) dayFrom(p Pattern, day int) int {
	for giveUp := min(day+horizon, noDay); day < giveUp; {
		m := c.monthOf(day)
		if p.Months == monthField.all() || p.Months.Has(m.Number) && !m.Leap {
			if days := c.daysIn(p, m).from(day - m.First + 1); days != 0 {
				return m.First + days.lowest() - 1
			}
		}
		day = m.First + m.Days
	}
	return noDay
}

// days merges the days of the patterns that name each month, so that their number does not matter.
func (c cronSeries) days(*time.Location) dayFinder {
	if len(c.patterns) == 1 {
		return func(day int) int { return c.dayFrom(c.patterns[0], day) }
	}
	var merged [13]Pattern // 0 is for leap months
	for _, p := range c.patterns {
		if p.EveryDay() {
			p.Days = dayField.all()
		}
		for month := range merged {
			if p.Months == monthField.all() || p.Months.Has(month) {
				merged[month].addDays(p)
			}
		}
	}
	return func(day int) int {
		for giveUp := min(day+horizon, noDay); day < giveUp; {
			m := c.monthOf(day)
			p := merged[m.Number]
			if m.Leap {
				p = merged[0]
			}
			if days := c.daysIn(p, m).from(day - m.First + 1); days != 0 && !p.EveryDay() {
				return m.First + days.lowest() - 1
			}
			day = m.First + m.Days
		}
		return noDay
	}
}

// monthOf returns the month that holds a day, in the series' calendar.
func (c cronSeries) monthOf(day int) lunar.Month {
	if c.lunar {
		return lunar.MonthOf(day)
	}
	d := dateOfNumber(day)
	first := day - d.Day + 1
	return lunar.Month{Year: d.Year, Number: int(d.Month), First: first, Days: Date{d.Year, d.Month + 1, 1}.number() - first}
}

// daysIn returns the days of a month that the pattern matches.
func (c cronSeries) daysIn(p Pattern, m lunar.Month) Set {
	whole := field{min: 1, max: m.Days}.all()
	if c.working != nil {
		for day := 1; day <= m.Days; day++ {
			if !c.working.has(m.First + day - 1) {
				whole &^= SetOf(day)
			}
		}
	}
	if p.EveryDay() {
		return whole
	}
	days, count := p.Days, whole.Len()
	if p.LastDay || c.lunar && p.Days.Has(longLunarMonth) {
		days |= SetOf(count)
	}
	for back := p.BeforeLast; back != 0; back &= back - 1 {
		days |= SetOf(max(0, count-back.lowest()))
	}
	if c.working != nil {
		days = whole.nth(days)
	}
	if p.namesWeekdays() {
		opening := int(dateOfNumber(m.First).Weekday())
		firstSuch := func(weekday int) int { return (weekday-opening+7)%7 + 1 }
		for weekday := range 7 {
			if p.Weekdays.Has(weekday) {
				days |= SetOf(0, 7, 14, 21, 28) << firstSuch(weekday)
			}
		}
		for _, nth := range p.Nth {
			first := firstSuch(int(nth.Weekday))
			weeks := nth.N - 1
			if nth.N < 0 {
				weeks = (m.Days-first)/7 + nth.N + 1
			}
			days |= SetOf(max(0, first+7*weeks))
		}
	}
	return days & whole
}

// canMatch reports whether any month that the pattern names is ever long enough.
func (c cronSeries) canMatch(p Pattern) bool {
	if p.Days == 0 || p.LastDay || p.BeforeLast != 0 || p.namesWeekdays() {
		return true
	}
	longest := 29
	switch {
	case !c.lunar && p.Months&SetOf(1, 3, 5, 7, 8, 10, 12) != 0:
		longest = 31
	case c.lunar || p.Months != SetOf(2):
		longest = 30
	}
	return p.Days.lowest() <= longest
}
