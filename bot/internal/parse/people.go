package parse

import (
	"cmp"
	"slices"
	"strings"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/parse/token"
)

// Only the list of a room's members shows that "bob" is a name and "milk" is none. So a
// message with words that may be names is read both ways, and package dialog picks one.

// maxMaybes bounds the words of one message that are taken for names.
const maxMaybes = 20

// matchCommand prefers a command about people, unless that needs some words to be names. It notes those that may be.
func (r *parser) matchCommand() phrase {
	switch p := r.match(r.rules.peopleCommand, 0); {
	case p.isEmpty():
		r.maybes = r.findAll(r.rules.maybeNames, r.all())
	case p.has(tagMaybe):
		r.maybes = []phrase{p}
	default:
		return p
	}
	return r.match(r.rules.command, 0)
}

// ifNames reads the message with a mention for each of its possible names. It is nil if that adds
// nothing to those that are sure.
func (r *parser) ifNames(sure []string, at Situation) *intent.IfNames {
	var names []string
	at.Mentions, at.Language = slices.Clone(at.Mentions), r.Code
	for _, p := range r.maybes {
		for _, f := range p.facts {
			if f.Tag == tagMaybe && len(names) < maxMaybes {
				names = append(names, r.personOf(f))
				at.Mentions = append(at.Mentions, token.Resolved{Start: r.tokens[f.From].Start, End: r.tokens[f.To-1].End, ID: r.personOf(f)})
			}
		}
	}
	if names == nil || r.maybes[0].rule == r.rules.maybeNames && slices.Equal(names, sure) {
		return nil
	}
	slices.SortFunc(at.Mentions, func(a, b token.Resolved) int { return a.Start - b.Start })
	var named intent.Message
	read(&named, r.text, at)
	names = slices.DeleteFunc(names, func(name string) bool { // it is part of a subject either way
		return !slices.ContainsFunc(named.Drafts(), func(d intent.Draft) bool { return slices.Contains(slices.Concat(d.For.Names, d.For.Without), name) })
	})
	if len(names) == 0 {
		return nil
	}
	return &intent.IfNames{Names: names, Meaning: named, InGroup: slices.ContainsFunc(r.maybes, func(p phrase) bool { return p.has(tagInGroup) })}
}

// takePerson takes a fact about people into a draft.
func (r *parser) takePerson(d *intent.Draft, f grammar.Fact) {
	switch f.Tag {
	case tagSpeaker:
		d.For.Speaker = true
	case tagEveryone:
		d.For.Everyone = true
	case tagUs:
		d.For.Us = true
	case tagRoom:
		d.For.Room = token.Unquote(r.captured(f))
	case tagName:
		name := r.personOf(f)
		if name == "all" || r.tokens[f.From].ID == "" && slices.Contains([]string{"here", "channel", "everyone"}, name) {
			d.For.Everyone = true
		} else {
			d.For.Names = append(d.For.Names, name)
		}
	case tagAddressees:
		d.For.Changes = true
	case tagInstead:
		d.For.Instead = true
	case tagWithout:
		d.For.Without = append(d.For.Without, r.personOf(f))
	case tagWithoutSpeaker:
		d.For.WithoutSpeaker = true
	case tagRefuses:
		d.Set.Refuses = true
	case tagAccepts:
		d.Set.Accepts = true
	}
}

// personOf is a mention's id, or else a name as typed, without the ending of an owner: "Ann's".
func (r *parser) personOf(f grammar.Fact) string {
	name := token.Unquote(strings.TrimPrefix(r.captured(f), "@"))
	if tests["Owner"].Takes(r.tokens[f.To-1:]) > 0 {
		name = name[:max(strings.LastIndexAny(name, "'’"), 0)]
	}
	return cmp.Or(r.tokens[f.From].ID, name)
}

// addPeople adds to a draft what is said of people outside its verb.
func (r *parser) addPeople(d *intent.Draft) {
	for _, p := range r.phrases {
		if f, ok := p.fact(tagWhose); ok {
			d.For.ZoneOf = r.personOf(f)
		}
		if d.For.Changes && p.kind() == tagTime { // "take Bob off it tomorrow"
			d.Leftover = r.words(span{r.command.to, len(r.tokens)})
		}
	}
	if d.Action == intent.Skip || d.Action == intent.Pause || d.Action == intent.Cancel {
		d.For.Speaker = d.For.Speaker || !r.find(r.rules.justMe, r.all()).isEmpty()
	}
}

// takeThem takes the "him" of "remind him" for those who are mentioned before it. Only package dialog can
// tell whom a name means.
func (o *request) takeThem(d *intent.Draft, verb phrase) {
	them, ok := verb.fact(tagThem)
	if !ok {
		return
	}
	var names []string
	for at, t := range o.tokens[:verb.from] {
		if t.Kind == token.Mention {
			names = appendNew(names, o.personOf(grammar.Fact{From: at, To: at + 1}))
		}
	}
	if d.Several = them.Value > 1; len(names) == 1 || len(names) > 1 && d.Several {
		d.For.Names = names
	} else {
		d.Them = o.captured(them)
	}
}

// turnOfNobody is the "whoever's turn it is" of a request that does not say who takes turns.
func (o *request) turnOfNobody(d *intent.Draft) span {
	for _, v := range o.verbs {
		if f, ok := v.fact(tagWhoseTurn); ok && !d.Turns.Rota {
			return span{f.From, f.To}
		}
	}
	return span{}
}

// findOthers notes the words that may name whom a request is for, if it does not say so in a known way.
func (o *request) findOthers(d *intent.Draft) {
	isForSpeaker := func(v phrase) bool { return v.has(tagSpeaker) || v.has(tagIntent) }
	if d.Them == "" && (d.For.HasOthers() || d.When.IsZero() || d.Mode != intent.ModeNotify || slices.ContainsFunc(o.verbs, isForSpeaker)) {
		return
	}
	const shortTitle = 3 // its first word has a capital whether it is a name or not
	var errands []span
	for _, p := range o.findAll(o.rules.ownErrand, o.body) {
		errands = append(errands, p.span)
	}
	for _, piece := range o.titleSpans {
		if slices.Contains(o.opened, piece.from) || d.Them != "" && piece.from > o.verbs[0].from {
			continue
		}
		for at := piece.from; at < piece.to && len(d.MayBeFor) < maxMaybes; at++ {
			t := o.tokens[at]
			mayBeName := t.Capital || (!d.HasVerb || d.Them != "") && !o.knows(at)
			if t.Kind == token.Word && mayBeName && (d.Several || !overlapsAny(span{at, at + 1}, errands)) {
				d.MayBeFor = append(d.MayBeFor, o.personOf(grammar.Fact{From: at, To: at + 1}))
				d.HasCapital = d.HasCapital || t.Capital && (at > 0 || piece.to > shortTitle)
			}
		}
	}
}
