package dialog

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/marks"
	"tickler/bot/internal/when"
	"tickler/bot/internal/wording"
	"tickler/scheduler/rule"
)

// change moves or renames a reminder, or sets its options. What is not said stays.
func (c *chat) change() {
	it, ok := c.toChange()
	if ok && c.req.Swaps != "" {
		if c.req.Title, ok = c.req.Ref.Name.SwappedIn(it.text(), c.req.Swaps); !ok {
			c.say(wording.MaybeAbout(c.line(it)))
		}
	}
	switch {
	case !ok:
	case it.task != "":
		c.changeTask(it)
	case c.req.For.Changes:
		c.readdress(it)
	case !c.req.Retimes:
		c.update(it, it.Job.Schedule)
	case c.req.Adds:
		c.addTimes(it)
	case c.moveOnWeekdays(it):
	case c.moveEvent(it):
	case !c.moveOneRun(it):
		c.move(it)
	}
}

// toChange returns the one item that a change is about.
func (c *chat) toChange() (item, bool) {
	items := c.pickAny(c.req.Ref)
	if len(items) > 1 {
		c.askWhich(items)
	}
	if len(items) != 1 {
		return item{}, false
	}
	c.held.Target = new(items[0].asFound()) // any further question is about the same one
	return items[0], true
}

// move gives a whole reminder a new time. For a one-off that has come, that is a snooze.
func (c *chat) move(it item) {
	hasCome := it.delivered && it.Job.Schedule.Once && (!it.warns() || it.Next.IsZero())
	if hasCome && (it.recurs() || it.warns()) {
		it.gone, it.Next = true, time.Time{} // it is about the time that has come, and the others stay
	}
	switch schedule, question := c.retime(it, c.req.When); {
	case question != nil:
		c.askAbout(it, *question)
	case schedule.Once && c.passedWhileAsking(it, schedule), c.missesFirstDose(it, schedule):
		c.askAbout(it, intent.Question{About: intent.MissingTime, Doubt: when.Doubt{Reason: when.Past}})
	case hasCome && (it.gone || !c.mayChange(it.owner)):
		c.remindAgain(it, schedule)
	case c.keepsUnnamedRuns(it, schedule):
		c.update(it, c.withoutTodaysRepeat(it, schedule))
	}
}

// withoutTodaysRepeat keeps a run that has come today, or was done, from coming again at its new time.
// Only one that has asked for "done" in vain does.
func (c *chat) withoutTodaysRepeat(it item, schedule rule.Schedule) rule.Schedule {
	if said := c.req.When; !it.repeats() || schedule.Once || said.Dated() || said.NamesWindow() {
		return schedule
	}
	job, today := it.Job, intent.Stretch{From: c.today(), Until: c.today()}
	job.Schedule = schedule
	changed := c.withJob(c.restarted(it), job)
	over := len(only(c.pastRuns(), func(run item) bool {
		isOpen := deliver.AwaitsDone(run.Job) && !slices.ContainsFunc(c.marksOf(*run.firing), func(m marks.Mark) bool { return m.Settles })
		return run.owner == it.owner && run.ID == it.ID && c.dateOf(run.firing.At) == today.From && !isOpen
	}))
	runs := c.runsIn(changed, today)
	again := min(over, len(runs)-len(c.runsIn(it, today)))
	return c.withoutRuns(changed, runs[:max(again, 0)]...)
}

// passedWhileAsking reports whether a one-off's new time came before the answer to a question did.
func (c *chat) passedWhileAsking(it item, schedule rule.Schedule) bool {
	it.Job.Schedule = schedule
	next := c.next(c.restarted(it), c.held.at())
	return !next.IsZero() && next.Before(c.message.At)
}

// addTimes is for "also on Saturdays". Runs that one entry cannot hold get a second.
func (c *chat) addTimes(it item) {
	job := c.forRun(it, it.Next)
	schedule, apart, question := c.req.Added(c.counted(it), it.Next, c.timeSetting())
	switch job.Schedule = schedule; {
	case question != nil:
		c.askAbout(it, *question)
	case apart && c.isOwn(it):
		c.setJob(job, nil)
	case apart:
		c.say(wording.OnlyOwner(c.nameOf(string(it.owner))))
	default:
		c.update(it, c.pinned(schedule))
	}
}

// moveOnWeekdays reports whether a change is for some weekdays of a series, and leaves the others as they are.
func (c *chat) moveOnWeekdays(it item) bool {
	days := c.req.Ref.Weekdays
	said := c.req.When
	if weekly := said.Repeats() || c.held.FollowUp && said.Weekdays().Len() > 1; days == 0 && said.HasTime() && weekly && !said.Stepped() {
		days = said.Weekdays() // "to 9:45 on Mondays"
	}
	whole := c.counted(it)
	on, others, ok := when.SplitByWeekday(whole, days)
	if !ok || on == nil || others == nil {
		return false
	}
	part := it.Job
	part.Schedule = whole
	part.Schedule.Cron = on
	schedule, question := c.retime(c.withJob(it, part), said.OnOwnDays(days))
	switch own := c.zoneOf(it.owner).String(); {
	case question != nil:
		c.askAbout(it, *question)
	case cmp.Or(schedule.Zone, own) != cmp.Or(whole.Zone, own): // the other days would move with it
		c.askAbout(it, intent.Question{About: intent.MissingTime, Doubt: when.Doubt{Reason: when.Unstorable}})
	default:
		if schedule = said.Rejoined(schedule, others, whole); c.keepsUnnamedRuns(it, schedule) {
			c.update(it, schedule)
		}
	}
	return true
}

