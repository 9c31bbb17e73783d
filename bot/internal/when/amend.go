package when

import (
	"cmp"
	"slices"
	"time"

	"tickler/scheduler/rule"
)

// Amend merges the answer to a question into the Spec. What the answer does not mention is kept.
func (s Spec) Amend(answer Spec) Spec {
	if answer.region != "" && !answer.Repeats() && !answer.Bounded() && len(answer.points) == 0 {
		s.region = answer.region
		return s
	}
	s.hint = cmp.Or(answer.hint, s.hint)
	answer.hint = s.hint
	if answer.Exact() && (!s.Shifted() || answer.Repeats()) && !s.Repeats() {
		return answer
	}
	if s.settleWarningClock(answer) || s.settleDate(answer) {
		answer.points = nil
	}
	if s.repeat.hasEnd && s.repeat.until == (point{}) && len(answer.points) == 1 && !answer.Repeats() {
		answer.repeat.until, answer.points = answer.points[0], nil // "until when?"
	}
	if s.OpenEnded() && !s.Repeats() && len(s.points) == 0 && len(answer.points) == 1 && !answer.Repeats() && !answer.HasTime() {
		answer.repeat.from, answer.points = answer.points[0], nil // only a start was named, and this is another
	}
	if _, err := rule.LoadZone(s.zone); err != nil && answer.HasHour() && !s.theirs {
		s.zone = "" // a new time, in place of one in an unknown zone
	}
	if s.Exact() && !s.Repeats() {
		s.offset, s.mark = length{}, nil
	}
	if s.Repeats() && answer.Repeats() && answer.HasDay() {
		s.points = withoutDays(s.points)
	}
	s.repeat, s.workdays = s.repeat.amend(answer.repeat), s.amendWorkdays(answer.workdays)
	if !s.Repeats() && !answer.Bounded() && s.repeat.from == (point{}) {
		s.repeat = repeat{} // drop the bounds that had no series, which caused the question
	}
	if answer.Shifted() {
		s.warnings, s.alsoWarns, s.shift = answer.warnings, answer.alsoWarns, length{}
	}
	s.offset, s.mark, s.shift = cmp.Or(answer.offset, s.offset), cmp.Or(answer.mark, s.mark), cmp.Or(answer.shift, s.shift)
	s.calendar, s.zone = cmp.Or(answer.calendar, s.calendar), cmp.Or(answer.zone, s.zone)
	s.theirs = s.theirs || answer.theirs
	s.points, s.doubt = mergePoints(s.points, answer.points), answer.doubt
	if answer.HasDay() {
		s.event = nil
	}
	return s
}

// amend takes what an answer says of a series. Exceptions add up, and all else replaces.
func (rep repeat) amend(answer repeat) repeat {
	if answer.named {
		rep.named, rep.cron, rep.perPeriod, rep.step = true, answer.cron, answer.perPeriod, answer.step
		rep.wait, rep.fromDone = cmp.Or(answer.wait, rep.wait), rep.fromDone || answer.fromDone
	}
	rep.from, rep.until = cmp.Or(answer.from, rep.from), cmp.Or(answer.until, rep.until)
	rep.hasEnd, rep.inclusive = rep.hasEnd || answer.hasEnd, rep.inclusive || answer.inclusive
	if answer.from.hasClock() {
		rep.windows, rep.daily = answer.windows, answer.daily
	}
	rep.count, rep.duration = cmp.Or(answer.count, rep.count), cmp.Or(answer.duration, rep.duration)
	rep.except, rep.quiet = slices.Concat(rep.except, answer.except), cmp.Or(answer.quiet, rep.quiet)
	rep.filters = amendFilters(rep.filters, answer.filters)
	return rep
}

// settleDate answers "4 March or 3 April?", wherever that date stands. It reports
// whether the answer was a month or a day for it.
func (s *Spec) settleDate(answer Spec) bool {
	if len(answer.points) != 1 || answer.HasTime() || answer.Repeats() {
		return false
	}
	d, given := s.ambiguousDay(), answer.points[0].day
	switch {
	case d == nil:
		return false
	case !given.isPeriod():
		*d = given
	case given.month == 0:
		return false
	case given.month == d.month || given.month == d.number:
		d.number, d.month, d.swappable = d.number+d.month-given.month, given.month, false
	}
	return true // any other month leaves the question open
}

