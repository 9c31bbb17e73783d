// Package when turns what was said about a time into a schedule that CRON.md can
// hold, or into the reason for a question. All languages share it: it sees facts
// such as "hour 3" and "afternoon", and never a word.
//
// A [Builder] collects the facts into a [Spec]. [Spec.Resolve] then returns a
// [Result] or a [Doubt], and [Spec.Amend] merges in the user's answer to a Doubt.
package when

import (
	"cmp"
	"slices"
	"time"

	"tickler/scheduler/rule"
)

// Spec is what was said about a time, before it is resolved. It is over a
// kilobyte, so the tests that each message runs take a pointer. None changes it.
type Spec struct {
	// points are the days and clock times, a new one after each "and".
	points []point
	// offset counts from now; shift from the points, and is negative for a lead.
	offset, shift length
	// warnings are those of a list. With alsoWarns they add to the time, or to the lead in shift.
	warnings  []warning
	alsoWarns bool
	// precedes is set if the shift counts from an event, and not from the old time: "before", not "earlier".
	precedes bool
	turns    turns
	mark     *mark
	repeat   repeat
	calendar calendar
	zone     string
	theirs   bool // the zone is the addressee's
	hint     hint
	workdays
	// refers is set if its day is one named elsewhere: "that day".
	refers bool
	// oneRun is set if its day is a single one, though it recurs: "this Friday".
	oneRun bool
	// thereafter is set if its length counts from an earlier time of the message, where there is one: "an hour later".
	thereafter bool
	// event is what the reminder comes before, where only that names the day.
	event *Spec
	doubt *Doubt
}

// point is a day, a clock time or both.
type point struct {
	day   day
	clock clock
}

// repeat is what was said about a series.
type repeat struct {
	// named is set if a repeat was named, and not only bounds.
	named bool
	// describes is set if the words could also describe the subject: "báo cáo hàng tuần".
	describes bool
	// plural is set if weekdays were named as those of every week: "Fridays", unlike "Monday to Friday".
	plural bool
	step   length
	cron   string
	// perPeriod is the 2 of "twice a day"; count is the 5 of "5 times".
	perPeriod, count int
	duration         length
	from, until      point
	// hasEnd is set if an end was named, whether or not it was understood.
	hasEnd bool
	// inclusive says that the day of the end belongs to it, which for a pause it otherwise does not.
	inclusive bool
	except    []point
	// quiet is the start and the end of hours in which nothing is to come.
	quiet *[2]point
	// daily says that the clocks of from and until were named apart from their days, and so are a window.
	daily bool
	// windows are those of a day that come before the one of from and until.
	windows [][2]clock
	filters
	// extends says that it gives a series that exists a new end; longer, that this is meant to be later.
	extends, longer bool
	// fromDone says that it counts from each "done", by wait or else by step.
	fromDone bool
	wait     length
}

type calendar uint8

const (
	unspecified calendar = iota
	lunar
	gregorian
)

// hint is what the subject suggests.
type hint struct {
	// earliest and latest are the hours in which such a thing is done.
	earliest, latest int
	// memorial is set if its date may well be lunar.
	memorial bool
	// feast is the lunar day and month of one that it names.
	feast struct{ number, month int }
}

// IsZero reports whether nothing was said about a time.
func (s *Spec) IsZero() bool {
	return len(s.points) == 0 && s.offset.isZero() && !s.Shifted() && s.mark == nil && s.doubt == nil && !s.refers && !s.repeat.extends &&
		!s.repeat.named && !s.Bounded() && s.calendar == unspecified && s.zone == "" && s.workdays == workdays{}
}

// HasDay reports whether a day was named, or at least a week or month.
func (s *Spec) HasDay() bool { return slices.ContainsFunc(s.points, point.hasDay) }

// Dated reports whether its day is known, by name or otherwise.
func (s *Spec) Dated() bool { return s.HasDay() || s.Repeats() || s.Exact() }

// OnlyThisPeriod reports whether it is no more than "this month" or "this week".
func (s Spec) OnlyThisPeriod() bool {
	return len(s.points) == 1 && !s.HasTime() && !s.Repeats() && s.points[0].day.relative && s.points[0].day.isPeriod() && s.points[0].day.ahead.isZero()
}

// HasHour reports whether an hour was named.
func (s *Spec) HasHour() bool {
	return slices.ContainsFunc(s.points, func(p point) bool { return p.clock.hasHour })
}

// HasTime reports whether it tells the time of day, if only by "morning" or "in an hour".
func (s *Spec) HasTime() bool {
	return slices.ContainsFunc(s.points, point.hasClock) || s.Exact()
}

// Exact reports whether it needs neither a day nor a clock time.
func (s *Spec) Exact() bool {
	return !s.offset.isZero() || s.mark != nil || s.repeat.step.elapsed > 0 || s.repeat.cron != ""
}

// Repeats reports whether it names a series.
func (s *Spec) Repeats() bool { return s.repeat.named }

// Bounded reports whether it limits a series: "until Friday", "5 times".
func (s *Spec) Bounded() bool {
	r := s.repeat
	return r.count > 0 || !r.duration.isZero() || r.from != point{} || r.until != point{} || len(r.except) > 0 || r.quiet != nil ||
		r.exceptMonths != 0 || r.exceptHolidays && s.needsRegion || r.alsoHolidays
}

