package when

import (
	"cmp"
	"slices"
	"time"

	"tickler/scheduler/rule"
)

// A change is worked out on a schedule's occurrences alone. This file takes the rest off
// before that, and puts it back afterwards.

// events is the schedule without its warnings, and a series without its single moved or skipped runs.
func (old Old) events(now time.Time) Old {
	s := old.Schedule
	switch {
	case old.Next.IsZero():
	case s.Once && len(s.Leads()) > 0:
		s.PausedUntil = rule.Local{}
		stored, _ := rule.New(s, now.Location(), old.Next.Add(-time.Second)) // it has a next run
		old.Next, old.Schedule = stored.Occurrence(old.Next), Planned(s)
	case !s.Once && len(s.Leads())+len(s.Moves)+len(s.Except.Times) > 0:
		s.Moves, s.Except.Times = nil, nil
		old.Schedule = s.WithLeads()
		next, _ := ruleOf(old.Schedule, now).Next(now)
		old.Next = cmp.Or(next, old.Next)
	}
	return old
}

// retimeLeads reports whether it is about a schedule's warnings and not their event, and then
// applies it. A time of day alone is so for a warning that is named, and for the only one if
// that has its own, since no run would change otherwise.
func (s Spec) retimeLeads(old Old, at Setting) (result Result, doubt *Doubt, ok bool) {
	named, rest, isNamed := old.Warning.NamedLeads(old.Schedule)
	if leads := old.Schedule.Leads(); !isNamed && len(leads) == 1 && leads[0].HasClock {
		named = leads
	}
	if s.onlyWarns() && (s.precedes || len(s.warnings) > 0) {
		result, doubt = s.replaceWarnings(old.Schedule, rest, at)
		return result, doubt, true
	}
	clocks := flatten(s.points).clocks
	if len(named) != 1 || len(clocks) != 1 || s.Dated() || s.Shifted() || s.Bounded() || s.Doubtful() {
		return result, newDoubt(Unstorable), isNamed
	}
	lead, r := named[0], resolver{Setting: at}
	if lead.HasClock {
		r.hint = hint{earliest: lead.Clock.Hour - 5, latest: lead.Clock.Hour + 5}
	} else if lead.HasClock = true; lead.Span.Elapsed() {
		lead.Span = rule.Span{}
	}
	if lead.Clock, doubt = r.resolveClock(clocks[0], r.today()); doubt == nil {
		lead.Clock.Hour %= 24
		result.Schedule, doubt = withLeads(old.Schedule, append(rest, lead), at)
	}
	return result, doubt, true
}

// carryOver gives a changed schedule the old one's warnings and single runs, and keeps its turns in place.
func (s Spec) carryOver(was rule.Schedule, changed *rule.Schedule, at Setting) *Doubt {
	now := at.Now
	if len(was.At) > 0 && changed.Once && changed.Second == 0 {
		*changed = listed(*changed, now)
	}
	if !was.Once && !changed.Once {
		changed.Moves, changed.Except.Times = was.Moves, was.Except.Times
		if s.HasDay() {
			changed.Except.Weekdays &^= s.Weekdays()
		}
		if doubt := s.keepTurnDays(was, changed, now.Location()); doubt != nil {
			return doubt
		}
		keepTaper(was, changed, now.Location())
		retimeSingleRuns(was, changed, now)
	}
	leads := was.Leads()
	if len(leads) == 0 || len(changed.Leads()) > 0 || changed.Once && s.Exact() { // "in an hour" is when to be told
		return nil
	}
	at.Region = cmp.Or(was.Holidays, at.Region)
	warned, doubt := withLeads(*changed, leads, at)
	if doubt != nil && doubt.Reason == Past { // the event is now nearer than its warnings
		warned, doubt = withLeads(*changed, append(slices.Clip(leads), rule.Lead{}), at)
	}
	*changed = warned
	return doubt
}

// retimeSingleRuns gives each skipped or moved run the time that has replaced its own, so that it does not come after all.
func retimeSingleRuns(was rule.Schedule, changed *rule.Schedule, now time.Time) {
	if len(was.Moves)+len(was.Except.Times) == 0 {
		return
	}
	retimed := func(l rule.Local, leads ...rule.Lead) rule.Local {
		before, after := ruleOf(Planned(was).WithLeads(leads...), now), ruleOf(Planned(*changed).WithLeads(leads...), now)
		runs := after.Upcoming(rule.Instant(l.Date, rule.Clock{}, after.Zone()).Add(-time.Second), sampleRuns)
		added := slices.DeleteFunc(runs, func(t time.Time) bool { return rule.DateOf(t) != l.Date || before.IsPlanned(rule.LocalOf(t)) })
		if after.IsPlanned(l) || !before.IsPlanned(l) || len(added) == 0 {
			return l
		}
		return rule.LocalOf(added[nearest(clocksOf(added), l.Clock)])
	}
	changed.Moves, changed.Except.Times = slices.Clone(was.Moves), slices.Clone(was.Except.Times)
	for i, m := range was.Moves {
		changed.Moves[i].From = retimed(retimed(m.From), was.Leads()...) // an occurrence, or else a warning
	}
	for i, l := range was.Except.Times {
		changed.Except.Times[i] = retimed(l, was.Leads()...)
	}
}

// listed is a one-off with its times in the key `at`.
func listed(s rule.Schedule, now time.Time) rule.Schedule {
	typed := rule.Schedule{Once: true, Zone: s.Zone}
	for _, t := range ruleOf(s.WithLeads(), now).Upcoming(now, maxListed) {
		typed.At = append(typed.At, rule.LocalOf(t))
	}
	return typed.WithLeads(s.Leads()...)
}
