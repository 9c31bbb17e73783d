package dialog

import (
	"strings"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/nextcloud"
)

// Heard is a person's message, as the bot takes it.
type Heard struct {
	ID   nextcloud.MessageID `json:"id"`
	User nextcloud.UserID    `json:"user"`
	At   time.Time           `json:"at"`
	Text string              `json:"text"`
	// Addressed is false for talk in a group that only counts as an answer.
	Addressed bool `json:"addressed,omitempty"`
	// Reaction marks a ✅ or 👍 on a message of the bot's; Edited, a change to a
	// message that the bot has had.
	Reaction bool `json:"-"`
	Edited   bool `json:"-"`

	// Reference is that of the bot's post that it replies or reacts to, and
	// About is that post's subject.
	Reference string           `json:"-"`
	About     *deliver.Subject `json:"about,omitempty"`
	// Quote is someone's message that it replies to.
	Quote *Quote `json:"quote,omitempty"`
}

// Quote is a message that a reminder is about.
type Quote struct {
	Author string `json:"author"`
	Text   string `json:"text"`
	Link   string `json:"link"`
}

// Linker gives the address of a message.
type Linker func(nextcloud.RoomToken, nextcloud.MessageID) string

// Hear reports false for a message that the bot must never act on. It does not
// check that the author is a local user.
func Hear(room nextcloud.Room, m nextcloud.Message, bot nextcloud.UserID, link Linker) (Heard, bool) {
	isBots := func(m *nextcloud.Message) bool {
		return m != nil && m.Actor.Type == nextcloud.Users && m.Actor.ID == bot
	}
	h := Heard{ID: m.ID, User: m.Actor.ID, At: m.Time}
	switch {
	case isBots(&m), m.Actor.Type == nextcloud.Bots, m.EditedByOther:
		return h, false
	case m.System == nextcloud.Reaction:
		if !isBots(m.Parent) || !strings.HasPrefix(m.Text, "✅") && !strings.HasPrefix(m.Text, "👍") {
			return h, false
		}
		h.Reaction, h.Reference = true, m.Parent.Reference
		return h, true
	case m.System == nextcloud.MessageEdited && m.Parent != nil && m.Parent.Actor.ID == m.Actor.ID:
		original, ok := Hear(room, *m.Parent, bot, link)
		original.Edited = true
		return original, ok && original.Addressed
	case m.System != "", m.Kind == nextcloud.System, m.Kind == nextcloud.Deleted:
		return h, false
	}

	text := m.Expand(func(p nextcloud.Parameter) string {
		if p.Type == "user" && p.Server == "" && strings.EqualFold(p.ID, string(bot)) {
			h.Addressed = true
			return ""
		}
		return spell(p)
	})
	h.Text = strings.TrimLeft(strings.TrimSpace(text), ",: ")
	if word := h.Text[:strings.IndexAny(h.Text+" ", " \t\n")]; strings.EqualFold(word, "/remind") {
		h.Text, h.Addressed = word[1:]+" "+strings.TrimSpace(h.Text[len(word):]), true
	}
	if isBots(m.Parent) {
		h.Addressed, h.Reference = true, m.Parent.Reference
	} else if p := m.Parent; p != nil && p.Kind != nextcloud.Deleted && p.Text != "" {
		shown := p.Expand(func(p nextcloud.Parameter) string { return p.Name })
		h.Quote = &Quote{Author: p.Actor.Name, Text: cut(shown, maxQuote), Link: link(room.Token, p.ID)}
	}
	h.Addressed = h.Addressed || room.Type == nextcloud.OneToOne
	return h, true
}

const maxQuote = 500

// spell writes a mention as the language package expects it.
func spell(p nextcloud.Parameter) string {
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

func cut(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}
