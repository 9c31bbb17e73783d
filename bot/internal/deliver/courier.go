// Package deliver takes replies and due reminders to Talk, email and the
// assistant, through the outbox. A Talk post arrives once, an email at least
// once, and the assistant runs at most once. A job has only its owner's rights,
// which are checked at each delivery.
package deliver

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"tickler/bot/internal/accounts"
	"tickler/bot/internal/assistant"
	"tickler/bot/internal/locale"
	"tickler/bot/internal/mail"
	"tickler/bot/internal/marks"
	"tickler/bot/internal/outbox"
	"tickler/bot/internal/rooms"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// The kinds of outbox item. Their names are stored.
const (
	talkKind outbox.Kind = "talk"
	// A nag, a nudge or an escalation is posted only after a room has been read, which may take a while.
	nagKind       outbox.Kind = "follow-up"
	emailKind     outbox.Kind = "email"
	assistantKind outbox.Kind = "assistant"
	excessKind    outbox.Kind = "excess"
	dedupeKind    outbox.Kind = "sweep"
	cleanupKind   outbox.Kind = "spent"
	buttonsKind   outbox.Kind = "buttons"
	deadlineKind  outbox.Kind = "deadline"
	nowDoneKind   outbox.Kind = "now-done"
)

// TalkWorkers is how many posts are under way at once. More make a server no faster.
const TalkWorkers = 4

// People tells what the courier needs to know of a user.
type People interface {
	Allowed(nextcloud.UserID) bool
	MayExecute(nextcloud.UserID) bool
	// Address is empty for a user without one.
	Address(context.Context, nextcloud.UserID) (string, error)
	// Zone may have to ask the server.
	Zone(context.Context, nextcloud.UserID) *time.Location
	// Voice speaks in the user's zone, or in fallback if that is not confirmed.
	Voice(ctx context.Context, user nextcloud.UserID, fallback *time.Location) wording.Voice
	// Language is empty for a user who has shown none.
	Language(context.Context, nextcloud.UserID) locale.Code
	// Introduced reports whether a user has been told what the bot is and how to stop it.
	Introduced(context.Context, nextcloud.UserID) bool
	MarkIntroduced(context.Context, nextcloud.UserID) error
}

// Courier is safe for concurrent use. Mail and Assistant may be nil.
type Courier struct {
	Client    *nextcloud.Client
	Rooms     *rooms.Directory
	Outbox    *outbox.Outbox
	Marks     marks.Store
	Scheduler *scheduler.Scheduler
	Mail      *mail.Sender
	Assistant *assistant.Assistant
	People    People
	Accounts  *accounts.Accounts
	Log       *slog.Logger
	// Started is when this process did.
	Started time.Time
	// Agenda is what a user may see of today in a room, or nil if that is nothing.
	Agenda func(context.Context, nextcloud.Room, nextcloud.UserID) (wording.Text, error)
	// Observe is called for each reminder that has arrived or failed for good.
	Observe func(Delivery)

	mu       sync.Mutex
	limiters map[scheduler.Owner]*rate.Limiter
	lookUps  map[nextcloud.RoomToken]lookUp // the latest
}

// Handlers returns what the outbox does with the courier's items.
func (c *Courier) Handlers() map[outbox.Kind]outbox.Handler {
	return map[outbox.Kind]outbox.Handler{
		talkKind:      {Do: c.handler(c.post), Workers: TalkWorkers, MaxBackoff: 30 * time.Second},
		nagKind:       {Do: c.handler(c.post), Workers: 4, MaxBackoff: 30 * time.Second},
		emailKind:     {Do: c.handler(c.email), Workers: 4, MaxBackoff: 5 * time.Minute},
		assistantKind: {Do: c.handler(c.execute), Workers: 8, MaxBackoff: time.Minute},
		excessKind:    {Do: c.handler(c.mergeExcess), Workers: 1, MaxBackoff: time.Minute},
		dedupeKind:    {Do: c.handler(c.deleteDuplicates), Workers: 1, MaxBackoff: 10 * time.Minute},
		buttonsKind:   {Do: c.handler(c.addButtons), Workers: 1, MaxBackoff: time.Minute},
		deadlineKind:  {Do: c.handler(c.escalate), Workers: 4, MaxBackoff: 30 * time.Second},
		nowDoneKind:   {Do: c.handler(c.tellNowDone), Workers: 1, MaxBackoff: 30 * time.Second},
		cleanupKind:   {Do: c.handler(c.markDelivered), Workers: 1, MaxBackoff: time.Minute},
	}
}

