package dialog

import (
	"slices"
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/when"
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
	ref, around, days := c.req.Ref, c.req.Ref.Clock, c.req.Days
	ref.Clock = nil // it says which run, not which reminder
	candidates := only(c.visible(), item.repeats)
	if len(days) > 0 && !days[0].Until.IsZero() && ref.IsBare() && c.held.Target == nil {
		candidates = only(candidates, func(it item) bool {
			return slices.ContainsFunc(days, func(s intent.Stretch) bool { return !c.runNear(it, s.From, s.Until, around).IsZero() })
		})
		if len(candidates) == 0 {
			c.say(wording.NothingToSkip(stretches(days)))
			return
		}
	}
	if c.skipsOneOff(ref) {
		return
	}
	switch items := c.pickSeries(ref, candidates); {
	case items == nil:
	case ref.Weekdays != 0:
		c.skipWeekdays(items)
	default:
		c.skipEach(items, days, around)
		c.say(wording.If(ref.All && c.hasOneOffs(), wording.OneOffsStillCome))
	}
}

// skipsOneOff reports whether "no dentist tomorrow" names a one-off on that day, and cancels it.
func (c *chat) skipsOneOff(ref intent.Reference) bool {
	named, how := mentioned(c.visible(), ref.Name)
	if len(named) != 1 || how.Unsure || how.Lacks && ref.Strict || named[0].repeats() || len(c.req.Days) != 1 || len(named[0].Job.Schedule.Cron) != 1 ||
		c.firstIn(named[0], c.req.Days[0].From, c.req.Days[0].Until).IsZero() {
		return false
	}
	c.sayEach(c.cancelEach(named), c.cancelled)
	return true
}

// skipWeekdays takes some weekdays out of each series for good.
func (c *chat) skipWeekdays(items []item) {
	for _, it := range items {
		job := it.Job
		on, others, ok := when.SplitByWeekday(job.Schedule, c.req.Ref.Weekdays)
		switch job.Schedule.Cron = others; {
		case !ok:
			c.say(wording.Question(intent.Question{About: intent.MissingTime, Doubt: when.Doubt{Reason: when.Unstorable}}))
		case on == nil:
			c.say(wording.NotThen(c.line(it)))
		case others == nil:
			c.askToCancel(wording.AskCancelIt(c.line(it)), []item{it})
		default:
			c.say(wording.Changed(c.line(c.replace(it, job))))
		}
	}
}

func (c *chat) skipEach(items []item, days []intent.Stretch, around *rule.Clock) {
	if len(days) > 0 && days[0].Until.IsZero() {
		c.say(wording.UntilWhen)
		return
	}
	for _, it := range items {
		c.skipOn(it, days, around)
	}
}

// skipOn leaves out whole days, or else the one run that is next or near a time of day.
func (c *chat) skipOn(it item, days []intent.Stretch, around *rule.Clock) {
	switch {
	case len(days) == 0:
		c.skipRun(it, c.runNear(it, rule.Date{}, rule.Date{}, around))
	case len(days) == 1 && around != nil:
		c.skipRun(it, c.runNear(it, days[0].From, days[0].Until, around))
	case around != nil:
		c.say(wording.CannotSkipOne(wording.Title(it.Job.Text), wording.Stamp(it.Next)))
	default:
		c.skipDays(it, days)
	}
}

func oneDay(d rule.Date) []intent.Stretch {
	if d.IsZero() {
		return nil
	}
	return []intent.Stretch{{From: d, Until: d}}
}

func stretches(all []intent.Stretch) wording.Text { return wording.And(wording.Each(all, days)) }

func (c *chat) saySkipped(when wording.Text, it item) {
	c.say(wording.Skipped(when, wording.Title(it.Job.Text)), nextTime(it))
}

// runNear returns an item's first run on some days, or its next; with a time of
// day, the run of that day that is nearest to it. It is zero if there is none.
func (c *chat) runNear(it item, from, until rule.Date, around *rule.Clock) time.Time {
	zone, first := c.zone(), it.Next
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
		c.say(wording.NotThen(c.line(it)))
		return
	}
	job, ok := c.withoutRun(it, run)
	if !ok {
		return
	}
	skipped := wording.Text(wording.Stamp(run))
	if job.Schedule.PausedUntil == it.Job.Schedule.PausedUntil {
		skipped = wording.Day(c.dateOf(run))
	}
	c.saySkipped(skipped, c.replace(it, job))
}

// withoutRun leaves out one run, or says why it cannot. The file can skip a whole day, or pause past the next run.
func (c *chat) withoutRun(it item, run time.Time) (scheduler.Job, bool) {
	day, after := c.dateOf(run), c.next(it, run)
	switch {
	case c.firstIn(it, day, day).Equal(run) && c.dateOf(after) != day:
		it, _ = c.withoutDays(it, day, day)
	case run.Equal(it.Next) && it.Job.Schedule.Before.IsZero():
		it.Job.Schedule.PausedUntil = rule.LocalOf(run.Add(time.Minute).Truncate(time.Minute))
	default:
		c.say(wording.CannotSkipOne(wording.Title(it.Job.Text), wording.Stamp(it.Next)))
		return it.Job, false
	}
	return it.Job, true
}

func (c *chat) skipDays(it item, days []intent.Stretch) {
	var skipped []intent.Stretch
	rest := it
	for _, s := range days {
		if longest := s.From.AddDays(maxSkipped - 1); s.Until.Compare(longest) > 0 {
			s.Until = longest
		}
		if fewer, ok := c.withoutDays(rest, s.From, s.Until); ok {
			rest.Job, skipped = fewer.Job, append(skipped, s)
		}
	}
	if len(skipped) == 0 {
		c.say(wording.NotThen(c.line(it)))
		return
	}
	c.saySkipped(stretches(skipped), c.replace(it, rest.Job))
}

// withoutDays adds the occurrences that fire on some days to an item's skipped dates.
func (c *chat) withoutDays(it item, from, until rule.Date) (item, bool) {
	r, err := c.rule(it)
	if err != nil {
		return it, false
	}
	yesterday := c.today().AddDays(-1)
	dates := slices.DeleteFunc(slices.Clone(it.Job.Schedule.Skip), func(d rule.Date) bool { return d.Compare(yesterday) < 0 })
	kept := len(dates)
	for at := c.firstIn(it, from, until); !at.IsZero() && len(dates) <= kept+maxSkipped; at = c.firstIn(it, from, until) {
		dates = append(dates, rule.DateOf(r.Occurrence(at).In(r.Zone())))
		it.Job.Schedule.Skip = dates
		it.Next = c.next(it, at)
	}
	return it, len(dates) > kept
}
