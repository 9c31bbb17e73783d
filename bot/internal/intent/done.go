package intent

import (
	"tickler/bot/internal/when"
	"tickler/scheduler/rule"
)

// IfDone is a question whether something was done.
type IfDone struct {
	// Words may name a reminder, or someone whom it was for.
	Words Name
	// Day is zero if none was named.
	Day rule.Date
}

// FollowThrough is what a request says of waiting for "done", or for a reply.
type FollowThrough struct {
	// Each says that every addressee must say "done".
	Each bool
	// Tell are the names of those who are told of a run that is not done; TellSpeaker adds the speaker.
	Tell        []string
	TellSpeaker bool
	// Replaces says that they are told in place of those who were so far.
	Replaces bool
	// TellsNot says that they are no longer to be told. If it names nobody, nobody is.
	TellsNot bool
	// Deadline is by when, as seen from a run. It is nil if none was named.
	Deadline *when.Spec
	// UnlessReplied says that a reply to the quoted message makes the reminder needless.
	UnlessReplied bool
}

// NamesSomeone says that it names someone to tell, or not to.
func (f FollowThrough) NamesSomeone() bool { return len(f.Tell) > 0 || f.TellSpeaker }
