package when

import (
	"cmp"
	"slices"
	"time"

	"tickler/scheduler/rule"
)

// byElapsed resolves a series with a step of minutes or hours.
func (r *resolver) byElapsed() *Doubt {
	step, s := r.repeat.step.approx(), &r.result.Schedule
	if step < time.Minute {
		return newDoubt(TooOften)
	}
	r.result.Period = rule.SpanOf(step)
	week, doubt := r.weekdaysOnly()
	if doubt != nil {
		return doubt
	}
	from, until, doubt := r.window()
	switch {
	case doubt != nil:
		return doubt
	case r.isWindow():
		return r.inWindow(from, until, week)
	}
	first := r.firstElapsedFiring(from)
	if r.repeat.until.hasClock() {
		end := r.instant(cmp.Or(s.Until.Date, rule.DateOf(first)), until)
		if end.Before(first) && s.Until.Date.IsZero() {
			end = r.instant(rule.DateOf(first).AddDays(1), until)
		}
		s.Until = rule.LocalOf(end)
	}
	if r.repeat.from.hasClock() || !s.Start.Date.IsZero() || !r.offset.isZero() {
		s.Start = rule.LocalOf(first)
	}
	// A series that depends only on the minute is the same in nearly every zone.
	r.result.NeedsZone = r.result.NeedsZone && (week != allWeek || s.Start != rule.Local{} || s.Until != rule.Local{})
	if step%time.Minute == 0 && (time.Hour%step == 0 || week != allWeek && dayLength%step == 0) {
		phase := time.Duration(first.Hour()*60+first.Minute()) * time.Minute % step
		return r.inWindow(rule.Clock{Minute: int(phase.Minutes())}, rule.Clock{Hour: 23, Minute: 59}, week)
	}
	if week != allWeek {
		return newDoubt(Unstorable)
	}
	s.Every, s.Start = r.result.Period, rule.LocalOf(first)
	return nil
}

// firstElapsedFiring is the first firing of a step that runs day and night.
func (r *resolver) firstElapsedFiring(from rule.Clock) time.Time {
	start := r.result.Schedule.Start.Date
	switch {
	case !r.offset.isZero():
		return r.offset.after(r.Now.Truncate(time.Minute))
	case r.mark != nil:
		return r.nextPastHour(r.mark.elapsed % time.Hour)
	case r.repeat.from.hasClock() && start.IsZero():
		return r.next(from)
	case r.repeat.from.hasClock() || start.Compare(r.today()) > 0:
		return r.instant(start, from)
	}
	return r.repeat.step.after(r.Now.Truncate(time.Minute))
}

// isWindow reports whether the hours of a step are limited on each day.
func (r *resolver) isWindow() bool {
	from, until := r.repeat.from, r.repeat.until
	return from.hasClock() && until.hasClock() && (!from.hasDay() || !until.hasDay())
}

// window resolves the clock times of the bounds. The end is the first candidate after
// the start, which makes "9 to 5" a working day.
func (r *resolver) window() (from, until rule.Clock, doubt *Doubt) {
	end := r.repeat.until.clock
	if from, doubt = r.windowStart(); doubt != nil || end == (clock{}) {
		return from, until, doubt
	}
	candidates := end.candidates()
	if !end.valid() || len(candidates) == 0 {
		return from, until, newDoubt(Impossible)
	}
	later := slices.IndexFunc(candidates, func(c rule.Clock) bool { return minutesOf(c) > minutesOf(from) })
	return from, candidates[max(later, 0)], nil
}

func (r *resolver) windowStart() (rule.Clock, *Doubt) {
	start, end, date := r.repeat.from.clock, r.repeat.until.clock, r.result.Schedule.Start.Date
	switch {
	case start == clock{} && date.Compare(r.today()) <= 0:
		return rule.ClockOf(r.Now), nil
	case start == clock{} && r.DefaultTime != nil:
		return *r.DefaultTime, nil
	case start == clock{}:
		return rule.Clock{}, newDoubt(NoClock)
	case end == clock{} && date.IsZero():
		t, doubt := r.resolvePoint(day{}, start)
		return rule.ClockOf(t), doubt
	case end != clock{}:
		if pair, _ := inferHalves([]clock{start, end}); len(pair) == 2 {
			start = pair[0]
		}
		// "From 7 to 7" starts in the morning.
		start.is24Hour = start.is24Hour || len(start.candidates()) == 2 && start.hour >= max(5, end.hour)
	}
	return r.resolveClock(start, r.today())
}

// inWindow fires at each step from the window's start, both ends included.
func (r *resolver) inWindow(from, until rule.Clock, week weekdays) *Doubt {
	step, end := r.repeat.step.approx(), minutesOf(until)
	if step%time.Minute != 0 {
		return newDoubt(Unstorable)
	}
	if end < minutesOf(from) {
		end += 24 * 60
	}
	var clocks []rule.Clock
	first := minutesOf(from)
	if r.mark != nil && r.isWindow() {
		first += (int(r.mark.elapsed.Minutes()) - from.Minute + 60) % 60
	}
	for m := first; m <= end; m += int(step.Minutes()) {
		clocks = append(clocks, rule.Clock{Hour: m / 60, Minute: m % 60})
	}
	return r.addCrons(oneWeek, []day{{weekdays: week}}, clocks)
}

// weekdaysOnly are the days of a series with a step of minutes or hours. Only days of
// the week can be stored.
func (r *resolver) weekdaysOnly() (weekdays, *Doubt) {
	var week weekdays
	for _, p := range r.points {
		if p.hasClock() || !p.day.isWeekday() {
			return 0, newDoubt(Unstorable)
		}
		week |= p.day.weekdays
	}
	return cmp.Or(week, allWeek) &^ r.exceptWeekdays(), nil
}

func minutesOf(c rule.Clock) int { return c.Hour*60 + c.Minute }
