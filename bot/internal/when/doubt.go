package when

import (
	"time"

	"tickler/scheduler/rule"
)

// Doubt is why a Spec cannot be resolved, with the details for a question to the user.
type Doubt struct {
	Reason Reason `json:"reason,omitempty"`
	// Date is set where one day is certain and only the time is missing.
	Date rule.Date `json:"date,omitzero"`
	// Options are the times to choose from, or the time that has passed.
	Options []time.Time `json:"options,omitempty"`
	// Words are the user's own, where they are the cause.
	Words string `json:"words,omitempty"`
}

// Reason is the kind of a Doubt. An open question is stored with it.
type Reason string

// The reasons.
const (
	NoTime        Reason = "no-time"        // "remind me", "later"
	NoClock       Reason = "no-clock"       // "tomorrow", "every Monday"
	NoDay         Reason = "no-day"         // "next week at 9am"
	NoEvent       Reason = "no-event"       // "10 minutes before the meeting"
	Unread        Reason = "unread"         // "on blursday"
	Past          Reason = "past"           // "today at 9am", said at noon
	Impossible    Reason = "impossible"     // "30 February", "25:00"
	Conflict      Reason = "conflict"       // "Monday 3 March", where that is a Wednesday
	WhichHalf     Reason = "which-half"     // "tomorrow at 6"
	WhichDate     Reason = "which-date"     // "3/4"
	WhichMonth    Reason = "which-month"    // "3/4 lunar"
	WhichMark     Reason = "which-mark"     // "20 minutes in", with no start
	WhichCalendar Reason = "which-calendar" // "giỗ bà 12/10"
	WhichZone     Reason = "which-zone"     // "9am Narnia time"
	WhichRegion   Reason = "which-region"   // "except holidays"
	NoEnd         Reason = "no-end"         // "extend it"
	ByPlace       Reason = "by-place"       // "when I get home"
	BySun         Reason = "by-sun"         // "at sunset"
	AtRandom      Reason = "at-random"      // "at a random time"
	LateWarning   Reason = "late-warning"   // "on the morning" of a flight at 6am
	Excluded      Reason = "excluded"       // "at 11pm, but never at night"
	WrongCount    Reason = "wrong-count"    // "3 times a day for a week", at two times of day
	Leftover      Reason = "leftover"       // "..., but only if it's dry"
	Several       Reason = "several"        // two requests that cannot be told apart
	TooMany       Reason = "too-many"       // a list of more requests than are taken at once
	TooOften      Reason = "too-often"      // "every 10 seconds"
	Unstorable    Reason = "unstorable"     // "every 7 hours on Mondays"
	TooLong       Reason = "too-long"       // a message that no reminder could hold
)

func newDoubt(r Reason, options ...time.Time) *Doubt { return &Doubt{Reason: r, Options: options} }
