package dialog

import (
	"slices"
	"time"

	"tickler/bot/internal/language"
	"tickler/bot/internal/wording"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

const defaultSnooze = 15 * time.Minute

func (c *chat) snooze() {
	it, ok := c.arrived()
	if !ok {
		c.say(wording.NothingToSnooze)
		return
	}
	schedule := c.req.Schedule
	if len(schedule.Cron) == 0 && schedule.Every == (rule.Span{}) {
		schedule = rule.At(c.situation(c.heard).Now.Add(defaultSnooze))
	}
	c.again(it, schedule)
}

// arrived returns the delivered reminder that the request is about.
func (c *chat) arrived() (item, bool) {
	if about := c.heard.About; about != nil && about.Fired != nil {
		return c.find(*about)
	}
	ref := c.req.Ref
	last, ok := c.lastDelivery(func(it item) bool {
		if len(ref.Numbers) > 0 {
			n := ref.Numbers[0]
			return n >= 1 && n <= len(c.State.Listed) && c.State.Listed[n-1] == it.subject()
		}
		return ref.Words == "" || language.Matches(ref.Words, it.text())
	})
	if !ok || c.heard.At.Sub(last.Ended) > questionLife {
		return item{}, false
	}
	return c.find(last.Subject())
}

// again sets a delivered reminder anew, as the speaker's own. A series goes on unchanged.
func (c *chat) again(it item, schedule rule.Schedule) {
	job := it.Job
	job.Schedule, job.Disabled = schedule, false
	if it.owner != c.speaker {
		job.Addressees, job.Execute, job.Talk, job.Email = nil, false, true, false
	}
	added, ok := c.addJob(job)
	if !ok {
		return
	}
	// Others who are nagged have not asked for a pause.
	if it.owner == c.speaker || slices.Equal(it.Job.Addressees, []string{string(c.speaker)}) {
		c.quiet(it)
	}
	c.say(wording.Snoozed, c.voice.Moment(added.Next.In(c.voice.Now.Location())), c.voice.Title(job.Text))
}

// done ends nagging, ticks a task, or removes a one-off that is no longer needed.
func (c *chat) done() {
	if it, ok := c.justArrived(); ok {
		c.finish(it)
		return
	}
	open, ok := c.openTasks()
	if !ok {
		return
	}
	if !c.req.Ref.Tasks {
		open = append(open, c.visible()...)
	}
	if _, known := c.it(justNow); c.unnamed() && c.heard.About == nil && !known {
		c.say(wording.DoneWhat)
		return
	}
	items, ok := c.pick(open)
	switch {
	case !ok:
	case items[0].task != "":
		c.tickTasks(items)
	case len(items) == 1 && (items[0].delivered || items[0].repeats() || c.world.Nagging(items[0].subject())):
		c.finish(items[0])
	case slices.ContainsFunc(items, item.repeats):
		c.askWhich(items)
	case c.allowed(items):
		c.remove(items, wording.DoneEarly)
	}
}

// justArrived returns the delivered reminder that a "done" is about, if it is about one.
func (c *chat) justArrived() (item, bool) {
	if c.heard.About != nil || len(c.req.Ref.Numbers) > 0 || c.req.Ref.Tasks || c.req.Ref.All {
		return item{}, false
	}
	words := c.req.Ref.Words
	named := func(it item) bool { return words == "" || language.Matches(words, it.text()) }
	last, ok := c.lastDelivery(func(it item) bool { return named(it) && c.world.Nagging(it.subject()) })
	if !ok {
		last, ok = c.lastDelivery(named)
		// A bare "done" must not remove what was set since, if it may be about what came.
		spokenSince := c.State.It != nil && c.State.It.Task != "" && c.State.ItAt.After(last.Ended)
		ok = ok && c.heard.At.Sub(last.Ended) < questionLife && !spokenSince
	}
	if !ok {
		return item{}, false
	}
	return c.find(last.Subject())
}

// finish takes note that a reminder has been dealt with.
func (c *chat) finish(it item) {
	nagging := c.world.Nagging(it.subject())
	if nagging && !it.addresses(c.speaker) && !c.mayChange(it.owner) {
		c.say(wording.NotForYou)
		return
	}
	c.quiet(it)
	switch {
	case it.owner == c.speaker && c.tickTwin(it.Job.Text):
	case it.repeats() && !it.Next.IsZero():
		c.say(wording.DoneUntilNext, c.voice.Title(it.Job.Text), c.stamp(it.Next))
	default:
		c.say(wording.Done, c.voice.Title(it.Job.Text))
	}
	if nagging {
		c.tellOwner(it.owner, wording.DoneByAddressee)
	}
}

// acknowledge lets an addressee's reaction end the nagging.
func (c *chat) acknowledge() {
	about := c.heard.About
	if about == nil || about.Fired == nil {
		return
	}
	it := item{Entry: scheduler.Entry{ID: about.ID, Job: about.Fired.Job}, owner: about.Owner}
	if c.world.Nagging(it.subject()) && (it.addresses(c.speaker) || !c.Turn.Group) {
		c.quiet(it)
		if it.owner != c.speaker {
			c.say(wording.Done, c.voice.Title(it.Job.Text))
			c.tellOwner(it.owner, wording.DoneByAddressee)
		}
	}
}

func (c *chat) quiet(it item) {
	if c.world.Nagging(it.subject()) {
		c.Turn.Quiet = append(c.Turn.Quiet, it.subject())
	}
}
