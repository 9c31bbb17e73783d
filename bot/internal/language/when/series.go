package when

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tickler/scheduler/rule"
)

// series works out a repeat: its bounds, then its pattern, then where it ends.
func (r *resolver) series() *Doubt {
	s := &r.result.Schedule
	s.Zone = r.zone
	if doubt := r.limit(); doubt != nil {
		return doubt
	}
	var doubt *Doubt
	switch {
	case r.repeat.cron != "":
		s.Cron = []string{strings.Join(strings.Fields(r.repeat.cron), " ")}
		r.result.Period = periodOf(s.Cron[0])
	case r.repeat.step.elapsed > 0:
		doubt = r.withinDays()
	default:
		doubt = r.byDays()
	}
	if doubt != nil {
		return doubt
	}
	if r.Shifted() {
		before, ok := r.shift.negated().span()
		if !ok || before.Count < 0 {
			return because(Unstorable)
		}
		s.Before = before
	}
	return r.finish()
}

// byDays is a series with a step of a day or more.
func (r *resolver) byDays() *Doubt {
	all := clauses(r.points)
	step := r.repeat.step
	if step.isZero() || step == oneDay {
		step = impliedStep(all[0].days)
	}
	period, ok := step.span()
	if !ok {
		return because(Unstorable)
	}
	r.result.Period = period
	for _, c := range all {
		clocks, doubt := r.seriesClocks(c.clocks)
		if doubt != nil {
			return doubt
		}
		if often := r.repeat.often; often > 1 && step == oneDay && len(clocks) < often {
			return because(NoClock)
		} else if often > 1 && step != oneDay && len(all) == 1 && len(c.days) < often {
			return because(NoDay)
		}
		if period.Count > 1 && !fitsCron(step, c.days) {
			if len(all) > 1 {
				return because(Unstorable)
			}
			return r.byInterval(period, c.days, clocks)
		}
		if doubt := r.addCrons(step, c.days, clocks); doubt != nil {
			return doubt
		}
	}
	return nil
}

// impliedStep is the step of "every Monday" or "every 15th".
func impliedStep(days []day) length {
	switch {
	case len(days) == 0:
		return oneDay
	case days[0].month != 0:
		return oneYear
	case days[0].number != 0 || days[0].nth != 0:
		return oneMonth
	}
	return oneWeek
}

// fitsCron says that a step of several months needs cron to name its day, and
// that cron can count it.
func fitsCron(step length, days []day) bool {
	return step.months > 0 && 12%step.months == 0 && len(days) > 0 && (len(days) > 1 || days[0].nth != 0 || days[0].number > 28)
}

// seriesClocks are the times of day of a series. Those after midnight have hours
// from 24 on.
func (r *resolver) seriesClocks(said []clock) ([]rule.Clock, *Doubt) {
	if len(said) == 0 && r.DefaultTime != nil && r.shift.elapsed == 0 {
		return []rule.Clock{*r.DefaultTime}, nil
	}
	said, doubt := together(said)
	if len(said) == 0 {
		return nil, cmp.Or(doubt, because(NoClock))
	}
	clocks := make([]rule.Clock, len(said))
	for i, c := range said {
		if clocks[i], doubt = r.usual(c, r.today()); doubt != nil {
			return nil, doubt
		}
		if c.second != 0 {
			return nil, because(Unstorable)
		}
	}
	return clocks, nil
}

// firstDate is the first date, within the bounds, on which a clock time is still
// to come and which fits the day, if one is given.
func (r *resolver) firstDate(days []day, c rule.Clock) (rule.Date, *Doubt) {
	from := r.today()
	if start := r.result.Schedule.Start.Date; start.Compare(from) > 0 {
		from = start
	}
	if !r.instant(from, c).After(r.Now) {
		from = from.AddDays(1)
	}
	if len(days) == 0 {
		return from, nil
	}
	d := days[0]
	d.said = from
	return r.date(d)
}

// byInterval is a series that cron cannot count: every 3 days, every other week.
func (r *resolver) byInterval(step rule.Span, days []day, clocks []rule.Clock) *Doubt {
	if len(days) > 1 || len(clocks) > 1 || r.calendar == lunar || r.exceptWeekdays() != 0 ||
		len(days) == 1 && (days[0].nth != 0 || days[0].weekdays.count() > 1 || days[0].weekdays != 0 && step.Unit != rule.Weeks) {
		return because(Unstorable)
	}
	first, doubt := r.firstDate(days, clocks[0])
	s := &r.result.Schedule
	if start := s.Start.Date; len(days) == 0 && !start.IsZero() {
		first = start // the step counts from there, even if that firing has passed
	}
	c := clocks[0]
	first, c.Hour = first.AddDays(c.Hour/24), c.Hour%24
	s.Every, s.Start = step, rule.Local{Date: first, Clock: c, HasClock: true}
	return doubt
}

