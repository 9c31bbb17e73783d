package dialog

import (
	"slices"

	"tickler/bot/internal/tasks"
	"tickler/bot/internal/wording"
	"tickler/scheduler"
)

func (c *chat) cancel() {
	candidates, ok := c.candidates()
	if !ok {
		return
	}
	if c.req.Ref.All && !c.req.Ref.Tasks {
		candidates = slices.DeleteFunc(candidates, func(it item) bool { return it.owner != c.speaker || it.task != "" })
	}
	items, ok := c.pick(candidates)
	switch {
	case !ok:
	case c.req.Ref.All && (len(items) > 1 || c.req.Ref.Words == ""):
		c.askCancelAll(items)
	case len(items) == 1 && !c.mayChange(items[0].owner) && !items[0].gone && slices.Contains(items[0].Job.Addressees, string(c.speaker)):
		c.leave(items[0])
	case c.allowed(items):
		c.remove(items, tasks.OpRemove)
		c.sayEach(items, func(it item) string { return c.farewell(it, wording.Cancelled, wording.TaskRemoved) })
		c.tellOwner(items[0].owner, wording.ChangedByModerator)
	}
}

// remove takes reminders out of the file, and does op to tasks.
func (c *chat) remove(items []item, op tasks.Op) {
	for _, it := range items {
		if it.task != "" {
			c.Turn.Tasks = append(c.Turn.Tasks, tasks.Edit{Op: op, Text: it.task})
			continue
		}
		c.save(it.owner, scheduler.Change{ID: it.ID, Old: &it.Job})
		c.silence(it)
	}
}

func (c *chat) farewell(it item, ofReminder, ofTask wording.Phrase) string {
	switch {
	case it.task != "":
		return c.voice.Say(ofTask, c.line(it))
	case it.Fired:
		return c.voice.Say(ofReminder, c.voice.Title(it.Job.Text))
	}
	return c.voice.Say(ofReminder, c.line(it))
}

// silence ends all that is under way of a reminder.
func (c *chat) silence(it item) {
	c.quiet(it)
	if c.world.Sending(it.subject()) {
		c.Turn.Recall = append(c.Turn.Recall, it.subject())
	}
}

func (c *chat) askCancelAll(items []item) {
	if len(items) == 1 {
		c.say(wording.AskCancelOne, c.line(items[0]))
	} else {
		c.say(wording.AskCancelAll, wording.Number(len(items)))
	}
	c.State.AwaitingChoice, c.State.Expecting = &held{Heard: c.heard, Memory: c.before}, true
	for _, it := range items {
		c.State.Doomed = append(c.State.Doomed, it.subject())
	}
}

// cancelDoomed removes what was counted in the question, and nothing set since.
func (c *chat) cancelDoomed() {
	var items []item
	for _, s := range c.State.Doomed {
		if s.Task != "" {
			items = append(items, item{owner: s.Owner, task: s.Task})
		}
	}
	for _, e := range c.world.Jobs(c.speaker) {
		if it := (item{Entry: e, owner: c.speaker}); slices.Contains(c.State.Doomed, it.subject()) {
			items = append(items, it)
		}
	}
	c.remove(items, tasks.OpRemove)
	switch len(items) {
	case 0:
		c.say(wording.AlreadyGone)
	case 1:
		c.add(c.farewell(items[0], wording.Cancelled, wording.TaskRemoved))
	default:
		c.say(wording.CancelledAll, wording.Number(len(items)))
	}
}

// leave takes the speaker off someone else's reminder.
func (c *chat) leave(it item) {
	job := it.Job
	job.Addressees = slices.DeleteFunc(slices.Clone(job.Addressees), func(id string) bool { return id == string(c.speaker) })
	change := scheduler.Change{ID: it.ID, Old: &it.Job, New: &job}
	if len(job.Addressees) == 0 {
		change.New = nil
	}
	c.save(it.owner, change)
	c.quiet(it)
	c.forGood = true // joining again is for the owner to grant
	c.say(wording.Left, c.voice.Title(job.Text))
	c.tellOwner(it.owner, wording.LeftByAddressee)
}
