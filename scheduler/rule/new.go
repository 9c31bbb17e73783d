package rule

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Error says why a schedule cannot run.
type Error struct {
	// Key is the key of CRON.md that is at fault.
	Key         string
	Cause, Mend string
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %s; %s", e.Key, e.Cause, e.Mend) }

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
			return Rule{}, &Error{"timezone", err.Error(), `write a name such as "Europe/Berlin" or an offset such as "UTC+7"`}
		}
	}
	if r.series, err = s.series(since.In(r.zone)); err != nil {
		return Rule{}, err
	}
	if err := r.bound(s); err != nil {
		return Rule{}, err
	}
	if len(s.Skip) > 0 {
		r.skip = slices.SortedFunc(slices.Values(s.Skip), Date.Compare)
	}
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
	const notSpan, likeSpan = "it is not between one second and 100 years", `write a length such as "90m" or "3d"`
	const notDate, likeDate = "the calendar has no such date or time", "write one such as 2027-03-02"
	stepped := !s.Every.IsZero()
	switch {
	case len(s.Cron) == 0 && !stepped:
		return &Error{"cron", "the job has no schedule", `add a line such as cron = "0 9 * * *" or every = "2h"`}
	case len(s.Cron) > 0 && stepped:
		return &Error{"every", "the job has both cron and every", "keep one of them"}
	case stepped && !s.Every.valid():
		return &Error{"every", notSpan, likeSpan}
	case stepped && s.Every.Duration() < time.Minute:
		return &Error{"every", "nothing may repeat oftener than once a minute", `write "1m" or more`}
	case stepped && s.Lunar:
		return &Error{"calendar", "every cannot count lunar days or months", `use cron, such as "0 8 15 * *"`}
	case stepped && s.Second != 0:
		return &Error{"second", "it goes with cron, not with every", "give the second in start"}
	case !s.Before.IsZero() && !s.Before.valid():
		return &Error{"before", notSpan, likeSpan}
	case s.Second < 0 || s.Second > 59:
		return &Error{"second", fmt.Sprintf("a minute has no second %d", s.Second), "write 0 to 59"}
	case s.Year != 0 && (s.Year < 1900 || s.Year >= lastYear):
		return &Error{"year", fmt.Sprintf("%d is not a year from 1900 to %d", s.Year, lastYear-1), "write all four digits, as in 2027"}
	case !s.Start.usable():
		return &Error{"start", notDate, likeDate}
	case !s.Until.usable():
		return &Error{"until", notDate, likeDate}
	case !s.PausedUntil.usable():
		return &Error{"paused_until", notDate, likeDate}
	case slices.ContainsFunc(s.Skip, func(d Date) bool { return !d.Valid() }):
		return &Error{"skip", notDate, likeDate}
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
			return nil, &Error{"cron", fmt.Sprintf("%.60q never matches: no such month has a day %d", expr, p.Days.lowest()),
				"the day comes third and the month fourth; L is a month's last day"}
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
		return &Error{"until", fmt.Sprintf("%s is before the start, %s", s.Until, s.Start), "change one of them"}
	}
	key := "until"
	if s.Year != 0 && (!s.Once || len(s.Cron) == 0) { // a one-off with cron chooses by its year
		from, to := yearBounds(s, r.zone)
		r.start, r.until, key = max(r.start, from), min(r.until, to), "year"
	}
	if r.start != always && r.until != never && r.occurrenceAfter(always) == never {
		return &Error{key, "the schedule never matches between its start and its end", "change or remove it"}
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
