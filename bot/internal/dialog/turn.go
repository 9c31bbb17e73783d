// Package dialog decides what the bot does about a message: which exact edit
// to make, and what to say once that is saved. Deciding does no I/O of its own;
// the Store keeps the decision and what must be remembered of the conversation.
package dialog

import (
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/parse"
	"tickler/bot/internal/tasks"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// Turn is the bot's whole response to one message. Every step of it can be
// repeated after a crash.
type Turn struct {
	Key  string              `json:"key"`
	User nextcloud.UserID    `json:"user"`
	Room nextcloud.RoomToken `json:"room"`
	// Message is the one that is being answered; in a Group, as a reply.
	Message  nextcloud.MessageID `json:"message"`
	Group    bool                `json:"group,omitempty"`
	At       time.Time           `json:"at"`
	Language parse.Code          `json:"language"`

	// Edit or Tasks must be saved before anything below is done.
	Edit  *scheduler.Edit `json:"edit,omitempty"`
	Tasks []tasks.Edit    `json:"tasks,omitempty"`

	Reply string           `json:"reply,omitempty"`
	About *deliver.Subject `json:"about,omitempty"`
	// Moments are the times in Reply that hold only until Midnight.
	Moments  []Moment  `json:"moments,omitempty"`
	Midnight time.Time `json:"midnight,omitzero"`
	// Private goes to the user's one-to-one room.
	Private string `json:"private,omitempty"`
	// Nod is a 👍 on the message.
	Nod   bool              `json:"nod,omitempty"`
	Alert *scheduler.Firing `json:"alert,omitempty"`
	// Quiet names the reminders whose nagging ends; Recall, those that have
	// fired and are not to arrive.
	Quiet  []deliver.Subject `json:"quiet,omitempty"`
	Recall []deliver.Subject `json:"recall,omitempty"`
	// ShowFolder shares the user's folder, and tells them where it is.
	ShowFolder bool `json:"show_folder,omitempty"`

	// Nudge is said later, unless a later turn is Answered.
	Nudge    string `json:"nudge,omitempty"`
	Answered bool   `json:"answered,omitempty"`
}

// Moment is a time as it is told today ("tomorrow, ..."), and on any day.
type Moment struct {
	Near  string `json:"near"`
	Dated string `json:"dated"`
}

// ReplyAt is the reply as it must read at a time, since saving can take a day.
func (t Turn) ReplyAt(now time.Time) string {
	reply := t.Reply
	if !now.Before(t.Midnight) {
		for _, m := range t.Moments {
			reply = strings.Replace(reply, m.Near, m.Dated, 1)
		}
	}
	return reply
}

// Writes reports whether the turn changes a file.
func (t Turn) Writes() bool { return t.Edit != nil || len(t.Tasks) > 0 }

// Responds reports whether the user will see anything of the turn.
func (t Turn) Responds() bool {
	return t.Reply != "" || t.Private != "" || t.Nod || t.Alert != nil || t.ShowFolder
}

// State is what is remembered of one user in one room.
type State struct {
	// Handled are the last messages that have had a turn. Ids do not always come in order.
	Handled []receipt    `json:"handled"`
	Memory  parse.Memory `json:"memory,omitzero"`
	// Question is the open one, as it was put.
	Question string `json:"question,omitempty"`
	// Quote is the message that the open question's request replied to.
	Quote *Quote `json:"quote,omitempty"`
	// Untitled is the reminder that the open question asks a title for.
	Untitled *deliver.Subject `json:"untitled,omitempty"`
	// Expecting says that in a group the next message counts if it is just an answer.
	Expecting bool `json:"expecting,omitempty"`

	// AwaitingZone are requests that wait for the user's time zone.
	AwaitingZone []held `json:"awaiting_zone,omitempty"`
	// Offered is the zone that they were asked about.
	Offered string `json:"offered,omitempty"`
	// AwaitingChoice is a command that waits for one of Listed, or for a yes to Doomed.
	AwaitingChoice *held             `json:"awaiting_choice,omitempty"`
	Doomed         []deliver.Subject `json:"doomed,omitempty"`

	Listed []deliver.Subject `json:"listed,omitempty"`
	It     *deliver.Subject  `json:"it,omitempty"`
	ItAt   time.Time         `json:"it_at,omitzero"`
	// Snoozes are the latest, oldest first.
	Snoozes []snooze `json:"snoozes,omitempty"`
}

// receipt tells a message, and whether it has been edited since.
type receipt struct {
	ID  nextcloud.MessageID `json:"id"`
	Sum uint32              `json:"sum"`
}

// maxReceipts exceeds a page of messages, which is the most that comes twice.
const maxReceipts = 110

func receiptOf(h Heard) receipt { return receipt{h.ID, crc32.ChecksumIEEE([]byte(h.Text))} }

// Had reports whether a message has had its turn, and whether with the same words.
func (s State) Had(h Heard) (had, same bool) {
	had = slices.ContainsFunc(s.Handled, func(r receipt) bool { return r.ID == h.ID })
	return had, slices.Contains(s.Handled, receiptOf(h))
}

// Expects reports whether a message that is not addressed to the bot may be an
// answer. One from before the question is not, though it can be read again;
// nor is a reply to someone else.
func (s State) Expects(h Heard) bool {
	return s.Expecting && h.Quote == nil && h.ID > s.Handled[len(s.Handled)-1].ID
}

// held is a message that will be read again, with the memory that it met.
type held struct {
	Heard  Heard        `json:"heard"`
	Memory parse.Memory `json:"memory,omitzero"`
	// Target is what it was found to be about, since "it" and the numbers may change meanwhile.
	Target *deliver.Subject `json:"target,omitempty"`
	// Correction gave it another time while it waited.
	Correction *Heard `json:"correction,omitempty"`
}

// Person is what is remembered of one user, in any room.
type Person struct {
	// Language is the last that they wrote in.
	Language   parse.Code `json:"language,omitempty"`
	TwelveHour bool       `json:"twelve_hour,omitempty"`
	// Welcomed says that they have been shown their folder.
	Welcomed bool  `json:"welcomed,omitempty"`
	Undo     *Undo `json:"undo,omitempty"`
	// Stamps are those of their latest one-offs' names, which may have left the file.
	Stamps []int64 `json:"stamps,omitempty"`
}

// Voice is how to speak to the person when no message of theirs shows a language.
func (p Person) Voice(settings scheduler.Settings, now time.Time) wording.Voice {
	v := wording.Voice{Language: parse.English, TwelveHour: p.TwelveHour, Now: now}
	if settings.Language != "" {
		v.Language = parse.Code(settings.Language)
	} else if p.Language != "" {
		v.Language = p.Language
	}
	return v
}

// World is what a decision may need to know. Its methods are asked only when
// needed, because some go to the server.
type World interface {
	Now() time.Time
	Room() nextcloud.Room
	// Members are those of a group.
	Members() []nextcloud.Participant
	// OtherRoom returns a room that the bot is in.
	OtherRoom(nextcloud.RoomToken) (nextcloud.Room, bool)

	// Unread is why the speaker's CRON.md could not be read, if it never has been.
	Unread() error
	Jobs(scheduler.Owner) []scheduler.Entry
	Settings() scheduler.Settings
	// Zone is the user's own, or else a guess.
	Zone(scheduler.Owner) *time.Location
	Tasks() ([]tasks.Task, error)

	// Deliveries are the speaker's, or in a group that room's, newest first.
	Deliveries() []deliver.Delivery
	Sending(deliver.Subject) bool
	Nagging(deliver.Subject) bool
	// NoEmail is why the speaker cannot be emailed, if so.
	NoEmail() wording.Phrase
	MayExecute(scheduler.Owner) bool
}
