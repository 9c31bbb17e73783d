package when

import (
	"cmp"
	"slices"
	"time"

	"tickler/scheduler/rule"
)

// This file changes an interval: its step, or the hours of the day in which it runs.

// shortestWindow is the fewest times of day that make an interval. Fewer are doses.
const shortestWindow = 4

// NamesWindow reports whether it names a first or a last hour for each day: "from 10 to 4", "until 3pm".
func (s Spec) NamesWindow() bool {
	isHour := func(p point) bool { return p.clock.hasHour && (!p.hasDay() || s.repeat.daily) }
	return isHour(s.repeat.from) || isHour(s.repeat.until)
}

// withStepOf makes a whole repeat of new hours for an interval. One that runs day and night needs both ends.
func (s Spec) withStepOf(old Old) Spec {
	step, windows := old.interval()
	hasEnds := s.repeat.from.hasClock() && s.repeat.until.hasClock() || len(windows) == 1
	if step > 0 && hasEnds && s.NamesWindow() && !s.Stepped() && !s.HasTime() {
		s.repeat.named, s.repeat.step = true, length{elapsed: step}
	}
	return s
}

// interval returns the step of a series that comes every so many hours or minutes, and else zero.
// It has no windows if it runs day and night.
func (old Old) interval() (step time.Duration, windows [][2]clock) {
	s := old.Schedule
	if !s.Every.IsZero() && s.Every.Elapsed() && s.Every.Duration() < dayLength && s.AfterDone.IsZero() {
		return s.Every.Duration(), nil
	}
	times, _ := cronTimesOf(s.Cron) // they are those of a stored job
	clocks := distinct(times.clocks)
	if _, _, weekly := SplitByWeekday(s, 0); !weekly || len(clocks) < shortestWindow || len(slices.Compact(times.dates)) > 1 {
		return 0, nil
	}
	if step, ok := allDayStep(clocks); ok {
		return step, nil
	}
	step, windows = time.Duration(byMinute(clocks[1], clocks[0]))*time.Minute, windowsOf(clocks)
	if len(windows) == 1 && !slices.Equal(clocks, stepsBetween(clocks[0], clocks[len(clocks)-1], step)) {
		return 0, nil
	}
	return step, windows
}

// passesOtherRuns reports whether it moves a named run of an interval past the next one. That
// is more likely a window: "change it from 10 to 4".
func (s Spec) passesOtherRuns(old Old, now time.Time) bool {
	to, ok := s.Clock()
	if step, _ := old.interval(); step == 0 || old.Around == nil || !ok || s.Dated() {
		return false
	}
	clocks := distinct(clocksOf(old.firings(now, sampleRuns)))
	from := clocks[nearest(clocks, *old.Around)]
	return slices.ContainsFunc(clocks, func(c rule.Clock) bool { return c != from && byMinute(c, from)*byMinute(c, to) <= 0 })
}

// keepWindow gives a new step the hours and the weekdays of the old one, as far as it has none of its own.
func (s *Spec) keepWindow(old Old, now time.Time) {
	crons, ok := cronTimesOf(old.Schedule.Cron)
	if s.repeat.step.elapsed == 0 || old.Schedule.Once || !ok || len(crons.clocks) == 0 {
		return
	}
	first, last := slices.MinFunc(crons.clocks, byMinute), slices.MaxFunc(crons.clocks, byMinute)
	allDay := first.Hour == 0 && last.Hour == 23
	// A few doses are no window, unless the new step only fills in between them.
	fillsIn := len(crons.clocks) == shortestWindow-1 && 2*s.repeat.step.elapsed < time.Duration(minutesOf(last)-minutesOf(first))*time.Minute
	switch rep, windows := &s.repeat, windowsOf(crons.clocks); {
	case allDay || len(crons.clocks) < shortestWindow && !fillsIn || rep.quiet != nil:
	case !rep.from.hasClock() && !rep.until.hasClock():
		rest := len(windows) - 1
		rep.windows, rep.from.clock, rep.until.clock, rep.daily = windows[:rest], windows[rest][0], windows[rest][1], true
	case s.NamesWindow() && len(windows) == 1:
		rep.from.clock, rep.until.clock, rep.daily = cmp.Or(rep.from.clock, windows[0][0]), cmp.Or(rep.until.clock, windows[0][1]), true
	}
	if week := cronWeekdays(old.Schedule.Cron); !s.HasDay() && week != 0 {
		s.points = append(s.points, point{day: day{saidOn: rule.DateOf(now), weekdays: week}})
	}
}

// windowsOf parts the times of an interval where it has a break. Uneven times are one window.
func windowsOf(clocks []rule.Clock) (windows [][2]clock) {
	clocks = distinct(clocks)
	whole := [][2]clock{{clockOf(clocks[0]), clockOf(clocks[len(clocks)-1])}}
	for first, i := 0, 1; i <= len(clocks); i++ {
		switch {
		case i < len(clocks) && byMinute(clocks[i], clocks[i-1]) == byMinute(clocks[1], clocks[0]):
		case i-first < 2:
			return whole
		default:
			windows, first = append(windows, [2]clock{clockOf(clocks[first]), clockOf(clocks[i-1])}), i
		}
	}
	return windows
}
