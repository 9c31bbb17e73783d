package dialog

import (
	"slices"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/tasks"
	"tickler/bot/internal/when"
	"tickler/bot/internal/wording"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

func (c *chat) cancel() {
	if c.declinesToBeTold() {
		return
	}
	ref := c.req.Ref
	items := c.inFile(c.pickAny(ref))
	one := len(items) == 1
	switch {
	case items == nil:
	case ref.All && !one:
		c.askToCancel(wording.AskCancelAll(wording.List{Marker: wording.Dashes, Items: wording.Each(items, c.line)}, wording.Count(len(items))), items)
	case ref.All && ref.Name.Text == "":
		c.askToCancel(wording.AskCancelOne(c.line(items[0])), items)
	case ref.Weekdays != 0:
		c.skipWeekdays(items)
	case c.req.Unsure, c.held.FollowUp && namesNothing(ref) && items[0].repeats() && items[0].waits(): // "no more" may be for this run
		c.askToCancel(wording.AskCancelIt(wording.List{Items: wording.Each(items, c.line)}), items)
	case one && c.hasOtherClocks(items[0]) && c.isOwn(items[0]):
		c.cancelClocks(items[0])
	default:
		c.sayEach(c.cancelEach(items), c.cancelled)
		c.say(wording.If(one && c.cancelsOneRun(items[0]), wording.OnlyThatDay))
	}
}

// cancelClocks takes the named times of day out of a series for good. If it is not sure
// which those are, or the file cannot say that, it offers to cancel the whole series.
func (c *chat) cancelClocks(it item) {
	ref, s := c.req.Ref, it.Job.Schedule
	clocks, some := c.someClocks(it)
	isMistaken := func(t time.Time) bool { return c.matchesRun(ref, t) != slices.Contains(clocks, rule.ClockOf(t)) }
	isGuess := func(at rule.Clock) bool {
		return !c.partOfDayAt(at).Has(at) && (ref.EitherHalf || !slices.Contains(c.clocksNamed(ref.Clock), at))
	}
	isSure := !slices.ContainsFunc(clocks, isGuess) || !slices.ContainsFunc(c.upcoming(it, c.held.at(), maxRunsSkipped), isMistaken)
	s.Cron = when.WithoutClocks(s.Cron, clocks)
	if !some || !isSure || ref.OneRun || it.warns() || it.Job.TakesTurns() || c.sameRuns(it, s) {
		c.askToCancel(wording.AskCancelSeries(c.line(it)), []item{it})
	} else if changed, ok := c.saveFewer(it, s); ok {
		c.say(wording.Changed(c.line(changed)))
	}
}

// cancelConfirmed removes what was listed in the question, and nothing set since.
func (c *chat) cancelConfirmed(listed []deliver.Subject) {
	var items []item
	for _, s := range listed {
		if s.Task != "" {
			items = append(items, item{owner: s.Owner, task: s.Task})
		} else {
			items = append(items, only(c.jobsOf(s.Owner), func(it item) bool { return it.ID == s.ID })...)
		}
	}
	switch removed := c.cancelEach(items); {
	case len(items) == 0:
		c.say(wording.AlreadyGone)
	case len(removed) > 1 && len(removed) == len(items):
		c.say(wording.CancelledAll(wording.Count(len(removed))))
	default:
		c.sayEach(removed, c.cancelled)
	}
}

// cancelsOneRun reports whether a cancel is for a part of a series: "cancel tomorrow's pills".
func (c *chat) cancelsOneRun(it item) bool {
	return it.repeats() && (!c.req.Ref.Day.IsZero() || c.req.Ref.OneRun)
}

// cancelRun skips what is named. If that has come already, it ends its nagging.
func (c *chat) cancelRun(it item) {
	ref := c.req.Ref
	if ref.Day == c.today() {
		if c.stopNagging(it); it.delivered && c.firstIn(it, ref.Day, ref.Day).IsZero() {
			c.saySkipped(wording.On(wording.Day(ref.Day)), it)
			return
		}
	}
	c.skipOn(it, namedDays(ref), ref.Clock)
}

// cancelEach takes away no more of each item than the request names. It returns those that go whole.
func (c *chat) cancelEach(items []item) (whole []item) {
	for _, it := range items {
		switch {
		case c.dropWarnings(it):
		case c.cancelsOneRun(it):
			c.cancelRun(it)
		case !c.dropNamedTimes(it, c.cancelled):
			whole = append(whole, it)
		}
	}
	c.remove(whole, tasks.OpRemove)
	return whole
}

// remove takes reminders out of the file, and does op to tasks.
func (c *chat) remove(items []item, op tasks.Op) {
	for _, it := range items {
		if it.task != "" {
			c.Tasks = append(c.Tasks, tasks.Edit{Op: op, Text: it.task})
			continue
		}
		c.save(it.owner, scheduler.Change{ID: it.ID, Old: &it.Job})
		c.recall(it)
	}
}

func (c *chat) cancelled(it item) wording.Text {
	if it.task != "" {
		return wording.TaskRemoved(c.line(it))
	}
	return wording.Cancelled(c.removedLine(it))
}

// removedLine describes a reminder once it has left the file.
func (c *chat) removedLine(it item) wording.Text {
	if it.Unsaved = false; it.Fired {
		return wording.Title(it.Job.Text)
	}
	return c.line(it)
}

// recall ends all that is under way of a reminder, also if it fires while this is being decided.
func (c *chat) recall(it item) {
	c.stopNagging(it)
	c.Recall = append(c.Recall, it.subject())
}
