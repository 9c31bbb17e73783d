package when

import (
	"cmp"
	"slices"
	"time"

	"tickler/scheduler/rule"
)

// This file completes the time of one of several requests in a message.

// overnight is the longest gap across which an earlier hour is on the next date: "at 11pm, and at 6".
const overnight = 9 * time.Hour

// Thereafter makes its length count from the request before it.
func (s *Spec) Thereafter() { s.thereafter = true }

// Lags reports whether it is no more than a length from the request before it: "an hour later".
func (s Spec) Lags() bool {
	return !s.Repeats() && (s.thereafter && (s.HasDay() || !s.offset.isZero()) || s.Shifted() && len(s.points) == 0)
}

// Under adds what a heading says and the Spec does not.
func (s Spec) Under(heading Spec) Spec {
	if heading.IsZero() || s.Exact() && !s.Repeats() {
		return s
	}
	s = s.startOfRange()
	given := flatten(heading.points)
	if !s.HasDay() && (!s.Repeats() || s.Exact()) {
		s = s.withDays(given.days)
		if !s.Repeats() && !s.Bounded() {
			s.repeat, s.workdays = heading.repeat, s.amendWorkdays(heading.workdays)
		}
	}
	if len(given.days) == 1 && given.days[0].isPeriod() {
		s = s.inPeriod(given.days[0])
	}
	s.points = slices.Clone(s.points)
	switch {
	case len(given.clocks) != 1:
	case !s.HasTime():
		s.points = append(s.points, point{clock: given.clocks[0]})
	default: // "tomorrow evening:"
		for i, p := range s.points {
			if p.clock.isAmbiguous() {
				s.points[i].clock = given.clocks[0].merge(p.clock)
			}
		}
	}
	if !s.Shifted() {
		s.shift, s.warnings, s.alsoWarns = heading.shift, heading.warnings, heading.alsoWarns
	}
	s.calendar, s.zone, s.doubt = cmp.Or(s.calendar, heading.calendar), cmp.Or(s.zone, heading.zone), cmp.Or(s.doubt, heading.doubt)
	return s
}

// startOfRange makes "9:00-9:30" its first time, unless it repeats.
func (s Spec) startOfRange() Spec {
	r := resolver{Spec: s}
	if r.normalizeBounds(); r.repeat.named || !s.repeat.from.hasClock() || r.doubt != nil {
		return s
	}
	r.repeat = repeat{}
	return r.Spec
}

// withDays puts days in the place of its own.
func (s Spec) withDays(days []day) Spec {
	clocks := withoutDays(s.points)
	s.points = nil
	for _, d := range days {
		s.points = append(s.points, point{day: d})
	}
	s.points = append(s.points, clocks...)
	return s
}

// inPeriod gives its days the week, month and year of another day, where they name none.
func (s Spec) inPeriod(other day) Spec {
	s.points = slices.Clone(s.points)
	for i, p := range s.points {
		d := &s.points[i].day
		switch {
		case !p.hasDay() || s.Repeats():
			continue
		case d.swappable && other.isPeriod() && (d.month == other.month || d.number == other.month): // "3/4" under "April"
			d.number, d.month, d.swappable = d.number+d.month-other.month, other.month, false
		case d.isWeekday() && other.isPeriod():
			d.month = other.month
		}
		*d = d.inherit(other)
	}
	return s
}

// InPeriodOf is for the second day of "on 5 April ... and on the 8th ...".
func (s Spec) InPeriodOf(before Spec) Spec {
	own, days := flatten(s.points).days, flatten(before.points).days
	if len(own) == 0 || len(days) == 0 || before.Repeats() {
		return s
	}
	d, last := own[0], days[len(days)-1]
	s.hint.memorial = s.hint.memorial || before.Lunar() // the calendar may be the same
	switch {
	case last.period == oneMonth && d.number == 0:
		return s
	case d.isWeekday() && last.isWeekday() && (d.weekdays.first()+6)%7 > (last.weekdays.first()+6)%7: // the third of "Monday, Tuesday, Wednesday" is not today
		s.points = slices.Clone(s.points)
		s.points[slices.IndexFunc(s.points, point.hasDay)].day.notToday = true
		return s
	case d.number != 0 && d.month == 0 && (d.number < last.number || last.swappable): // it may be in another month
		s.Question(NoDay, "")
		return s
	}
	last.year = 0
	return s.inPeriod(last)
}