// Subject is the reminder or task that a message of the bot's is about.
type Subject struct {
	Owner scheduler.Owner `json:"owner,omitempty"`
	ID    scheduler.ID    `json:"id,omitempty"`
	Task  string          `json:"task,omitempty"`
	// Fired is set for a reminder as it was delivered, which may have left the file.
	Fired *scheduler.Firing `json:"fired,omitempty"`
	// To narrows it to the posts in one addressee's own chat.
	To nextcloud.UserID `json:"to,omitempty"`
	// Escalation says that the message is not the reminder, and tells someone how it stands.
	Escalation bool `json:"escalation,omitempty"`
}

// payload is what every item holds: either a finished text, or a firing, which
// is put into words when it is sent. Its JSON keys are stored.
type payload struct {
	// To is the one person whom a post about a Firing is for: see personItem.
	To nextcloud.UserID `json:"to,omitempty"`
	// Room is empty for the one-to-one room of To, or else of the owner.
	Room    nextcloud.RoomToken `json:"room,omitempty"`
	Text    string              `json:"text,omitempty"`
	ReplyTo nextcloud.MessageID `json:"reply_to,omitempty"`
	Silent  bool                `json:"silent,omitempty"`
	About   *Subject            `json:"about,omitempty"`
	// Emoji makes it a reaction to ReplyTo.
	Emoji string `json:"emoji,omitempty"`
	// Reference is the post whose duplicates are to be deleted.
	Reference string `json:"reference,omitempty"`

	Firing *scheduler.Firing `json:"firing,omitempty"`
	// Nag counts the times that this firing has been posted before.
	Nag int `json:"nag,omitempty"`
	// Post is the reminder's latest, which a nag or an escalation follows, in the room PostedIn.
	Post     nextcloud.MessageID `json:"post,omitempty"`
	PostedIn nextcloud.RoomToken `json:"posted_in,omitempty"`
	// Extended marks a deadline that has been put off for an outage.
	Extended bool `json:"extended,omitempty"`
	// Escalates marks a Text which says that the firing is not done.
	Escalates bool `json:"escalates,omitempty"`
	// Missing are those whose "done" such a Text is about.
	Missing []string `json:"missing,omitempty"`
	// Done is the mark that those who were told are to hear of, or that came ahead of the reminder.
	// OwnerKnows leaves out the owner.
	Done       *marks.Mark `json:"done,omitempty"`
	OwnerKnows bool        `json:"owner_knows,omitempty"`
	// Answer is the assistant's, and is sent in place of the reminder.
	Answer string `json:"answer,omitempty"`
	// Explanation says why the message does not come the way that was asked for.
	Explanation string `json:"excuse,omitempty"`
	// Plain leaves out all but letters and digits, after the server refused the text.
	Plain bool `json:"plain,omitempty"`
}

func (p payload) encode() json.RawMessage {
	data, _ := json.Marshal(p) // it holds nothing that JSON cannot
	return data
}

// attempt is one try at an item, with its payload decoded.
type attempt struct {
	*outbox.Attempt
	payload
}

func (a attempt) owner() nextcloud.UserID { return nextcloud.UserID(a.Owner) }

// handler wraps do: it decodes the payload, holds back the items of owners who
// are suspended, and reports the deliveries that end.
func (c *Courier) handler(do func(context.Context, attempt) (outbox.Result, error)) func(context.Context, *outbox.Attempt) (outbox.Result, error) {
	return func(ctx context.Context, stored *outbox.Attempt) (result outbox.Result, err error) {
		a := attempt{Attempt: stored}
		if err := a.Decode(&a.payload); err != nil {
			return outbox.Result{}, err
		}
		select {
		case <-c.Rooms.Listed():
		case <-time.After(readFirstFor):
			return outbox.Result{Note: "the server has not answered yet"}, nil
		}
		if err = c.checkOwner(ctx, a); err == nil {
			result, err = do(ctx, a)
		}
		if reason, ok := errors.AsType[suspension](err); ok {
			return c.suspend(a, reason), nil
		}
		if err == nil && result.Outcome != outbox.Waiting {
			a.Outcome, a.Note, a.Finished = result.Outcome, result.Note, time.Now()
			if d, ok := delivery(a.Record, a.payload); ok {
				c.Observe(d)
			}
		}
		return result, err
	}
}

// key names an item. It is also the referenceId of a post and the Message-ID of an email.
func key(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:20])
}
