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
				names = append(names, r.captured(f))
				at.Mentions = append(at.Mentions, token.Resolved{Start: r.tokens[f.From].Start, End: r.tokens[f.To-1].End, ID: r.captured(f)})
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

// takeThem takes the "him" of "remind him" for the one person who is mentioned before it.
func (o *request) takeThem(d *intent.Draft, verb phrase) {
	if !verb.has(tagThem) {
		return
	}
	var names []string
	for at, t := range o.tokens[:verb.from] {
		if t.Kind == token.Mention {
			names = appendNew(names, o.personOf(grammar.Fact{From: at, To: at + 1}))
		}
	}
	if len(names) == 1 {
		d.For.Names = appendNew(d.For.Names, names[0])
	}
}

// unknownAddressee is a "him" or a "whoever's turn it is" that nothing in the request explains.
func (o *request) unknownAddressee(d intent.Draft) span {
	for _, v := range o.verbs {
		for _, f := range v.facts {
			if f.Tag == tagWhoseTurn && !d.Turns.Rota || f.Tag == tagThem && len(d.For.Names) == 0 {
				return span{f.From, f.To}
			}
		}
	}
	return span{}
}

// findOthers notes the words that may name whom a request is for, if it does not say so in a known way.
func (o *request) findOthers(d *intent.Draft) {
	isForSpeaker := func(v phrase) bool { return v.has(tagSpeaker) || v.has(tagIntent) }
	if d.For.HasOthers() || d.When.IsZero() || d.Mode != intent.ModeNotify || slices.ContainsFunc(o.verbs, isForSpeaker) {
		return
	}
	var errands []span
	for _, p := range o.findAll(o.rules.ownErrand, o.body) {
		errands = append(errands, p.span)
	}
	for _, piece := range o.titleSpans {
		for at := piece.from; at < piece.to && len(d.MayBeFor) < maxMaybes && !slices.Contains(o.opened, piece.from); at++ {
			if t, word := o.tokens[at], (span{at, at + 1}); t.Kind == token.Word && (t.Capital || !d.HasVerb && !o.knows(at)) && !overlapsAny(word, errands) {
				d.MayBeFor, d.HasCapital = append(d.MayBeFor, o.words(word)), d.HasCapital || t.Capital && at > 0
			}
		}
	}
}
