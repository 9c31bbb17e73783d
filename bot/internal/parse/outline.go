package parse

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/parse/token"
	"tickler/bot/internal/when"
)

// defaultNag is the gap between nags where none is named.
const defaultNag = 15 * time.Minute

// draft is a request before its time is worked out.
type draft struct {
	Request
	// asked says that there is a reminding verb; intended, at least "I need to".
	asked, intended bool
	// task says that it is for the task list; alert, that it means now if nothing
	// else is said; now, that it says so.
	task, alert, now bool
	start            *Start
}

// outline is the parts of a message that asks for a reminder.
type outline struct {
	*reading
	// body is the message without its note and its list of fields.
	body    span
	phrases []phrase
	verbs   []phrase
	options []span
	topic   phrase
	// cuts are the spans that are not the subject.
	cuts []span
}

// request reads a message that is no command.
func (r *reading) request(now time.Time) draft {
	d := draft{Request: Request{Priority: Medium, Recurrence: Once, Mode: ModeNotify, Target: Talk}}
	o := &outline{reading: r, body: r.all(), phrases: r.phrases}
	o.cutTails(&d.Request)
	o.findVerbs(&d)
	o.findOptions(&d)
	o.unbindStart()
	groups := r.groups(o.phrases, now, o.besideRequest)
	if len(groups) == 0 {
		groups = o.bareLength(now)
	}
	groups = o.findNag(&d, groups, now)
	groups, started := o.findStart(&d, groups, now)
	d.when = o.timing(groups, now)
	o.findNow(&d, groups)
	if !d.asked && o.any(tagExecute) {
		d.Mode = ModeExecute
	}
	d.intended = len(o.verbs) > 0
	if d.Title = o.title(&d.Ref); d.Title == "" {
		d.Title = cmp.Or(started, o.eventTitle())
	}
	return d
}

func (o *outline) any(tag grammar.Tag) bool {
	return slices.ContainsFunc(o.phrases, func(p phrase) bool { return p.has(tag) })
}