// After completes it by the request before it. It takes that one's days, and an
// hour with no am or pm is the next one after that one's.
func (s Spec) After(before Spec, at Setting) Spec {
	switch s, before = s.startOfRange(), before.startOfRange(); {
	case s.Lags() && s.HasDay(): // "2 days later", on a line of its own
		s.Question(NoDay, "")
		return s
	case s.Lags():
		before.shift, before.warnings, before.alsoWarns = before.shift.plus(1, s.offset).plus(1, s.shift), s.warnings, false
		return before
	case s.Exact() || before.Exact():
		return s
	case s.zone == "":
		s.zone = before.zone
	}
	if before.Repeats() {
		if !s.Repeats() {
			s = s.Under(Spec{repeat: before.repeat, workdays: before.workdays, calendar: before.calendar}.withDays(flatten(before.points).days))
		}
		if last, ok := before.Clock(); ok {
			s, _ = s.laterThan(last)
		}
		return s
	}
	return s.afterOneOff(before, at)
}

func (s Spec) afterOneOff(before Spec, at Setting) Spec {
	r, doubt := before.resolver(at)
	r.shift = length{}
	var times []time.Time
	if doubt = cmp.Or(doubt, before.doubt); doubt == nil {
		times, doubt = r.oneOffTimes()
	}
	own := flatten(s.points)
	dated := slices.ContainsFunc(own.days, func(d day) bool { return !d.isPeriod() }) // by a heading
	if doubt != nil {
		return s.afterUnclear(before, doubt.Reason, dated)
	}
	last := slices.MaxFunc(times, time.Time.Compare)
	s, nextDate := s.laterThan(rule.ClockOf(last))
	if dated {
		return s
	}
	if c, ok := s.Clock(); ok && !before.HasDay() && !r.instant(rule.DateOf(last), c).After(r.Now) {
		nextDate = true
	}
	var days []day
	for _, t := range times {
		date := rule.DateOf(t)
		if nextDate {
			date = date.AddDays(1)
		}
		days = append(days, dayOf(date))
	}
	s.calendar = gregorian
	return s.withDays(slices.Compact(days))
}

// afterUnclear takes the days of a request that needs a question, and waits for its answer where that matters.
func (s Spec) afterUnclear(before Spec, reason Reason, dated bool) Spec {
	if !dated {
		s = s.withDays(flatten(before.points).days)
		s.calendar, s.hint.memorial = cmp.Or(s.calendar, before.calendar), before.hint.memorial
	}
	switch aboutClock := reason == WhichHalf || reason == NoClock; {
	case !aboutClock && !s.HasDay():
		s.Question(NoDay, "")
	case reason == WhichHalf && slices.ContainsFunc(flatten(s.points).clocks, clock.isAmbiguous):
		s.Question(NoClock, "")
	}
	return s
}

// laterThan makes its one clock time the first that it can be from another on, and
// reports whether that is on the next date. If neither is near, it stays as it is.
func (s Spec) laterThan(last rule.Clock) (later Spec, nextDate bool) {
	clocks := flatten(s.points).clocks
	if len(clocks) != 1 || s.Shifted() {
		return s, false
	}
	candidates, _ := (&resolver{Spec: s}).hintedCandidates(clocks[0])
	i := slices.IndexFunc(candidates, func(c rule.Clock) bool { return minutesOf(c) >= minutesOf(last) })
	if i < 0 && len(candidates) > 0 && minutesOf(candidates[0])+24*60-minutesOf(last) <= int(overnight.Minutes()) {
		i, nextDate = 0, true
	}
	if i >= 0 && len(candidates) > 1 {
		s.points = slices.Clone(s.points)
		s.points[slices.IndexFunc(s.points, point.hasClock)].clock = clockOf(candidates[i])
	}
	return s, nextDate
}