// ambiguousDay points into a copy of the days, at the first whose numbers can both be the month.
func (s *Spec) ambiguousDay() *day {
	s.points, s.repeat.except = slices.Clone(s.points), slices.Clone(s.repeat.except)
	days := []*day{&s.repeat.from.day, &s.repeat.until.day}
	for _, points := range [][]point{s.repeat.except, s.points} {
		for i := range points {
			days = append(days, &points[i].day)
		}
	}
	for _, d := range days {
		if d.swappable && max(d.month, d.number) <= 12 && d.month != d.number {
			return d
		}
	}
	if s.event == nil {
		return nil
	}
	s.event = new(*s.event)
	return s.event.ambiguousDay()
}

func withoutDays(points []point) []point {
	var clocks []point
	for _, p := range points {
		if p.hasClock() {
			clocks = append(clocks, point{clock: p.clock})
		}
	}
	return clocks
}

// mergePoints replaces the days or clocks of old with those that the answer has.
func mergePoints(old, answer []point) []point {
	given := Spec{points: answer}
	switch {
	case len(answer) == 0:
		return old
	case len(answer) > 1 && given.HasDay() && given.HasTime():
		return answer
	}
	before, after := flatten(old), flatten(answer)
	for i, d := range after.days {
		if len(before.days) == 0 {
			break
		}
		if was := before.days[0]; was.isPeriod() || was.weekdays.count() > 1 {
			after.days[i] = d.inherit(was) // "next week", "Tuesday"
		}
	}
	if len(after.days) == 0 {
		after.days = before.days
		for i := range after.days {
			// The question named the first such weekday after today.
			after.days[i].notToday = after.days[i].notToday || len(before.clocks) == 0
		}
	}
	switch {
	case len(after.clocks) == 0:
		after.clocks = before.clocks
	case len(before.clocks) == 1 && len(after.clocks) == 1:
		after.clocks[0] = before.clocks[0].merge(after.clocks[0])
	}
	var points []point
	for _, d := range after.days {
		points = append(points, point{day: d})
	}
	for _, c := range after.clocks {
		points = append(points, point{clock: c})
	}
	if len(points) == 2 && len(after.days) == 1 {
		return []point{{after.days[0], after.clocks[0]}}
	}
	return points
}

// merge combines an hour with the answer "pm", or "in the evening" with the answer "9".
func (c clock) merge(answer clock) clock {
	merged := answer
	switch {
	case answer.usual != 0:
	case !answer.hasHour && c.hasHour:
		merged = c
		if c.is24Hour && c.hour > 12 {
			merged.hour -= 12
		}
		merged.half, merged.inWords, merged.part = answer.half, answer.inWords, answer.part
	case !c.hasHour && answer.part == noPart:
		merged.part = c.part
	}
	if len(merged.candidates()) == 0 {
		return answer
	}
	return merged
}

// flatten lists all the days and all the clocks of the points.
func flatten(points []point) (all clause) {
	some := clauses(points)
	if len(some) == 1 {
		return some[0]
	}
	for _, c := range some {
		all.days, all.clocks = append(all.days, c.days...), append(all.clocks, c.clocks...)
	}
	return all
}

// Choose amends the Spec with one of the options that a Doubt offered.
func (s Spec) Choose(doubt Doubt, option time.Time) Spec {
	p := point{day: dayOf(rule.DateOf(option)), clock: clockOf(rule.ClockOf(option))}
	switch doubt.Reason {
	case WhichHalf:
		p.day = day{}
	case WhichDate:
		p = point{day: day{month: int(option.Month())}}
	}
	return s.Amend(Spec{points: []point{p}})
}

// InZone is the answer to the question which zone was meant.
func InZone(name string) Spec { return Spec{zone: name} }
