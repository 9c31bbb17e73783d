// Package intent is what a message means, as values that hold no grammar. It
// joins a request with the answers that it has had, and works out its time. What
// is not sure becomes a question, never a guess. It is pure.
package intent

import (
	"time"

	"tickler/bot/internal/when"
)

// Message is all that a message can be taken for. Package dialog picks one.
type Message struct {
	// At is when it was sent, in the user's zone.
	At time.Time
	// Draft is the message taken by itself.
	Draft Draft
	// Parts are its requests, if it has several. Draft is then that of the first.
	Parts []Part
	// FollowUp is the message taken as being about a reminder that exists.
	FollowUp FollowUp
	// IfDone is set if the message may ask whether something was done.
	IfDone *IfDone
	// Answer is the message taken as an answer. It is zero if no question is open.
	Answer Answer
	// Zone is set if the whole message names a time zone.
	Zone string
	// JustStop says that the whole message is "stop", which does not say what is to stop.
	JustStop bool `json:",omitempty"`
	// IfNames is set if some words may be people's names.
	IfNames *IfNames
}

// IfNames is what a message means if there are people of some names.
type IfNames struct {
	Names   []string
	Meaning Message
	// InGroup says that in private the words are as likely a thing to do: "chase Bob at 3".
	InGroup bool
}

// Draft is a request before its time is worked out. Only a command or a remark
// has an Action yet.
type Draft struct {
	Request
	// HasVerb says that there is a reminding verb; HasIntent, at least "I need to".
	HasVerb, HasIntent bool
	// ForTasks says that it is for the task list.
	ForTasks bool
	// Now says that it asks for an alert now; Alert, that it means so if it says nothing else.
	Now, Alert bool
	// Foreign says that it seems to be in no language of the bot's.
	Foreign bool
	// Start is one that the message names.
	Start *Start
	// MayBeFor are words of the title that make it unclear whom it is for, if they are someone's name.
	// HasCapital says that one is written as a name.
	MayBeFor   []string
	HasCapital bool
	// Them is the "him" of "remind him". It means the one who is known among MayBeFor, or with Several all of them.
	Them    string
	Several bool
}

// FollowUp is a message that neither asks for a reminder nor starts with a command.
type FollowUp struct {
	// Draft has no Action unless some words deny, correct, add to or ask about something.
	Draft Draft
	// Sure says that with those words it cannot be a new request.
	Sure bool
	// Chore says that it starts as a thing to do; Talks, that it reads as a remark with a time in it.
	Chore, Talks bool
	// MayBeChore says that its verb may be the thing to do, as in "move the car at 5".
	MayBeChore bool
	// Words are all that may name a reminder.
	Words Name
}

// Answer holds a message as the answer to each kind of question.
type Answer struct {
	// Option is the number of "the second one".
	Option int
	// Detail is a part of a time that is none by itself: "pm", "March".
	Detail when.Spec
	// Calendar is "lunar" in any language, since "am" can be Vietnamese for that.
	Calendar when.Spec
	// Region is whose holidays are meant: a code, or the words for one that is not known.
	Region string
	// Time is set if the message is a time and nothing but filler: "how about 3?".
	Time when.Spec
	// Aside is set if all that is no time is a condition or a reason: "at 5, but only if it's dry".
	Aside string
	// Title is the whole message as one, with any days in it: "the notes for Friday".
	Title string
	// Name is the whole message as words that pick a reminder.
	Name Name
}

// Start is something that the user said has started, for marks to count from.
type Start struct {
	Title string    `json:"title,omitempty"`
	At    time.Time `json:"at"`
	Named time.Time `json:"named"`
}

// IsCorrection says that it gives a new time to something that it does not name: "no, 5pm".
func (d Draft) IsCorrection() bool {
	return d.Action == Change && d.Retimes && d.Ref.Name.Text == "" && len(d.Ref.Numbers) == 0
}
