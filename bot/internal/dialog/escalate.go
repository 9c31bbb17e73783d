package dialog

import (
	"slices"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/marks"
	"tickler/bot/internal/when"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// followThrough gives the job of an item what the request says of waiting for "done" or for a reply.
// If it reports false, the reply says why, or asks who is meant.
func (c *chat) followThrough(it item, job *scheduler.Job) bool {
	said := c.req.Follow
	job.UnlessReplied = job.UnlessReplied || said.UnlessReplied && job.Link != ""
	// Talk does not say who is in a user group, so there any "done" counts.
	if said.Each && !slices.ContainsFunc(job.Addressees, deliver.IsGroup) {
		job.EachConfirms = len(job.Addressees) > 1 || slices.Contains(job.Addressees, deliver.Everyone)
	}
	switch {
	case said.TellsNot:
		c.stopTelling(job)
		return true
	case !said.NamesSomeone():
		return true
	case job.Execute:
		c.say(unchanged(wording.NoDoneForAssistant))
		return false
	}
	ids, ok := c.reachable(said.Tell)
	if said.TellSpeaker {
		ids = withID(ids, string(c.speaker))
	}
	if said.Replaces {
		job.Tell = nil
	}
	for _, id := range ids {
		job.Tell = withID(job.Tell, id)
	}
	if ok && said.Deadline != nil {
		job.TellAfter, ok = c.waitUntil(*said.Deadline, c.withJob(it, *job))
		c.say(wording.If(!ok, unchanged(wording.ByWhenUnclear)))
	}
	return ok
}

func (c *chat) stopTelling(job *scheduler.Job) {
	said := c.req.Follow
	job.Tell = slices.DeleteFunc(slices.Clone(job.Tell), func(id string) bool {
		person := []nextcloud.Participant{{User: nextcloud.UserID(id), DisplayName: c.displayName(id)}}
		return !said.NamesSomeone() || said.TellSpeaker && id == string(c.speaker) ||
			slices.ContainsFunc(said.Tell, func(name string) bool { return len(c.held.meant(name, person)) > 0 })
	})
	if len(job.Tell) == 0 {
		job.Tell, job.TellAfter = nil, 0
	}
}

// waitUntil is how long after a run a deadline comes. Of several times of day, it is meant for the one just before it.
func (c *chat) waitUntil(deadline when.Spec, it item) (wait time.Duration, ok bool) {
	runs := c.upcoming(it, c.held.at(), runsToLookAt)
	if d, came := c.latestRun(it); came {
		runs = append(runs, d.Firing.At)
	}
	for _, run := range runs {
		run = run.In(c.zone())
		result, doubt := deadline.Resolve(when.Setting{Now: run, DefaultTime: c.settings.DefaultTime})
		if doubt != nil || !result.Schedule.Once {
			continue
		}
		gap := deadline.Elapsed()
		if !deadline.Exact() {
			gap = c.next(item{Entry: scheduler.Entry{Job: scheduler.Job{Schedule: result.Schedule}, Since: run}, owner: c.speaker}, run).Sub(run)
		}
		// "At 9pm, and by 8:30" is a mistake, and does not mean the next evening.
		if tooLate := !deadline.Dated() && gap > 18*time.Hour; gap >= time.Minute && !tooLate && (!ok || gap < wait) {
			wait, ok = gap, true
		}
	}
	return wait.Round(time.Minute), ok
}

// retell makes a change to a job hold for the run that has come already, if that is still open.
func (c *chat) retell(it item, job scheduler.Job) {
	d, came := c.latestRun(it)
	run := d.Firing
	run.Job.Tell, run.Job.TellAfter = job.Tell, job.TellAfter
	switch {
	case c.req.Retimes:
		// A new time today takes the place of that run. Any other leaves its promise as it is.
		if next := c.withJob(c.restarted(it), job).Next; !it.repeats() || c.dateOf(next) == c.today() && !next.Equal(it.Next) {
			c.callOff(it)
		}
	case slices.Equal(job.Tell, it.Job.Tell) && job.TellAfter == it.Job.TellAfter:
	case len(job.Tell) == 0:
		c.callOff(it)
	case came && !slices.ContainsFunc(c.marksOf(run), func(m marks.Mark) bool { return m.Settles }) &&
		(it.waits() || run.At.Add(deliver.WaitOf(job)).After(c.world.Now)):
		c.Await = append(c.Await, run)
	}
}

// declinesToBeTold reports whether a cancel replies to the news that someone else's reminder is not done,
// and then has the speaker hear no more of that reminder.
func (c *chat) declinesToBeTold() bool {
	about := c.held.request().About
	if about == nil || !about.Escalation || about.Owner == c.speaker || !c.req.For.Speaker && c.mayChange(about.Owner) {
		return false
	}
	it, ok := c.find(*about)
	if ok {
		c.leave(it)
	}
	return ok
}

// callOff ends the wait for a run's "done". An addressee cannot: they would keep others from being told.
func (c *chat) callOff(it item) {
	if !it.deadline.IsZero() && c.mayChange(it.owner) {
		c.CallOff = append(c.CallOff, it.subject())
	}
}

// skipsOpenRun reports whether a skip is for the run that has come and waits for "done", and then ends that wait.
func (c *chat) skipsOpenRun(ref intent.Reference, days []intent.Stretch, around *rule.Clock) bool {
	it, came := c.justArrived(ref)
	if about := c.held.request().About; about != nil {
		it, came = c.find(*about)
	}
	if !came || !it.waits() || !c.mayChange(it.owner) || ref.All || ref.Weekdays != 0 || ref.OneRun && len(days) == 0 {
		return false
	}
	run := c.runOf(it)
	day := c.dateOf(run.At)
	switch {
	case around != nil && run.At.Sub(c.instant(rule.Local{Date: day, Clock: *around})).Abs() >= partOfDay:
		return false
	case len(days) > 0 && !slices.ContainsFunc(days, func(s intent.Stretch) bool { return s.From == day }):
		return false
	}
	c.stopNagging(it)
	if len(days) > 1 || len(days) == 1 && (days[0].Until != day || !c.runNear(it, day, day, around).IsZero()) {
		return false // it takes in runs that are ahead too
	}
	c.cannotBeUndone()
	c.say(wording.Skipped(wording.On(wording.Stamp(run.At)), wording.Title(it.Job.Text)), wording.If(it.repeats(), c.nextTime(it)))
	return true
}

// promises are for a confirmation.
func (c *chat) promises(it item) wording.Text {
	job, told := it.Job, c.whom(scheduler.Job{Addressees: it.Job.Tell})
	tell := wording.WillTellAfter(told, wording.Wait(deliver.WaitOf(job)))
	if job.Schedule.Once && len(c.upcoming(it, c.held.at(), 2)) == 1 {
		tell = wording.WillTellAt(told, wording.Stamp(it.Next.Add(deliver.WaitOf(job))))
	} else if len(job.Schedule.Leads()) > 1 {
		tell = wording.WillTellAfterLast(told, wording.Wait(deliver.WaitOf(job)))
	}
	return wording.Spaced(wording.If(job.EachConfirms, wording.WillWaitForEach), wording.If(len(job.Tell) > 0, tell),
		wording.If(job.UnlessReplied, wording.WillSkipIfReplied))
}

// promiseRemarks are for a line of a list.
func (c *chat) promiseRemarks(it item) []wording.Text {
	job := c.asShown(it).Job
	if !c.isOwn(it) { // the others in a group may not know someone outside it
		job.Tell = slices.DeleteFunc(slices.Clone(job.Tell), func(id string) bool { _, in := c.member(id); return !in })
	}
	return []wording.Text{
		wording.If(job.EachConfirms, wording.MarkEach),
		wording.If(len(job.Tell) > 0, wording.MarkTell(c.whom(scheduler.Job{Addressees: job.Tell}), wording.Wait(deliver.WaitOf(job)))),
		wording.If(job.UnlessReplied, wording.MarkUnlessReplied),
	}
}

// stillWaiting says that a snooze, or an end to the nagging, leaves the deadline as it is.
func stillWaiting(it item) wording.Text {
	return wording.If(!it.deadline.IsZero(), wording.StillWaitingBy(wording.Stamp(it.deadline)))
}
