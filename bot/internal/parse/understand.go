package parse

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"tickler/bot/internal/when"
)

// longest is the length, in characters, beyond which a message is not read. It
// leaves room for the longest title and the longest note that can be stored.
const longest = 10_000

// Understand reads one message, in the light of the conversation so far.
func Understand(text string, at Situation, m Memory) (Request, Memory) {
	m = m.current(at.Now)
	if utf8.RuneCountInString(text) > longest {
		return Request{Action: Ask, Question: &Question{About: MissingTime, Doubt: when.Doubt{Reason: when.TooLong}}}, Memory{Start: m.Start}
	}
	message := Message{strings.ToValidUTF8(text, "\uFFFD"), at.Now, at.AfterReminder}
	r := read(message.Text, at.Language)
	d := r.draft(at)
	m.Start = cmp.Or(d.start, m.Start)

	if open, ok := m.reopen(at); ok && open.answer(r, d, at) {
		req := open.settle(m.Start)
		req.Continues, req.Completes, req.Answers = true, open.stored, open.onlyAnswered
		return req, m.after(req, with(m.Said, message))
	}
	req := (&dialogue{draft: d, at: at}).settle(m.Start)
	if req.Action != Other {
		return req, m.after(req, []Message{message})
	}
	// A remark leaves the question open, unless it declines to answer.
	if req.Drops || req.Remark == No || req.Remark == Thanks && m.Optional {
		req.Answers = req.Remark == No && len(m.Said) > 0
		m = Memory{Start: m.Start}
	}
	return req, m
}

// after is the memory once a request has been made of these messages.
func (m Memory) after(req Request, said []Message) Memory {
	switch {
	case req.Question != nil && req.Question.Reason == when.Several: // its answer is new requests
	case req.Question != nil:
		return Memory{Said: said, Optional: req.Question.Optional || req.Completes, Start: m.Start}
	case req.Retimes:
		return Memory{Answered: said, Start: m.Start}
	}
	return Memory{Start: m.Start}
}

// draft reads the message by itself.
func (r *reading) draft(at Situation) draft {
	if r.order.has(tagLocal) && at.Language != r.code {
		r.order, r.phrases = phrase{}, r.scan(r.all())
	}
	var d draft
	if r.order.isEmpty() {
		d = r.request(at.Now)
	} else {
		d = r.command(at.Now)
	}
	if at.AfterReminder && (d.Action == "" || r.order.has(tagOther)) {
		d = r.reaction(d, at.Now)
	}
	if r.shown {
		d.Language = r.code
	}
	d.TwelveHour, d.TwentyFourHour = d.when.Notation()
	return d
}
