package dialog

import (
	"cmp"
	"slices"
	"time"

	"tickler/bot/internal/wording"
	"tickler/scheduler/rule"
)

// A command can be about one run of a reminder, and must then leave the others alone.

// splitTimes parts a one-off's coming times into those that the request names, and the rest.
func (c *chat) splitTimes(it item) (named, rest []time.Time) {
	if it.repeats() || it.Next.IsZero() || c.namesEvent(c.req.Ref, it) && len(it.Job.Schedule.Cron)+len(it.Job.Schedule.At) == 1 {
		return nil, nil
	}
	r, _ := c.rule(it) // a refused rule has no runs
	for _, t := range wording.NextTimes(it.Entry, c.zoneOf(it.owner)) {
		if c.matchesRun(c.req.Ref, t) || c.matchesRun(c.req.Ref, r.Occurrence(t)) {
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
	if !it.isPlainOneOff() {
		kept.Schedule = c.withoutRuns(it, named...)
	}
	c.say(removed(gone), wording.StillSet(c.line(c.replace(it, kept))))
	return true
}

// isPlainOneOff reports whether it is no more than times in cron, which can be written afresh.
func (it item) isPlainOneOff() bool {
	return !it.repeats() && !it.warns() && !it.Job.TakesTurns() && len(it.Job.Schedule.At) == 0
}

// hasOtherClocks reports whether a series is named by one of several times of day.
func (c *chat) hasOtherClocks(it item) bool {
	ref := c.req.Ref
	if !it.repeats() || ref.Clock == nil || !ref.Day.IsZero() {
		return false
	}
	_, some := c.someClocks(it)
	return some || slices.ContainsFunc(c.upcoming(it, c.held.at(), runsToLookAt), func(t time.Time) bool { return !c.matchesRun(ref, t) })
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
		return c.runNamed(it), true
	case it.repeats() && ref.Day.IsZero() && c.req.When.IsOneDay() && !c.comesOftenerThanWeekly(it): // "to this Friday"
		return c.runNamed(it), true
	case it.repeats() && ref.Day.IsZero():
		run := cmp.Or(c.justMoved(it), c.onlyRunOnNewDay(it))
		return run, !run.IsZero()
	}
	return time.Time{}, false
}

// runNamed returns the run that a change names by its day. Of several, that is the one near its old time, or else its new one.
func (c *chat) runNamed(it item) time.Time {
	ref := c.req.Ref
	until := cmp.Or(ref.LastDay, ref.Day)
	if to, ok := c.req.When.Clock(); ok && ref.Clock == nil && !ref.Day.IsZero() {
		return cmp.Or(c.runNear(it, ref.Day, until, &to), c.runNear(it, ref.Day, until, nil))
	}
	return c.runNear(it, ref.Day, until, ref.Clock)
}

// namesSeveralRuns reports whether a change names a day or week with several runs, and not which of them.
func (c *chat) namesSeveralRuns(it item, run time.Time) bool {
	ref := c.req.Ref
	if ref.Day.IsZero() || ref.Clock != nil || len(c.runsIn(it, namedDays(ref)[0])) < 2 {
		return false
	}
	to, ok := c.req.When.Clock()
	return !ok || !ref.LastDay.IsZero() || !c.runNear(it, ref.Day, ref.Day, &to).Equal(run)
}

// justMoved returns the run that was moved a moment ago, if the request corrects that: "no, 5pm".
func (c *chat) justMoved(it item) time.Time {
	said := c.req.When
	if !c.justChanged() || !namesNothing(c.req.Ref) || said.Repeats() || said.Bounded() {
		return time.Time{}
	}
	for _, change := range c.world.LastRecord.Changes {
		for _, m := range it.Job.Schedule.Moves {
			if r, err := c.rule(it); err == nil && change.ID == it.ID && change.Old != nil && !slices.Contains(change.Old.Schedule.Moves, m) {
				return rule.Instant(m.To.Date, m.To.Clock, r.Zone())
			}
		}
	}
	return time.Time{}
}

// onlyRunOnNewDay returns the run that "tonight at 11 instead" is about, or zero.
func (c *chat) onlyRunOnNewDay(it item) time.Time {
	said := c.req.When
	first, last, _ := said.Dates(c.timeSetting().Now)
	if first.IsZero() || first != last || !said.HasHour() || said.Repeats() || said.MayNameSeries() || said.Bounded() {
		return time.Time{}
	}
	run := c.firstIn(it, first, first)
	if run.IsZero() || c.dateOf(c.next(it, run)) == first {
		return time.Time{}
	}
	return run
}

func (c *chat) comesOftenerThanWeekly(it item) bool {
	if c.namesEvent(c.req.Ref, it) {
		it = c.events(it)
	}
	runs := c.upcoming(it, c.held.at(), 3)
	return len(runs) == 3 && runs[2].Sub(runs[0]) < 13*24*time.Hour
}

// moveOneRun reports false if the change is about the whole reminder, as any new repeat is.
func (c *chat) moveOneRun(it item) bool {
	run, ok := c.runToMove(it)
	if !ok {
		return false
	}
	req := c.req
	if it.repeats() && !run.IsZero() {
		req.When = req.When.InWeekOf(c.dateOf(run))
	}
	schedule, question := req.Retime(rule.At(run), run, c.timeSetting())
	job := c.forRun(it, run)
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
	case it.repeats() && c.namesSeveralRuns(it, run):
		c.say(wording.WhichRun(c.line(it)))
	case !it.isPlainOneOff():
		c.moveRun(it, run, single)
	default:
		_, rest := c.splitTimes(it)
		job.Schedule = rule.At(append(rest, c.upcoming(single, c.held.at(), maxRuns)...)...)
		c.say(wording.Changed(c.line(c.replace(c.restarted(it), job))))
	}
	return true
}

// moveRun gives one run, or one event with its warnings, the time of a one-off, and leaves it in its entry.
func (c *chat) moveRun(it item, run time.Time, single item) {
	to := c.events(single)
	job, move := it.Job, rule.Move{From: c.localOf(it, run), To: c.localOf(it, to.Next.Truncate(time.Minute))}
	job.Schedule.Moves = slices.Clone(job.Schedule.Moves)
	if i := slices.IndexFunc(job.Schedule.Moves, func(m rule.Move) bool { return m.To == move.From }); i >= 0 {
		job.Schedule.Moves[i].To = move.To
	} else {
		job.Schedule.Moves = append(job.Schedule.Moves, move)
	}
	switch moved := c.next(c.withJob(it, job), single.Next.Add(-time.Minute)); {
	case to.Next.Equal(run):
		c.say(wording.Unchanged(c.line(it)))
	case to.recurs() || moved.Sub(single.Next).Abs() >= time.Minute || single.warns() && !slices.Equal(single.Job.Schedule.Leads(), job.Schedule.Leads()):
		c.say(wording.CannotMoveThere(c.line(it)))
	default:
		c.replace(it, job)
		c.say(wording.MovedOneRun(c.line(single), wording.Stamp(run)))
	}
}