// withinDays is a series with a step of minutes or hours.
func (r *resolver) withinDays() *Doubt {
	step, s := r.repeat.step.nominal(), &r.result.Schedule
	if step < time.Minute {
		return because(TooOften)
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
	first := r.firstOfPace(from)
	if r.repeat.until.hasClock() {
		end := r.instant(cmp.Or(s.Until.Date, rule.DateOf(first)), until)
		if end.Before(first) && s.Until.Date.IsZero() {
			end = r.instant(rule.DateOf(first).AddDays(1), until)
		}
		s.Until = rule.LocalOf(end)
	}
	if r.repeat.from.hasClock() || !s.Start.Date.IsZero() {
		s.Start = rule.LocalOf(first)
	}
	// What the minute hand alone decides is the same in nearly every zone.
	r.result.NeedsZone = r.result.NeedsZone && (week != allWeek || s.Start != rule.Local{} || s.Until != rule.Local{})
	if step%time.Minute == 0 && (time.Hour%step == 0 || week != allWeek && dayLong%step == 0) {
		phase := time.Duration(first.Hour()*60+first.Minute()) * time.Minute % step
		return r.inWindow(rule.Clock{Minute: int(phase.Minutes())}, rule.Clock{Hour: 23, Minute: 59}, week)
	}
	if week != allWeek {
		return because(Unstorable)
	}
	s.Every, s.Start = r.result.Period, rule.LocalOf(first)
	return nil
}

// firstOfPace is the first firing of a step that runs day and night.
func (r *resolver) firstOfPace(from rule.Clock) time.Time {
	start := r.result.Schedule.Start.Date
	switch {
	case !r.offset.isZero():
		return r.offset.after(r.Now.Truncate(time.Minute))
	case r.mark != nil:
		return r.nextOnFace(r.mark.elapsed % time.Hour)
	case r.repeat.from.hasClock() && start.IsZero():
		return r.next(from)
	case r.repeat.from.hasClock() || start.Compare(r.today()) > 0:
		return r.instant(start, from)
	}
	return r.repeat.step.after(r.Now.Truncate(time.Minute))
}

// isWindow says that the hours of a step are limited on each day.
func (r *resolver) isWindow() bool {
	from, until := r.repeat.from, r.repeat.until
	return from.hasClock() && until.hasClock() && (!from.hasDay() || !until.hasDay())
}

// window reads the clock times of the bounds. The end is the first reading after
// the start, which makes "9 to 5" a working day.
func (r *resolver) window() (from, until rule.Clock, doubt *Doubt) {
	start, end := r.repeat.from.clock, r.repeat.until.clock
	from = rule.ClockOf(r.Now)
	switch {
	case start == clock{}:
		if r.result.Schedule.Start.Date.Compare(r.today()) > 0 {
			if from = (rule.Clock{}); r.DefaultTime == nil {
				return from, until, because(NoClock)
			}
			from = *r.DefaultTime
		}
	case end == clock{} && r.result.Schedule.Start.Date.IsZero():
		t, doubt := r.moment(day{}, start)
		return rule.ClockOf(t), until, doubt
	default:
		if end != (clock{}) {
			pair, _ := together([]clock{start, end})
			if len(pair) == 2 {
				start = pair[0]
			}
			if len(start.readings()) == 2 && start.hour >= 5 && start.hour >= end.hour {
				start.exact = true
			}
		}
		if from, doubt = r.usual(start, r.today()); doubt != nil {
			return from, until, doubt
		}
	}
	if end == (clock{}) {
		return from, until, nil
	}
	readings := end.readings()
	if !end.valid() || len(readings) == 0 {
		return from, until, because(Impossible)
	}
	later := slices.IndexFunc(readings, func(c rule.Clock) bool { return minutesOf(c) > minutesOf(from) })
	return from, readings[max(later, 0)], nil
}

// inWindow fires at each step from the window's start, both ends included.
func (r *resolver) inWindow(from, until rule.Clock, week weekdays) *Doubt {
	step, end := r.repeat.step.nominal(), minutesOf(until)
	if step%time.Minute != 0 {
		return because(Unstorable)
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

// weekdaysOnly are the days of a step within days, which can only be weekdays.
func (r *resolver) weekdaysOnly() (weekdays, *Doubt) {
	var week weekdays
	for _, p := range r.points {
		if p.hasClock() || !p.day.isWeekday() {
			return 0, because(Unstorable)
		}
		week |= p.day.weekdays
	}
	return cmp.Or(week, allWeek) &^ r.exceptWeekdays(), nil
}

func minutesOf(c rule.Clock) int { return c.Hour*60 + c.Minute }
