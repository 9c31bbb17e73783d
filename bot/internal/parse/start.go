package parse

import (
	"slices"
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/when"
)

// findStart finds "the meeting started at 2:10", and takes that clause out of the
// request. It returns the other groups, and the title that the start gives.
func (o *request) findStart(d *intent.Draft, groups []timeGroup, now time.Time) ([]timeGroup, string) {
	verb, i := o.started(groups)
	if i < 0 {
		return groups, ""
	}
	g := groups[i]
	start, ok := g.spec.Began(now)
	present := verb.has(tagOpens)
	if present {
		start, ok = g.spec.Begins(now)
	}
	// Without a mark to count from it, "the talk starts at 2, remind me" names a time.
	marked := slices.ContainsFunc(groups, func(g timeGroup) bool { return g.spec.Marked() })
	if j := slices.IndexFunc(groups, func(g timeGroup) bool { return g.first().has(tagAfter) }); ok && j > i {
		groups[j].spec.Question(when.NoClock, "") // from then, or from now?
	}
	alone := len(o.verbs) == 0 && len(groups) == 1 && o.isBlank(span{g.to, o.body.to})
	inRequest := slices.ContainsFunc(o.verbs, func(v phrase) bool { return v.to <= verb.from && !o.hasPunctuation(span{v.to, verb.from}) })
	if !ok || !marked && !alone && (inRequest || present || verb.has(tagLoose)) {
		return groups, ""
	}
	clause := span{o.clauseStart(verb.from, groups), g.to}
	thing := &request{parser: o.parser, body: o.trimStart(clause, o.rules.little), cuts: []span{verb.span, g.span}}
	d.Start = &intent.Start{Title: thing.title(&intent.Reference{}), At: start, Named: now}
	o.cuts = append(o.cuts, clause)
	return slices.Delete(groups, i, i+1), d.Start.Title
}

// unbindStart makes "starts at 8" a time like any other where there is no series
// for it to start.
func (o *request) unbindStart() {
	i := slices.IndexFunc(o.phrases, func(p phrase) bool { return p.has(tagOpens) })
	if i < 0 || slices.ContainsFunc(o.phrases, phrase.repeats) || o.has(tagBound) || o.has(tagUntil) {
		return
	}
	o.phrases = slices.Clone(o.phrases)
	o.phrases[i].facts = slices.DeleteFunc(slices.Clone(o.phrases[i].facts), func(f grammar.Fact) bool { return f.Tag == tagFrom })
}

// started finds the verb of a start and the index of its time, which is -1 if there
// is none. The verb may be part of its time: "starts at 2".
func (o *request) started(groups []timeGroup) (verb phrase, index int) {
	const farthest = 5
	for _, p := range o.phrases {
		if p.kind() == tagStarted {
			i := slices.IndexFunc(groups, func(g timeGroup) bool {
				return g.from >= p.to && g.from-p.to <= farthest && !o.hasPunctuation(span{p.to, g.from})
			})
			if i >= 0 {
				return p, i
			}
		}
		if p.kind() == tagTime && p.has(tagLoose) || p.has(tagOpens) {
			return p, slices.IndexFunc(groups, func(g timeGroup) bool { return g.from == p.from })
		}
	}
	// Any time before a request with a mark is its start: "the bread is in since 10".
	if len(groups) == 2 && groups[1].spec.Marked() && len(o.verbs) > 0 && groups[0].to <= o.verbs[0].from && !o.isBlank(span{0, groups[0].from}) {
		return phrase{span: span{groups[0].from, groups[0].from}}, 0
	}
	return phrase{}, -1
}

// clauseStart is the position after the last pause, request or time before at.
func (o *request) clauseStart(at int, groups []timeGroup) int {
	ends := func(s span) bool { return s.to == at }
	for at > 0 && !o.hasPunctuation(span{at - 1, at}) && !slices.ContainsFunc(o.cuts, ends) &&
		!slices.ContainsFunc(groups, func(g timeGroup) bool { return ends(g.span) }) {
		at--
	}
	return at
}
