package language

import (
	"slices"
	"time"

	"tickler/bot/internal/language/when"
)

// standing is how surely a group is the time of the request, and not of its subject.
type standing int

const (
	describing     standing = iota // "the 3pm meeting"
	soft                           // "book a table for Friday"
	stated                         // "that the shop shuts at 6"
	aboutTopic                     // "about the meeting at 3"
	beforeRequest                  // "I have a meeting at 3, remind me"
	inSubject                      // "to call Ann at 3"
	opensMessage                   // "at 3 call Ann"
	touchesRequest                 // "remind me at 3"
)

// besideRequest says on which sides of a span a request stands.
func (o *outline) besideRequest(s span) (before, after bool) {
	for _, v := range o.verbs {
		before = before || v.to <= s.from && o.onlyOptions(span{v.to, s.from})
		after = after || s.to <= v.from && o.onlyOptions(span{s.to, v.from})
	}
	return before, after
}

func (o *outline) onlyOptions(s span) bool {
	const farthest = 12
	if s.isEmpty() || s.to-s.from > farthest {
		return s.isEmpty()
	}
	return !slices.ContainsFunc(without(s, o.options), func(left span) bool { return !o.blank(left) })
}

func (o *outline) standing(g group) standing {
	before, after := o.besideRequest(g.span)
	opens := o.onlyOptions(span{0, g.from})
	switch {
	case g.first().has(tagInner):
		return describing
	case before || after && opens:
		return touchesRequest
	case g.first().has(tagSoft):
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
func (o *outline) findTopic(groups []group) {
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
func (o *outline) timing(groups []group, now time.Time) when.Spec {
	const mostGroups = 12
	o.findTopic(groups[:min(len(groups), mostGroups)])
	var hints []phrase
	for _, p := range o.phrases {
		if p.has(tagLatest) || p.has(tagMemorial) {
			hints = append(hints, p)
		}
	}
	if len(groups) == 0 || len(groups) > mostGroups {
		spec := o.specOf(now, hints...)
		if len(groups) > 0 {
			spec.Question(when.Several, "")
		} else if o.any(tagUntil) {
			spec.Question(when.NoTime, "") // a request with a time never becomes a task
		}
		return spec
	}
	c := choice{outline: o, now: now, phrases: hints}
	ranks := make([]standing, len(groups))
	for i, g := range groups {
		ranks[i] = o.standing(g)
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
	if c.doubt != 0 {
		c.spec.Question(c.doubt, "")
	}
	return c.spec
}

// choice is the time of a request, as its groups are being chosen.
type choice struct {
	*outline
	now time.Time
	// rank is that of the surest group.
	rank    standing
	phrases []phrase
	spec    when.Spec
	event   *when.Spec
	doubt   when.Reason
}

func (c *choice) take(g group) {
	if len(c.phrases) == 0 {
		c.phrases, c.spec = slices.Clip(g.phrases), g.spec
	} else {
		c.phrases = append(c.phrases, g.phrases...)
		c.spec = c.specOf(c.now, c.phrases...)
	}
	if !g.first().has(tagInner) {
		c.cuts = append(c.cuts, g.span)
	}
}

// consider takes a further group, leaves it to the subject, or asks.
func (c *choice) consider(g group, rank standing) {
	has, more := c.spec, g.spec
	sure := c.rank >= opensMessage
	and := c.jointBefore(g)
	switch {
	case has.Shifted() && !has.HasDay() && !more.Exact() && !more.Shifted() && !more.Doubtful():
		// A lead takes the time of its event, wherever that stands.
		if has.HasTime() && more.HasTime() {
			c.event, c.cuts = &more, append(c.cuts, g.span)
		} else {
			c.take(g)
		}
	case and.has(tagAnd) && rank >= inSubject && (has.Clashes(more) || more.HasDay() && !more.Repeats()):
		if !c.blank(span{g.to, c.body.to}) || more.Exact() || !has.Clashes(more) {
			c.doubt = when.Several
			break
		}
		g.from, g.phrases = and.from, append([]phrase{and}, g.phrases...)
		c.take(g)
	case !more.Repeats() && (g.first().has(tagBound) || more.Bounded() && has.Repeats()):
		if has.Repeats() && !has.Outlasted(more) || !has.Repeats() && c.repeatsLater(g) {
			c.take(g)
		}
	case rank == beforeRequest && sure && has.HasHour() && !has.HasDay() && !has.Repeats() && more.HasDay() && more.HasHour() && !more.Repeats():
		c.event = &more
	case has.Clashes(more):
		if !sure && rank == c.rank || rank == touchesRequest {
			c.doubt = when.Several
		}
	case rank == describing:
		// "About tomorrow's meeting at 7" names a day; "at 5 to prepare tomorrow's talk" does not.
		switch {
		case sure || has.HasDay() || has.Repeats() || has.Exact():
		case c.topic.to == g.from || c.rank == describing:
			c.take(g)
		case more.HasDay():
			c.doubt = when.NoDay
		}
	case rank == soft, rank == stated && sure, g.first().has(tagEvent) && sure && has.HasTime():
	case more.Doubtful() && (has.Exact() || has.HasTime() && (has.HasDay() || has.Repeats())):
	case sure && has.HasTime() && !has.Repeats() && more.OnlyThisPeriod():
	case sure && has.HasTime() && !more.Repeats() && (rank == aboutTopic || rank == inSubject && more.HasDay() && c.match(c.noun, g.to).to > g.to):
		// "At 8pm about the exam tomorrow" may be this evening or the next.
		if !more.OnlyToday() && !has.HasDay() && !has.Repeats() && !has.Exact() && !more.HasTime() {
			c.doubt = when.NoDay
		}
	default:
		c.take(g)
	}
}

// repeatsLater says that a repeat is named after the group.
func (c *choice) repeatsLater(g group) bool {
	return slices.ContainsFunc(c.outline.phrases, func(p phrase) bool { return p.from >= g.to && p.repeats() })
}

// jointBefore is the "and" or "and again" that a group follows, if any.
func (o *outline) jointBefore(g group) phrase {
	for at := max(g.from-3, 0); at < g.from; at++ {
		if joint := o.match(o.joint, at); joint.to == g.from {
			return joint
		}
	}
	return phrase{}
}
