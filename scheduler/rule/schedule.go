// Package rule says when a job fires: cron, intervals, clock changes and the
// Vietnamese lunar calendar. It is pure: every function is given its time.
package rule

import (
	"slices"
	"time"
)

// Schedule is the timing of a job as CRON.md states it. docs/schedules.md says how the keys combine.
type Schedule struct {
	Cron  []string `json:"cron,omitempty"`
	Every Span     `json:"every,omitzero"`
	// At is the times of a one-off that has neither Cron nor Every.
	At []Local `json:"at,omitempty"`

	// A one-off fires once for each of its cron expressions.
	Once   bool `json:"once,omitempty"`
	Year   int  `json:"year,omitempty"`
	Second int  `json:"second,omitempty"`

	// Lunar and Working are the key `calendar`: what the days of Cron count.
	Lunar   bool `json:"lunar,omitempty"`
	Working bool `json:"working,omitempty"`

	// Weeks holds ISO week numbers. Empty means all.
	Weeks Set   `json:"weeks,omitempty"`
	Cycle Cycle `json:"cycle,omitzero"`

	Shift Shift `json:"shift,omitempty"`
	// Holidays is whose public holidays are no working days. Empty means none.
	Holidays Region `json:"holidays,omitempty"`

	Start       Local `json:"start,omitzero"`
	Until       Local `json:"until,omitzero"`
	PausedUntil Local `json:"paused_until,omitzero"`
	// Skip holds the single dates of the key `skip`, and Except the rest of it.
	Skip   []Date `json:"skip,omitempty"`
	Except Except `json:"except,omitzero"`
	Moves  []Move `json:"moves,omitempty"`

	// AfterDone is how long nothing comes after Done, the time of the last "done".
	AfterDone Span  `json:"after_done,omitzero"`
	Done      Local `json:"done,omitzero"`

	// Before is the key `before` if that is one plain length, and Warnings if it is more.
	// Use [Schedule.Leads] and [Schedule.WithLeads], which cover both.
	Before   Span   `json:"before,omitzero"`
	Warnings []Lead `json:"warnings,omitempty"`

	// TurnLengths are how long a job's turns last, all in days, weeks or months. None means one occurrence each.
	TurnLengths []Span `json:"turn_lengths,omitempty"`

	// Zone is a name or an offset. Empty means the owner's zone.
	Zone string `json:"zone,omitempty"`
}

// Equal reports whether two schedules say the same in every key.
func (s Schedule) Equal(other Schedule) bool {
	return slices.Equal(s.Cron, other.Cron) && s.Every == other.Every && slices.Equal(s.At, other.At) &&
		s.Once == other.Once && s.Year == other.Year && s.Second == other.Second &&
		s.Lunar == other.Lunar && s.Working == other.Working && s.Weeks == other.Weeks && s.Cycle == other.Cycle &&
		s.Shift == other.Shift && s.Holidays == other.Holidays &&
		s.Start == other.Start && s.Until == other.Until && s.PausedUntil == other.PausedUntil &&
		slices.Equal(s.Skip, other.Skip) && s.Except.Equal(other.Except) && slices.Equal(s.Moves, other.Moves) &&
		s.AfterDone == other.AfterDone && s.Done == other.Done &&
		s.Before == other.Before && slices.Equal(s.Warnings, other.Warnings) && slices.Equal(s.TurnLengths, other.TurnLengths) &&
		s.Zone == other.Zone
}

// UsesWorkingDays reports whether Holidays makes a difference to the schedule.
func (s Schedule) UsesWorkingDays() bool {
	return s.Working || s.Shift != "" || s.Except.Holidays || s.Every.Unit == WorkingDays || s.AfterDone.Unit == WorkingDays ||
		slices.ContainsFunc(s.Leads(), func(l Lead) bool { return l.Span.Unit == WorkingDays })
}

// KeepsPace reports whether the schedule is an interval, which runs on evenly when the
// clocks or the zone change, rather than fixed times, which each come once that day.
// One interval among several cron expressions is enough.
func (s Schedule) KeepsPace() bool {
	return !s.Every.IsZero() && s.Every.Elapsed() || !s.Once && slices.ContainsFunc(s.Cron, func(expr string) bool {
		p, err := ParseCron(expr)
		return err == nil && p.keepsPace()
	})
}

// Span is a length of time as people count it: "90m", "3d", "1mo".
type Span struct {
	Count int
	Unit  Unit
}

// Unit is what a Span counts. Up to hours it is elapsed time; from days on it
// keeps the clock time.
type Unit string

// The units, as CRON.md spells them.
const (
	Seconds Unit = "s"
	Minutes Unit = "m"
	Hours   Unit = "h"
	Days    Unit = "d"
	Weeks   Unit = "w"
	Months  Unit = "mo"
	Years   Unit = "y"

	// WorkingDays are Monday to Friday, less a schedule's holidays.
	WorkingDays Unit = "wd"
)

// Date is a day of the Gregorian calendar, in no zone.
type Date struct {
	Year  int
	Month time.Month
	Day   int
}

// Clock is a time of day, in no zone.
type Clock struct{ Hour, Minute, Second int }

// Local is a date with an optional time of day. Without one it is the whole day.
type Local struct {
	Date     Date
	Clock    Clock
	HasClock bool
}
