package dialog

import (
	"slices"
	"time"

	"tickler/bot/internal/parse"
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
	around, days := c.req.Ref.Clock, c.req.Days
	c.req.Ref.Clock = nil
	candidates := c.series()
	if len(days) > 0 && !days[0].Until.IsZero() && c.unnamed() {
		candidates = slices.DeleteFunc(candidates, func(it item) bool {
			return !slices.ContainsFunc(days, func(s parse.Stretch) bool { return !c.runNear(it, s.From, s.Until, around).IsZero() })
		})
		if len(candidates) == 0 {
			c.say(wording.NothingToSkip, c.stretches(days))
			return
		}
	}
	if items, ok := c.pickSeries(candidates); ok {
		c.skipEach(items, days, around)
	}
}

func (c *chat) skipEach(items []item, days []parse.Stretch, around *rule.Clock) {
	if len(days) > 0 && days[0].Until.IsZero() {
		c.say(wording.UntilWhen)
		return
	}
	for _, it := range items {
		c.skipOn(it, days, around)
	}
	if c.Turn.Edit != nil {
		c.tellOwner(items[0].owner, wording.ChangedByModerator)
	}
}

// skipOn leaves out whole days, or else the one run that is next or near a time of day.
func (c *chat) skipOn(it item, days []parse.Stretch, around *rule.Clock) {
	switch {
	case len(days) == 0:
		c.skipRun(it, c.runNear(it, rule.Date{}, rule.Date{}, around))
	case len(days) == 1 && around != nil:
		c.skipRun(it, c.runNear(it, days[0].From, days[0].Until, around))
	case around != nil:
		c.say(wording.CannotSkipOne, c.voice.Title(it.Job.Text), c.voice.Stamp(it.Next))
	default:
		c.skipDays(it, days)
	}
}

func oneDay(d rule.Date) []parse.Stretch {
	if d.IsZero() {
		return nil
	}
	return []parse.Stretch{{From: d, Until: d}}
}

func (c *chat) stretches(days []parse.Stretch) string {
	var words []string
	for _, s := range days {
		words = append(words, c.days(s.From, s.Until))
	}
	return c.voice.And(words)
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

func (c *chat) skipDays(it item, days []parse.Stretch) {
	var skipped []parse.Stretch
	rest := it
	for _, s := range days {
		if longest := s.From.AddDays(maxSkipped - 1); s.Until.Compare(longest) > 0 {
			s.Until = longest
		}
		if fewer, ok := c.without(rest, s.From, s.Until); ok {
			rest.Job, skipped = fewer.Job, append(skipped, s)
		}
	}
	if len(skipped) == 0 {
		c.say(wording.NotThen, c.line(it))
		return
	}
	c.say(wording.Skipped, c.stretches(skipped), c.voice.Title(it.Job.Text), c.resumption(c.replace(it, rest.Job)))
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
