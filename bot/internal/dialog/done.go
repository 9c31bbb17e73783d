package dialog

import (
	"slices"

	"tickler/bot/internal/parse"
	"tickler/bot/internal/tasks"
	"tickler/bot/internal/wording"
	"tickler/scheduler"
)

// done ends nagging, ticks a task, or removes a one-off that is no longer needed.
func (c *chat) done() {
	c.req.Ref.All = c.req.Ref.All && c.req.Ref.Tasks // "all done" is about the one at hand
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
	// A bare "done" may only close a chat, so it never removes a reminder.
	if it, known := c.it(justNow); c.unnamed() && c.heard.About == nil && (!known || it.task == "" && !c.req.Ref.It) {
		c.say(wording.DoneWhat)
		return
	}
	items, ok := c.pick(open)
	switch {
	case !ok:
	case len(items) == 1 && (items[0].delivered || items[0].repeats() || c.world.Nagging(items[0].subject())):
		c.finish(items[0])
	case slices.ContainsFunc(items, item.repeats):
		c.askWhich(items)
	case !c.allowed(items):
	case len(items) == 1 && c.dropNamedTimes(items[0], wording.DoneEarly):
		c.tellOwner(items[0].owner, wording.ChangedByModerator)
	default:
		c.remove(items, tasks.OpTick)
		c.sayEach(items, func(it item) string { return c.farewell(it, wording.DoneEarly, wording.TaskDone) })
		c.tellOwner(items[0].owner, wording.ChangedByModerator)
	}
}

// justArrived returns the delivered reminder that a "done" is about, if it is about one.
func (c *chat) justArrived() (item, bool) {
	if c.heard.About != nil || len(c.req.Ref.Numbers) > 0 || c.req.Ref.Tasks || c.req.Ref.All {
		return item{}, false
	}
	words := c.req.Ref.Words
	named := func(it item) bool { return words == "" || parse.Matches(words, it.text()) }
	last, ok := c.lastDelivery(func(it item) bool { return named(it) && c.world.Nagging(it.subject()) })
	if !ok {
		last, ok = c.lastDelivery(named)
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
	if later, snoozed := c.earlierSnooze(it); snoozed {
		c.remove([]item{later}, tasks.OpTick)
	}
	switch {
	case it.owner == c.speaker && c.tickTwin(it.Job.Text):
	case it.repeats() && !it.Next.IsZero():
		c.say(wording.DoneUntilNext, c.voice.Title(it.Job.Text), c.voice.Stamp(it.Next))
	default:
		c.say(wording.Done, c.voice.Title(it.Job.Text))
	}
	c.forGood = !c.Turn.Writes() // or "undo" would take back whatever came before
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
