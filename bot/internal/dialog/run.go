package dialog

import (
	"slices"
	"time"

	"tickler/bot/internal/wording"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// A command can be about one run of a reminder, and must then leave the others alone.

// splitTimes parts a one-off's coming times into those that the request names, and the rest.
func (c *chat) splitTimes(it item) (named, rest []time.Time) {
	if it.repeats() || it.Next.IsZero() {
		return nil, nil
	}
	for _, t := range wording.NextTimes(it.Entry, c.zoneOf(it.owner)) {
		if c.matchesRun(c.req.Ref, t) {
			named = append(named, t)
		} else {
			rest = append(rest, t)
		}
	}
	return named, rest
}

// dropNamedTimes reports whether the request names only some of a one-off's times, and takes those out.
func (c *chat) dropNamedTimes(it item, removed func(item) wording.Text) bool {
	named, rest := c.splitTimes(it)
	if len(named) == 0 || len(rest) == 0 {
		return false
	}
	gone, kept := it, it.Job
	gone.Job.Schedule, gone.Next, kept.Schedule = rule.At(named...), named[0], rule.At(rest...)
	c.say(removed(gone), wording.StillSet(c.line(c.replace(it, kept))))
	return true
}

// hasOtherClocks reports whether a series is named by one of several times of day.
func (c *chat) hasOtherClocks(it item) bool {
	ref := c.req.Ref
	return it.repeats() && ref.Clock != nil && ref.Day.IsZero() &&
		slices.ContainsFunc(c.upcoming(it, c.held.at(), runsToLookAt), func(t time.Time) bool { return !c.matchesRun(ref, t) })
}

// runToMove returns the one run that a change is about, which is zero if it has
// none then. It reports false if the change is about the whole reminder.
func (c *chat) runToMove(it item) (time.Time, bool) {
	ref := c.req.Ref
	switch named, rest := c.splitTimes(it); {
	case it.gone:
	case !it.repeats() && !ref.Day.IsZero() && len(named) == 1 && len(rest) > 0:
		return named[0], true
	// "The Monday meeting" is the name of a weekly series, but one run of a daily one.
	case it.repeats() && (ref.OneRun || !ref.Day.IsZero() && (!ref.Recurs || c.comesOftenerThanWeekly(it))):
		return c.runNear(it, ref.Day, ref.Day, ref.Clock), true
	case it.repeats() && ref.Day.IsZero():
		run := c.onlyRunOnNewDay(it)
		return run, !run.IsZero()
	}
	return time.Time{}, false
}

// onlyRunOnNewDay returns the run that "tonight at 11 instead" is about, or zero.
func (c *chat) onlyRunOnNewDay(it item) time.Time {
	said := c.req.When
	first, last, _ := said.Dates(c.timeSetting().Now)
	if first.IsZero() || first != last || !said.HasHour() || said.Repeats() || said.Recurs() || said.Bounded() {
		return time.Time{}
	}
	run := c.firstIn(it, first, first)
	if run.IsZero() || c.dateOf(c.next(it, run)) == first {
		return time.Time{}
	}
	return run
}

func (c *chat) comesOftenerThanWeekly(it item) bool {
	runs := c.upcoming(it, c.held.at(), 3)
	return len(runs) == 3 && runs[2].Sub(runs[0]) < 13*24*time.Hour
}

// moveOneRun reports false if the change is about the whole reminder, as any new repeat is.
func (c *chat) moveOneRun(it item) bool {
	run, ok := c.runToMove(it)
	if !ok {
		return false
	}
	schedule, question := c.req.Retime(rule.At(run), run, c.timeSetting())
	job := it.Job
	job.Schedule = schedule
	single := c.withJob(c.restarted(item{owner: it.owner}), job)
	switch {
	case question != nil:
		c.askAbout(it, *question)
	case !schedule.Once:
		return false
	case run.IsZero() && it.delivered: // the run that is meant has come
		c.remindAgain(it, schedule)
	case run.IsZero():
		c.say(wording.NotThen(c.line(it)))
	case it.repeats():
		c.detachRun(it, run, single)
	default:
		_, rest := c.splitTimes(it)
		job.Schedule = rule.At(append(rest, c.upcoming(single, c.held.at(), len(schedule.Cron))...)...)
		c.say(wording.Changed(c.line(c.replace(c.restarted(it), job))))
	}
	return true
}

// detachRun skips a run of a series, and sets a one-off in its place.
func (c *chat) detachRun(series item, run time.Time, single item) {
	job, ok := c.withoutRun(series, run)
	if !ok {
		return
	}
	single.Job.Name = c.newName(single.Job, series.owner)
	single.ID = scheduler.ID(single.Job.Name)
	c.replace(series, job)
	c.save(series.owner, scheduler.Change{ID: single.ID, New: &single.Job})
	c.say(wording.MovedOneRun(c.line(single), wording.Stamp(run)))
}
