package language

import (
	"slices"
	"time"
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
	at := slices.IndexFunc(o.phrases, func(p phrase) bool { return p.kind() == tagStarted })
	if at < 0 {
		return groups, ""
	}
	verb := o.phrases[at]
	i := slices.IndexFunc(groups, func(g group) bool { return g.from >= verb.to })
	if i < 0 || groups[i].from-verb.to > 4 || o.paused(span{verb.to, groups[i].from}) {
		return groups, ""
	}
	g := groups[i]
	clause := span{o.clauseStart(verb.from, groups), g.to}
	marked := slices.ContainsFunc(groups, func(g group) bool { return g.spec.Marked() })
	inRequest := slices.ContainsFunc(o.verbs, func(v phrase) bool { return v.to <= verb.from && !o.paused(span{v.to, verb.from}) })
	if !marked && (inRequest || !verb.has(tagBegan) && (len(o.verbs) > 0 || len(groups) > 1)) {
		if verb.has(tagBegins) && !inRequest {
			o.cuts = append(o.cuts, verb.span)
		}
		return groups, ""
	}
	start, ok := g.spec.Began(now)
	if !verb.has(tagBegan) {
		start, ok = g.spec.Begins(now)
	}
	if !ok || !marked && start.After(now) && !verb.has(tagBegins) {
		return groups, ""
	}
	thing := &outline{reading: o.reading, body: clause, cuts: []span{verb.span, g.span}}
	d.start = &Start{Title: thing.title(&Reference{}), At: start, Named: now}
	o.cuts = append(o.cuts, clause)
	return slices.Delete(groups, i, i+1), d.start.Title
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
