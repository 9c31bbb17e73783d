package dialog

import (
	"cmp"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/parse/token"
	"tickler/nextcloud"
)

// Message is something that a user wrote. It is stored as text and read afresh
// for each answer, so what is stored does not depend on how it is read.
type Message struct {
	ID   nextcloud.MessageID `json:"id"`
	User nextcloud.UserID    `json:"user"`
	At   time.Time           `json:"at"`
	Text string              `json:"text"`
	// Mentions are those in the text that Talk has resolved.
	Mentions []token.Resolved `json:"mentions,omitempty"`
	// Thread is the root of the thread that it is written in, or 0.
	Thread nextcloud.MessageID `json:"thread,omitempty"`
	// ToRoot says that it replies to that root, as does any post in a thread that replies to nothing else.
	ToRoot bool `json:"-"`
	// Addressed is false for talk in a group that only counts as an answer.
	Addressed bool `json:"addressed,omitempty"`
	// Reaction marks a tap on a message of the bot's. Its Text is ✅ or 💤.
	Reaction bool `json:"-"`
	// Tapped is that message.
	Tapped nextcloud.MessageID `json:"-"`
	// Attachment marks a file, a poll or a voice message with no words of its own.
	Attachment bool `json:"-"`
	// About is the subject of the bot's post that it replies or reacts to.
	About *deliver.Subject `json:"about,omitempty"`
	// Quote is someone else's message that it replies to.
	Quote *Quote `json:"quote,omitempty"`

	// Part is the number of the request that it answers, of several in one message.
	Part int `json:"part,omitempty"`

	// Edit is the id of Talk's notice that the message was edited, or 0. At is then the
	// time of the edit, and Sent the time from which the words count.
	Edit nextcloud.MessageID `json:"-"`
	Sent time.Time           `json:"sent,omitzero"`
	// Exchange is an edited message with the request or the answers that it goes with, in order.
	// If those are not remembered, Answered says whether the bot may have acted on it.
	Exchange []Message `json:"-"`
	Answered bool      `json:"-"`

	// Meaning is the text, interpreted.
	Meaning intent.Message `json:"-"`
}

// FirstSent is the time that the words count from.
func (m Message) FirstSent() time.Time { return cmp.Or(m.Sent, m.At) }

// TurnID tells a message's turn from those of its edits.
func (m Message) TurnID() nextcloud.MessageID { return cmp.Or(m.Edit, m.ID) }

// RepliesToReminder reports whether it replies or reacts to a delivered reminder.
func (m Message) RepliesToReminder() bool { return m.About != nil && m.About.Fired != nil }

// Quote is a message that a reminder is about.
type Quote struct {
	Author string `json:"author"`
	Text   string `json:"text"`
	Link   string `json:"link"`
}