// cutTails takes the note and the list of fields off the end.
func (o *outline) cutTails(req *Request) {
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
	if !fields.isEmpty() {
		o.cuts = append(o.cuts, fields)
	}
	if !note.isEmpty() && (note.from < fields.from || note.from >= fields.to) {
		text := span{note.to, o.body.to}
		for _, p := range o.phrases {
			if p.from >= text.from && p.from < text.to && (p.from == fields.from && !fields.isEmpty() || p.has(tagJSON)) {
				text.to = p.from
				if req.Fields == nil {
					req.Fields = defaultFields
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

// findVerbs finds the request. A second one is part of the subject ("remind me to
// set an alarm"), unless it only carries the first one on or ends the message.
func (o *outline) findVerbs(d *draft) {
	const mostVerbs = 4
	reached := 0 // by the last verb and the times after it
	for _, p := range o.phrases {
		follows := p.from-reached < 4 && o.blank(span{reached, p.from})
		if p.kind() == tagTime && follows {
			reached = p.to
		}
		if p.kind() != tagRequest || len(o.verbs) == mostVerbs {
			continue
		}
		ends := o.paused(span{max(p.from-1, 0), p.from}) ||
			p.has(tagSpeaker) && (o.blank(span{p.to, o.body.to}) || o.paused(span{max(p.from-2, 0), p.from}))
		if p.has(tagIntent) && (d.asked || p.from > 0 && !follows) || (d.asked || p.has(tagEcho)) && !follows && !ends {
			continue
		}
		if d.task && p.has(tagTask) {
			continue // "add put the bins out to my tasks"
		}
		chore := p.has(tagChore) || p.has(tagAlert) && !p.has(tagNag)
		if chore && d.For.Speaker && !ends && !o.blank(span{p.to, o.body.to}) {
			continue // "remind me at 8 text everyone the address"
		}
		o.verbs, o.cuts, reached = append(o.verbs, p), append(o.cuts, p.span), p.to
		d.asked = d.asked || !p.has(tagIntent)
		d.alert = p.has(tagAlert)
		o.note(d, p)
	}
	if len(d.For.Names) == 0 && !d.For.Elsewhere {
		d.For.Speaker = false
	}
}

func (o *outline) findOptions(d *draft) {
	for _, p := range o.phrases {
		if p.kind() != tagOption || p.has(tagListed) && !d.task && o.any(tagTime) {
			continue
		}
		if before, _ := o.besideRequest(p.span); p.has(tagNearby) && !before {
			continue
		}
		if len(o.options) < 16 {
			o.options = append(o.options, p.span)
		}
		o.cuts = append(o.cuts, p.span)
		if o.note(d, p); d.asked && p.has(tagExecute) {
			d.Target = Both // "remind me at 5 and email me"
		}
	}
}

// note takes what a verb or an option says into the draft.
func (r *reading) note(d *draft, p phrase) {
	for _, f := range p.facts {
		switch f.Tag {
		case grammar.Tag(High), grammar.Tag(Low):
			d.Priority = Priority(f.Tag)
		case grammar.Tag(Email), grammar.Tag(Both):
			d.Target = Target(f.Tag)
		case tagTask:
			d.task = true
		case tagNag:
			d.Nag = defaultNag
		case tagJSON:
			if d.Fields == nil {
				d.Fields = defaultFields
			}
		case tagSpeaker:
			d.For.Speaker = true
		case tagEveryone:
			d.For.Everyone = true
		case tagElsewhere:
			d.For.Elsewhere = true
		case tagName:
			if name := token.Unquote(strings.TrimPrefix(r.captured(f), "@")); slices.Contains([]string{"all", "here", "channel", "everyone"}, name) {
				d.For.Everyone = true
			} else {
				d.For.Names = append(d.For.Names, name)
			}
		}
	}
}

// bareLength reads "pasta 11 mins" and "set a timer for the pasta for 11 mins".
func (o *outline) bareLength(now time.Time) []group {
	timer := len(o.verbs) > 0 && o.verbs[0].has(tagTimer)
	for _, p := range o.phrases {
		bare := len(o.verbs) == 0 && p.has(tagLength) && (p.from == 0 || o.blank(span{p.to, o.body.to}))
		if !bare && (!timer || !p.has(tagLength) && !p.has(tagBound)) {
			continue
		}
		if spec := o.specOf(now, p); spec.Exact() || spec.Bounded() {
			return []group{{p.span, []phrase{p}, spec}}
		}
	}
	return nil
}

// findNag takes the "every 10 minutes" beside "nag me" or "until done" as the gap
// between nags. With no other time, the first reminder comes after one gap.
func (o *outline) findNag(d *draft, groups []group, now time.Time) []group {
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
				g.phrases = []phrase{{p.span, facts}}
			} else if g.phrases = slices.Delete(slices.Clone(g.phrases), j, j+1); len(g.phrases) == 0 {
				return slices.Delete(groups, i, i+1)
			}
			g.spec = o.specOf(now, g.phrases...)
			groups[i] = g
			return groups
		}
	}
	return groups
}

// findNow finds a "now" that no time of the request contradicts.
func (o *outline) findNow(d *draft, groups []group) {
	for _, p := range o.phrases {
		if p.kind() != tagPresent {
			continue
		}
		before, after := o.besideRequest(p.span)
		if !before && !after && !o.blank(span{p.to, o.body.to}) {
			continue
		}
		if next := o.match(o.phrase, p.to); before && next.has(tagStatement) {
			// "Tell me now that the shop shuts at 6": the time is the subject's.
			d.when = when.Spec{}
			o.cuts = slices.DeleteFunc(o.cuts, func(cut span) bool {
				return slices.ContainsFunc(groups, func(g group) bool { return g.span == cut })
			})
		}
		if d.now = d.when.IsZero(); d.now || before {
			o.cuts = append(o.cuts, p.span)
		}
		return
	}
}
