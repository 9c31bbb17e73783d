// Package rule says when a job fires: cron, intervals, clock changes and the
// Vietnamese lunar calendar. It is pure: every function is given its time.
package rule

import (
	"slices"
	"time"
)

// Schedule is the timing of a job as CRON.md states it, one field to a key.
type Schedule struct {
	Cron  []string `json:"cron,omitempty"`
	Every Span     `json:"every,omitzero"`

	// A one-off fires once for each of its cron expressions.
	Once   bool `json:"once,omitempty"`
	Year   int  `json:"year,omitempty"`
	Second int  `json:"second,omitempty"`

	Start       Local  `json:"start,omitzero"`
	Until       Local  `json:"until,omitzero"`
	PausedUntil Local  `json:"paused_until,omitzero"`
	Skip        []Date `json:"skip,omitempty"`

	Lunar  bool `json:"lunar,omitempty"`
	Before Span `json:"before,omitzero"`

	// Zone is a name or an offset. Empty means the owner's zone.
	Zone string `json:"zone,omitempty"`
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
