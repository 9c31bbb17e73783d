package parse

import (
	"slices"
	"time"

	"tickler/bot/internal/when"
)

// timeRank is how surely a group is the time of the request, and not of its subject.
type timeRank int

const (
	describing     timeRank = iota // "the 3pm meeting"
	soft                           // "book a table for Friday"
	stated                         // "that the shop shuts at 6"
	aboutTopic                     // "about the meeting at 3"
	beforeRequest                  // "I have a meeting at 3, remind me"
	inSubject                      // "to call Ann at 3"
	opensMessage                   // "at 3 call Ann"
	touchesRequest                 // "remind me at 3"
)

// besideRequest says on which sides of a span a request stands.
func (o *request) besideRequest(s span) (before, after bool) {
	for _, v := range o.verbs {
		before = before || v.to <= s.from && o.onlyOptions(span{v.to, s.from})
		after = after || s.to <= v.from && o.onlyOptions(span{s.to, v.from})
	}
	return before, after
}

func (o *request) onlyOptions(s span) bool {
	const farthest = 12
	if s.isEmpty() || s.to-s.from > farthest {
		return s.isEmpty()
	}
	return !slices.ContainsFunc(without(s, o.options), func(left span) bool { return !o.isBlank(left) })
}

func (o *request) rankOf(g timeGroup) timeRank {
	before, after := o.besideRequest(g.span)
	opens := o.onlyOptions(span{0, g.from})
	switch {
	case g.first().has(tagInner):
		return describing
	case before || after && (opens || o.hasPunctuation(span{g.from - 1, g.from})):
		return touchesRequest
	case g.first().has(tagSoft), len(g.phrases) == 1 && g.first().has(tagBound) && !g.spec.Repeats():
		return soft
	case opens:
		return opensMessage
	case o.topic.to > 0 && o.topic.to <= g.from && o.topic.has(tagStatement):
		return stated
	case o.topic.to > 0 && o.topic.to <= g.from:
		return aboutTopic
	case len(o.verbs) > 0 && g.to <= o.verbs[len(o.verbs)-1].from:
		return beforeRequest
	}
	return inSubject
}

// findTopic finds the "about" or "that" which opens the subject.
func (o *request) findTopic(groups []timeGroup) {
	for _, p := range o.phrases {
		if p.kind() != tagTopic {
			continue
		}
		opens, _ := o.besideRequest(p.span)
		for _, g := range groups {
			before, _ := o.besideRequest(g.span)
			opens = opens || before && g.to == p.from
		}
		if opens || p.has(tagReason) {
			o.topic = p
			return
		}
	}
}

// timing picks the groups that are the time of the request, and cuts them out of
// the subject. It is the surest one, and each other that adds to it.
func (o *request) timing(groups []timeGroup, now time.Time) when.Spec {
	const mostGroups = 12
	o.findTopic(groups[:min(len(groups), mostGroups)])
	var hints []phrase
	for _, p := range o.phrases {
		if p.kind() != tagTime && (p.has(tagLatest) || p.has(tagMemorial) || p.has(tagThatDay)) {
			hints = append(hints, p)
		}
	}
	if len(groups) == 1 && o.topic.isEmpty() && o.namesThing(groups[0]) {
		groups = nil
	}
	if len(groups) == 0 || len(groups) > mostGroups {
		spec := o.specOf(now, hints...)
		if len(groups) > 0 {
			spec.Question(when.Several, "")
		} else if o.has(tagUntil) {
			spec.Question(when.NoTime, "") // a request with a time never becomes a task
		}
		return spec
	}
	c := timeChoice{request: o, now: now, taken: hints}
	ranks := make([]timeRank, len(groups))
	for i, g := range groups {
		ranks[i] = o.rankOf(g)
	}
	c.rank = slices.Max(ranks)
	main := slices.Index(ranks, c.rank)
	if c.take(groups[main]); c.rank == describing && c.spec.HasTime() {
		c.doubt = when.NoTime // nobody wants to hear of "the 3pm meeting" at 3pm
	}
	for i, g := range groups {
		if i != main {
			c.consider(g, ranks[i])
		}
	}
	if c.event != nil {
		c.spec.Precede(*c.event)
	}
	if c.doubt != "" {
		c.spec.Question(c.doubt, "")
	}
	return c.spec
}

// jointBefore is the "and" or "and again" that a group follows, if any.
func (o *request) jointBefore(g timeRun) phrase {
	for at := max(g.from-5, 0); at < g.from; at++ {
		if joint := o.match(o.rules.joint, at); joint.to == g.from {
			return joint
		}
	}
	return phrase{}
}
