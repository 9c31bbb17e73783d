package parse

import (
	"slices"
	"time"

	"tickler/bot/internal/when"
)

// timeChoice is the time of a request, as its groups are being chosen.
type timeChoice struct {
	*request
	now time.Time
	// rank is that of the surest group, which was taken first.
	rank  timeRank
	taken []phrase
	spec  when.Spec
	event *when.Spec
	doubt when.Reason
}

func (c *timeChoice) take(g timeGroup) {
	if len(c.taken) == 0 {
		c.taken, c.spec = slices.Clip(g.phrases), *g.spec
	} else {
		c.taken = append(c.taken, g.phrases...)
		c.spec = c.specOf(c.now, c.taken...)
	}
	if c.timeSpans = append(c.timeSpans, g.span); !g.first().has(tagInner) {
		c.cuts = append(c.cuts, g.span)
	}
}

// sure says that the time so far stands where the request's time does.
func (c *timeChoice) sure() bool { return c.rank >= opensMessage }

// consider takes a further group, leaves it to the subject, or asks. The first case that fits decides.
func (c *timeChoice) consider(g timeGroup, rank timeRank) {
	switch joint := c.jointBefore(g.timeRun); {
	case g.first().has(tagAnywhere), c.endsClause(g) && (g.spec.Warns() || g.spec.CountsFromDone()):
		c.take(g)
	case c.isWhatLeadPrecedes(g):
		c.takeEvent(g)
	case c.isCorrection(g, joint):
		c.askAboutConflict(span{joint.from, g.to})
	case c.isSecondTime(g, joint, rank):
		c.takeAnother(g, joint)
	case c.isToldInAside(g): // it stays in the title, where it is a leftover
	case c.isBound(g):
		c.takeBound(g)
	case c.isEvent(g, rank):
		c.event = g.spec
	case c.spec.Clashes(*g.spec):
		c.considerClash(g, rank)
	case rank == describing:
		c.takeDescription(g)
	case c.isTheSubjects(g, rank):
	case c.mayBeTheSubjects(g, rank), c.isInSubClause(g):
		c.askAboutDay(g)
	case c.isInAside(g): // it stays in the title, where it is a leftover
	default:
		c.take(g)
	}
}

// endsClause says that no words of a subject follow a group.
func (c *timeChoice) endsClause(g timeGroup) bool {
	return c.isBlank(span{g.to, c.body.to}) || c.hasPunctuation(span{g.to, g.to + 1})
}

// isWhatLeadPrecedes is for the "Friday at 3" of "remind me an hour before the flight on Friday at 3".
func (c *timeChoice) isWhatLeadPrecedes(g timeGroup) bool {
	return c.spec.Shifted() && !c.spec.HasDay() && !g.spec.Exact() && !g.spec.Shifted() && !g.spec.Doubtful()
}

// isCorrection is for the end of "at 9 to go, no, at 10".
func (c *timeChoice) isCorrection(g timeGroup, joint phrase) bool {
	return joint.has(tagUnread) && (c.spec.Clashes(*g.spec) || g.spec.HasDay())
}

// isSecondTime is for the end of "at 3 to take the pill and at 9".
func (c *timeChoice) isSecondTime(g timeGroup, joint phrase, rank timeRank) bool {
	return joint.has(tagAnd) && rank >= inSubject && (c.spec.Clashes(*g.spec) || g.spec.HasDay() && !g.spec.Repeats())
}

// isBound is for "until Friday" and "for 2 weeks".
func (c *timeChoice) isBound(g timeGroup) bool {
	if !g.spec.Repeats() && g.first().has(tagBound) {
		return true
	}
	return g.spec.Bounded() && c.spec.Repeats() && (!g.spec.Repeats() || !c.spec.Clashes(*g.spec))
}

// isInAside says that a group stands among other words in a clause after the subject: "at 10 to call, keep
// trying hourly"; "daily at 6 to run, Sundays I rest". The last item of a list is no such clause.
func (c *timeChoice) isInAside(g timeGroup) bool {
	before, later := c.wordsBefore(g)
	if later && c.spec.Repeats() && g.spec.HasDay() && !c.spec.HasDay() && !c.endsClause(g) {
		return true
	}
	return c.spec.HasTime() && !before.isEmpty() && c.find(c.rules.itemJoint, span{before.from + 1, before.to}).isEmpty()
}

// isToldInAside says that a start or a window of a series is part of a clause after the subject, which
// may mean the opposite: "every 2 hours to turn him. He sleeps 11pm to 6am".
func (c *timeChoice) isToldInAside(g timeGroup) bool {
	if first := g.first(); !c.spec.Repeats() || !first.has(tagAhead) && (!first.has(tagUntil) || !first.has(tagHour)) {
		return false
	}
	before, later := c.wordsBefore(g)
	return later && (!before.isEmpty() || !c.endsClause(g))
}

// wordsBefore returns those that lead up to a group, if that stands in a clause after the subject.
func (c *timeChoice) wordsBefore(g timeGroup) (before span, later bool) {
	if !c.sure() || g.from < c.timeSpans[0].to {
		return span{}, false
	}
	clauses := c.clauses(c.trimStart(span{c.timeSpans[0].to, g.to}, c.rules.opening))
	if len(clauses) < 2 {
		return span{}, false
	}
	return c.trimStart(span{clauses[len(clauses)-1].from, g.from}, c.rules.chatter), true
}

