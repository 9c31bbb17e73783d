package rule

import "time"

// stepSeries is a first time and whole steps from it. Each step is counted from
// the first time, so that a short month or a clock change moves only itself.
type stepSeries struct {
	step Span
	// The origin as an instant, for elapsed steps, and as the clocks show it, for the others.
	origin int64
	local  Local
	// firstStep is 1 if the origin is not itself an occurrence.
	firstStep int
}

// newStepSeries counts from start if there is one, else from since. A start with
// no time of day is midnight for elapsed steps, and takes since's for the others.
func newStepSeries(step Span, start Local, since time.Time) stepSeries {
	if start.IsZero() {
		return stepSeries{step, since.Unix(), LocalOf(since), 1}
	}
	if !start.HasClock && !step.Elapsed() {
		start.Clock = ClockOf(since)
	}
	return stepSeries{step, Instant(start.Date, start.Clock, since.Location()).Unix(), start, 0}
}

func (s stepSeries) after(instant int64, zone *time.Location) int64 {
	// The estimate is never too high, and too low by two steps at most.
	n := max(s.firstStep, int((instant-s.origin)/s.meanSeconds())-1)
	for s.nth(n, zone) <= instant {
		n++
	}
	return min(s.nth(n, zone), never)
}

func (s stepSeries) nth(n int, zone *time.Location) int64 {
	if s.step.Elapsed() {
		return s.origin + int64(n)*s.meanSeconds()
	}
	return readingOf(s.step.addToDate(s.local.Date, n), s.local.Clock).in(zone).first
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
