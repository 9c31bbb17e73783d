package when

import (
	"slices"
	"time"

	"tickler/scheduler/rule"
)

// runsChecked is how many runs of a result are looked at, at most.
const runsChecked = 400

// checkResult holds the schedule to what was asked for, however that was worded and
// however it was worked out. A schedule that fails is asked about.
func (r *resolver) checkResult() *Doubt {
	rep := r.repeat
	if len(rep.except) == 0 && rep.quiet == nil && r.wantedRuns() == 0 {
		return nil
	}
	runs := ruleOf(r.result.Schedule, r.Now).Upcoming(r.Now, max(runsChecked, r.wantedRuns()+1))
	switch {
	case slices.ContainsFunc(runs, r.isExcluded):
		return newDoubt(Excluded, runs[slices.IndexFunc(runs, r.isExcluded)])
	case r.wantedRuns() > 0 && len(runs) != r.wantedRuns():
		return newDoubt(WrongCount)
	}
	return nil
}

// wantedRuns is the 5 of "5 times", or the 21 of "3 times a day for 7 days". It is 0 if no count was asked for.
func (s *Spec) wantedRuns() int {
	rep := s.repeat
	if rep.count == 0 && rep.perPeriod > 1 && rep.step == oneDay && rep.duration == (length{days: rep.duration.days}) && len(rep.except) == 0 {
		return rep.perPeriod * rep.duration.days
	}
	return rep.count
}

// isExcluded says that a run lies on a day or inside a window that was ruled out.
func (r *resolver) isExcluded(run time.Time) bool {
	run = run.In(r.Now.Location())
	for i, p := range r.repeat.except {
		first, last, doubt := r.exceptedDays(i)
		if date := rule.DateOf(run); p.day.isWeekday() && p.day.weekdays.has(run.Weekday()) && !r.Shifted() ||
			!p.day.isWeekday() && doubt == nil && date.Compare(first) >= 0 && date.Compare(last) <= 0 {
			return true
		}
	}
	return r.isQuiet(rule.ClockOf(run))
}

// withoutQuiet takes the quiet hours out of some times of day. A short break from one of
// them to the next, as in "every hour except 12-13", takes the one at its start.
func (r *resolver) withoutQuiet(clocks []rule.Clock) []rule.Clock {
	const longestBreak = 2 * 60 // minutes
	from, until, ok := r.quietHours()
	length := byMinute(until, from)
	if ok && length > 0 && length <= longestBreak && slices.Contains(clocks, until) && !slices.ContainsFunc(clocks, r.isQuiet) {
		return slices.DeleteFunc(clocks, func(c rule.Clock) bool { return c == from })
	}
	return slices.DeleteFunc(clocks, r.isQuiet)
}

// isQuiet says that a time of day lies inside the quiet hours. Their ends do not.
func (r *resolver) isQuiet(clock rule.Clock) bool {
	from, until, ok := r.quietHours()
	sinceStart := func(c rule.Clock) int { return (minutesOf(c) - minutesOf(from) + 24*60) % (24 * 60) }
	at := sinceStart(clock)
	return ok && at > 0 && at < sinceStart(until)
}

// quietHours reads "not between 10 and 7", where an open hour is taken to be at night.
func (r *resolver) quietHours() (from, until rule.Clock, ok bool) {
	if r.repeat.quiet == nil {
		return from, until, false
	}
	starts, ends := r.repeat.quiet[0].clock.candidates(), r.repeat.quiet[1].clock.candidates()
	if !r.repeat.quiet[0].hasClock() || !r.repeat.quiet[1].hasClock() || len(starts) == 0 || len(ends) == 0 {
		return from, until, false
	}
	from, until = starts[len(starts)-1], ends[0]
	if later := ends[len(ends)-1]; from.Hour < 18 && minutesOf(until) <= minutesOf(from) { // "from 12 to 2"
		until = later
	}
	from.Hour, until.Hour = from.Hour%24, until.Hour%24
	return from, until, true
}

// avoidQuietHours makes the rest of the day the window of a step that has none.
func (r *resolver) avoidQuietHours() {
	rep := &r.repeat
	if from, until, ok := r.quietHours(); ok && rep.step.elapsed > 0 && !rep.from.hasClock() && !rep.until.hasClock() {
		rep.from.clock, rep.until.clock, rep.daily = clockOf(until), clockOf(from), true
	}
}
