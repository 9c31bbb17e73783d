// Package parse reads a chat message once, in whichever language makes the most
// of it, into an intent.Message. It is pure, and remembers nothing.
//
// A language's grammar finds phrases (parser.go). A message that starts with a
// command is read by command.go, and any other by request.go.
package parse

import (
	"strings"
	"time"
	"unicode/utf8"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/locale"
	"tickler/bot/internal/parse/token"
	"tickler/bot/internal/when"
)

// maxLength is the length, in characters, beyond which a message is not read. It
// leaves room for the longest title and the longest note that can be stored.
const maxLength = 10_000

// Situation is what a message is read against.
type Situation struct {
	// Now is the message's time, in the user's zone.
	Now time.Time
	// Language is the user's own, for a message that does not show one.
	Language locale.Code
	// AfterReminder says that the message replies to a delivered reminder, so
	// that a bare time is a snooze.
	AfterReminder bool
	// Quoted says that it replies to a message that is not the bot's.
	Quoted bool
	// Asked says that a question is open, so that the message is read as an answer too.
	Asked bool
	// Mentions are those that the chat has resolved in the text, which must then be valid UTF-8.
	Mentions []token.Resolved
	// explains says that Explain will ask what became of the words.
	explains bool
}

// Read interprets a message.
func Read(text string, at Situation) (m intent.Message) {
	if r := read(&m, text, at); r != nil {
		m.IfNames = r.ifNames(m.Draft.For.Names, at)
		r.matcher.Release()
	}
	return m
}

// read fills in a message, and returns the parser that won, which is nil for a message that is too long.
func read(m *intent.Message, text string, at Situation) *parser {
	m.At = at.Now
	if len(text) > maxLength && utf8.RuneCountInString(text) > maxLength {
		if m.Draft = refusal(when.TooLong); strings.Count(text, "\n") > intent.MaxParts {
			m.Draft = refusal(when.TooMany)
		}
		return nil
	}
	text = validUTF8(text)
	r := bestOf(text, token.Split(text, at.Mentions...), at.Language)
	if tokens, cut := r.withElisions(text, r.tokens); cut {
		r = bestOf(text, tokens, at.Language)
	}
	r.quoted, r.usersLanguage, r.explains = at.Quoted, at.Language, at.explains
	r.draft(&m.Draft, at)
	if m.Draft.Action == "" || r.command.has(tagOther) || m.Draft.Action == intent.Snooze && (r.command.isEmpty() || r.mayExtend(m.Draft, at.Now)) {
		m.FollowUp = r.readFollowUp(&m.Draft, at.Now)
		r.addPeople(&m.FollowUp.Draft)
	}
	r.addParts(m)
	m.JustStop = !r.match(r.rules.justStop, 0).isEmpty()
	if m.IfDone = r.readIfDone(&m.Draft, at.Now); m.IfDone != nil && m.Draft.Action == intent.Done { // "xong chưa?" asks
		m.Draft = intent.Draft{Request: intent.Request{Action: intent.Other, Language: m.Draft.Language}}
	}
	if at.Asked {
		m.Answer = r.answer(m.Draft, at.Now)
	}
	if !m.Draft.Agrees && (at.Asked || m.Draft.Action == "" && !m.Draft.HasIntent) { // "uk" is a yes in Vietnamese
		m.Zone, _ = findZone(text, r.tokens)
	}
	return r
}

// refusal is the draft of a message that must be sent again in another form.
func refusal(reason when.Reason) intent.Draft {
	return intent.Draft{Request: intent.Request{Action: intent.Ask, Question: &intent.Question{About: intent.MissingTime, Doubt: when.Doubt{Reason: reason}}}}
}

// draft reads the message by itself.
func (r *parser) draft(d *intent.Draft, at Situation) {
	if r.command.has(tagLocal) && at.Language != r.Code {
		r.command, r.phrases = phrase{}, r.scan(r.all())
	}
	if r.command.isEmpty() {
		r.newRequest().read(d, at.Now)
	} else {
		*d = r.readCommand(at.Now)
	}
	if at.AfterReminder && (d.Action == "" || r.command.has(tagOther) || r.match(r.rules.reaction, 0).has(tagSure)) {
		*d = r.readReaction(*d, at.Now)
	}
	if d.Foreign = d.Action == "" && r.isForeign(d); r.clear && !d.Foreign {
		d.Language = r.Code
	}
	r.addPeople(d)
	d.TwelveHour, d.TwentyFourHour = d.When.Notation()
}
