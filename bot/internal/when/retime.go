package when

import (
	"cmp"
	"slices"
	"time"

	"tickler/scheduler/rule"
)

const (
	// maxListed is the most times that CRON.md holds for a one-off.
	maxListed = 1000
	// sampleRuns is how many runs of a series are looked at to learn its times of day.
	sampleRuns = 64
)

// Old is the schedule that a change is applied to.
type Old struct {
	Schedule rule.Schedule
	// Next is its next firing; zero if it has none.
	Next time.Time
	// Around picks one of its times of day, if it has several.
	Around *rule.Clock
	// Warning picks one of its warnings.
	Warning *Spec
}

// Retime applies it to a schedule. What it does not mention is kept. If the schedule has
// warnings, a new time is that of their event.
func (s Spec) Retime(old Old, at Setting) (Result, *Doubt) {
	was := old.Schedule
	if !old.Next.IsZero() {
		s = s.withoutSameTime()
	}
	if result, doubt, ok := s.retimeLeads(old, at); ok && !old.Next.IsZero() {
		return result, doubt
	}
	result, doubt := s.retime(old.events(at.Now), at)
	if doubt == nil && !old.Next.IsZero() {
		doubt = s.carryOver(was, &result.Schedule, at)
	}
	return result, doubt
}

// withoutSameTime leaves "Thursday" of "Thursday at the same time", and makes "same time
// next week" a week later than it was.
func (s Spec) withoutSameTime() Spec {
	var rest []point
	for _, p := range s.points {
		if p.clock.same {
			p.clock = clock{}
			if d := p.day; d.relative && d.period.isZero() && (d.ahead.months > 0 || d.ahead == length{days: 7}) {
				s.shift, p.day = d.ahead, day{}
			}
		}
		if p != (point{}) {
			rest = append(rest, p)
		}
	}
	s.points = rest
	return s
}

func (s Spec) retime(old Old, at Setting) (Result, *Doubt) {
	if old.Schedule.Once && s.HasDay() && !s.Repeats() { // "Thursday, not Wednesday"
		s.repeat.except = nil
	}
	switch {
	case s.repeat.extends:
		return s.extended(old, at)
	case s.narrows():
		return s.narrowed(old.Schedule, at)
	case s.repeat.quiet != nil && !s.Repeats(): // quiet hours beside a new time or day
		return Result{}, newDoubt(Unstorable)
	}
	if old.Next.IsZero() || s.IsZero() {
		return s.Resolve(at)
	}
	old.Next = old.Next.In(at.Now.Location())
	if zone, err := rule.LoadZone(old.Schedule.Zone); err == nil && !old.Schedule.Once && s.zone == "" {
		s.zone, old.Next = old.Schedule.Zone, old.Next.In(zone)
	}
	// An hour with no am or pm is the one nearer to the old time. One that is written as
	// a morning's must be close to it: from 15:00, "8 Uhr" is not 20:00.
	near, reach := *cmp.Or(old.Around, new(rule.ClockOf(old.Next))), 5
	if slices.ContainsFunc(s.points, func(p point) bool { return p.clock.early }) {
		reach = 3
	}
	s = s.withHourOf(near)
	mayBeLunar := s.hint.memorial
	s.hint = hint{earliest: near.Hour - reach, latest: near.Hour + reach}
	if !s.shift.isZero() && len(s.points) == 0 && !s.Repeats() {
		s, old.Around = s.applyShift(old), new(rule.ClockOf(old.Next))
	}
	switch {
	case s.Repeats() && !s.Stepped() && !s.HasTime() && s.Weekdays() != 0 && len(old.Schedule.Cron) > 0 && old.clocks(at.Now) == nil:
		return s.retimeSeries(old, at) // "weekdays only", of one that comes every hour
	case s.Repeats():
		return s.asSeries(old, mayBeLunar, at)
	case s.Exact():
		return s.Resolve(at)
	case old.Schedule.Once:
		return s.retimeOneOff(old, at)
	}
	return s.retimeSeries(old, at)
}

// withHourOf gives a bare "pm" the old hour and minute.
func (s Spec) withHourOf(old rule.Clock) Spec {
	if len(s.points) != 1 {
		return s
	}
	if p := s.points[0]; p.clock.half != 0 && p.clock == (clock{half: p.clock.half, inWords: p.clock.inWords}) {
		p.clock.hasHour, p.clock.hour, p.clock.minute = true, cmp.Or(old.Hour%12, 12), old.Minute
		s.points = []point{p}
	}
	return s
}

// applyShift turns "an hour later" into a time.
func (s Spec) applyShift(old Old) Spec {
	from := old.Next
	to := s.shift.after(from)
	s.shift, s.points = length{}, []point{{clock: clockOf(rule.ClockOf(to))}}
	if old.Schedule.Once || rule.DateOf(to) != rule.DateOf(from) {
		s.points[0].day = dayOf(rule.DateOf(to))
	}
	return s
}

