package parse

import (
	"slices"
	"time"

	"tickler/bot/internal/when"
)

// choice is the time of a request, as its groups are being chosen.
type choice struct {
	*outline
	now time.Time
	// rank is that of the surest group, which was taken first.
	rank  standing
	taken []phrase
	spec  when.Spec
	event *when.Spec
	doubt when.Reason
}

func (c *choice) take(g group) {
	if len(c.taken) == 0 {
		c.taken, c.spec = slices.Clip(g.phrases), g.spec
	} else {
		c.taken = append(c.taken, g.phrases...)
		c.spec = c.specOf(c.now, c.taken...)
	}
	if !g.first().has(tagInner) {
		c.cuts = append(c.cuts, g.span)
	}
}

// sure says that the time so far stands where the request's time does.
func (c *choice) sure() bool { return c.rank >= opensMessage }

// consider takes a further group, leaves it to the subject, or asks.
func (c *choice) consider(g group, rank standing) {
	has, more := c.spec, g.spec
	switch and := c.jointBefore(g); {
	case has.Shifted() && !has.HasDay() && !more.Exact() && !more.Shifted() && !more.Doubtful():
		c.takeEvent(g)
	case and.has(tagUnread) && (has.Clashes(more) || more.HasDay()): // "at 9 to go, no, at 10"
		c.doubt = when.Conflict
		c.cuts = append(c.cuts, span{and.from, g.to})
	case and.has(tagAnd) && rank >= inSubject && (has.Clashes(more) || more.HasDay() && !more.Repeats()):
		c.takeAnother(g, and)
	case !more.Repeats() && g.first().has(tagBound), more.Bounded() && has.Repeats() && (!more.Repeats() || !has.Clashes(more)):
		c.takeBound(g)
	case c.isEvent(g, rank):
		c.event = &more // "my flight is on Friday at 6am, remind me at 9pm"
	case has.Clashes(more):
		if g.first().has(tagUnread) && rank != soft { // "at 3 to go, no 4"
			c.doubt, c.cuts = when.Conflict, append(c.cuts, g.span)
		} else if rank == touchesRequest || rank == c.rank && !c.sure() {
			c.doubt = when.Several
		}
	case rank == describing:
		c.takeDescription(g)
	case c.isTheSubjects(g, rank):
	case c.sure() && has.HasTime() && !more.Repeats() && c.mayBeTheSubjects(g, rank):
		// "At 8pm about the exam tomorrow" may be this evening or the next.
		if !has.Dated() && !more.OnlyToday() && !more.HasTime() {
			c.doubt = when.NoDay
		}
	default:
		c.take(g)
	}
}

// isEvent says that a group is a day and hour that the request's time of day comes before.
func (c *choice) isEvent(g group, rank standing) bool {
	has, more := c.spec, g.spec
	if !c.sure() || has.Dated() || !more.HasHour() || !more.HasDay() || more.Repeats() {
		return false
	}
	return has.Refers() && has.HasTime() || has.HasHour() && (rank == beforeRequest || rank == opensMessage)
}

// takeEvent gives a lead the time of its event, wherever that stands.
func (c *choice) takeEvent(g group) {
	if c.spec.HasTime() && g.spec.HasTime() { // "the day before at 9"
		c.event, c.cuts = &g.spec, append(c.cuts, g.span)
	} else {
		c.take(g)
	}
}

// takeAnother takes the end of "at 3 to take the pill and at 9". With more words
// after it, it is a second reminder.
func (c *choice) takeAnother(g group, and phrase) {
	if !c.blank(span{g.to, c.body.to}) || g.spec.Exact() || !c.spec.Clashes(g.spec) {
		c.doubt = when.Several
		return
	}
	g.from, g.phrases = and.from, append([]phrase{and}, g.phrases...)
	c.take(g)
}

// takeBound takes "until Friday" or "for 2 weeks" if there is a series to bound.
func (c *choice) takeBound(g group) {
	repeatsLater := slices.ContainsFunc(c.phrases, func(p phrase) bool { return p.from >= g.to && p.repeats() })
	daily := c.specOf(c.now, slices.Concat(c.taken, g.phrases)...).Daily()
	if c.spec.Repeats() && !c.spec.Outlasted(g.spec) || !c.spec.Repeats() && repeatsLater || daily {
		c.take(g)
	}
}

// takeDescription takes the day of "about tomorrow's meeting at 7". In "to prepare
// tomorrow's talk at 5", the day is open.
func (c *choice) takeDescription(g group) {
	switch {
	case c.sure() || c.spec.Dated():
	case c.topic.to == g.from || c.rank == describing:
		c.take(g)
	case g.spec.HasDay():
		c.doubt = when.NoDay
	}
}

// isTheSubjects says that a group belongs to the subject though it would fit the time.
func (c *choice) isTheSubjects(g group, rank standing) bool {
	timed := c.sure() && c.spec.HasTime()
	return rank == soft || rank == stated && c.sure() ||
		timed && g.first().has(tagEvent) || // "at 6 to take it an hour before dinner"
		timed && !c.spec.Repeats() && g.spec.OnlyThisPeriod() || // "at 3 to pay the rent this month"
		g.spec.Doubtful() && c.spec.HasTime() && c.spec.Dated() // "tomorrow at 9 to reply soon"
}

// mayBeTheSubjects says that a group follows "about" or "is", or has subject on both sides.
func (c *choice) mayBeTheSubjects(g group, rank standing) bool {
	if rank != inSubject || !g.spec.HasDay() {
		return rank == aboutTopic
	}
	return !c.match(c.noun, g.to).isEmpty() || !c.find(c.copula, span{max(g.from-2, 0), g.from}).isEmpty()
}
