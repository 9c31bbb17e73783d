package when

import (
	"cmp"
	"time"

	"tickler/scheduler/rule"
)

// mostWorkingDays is how many a month can have.
const mostWorkingDays = 23

// workdays is what was said about working days and public holidays.
type workdays struct {
	// region is a code, or the user's words for one that is not known.
	region string
	// offDay moves what falls on no working day.
	offDay rule.Shift
	// offDayTo is the weekday that was named for that, if the way there was not.
	offDayTo weekdays
	// needsRegion is set if holidays were named, so that they must be known.
	needsRegion bool
}

// WithHolidays is the answer to the question whose holidays were meant.
func WithHolidays(region string) Spec { return Spec{workdays: workdays{region: region}} }

// Holidays is the region that it names, if that is a known one.
func (w workdays) Holidays() rule.Region {
	if w.region == "" { // the error would list every region, for each message
		return ""
	}
	region, _ := rule.ParseRegion(w.region) // an unknown one is asked about when it is resolved
	return region
}

func (w workdays) amendWorkdays(answer workdays) workdays {
	if answer.offDay != "" {
		w.offDay, w.offDayTo = answer.offDay, answer.offDayTo
	}
	w.region, w.needsRegion = cmp.Or(answer.region, w.region), w.needsRegion || answer.needsRegion
	return w
}

// holidays is the region that was named, or else that of the schedule or of the user.
func (r *resolver) holidays() rule.Region {
	return cmp.Or(r.Holidays(), r.result.Schedule.Holidays, r.Region)
}

// applyRegion gives the schedule its region, and asks for one that is needed and not known.
func (r *resolver) applyRegion() *Doubt {
	if s := &r.result.Schedule; s.UsesWorkingDays() {
		s.Holidays = r.holidays()
	} else if r.repeat.alsoHolidays {
		s.Holidays = ""
	}
	return r.CheckRegion(r.holidays())
}

// CheckRegion asks about a region that is not known, and for one where holidays are named and the user has none.
func (s *Spec) CheckRegion(own rule.Region) *Doubt {
	if s.Holidays() == "" && (s.region != "" || s.needsRegion && own == "") {
		return &Doubt{Reason: WhichRegion, Words: s.region}
	}
	return nil
}

// resolveOffDay finds which way "or on Friday" moves: later from a Thursday, and earlier from a
// Monday or a weekend. from is the weekday of the reminder, if it has one.
func (r *resolver) resolveOffDay(from weekdays) *Doubt {
	before, after := weekday(int(time.Friday)), weekday(int(time.Monday))
	if n := from.first(); from.count() == 1 && from&weekend == 0 {
		before, after = weekday((n+3)%5+1), weekday(n%5+1)
	}
	switch r.offDayTo {
	case 0:
	case before:
		r.offDay = rule.Earlier
	case after:
		r.offDay = rule.Later
	default:
		return newDoubt(Unstorable)
	}
	return nil
}

// onWorkingDay moves the date of a one-off as was asked.
func (r *resolver) onWorkingDay(d rule.Date) rule.Date {
	switch r.offDay {
	case rule.Earlier:
		return r.holidays().AddWorkingDays(d.AddDays(1), -1)
	case rule.Later:
		return r.holidays().AddWorkingDays(d.AddDays(-1), 1)
	}
	return d
}

// nthWorkingDay counts from the end of the month if n is negative. It reports whether the month has so many.
func nthWorkingDay(first rule.Date, n int, region rule.Region) (rule.Date, bool) {
	date := region.AddWorkingDays(first.AddDays(-1), n)
	if n < 0 {
		date = region.AddWorkingDays(first.AddMonths(1), n)
	}
	return date, date.Year == first.Year && date.Month == first.Month
}
