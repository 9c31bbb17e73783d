package parse

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/when"
)

// defaultNag is the gap between nags where none is named.
const defaultNag = 15 * time.Minute

// request is the parts of a message that asks for a reminder.
type request struct {
	*parser
	// body is the message without its note and its list of fields.
	body    span
	phrases []phrase
	verbs   []phrase
	options []span
	topic   phrase
	// cuts are the spans that are not the subject.
	cuts []span
	// timeSpans and titleSpans are the words that became the time and the title.
	timeSpans, titleSpans []span
	// opened are the starts of the pieces of the title that "to" or "about" leads up to.
	opened []int
}

func (r *parser) newRequest() *request { return &request{parser: r, body: r.all(), phrases: r.phrases} }

// read fills in a draft, which must be empty.
func (o *request) read(d *intent.Draft, now time.Time) {
	d.Priority, d.Recurrence, d.Mode, d.Target = intent.Medium, intent.Once, intent.ModeNotify, intent.Talk
	o.cutTails(&d.Request)
	o.findVerbs(d)
	turns := o.findTurns(d)
	o.findOptions(d, now)
	o.claimForSubject(now)
	o.unbindStart()
	groups := o.groups(o.phrases, now, o.expectsTime)
	if len(groups) == 0 {
		groups = o.bareLength(now)
	}
	groups = o.findNag(d, groups, now)
	groups, started := o.findStart(d, groups, now)
	if d.When = o.timing(groups, now); d.Turns.Any() {
		d.When.TakeTurns(o.specOf(now, turns...), len(d.Turns.Texts))
	}
	if feast := o.find(o.rules.feast, o.body); !feast.isEmpty() {
		d.When.SetFeast(o.specOf(now, feast), !feast.has(tagWeak))
	}
	o.findNow(d, groups)
	if !d.HasVerb && o.has(tagExecute) {
		d.Mode = intent.ModeExecute
	}
	d.HasIntent = len(o.verbs) > 0
	if d.Title = o.title(&d.Ref); d.Title == "" {
		d.Title = cmp.Or(started, o.eventTitle())
	}
	o.markParts()
	left := cmp.Or(o.turnOfNobody(d), o.leftover(d))
	if d.Mode == intent.ModeExecute && slices.ContainsFunc(o.phrases, func(p phrase) bool { return p.has(tagExecute) && p.to > left.from && p.from < left.to }) {
		left = span{} // "and tell me" is what the assistant is for
	}
	if d.Leftover = o.words(left); d.Mode == intent.ModeAgenda {
		d.Leftover, d.Title = cmp.Or(d.Leftover, d.Title), ""
	}
	o.mark(roleLeftover, left)
	o.findOthers(d)
}

func (o *request) has(tag grammar.Tag) bool {
	return slices.ContainsFunc(o.phrases, func(p phrase) bool { return p.has(tag) })
}

// cutTails takes the note and the list of fields off the end.
func (o *request) cutTails(req *intent.Request) {
	const mostTries = 4
	var note, fields span
	tries := 0
	for _, p := range o.phrases {
		switch {
		case p.kind() == tagNote && note.isEmpty():
			note = p.span
		case p.kind() == tagFields && fields.isEmpty() && tries < mostTries:
			tries++
			if named, end := o.fieldsAt(p.to); named != nil {
				req.Fields, fields = named, span{p.from, end}
			}
		}
	}
	if note.isEmpty() && fields.isEmpty() {
		return
	}
	if !fields.isEmpty() {
		o.cuts = append(o.cuts, fields)
	}
	if !note.isEmpty() && (note.from < fields.from || note.from >= fields.to) {
		text := span{note.to, o.body.to}
		for _, p := range o.phrases {
			if p.from >= text.from && p.from < text.to && (p.from == fields.from && !fields.isEmpty() || p.has(tagJSON)) {
				text.to = p.from
				if req.Fields == nil {
					req.Fields = intent.DefaultFields
				}
			}
		}
		req.Note, o.body.to = tidy(strings.TrimRight(o.words(text), ".,; \n")), note.from
		if note.from > 0 && o.tokens[note.from-1].Key == "(" {
			req.Note, o.body.to = strings.TrimSuffix(req.Note, ")"), note.from-1
		}
	}
	o.phrases = slices.DeleteFunc(slices.Clone(o.phrases), func(p phrase) bool {
		return p.to > o.body.to || p.from >= fields.from && p.to <= fields.to
	})
}

