package when

import (
	"cmp"
	"slices"
	"time"

	"tickler/scheduler/rule"
)

// warning is one time to be told of an event. With no length, it is on the event's day.
type warning struct {
	before length
	// at holds its own time of day, if it has one.
	at point
	// ownTime says that no other warning shares that time.
	ownTime bool
}

// beginShift questions a second lead that is in no list, which would be added to the first.
func (b *Builder) beginShift() {
	if b.target = &b.shift; !b.shift.isZero() {
		b.Question(Conflict, "")
	}
}

// warning begins a warning, which takes the lengths and clocks that follow in the phrase.
func (b *Builder) warning(before length) {
	b.warnings = append(b.warnings, warning{before: before})
	w := &b.warnings[len(b.warnings)-1]
	b.target, b.bound = &w.before, &w.at
}

// warningByClock begins the "and at 6pm" after a warning. It is on that one's day if that has
// a time of its own, and else on the event's.
func (b *Builder) warningByClock() {
	if last := b.warnings[len(b.warnings)-1]; last.at.hasClock() {
		b.warning(last.before)
	} else {
		b.warning(length{})
	}
}

// listedUnit gives the unit of the last warning to the amounts before it: "7, 3 and 1 days before".
func (b *Builder) listedUnit() {
	last := b.warnings[len(b.warnings)-1]
	b.warnings = b.warnings[:len(b.warnings)-1]
	for _, amount := range b.listed {
		b.warning(length{}.plus(amount, b.unit))
	}
	b.warning(last.before)
	b.listed = nil
}

// Warns reports whether it lists warnings, or has one with a time of day of its own.
func (s *Spec) Warns() bool {
	return len(s.warnings) > 0 || s.event != nil && s.shift.elapsed == 0 && s.shift.approx() < 0
}

// onlyWarns reports whether it says no more than how long before some event, and at what time of day.
func (s Spec) onlyWarns() bool {
	return !s.Dated() && !s.Bounded() && s.event == nil && (len(s.warnings) > 0 || s.shift.approx() < 0 || s.refers)
}

// settleWarningClock answers "06:00 or 18:00?" for a warning, which is asked about before
// its event. It reports whether the answer was for one.
func (s *Spec) settleWarningClock(answer Spec) bool {
	i := slices.IndexFunc(s.warnings, func(w warning) bool {
		_, certain := Spec{points: []point{w.at}}.Clock()
		return w.at.hasClock() && !certain
	})
	if i < 0 || len(answer.points) != 1 || answer.HasDay() {
		return false
	}
	s.warnings = slices.Clone(s.warnings)
	s.warnings[i].at.clock = s.warnings[i].at.clock.merge(answer.points[0].clock)
	return true
}

// allWarnings are those of the list, and the lead or the time that they are added to. A time
// of day after "a week and a day before", or else one of the clocks, is that of each whole day that has none.
func (s Spec) allWarnings(clocks []clock) (all []warning) {
	listed := slices.Clone(s.warnings)
	if last := slices.IndexFunc(listed, func(w warning) bool { return w.at.hasClock() }); last > 0 && last == len(listed)-1 && !listed[last].ownTime {
		for i, w := range listed {
			if w.before.elapsed == 0 && !w.before.isZero() && listed[last].at.clock.hasHour && !listed[last].before.isZero() {
				listed[i].at = listed[last].at
			}
		}
	}
	if !s.shift.isZero() || s.alsoWarns || len(listed) == 0 {
		listed = slices.Insert(listed, 0, warning{before: s.shift.negated()})
	}
	for _, w := range listed {
		if w.at.hasClock() || w.before.elapsed != 0 || len(clocks) == 0 {
			all = append(all, w)
			continue
		}
		for _, c := range clocks {
			all = append(all, warning{before: w.before, at: point{clock: c}})
		}
	}
	return all
}

// leadsOf turns warnings into the key `before`.
func leadsOf(warnings []warning, at Setting) (leads []rule.Lead, doubt *Doubt) {
	r := resolver{Setting: at}
	for _, w := range warnings {
		var lead rule.Lead
		if lead.HasClock = w.at.hasClock(); lead.HasClock {
			if lead.Clock, doubt = r.resolveClock(w.at.clock, r.today()); doubt != nil {
				return nil, doubt
			}
			if lead.Clock.Hour >= 24 && w.before.days > 0 { // "the night before at 1"
				w.before.days--
			}
			lead.Clock.Hour %= 24
		}
		if span, ok := w.before.span(); !ok || span.Count < 0 {
			return nil, newDoubt(Unstorable)
		} else if !span.IsZero() {
			lead.Span = span
		}
		leads = append(leads, lead)
	}
	return leads, nil
}

// resolveWarned resolves the event, and gives it its warnings.
func (s Spec) resolveWarned(at Setting) (Result, *Doubt) {
	event, clocks := s.splitEvent()
	leads, doubt := leadsOf(s.allWarnings(clocks), at)
	byDays := slices.ContainsFunc(leads, func(l rule.Lead) bool { return !l.Span.Elapsed() })
	switch {
	case doubt != nil:
		return Result{}, doubt
	case event.doubt == nil && !event.Dated() && (byDays || !event.HasTime()):
		return Result{}, newDoubt(NoEvent)
	case event.HasTime():
	case slices.ContainsFunc(leads, func(l rule.Lead) bool { return l.Span.Elapsed() && !l.Span.IsZero() }):
		at.DefaultTime = nil // hours count from the event's true time
	default:
		leads = event.borrowClock(leads, s.warnings)
	}
	at.Region = cmp.Or(s.Holidays(), at.Region)
	result, doubt := event.Resolve(at)
	if doubt == nil {
		result.Schedule, doubt = withLeads(result.Schedule, leads, at)
	}
	return result, doubt
}

