package when

import (
	"slices"
	"time"

	"tickler/scheduler/rule"
)

// Stretch is a run of days, both included. One with no end has a zero Until.
type Stretch struct{ From, Until rule.Date }

// Stretches are the days that it names, in order. Unlike Dates, they leave out
// what lies between "Tuesday and Friday".
func (s Spec) Stretches(now time.Time) (all []Stretch, doubt *Doubt) {
	first, last, doubt := s.Dates(now)
	switch {
	case s.repeat.from.hasClock() && s.repeat.until.hasClock(), s.repeat.quiet != nil: // hours are no days
		return nil, newDoubt(Unstorable)
	case doubt != nil || first.IsZero():
		return nil, doubt
	case s.OpenEnded() && first == last:
		return []Stretch{{From: first}}, nil
	case s.Bounded():
		return []Stretch{{first, last}}, nil
	}
	r := &resolver{Spec: s, Setting: Setting{Now: now}}
	for _, d := range flatten(s.points).days {
		all = append(all, r.stretches(d)...)
	}
	slices.SortFunc(all, func(a, b Stretch) int { return a.From.Compare(b.From) })
	return all, nil
}

// stretches takes each run of weekdays from its own first day, so that "Monday to
// Friday" said on a Wednesday is next week's.
func (r *resolver) stretches(d day) (all []Stretch) {
	set := d.weekdays
	if set.count() < 2 || set == allWeek || set == weekend { // a weekend may be under way
		from, until, _ := r.dateRange(d)
		return []Stretch{{from, until}}
	}
	for start := 1; start <= 7; start++ {
		length := 0
		for set&weekday(start-1) == 0 && set&weekday(start+length) != 0 {
			length++
		}
		if length == 0 {
			continue
		}
		d.weekdays = weekday(start)
		from, _, _ := r.dateRange(d)
		if early := from.AddDays(-7); d.relative && start+length > 8 && early.Compare(r.today()) >= 0 {
			from = early // in "Friday to Monday next week", that is the Monday's week
		}
		all = append(all, Stretch{from, from.AddDays(length - 1)})
	}
	return all
}

// OpenEnded reports whether it names a first day and no last: "starting Friday".
func (s Spec) OpenEnded() bool {
	return s.repeat.from.hasDay() && !s.repeat.hasEnd && !s.repeat.until.hasDay() && s.repeat.duration.isZero()
}

// Recurs reports whether its day comes every week or month: "Friday", "the 5th".
func (s Spec) Recurs() bool {
	return slices.ContainsFunc(flatten(s.points).days, func(d day) bool { return !d.relative && !d.notToday && d.month == 0 })
}

// MayNameSeries reports whether its day may stand for all such days: "Friday", but not "this Friday".
func (s Spec) MayNameSeries() bool { return s.Recurs() && !s.oneRun }

// IsOneDay reports whether it is said to be a single day, and not the start or the end of a series.
func (s Spec) IsOneDay() bool { return s.oneRun && s.HasDay() && !s.Repeats() && !s.Bounded() }

// EveryWeek returns the weekdays that a skip is for in every week. "Skip Fridays" is
// permanent, and "skip Monday to Friday" is one week.
func (s Spec) EveryWeek() rule.Set {
	if days := s.Weekdays(); s.Repeats() && !s.Bounded() && (days.Len() < 3 || s.repeat.plural) {
		return days
	}
	return 0
}

// Count is the 2 of "the next 2", where it names no days.
func (s Spec) Count() int {
	if s.HasDay() {
		return 0
	}
	return s.repeat.count
}

// InWeekOf takes a bare weekday as that of a date's week, unless it has passed.
func (s Spec) InWeekOf(date rule.Date) Spec {
	s.points = slices.Clone(s.points)
	for i := range s.points {
		if d := &s.points[i].day; d.isWeekday() && !d.notToday && monday(date).Compare(d.saidOn) > 0 {
			d.saidOn = monday(date)
		}
	}
	return s
}
