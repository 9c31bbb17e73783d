package when

import (
	"math"
	"time"

	"tickler/scheduler/rule"
)

const dayLength = 24 * time.Hour

// length is an amount of time. Months and days keep the clock time.
type length struct {
	months, days int
	elapsed      time.Duration
	// workingDays leave out the holidays of the region.
	workingDays int
	region      rule.Region
}

// in gives a length of working days its region.
func (l length) in(region rule.Region) length {
	if l.workingDays != 0 {
		l.region = region
	}
	return l
}

func (l length) isZero() bool { return l == length{} }

// plus adds an amount of a unit. What is left of a fraction goes to the next
// smaller field, so that half a year is six months and half a day twelve hours.
func (l length) plus(amount float64, unit length) length {
	months, rest := math.Modf(amount * float64(unit.months))
	days, rest := math.Modf(amount*float64(unit.days) + math.Round(rest*30))
	if unit.days > 1 { // a week and a half names no time of day
		rest = 0
	}
	elapsed := time.Duration(amount*float64(unit.elapsed) + rest*float64(dayLength))
	working := l.workingDays + int(math.Ceil(amount*float64(unit.workingDays)))
	return length{l.months + int(months), l.days + int(days), l.elapsed + elapsed.Round(time.Second), working, l.region}
}

func (l length) negated() length {
	return length{-l.months, -l.days, -l.elapsed, -l.workingDays, l.region}
}

// approx counts a month as 30 days and a day as 24 hours.
func (l length) approx() time.Duration {
	const maxDays = 100_000 // keeps clear of overflow
	return time.Duration(max(-maxDays, min(l.months*30+l.days+l.workingDays*7/5, maxDays)))*dayLength + l.elapsed
}

func (l length) afterDate(d rule.Date) rule.Date {
	return l.region.AddWorkingDays(d.AddMonths(l.months).AddDays(l.days), l.workingDays)
}

// after counts days as 24 hours each once hours or minutes are named too.
func (l length) after(t time.Time) time.Time {
	onCalendar, elapsed := l, length{}
	if l.elapsed != 0 {
		onCalendar, elapsed = length{months: l.months, workingDays: l.workingDays, region: l.region}, length{days: l.days, elapsed: l.elapsed}
	}
	if !onCalendar.isZero() { // else t may be in a repeated hour, which its clock time cannot tell
		t = rule.Instant(onCalendar.afterDate(rule.DateOf(t)), rule.ClockOf(t), t.Location())
	}
	return t.Add(elapsed.approx())
}

// span is the length in one unit, as CRON.md wants it.
func (l length) span() (rule.Span, bool) {
	switch {
	case l.workingDays != 0:
		return rule.Span{Count: l.workingDays, Unit: rule.WorkingDays}, l.months == 0 && l.days == 0 && l.elapsed == 0
	case l.months == 0 && l.elapsed != 0:
		return rule.SpanOf(l.approx()), true
	case l.months == 0 && l.days%7 == 0:
		return rule.Span{Count: l.days / 7, Unit: rule.Weeks}, true
	case l.months == 0:
		return rule.Span{Count: l.days, Unit: rule.Days}, true
	case l.months%12 == 0:
		return rule.Span{Count: l.months / 12, Unit: rule.Years}, l == length{months: l.months}
	}
	return rule.Span{Count: l.months, Unit: rule.Months}, l == length{months: l.months}
}

var (
	oneDay   = length{days: 1}
	oneWeek  = length{days: 7}
	oneMonth = length{months: 1}
	oneYear  = length{months: 12}
)

var unitLengths = map[rule.Unit]length{
	rule.Days: oneDay, rule.Weeks: oneWeek, rule.Months: oneMonth, rule.Years: oneYear, rule.WorkingDays: {workingDays: 1},
}
