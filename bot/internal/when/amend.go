package when

import (
	"cmp"
	"slices"
	"time"

	"tickler/scheduler/rule"
)

// Amend merges the answer to a question into the Spec. What the answer does not mention is kept.
func (s Spec) Amend(answer Spec) Spec {
	s.hint = cmp.Or(answer.hint, s.hint)
	answer.hint = s.hint
	if answer.Exact() && (!s.Shifted() || answer.Repeats()) && !s.Repeats() {
		return answer
	}
	if s.repeat.hasEnd && s.repeat.until == (point{}) && len(answer.points) == 1 && !answer.Repeats() {
		answer.repeat.until, answer.points = answer.points[0], nil // "until when?"
	}
	if _, err := rule.LoadZone(s.zone); err != nil && answer.HasHour() {
		s.zone = "" // a new time, in place of one in an unknown zone
	}
	if s.Exact() && !s.Repeats() {
		s.offset, s.mark = length{}, nil
	}
	if answer.Repeats() {
		if s.Repeats() && answer.HasDay() {
			s.points = withoutDays(s.points)
		}
		s.repeat.named, s.repeat.cron, s.repeat.perPeriod = true, answer.repeat.cron, answer.repeat.perPeriod
		s.repeat.step = answer.repeat.step
	}
	rep, more := &s.repeat, answer.repeat
	rep.from, rep.until = cmp.Or(more.from, rep.from), cmp.Or(more.until, rep.until)
	rep.count, rep.duration = cmp.Or(more.count, rep.count), cmp.Or(more.duration, rep.duration)
	if !s.Repeats() && !answer.Bounded() && rep.from == (point{}) {
		s.repeat = repeat{} // drop the bounds that had no series, which caused the question
	}
	s.offset, s.shift = cmp.Or(answer.offset, s.offset), cmp.Or(answer.shift, s.shift)
	s.calendar, s.zone = cmp.Or(answer.calendar, s.calendar), cmp.Or(answer.zone, s.zone)
	s.points, s.doubt = mergePoints(s.points, answer.points), answer.doubt
	if answer.HasDay() {
		s.event = nil
	}
	return s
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
		switch was := before.days[0]; {
		case was.isPeriod() || was.weekdays.count() > 1:
			after.days[i] = d.inherit(was) // "next week", "Tuesday"
		case was.swappable && d.isPeriod() && d.month != 0: // "3/4", "March"
			after.days[i].number, after.days[i].year = was.number+was.month-d.month, was.year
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
	case !answer.hasHour && c.hasHour:
		merged = c
		if c.is24Hour && c.hour > 12 {
			merged.hour -= 12
		}
		merged.half, merged.part = answer.half, answer.part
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
	for _, c := range clauses(points) {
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
		p.clock, p.day.year = clock{}, 0
		p.day.saidOn = s.points[slices.IndexFunc(s.points, point.hasDay)].day.saidOn
	}
	return s.Amend(Spec{points: []point{p}})
}
