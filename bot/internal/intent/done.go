package intent

import "tickler/scheduler/rule"

// IfDone is a question whether something was done.
type IfDone struct {
	// Words may name a reminder, or someone whom it was for.
	Words Name
	// Day is zero if none was named.
	Day rule.Date
}
