package dialog

import (
	"slices"
	"time"

	"tickler/bot/internal/marks"
	"tickler/scheduler"
)

// maxEarly is how long before a run of a series a "done" can be for it.
const maxEarly = 2 * time.Hour

// comingRun returns the run that a "done" is for though it has not arrived.
func (c *chat) comingRun(it item) (scheduler.Firing, bool) {
	if !it.recurs() && !c.isShared(it) || it.gone || !it.Job.Schedule.AfterDone.IsZero() || c.held.request().RepliesToReminder() {
		return scheduler.Firing{}, false
	}
	last, came := c.latestRun(it)
	// A run that an outage has held up is yet to arrive too.
	after := slices.MaxFunc([]time.Time{last.Firing.At, it.Since, c.held.at().Add(-maxEarly)}, time.Time.Compare)
	for run := range it.Job.Runs(c.zoneOf(it.owner), it.Since, after) {
		next := scheduler.Firing{
			Owner: it.owner, ID: it.ID, Job: it.Job.ForTurn(run.Turn), Turn: run.Turn, Rota: it.Job.Rota, At: run.At, Occurrence: run.Occurrence,
		}
		ref := c.req.Ref
		isTheirs := c.isOwn(it) || asFired(next).addresses(c.speaker)
		isNamed := (ref.Name.Text == "" || len(it.Job.Turns) == 0 || ref.Name.Matches(next.Job.Text)) && (ref.Day.IsZero() || ref.Day == c.dateOf(next.At))
		isNear := !it.repeats() || next.At.Sub(c.held.at()) <= maxEarly
		if came {
			isNear = c.isForNext(it, last.Firing, next)
		}
		return next, isTheirs && isNamed && isNear
	}
	return scheduler.Firing{}, false
}

// isForNext chooses between the runs on either side of a "done". Where it may be a late one
// for the last, it is that: a needless nag does less harm than a missing one.
func (c *chat) isForNext(it item, last, next scheduler.Firing) bool {
	gap, early := next.At.Sub(last.At), next.At.Sub(c.held.at())
	switch {
	case early > maxEarly, last.Occurrence.Equal(next.Occurrence):
		return false
	case len(marks.Missing([]string{string(c.speaker)}, last, c.world.Marks)) == 0:
		return early <= gap/4
	}
	return !it.waits() && gap >= 4*time.Hour && early <= gap/24 // an hour, for a daily one
}
