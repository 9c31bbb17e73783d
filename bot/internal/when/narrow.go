package when

import (
	"cmp"
	"slices"
	"time"

	"tickler/scheduler/rule"
)

// narrows reports whether it only takes days or hours from a series, or moves it off weekends.
func (s Spec) narrows() bool {
	rep := s.repeat
	return len(s.points) == 0 && rep.step.isZero() && rep.cron == "" && !s.Shifted() && rep.from == point{} && !rep.hasEnd &&
		len(rep.except) == 0 && (rep.filters != filters{} || rep.quiet != nil || s.offDay != "")
}

// Narrowing is what "don't remind me between 10pm and 7am" asks for, if it is no more than such hours.
func (s Spec) Narrowing() (Spec, bool) {
	if rep := &s.repeat; rep.from.hasClock() && rep.until.hasClock() && !rep.from.hasDay() && !rep.until.hasDay() && len(rep.windows) == 0 {
		rep.quiet, rep.from, rep.until, rep.hasEnd = &[2]point{rep.from, rep.until}, point{}, point{}, false
	}
	return s, s.narrows()
}

// narrowed applies quiet hours and filters to a series that exists.
func (s Spec) narrowed(old rule.Schedule, at Setting) (Result, *Doubt) {
	s.zone = old.Zone
	r, doubt := s.resolver(at)
	if doubt = cmp.Or(s.doubt, doubt); doubt != nil || old.Once {
		return Result{}, cmp.Or(doubt, newDoubt(Unstorable))
	}
	r.result.Schedule, r.result.Period = old, old.Every
	if len(old.Cron) > 0 {
		r.result.Period = periodOf(old.Cron[0])
	}
	for _, step := range []func() *Doubt{r.leaveOutQuietHours, r.applyFilters, r.finish, r.checkResult} {
		if doubt := step(); doubt != nil {
			return Result{}, doubt
		}
	}
	return r.result, nil
}

// leaveOutQuietHours gives an interval that runs day and night the rest of the day as
// its window. Any other series loses the times that lie inside.
func (r *resolver) leaveOutQuietHours() *Doubt {
	from, until, ok := r.quietHours()
	s := &r.result.Schedule
	if !ok {
		return nil
	}
	if !s.Every.IsZero() && s.Every.Elapsed() {
		step := s.Every.Duration()
		if step >= dayLength || step%time.Minute != 0 {
			return newDoubt(Unstorable)
		}
		if rule.Instant(s.Start.Date, s.Start.Clock, r.Now.Location()).Sub(r.Now) <= step && s.Cycle.IsZero() {
			s.Start = rule.Local{} // it was only what the steps counted from
		}
		s.Every, s.Cron = rule.Span{}, combineFields(timeFields(withinDay(stepsBetween(until, from, step))), []string{"* * *"})
		return nil
	}
	times, _ := cronTimesOf(s.Cron) // they are those of a stored job
	var crons []string
	for dates, clocks := range times.byDates {
		if step, ok := allDayStep(clocks); ok {
			clocks = withinDay(stepsBetween(until, from, step))
		}
		crons = append(crons, combineFields(timeFields(r.withoutQuiet(clocks)), []string{dates})...)
	}
	if crons != nil { // else the check of the result names the run that was ruled out
		s.Cron = crons
	}
	return nil
}

// allDayStep is the step of times that are spread evenly round the clock. A few doses are no interval.
func allDayStep(clocks []rule.Clock) (time.Duration, bool) {
	const fewest = 6
	slices.SortFunc(clocks, byMinute)
	step := dayLength / time.Duration(len(clocks))
	return step, len(clocks) >= fewest && step%time.Minute == 0 && slices.Equal(clocks, stepsBetween(clocks[0], clocks[len(clocks)-1], step))
}

func withinDay(clocks []rule.Clock) []rule.Clock {
	for i := range clocks {
		clocks[i].Hour %= 24
	}
	return clocks
}
