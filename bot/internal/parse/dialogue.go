package parse

import (
	"cmp"

	"tickler/bot/internal/when"
)

// dialogue is a request and the answers that it has had.
type dialogue struct {
	draft
	// at is the situation of the last message that said something of the time.
	at Situation
	// tongue is the language that the request was read in.
	tongue *tongue
	start  *Start
	// stored says that the request was carried out before all was answered.
	stored       bool
	onlyAnswered bool
	// wantsTime says that it is no task, though it has no time yet.
	wantsTime bool
}

// reopen reads the request and its answers again.
func (m Memory) reopen(at Situation) (*dialogue, bool) {
	if len(m.Said) == 0 {
		return nil, false
	}
	var open *dialogue
	for _, message := range m.Said {
		then := at
		then.Now, then.AfterReminder = message.At.In(at.Now.Location()), message.Reply
		r := read(message.Text, at.Language)
		if d := r.draft(then); open == nil {
			open = &dialogue{draft: d, at: then, tongue: r.tongue, start: m.Start}
		} else {
			open.answer(r, d, then)
		}
	}
	open.stored = m.Optional
	return open, true
}

// answer takes a message as the answer to the open question, if it is one.
func (o *dialogue) answer(r *reading, d draft, at Situation) bool {
	q := o.settle(o.start).Question
	if q == nil {
		q = &Question{About: MissingTime} // it was asked by the bot
	}
	o.onlyAnswered = false
	if q.About == MissingTitle {
		return o.answerTitle(r, d)
	}
	if q.Reason == when.WhichCalendar { // "am" is then âm
		r = o.tongue.reading(r.text, r.tokens)
	}
	switch reply := r.match(r.reply, 0); {
	case q.Reason == when.WhichZone && o.answerZone(r.text, at):
	case d.start != nil && !d.asked && o.when.Marked():
		o.at = at
		return true
	case reply.has(tagNumber):
		n, _ := reply.fact(tagNumber)
		if n.Value > len(q.Options) || len(q.Options) < 2 {
			return false
		}
		o.when = o.when.Choose(q.Doubt, q.Options[n.Value-1])
	case !reply.isEmpty():
		o.when = o.when.Amend(r.specOf(at.Now, reply))
	case o.settle(o.start).Action == Task && d.Remark == Yes:
		o.wantsTime = true
	default:
		if !o.answerTime(r, d, at) {
			return false
		}
	}
	o.at, o.Language = at, cmp.Or(o.Language, d.Language)
	o.TwelveHour, o.TwentyFourHour = o.when.Notation()
	o.onlyAnswered = o.onlyAnswered || d.Title == "" || o.Title != d.Title
	return true
}

// answerTime takes a time with nothing but fillers around it ("yes, how about 3?"),
// or one that comes with the subject which the request lacks.
func (o *dialogue) answerTime(r *reading, d draft, at Situation) bool {
	rest := r.trimEnd(r.trimStart(r.all(), r.filler), r.filler)
	if groups := r.timesIn(rest, at.Now); len(groups) == 1 && groups[0].from == rest.from && r.trimStart(span{groups[0].to, rest.to}, r.filler).isEmpty() {
		o.when = o.when.Amend(groups[0].spec)
		return true
	}
	switch {
	case d.Action != "" || d.start != nil || d.asked && d.Title != "" || d.now || d.task:
		return false
	case d.Title == "" && d.when.IsZero(), d.Title != "" && (o.Title != "" || o.Action != ""):
		return false
	case d.asked && o.Title == "":
		return false
	}
	if !d.when.IsZero() {
		o.when = o.when.Amend(d.when)
	}
	o.Title, o.wantsTime = cmp.Or(o.Title, d.Title), true
	o.adopt(d)
	return true
}

// answerZone takes a place in answer to "which city?".
func (o *dialogue) answerZone(text string, at Situation) bool {
	name, ok := FindZone(text, at.Now)
	if ok {
		answer := when.Builder{}
		answer.Add(when.Fact{Tag: tagZone, Text: name})
		o.when = o.when.Amend(answer.Spec)
	}
	return ok
}

// answerTitle takes any words that are no request, command or time.
func (o *dialogue) answerTitle(r *reading, d draft) bool {
	if d.Action != "" || d.Title == "" || d.start != nil || d.asked || d.when.HasTime() && !d.when.Doubtful() {
		return false
	}
	if o.Title = d.Title; !d.when.IsZero() { // "the notes for Friday"
		o.Title = (&outline{reading: r, body: r.all()}).title(&Reference{})
	}
	o.adopt(d)
	return true
}

// adopt takes the options that an answer names.
func (o *dialogue) adopt(d draft) {
	o.Note, o.Nag = cmp.Or(d.Note, o.Note), cmp.Or(d.Nag, o.Nag)
	if d.Priority != Medium {
		o.Priority = d.Priority
	}
	if d.Target != Talk {
		o.Target = d.Target
	}
}
