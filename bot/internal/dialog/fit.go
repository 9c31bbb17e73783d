package dialog

import (
	"slices"
	"time"

	"tickler/bot/internal/parse"
	"tickler/scheduler/rule"
)

// runsToLookAt is enough to meet each time of day of a series that has a few.
const runsToLookAt = 12

func (c *chat) fitsReference(it item) bool {
	ref := c.req.Ref
	switch {
	case ref.Words != "" && !parse.Matches(ref.Words, it.text()), !c.fitsKind(it):
		return false
	case ref.Day.IsZero() && (ref.Clock == nil || ref.Words != "" && it.repeats()): // "the evening meds": the time says which run
		return true
	}
	first := it.Next
	if !ref.Day.IsZero() {
		first = c.firstIn(it, ref.Day, ref.Day)
	}
	return !first.IsZero() && (c.names(first) || slices.ContainsFunc(c.upcoming(it, first, runsToLookAt), c.names))
}

func (c *chat) fitsKind(it item) bool {
	ref := c.req.Ref
	if it.task != "" {
		return ref.Tasks || !ref.Reminders && !ref.Repeats && !ref.OneOffs
	}
	return !ref.Tasks && (!ref.Repeats || it.repeats()) && (!ref.OneOffs || !it.repeats())
}

// names reports whether a time is on the day and at the time of day that the request picks by.
func (c *chat) names(at time.Time) bool {
	ref := c.req.Ref
	at = at.In(c.voice.Now.Location())
	switch {
	case !ref.Day.IsZero() && ref.Day != rule.DateOf(at):
		return false
	case ref.Clock == nil:
		return true
	case ref.Rough:
		return at.Sub(rule.Instant(rule.DateOf(at), *ref.Clock, at.Location())).Abs() < partOfDay
	}
	return at.Minute() == ref.Clock.Minute && (at.Hour() == ref.Clock.Hour || ref.EitherHalf && at.Hour()%12 == ref.Clock.Hour%12)
}

// firstIn returns an item's first firing that is yet to come on some days, or zero.
func (c *chat) firstIn(it item, from, until rule.Date) time.Time {
	zone := c.voice.Now.Location()
	at := it.Next
	if start := rule.Instant(from, rule.Clock{}, zone); !at.IsZero() && at.Before(start) {
		at = c.next(it, start.Add(-time.Second))
	}
	if at.IsZero() || rule.DateOf(at.In(zone)).Compare(until) > 0 {
		return time.Time{}
	}
	return at
}