// considerClash leaves a group that cannot add to the time to the subject, unless it may be the one that was meant.
func (c *timeChoice) considerClash(g timeGroup, rank timeRank) {
	switch {
	case g.first().has(tagUnread) && rank != soft: // "at 3 to go, no 4"
		c.askAboutConflict(g.span)
	case rank == touchesRequest, rank == c.rank && !c.sure():
		c.doubt = when.Several
	}
}

func (c *timeChoice) askAboutConflict(words span) {
	c.doubt, c.cuts = when.Conflict, append(c.cuts, words)
}

// askAboutDay is for "at 8pm about the exam tomorrow", which may be this evening or the next.
func (c *timeChoice) askAboutDay(g timeGroup) {
	if !c.spec.Dated() && !g.spec.OnlyToday() && !g.spec.HasTime() {
		c.doubt = when.NoDay
	}
}

// isEvent is for the "Friday at 6am" of "my flight is on Friday at 6am, remind me at 9pm".
func (c *timeChoice) isEvent(g timeGroup, rank timeRank) bool {
	has, more := &c.spec, g.spec
	if !c.sure() || has.Dated() || !more.HasHour() || !more.HasDay() || more.Repeats() {
		return false
	}
	return has.Refers() && has.HasTime() || has.HasHour() && (rank == beforeRequest || rank == opensMessage)
}

// takeEvent gives a lead the time of its event, wherever that stands.
func (c *timeChoice) takeEvent(g timeGroup) {
	if c.spec.HasTime() && g.spec.HasTime() { // "the day before at 9"
		c.event, c.cuts, c.timeSpans = g.spec, append(c.cuts, g.span), append(c.timeSpans, g.span)
	} else {
		c.take(g)
	}
}

// takeAnother takes the end of "at 3 to take the pill and at 9". With more words
// after it, it is a second reminder.
func (c *timeChoice) takeAnother(g timeGroup, and phrase) {
	if !c.isBlank(span{g.to, c.body.to}) || g.spec.Exact() || !c.spec.Clashes(*g.spec) {
		c.doubt = when.Several
		return
	}
	g.from, g.phrases = and.from, append([]phrase{and}, g.phrases...)
	c.take(g)
}

// takeBound takes "until Friday" or "for 2 weeks" if there is a series to bound.
func (c *timeChoice) takeBound(g timeGroup) {
	repeatsLater := slices.ContainsFunc(c.phrases, func(p phrase) bool { return p.from >= g.to && p.repeats() })
	daily := c.specOf(c.now, slices.Concat(c.taken, g.phrases)...).Daily()
	if c.spec.Repeats() && !c.spec.Outlasted(*g.spec) || !c.spec.Repeats() && repeatsLater || daily {
		c.take(g)
	}
}

// takeDescription takes the day of "about tomorrow's meeting at 7". In "to prepare
// tomorrow's talk at 5", the day is open.
func (c *timeChoice) takeDescription(g timeGroup) {
	switch {
	case c.sure() || c.spec.Dated():
	case c.topic.to == g.from || c.rank == describing:
		c.take(g)
	case g.spec.HasDay():
		c.doubt = when.NoDay
	}
}

// isTheSubjects says that a group belongs to the subject though it would fit the time.
func (c *timeChoice) isTheSubjects(g timeGroup, rank timeRank) bool {
	timed := c.sure() && c.spec.HasTime()
	return rank == soft || rank == stated && c.sure() ||
		c.spec.HasTime() && (c.sure() || g.from >= c.timeSpans[0].to) && g.first().has(tagEvent) || // "at 6 to take it an hour before dinner"
		timed && !c.spec.Repeats() && g.spec.OnlyThisPeriod() || // "at 3 to pay the rent this month"
		g.spec.Doubtful() && c.spec.HasTime() && c.spec.Dated() // "tomorrow at 9 to reply soon"
}

// mayBeTheSubjects says that the request has its time of day, and the group follows
// "about" or "is", or has subject on both sides.
func (c *timeChoice) mayBeTheSubjects(g timeGroup, rank timeRank) bool {
	if !c.sure() || !c.spec.HasTime() || g.spec.Repeats() {
		return false
	}
	if rank != inSubject || !g.spec.HasDay() {
		return rank == aboutTopic
	}
	return !c.match(c.rules.noun, g.to).isEmpty() || !c.find(c.rules.copula, span{max(g.from-2, 0), g.from}).isEmpty()
}

// isInSubClause is for the "Saturday" of "at noon remind me to ask if he comes on Saturday".
func (c *timeChoice) isInSubClause(g timeGroup) bool {
	if !c.sure() || g.spec.Repeats() {
		return false
	}
	subject := c.timeSpans[0].to
	for _, v := range c.verbs {
		if v.to <= g.from {
			subject = max(subject, v.to)
		}
	}
	// A first word leads in the subject itself: "que llame a Ana el sábado".
	openers := c.findAll(c.rules.subClause, span{min(subject+1, g.from), g.from})
	return len(openers) > 0 && !c.hasPunctuation(span{openers[len(openers)-1].to, g.from})
}
