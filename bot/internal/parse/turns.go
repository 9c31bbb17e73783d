package parse

import (
	"cmp"
	"slices"
	"strings"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/parse/token"
)

// findTurns finds the people or the texts that take turns, and takes those words out of the
// request. It returns the phrases that may say how long a turn is.
func (o *request) findTurns(d *intent.Draft) []phrase {
	if !slices.ContainsFunc(o.phrases, func(p phrase) bool { return p.repeats() || p.has(tagBound) || p.has(tagLength) }) {
		return nil
	}
	found := o.findRota(d)
	for _, p := range o.findAll(o.rules.turns, o.body) {
		if (p.has(tagTaper) || slices.ContainsFunc(o.phrases, phrase.repeats)) && !overlapsAny(p.span, o.cuts) && o.takeTexts(d, p) {
			found = append(found, p)
			break
		}
	}
	return found
}

// findRota returns the words that make a rota of two people or more.
func (o *request) findRota(d *intent.Draft) []phrase {
	found := o.findAll(o.rules.rota, o.body)
	var people []string // the speaker is ""
	first := -1
	naming := found
	if !slices.ContainsFunc(found, func(p phrase) bool { return p.has(tagName) }) { // "remind them" names nobody
		naming = slices.Concat(o.verbs, found)
	}
	for _, p := range naming {
		for _, f := range p.facts {
			switch {
			case f.Tag == tagName:
				people = appendNew(people, o.personOf(f))
			case f.Tag == tagSpeaker && p.has(tagName):
				people = appendNew(people, "")
			case f.Tag == tagFirst:
				first = slices.Index(people, o.personOf(f))
			case f.Tag == tagSpeakerFirst:
				first = slices.Index(people, "")
			}
		}
	}
	if len(people) < 2 || !slices.ContainsFunc(found, func(p phrase) bool { return p.has(tagRota) }) {
		return nil
	}
	people = startingAt(people, first)
	d.Turns.Rota, d.Turns.SpeakerAt = true, slices.Index(people, "")
	d.For.Speaker, d.For.Everyone = d.Turns.SpeakerAt >= 0, false
	d.For.Names = slices.DeleteFunc(people, func(name string) bool { return name == "" })
	for _, p := range found {
		o.cut(p.span)
	}
	return found
}

// takeTexts takes the texts of a match of the rule Turns. It refuses steps of different
// things, or that come at different times, as in "twice a day for 3 days, then once a day".
func (o *request) takeTexts(d *intent.Draft, p phrase) bool {
	var texts []string
	var kept []span
	var unit string
	first := -1
	for _, f := range p.facts {
		switch words := tidy(token.Unquote(o.captured(f))); f.Tag {
		case tagTurn:
			texts = append(texts, words)
		case tagFirst:
			if first = slices.Index(texts, words); first < 0 {
				first = slices.IndexFunc(texts, o.nameOf(words).Matches)
			}
			if first < 0 {
				return false
			}
		case tagUnit:
			if unit = cmp.Or(unit, words); !o.nameOf(words).Matches(unit) && !strings.EqualFold(words, unit) {
				return false
			}
		case tagKept:
			if len(texts) == 1 {
				kept = append(kept, span{f.From, f.To})
			} else if !strings.Contains(strings.ToLower(o.titleOf(kept)), strings.ToLower(words)) {
				return false
			}
		}
	}
	if len(texts) == 0 {
		return false
	}
	d.Turns.Texts = startingAt(texts, first)
	for _, s := range without(p.span, kept) {
		o.cut(s)
	}
	return true
}

// cut takes some words out of the subject, and the phrases that were found in them.
func (o *request) cut(s span) {
	o.cuts = append(o.cuts, s)
	var phrases []phrase
	for _, p := range o.phrases {
		if p.kind() == tagRequest || !overlapsAny(p.span, []span{s}) {
			phrases = append(phrases, p)
			continue
		}
		for _, rest := range without(p.span, []span{s}) {
			phrases = append(phrases, o.scan(rest)...)
		}
	}
	o.phrases = phrases
}

func overlapsAny(s span, others []span) bool {
	return slices.ContainsFunc(others, func(other span) bool { return s.from < other.to && other.from < s.to })
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// startingAt turns a list round, so that it starts with an item. It leaves it as it is for none.
func startingAt(list []string, first int) []string {
	first = max(first, 0)
	return slices.Concat(list[first:], list[:first])
}
