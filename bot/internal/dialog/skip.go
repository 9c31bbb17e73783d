package dialog

import (
	"slices"
	"time"

	"tickler/bot/internal/wording"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

const (
	// maxSkipped bounds the days that one "skip" covers.
	maxSkipped = 366
	// partOfDay is how far from 20:00 a run can be and still be "tonight's".
	partOfDay = 4 * time.Hour
)

func (c *chat) skip() {
	around, from, until := c.req.Ref.Clock, c.req.From, c.req.Until
	c.req.Ref.Clock = nil
	candidates := c.series()
	if !from.IsZero() && c.unnamed() {
		candidates = slices.DeleteFunc(candidates, func(it item) bool { return c.runNear(it, from, until, around).IsZero() })
		if len(candidates) == 0 {
			c.say(wording.NothingToSkip, c.days(from, until))
			return
		}
	}
	items, ok := c.pickSeries(candidates)
	if !ok {
		return
	}
	for _, it := range items {
		c.skipOn(it, from, until, around)
	}
	if c.Turn.Edit != nil {
		c.tellOwner(items[0].owner, wording.ChangedByModerator)
	}
}

// skipOn leaves out whole days, or else the one run that is next or near a time of day.
func (c *chat) skipOn(it item, from, until rule.Date, around *rule.Clock) {
	if from.IsZero() || around != nil {
		c.skipRun(it, c.runNear(it, from, until, around))
	} else {
		c.skipDays(it, from, until)
	}
}

// runNear returns an item's first run on some days, or its next; with a time of
// day, the run of that day that is nearest to it. It is zero if there is none.
func (c *chat) runNear(it item, from, until rule.Date, around *rule.Clock) time.Time {
	zone, first := c.voice.Now.Location(), it.Next
	if !from.IsZero() {
		first = c.firstIn(it, from, until)
	}
	if around == nil || first.IsZero() {
		return first
	}
	target := rule.Instant(rule.DateOf(first.In(zone)), *around, zone)
	var nearest time.Time
	for at := first; !at.IsZero() && at.Sub(target) < partOfDay; at = c.next(it, at) {
		if gap := at.Sub(target).Abs(); gap < partOfDay && (nearest.IsZero() || gap < nearest.Sub(target).Abs()) {
			nearest = at
		}
	}
	return nearest
}

func (c *chat) skipRun(it item, run time.Time) {
	if run.IsZero() {
		c.say(wording.NotThen, c.line(it))
		return
	}
	job, ok := c.withoutRun(it, run)
	if !ok {
		return
	}
	skipped := c.voice.Stamp(run)
	if job.Schedule.PausedUntil == it.Job.Schedule.PausedUntil {
		skipped = c.voice.Day(rule.DateOf(run.In(c.voice.Now.Location())))
	}
	c.say(wording.Skipped, skipped, c.voice.Title(job.Text), c.resumption(c.replace(it, job)))
}

// withoutRun leaves out one run, or says why it cannot. The file can skip a whole day, or pause past the next run.
func (c *chat) withoutRun(it item, run time.Time) (scheduler.Job, bool) {
	zone := c.voice.Now.Location()
	day, after := rule.DateOf(run.In(zone)), c.next(it, run)
	switch {
	case c.firstIn(it, day, day).Equal(run) && rule.DateOf(after.In(zone)) != day:
		it, _ = c.without(it, day, day)
	case run.Equal(it.Next) && it.Job.Schedule.Before.IsZero():
		it.Job.Schedule.PausedUntil = rule.LocalOf(run.Add(time.Minute).Truncate(time.Minute))
	default:
		c.say(wording.CannotSkipOne, c.voice.Title(it.Job.Text), c.voice.Stamp(it.Next))
		return it.Job, false
	}
	return it.Job, true
}

func (c *chat) skipDays(it item, from, until rule.Date) {
	if longest := from.AddDays(maxSkipped - 1); until.Compare(longest) > 0 {
		until = longest
	}
	skipped, ok := c.without(it, from, until)
	if !ok {
		c.say(wording.NotThen, c.line(it))
		return
	}
	c.say(wording.Skipped, c.days(from, until), c.voice.Title(it.Job.Text), c.resumption(c.replace(it, skipped.Job)))
}

// without adds the occurrences that fire on some days to an item's skipped dates.
func (c *chat) without(it item, from, until rule.Date) (item, bool) {
	r, err := c.rule(it)
	if err != nil {
		return it, false
	}
	yesterday := rule.DateOf(c.voice.Now).AddDays(-1)
	dates := slices.DeleteFunc(slices.Clone(it.Job.Schedule.Skip), func(d rule.Date) bool { return d.Compare(yesterday) < 0 })
	kept := len(dates)
	for at := c.firstIn(it, from, until); !at.IsZero() && len(dates) <= kept+maxSkipped; at = c.firstIn(it, from, until) {
		dates = append(dates, rule.DateOf(r.Occurrence(at).In(r.Zone())))
		it.Job.Schedule.Skip = dates
		it.Next = c.next(it, at)
	}
	return it, len(dates) > kept
}
