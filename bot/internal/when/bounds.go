package when

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"tickler/scheduler/rule"
)

// maxCount is the largest n in "n times".
const maxCount = 1000

// normalizeBounds moves days and clocks between the points and the bounds. In "every
// day starting tomorrow at 9am", 9am is the time of the series and not of its start.
// In "every hour today", today is both bounds.
func (r *resolver) normalizeBounds() {
	rep := &r.repeat
	if !rep.named && !r.Bounded() {
		return
	}
	r.points = slices.Clone(r.points) // the Spec may be resolved again
	if rep.duration.workingDays > 0 { // "for the next 5 working days" is on those days only
		rep.named, rep.exceptHolidays = true, true
		rep.except = append(slices.Clip(rep.except), point{day: day{weekdays: weekend}})
	}
	if len(rep.windows) > 0 && (rep.step.elapsed == 0 || !r.isWindow()) {
		r.Question(Unstorable, "")
	}
	if !rep.named {
		r.normalizeOneOff()
	}
	if !rep.named {
		return
	}
	for i := range r.points {
		r.normalizePoint(&r.points[i])
	}
	r.points = slices.DeleteFunc(r.points, func(p point) bool { return p == point{} })
	if rep.step.elapsed > 0 {
		return
	}
	if rep.from.hasClock() && rep.until.hasClock() && (!rep.until.hasDay() || rep.daily) {
		rep.until.clock = clock{} // "every Monday from 9 to 10" is how long the thing takes
	}
	for _, bound := range []*point{&rep.from, &rep.until} {
		if bound.hasClock() && !r.HasHour() {
			r.points, bound.clock = append(r.points, point{clock: bound.clock}), clock{}
		}
	}
}

func (r *resolver) normalizePoint(p *point) {
	rep, d := &r.repeat, p.day
	if rep.step.elapsed > 0 && p.hasClock() && !rep.from.hasClock() {
		if !p.clock.hasHour && !rep.until.hasClock() {
			r.Question(NoClock, "") // "every hour in the morning" has no clear start and end
		}
		rep.from.clock, p.clock = p.clock, clock{}
	}
	switch {
	case !p.hasDay() || rep.step.months > 0 && !d.relative && d.year == 0 && !d.isPeriod():
	case d.weekdays != 0 && d.nth == 0 && d.number == 0 && (!d.period.isZero() || d.month != 0 || d.week != 0), d.isPeriod():
		// "every Monday in June", "every day next week"
		p.day = day{saidOn: d.saidOn, weekdays: d.weekdays}
		if d.weekdays == 0 {
			p.day = day{}
		}
		d.weekdays = 0
		if rep.step == oneYear {
			r.Question(NoDay, "")
		}
		rep.from.day, rep.until.day = d, d
	case d.relative || d.year != 0 || d.month != 0 && !rep.step.isZero() && rep.step.months == 0:
		// A whole date says when it starts, and for a step within a day, on which day it runs.
		if rep.from.day, p.day = d, (day{}); rep.step.elapsed > 0 && !rep.until.hasDay() && rep.duration.isZero() && rep.count == 0 {
			rep.until.day = d
		}
	}
}

// normalizeOneOff interprets bounds that were given without a repeat.
func (r *resolver) normalizeOneOff() {
	switch rep := &r.repeat; {
	case rep.from.hasDay() && rep.until.hasDay(), rep.duration.days > 1 && r.HasTime(), rep.until.hasDay() && r.HasHour() && !r.HasDay():
		rep.named = true // daily
	case rep.from != point{} && len(r.points) == 0:
		r.points = []point{rep.from}
	case rep.from != point{} && len(r.points) == 1 && !r.points[0].clashes(rep.from):
		r.points[0] = point{cmp.Or(r.points[0].day, rep.from.day), cmp.Or(rep.from.clock, r.points[0].clock)}
	case rep.duration.elapsed > 0 && len(r.points) == 0 && r.offset.isZero():
		r.offset = rep.duration // "an alarm for 15 minutes"
	case r.Bounded():
		r.Question(NoTime, "")
	}
	if from, until := r.repeat.from, r.repeat.until; !r.repeat.named && from.hasClock() && until.hasClock() {
		if pair, _ := inferHalves([]clock{from.clock, until.clock}); len(pair) == 2 && len(r.points) == 1 {
			r.points[0].clock = pair[0] // "from 2 to 4pm"
		}
	}
}