// splitEvent returns the event alone. If that has its own time of day, any other is the warnings'.
func (s Spec) splitEvent() (event Spec, clocks []clock) {
	event = s
	if s.event != nil {
		clocks, event.points = flatten(s.points).clocks, s.event.points
		event.zone, event.calendar, event.doubt = cmp.Or(s.event.zone, s.zone), cmp.Or(s.event.calendar, s.calendar), cmp.Or(s.doubt, s.event.doubt)
		if !s.Repeats() {
			event.repeat = s.event.repeat
		}
	}
	if !event.Repeats() && event.repeat.count == len(s.warnings) { // "remind me twice"
		event.repeat.count = 0
	}
	event.warnings, event.shift, event.event, event.refers = nil, length{}, nil, false
	return event, clocks
}

// borrowClock gives an event with no time of day that of its last warning, and returns the
// leads without it. A mere "in the morning" does not settle the time of other warnings.
func (s *Spec) borrowClock(leads []rule.Lead, said []warning) []rule.Lead {
	timed := slices.DeleteFunc(sortedLeads(leads), func(l rule.Lead) bool { return !l.HasClock })
	if len(timed) < len(sortedLeads(leads)) && !slices.ContainsFunc(said, func(w warning) bool { return w.at.clock.hasHour }) {
		return leads
	}
	borrowed := timed[len(timed)-1].Clock
	s.points = append(slices.Clone(s.points), point{clock: clockOf(borrowed)})
	for i, l := range leads {
		if l.Clock == borrowed {
			leads[i] = rule.Lead{Span: l.Span}
		}
	}
	return leads
}

// sortedLeads returns each lead once, the earliest first.
func sortedLeads(leads []rule.Lead) []rule.Lead {
	order := func(l rule.Lead) int {
		if !l.HasClock {
			return 24 * 60
		}
		return minutesOf(l.Clock)
	}
	return slices.Compact(slices.SortedFunc(slices.Values(leads), func(a, b rule.Lead) int {
		if a.HasClock != b.HasClock && (a.Span.IsZero() && b.Span.Elapsed() || b.Span.IsZero() && a.Span.Elapsed()) {
			return order(a) - order(b) // the morning is before the last hours
		}
		return cmp.Or(cmp.Compare(b.Span.Duration(), a.Span.Duration()), order(a)-order(b))
	}))
}

// withLeads makes sure that a warning is still to come, and that none comes after its event.
func withLeads(s rule.Schedule, leads []rule.Lead, at Setting) (rule.Schedule, *Doubt) {
	if s = s.WithLeads(sortedLeads(leads)...); s.UsesWorkingDays() {
		s.Holidays = cmp.Or(s.Holidays, at.Region)
	}
	now := at.Now
	stored, err := rule.New(s, now.Location(), now)
	if due, past := stored.Past(); past {
		return s, newDoubt(Past, due)
	} else if err != nil {
		return s, newDoubt(Unstorable)
	}
	runs := stored.Upcoming(now, 2*len(leads))
	if len(runs) == 0 {
		return s, newDoubt(Past)
	}
	if i := slices.IndexFunc(runs, func(run time.Time) bool { return stored.Occurrence(run).Before(run) }); i >= 0 {
		return s, newDoubt(LateWarning, runs[i])
	}
	return s, nil
}

// replaceWarnings gives a schedule the warnings that it names, besides some that stay.
func (s Spec) replaceWarnings(old rule.Schedule, kept []rule.Lead, at Setting) (result Result, doubt *Doubt) {
	s.alsoWarns = false
	leads, doubt := leadsOf(s.allWarnings(flatten(s.points).clocks), at)
	if doubt = cmp.Or(s.doubt, doubt); doubt == nil {
		result.Schedule, doubt = withLeads(old, append(leads, kept...), at)
	}
	return result, doubt
}

// NamedLeads parts the leads of a schedule into those that it names, as in "the day before
// one", and the rest. It reports false if it names no warning.
func (s *Spec) NamedLeads(of rule.Schedule) (named, rest []rule.Lead, ok bool) {
	if s == nil || !s.onlyWarns() || len(of.Leads()) == 0 {
		return nil, nil, false
	}
	alone := *s
	alone.alsoWarns = false
	for _, l := range of.Leads() {
		if slices.ContainsFunc(alone.allWarnings(nil), func(w warning) bool {
			span, _ := w.before.span()
			return span.Duration() == l.Span.Duration()
		}) {
			named = append(named, l)
		} else {
			rest = append(rest, l)
		}
	}
	return named, rest, true
}

// leadsOrEvent are the leads of a schedule, where none means the occurrence itself.
func leadsOrEvent(s rule.Schedule) []rule.Lead {
	if leads := s.Leads(); len(leads) > 0 {
		return leads
	}
	return []rule.Lead{{}}
}

// leadTo is the lead by which a run comes at a time before its event.
func leadTo(event, run time.Time) rule.Lead {
	if run = run.In(event.Location()); run.Equal(event) {
		return rule.Lead{}
	}
	lead := rule.Lead{Clock: rule.ClockOf(run), HasClock: true}
	if days := daysBetween(rule.DateOf(run), rule.DateOf(event)); days > 0 {
		lead.Span = rule.Span{Count: days, Unit: rule.Days}
	}
	return lead
}
