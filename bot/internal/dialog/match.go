package dialog

import (
	"cmp"
	"slices"
	"time"

	"tickler/bot/internal/intent"
	"tickler/scheduler/rule"
)

// runsToLookAt is enough to meet each time of day of a series that has a few.
const runsToLookAt = 12

// matching returns the items that a reference may mean.
func (c *chat) matching(ref intent.Reference, items []item) []item {
	return only(items, func(it item) bool { return c.matches(ref, it) })
}

func (c *chat) matches(ref intent.Reference, it item) bool {
	switch named := ref.Name.Text != ""; {
	case named && !ref.Name.Matches(it.text()), !matchesKind(ref, it), ref.All && !c.world.InGroup() && !c.isOwn(it):
		return false
	case ref.Day.IsZero() && (ref.Clock == nil || named && it.repeats()): // "the evening meds": the time says which run
		return true
	}
	return c.matchesTime(ref, it) || c.namesEvent(ref, it)
}

func (c *chat) matchesTime(ref intent.Reference, it item) bool {
	first := it.Next
	if !ref.Day.IsZero() {
		first = c.firstIn(it, ref.Day, cmp.Or(ref.LastDay, ref.Day))
	}
	fits := func(run time.Time) bool { return c.matchesRun(ref, run) }
	return !first.IsZero() && (fits(first) || slices.ContainsFunc(c.upcoming(it, first, runsToLookAt), fits))
}

func matchesKind(ref intent.Reference, it item) bool {
	if it.task != "" {
		return ref.Tasks || !ref.Reminders && !ref.Repeats && !ref.OneOffs
	}
	return !ref.Tasks && (!ref.Repeats || it.repeats()) && (!ref.OneOffs || !it.repeats())
}

// matchesRun reports whether a time is on the day and at the time of day that a reference picks by.
func (c *chat) matchesRun(ref intent.Reference, at time.Time) bool {
	at = at.In(c.zone())
	switch {
	case !ref.Day.IsZero() && (rule.DateOf(at).Compare(ref.Day) < 0 || rule.DateOf(at).Compare(cmp.Or(ref.LastDay, ref.Day)) > 0):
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
	at := it.Next
	if start := c.instant(rule.Local{Date: from}); !at.IsZero() && at.Before(start) {
		at = c.next(it, start.Add(-time.Second))
	}
	if at.IsZero() || c.dateOf(at).Compare(until) > 0 {
		return time.Time{}
	}
	return at
}
