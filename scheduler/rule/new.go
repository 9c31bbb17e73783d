package rule

import (
	"cmp"
	"fmt"
	"time"

	"tickler/scheduler/internal/problem"
)

// Error says why a schedule cannot run.
type Error struct {
	// Key is the key of CRON.md that is at fault.
	Key string
	// Cause is what is wrong and Mend is how to fix it, in English.
	Cause, Mend string

	text problem.Text
}

func newError(key string, text problem.Text) error {
	cause, fix := problem.Split(text)
	return &Error{key, cause, fix, text}
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %s; %s", e.Key, e.Cause, e.Mend) }

// Unwrap returns the cause and the fix in the form that the scheduler translates.
func (e *Error) Unwrap() error {
	if e.text == "" {
		return nil
	}
	return e.text
}

// New checks a schedule and makes its rule. Its error is an [*Error].
//
// The job counts from since. A one-off without Year is due at its first match
// after since, unless it names a date that came in the 30 days before: see
// [Rule.Past]. Every without Start first fires one step after since. With Lunar,
// Year is the lunar year.
func New(s Schedule, ownersZone *time.Location, since time.Time) (Rule, error) {
	if err := s.check(); err != nil {
		return Rule{}, err
	}
	r := Rule{zone: cmp.Or(ownersZone, time.UTC), workdays: s.Holidays.workdays(), leads: s.Leads(), quietUntil: always}
	var err error
	if s.Zone != "" {
		if r.zone, err = LoadZone(s.Zone); err != nil {
			return Rule{}, newError("timezone", problem.UnknownZone(problem.Quote(s.Zone)))
		}
	}
	times, err := r.times(s, since.In(r.zone))
	if err != nil {
		return Rule{}, err
	}
	r.turns, _ = newPeriods(s.TurnLengths...)
	r.skip = s.skipFilter(r.workdays)
	r.bound(s, since.Unix())
	shape := r.shape(s, times)
	r.setSeries(shape.apply(times, r.zone))
	if moved, ok := r.series.(shifted); ok && !s.Every.IsZero() && !s.Start.IsZero() {
		// An interval's start is an occurrence, so it is shifted too.
		r.start = min(r.start, beginOfDay(moved.target(s.Start.Date.number()), r.zone))
		r.origin = r.start
	}
	if err := r.checkBounds(s); err != nil {
		return Rule{}, err
	}
	r.start = max(r.start, r.afterDone(s))
	if !s.PausedUntil.IsZero() {
		r.quietUntil = s.PausedUntil.begin(r.zone) - 1
	}
	if s.Once {
		if r, err = r.once(s, times, shape, since.Unix()); err != nil {
			return Rule{}, err
		}
	} else {
		r = r.withSingleRuns(s)
	}
	r.quietUntil = max(r.quietUntil, since.Unix())
	return r, nil
}

// times returns the series of cron, every or at.
func (r Rule) times(s Schedule, since time.Time) (series, error) {
	switch {
	case len(s.At) > 0:
		return newListedSeries(s.At), nil
	case !s.Every.IsZero():
		steps := newStepSeries(s.Every, s.Start, since, r.workdays)
		if !s.AfterDone.IsZero() && !s.Done.IsZero() {
			steps = steps.restarted(r.time(r.afterDone(s)), s.AfterDone.Elapsed())
		}
		return steps, nil
	}
	c := cronSeries{patterns: make([]Pattern, len(s.Cron)), second: s.Second, lunar: s.Lunar}
	if s.Working {
		c.working = new(r.workdays)
	}
	for i, expr := range s.Cron {
		p, err := ParseCron(expr)
		if err != nil {
			return nil, err
		}
		if !c.canMatch(p) {
			return nil, newError("cron", problem.CronNoSuchDay(problem.QuoteCron(expr), problem.Number(p.Days.lowest())))
		}
		c.patterns[i] = p
	}
	return c, nil
}

// shape is what weeks, cycle and shift make of a schedule's times, or of some of them.
type shape struct {
	weeks, cycle filter
	shift        Shift
	workdays     workdays
}

func (r Rule) shape(s Schedule, times series) shape {
	sh := shape{weeks: weeksFilter(s.Weeks), shift: s.Shift, workdays: r.workdays}
	if !s.Cycle.IsZero() {
		sh.cycle = s.Cycle.filter(dayOf(sh.weeks.apply(times, r.zone).after(r.origin-1, r.zone), r.zone))
	}
	return sh
}

func (sh shape) apply(times series, zone *time.Location) series {
	times = sh.cycle.apply(sh.weeks.apply(times, zone), zone)
	if sh.shift == "" {
		return times
	}
	return shifted{times, sh.shift, sh.workdays}
}

func (r *Rule) setSeries(s series) { r.series, r.occurrences = s, r.skip.apply(s, r.zone) }

// afterDone returns when the wait after the last "done" ends, or always.
func (r Rule) afterDone(s Schedule) int64 {
	switch {
	case s.AfterDone.IsZero() || s.Done.IsZero():
		return always
	case s.AfterDone.Elapsed():
		return s.AfterDone.AddTo(r.time(s.Done.begin(r.zone)), 1).Unix()
	}
	return Local{Date: r.workdays.addSpan(s.Done.Date, s.AfterDone, 1)}.begin(r.zone)
}

// bound sets the first and last instants at which the series may occur, and where it counts from.
func (r *Rule) bound(s Schedule, since int64) {
	r.start, r.until = always, never
	if !s.Start.IsZero() {
		r.start = s.Start.begin(r.zone)
	}
	if !s.Until.IsZero() {
		r.until = s.Until.end(r.zone)
	}
	if s.boundByYear() {
		from, to := yearBounds(s, r.zone)
		r.start, r.until = max(r.start, from), min(r.until, to)
	}
	if r.origin = r.start; s.Start.IsZero() && len(s.At) == 0 {
		r.origin = max(r.start, since+1)
	}
}

// boundByYear is false for a one-off with cron, which chooses by its year instead.
func (s Schedule) boundByYear() bool { return s.Year != 0 && (!s.Once || len(s.Cron) == 0) }

func (r Rule) checkBounds(s Schedule) error {
	switch {
	case !s.Start.IsZero() && !s.Until.IsZero() && s.Until.end(r.zone) < s.Start.begin(r.zone):
		return newError("until", problem.UntilBeforeStart(problem.Words(s.Until.String()), problem.Words(s.Start.String())))
	case r.start == always || r.until == never || !s.Done.IsZero() || len(s.Moves) > 0 || r.occurrenceAfter(always) != never:
		return nil
	case s.boundByYear():
		return newError("year", problem.NoMatchInRange)
	}
	return newError("until", problem.NoMatchInRange)
}

// yearBounds returns the first and last instants of a schedule's year.
func yearBounds(s Schedule, zone *time.Location) (from, to int64) {
	newYear := func(year int) int64 {
		day := Date{year, time.January, 1}
		if s.Lunar {
			day, _ = LunarDate{Year: year, Month: 1, Day: 1}.Gregorian() // every year has one
		}
		return Local{Date: day}.begin(zone)
	}
	return newYear(s.Year), newYear(s.Year+1) - 1
}
