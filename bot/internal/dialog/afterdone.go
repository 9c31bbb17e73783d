package dialog

import (
	"slices"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/scheduler/rule"
)

// countFromDone writes the time of a "done" into a repeat that counts from there, also
// where it is said to a snooze of that repeat. It returns the repeat as it will stand.
func (c *chat) countFromDone(it item) (item, bool) {
	for _, s := range slices.Backward(c.State.Snoozes) {
		if s.As != it.ID || !it.Job.Schedule.AfterDone.IsZero() {
			continue
		}
		if origin := only(c.visible(), func(o item) bool { return o.ID == s.Of && o.Job.Text == it.Job.Text }); len(origin) == 1 {
			it = origin[0]
		}
	}
	if it.gone || it.Job.Schedule.AfterDone.IsZero() || !c.mayEndNagging(it) {
		return it, false
	}
	job := it.Job
	job.Schedule.Done = c.localOf(it, c.held.at().Truncate(time.Minute))
	if job.Schedule.Moves = nil; job.Equal(it.Job) { // a moved run would come in spite of the wait
		return it, false
	}
	return c.replace(it, job), true
}

// onlySaysDone reports whether a change does no more than note an addressee's "done", or take that back.
func (c *chat) onlySaysDone(change ownedChange) bool {
	it, found := c.find(deliver.Subject{Owner: change.owner, ID: change.ID})
	if !found || change.Old == nil || change.New == nil || change.Old.Schedule.Done == change.New.Schedule.Done || !it.addresses(c.speaker) {
		return false
	}
	rest := *change.New
	rest.Schedule.Done, rest.Schedule.Moves = change.Old.Schedule.Done, change.Old.Schedule.Moves
	return rest.Equal(*change.Old)
}

// localOf is a time as an item's file writes it.
func (c *chat) localOf(it item, t time.Time) rule.Local {
	r, err := c.rule(it)
	if err != nil {
		return rule.LocalOf(t.In(c.zoneOf(it.owner)))
	}
	return rule.LocalOf(t.In(r.Zone()))
}
