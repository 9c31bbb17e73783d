package dialog

import (
	"slices"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/marks"
	"tickler/bot/internal/outbox"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// markDone is where every "done" ends up: in words or by a tap, the owner's or an addressee's,
// after the run or before it. For a snoozed reminder it also comes for the one that was snoozed.
func (c *chat) markDone(it item) marks.Mark {
	mark := c.newMark(it)
	c.Marks = append(c.Marks, mark)
	if mark.Settles && !c.hasLaterRun(mark.Run) {
		c.quiet(it) // the mark itself ends the wait for its run
	}
	if original, ok := c.snoozedAs(it); ok {
		c.markDone(original)
	}
	return mark
}

func (c *chat) newMark(it item) marks.Mark {
	mark := marks.Mark{Run: c.runOf(it), By: nextcloud.UserID(c.speaker), Name: c.displayName(string(c.speaker)), At: c.held.at()}
	// Where each must confirm, an owner who is not among them speaks for all.
	mark.Settles = !it.Job.EachConfirms || !it.addresses(c.speaker) || len(c.missingAfter(it, mark)) == 0
	return mark
}

// missingAfter returns those whose "done" a run still waits for after a new mark.
func (c *chat) missingAfter(it item, mark marks.Mark) []string {
	run := mark.Run
	run.Job = it.Job.ForTurn(run.Turn)
	return marks.Missing(deliver.Awaited(run, c.world.Members, c.world.Rights.Bot), run, append(slices.Clip(c.world.Marks), mark))
}

// runOf returns the run that a "done" is for: the one that was answered, or else the latest to have come.
func (c *chat) runOf(it item) scheduler.Firing {
	if it.firing != nil {
		return *it.firing
	}
	if d, ok := c.latestRun(it); ok && (it.repeats() || it.Fired) {
		return d.Firing
	}
	return scheduler.Firing{Owner: it.owner, ID: it.ID, Job: it.Job, At: c.held.at(), Occurrence: c.held.at()}
}

// latestRun returns the last delivery of a reminder to have arrived before the message.
func (c *chat) latestRun(it item) (deliver.Delivery, bool) {
	for _, d := range c.world.Deliveries {
		if d.Outcome == outbox.Done && d.Firing.Owner == it.owner && d.Firing.ID == it.ID && !d.Firing.At.After(c.held.at().Add(timestampSlack)) {
			return d, true
		}
	}
	return deliver.Delivery{}, false
}

// hasLaterRun reports whether a job has come again since a run.
func (c *chat) hasLaterRun(run scheduler.Firing) bool {
	return slices.ContainsFunc(c.world.Deliveries, func(d deliver.Delivery) bool {
		return d.InTalk() && d.Firing.Owner == run.Owner && d.Firing.ID == run.ID && d.Firing.At.After(run.At)
	})
}

// snoozedAs returns the run that a one-off was snoozed from, if it was.
func (c *chat) snoozedAs(it item) (item, bool) {
	i := slices.IndexFunc(c.State.Snoozes, func(s snooze) bool {
		return c.isOwn(it) && s.As == it.ID && s.Run != nil && s.Run.At.Before(c.runOf(it).At)
	})
	if i < 0 {
		return item{}, false
	}
	run := c.State.Snoozes[i].Run
	original, found := c.find(deliver.Subject{Owner: run.Owner, ID: run.ID, Fired: run})
	return original, found && run.Job.Text == it.Job.Text && c.mayEndNagging(original)
}

// marksOf returns the marks on a run, oldest first, one for each person.
func (c *chat) marksOf(run scheduler.Firing) (all []marks.Mark) {
	for _, m := range slices.Backward(c.world.Marks) {
		if m.IsOf(run) && !slices.ContainsFunc(all, func(earlier marks.Mark) bool { return earlier.By == m.By }) {
			all = append(all, m)
		}
	}
	return all
}
