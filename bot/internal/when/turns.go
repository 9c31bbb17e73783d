package when

import (
	"cmp"
	"slices"
	"time"

	"tickler/scheduler/rule"
)

// turns is what was said of how long the turns of a series last.
type turns struct {
	lengths []length
	// taper is set if the series ends with its last turn.
	taper bool
}

// turnLasts begins the length of a turn.
func (b *Builder) turnLasts() {
	b.turns.lengths = append(b.turns.lengths, length{})
	b.target = &b.turns.lengths[len(b.turns.lengths)-1]
}

// TakeTurns adds what another says of the lengths of so many turns. With no repeat of its
// own, a taper is daily, and other turns come once each.
func (s *Spec) TakeTurns(said Spec, count int) {
	lengths := said.turns.lengths
	switch {
	case len(lengths) == 0:
		if !s.Repeats() && !s.Daily() {
			s.Question(NoTime, "")
		}
		return
	case !said.turns.taper:
		if lengths = lengths[:1]; !s.Repeats() {
			s.repeat.step = lengths[0]
		}
	case len(lengths) == 1: // "for 3 days each"
		lengths = slices.Repeat(lengths, count)
	}
	s.turns, s.repeat.named = turns{lengths, said.turns.taper}, true
}

// applyTurns sets the lengths of the turns, and ends a taper with its last.
func (r *resolver) applyTurns() *Doubt {
	s := &r.result.Schedule
	for _, l := range r.turns.lengths {
		span, ok := l.span()
		if r.turns.taper { // in the file, a week would end on Sunday
			span, ok = rule.Span{Count: int(l.approx() / dayLength), Unit: rule.Days}, l.elapsed == 0
		}
		if !ok || span.Count < 1 || span.Elapsed() {
			return newDoubt(Unstorable)
		}
		s.TurnLengths = append(s.TurnLengths, span)
	}
	if !r.turns.taper {
		return nil
	}
	if *s = s.Anchored(r.Now.Location(), r.Now); s.Every.IsZero() {
		s.Start = rule.Local{Date: s.Start.Date}
	}
	end := roundEnd(*s, r.Now.Location())
	if !s.Until.IsZero() && s.Until.Date != end || r.repeat.count > 0 {
		return newDoubt(Conflict)
	}
	s.Until = rule.Local{Date: end}
	return nil
}

// firstPeriod is the first day of the day, week or month from which a schedule with a
// start counts its turns.
func firstPeriod(s rule.Schedule, unit rule.Unit, zone *time.Location) rule.Date {
	since := rule.Instant(s.Start.Date.AddDays(-7), rule.Clock{}, zone)
	first, _ := ruleOf(Planned(s), since).Next(since)
	return periodStart(rule.DateOf(first), unit)
}

func periodStart(d rule.Date, unit rule.Unit) rule.Date {
	switch unit {
	case rule.Weeks:
		return monday(d)
	case rule.Months:
		d.Day = 1
	}
	return d
}

// roundEnd is the last day of the last of a schedule's turn lengths.
func roundEnd(s rule.Schedule, zone *time.Location) rule.Date {
	end := rule.Instant(firstPeriod(s, s.TurnLengths[0].Unit, zone), rule.Clock{}, time.UTC)
	for _, l := range s.TurnLengths {
		end = l.AddTo(end, 1)
	}
	return rule.DateOf(end).AddDays(-1)
}

// Planned is a schedule's occurrences as they take turns: with no end, and none left out or moved.
func Planned(s rule.Schedule) rule.Schedule {
	s.Skip, s.Except, s.Moves = nil, rule.Except{}, nil
	s.Until, s.PausedUntil, s.Done = rule.Local{}, rule.Local{}, rule.Local{}
	return s.WithLeads()
}

// keepTurnDays keeps the turns of a changed series on their days, unless a new start was named.
func (s Spec) keepTurnDays(was rule.Schedule, now *rule.Schedule, zone *time.Location) *Doubt {
	if len(was.TurnLengths) == 0 || was.Start.IsZero() || s.repeat.from.hasDay() {
		return nil
	}
	unit := was.TurnLengths[0].Unit
	first := firstPeriod(was, unit, zone)
	switch {
	case now.Start == was.Start && firstPeriod(*now, unit, zone) == first:
	case now.Every.IsZero():
		now.Start = rule.Local{Date: first}
	case !s.HasDay():
		now.Start.Date = was.Start.Date
	}
	if firstPeriod(*now, unit, zone) != first {
		return newDoubt(Unstorable)
	}
	return nil
}

// keepTaper moves the end of a taper with its start. A later end makes the last turn longer,
// since the first would come again.
func keepTaper(was rule.Schedule, now *rule.Schedule, zone *time.Location) {
	if len(was.TurnLengths) < 2 || was.Start.IsZero() || was.Until.IsZero() || now.Once || was.Until.Date.Compare(roundEnd(was, zone)) > 0 {
		return
	}
	end := roundEnd(*now, zone)
	if now.Until == was.Until {
		now.Until.Date = now.Until.Date.AddDays(daysBetween(roundEnd(was, zone), end))
	}
	now.TurnLengths = slices.Clone(now.TurnLengths)
	last := &now.TurnLengths[len(now.TurnLengths)-1]
	perUnit := int(rule.Span{Count: 1, Unit: last.Unit}.Duration() / dayLength)
	for end.Compare(now.Until.Date) < 0 {
		last.Count += cmp.Or(daysBetween(end, now.Until.Date)/perUnit, 1)
		end = roundEnd(*now, zone)
	}
}