// retimeOneOff moves all its times to a new day, or to a new time: all if they
// share one, and else the nearest.
func (s Spec) retimeOneOff(old Old, at Setting) (Result, *Doubt) {
	times := old.firings(at.Now, maxListed)
	only := -1
	if c, ok := s.Clock(); len(times) > 1 && s.HasTime() {
		if !ok {
			times = times[:1] // a whole new list of times
		}
		if clocks := clocksOf(times); !ok || len(slices.Compact(slices.Clone(clocks))) > 1 {
			only = nearest(clocks, *cmp.Or(old.Around, &c))
		}
	}
	s.points = slices.Clone(s.points)
	for i := range s.points { // "the 22nd" is the one nearest to the old date
		if d, from := &s.points[i].day, rule.DateOf(old.Next).AddDays(-15); d.number != 0 && *d == (day{saidOn: d.saidOn, number: d.number}) && from.Compare(d.saidOn) > 0 {
			d.saidOn = from
		}
	}
	var points []point
	for i, t := range times {
		was := []point{{dayOf(rule.DateOf(t)), clockOf(rule.ClockOf(t))}}
		if only < 0 || i == only {
			if s.HasTime() && !s.HasHour() && !s.keepsHour(t.Hour()) {
				was[0].clock = clock{} // "to the evening" is a time of its own
			}
			was = mergePoints(was, s.points)
		}
		points = append(points, was...)
	}
	s.points = points
	return s.Resolve(at)
}

// keepsHour says that only the day is new, since an old hour lies in the part of it that is named: "Monday morning".
func (s Spec) keepsHour(hour int) bool {
	return s.HasDay() && !slices.ContainsFunc(s.points, func(p point) bool {
		return p.clock.usual != 0 || hour < dayParts[p.clock.part].earliest || hour > dayParts[p.clock.part].latest
	})
}

// firings are its next one, and up to n after that.
func (old Old) firings(now time.Time, n int) []time.Time {
	times := []time.Time{old.Next}
	if stored, err := rule.New(old.Schedule, now.Location(), now); err == nil {
		for _, t := range stored.Upcoming(old.Next, n) {
			times = append(times, t.In(old.Next.Location()))
		}
	}
	return times
}

// asSeries gives it a new repeat, with the old times of day, end and exceptions.
func (s Spec) asSeries(old Old, mayBeLunar bool, at Setting) (Result, *Doubt) {
	s.points = slices.Clone(s.points)
	s.keepCountingFromDone(old.Schedule)
	if step := s.repeat.step; !s.HasDay() && !s.repeat.fromDone && step.approx() > dayLength && step.elapsed == 0 {
		// "Make it yearly" is on the day that it has now.
		d := dayOf(rule.DateOf(old.Next))
		switch l, week := d.saidOn.Lunar(), old.weekdays(); {
		case step.months == 0 && step.days%7 == 0 && week.count() > 1 && (step != oneWeek || !old.Schedule.Cycle.IsZero()):
			d = day{saidOn: d.saidOn, weekdays: week} // "make it fortnightly" keeps both Tuesday and Friday
		case step.months == 0:
			s.repeat.from.day, d = cmp.Or(s.repeat.from.day, d), day{}
		case s.calendar == unspecified && mayBeLunar:
			return Result{}, newDoubt(WhichCalendar)
		case s.calendar == lunar:
			d.month, d.number = l.Month, l.Day
		}
		if d.year = 0; step != oneYear {
			d.month = 0
		}
		s.points = append(s.points, point{day: d})
	}
	said := s
	s.keepWindow(old, at.Now)
	if !s.HasTime() {
		for _, c := range old.clocks(at.Now) {
			s.points = append(s.points, point{clock: clockOf(c)})
		}
	}
	result, doubt := s.Resolve(at)
	if doubt != nil || old.Schedule.Once {
		return result, doubt
	}
	kept, was := &result.Schedule, old.Schedule
	kept.Until, kept.PausedUntil = cmp.Or(kept.Until, was.Until), was.PausedUntil
	kept.Skip, kept.TurnLengths = append(kept.Skip, was.Skip...), was.TurnLengths
	if !kept.AfterDone.IsZero() {
		kept.Done = was.Done
	}
	r := resolver{Spec: said, Setting: at, result: result}
	doubt = r.keepFilters(was)
	r.Spec = Spec{}
	return r.result, cmp.Or(doubt, r.finish())
}

// weekdays are those that its cron names.
func (old Old) weekdays() (week weekdays) {
	for _, cron := range old.Schedule.Cron {
		p, _ := rule.ParseCron(cron) // it is that of a stored job
		week |= weekdays(p.Weekdays)
	}
	return week
}

// clocks are the times of day that it fires at, unless it fires all day long.
func (old Old) clocks(now time.Time) []rule.Clock {
	const maxPerDay = 6
	clocks := clocksOf(old.firings(now, sampleRuns))
	slices.SortFunc(clocks, byMinute)
	if clocks = slices.Compact(clocks); len(clocks) > maxPerDay {
		return nil
	}
	return clocks
}

func clocksOf(times []time.Time) []rule.Clock {
	clocks := make([]rule.Clock, len(times))
	for i, t := range times {
		clocks[i] = rule.Clock{Hour: t.Hour(), Minute: t.Minute()}
	}
	return clocks
}

