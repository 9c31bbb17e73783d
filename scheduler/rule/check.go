package rule

import (
	"slices"
	"time"

	"tickler/scheduler/internal/problem"
	"tickler/scheduler/rule/internal/holiday"
)

// The longest lists that make each search for a run longer.
const (
	maxLeads      = 20
	maxSingleRuns = 100
)

// check finds the faults that need neither the zone nor the cron fields.
func (s Schedule) check() error {
	if key, fault := s.badPair(); fault != "" {
		return newError(key, fault)
	}
	if key, fault := s.badValue(); fault != "" {
		return newError(key, fault)
	}
	return nil
}

// badPair finds keys that do not go together.
func (s Schedule) badPair() (key string, fault problem.Text) {
	stepped, listed := !s.Every.IsZero(), len(s.At) > 0
	notWith := func(other string) problem.Text { return problem.NotWith(problem.Words(other)) }
	switch {
	case len(s.Cron) == 0 && !stepped && !listed:
		return "cron", problem.NoSchedule
	case len(s.Cron) > 0 && stepped:
		return "every", problem.CronAndEvery
	case listed && (stepped || len(s.Cron) > 0):
		return "at", problem.AtBesideSchedule
	case listed && !s.Once:
		return "at", notWith("once = false")
	case listed && s.Year != 0:
		return "year", notWith("at")
	case listed && s.Second != 0:
		return "second", notWith("at")
	case listed && (s.Lunar || s.Working):
		return "calendar", notWith("at")
	case stepped && s.Lunar:
		return "calendar", problem.EveryLunar
	case stepped && s.Working:
		return "calendar", problem.EveryWorking
	case s.Lunar && s.Working:
		return "calendar", notWith(`calendar = "lunar"`)
	case stepped && s.Second != 0:
		return "second", problem.EverySecond
	case stepped && s.Every.Elapsed() && s.Shift != "":
		return "shift", problem.ShiftElapsed
	case s.Once && !s.AfterDone.IsZero():
		return "after_done", problem.OneOffAfterDone
	}
	return "", ""
}

func (s Schedule) badValue() (key string, fault problem.Text) {
	_, cycleOK := newPeriods(s.Cycle.On, s.Cycle.Off)
	_, turnsOK := newPeriods(s.TurnLengths...)
	noMoment := func(l Local) bool { return !l.isMoment() }
	tooMany := func(most int) problem.Text { return problem.TooManyTimes(problem.Number(most)) }
	switch e := s.Except; {
	case !s.Every.IsZero() && !s.Every.valid():
		return "every", problem.InvalidSpan
	case !s.Every.IsZero() && s.Every.Duration() < time.Minute:
		return "every", problem.EveryTooOften
	case slices.ContainsFunc(s.At, noMoment):
		return "at", problem.AtWithoutClock
	case slices.ContainsFunc(s.Leads(), func(l Lead) bool { return !l.valid() }):
		return "before", problem.InvalidSpan
	case len(s.Warnings) > maxLeads:
		return "before", tooMany(maxLeads)
	case s.Second < 0 || s.Second > 59:
		return "second", problem.InvalidSecond(problem.Number(s.Second))
	case s.Year != 0 && (s.Year < 1900 || s.Year >= lastYear):
		return "year", problem.InvalidYear(problem.Number(s.Year), problem.Number(lastYear-1))
	case s.Weeks&^allWeeks != 0:
		return "weeks", problem.NotWeeks
	case !s.Cycle.IsZero() && !cycleOK:
		return "cycle", problem.NotCycle(problem.Quote(s.Cycle.String()))
	case s.Shift != "" && s.Shift != Earlier && s.Shift != Later:
		return "shift", problem.UnknownValue(problem.Quote(string(s.Shift)), problem.Or(problem.Quote(string(Earlier)), problem.Quote(string(Later))))
	case s.Holidays != "" && !holiday.Known(string(s.Holidays)):
		return "holidays", problem.UnknownValue(problem.Quote(string(s.Holidays)), problem.Quote("DE-BY"))
	case !s.Start.usable():
		return "start", problem.InvalidDate
	case !s.Until.usable():
		return "until", problem.InvalidDate
	case !s.PausedUntil.usable():
		return "paused_until", problem.InvalidDate
	case slices.ContainsFunc(s.Skip, func(d Date) bool { return !d.Valid() }), slices.ContainsFunc(e.Times, noMoment),
		slices.ContainsFunc(e.Ranges, func(r Range) bool { return !r.From.Valid() || !r.Until.Valid() || r.From.Compare(r.Until) > 0 }):
		return "skip", problem.InvalidDate
	case len(e.Times) > maxSingleRuns:
		return "skip", tooMany(maxSingleRuns)
	case slices.ContainsFunc(s.Moves, func(m Move) bool { return !m.valid() }):
		return "move", problem.InvalidDate
	case len(s.Moves) > maxSingleRuns:
		return "move", tooMany(maxSingleRuns)
	case !s.AfterDone.IsZero() && !s.AfterDone.valid():
		return "after_done", problem.InvalidSpan
	case !s.Done.usable():
		return "done", problem.InvalidDate
	case !turnsOK:
		return "turn_length", problem.NotTurnLength
	}
	return "", ""
}

func (l Local) usable() bool   { return l.IsZero() || l.Date.Valid() && l.Clock.valid() }
func (l Local) isMoment() bool { return l.HasClock && l.usable() }
