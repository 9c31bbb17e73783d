package turn

import (
	"strings"

	"github.com/aquilax/truncate"

	"tickler/bot/internal/dialog"
	"tickler/nextcloud"
)

// heard is a message of Talk's, before it is interpreted.
type heard struct {
	dialog.Message
	// edited marks a change to a message that the bot has had.
	edited bool
	// reference is that of the bot's post that it replies or reacts to.
	reference string
}

// linker gives the address of a message.
type linker func(nextcloud.RoomToken, nextcloud.MessageID) string

// hear reports false for a message that the bot must never act on. It does not
// check that the author is a local user.
func hear(room nextcloud.Room, m nextcloud.Message, bot nextcloud.UserID, link linker) (heard, bool) {
	isBots := func(m *nextcloud.Message) bool {
		return m != nil && m.Actor.Type == nextcloud.Users && m.Actor.ID == bot
	}
	h := heard{Message: dialog.Message{ID: m.ID, User: m.Actor.ID, At: m.Time}}
	switch {
	case isBots(&m), m.Actor.Type == nextcloud.Bots, m.EditedByOther:
		return h, false
	case m.System == nextcloud.Reaction:
		if !isBots(m.Parent) || !strings.HasPrefix(m.Text, "✅") && !strings.HasPrefix(m.Text, "👍") {
			return h, false
		}
		h.Reaction, h.reference = true, m.Parent.Reference
		return h, true
	case m.System == nextcloud.MessageEdited && m.Parent != nil && m.Parent.Actor.ID == m.Actor.ID:
		original, ok := hear(room, *m.Parent, bot, link)
		original.edited = true
		return original, ok && original.Addressed
	case m.System != "", m.Kind == nextcloud.System, m.Kind == nextcloud.Deleted:
		return h, false
	}

	text := m.Expand(func(p nextcloud.Parameter) string {
		if p.Type == "user" && p.Server == "" && strings.EqualFold(p.ID, string(bot)) {
			h.Addressed = true
			return ""
		}
		return mentionText(p)
	})
	h.Attachment = m.Text == "{file}" || m.Text == "{object}"
	h.Text = strings.TrimLeft(strings.TrimSpace(text), ",: ")
	if word := h.Text[:strings.IndexAny(h.Text+" ", " \t\n")]; strings.EqualFold(word, "/remind") {
		h.Text, h.Addressed = word[1:]+" "+strings.TrimSpace(h.Text[len(word):]), true
	}
	if isBots(m.Parent) {
		h.Addressed, h.reference = true, m.Parent.Reference
	} else if p := m.Parent; p != nil && p.Kind != nextcloud.Deleted && p.Text != "" {
		shown := p.Expand(func(p nextcloud.Parameter) string { return p.Name })
		h.Quote = &dialog.Quote{Author: p.Actor.Name, Text: truncate.Truncate(shown, maxQuote, "…", truncate.PositionEnd), Link: link(room.Token, p.ID)}
	}
	h.Addressed = h.Addressed || room.Type == nextcloud.OneToOne
	return h, true
}

const maxQuote = 500

// mentionText writes a mention as package parse expects it.
func mentionText(p nextcloud.Parameter) string {
	switch {
	case p.Type == "call":
		return "@all"
	case p.Type == "user-group":
		return `@"group/` + p.ID + `"`
	case p.Type == "user" && p.Server == "":
		if strings.ContainsAny(p.ID, " .'") {
			return `@"` + p.ID + `"`
		}
		return "@" + p.ID
	case p.Type == "user", p.Type == "guest":
		return `@"` + p.Type + "/" + p.Name + `"` // nobody who can be reminded
	}
	return p.Name
}
