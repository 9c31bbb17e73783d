package dialog

import (
	"slices"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/wording"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

func (c *chat) pause() {
	ref, series := c.req.Ref, only(c.visible(), item.recurs)
	personal := only(series, func(it item) bool {
		return c.isOwn(it) && it.repeats() && len(it.Job.Addressees) == 0 && !it.Job.Disabled
	})
	items := personal
	if !c.namesNone(ref) || c.held.Target != nil {
		items = c.pickSeries(ref, series)
	} else if len(personal) == 0 {
		c.say(wording.NothingToPause)
	}
	switch {
	case len(items) == 0:
	case len(c.req.Days) > 0: // the file has no pause that begins later
		c.skipEach(items, c.req.Days, nil)
	default:
		c.pauseEach(items, c.req.Resumes)
	}
}

func (c *chat) pauseEach(items []item, resumes rule.Local) {
	for _, it := range items {
		if it.Job.Schedule.PausedUntil = c.inZoneOf(it, resumes); !it.repeats() && !it.Job.Disabled && c.next(it, c.held.at()).IsZero() {
			c.say(wording.DoesNotRepeat) // the pause would outlast it
			return
		}
	}
	for i, it := range items {
		job := it.Job
		job.Schedule.PausedUntil, job.Disabled = c.inZoneOf(it, resumes), resumes.IsZero()
		items[i] = c.replace(it, job)
		if c.stopNagging(it); job.Disabled && c.isOwn(it) {
			c.Person.Paused = appendLatest(c.Person.Paused, it.ID, scheduler.MaxJobs)
		}
	}
	c.sayEach(items, func(it item) wording.Text {
		if resumes.IsZero() {
			return wording.Paused(it.title())
		}
		return wording.Lines(wording.PausedUntil(wording.Local(resumes), it.title()), c.nextTime(it))
	})
	c.say(wording.If(c.namesNone(c.req.Ref) && c.hasOneOffs(), wording.OneOffsStillCome), wording.If(resumes.IsZero(), wording.SayResume))
}

func (c *chat) hasOneOffs() bool {
	return slices.ContainsFunc(c.visible(), func(it item) bool { return c.isOwn(it) && !it.repeats() })
}

// inZoneOf turns a time of the speaker's into the job's own.
func (c *chat) inZoneOf(it item, l rule.Local) rule.Local {
	r, err := c.rule(it)
	if err != nil || !l.HasClock {
		return l
	}
	return rule.LocalOf(c.instant(l).In(r.Zone()))
}

// resume ends pauses. For a reminder that is named and not paused, it takes back the skips.
func (c *chat) resume() {
	ref, day := c.req.Ref, c.req.Ref.Day
	ref.Day = rule.Date{} // it says when, not which
	items := c.toResume(ref)
	if len(items) == 0 {
		return
	}
	if day.Compare(c.today()) > 0 && len(only(items, c.paused)) == len(items) {
		c.pauseEach(items, rule.Local{Date: day})
		return
	}
	for i, it := range items {
		job := it.Job
		if !c.paused(it) {
			job.Schedule = withoutSkips(job.Schedule)
		}
		job.Disabled, job.Schedule.PausedUntil = false, rule.Local{}
		items[i] = c.replace(it, job)
	}
	c.sayEach(items, func(it item) wording.Text { return wording.Resumed(c.line(it)) })
}

// toResume returns what is named, or else what the speaker has paused by chat.
func (c *chat) toResume(ref intent.Reference) []item {
	stopped := func(it item) bool { return c.paused(it) || c.hasSkipsAhead(it.Job.Schedule) }
	items := only(c.visible(), stopped)
	switch own := only(only(items, c.isOwn), c.paused); {
	case !c.namesNone(ref) && len(items) > 0:
		if items = c.inFile(c.pick(ref, items)); items == nil {
			return nil
		}
		items = only(items, stopped)
	case c.namesNone(ref):
		items = only(own, func(it item) bool { return !it.Job.Disabled || slices.Contains(c.Person.Paused, it.ID) })
		if last, recent := c.justConfirmed(); len(items) == 0 && recent && c.hasSkipsAhead(last.Job.Schedule) {
			return []item{last}
		}
		if len(items) == 0 && len(own) > 0 { // they may have been disabled by hand
			c.askWhich(own)
			return nil
		}
	}
	c.say(wording.If(len(items) == 0, wording.NothingPaused))
	return items
}

// forgetResumed keeps Person.Paused to the jobs that are still disabled.
func (c *chat) forgetResumed() {
	if len(c.Person.Paused) == 0 || c.world.LoadErr != nil {
		return
	}
	disabled := map[scheduler.ID]bool{}
	for _, j := range c.world.Owners[c.speaker].Jobs {
		disabled[j.ID] = j.Job.Disabled
	}
	for _, change := range c.changes {
		if change.owner == c.speaker {
			disabled[change.ID] = change.New != nil && change.New.Disabled
		}
	}
	c.Person.Paused = slices.DeleteFunc(slices.Clone(c.Person.Paused), func(id scheduler.ID) bool { return !disabled[id] })
}

// namesNone reports whether a pause or resume is about no reminder in particular.
func (c *chat) namesNone(ref intent.Reference) bool {
	if ref.All {
		return ref.Name.Text == ""
	}
	named, _ := mentioned(c.visible(), ref.Context) // "the dog is at the kennels, pause"
	return ref.IsBare() && !ref.It && c.held.request().About == nil && named == nil
}

func (c *chat) pickSeries(ref intent.Reference, candidates []item) []item {
	if named, _ := mentioned(candidates, ref.Name, ref.Context); ref.Name.Text != "" && named == nil {
		candidates = c.visible() // to say why the one that is meant will not do
	}
	items := c.pick(ref, candidates)
	if len(only(items, item.recurs)) < len(items) {
		c.say(wording.DoesNotRepeat)
		return nil
	}
	if !c.agreesToSkipForAll(items) {
		return nil
	}
	return items
}

func (c *chat) nextTime(it item) wording.Text {
	if it.Next.IsZero() {
		return wording.NoNextTime
	}
	return wording.NextTime(c.withTurn(wording.Stamp(it.Next), it))
}
