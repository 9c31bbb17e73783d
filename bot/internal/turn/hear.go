package turn

import (
	"cmp"
	"strings"

	"github.com/aquilax/truncate"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/dialog"
	"tickler/bot/internal/markdown"
	"tickler/bot/internal/parse/token"
	"tickler/nextcloud"
)

// heard is a message of Talk's, before it is interpreted.
type heard struct {
	dialog.Message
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
		if h.Text = deliver.Button(m.Text); h.Text == "" || !isBots(m.Parent) {
			return h, false
		}
		h.Reaction, h.Tapped, h.reference = true, m.Parent.ID, m.Parent.Reference
		return h, true
	case m.System == nextcloud.MessageEdited && m.Parent != nil && m.Parent.Actor.ID == m.Actor.ID && m.Parent.Actor.Type == m.Actor.Type:
		original, ok := hear(room, *m.Parent, bot, link)
		original.Edit, original.Sent, original.At = m.ID, original.At, m.Time
		return original, ok && !original.Attachment
	case m.System != "", m.Kind == nextcloud.System, m.Kind == nextcloud.Deleted:
		return h, false
	}

	h.Attachment = m.Text == "{file}" || m.Text == "{object}"
	h.Text, h.Mentions, h.Addressed = readText(m, bot)
	if m.Thread != m.ID { // a root is also in the room's own chat
		h.Thread, h.ToRoot = m.Thread, m.Parent != nil && m.Parent.ID == m.Thread
	}
	if isBots(m.Parent) {
		h.Addressed, h.reference = h.Addressed || !h.ToRoot, m.Parent.Reference
	} else if p := m.Parent; p != nil && p.Kind != nextcloud.Deleted && p.Text != "" {
		formatted := *p
		formatted.Text = markdown.Plain(p.Text) // before the names go in, which are not Markdown
		shown := formatted.Expand(func(p nextcloud.Parameter) string { return p.Name })
		h.Quote = &dialog.Quote{Author: p.Actor.Name, Text: truncate.Truncate(shown, maxQuote, "…", truncate.PositionEnd), Link: link(room.Token, p.ID)}
	}
	h.Addressed = h.Addressed || room.Type == nextcloud.OneToOne
	return h, true
}

const maxQuote = 500

// readText returns a message's text as Talk shows it, but without the words that address the bot.
func readText(m nextcloud.Message, bot nextcloud.UserID) (text string, mentions []token.Resolved, addressed bool) {
	const gap = "\x00" // keeps a mention's place while the text is trimmed
	var names []string
	m.Text = strings.ReplaceAll(m.Text, gap, "")
	text = m.Expand(func(p nextcloud.Parameter) string {
		switch id := mentionID(p); {
		case id == "":
			return strings.ReplaceAll(p.Name, gap, "")
		case strings.EqualFold(id, string(bot)):
			addressed = true
			return ""
		case id == deliver.Everyone: // its name is the room's
			names, mentions = append(names, id), append(mentions, token.Resolved{ID: id})
		default:
			names, mentions = append(names, cmp.Or(p.Name, p.ID)), append(mentions, token.Resolved{ID: id})
		}
		return gap
	})
	text = strings.TrimLeft(strings.TrimSpace(text), ",: ")
	if word := text[:strings.IndexAny(text+" ", " \t\n")]; strings.EqualFold(word, "/remind") {
		text, addressed = word[1:]+" "+strings.TrimSpace(text[len(word):]), true
	}
	var shown strings.Builder
	for i, piece := range strings.Split(text, gap) {
		if shown.WriteString(piece); i < len(mentions) {
			mentions[i].Start = shown.Len()
			shown.WriteString("@" + names[i])
			mentions[i].End = shown.Len()
		}
	}
	return shown.String(), mentions, addressed
}

// mentionID is the addressee that a parameter stands for, or "" if it is no mention.
func mentionID(p nextcloud.Parameter) string {
	switch {
	case p.Type == "call":
		return deliver.Everyone
	case p.Type == "user-group":
		return "group/" + p.ID
	case p.Type == "circle":
		return "team/" + p.ID
	case p.Type == "user" && p.Server == "":
		return p.ID
	case p.Type == "user", p.Type == "guest", p.Type == "email", p.Type == "highlight": // the last is a team that is not known
		return p.Type + "/" + p.ID // nobody who can be reminded
	}
	return ""
}