// applyBounds sets the schedule's start, end and skipped dates.
func (r *resolver) applyBounds() *Doubt {
	s, rep := &r.result.Schedule, r.repeat
	if rep.from.hasDay() {
		first, _, doubt := r.dateRange(rep.from.day)
		if doubt != nil {
			return doubt
		}
		s.Start.Date = first
	}
	if d := rep.until.day; rep.until.hasDay() {
		if !d.relative && d != rep.from.day && s.Start.Date.Compare(d.saidOn) > 0 {
			d.saidOn = s.Start.Date // "from Monday until Friday"
		} else if d != rep.from.day {
			d = d.asEnd()
		}
		_, last, doubt := r.dateRange(d)
		if doubt != nil {
			return doubt
		}
		s.Until = rule.Local{Date: last}
	}
	for i, p := range rep.except {
		if p.hasClock() {
			return newDoubt(Unstorable)
		}
		if p.day.isWeekday() {
			continue
		}
		first, last, doubt := r.exceptedDays(i)
		switch {
		case doubt != nil:
			return doubt
		case rep.beginsRange(i):
		case p.day.month == 0 && p.day.number != 0 && !p.day.endsRange: // "except the 5th" may be for every month
			return newDoubt(Unstorable)
		case p.day.endsRange || first.AddDays(31).Compare(last) < 0:
			s.Except.Ranges = append(slices.Clip(s.Except.Ranges), rule.Range{From: first, Until: last})
		default:
			for d := first; d.Compare(last) <= 0; d = d.AddDays(1) {
				s.Skip = append(s.Skip, d)
			}
		}
	}
	return nil
}

func (rep repeat) beginsRange(i int) bool {
	return i+1 < len(rep.except) && rep.except[i+1].day.endsRange
}

// exceptedDays are the first and last date of an exception, or of the range that it is an end of.
func (r *resolver) exceptedDays(i int) (first, last rule.Date, doubt *Doubt) {
	if r.repeat.beginsRange(i) {
		i++
	}
	until := r.repeat.except[i].day
	if !until.endsRange || i == 0 {
		return r.dateRange(until)
	}
	from := r.repeat.except[i-1].day
	from.month, until.month = cmp.Or(from.month, until.month), cmp.Or(until.month, from.month) // "2-13 August"
	if last, doubt = r.date(until); doubt != nil {
		return first, last, doubt
	}
	from.saidOn = last.AddMonths(-12).AddDays(1) // the range may have begun
	if first, doubt = r.date(from); doubt == nil && first.Compare(last) > 0 {
		doubt = newDoubt(Conflict)
	}
	return first, last, doubt
}

func (r *resolver) exceptWeekdays() (week weekdays) {
	for _, p := range r.repeat.except {
		if p.day.isWeekday() {
			week |= p.day.weekdays
		}
	}
	return week
}

// startAt starts the first day at a time of day, if a run would come before that.
func (r *resolver) startAt(c clock) {
	s := &r.result.Schedule
	first, _, ok := c.extent()
	whole := ruleOf(Planned(*s), r.Now)
	if run, _ := whole.Next(r.Now); ok && !run.IsZero() && run.Before(rule.Instant(s.Start.Date, first, whole.Zone())) {
		s.Start.Clock, s.Start.HasClock = first, true
	}
}

// endAt ends the last day at a time of day, if a run would come after that.
func (r *resolver) endAt(c clock) {
	s := &r.result.Schedule
	_, last, ok := c.extent()
	whole := ruleOf(Planned(*s), r.Now)
	if _, more := whole.Next(rule.Instant(s.Until.Date, last, whole.Zone())); ok && more {
		s.Until.Clock, s.Until.HasClock = last, true
	}
}

// finish turns "5 times" and "for 2 weeks" into an end, and makes sure that the
// series can be stored and fires at all.
func (r *resolver) finish() *Doubt {
	s, rep := &r.result.Schedule, r.repeat
	if rep.from.hasDay() && rep.from.hasClock() && rep.step.elapsed == 0 && len(s.Cron) > 0 {
		r.startAt(rep.from.clock)
	}
	if rep.until.hasDay() && rep.until.hasClock() && rep.step.elapsed == 0 {
		r.endAt(rep.until.clock)
	}
	stored, err := rule.New(*s, r.Now.Location(), r.Now)
	if err != nil {
		switch ruleErr, _ := errors.AsType[*rule.Error](err); {
		case rep.cron != "":
			return &Doubt{Reason: Unread, Words: rep.cron}
		case ruleErr != nil && ruleErr.Key == "cron":
			return newDoubt(Impossible)
		}
		return newDoubt(Conflict)
	}
	if rep.count = r.wantedRuns(); rep.count > maxCount {
		return newDoubt(Unstorable)
	}
	firings := stored.Upcoming(r.Now, max(rep.count, 1))
	switch {
	case len(firings) == 0 && s.Until.Date.IsZero():
		return newDoubt(Impossible)
	case len(firings) == 0:
		return newDoubt(Past)
	case rep.count > 0:
		s.Until = rule.LocalOf(stored.Occurrence(firings[len(firings)-1]))
	case rep.duration.isZero():
	case rep.step.elapsed > 0 && !r.isWindow() || rep.duration.elapsed > 0:
		s.Until = rule.LocalOf(rep.duration.after(stored.Occurrence(firings[0])).Add(-time.Minute))
	default:
		s.Until = rule.Local{Date: rep.duration.afterDate(rule.DateOf(stored.Occurrence(firings[0]))).AddDays(-1)}
	}
	if s.Until.Date.Year > maxYear {
		return newDoubt(Impossible)
	}
	r.result.NeedsZone = r.result.NeedsZone || r.zone == "" && s.Until != rule.Local{}
	return nil
}
