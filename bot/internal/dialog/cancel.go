package dialog

import (
	"slices"

	"tickler/bot/internal/tasks"
	"tickler/bot/internal/wording"
	"tickler/scheduler"
	"tickler/scheduler/rule"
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
	case len(items) == 1 && c.onlyLeaves(items[0]):
		c.leave(items[0])
	case !c.allowed(items):
	case len(items) == 1 && c.hasOtherClocks(items[0]) && items[0].owner == c.speaker:
		c.say(wording.AskCancelSeries, c.line(items[0]))
		c.doom(items)
	default:
		c.cancelEach(items)
		if len(items) == 1 && c.skipsOnly(items[0]) {
			c.say(wording.OnlyThatDay)
		}
		c.tellOwner(items[0].owner, wording.ChangedByModerator)
	}
}

// onlyLeaves reports whether an addressee is to be taken off a reminder that goes on for others.
func (c *chat) onlyLeaves(it item) bool {
	return it.owner != c.speaker && !it.gone && !c.skipsOnly(it) && slices.Contains(it.Job.Addressees, string(c.speaker)) &&
		(c.req.For.Speaker || !c.mayChange(it.owner))
}

// skipsOnly reports whether a cancel is for a part of a series: "cancel tomorrow's pills".
func (c *chat) skipsOnly(it item) bool {
	return it.repeats() && (!c.req.Ref.Day.IsZero() || c.req.Ref.OneRun)
}

// cancelRun skips what is named. If that has come already, it ends its nagging.
func (c *chat) cancelRun(it item) {
	ref := c.req.Ref
	if ref.Day == rule.DateOf(c.voice.Now) {
		if c.quiet(it); it.delivered && c.firstIn(it, ref.Day, ref.Day).IsZero() {
			c.say(wording.Skipped, c.voice.Day(ref.Day), c.voice.Title(it.Job.Text), c.resumption(it))
			return
		}
	}
	c.skipOn(it, oneDay(ref.Day), ref.Clock)
}

// cancelEach takes away no more of each item than the request names.
func (c *chat) cancelEach(items []item) {
	var whole []item
	for _, it := range items {
		switch {
		case c.skipsOnly(it):
			c.cancelRun(it)
		case !c.dropNamedTimes(it, wording.Cancelled):
			whole = append(whole, it)
		}
	}
	c.remove(whole, tasks.OpRemove)
	switch {
	case c.State.Doomed != nil && len(whole) > 1 && len(whole) == len(items): // the question has listed them
		c.say(wording.CancelledAll, wording.Number(len(whole)))
	case len(whole) > 0:
		c.sayEach(whole, func(it item) string { return c.farewell(it, wording.Cancelled, wording.TaskRemoved) })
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
		c.recall(it)
	}
}

func (c *chat) farewell(it item, ofReminder, ofTask wording.Phrase) string {
	it.Unsaved = false // this is said once all is saved
	switch {
	case it.task != "":
		return c.voice.Say(ofTask, c.line(it))
	case it.Fired:
		return c.voice.Say(ofReminder, c.voice.Title(it.Job.Text))
	}
	return c.voice.Say(ofReminder, c.line(it))
}

// recall ends all that is under way of a reminder, also if it fires while this is being decided.
func (c *chat) recall(it item) {
	c.quiet(it)
	c.Turn.Recall = append(c.Turn.Recall, it.subject())
}

func (c *chat) askCancelAll(items []item) {
	if len(items) == 1 {
		c.say(wording.AskCancelOne, c.line(items[0]))
	} else {
		list, _ := bounded(c.voice, len(items), func(i int) string { return "- " + c.line(items[i]) })
		c.say(wording.AskCancelAll, list, wording.Number(len(items)))
	}
	c.doom(items)
}

// doom keeps items for a yes.
func (c *chat) doom(items []item) {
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
	if len(items) == 0 {
		c.say(wording.AlreadyGone)
	}
	c.cancelEach(items)
}

// leave takes the speaker off someone else's reminder.
func (c *chat) leave(it item) {
	job := it.Job
	job.Addressees = slices.DeleteFunc(slices.Clone(job.Addressees), func(id string) bool { return id == string(c.speaker) })
	change := scheduler.Change{ID: it.ID, Old: &it.Job, New: &job}
	if len(job.Addressees) == 0 {
		change.New = nil
		c.quiet(it)
	}
	c.save(it.owner, change)
	c.forGood = true // joining again is for the owner to grant
	c.say(wording.Left, c.voice.Title(job.Text))
	c.tellOwner(it.owner, wording.LeftByAddressee)
}
