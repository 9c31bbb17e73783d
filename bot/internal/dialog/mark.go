package dialog

import (
	"slices"
	"time"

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

// maxEarly is how long before a run a "done" can be for it.
const maxEarly = 2 * time.Hour

// comingRun returns the run that a "done" is for though it has not arrived. Where the "done" may
// be a late one for the last run, it is that: a needless nag does less harm than a missing one.
func (c *chat) comingRun(it item) (scheduler.Firing, bool) {
	now, ref := c.held.at(), c.req.Ref
	if !it.recurs() && !c.isShared(it) || it.gone || !it.Job.Schedule.AfterDone.IsZero() || c.held.request().RepliesToReminder() {
		return scheduler.Firing{}, false
	}
	d, came := c.latestRun(it)
	last := d.Firing
	after := slices.MaxFunc([]time.Time{last.At, it.Since, now.Add(-maxEarly)}, time.Time.Compare)
	for run := range it.Job.Runs(c.zoneOf(it.owner), it.Since, after) {
		next := scheduler.Firing{Owner: it.owner, ID: it.ID, Job: it.Job.ForTurn(run.Turn), Turn: run.Turn, Rota: it.Job.Rota, At: run.At, Occurrence: run.Occurrence}
		early := maxEarly
		if !came && !it.repeats() {
			early = next.At.Sub(now) // there is no other run that it could be for
		} else if came {
			isOpen := len(marks.Missing([]string{string(c.speaker)}, last, c.world.Marks)) > 0
			if isOpen && it.waits() || last.Occurrence.Equal(next.Occurrence) {
				break
			}
			early = earlyLimit(next.At.Sub(last.At), isOpen)
		}
		isTheirs := c.isOwn(it) || item{Entry: scheduler.Entry{Job: next.Job}}.addresses(c.speaker)
		isNamed := (ref.Name.Text == "" || len(it.Job.Turns) == 0 || ref.Name.Matches(next.Job.Text)) && (ref.Day.IsZero() || ref.Day == c.dateOf(next.At))
		return next, isTheirs && isNamed && next.At.Sub(now) <= early
	}
	return scheduler.Firing{}, false
}

// earlyLimit is how long before a run a "done" is for it, given the gap since the last and whether that has none.
func earlyLimit(gap time.Duration, lastIsOpen bool) time.Duration {
	switch {
	case !lastIsOpen:
		return min(gap/4, maxEarly)
	case gap < 4*time.Hour:
		return -maxEarly
	}
	return min(gap/24, maxEarly)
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
