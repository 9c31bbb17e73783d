package dialog

import (
	"slices"

	"tickler/bot/internal/wording"
	"tickler/nextcloud"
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
	case items[0].task != "":
		c.removeTasks(items)
	case len(items) == 1 && items[0].gone:
		c.say(wording.AlreadyGone)
	case c.req.Ref.All && len(items) > 1:
		c.askCancelAll(items)
	case len(items) == 1 && !c.mayChange(items[0].owner) && slices.Contains(items[0].Job.Addressees, string(c.speaker)):
		c.leave(items[0])
	case c.allowed(items):
		c.remove(items, wording.Cancelled)
	}
}

func (c *chat) remove(items []item, phrase wording.Phrase) {
	for _, it := range items {
		c.save(it.owner, scheduler.Change{ID: it.ID, Old: &it.Job})
		c.quiet(it)
	}
	c.sayEach(items, func(it item) string {
		if it.Fired {
			return c.voice.Say(phrase, c.voice.Title(it.Job.Text))
		}
		return c.voice.Say(phrase, c.line(it))
	})
	c.tellOwner(items[0].owner, wording.ChangedByModerator)
}

func (c *chat) askCancelAll(items []item) {
	c.say(wording.AskCancelAll, wording.Number(len(items)))
	c.State.AwaitingChoice, c.State.Expecting = &held{c.heard, c.before}, true
	for _, it := range items {
		c.State.Doomed = append(c.State.Doomed, it.ID)
	}
}

// cancelDoomed removes what was counted in the question, and nothing set since.
func (c *chat) cancelDoomed() {
	count := 0
	for _, e := range c.world.Jobs(c.speaker) {
		if slices.Contains(c.State.Doomed, e.ID) {
			c.save(c.speaker, scheduler.Change{ID: e.ID, Old: &e.Job})
			count++
		}
	}
	c.say(wording.CancelledAll, wording.Number(count))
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
	c.Person.Undo = nil // joining again is for the owner to grant
	c.say(wording.Left, c.voice.Title(job.Text))
	c.tellOwner(it.owner, wording.LeftByAddressee)
}

func (c *chat) mayChange(owner scheduler.Owner) bool {
	return owner == c.speaker || c.Turn.Group && c.moderates()
}

// allowed reports whether the speaker may change these items in one edit, and else says why not.
func (c *chat) allowed(items []item) bool {
	for _, it := range items {
		switch {
		case !c.mayChange(it.owner):
			c.say(wording.NotYours, c.nameOf(string(it.owner)))
		case it.owner != items[0].owner, c.Turn.Edit != nil && c.Turn.Edit.Owner != it.owner:
			c.say(wording.OneOwnerAtATime)
		case it.gone:
			c.say(wording.AlreadyGone)
		default:
			continue
		}
		return false
	}
	return true
}

// tellOwner mentions the owner of a reminder that someone else has acted on.
func (c *chat) tellOwner(owner scheduler.Owner, what wording.Phrase) {
	if owner != c.speaker {
		c.add(nextcloud.Mention(nextcloud.UserID(owner)) + " " + c.voice.Say(what, c.nameOf(string(c.speaker))))
	}
}