// findVerbs finds the words that ask: "remind me", and any that carry it on.
func (o *request) findVerbs(d *intent.Draft) {
	const mostVerbs, farthest = 4, 4
	reached := 0 // by the last verb and the times after it
	for _, p := range o.phrases {
		follows := p.from-reached < farthest && o.isBlank(span{reached, p.from})
		switch {
		case p.kind() == tagTime && (follows || len(o.verbs) == 0 && o.hasPunctuation(span{p.from - 1, p.from})):
			reached = p.to
		case p.kind() == tagRequest && len(o.verbs) < mostVerbs && !o.isSubjectsVerb(p, d, follows):
			o.verbs, o.cuts, reached = append(o.verbs, p), append(o.cuts, p.span), p.to
			d.HasVerb = d.HasVerb || !p.has(tagIntent)
			d.Alert = p.has(tagAlert)
			d.Ref.It = d.Ref.It || p.has(tagIt) // "recuérdamelo"; a subject takes it back
			o.takeOptions(d, p)
			o.takeThem(d, p)
		case p.has(tagVerbEnd) && slices.ContainsFunc(o.verbs, func(v phrase) bool { return v.has(tagSplit) }):
			o.cuts = append(o.cuts, p.span)
		}
	}
	if len(d.For.Names) == 0 && d.For.Room == "" && d.Them == "" {
		d.For.Speaker = false
	}
}

// isSubjectsVerb says that words which could ask are part of the subject. follows
// says that only times stand between them and the last verb, or the start.
func (o *request) isSubjectsVerb(p phrase, d *intent.Draft, follows bool) bool {
	last := o.isBlank(span{p.to, o.body.to})
	ownClause := o.hasPunctuation(span{max(p.from-1, 0), p.from}) || p.has(tagSpeaker) && (last || o.hasPunctuation(span{max(p.from-2, 0), p.from}))
	switch {
	case p.has(tagIntent) && (d.HasVerb || p.from > 0 && !follows): // "remind me that I need to go"
		return true
	case d.ForTasks && p.has(tagTask): // "add put the bins out to my tasks"
		return true
	case p.has(tagThem) && d.HasVerb: // "remind me to call Bob, ask him to come"
		return true
	case ownClause: // "..., ping me"
		return false
	case (d.HasVerb || p.has(tagEcho)) && !follows: // "remind me to set an alarm"
		return true
	}
	isChore := p.has(tagChore) || p.has(tagAlert) && !p.has(tagNag)
	return isChore && d.For.Speaker && !last // "remind me at 8 text everyone the address"
}

// bareLength reads "pasta 11 mins" and "set a timer for the pasta for 11 mins".
func (o *request) bareLength(now time.Time) []timeGroup {
	timer := len(o.verbs) > 0 && o.verbs[0].has(tagTimer)
	for _, p := range o.phrases {
		bare := len(o.verbs) == 0 && p.has(tagLength) && (p.from == 0 || o.isBlank(span{p.to, o.body.to}))
		if !bare && (!timer && (len(o.verbs) == 0 || !p.has(tagTimer)) || !p.has(tagLength) && !p.has(tagBound)) {
			continue
		}
		if spec := o.specOf(now, p); spec.Exact() || spec.Bounded() {
			return []timeGroup{{timeRun{p.span, []phrase{p}}, new(spec)}}
		}
	}
	return nil
}

// findNag takes the "every 10 minutes" beside "nag me" or "until done" as the gap
// between nags. With no other time, the first reminder comes after one gap.
func (o *request) findNag(d *intent.Draft, groups []timeGroup, now time.Time) []timeGroup {
	if d.Nag == 0 {
		return groups
	}
	for i, g := range groups {
		for j, p := range g.phrases {
			gap := o.specOf(now, p)
			if !gap.Repeats() || !gap.Exact() || gap.Elapsed() < time.Minute {
				continue
			}
			d.Nag, o.cuts = gap.Elapsed(), append(o.cuts, p.span)
			if len(groups) == 1 && len(g.phrases) == 1 {
				facts := slices.Clone(p.facts)
				facts[slices.IndexFunc(facts, func(f grammar.Fact) bool { return f.Tag == tagStep })].Tag = tagAhead
				g.phrases = []phrase{{p.span, p.rule, facts}}
			} else if g.phrases = slices.Delete(slices.Clone(g.phrases), j, j+1); len(g.phrases) == 0 {
				return slices.Delete(groups, i, i+1)
			}
			g.spec = new(o.specOf(now, g.phrases...))
			groups[i] = g
			return groups
		}
	}
	return groups
}

// findNow finds a "now" that no time of the request contradicts.
func (o *request) findNow(d *intent.Draft, groups []timeGroup) {
	for _, p := range o.phrases {
		if p.kind() != tagPresent {
			continue
		}
		before, after := o.besideRequest(p.span)
		if !before && !after && !o.isBlank(span{p.to, o.body.to}) {
			continue
		}
		if next := o.match(o.rules.phrase, p.to); before && next.has(tagStatement) {
			// "Tell me now that the shop shuts at 6": the time is the subject's.
			d.When = when.Spec{}
			o.cuts = slices.DeleteFunc(o.cuts, func(cut span) bool {
				return slices.ContainsFunc(groups, func(g timeGroup) bool { return g.span == cut })
			})
		}
		if d.Now = d.When.IsZero(); d.Now || before {
			o.cuts = append(o.cuts, p.span)
		}
		return
	}
}
