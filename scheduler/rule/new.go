package rule

import (
	"cmp"
	"fmt"
	"slices"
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
	r := Rule{zone: cmp.Or(ownersZone, time.UTC), before: s.Before, start: always, until: never, quietUntil: always}
	var err error
	if s.Zone != "" {
		if r.zone, err = LoadZone(s.Zone); err != nil {
			return Rule{}, newError("timezone", problem.UnknownZone(problem.Quote(s.Zone)))
		}
	}
	if r.series, err = s.series(since.In(r.zone)); err != nil {
		return Rule{}, err
	}
	if err := r.bound(s); err != nil {
		return Rule{}, err
	}
	r.skip = newSkipList(s.Skip)
	if !s.PausedUntil.IsZero() {
		r.quietUntil = s.PausedUntil.begin(r.zone) - 1
	}
	if s.Once {
		if r, err = r.once(s, since.Unix()); err != nil {
			return Rule{}, err
		}
	}
	r.quietUntil = max(r.quietUntil, since.Unix())
	return r, nil
}

// Equal reports whether two schedules say the same in every key.
func (s Schedule) Equal(other Schedule) bool {
	return slices.Equal(s.Cron, other.Cron) && s.Every == other.Every &&
		s.Once == other.Once && s.Year == other.Year && s.Second == other.Second &&
		s.Start == other.Start && s.Until == other.Until && s.PausedUntil == other.PausedUntil &&
		slices.Equal(s.Skip, other.Skip) && s.Lunar == other.Lunar && s.Before == other.Before && s.Zone == other.Zone
}

// check finds the faults that need neither the zone nor the cron fields.
func (s Schedule) check() error {
	stepped := !s.Every.IsZero()
	switch {
	case len(s.Cron) == 0 && !stepped:
		return newError("cron", problem.NoSchedule)
	case len(s.Cron) > 0 && stepped:
		return newError("every", problem.CronAndEvery)
	case stepped && !s.Every.valid():
		return newError("every", problem.InvalidSpan)
	case stepped && s.Every.Duration() < time.Minute:
		return newError("every", problem.EveryTooOften)
	case stepped && s.Lunar:
		return newError("calendar", problem.EveryLunar)
	case stepped && s.Second != 0:
		return newError("second", problem.EverySecond)
	case !s.Before.IsZero() && !s.Before.valid():
		return newError("before", problem.InvalidSpan)
	case s.Second < 0 || s.Second > 59:
		return newError("second", problem.InvalidSecond(problem.Number(s.Second)))
	case s.Year != 0 && (s.Year < 1900 || s.Year >= lastYear):
		return newError("year", problem.InvalidYear(problem.Number(s.Year), problem.Number(lastYear-1)))
	case !s.Start.usable():
		return newError("start", problem.InvalidDate)
	case !s.Until.usable():
		return newError("until", problem.InvalidDate)
	case !s.PausedUntil.usable():
		return newError("paused_until", problem.InvalidDate)
	case slices.ContainsFunc(s.Skip, func(d Date) bool { return !d.Valid() }):
		return newError("skip", problem.InvalidDate)
	}
	return nil
}

func (l Local) usable() bool { return l.IsZero() || l.Date.Valid() && l.Clock.valid() }

func (s Schedule) series(since time.Time) (series, error) {
	if !s.Every.IsZero() {
		return newStepSeries(s.Every, s.Start, since), nil
	}
	c := cronSeries{make([]Pattern, len(s.Cron)), s.Second, s.Lunar}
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

// bound sets the first and last instants at which the series may occur.
func (r *Rule) bound(s Schedule) error {
	if !s.Start.IsZero() {
		r.start = s.Start.begin(r.zone)
	}
	if !s.Until.IsZero() {
		r.until = s.Until.end(r.zone)
	}
	if r.until < r.start {
		return newError("until", problem.UntilBeforeStart(problem.Words(s.Until.String()), problem.Words(s.Start.String())))
	}
	key := "until"
	if s.Year != 0 && (!s.Once || len(s.Cron) == 0) { // a one-off with cron chooses by its year
		from, to := yearBounds(s, r.zone)
		r.start, r.until, key = max(r.start, from), min(r.until, to), "year"
	}
	if r.start != always && r.until != never && r.occurrenceAfter(always) == never {
		return newError(key, problem.NoMatchInRange)
	}
	return nil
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
