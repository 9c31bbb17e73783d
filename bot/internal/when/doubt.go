package when

import (
	"time"

	"tickler/scheduler/rule"
)

// Doubt is why a Spec cannot be resolved, with the details for a question to the user.
type Doubt struct {
	Reason Reason
	// Date is set where one day is certain and only the time is missing.
	Date rule.Date
	// Options are the times to choose from, or the time that has passed.
	Options []time.Time
	// Words are the user's own, where they are the cause.
	Words string
}

// Reason is the kind of a Doubt.
type Reason int

// The reasons.
const (
	NoTime        Reason = iota + 1 // "remind me", "later"
	NoClock                         // "tomorrow", "every Monday"
	NoDay                           // "next week at 9am"
	NoEvent                         // "10 minutes before the meeting"
	Unread                          // "on blursday"
	Past                            // "today at 9am", said at noon
	Impossible                      // "30 February", "25:00"
	Conflict                        // "Monday 3 March", where that is a Wednesday
	WhichHalf                       // "tomorrow at 6"
	WhichDate                       // "3/4"
	WhichMonth                      // "3/4 lunar"
	WhichMark                       // "20 minutes in", with no start
	WhichCalendar                   // "giỗ bà 12/10"
	WhichZone                       // "9am Narnia time"
	Several                         // two reminders in one message
	TooOften                        // "every 10 seconds"
	Unstorable                      // "every other week on Monday and Thursday"
	TooLong                         // a message that no reminder could hold
)

func newDoubt(r Reason, options ...time.Time) *Doubt { return &Doubt{Reason: r, Options: options} }
