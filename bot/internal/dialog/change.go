package dialog

import (
	"cmp"
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/when"
	"tickler/bot/internal/wording"
	"tickler/scheduler/rule"
)

// change moves or renames a reminder, or sets its options. What is not said stays.
func (c *chat) change() {
	it, ok := c.toChange()
	switch {
	case !ok:
	case it.task != "":
		c.changeTask(it)
	case !c.req.Retimes:
		c.update(it, it.Job.Schedule)
	case !c.moveOneRun(it):
		c.move(it)
	}
}

// toChange returns the one item that a change is about.
func (c *chat) toChange() (item, bool) {
	var items []item
	if target := c.held.Target; target != nil {
		items = c.repliedTo(*target)
	} else {
		items = c.pickAny(c.req.Ref)
	}
	if len(items) > 1 {
		c.askWhich(items)
	}
	if len(items) != 1 {
		return item{}, false
	}
	return items[0], true
}

// move gives a whole reminder a new time. For a one-off that has come, that is a snooze.
func (c *chat) move(it item) {
	hasCome := it.delivered && it.Job.Schedule.Once
	if hasCome && len(it.Job.Schedule.Cron) > 1 {
		it.gone, it.Next = true, time.Time{} // it is about the time that has come, and the others stay
	}
	switch schedule, question := c.retime(it); {
	case question != nil:
		c.askAbout(it, *question)
	case hasCome && (it.gone || !c.mayChange(it.owner)):
		c.remindAgain(it, schedule)
	default:
		c.update(it, schedule)
	}
}

// retime applies the request to a schedule, also one that is paused.
func (c *chat) retime(it item) (rule.Schedule, *intent.Question) {
	if it.Job.Schedule.Zone == "" && c.world.InGroup() {
		it.Job.Schedule.Zone = c.zoneOf(it.owner).String()
	}
	if it.Job.Disabled {
		it.Job.Disabled = false
		it.Next = c.next(it, c.held.at())
	}
	schedule, question := c.req.Retime(it.Job.Schedule, it.Next, c.timeSetting())
	return c.pinned(schedule), question
}

func (c *chat) timeSetting() when.Setting {
	return when.Setting{Now: c.held.at().In(c.zone()), DefaultTime: c.settings.DefaultTime}
}

// update saves a reminder with a schedule, and with the words and options of the request.
func (c *chat) update(it item, schedule rule.Schedule) {
	if c.inFile([]item{it}) == nil {
		return
	}
	job := it.Job
	job.Schedule, job.Text, job.Note = schedule, cmp.Or(c.req.Title, job.Text), cmp.Or(c.req.Note, job.Note)
	warnings := c.applyOptions(&job)
	if schedule.Once != it.Job.Schedule.Once { // the name tells the two apart as well
		job.Name = c.newName(job, it.owner)
	}
	if c.req.Retimes {
		job.Disabled = job.Disabled && !schedule.Once // a paused one-off would never come
	}
	switch {
	case c.isTooLong(job):
	case !job.Equal(it.Job):
		it = c.replace(c.endRun(it), job)
		c.say(wording.Changed(c.withLunarDay(c.line(it), it.Next)))
	case len(warnings) == 0:
		c.refer(it.subject())
		c.say(wording.Unchanged(c.line(it)))
	}
	c.say(warnings...)
}

// endRun stops what is under way of a reminder that gets a new time.
func (c *chat) endRun(it item) item {
	if !c.req.Retimes {
		return it
	}
	if c.stopNagging(it); it.sending {
		c.Recall = append(c.Recall, it.subject())
	}
	return c.restarted(it)
}
