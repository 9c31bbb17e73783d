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
	if r.isWindow() {
		return r.inWindows(week)
	}
	from, until, doubt := r.window(r.repeat.from.clock, r.repeat.until.clock)
	if doubt != nil {
		return doubt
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
	if step%time.Minute == 0 && (time.Hour%step == 0 && !r.repeat.fromDone || week != allWeek && dayLength%step == 0) {
		phase := time.Duration(first.Hour()*60+first.Minute()) * time.Minute % step
		return r.addCrons(oneWeek, []day{{weekdays: week}}, stepsBetween(rule.Clock{Minute: int(phase.Minutes())}, rule.Clock{Hour: 23, Minute: 59}, step))
	}
	s.Every, s.Start, s.Except.Weekdays = r.result.Period, rule.LocalOf(first), rule.Set(allWeek&^week)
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
	return from.hasClock() && until.hasClock() && (r.repeat.daily || !from.hasDay() || !until.hasDay())
}

// window resolves the clock times of the bounds. The end is the first candidate after
// the start, which makes "9 to 5" a working day.
func (r *resolver) window(start, end clock) (from, until rule.Clock, doubt *Doubt) {
	if from, doubt = r.windowStart(start, end); doubt != nil || end == (clock{}) {
		return from, until, doubt
	}
	candidates := end.candidates()
	if !end.valid() || len(candidates) == 0 {
		return from, until, newDoubt(Impossible)
	}
	later := slices.IndexFunc(candidates, func(c rule.Clock) bool { return minutesOf(c) > minutesOf(from) })
	return from, candidates[max(later, 0)], nil
}

func (r *resolver) windowStart(start, end clock) (rule.Clock, *Doubt) {
	date := r.result.Schedule.Start.Date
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

// inWindows fires at each step from the start of each window, both ends included.
func (r *resolver) inWindows(week weekdays) *Doubt {
	rep, step := r.repeat, r.repeat.step.approx()
	if step%time.Minute != 0 {
		return newDoubt(Unstorable)
	}
	var clocks []rule.Clock
	var lastEnd rule.Clock
	for i, w := range append(slices.Clip(rep.windows), [2]clock{rep.from.clock, rep.until.clock}) {
		starts := w[0].candidates()
		if later := slices.IndexFunc(starts, func(c rule.Clock) bool { return byMinute(c, lastEnd) >= 0 }); i > 0 && later >= 0 {
			w[0] = clockOf(starts[later]) // "8-11 and 5-8" goes on in the evening
		}
		from, until, doubt := r.window(w[0], w[1])
		if doubt != nil {
			return doubt
		}
		if lastEnd = until; r.mark != nil {
			from.Minute += (int(r.mark.elapsed.Minutes()) - from.Minute + 60) % 60
		}
		clocks = append(clocks, stepsBetween(from, until, step)...)
	}
	if _, _, quiet := r.quietHours(); quiet { // the rest of a Friday is not the start of Saturday
		clocks = r.withoutQuiet(withinDay(clocks))
	}
	if len(clocks) == 0 {
		return newDoubt(Conflict)
	}
	return r.addCrons(oneWeek, []day{{weekdays: week}}, clocks)
}

// stepsBetween includes both ends. Times after midnight have hours from 24 on.
func stepsBetween(from, until rule.Clock, step time.Duration) (clocks []rule.Clock) {
	end := minutesOf(until)
	if end < minutesOf(from) {
		end += 24 * 60
	}
	for m := minutesOf(from); m <= end; m += int(step.Minutes()) {
		clocks = append(clocks, rule.Clock{Hour: m / 60, Minute: m % 60})
	}
	return clocks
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