// keepsUnnamedRuns asks before a change takes away runs that it does not speak of.
// A new repeat speaks of them all, and so does a new start or end that comes with no new days.
func (c *chat) keepsUnnamedRuns(it item, schedule rule.Schedule) bool {
	const weeks, mostRuns = 8, 500
	said := c.req.When
	onlyStarts := said.OpenEnded() && !said.HasTime() && !said.HasDay()
	changed := it
	changed.Job.Schedule, changed.Since = schedule, c.held.at()
	ask := func() bool {
		return c.confirmed(wording.AskFewerRuns(c.line(it), c.line(c.withJob(changed, changed.Job))))
	}
	if said.EndsSoonerThanMeant(it.Job.Schedule, schedule) {
		return ask()
	}
	if !it.repeats() || said.Repeats() && !c.isGuess(it) || said.Warns() || said.Ends() && !said.MovesDays() || onlyStarts {
		return true
	}
	end := c.held.at().AddDate(0, 0, 7*weeks)
	count := func(it item) int {
		return len(slices.DeleteFunc(c.upcoming(it, c.held.at(), mostRuns), end.Before))
	}
	// One run may cross either edge of the weeks that are counted.
	return count(changed) >= count(it)-1 && schedule.Once == it.Job.Schedule.Once && !c.startsLater(it, changed) || ask()
}

// isGuess says that only a weak cue among other talk makes a message a change: "no lunch on Fridays, pizza from now on".
func (c *chat) isGuess(it item) bool {
	f := c.held.request().Meaning.FollowUp
	return c.held.FollowUp && !f.Sure && f.Words.Mentions(it.text()).Lacks
}

// startsLater reports whether a change leaves out the next runs by giving the series a start.
func (c *chat) startsLater(old, changed item) bool {
	start := changed.Job.Schedule.Start
	return c.req.When.OpenEnded() && !old.Next.IsZero() && c.dateOf(old.Next).Compare(start.Date) < 0
}

// retime gives a schedule a new time, also one that is paused.
func (c *chat) retime(it item, to when.Spec) (rule.Schedule, *intent.Question) {
	if it.Job.Schedule.Zone == "" && c.world.InGroup() {
		it.Job.Schedule.Zone = c.zoneOf(it.owner).String()
	}
	if it.Job.Disabled {
		it.Job.Disabled = false
		it.Next = c.next(it, c.held.at())
	}
	req := c.req
	req.When = to
	schedule, question := req.Retime(c.counted(it), it.Next, c.timeSetting())
	return c.pinned(schedule), question
}

// counted is an item's schedule with the start that it counts from, where that matters.
func (c *chat) counted(it item) rule.Schedule {
	if s := it.Job.Schedule; it.Job.TakesTurns() || !s.Cycle.IsZero() || !s.Every.IsZero() {
		return c.anchored(it, s)
	}
	return it.Job.Schedule
}

func (c *chat) timeSetting() when.Setting {
	return when.Setting{Now: c.held.at().In(c.zone()), DefaultTime: c.settings.DefaultTime, Region: c.settings.Holidays, TheirZone: c.theirZone(c.held)}
}

// update saves a reminder with a schedule, and with the words and options of the request.
func (c *chat) update(it item, schedule rule.Schedule) {
	if c.inFile([]item{it}) == nil {
		return
	}
	job := it.Job
	job.Schedule, job.Text, job.Note = schedule, cmp.Or(c.req.Title, job.Text), strings.TrimSpace(job.Note+"\n"+c.req.Note)
	warnings := c.applyOptions(&job)
	if schedule.Once != it.Job.Schedule.Once { // the name tells the two apart as well
		job.Name = c.newName(job, it.owner)
	}
	if c.req.Retimes {
		job.Disabled = job.Disabled && !schedule.Once // a paused one-off would never come
	}
	switch {
	case c.isTooLong(job), c.takesNoTurns(job), !c.followThrough(it, &job):
	case !job.Equal(it.Job):
		c.retell(it, job)
		it = c.replace(c.endRun(it), job)
		c.say(wording.Changed(c.withLunarDay(c.line(it), it.Next)), wording.If(c.req.Note != "", wording.WithNote(wording.Title(job.Note))))
		c.say(wording.If(c.req.Retimes, c.theirTimes(it)), wording.If(c.req.Retimes, c.passedWarnings(it)))
	case len(warnings) == 0:
		c.refer(it.subject())
		c.say(wording.Unchanged(c.line(it)))
	}
	c.say(warnings...)
}

// endRun stops what is under way of a reminder that gets a new time.
func (c *chat) endRun(it item) item {
	if !c.req.Retimes {
		return it
	}
	if c.quiet(it); it.sending {
		c.Recall = append(c.Recall, it.subject())
	}
	return c.restarted(it)
}