// EndsOnly says that it names a last day or a length, and no first day: "until Monday".
func (s Spec) EndsOnly() bool {
	return s.repeat.hasEnd && s.repeat.from == point{} && len(s.points) == 0
}

// Ends says that it sets the end of a series, or takes days or hours from it.
func (s Spec) Ends() bool {
	return s.repeat.hasEnd || s.repeat.extends || s.repeat.count > 0 || !s.repeat.duration.isZero() || len(s.repeat.except) > 0 || s.narrows()
}

// MovesDays says that it names days for the runs, and not the last day of a series.
func (s Spec) MovesDays() bool { return s.HasDay() && !s.repeat.extends }

// Stepped says that its repeat has a step, as in "every other week".
func (s Spec) Stepped() bool { return !s.repeat.step.isZero() }

// Daily reports whether it is a time of day which only its bounds repeat: "at 9 for 3
// days", "at 9 until Friday".
func (s Spec) Daily() bool {
	return s.HasTime() && !s.Dated() && (s.repeat.duration.days > 1 || s.repeat.duration.workingDays > 1 || s.repeat.until.hasDay())
}

// Shifted reports whether it is a lead or a lag: "10 minutes before".
func (s *Spec) Shifted() bool { return !s.shift.isZero() || len(s.warnings) > 0 }

// Marked reports whether it counts from a start, if there is one.
func (s *Spec) Marked() bool { return s.mark != nil && s.mark.fromStart }

// Refers reports whether its day is one named elsewhere: "that morning".
func (s *Spec) Refers() bool { return s.refers }

// Doubtful reports whether some of it is known not to be understood.
func (s *Spec) Doubtful() bool { return s.doubt != nil }

// Vague reports whether it is no more than "later" or "in a few minutes".
func (s *Spec) Vague() bool { return s.doubt != nil && len(s.points) == 0 && !s.Exact() }

// Question marks it as not understood.
func (s *Spec) Question(r Reason, words string) {
	if s.doubt == nil {
		s.doubt = &Doubt{Reason: r, Words: words}
	}
}

// Elapsed is the length of "in 10 minutes" or "every 10 minutes".
func (s Spec) Elapsed() time.Duration { return max(s.offset.approx(), s.repeat.step.approx()) }

// Lunar reports whether it names the lunar calendar.
func (s Spec) Lunar() bool { return s.calendar == lunar }

// Notation says how its clock times were written: with am or pm, or past 12.
func (s *Spec) Notation() (twelveHour, twentyFourHour bool) {
	anywhere := func(is func(point) bool) bool {
		return slices.ContainsFunc(s.points, is) || is(s.repeat.from) || is(s.repeat.until) || s.repeat.quiet != nil && slices.ContainsFunc(s.repeat.quiet[:], is)
	}
	return anywhere(func(p point) bool { return p.clock.half != noHalf && !p.clock.inWords }),
		anywhere(func(p point) bool { return p.clock.half == noHalf && p.clock.hour > 12 })
}

func (p point) hasDay() bool   { return p.day != day{} }
func (p point) hasClock() bool { return p.clock != clock{} }

// Clashes reports whether both name the same thing, so that they cannot be one time.
func (s Spec) Clashes(other Spec) bool {
	if s.Exact() && !s.Repeats() || other.Exact() && !other.Repeats() {
		return s.HasTime() && other.HasTime() || s.Repeats() || other.Repeats() || !s.OnlyToday() || !other.OnlyToday()
	}
	if s.Repeats() && other.Repeats() && !s.repeat.step.isZero() && !other.repeat.step.isZero() {
		return s.Exact() == other.Exact()
	}
	if other.repeat.describes && !other.Exact() && !s.Repeats() && slices.ContainsFunc(s.points, func(p point) bool { return p.day.relative }) {
		return true // "mai nộp báo cáo hàng tuần"
	}
	return slices.ContainsFunc(s.points, func(p point) bool { return slices.ContainsFunc(other.points, p.clashes) })
}

// OnlyToday reports whether it names no day but today.
func (s *Spec) OnlyToday() bool {
	return !slices.ContainsFunc(s.points, func(p point) bool { return p.hasDay() && !p.day.isToday() })
}

func (p point) clashes(q point) bool { return p.day.clashes(q.day) || p.clock.clashes(q.clock) }

// Outlasted reports whether the other's "for 30 minutes" is no longer than a step, and
// so is not about the series.
func (s Spec) Outlasted(other Spec) bool {
	duration := other.repeat.duration.approx()
	return duration > 0 && duration <= cmp.Or(s.repeat.step, oneDay).approx()
}

// Precede makes it a time before an event that has a time of its own, as in "the
// flight is on Friday at 6am, remind me at 9pm".
func (s *Spec) Precede(event Spec) { s.event = &event }

// Weekdays are those that it names, if it names nothing else of a day.
func (s Spec) Weekdays() (set rule.Set) {
	for _, d := range flatten(s.points).days {
		if !d.isWeekday() {
			return 0
		}
		set |= rule.Set(d.weekdays)
	}
	return set
}
