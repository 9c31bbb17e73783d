package dialog

import (
	"slices"

	"tickler/bot/internal/wording"
	"tickler/scheduler/rule"
)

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
	if len(c.req.Days) > 0 { // the file has no pause that begins later
		c.skipEach(items, c.req.Days, nil)
	} else {
		c.pauseEach(items)
	}
}

func (c *chat) pauseEach(items []item) {
	for i, it := range items {
		job := it.Job
		job.Schedule.PausedUntil = c.inZoneOf(it, c.req.Resumes)
		job.Disabled = job.Schedule.PausedUntil.Date.IsZero()
		items[i] = c.replace(it, job)
		c.quiet(it)
	}
	resumes := c.req.Resumes.Date
	c.sayEach(items, func(it item) string {
		if resumes.IsZero() {
			return c.voice.Say(wording.Paused, c.voice.Title(it.Job.Text))
		}
		return c.voice.Say(wording.PausedUntil, c.voice.Day(resumes), c.voice.Title(it.Job.Text), c.resumption(it))
	})
	if c.everything() && slices.ContainsFunc(c.visible(), func(it item) bool { return it.owner == c.speaker && !it.repeats() }) {
		c.say(wording.OneOffsStillCome)
	}
	if resumes.IsZero() {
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

// resume ends pauses. For a reminder that is named and not paused, it takes back the skips.
func (c *chat) resume() {
	today, day := rule.DateOf(c.voice.Now), c.req.Ref.Day
	c.req.Ref.Day = rule.Date{} // it says when, not which
	ahead := func(d rule.Date) bool { return d.Compare(today) >= 0 }
	running := func(it item) bool {
		return !it.paused(c.voice.Now) && (c.everything() || !slices.ContainsFunc(it.Job.Schedule.Skip, ahead))
	}
	items := slices.DeleteFunc(c.visible(), running)
	if c.everything() {
		items = slices.DeleteFunc(items, func(it item) bool { return it.owner != c.speaker })
	} else if len(items) > 0 {
		var ok bool
		if items, ok = c.pick(items); !ok || !c.allowed(items) {
			return
		}
	}
	if items = slices.DeleteFunc(items, running); len(items) == 0 {
		c.say(wording.NothingPaused)
		return
	}
	if day.Compare(today) > 0 && !slices.ContainsFunc(items, func(it item) bool { return !it.paused(c.voice.Now) }) {
		c.req.Resumes = rule.Local{Date: day}
		c.pauseEach(items)
		return
	}
	for i, it := range items {
		job := it.Job
		if !it.paused(c.voice.Now) {
			job.Schedule.Skip = nil
		}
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
	return c.voice.Say(wording.NextTime, c.voice.Stamp(it.Next))
}

func (c *chat) days(from, until rule.Date) string {
	if from == until {
		return c.voice.Day(from)
	}
	return c.voice.Day(from) + " – " + c.voice.Day(until)
}
