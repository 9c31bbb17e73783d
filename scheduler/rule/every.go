package rule

import "time"

// stepSeries is a first time and whole steps from it. Each step is counted from
// the first time, so that a short month or a clock change moves only itself.
type stepSeries struct {
	step     Span
	workdays workdays
	// The origin as an instant, for elapsed steps, and as the clocks show it, for the others.
	origin int64
	local  Local
	// firstStep is 1 if the origin is not itself an occurrence.
	firstStep int
}

// newStepSeries counts from start if there is one, else from since. A start with
// no time of day is midnight for elapsed steps, and takes since's for the others.
func newStepSeries(step Span, start Local, since time.Time, w workdays) stepSeries {
	if start.IsZero() {
		return stepSeries{step, w, since.Unix(), LocalOf(since), 1}
	}
	if !start.HasClock && !step.Elapsed() {
		start.Clock = ClockOf(since)
	}
	return stepSeries{step, w, Instant(start.Date, start.Clock, since.Location()).Unix(), start, 0}
}

// restarted counts afresh from a moment if that is exact, or else from the series' own time on its day.
func (s stepSeries) restarted(from time.Time, exact bool) stepSeries {
	if exact {
		return stepSeries{s.step, s.workdays, from.Unix(), LocalOf(from), 0}
	}
	return newStepSeries(s.step, Local{DateOf(from), s.local.Clock, true}, from, s.workdays)
}

func (s stepSeries) days(zone *time.Location) dayFinder { return daysByAsking(s, zone) }

func (s stepSeries) after(instant int64, zone *time.Location) int64 {
	// The estimate is never too high, and too low by two steps at most.
	passed := int((instant - s.origin) / s.meanSeconds())
	if s.step.Unit == WorkingDays {
		passed = (s.workdays.count(dayOf(instant, zone)) - s.workdays.count(s.local.Date.number())) / s.step.Count
	}
	n := max(s.firstStep, passed-1)
	for s.nth(n, zone) <= instant {
		n++
	}
	return min(s.nth(n, zone), never)
}

func (s stepSeries) nth(n int, zone *time.Location) int64 {
	if s.step.Elapsed() {
		return s.origin + int64(n)*s.meanSeconds()
	}
	return readingOf(s.workdays.addSpan(s.local.Date, s.step, n), s.local.Clock).in(zone).first
}

func (s stepSeries) meanSeconds() int64 {
	const gregorianYear = 31_556_952
	switch s.step.Unit {
	case Years:
		return int64(s.step.Count) * gregorianYear
	case Months:
		return int64(s.step.Count) * gregorianYear / 12
	default:
		return int64(s.step.Duration() / time.Second)
	}
}