func nearest(clocks []rule.Clock, to rule.Clock) int {
	distance := func(c rule.Clock) int { return max(minutesOf(c)-minutesOf(to), minutesOf(to)-minutesOf(c)) }
	return slices.Index(clocks, slices.MinFunc(clocks, func(a, b rule.Clock) int { return distance(a) - distance(b) }))
}

// retimeSeries changes the clock times, days or end of a series.
func (s Spec) retimeSeries(old Old, at Setting) (Result, *Doubt) {
	r, doubt := s.resolver(at)
	if doubt = cmp.Or(s.doubt, doubt); doubt != nil {
		return Result{}, doubt
	}
	r.result.Schedule = old.Schedule
	r.result.Schedule.Skip = slices.Clip(old.Schedule.Skip)
	if from := s.repeat.from; from.hasDay() && from.clock.hasHour && !s.HasTime() && !s.repeat.until.hasClock() { // "starting Monday at 9"
		s.points = append(slices.Clip(s.points), point{clock: from.clock})
	}
	given := flatten(s.points)
	if until := s.repeat.until; until.hasClock() && !until.hasDay() && len(given.clocks) == 0 {
		return Result{}, newDoubt(Unstorable) // a window needs its step: "every hour until 3pm"
	}
	if len(given.clocks) > 0 && r.zone != "" && r.zone != cmp.Or(old.Schedule.Zone, at.Now.Location().String()) {
		if len(given.clocks) == 1 && len(old.clocks(at.Now)) != 1 {
			return Result{}, newDoubt(Unstorable) // its other times of day would move too
		}
		r.result.Schedule.Zone = r.zone
	}
	clocks := []rule.Clock{rule.ClockOf(old.Next)}
	if len(given.clocks) > 0 {
		if clocks, doubt = r.seriesClocks(given.clocks); doubt != nil {
			return Result{}, doubt
		}
	}
	if doubt = r.applyBounds(); doubt != nil {
		return Result{}, doubt
	}
	switch {
	case len(s.points) == 0:
		r.result.Schedule.Except.Weekdays |= rule.Set(r.exceptWeekdays())
	case len(old.Schedule.Cron) > 0:
		if s := &r.result.Schedule; s.Start == old.Schedule.Start {
			s.Start = cycleStart(*s, r.Now.Location(), len(given.days) > 0)
		}
		doubt = r.retimeCrons(given, clocks, old.Around)
		if old.Schedule.Until.HasClock && !s.Ends() { // a course of so many times keeps its length
			r.repeat.count, r.result.Schedule.Until = old.runsLeft(at.Now), rule.Local{}
		}
	default:
		switch start := &r.result.Schedule.Start; {
		case s.repeat.from.hasDay():
		case len(given.days) == 0:
			*start = rule.Local{Date: rule.DateOf(old.Next)}
		default:
			*start = rule.Local{}
		}
		doubt = r.byInterval(old.Schedule.Every, given.days, clocks)
		if s := &r.result.Schedule; doubt == nil && s.Until.HasClock && s.Until == old.Schedule.Until {
			// A course of so many times keeps its length.
			zone := old.Next.Location()
			by := rule.Instant(s.Start.Date, s.Start.Clock, zone).Sub(old.Next)
			s.Until = rule.LocalOf(rule.Instant(s.Until.Date, s.Until.Clock, zone).Add(by))
		}
	}
	if doubt == nil {
		doubt = r.applyFilters()
	}
	if doubt == nil {
		doubt = r.finish()
	}
	if doubt == nil {
		doubt = r.checkResult()
	}
	return r.result, doubt
}

// keepWindow gives a new step the hours and the weekdays of the old one, unless it has its own.
func (s *Spec) keepWindow(old Old, now time.Time) {
	const shortestWindow = 4
	crons, ok := cronTimesOf(old.Schedule.Cron)
	if s.repeat.step.elapsed == 0 || old.Schedule.Once || !ok || len(crons.clocks) == 0 {
		return
	}
	first, last := slices.MinFunc(crons.clocks, byMinute), slices.MaxFunc(crons.clocks, byMinute)
	allDay := first.Hour == 0 && last.Hour == 23
	// A few doses are no window, unless the new step only fills in between them.
	fillsIn := len(crons.clocks) == shortestWindow-1 && 2*s.repeat.step.elapsed < time.Duration(minutesOf(last)-minutesOf(first))*time.Minute
	if rep := &s.repeat; !allDay && (len(crons.clocks) >= shortestWindow || fillsIn) && !rep.from.hasClock() && !rep.until.hasClock() && rep.quiet == nil {
		windows := windowsOf(crons.clocks)
		rest := len(windows) - 1
		rep.windows, rep.from.clock, rep.until.clock, rep.daily = windows[:rest], windows[rest][0], windows[rest][1], true
	}
	if week := old.weekdays(); !s.HasDay() && week != 0 {
		s.points = append(s.points, point{day: day{saidOn: rule.DateOf(now), weekdays: week}})
	}
}

func byMinute(a, b rule.Clock) int { return minutesOf(a) - minutesOf(b) }
