package dialog

import (
	"time"

	"tickler/bot/internal/parse"
	"tickler/bot/internal/wording"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// change moves or renames a reminder. What is not said stays.
func (c *chat) change() {
	it, ok := c.toChange()
	if !ok {
		return
	}
	if it.task != "" {
		c.changeTask(it)
		return
	}
	if run, one := c.runToMove(it); one && c.moveRun(it, run) {
		return
	}
	if it.delivered && c.req.Retimes && it.Job.Schedule.Once && len(it.Job.Schedule.Cron) > 1 {
		it.gone, it.Next = true, time.Time{} // it is about the time that has come, and the others stay
	}
	job := it.Job
	if c.req.Retimes {
		schedule, question := c.retime(it)
		if question != nil {
			c.askAbout(it, *question)
			return
		}
		job.Schedule = schedule
	}
	if it.delivered && it.Job.Schedule.Once && c.req.Retimes && (it.gone || !c.mayChange(it.owner)) {
		c.again(it, job.Schedule)
		return
	}
	if !c.allowed([]item{it}) {
		return
	}
	// The assistant and the mailbox are the owner's, whoever moderates the room.
	if it.owner != c.speaker && (job.Execute && c.req.Title != "" || c.req.Mode != "" || c.req.Target != "") {
		c.say(wording.OnlyOwner, c.nameOf(string(it.owner)))
		return
	}

	if c.req.Title != "" {
		job.Text = c.req.Title
	}
	if c.req.Note != "" {
		job.Note = c.req.Note
	}
	warnings := c.applyOptions(&job)
	if c.req.Retimes {
		job.Disabled = job.Disabled && !job.Schedule.Once // a paused one-off would never come
		if c.quiet(it); c.world.Sending(it.subject()) {
			c.Turn.Recall = append(c.Turn.Recall, it.subject())
		}
	}
	if job.Schedule.Once != it.Job.Schedule.Once { // the name tells the two apart as well
		job.Name = c.newName(job, c.world.Jobs(it.owner))
	}
	switch {
	case !c.fits(job):
	case !job.Equal(it.Job):
		it = c.replace(it, job)
		c.say(wording.Changed, c.line(it)+c.lunarNote(it.Next))
		c.tellOwner(it.owner, wording.ChangedByModerator)
	case len(warnings) == 0:
		c.refer(it.subject())
		c.say(wording.Unchanged, c.line(it))
	}
	for _, warning := range warnings {
		c.add(warning)
	}
}

// retime applies the request to a schedule, also one that is paused.
func (c *chat) retime(it item) (rule.Schedule, *parse.Question) {
	if it.Job.Schedule.Zone == "" && c.Turn.Group {
		it.Job.Schedule.Zone = c.zoneOf(it.owner).String()
	}
	if it.Job.Disabled {
		it.Job.Disabled = false
		it.Next = c.next(it, c.heard.At)
	}
	schedule, question := c.req.Retime(it.Job.Schedule, it.Next, c.situation(c.heard))
	return c.pinned(schedule), question
}

func (c *chat) toChange() (item, bool) {
	if c.target != nil {
		it, ok := c.find(*c.target)
		if !ok {
			c.say(wording.AlreadyGone)
		}
		return it, ok
	}
	if c.req.Continues && c.State.It != nil {
		if it, ok := c.find(*c.State.It); ok {
			return it, true
		}
	}
	candidates, ok := c.candidates()
	if !ok {
		return item{}, false
	}
	items, ok := c.pick(candidates)
	if !ok {
		return item{}, false
	}
	if len(items) > 1 {
		c.askWhich(items)
		return item{}, false
	}
	return items[0], true
}

// askAbout asks for the rest of a new time, and keeps in mind what it is for.
func (c *chat) askAbout(it item, q parse.Question) {
	c.refer(it.subject())
	c.State.Memory = c.State.Memory.Asking(c.heard.Text, c.heard.At)
	c.ask(q)
}

// replace saves a new version of a job, and returns it as it will stand.
func (c *chat) replace(it item, job scheduler.Job) item {
	old := it.Job
	c.save(it.owner, scheduler.Change{ID: it.ID, Old: &old, New: &job})
	it.Job, it.Unsaved = job, false
	if c.req.Retimes {
		it.Since, it.Fired = c.heard.At, false
	}
	if !it.Fired {
		it.Next = c.next(it, c.heard.At)
	}
	return it
}
