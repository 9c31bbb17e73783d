// Package turn takes a message through its three steps. It has it interpreted
// (interpret.go), has package dialog decide on it (handler.go), and applies the
// decision (apply.go). A decision is committed before anything is done, so a
// message is decided once however often it is read, and a crash loses nothing.
package turn

import (
	"cmp"
	"fmt"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/dialog"
	"tickler/bot/internal/locale"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// Turn is a decision in words, as it is stored until all of it is done.
type Turn struct {
	Key  string              `json:"key"`
	User nextcloud.UserID    `json:"user"`
	Room nextcloud.RoomToken `json:"room"`
	// Message is the one that is being answered; in a Group or a Thread, or if Edited, as a reply.
	Message  nextcloud.MessageID `json:"message"`
	Group    bool                `json:"group,omitempty"`
	Thread   bool                `json:"thread,omitempty"`
	Edited   bool                `json:"edited,omitempty"`
	At       time.Time           `json:"at"`
	Language locale.Code         `json:"language"`
	// Recovered says that the bot may have answered the message with another database.
	Recovered bool `json:"recovered,omitempty"`

	dialog.Effects

	Reply string `json:"reply,omitempty"`
	// LateReply replaces it from Midnight on, since saving can outlast "today" and "tomorrow".
	LateReply string    `json:"late_reply,omitempty"`
	Midnight  time.Time `json:"midnight,omitzero"`
	Private   string    `json:"private,omitempty"`
	Nudge     string    `json:"nudge,omitempty"`
}

// othersSuffix ends the key of a turn's OthersEdit. Its Edit has the turn's own key.
const othersSuffix = "/others"

func keyOf(room nextcloud.RoomToken, id nextcloud.MessageID) string {
	return fmt.Sprintf("%s/%d", room, id)
}

func newTurn(room nextcloud.Room, m dialog.Message, d dialog.Decision) Turn {
	v, reply := d.Voice, wording.Lines(d.Reply...)
	t := Turn{
		Key: keyOf(room.Token, m.TurnID()), User: m.User, Room: room.Token, Message: cmp.Or(m.Tapped, m.ID), Group: room.Type != nextcloud.OneToOne,
		Thread: m.Thread != 0, Edited: m.Edit != 0, At: m.At, Language: v.Language, Effects: d.Effects,
		Reply: v.Render(reply), Private: v.Render(d.Private), Nudge: v.Render(d.Nudge),
	}
	if v.AnyDay = true; t.Writes() {
		t.LateReply, t.Midnight = v.Render(reply), rule.Instant(rule.DateOf(v.Now).AddDays(1), rule.Clock{}, v.Now.Location())
	}
	for key, edit := range map[string]*scheduler.Edit{t.Key: t.Edit, t.Key + othersSuffix: t.OthersEdit} {
		if edit != nil {
			edit.Key = key
		}
	}
	return t
}

func (t Turn) replyAt(now time.Time) string {
	if t.LateReply != "" && !now.Before(t.Midnight) {
		return t.LateReply
	}
	return t.Reply
}

// post is a message in the turn's room. It quotes the user's wherever it could be unclear which is meant.
func (t Turn) post(part, text string) deliver.Post {
	post := deliver.Post{Key: t.Key + "/" + part, User: t.User, Room: t.Room, Text: text, About: t.About, Recovered: t.Recovered}
	if t.Group || t.Thread || t.Edited || t.Recovered || time.Since(t.At) > time.Minute {
		post.ReplyTo = t.Message
	}
	return post
}
