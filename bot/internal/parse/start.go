package parse

import (
	"slices"
	"time"

	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/when"
)

// startLife is how long marks count from a start that was named.
const startLife = 12 * time.Hour

// Start is something that the user said has started, for marks to count from.
type Start struct {
	Title string    `json:"title,omitempty"`
	At    time.Time `json:"at"`
	Named time.Time `json:"named"`
}

// findStart finds "the meeting started at 2:10", and takes that clause out of the
// request. It returns the other groups, and the title that the start gives.
func (o *outline) findStart(d *draft, groups []group, now time.Time) ([]group, string) {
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
	marked := slices.ContainsFunc(groups, func(g group) bool { return g.spec.Marked() })
	if j := slices.IndexFunc(groups, func(g group) bool { return g.first().has(tagAfter) }); ok && j > i {
		groups[j].spec.Question(when.NoClock, "") // from then, or from now?
	}
	alone := len(o.verbs) == 0 && len(groups) == 1 && o.blank(span{g.to, o.body.to})
	inRequest := slices.ContainsFunc(o.verbs, func(v phrase) bool { return v.to <= verb.from && !o.paused(span{v.to, verb.from}) })
	if !ok || !marked && !alone && (inRequest || present || verb.has(tagLoose)) {
		return groups, ""
	}
	clause := span{o.clauseStart(verb.from, groups), g.to}
	thing := &outline{reading: o.reading, body: o.trimStart(clause, o.little), cuts: []span{verb.span, g.span}}
	d.start = &Start{Title: thing.title(&Reference{}), At: start, Named: now}
	o.cuts = append(o.cuts, clause)
	return slices.Delete(groups, i, i+1), d.start.Title
}

// unbindStart makes "starts at 8" a time like any other where there is no series
// for it to start.
func (o *outline) unbindStart() {
	i := slices.IndexFunc(o.phrases, func(p phrase) bool { return p.has(tagOpens) })
	if i < 0 || slices.ContainsFunc(o.phrases, phrase.repeats) || o.any(tagBound) || o.any(tagUntil) {
		return
	}
	o.phrases[i].facts = slices.DeleteFunc(slices.Clone(o.phrases[i].facts), func(f grammar.Fact) bool { return f.Tag == tagFrom })
}

// started finds the verb of a start and the index of its time, which is -1 if there
// is none. The verb may be part of its time: "starts at 2".
func (o *outline) started(groups []group) (verb phrase, index int) {
	const farthest = 5
	for _, p := range o.phrases {
		if p.kind() == tagStarted {
			i := slices.IndexFunc(groups, func(g group) bool {
				return g.from >= p.to && g.from-p.to <= farthest && !o.paused(span{p.to, g.from})
			})
			if i >= 0 {
				return p, i
			}
		}
		if p.kind() == tagTime && p.has(tagLoose) || p.has(tagOpens) {
			return p, slices.IndexFunc(groups, func(g group) bool { return g.from == p.from })
		}
	}
	// Any time before a request with a mark is its start: "the bread is in since 10".
	if len(groups) == 2 && groups[1].spec.Marked() && len(o.verbs) > 0 && groups[0].to <= o.verbs[0].from && !o.blank(span{0, groups[0].from}) {
		return phrase{span: span{groups[0].from, groups[0].from}}, 0
	}
	return phrase{}, -1
}

// clauseStart is the position after the last pause, request or time before at.
func (o *outline) clauseStart(at int, groups []group) int {
	ends := func(s span) bool { return s.to == at }
	for at > 0 && !o.paused(span{at - 1, at}) && !slices.ContainsFunc(o.cuts, ends) &&
		!slices.ContainsFunc(groups, func(g group) bool { return ends(g.span) }) {
		at--
	}
	return at
}
