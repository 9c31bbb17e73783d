package dialog

import (
	"slices"

	"tickler/bot/internal/wording"
	"tickler/scheduler/rule"
)

// maxSkipped bounds the dates that one "skip" adds.
const maxSkipped = 92

func (c *chat) skip() {
	candidates := c.series()
	if from := c.req.From; !from.IsZero() {
		candidates = slices.DeleteFunc(candidates, func(it item) bool { return c.firstIn(it, from, c.req.Until).IsZero() })
		if len(candidates) == 0 && c.unnamed() {
			c.say(wording.NothingToSkip, c.days(from, c.req.Until))
			return
		}
	}
	items, ok := c.pickSeries(candidates)
	if !ok {
		return
	}
	for _, it := range items {
		from, until := c.req.From, c.req.Until
		if from.IsZero() && !it.Next.IsZero() {
			from = rule.DateOf(it.Next.In(c.voice.Now.Location()))
			until = from
		}
		skipped, ok := c.without(it, from, until)
		if !ok {
			c.say(wording.NotThen, c.line(it))
			continue
		}
		c.say(wording.Skipped, c.days(from, until), c.voice.Title(it.Job.Text), c.resumption(c.replace(it, skipped.Job)))
	}
	if c.Turn.Edit != nil {
		c.tellOwner(items[0].owner, wording.ChangedByModerator)
	}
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
	for at := c.firstIn(it, from, until); !at.IsZero() && len(dates) < kept+maxSkipped; at = c.firstIn(it, from, until) {
		dates = append(dates, rule.DateOf(r.Occurrence(at).In(r.Zone())))
		it.Job.Schedule.Skip = dates
		it.Next = c.next(it, at)
	}
	return it, len(dates) > kept
}

func (c *chat) pause() {
	candidates := c.series()
	items, ok := c.personal(candidates)
	if !ok {
		if items, ok = c.pickSeries(candidates); !ok {
			return
		}
	}
	if len(items) == 0 {
		c.say(wording.NothingToPause)
		return
	}
	for i, it := range items {
		job := it.Job
		job.Schedule.PausedUntil = c.inZoneOf(it, c.req.Resumes)
		job.Disabled = job.Schedule.PausedUntil.Date.IsZero()
		items[i] = c.replace(it, job)
		c.quiet(it)
	}
	c.sayEach(items, func(it item) string {
		if it.Job.Disabled {
			return c.voice.Say(wording.Paused, c.voice.Title(it.Job.Text))
		}
		return c.voice.Say(wording.Paused, c.voice.Title(it.Job.Text)) + "\n" + c.resumption(it)
	})
	if items[0].Job.Disabled {
		c.say(wording.SayResume)
	}
	c.tellOwner(items[0].owner, wording.ChangedByModerator)
}

// inZoneOf turns a time of the speaker's into the job's own.
func (c *chat) inZoneOf(it item, l rule.Local) rule.Local {
	r, err := c.rule(it)
	if err != nil || !l.HasClock {
		return l
	}
	return rule.LocalOf(rule.Instant(l.Date, l.Clock, c.voice.Now.Location()).In(r.Zone()))
}

func (c *chat) resume() {
	items := slices.DeleteFunc(c.visible(), func(it item) bool { return !it.paused(c.voice.Now) })
	if c.everything() {
		items = slices.DeleteFunc(items, func(it item) bool { return it.owner != c.speaker })
	} else if len(items) > 0 {
		var ok bool
		if items, ok = c.pick(items); !ok || !c.allowed(items) {
			return
		}
	}
	items = slices.DeleteFunc(items, func(it item) bool { return !it.paused(c.voice.Now) })
	if len(items) == 0 {
		c.say(wording.NothingPaused)
		return
	}
	for i, it := range items {
		job := it.Job
		job.Disabled, job.Schedule.PausedUntil = false, rule.Local{}
		items[i] = c.replace(it, job)
	}
	c.sayEach(items, func(it item) string { return c.voice.Say(wording.Resumed, c.line(it)) })
	c.tellOwner(items[0].owner, wording.ChangedByModerator)
}

func (c *chat) series() []item {
	return slices.DeleteFunc(c.visible(), func(it item) bool { return !it.repeats() })
}

// everything reports whether a pause or resume names no reminder in particular.
func (c *chat) everything() bool {
	ref := c.req.Ref
	return ref.All && ref.Words == "" || c.unnamed() && !ref.It && c.heard.About == nil
}

// personal returns what an unnamed pause takes: the speaker's repeats for themselves.
func (c *chat) personal(series []item) ([]item, bool) {
	if !c.everything() {
		return nil, false
	}
	return slices.DeleteFunc(series, func(it item) bool {
		return it.owner != c.speaker || len(it.Job.Addressees) > 0 || it.Job.Disabled
	}), true
}

func (c *chat) pickSeries(candidates []item) ([]item, bool) {
	if c.req.Ref.Words != "" && !slices.ContainsFunc(candidates, c.fitsReference) {
		candidates = c.visible() // to say why the one that is meant will not do
	}
	items, ok := c.pick(candidates)
	if ok && slices.ContainsFunc(items, func(it item) bool { return !it.repeats() }) {
		c.say(wording.DoesNotRepeat)
		return nil, false
	}
	return items, ok && c.allowed(items)
}

func (c *chat) resumption(it item) string {
	if it.Next.IsZero() {
		return c.voice.Say(wording.NoNextTime)
	}
	return c.voice.Say(wording.NextTime, c.stamp(it.Next))
}

func (c *chat) days(from, until rule.Date) string {
	if from == until {
		return c.voice.Day(from)
	}
	return c.voice.Day(from) + " – " + c.voice.Day(until)
}
