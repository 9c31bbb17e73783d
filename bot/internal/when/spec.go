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

// Spec is what was said about a time, before it is resolved.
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

// Setting is what a Spec is resolved against.
type Setting struct {
	// TheirZone is what "her time" means, if that is known.
	TheirZone   string
	Now         time.Time
	DefaultTime *rule.Clock
	// Region is the user's own for public holidays, if they have one.
	Region rule.Region
	// Start is what marks count from; zero if none was named.
	Start time.Time
}

// Result is a resolved Spec.
type Result struct {
	Schedule rule.Schedule
	// Period is what a series repeats by: zero for a one-off, and for a cron
	// expression that has none.
	Period            rule.Span
	NeedsZone         bool
	Lunar, ShortMonth bool
}

// IsZero reports whether nothing was said about a time.
func (s Spec) IsZero() bool {
	return len(s.points) == 0 && s.offset.isZero() && !s.Shifted() && s.mark == nil && s.doubt == nil && !s.refers && !s.repeat.extends &&
		!s.repeat.named && !s.Bounded() && s.calendar == unspecified && s.zone == "" && s.workdays == workdays{}
}

// HasDay reports whether a day was named, or at least a week or month.
func (s Spec) HasDay() bool { return slices.ContainsFunc(s.points, point.hasDay) }

// Dated reports whether its day is known, by name or otherwise.
func (s Spec) Dated() bool { return s.HasDay() || s.Repeats() || s.Exact() }

// OnlyThisPeriod reports whether it is no more than "this month" or "this week".
func (s Spec) OnlyThisPeriod() bool {
	return len(s.points) == 1 && !s.HasTime() && !s.Repeats() && s.points[0].day.relative && s.points[0].day.isPeriod() && s.points[0].day.ahead.isZero()
}

// HasHour reports whether an hour was named.
func (s Spec) HasHour() bool {
	return slices.ContainsFunc(s.points, func(p point) bool { return p.clock.hasHour })
}

// HasTime reports whether it tells the time of day, if only by "morning" or "in an hour".
func (s Spec) HasTime() bool {
	return slices.ContainsFunc(s.points, point.hasClock) || s.Exact()
}

// Exact reports whether it needs neither a day nor a clock time.
func (s Spec) Exact() bool {
	return !s.offset.isZero() || s.mark != nil || s.repeat.step.elapsed > 0 || s.repeat.cron != ""
}

// Repeats reports whether it names a series.
func (s Spec) Repeats() bool { return s.repeat.named }

// Bounded reports whether it limits a series: "until Friday", "5 times".
func (s Spec) Bounded() bool {
	r := s.repeat
	return r.count > 0 || !r.duration.isZero() || r.from != point{} || r.until != point{} || len(r.except) > 0 || r.quiet != nil ||
		r.exceptMonths != 0 || r.exceptHolidays && s.needsRegion || r.alsoHolidays
}

// EndsOnly says that it names a last day or a length, and no first day: "until Monday".
func (s Spec) EndsOnly() bool {
	return s.repeat.hasEnd && s.repeat.from == point{} && len(s.points) == 0
}

// Ends says that it sets or extends the end of a series.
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
func (s Spec) Shifted() bool { return !s.shift.isZero() || len(s.warnings) > 0 }

// Marked reports whether it counts from a start, if there is one.
func (s Spec) Marked() bool { return s.mark != nil && s.mark.fromStart }

// Refers reports whether its day is one named elsewhere: "that morning".
func (s Spec) Refers() bool { return s.refers }

// Doubtful reports whether some of it is known not to be understood.
func (s Spec) Doubtful() bool { return s.doubt != nil }

// Vague reports whether it is no more than "later" or "in a few minutes".
func (s Spec) Vague() bool { return s.doubt != nil && len(s.points) == 0 && !s.Exact() }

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
func (s Spec) Notation() (twelveHour, twentyFourHour bool) {
	anywhere := func(is func(point) bool) bool {
		return slices.ContainsFunc(s.points, is) || is(s.repeat.from) || is(s.repeat.until) || s.repeat.quiet != nil && slices.ContainsFunc(s.repeat.quiet[:], is)
	}
	return anywhere(func(p point) bool { return p.clock.half != noHalf && !p.clock.inWords }),
		anywhere(func(p point) bool { return p.clock.half == noHalf && p.clock.hour > 12 })
}

func (p point) hasDay() bool   { return p.day != day{} }
func (p point) hasClock() bool { return p.clock != clock{} }

// Resolve turns the Spec into a schedule.
func (s Spec) Resolve(at Setting) (Result, *Doubt) {
	if s.Warns() {
		return s.resolveWarned(at)
	}
	r, doubt := s.resolver(at)
	if doubt != nil {
		return Result{}, doubt
	}
	r.avoidQuietHours()
	if r.normalizeBounds(); r.repeat.named {
		doubt = r.series()
	} else if doubt = r.aimShift(weekdays(r.Weekdays())); doubt == nil {
		doubt = r.oneOff()
	}
	if doubt = cmp.Or(doubt, r.applyRegion()); doubt == nil {
		doubt = r.checkResult()
	}
	if r.refers && !r.Dated() && r.event == nil {
		r.Question(NoDay, "")
	}
	if r.doubt != nil {
		// What was not understood comes first. A vague hour leaves the day certain.
		first := *r.doubt
		if doubt != nil && first.Reason == NoClock {
			first.Date = doubt.Date
		}
		doubt = &first
	}
	r.result.Lunar = r.calendar == lunar
	return r.result, doubt
}

// resolver is a Spec being resolved. Its Now is in the zone that the Spec names.
type resolver struct {
	Spec
	Setting
	result Result
}

func (s Spec) resolver(at Setting) (resolver, *Doubt) {
	r := resolver{Spec: s, Setting: at, result: Result{NeedsZone: s.zone == ""}}
	r.shift, r.repeat.duration = r.shift.in(r.holidays()), r.repeat.duration.in(r.holidays())
	if s.isOnFeast() {
		r.calendar = lunar
	}
	if s.zone != "" {
		zone, err := rule.LoadZone(s.zone)
		if err != nil && s.theirs && at.TheirZone != "" {
			r.zone = at.TheirZone
			zone, err = rule.LoadZone(r.zone)
		}
		if err != nil {
			return r, &Doubt{Reason: WhichZone, Words: s.zone}
		}
		r.Now = at.Now.In(zone)
	}
	return r, nil
}

func (r *resolver) today() rule.Date { return rule.DateOf(r.Now) }

// instant accepts hours from 24 on, which are on the next date.
func (r *resolver) instant(d rule.Date, c rule.Clock) time.Time {
	d, c.Hour = d.AddDays(c.Hour/24), c.Hour%24
	return rule.Instant(d, c, r.Now.Location())
}
