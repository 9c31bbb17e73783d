package dialog

import (
	"cmp"
	"slices"
	"strings"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/marks"
	"tickler/bot/internal/tasks"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// done ends nagging, ticks a task, or removes a one-off that is no longer needed.
func (c *chat) done() {
	ref := c.req.Ref
	ref.All = ref.All && ref.Tasks // "all done" is about the one at hand
	if it, ok := c.justArrived(ref); ok {
		c.finish(it)
		return
	}
	open, ok := c.tasksHere()
	if !ok {
		return
	}
	if !ref.Tasks {
		open = append(open, c.visible()...)
	}
	// A bare "done" may only close a chat, so it never removes a reminder.
	if it, known := c.it(justNow); ref.IsBare() && c.held.request().About == nil && (!known || it.task == "" && !ref.It) {
		c.say(wording.DoneWhat)
		return
	}
	switch items := c.pick(ref, open); {
	case len(items) == 1 && (items[0].delivered || items[0].repeats() || items[0].waits() || c.isShared(items[0])):
		c.finish(items[0])
	case slices.ContainsFunc(items, item.repeats):
		c.askWhich(items)
	case c.inFile(items) == nil:
	case len(items) > 1 || !c.dropNamedTimes(items[0], c.doneEarly):
		for _, it := range only(items, func(it item) bool { return it.task == "" && !c.req.OnlyQuiet }) {
			c.markDone(it)
		}
		c.remove(items, tasks.OpTick)
		c.sayEach(items, c.doneEarly)
		for _, it := range only(items, func(it item) bool { return !c.mayChange(it.owner) }) {
			c.tellOwner(it, wording.DoneByAddressee)
		}
	}
}

// isShared reports whether a reminder wants the speaker's "done", and is for others too, so that they cannot remove it.
func (c *chat) isShared(it item) bool {
	return deliver.AwaitsDone(it.Job) && it.addresses(c.speaker) && !c.mayChange(it.owner) && c.withoutSpeaker(it) != nil
}

func (c *chat) doneEarly(it item) wording.Text {
	if it.task != "" {
		return wording.TaskDone(c.line(it))
	}
	return wording.DoneEarly(c.removedLine(it))
}

// justArrived returns the delivered reminder that a "done" is about, if it is about one.
func (c *chat) justArrived(ref intent.Reference) (item, bool) {
	if c.held.request().About != nil || len(ref.Numbers) > 0 || ref.Tasks {
		return item{}, false
	}
	named := func(it item) bool { return ref.Name.Text == "" || ref.Name.Matches(it.text()) }
	last, ok := c.lastDelivery(func(it item) bool { return named(it) && c.waitsForDone(it) })
	if !ok {
		last, ok = c.lastDelivery(named)
		taskSince := c.State.It != nil && c.State.It.Task != "" && c.State.ItAt.After(last.Ended)
		ok = ok && c.held.at().Sub(last.Ended) < itLife && !taskSince
	}
	if !ok {
		return item{}, false
	}
	return c.find(last.Subject())
}

// askIfDone reports whether a reminder waits for the speaker's "done", and then asks if words that are not
// understood, and are no question, mean that. Only a plain yes counts: "ok" may be a promise.
func (c *chat) askIfDone() bool {
	it, ok := c.atHand()
	if !ok || !it.waits() || !c.mayAcknowledge(it) || c.State.Pending.leavesUnset() || strings.Contains(c.held.request().Text, "?") {
		return false
	}
	switch c.held.Target = new(it.asFound()); {
	case !c.confirmed(wording.AskIfDone(wording.Title(asItCame(it).Job.Text))):
	case c.message.Meaning.Draft.Remark == intent.Yes:
		c.guarded(func() { c.finish(it) })
	default:
		c.Nod = true
	}
	return true
}

// atHand returns the delivered reminder that a message replies to, or else one that has just come here and waits.
func (c *chat) atHand() (item, bool) {
	if about := cmp.Or(c.held.Target, c.held.request().About); about != nil {
		return c.find(*about)
	}
	if last, ok := c.lastDelivery(c.waitsForDone); ok && c.justCameHere(last) {
		return c.find(last.Subject())
	}
	return item{}, false
}

// finish takes note that a reminder has been dealt with.
func (c *chat) finish(it item) {
	if deliver.AwaitsDone(it.Job) && !c.mayEndNagging(it) {
		c.say(wording.NotForYou)
		return
	}
	if c.req.OnlyQuiet {
		if !c.quietOwnChat(it) {
			c.quiet(it)
		}
		c.cannotBeUndone()
		c.say(wording.StoppedNagging(wording.Title(it.Job.Text)), stillWaiting(it), wording.If(it.repeats(), c.nextTime(it)))
		if it.nagging {
			c.tellOwner(it, wording.StoppedByAddressee)
		}
		return
	}
	later, snoozed := c.earlierSnooze(it)
	coming, early := c.comingRun(it)
	if early = early && !snoozed; early {
		it.firing = &coming
	}
	mark := c.markDone(it)
	if snoozed {
		c.remove([]item{later}, tasks.OpTick)
	}
	title := wording.Title(asItCame(it).Job.Text)
	series, counts := c.countFromDone(it)
	switch {
	case counts && !series.Next.IsZero():
		c.say(wording.DoneUntilNext(title, wording.Stamp(series.Next)))
	case c.isOwn(it) && slices.Contains(c.world.Tasks, tasks.Task{Text: it.Job.Text}): // the task that it was set for
		c.remove([]item{{task: it.Job.Text}}, tasks.OpTick)
		c.say(wording.TaskDone(title))
	case early:
		c.say(wording.DoneComingRun(wording.Stamp(coming.At), title))
	case c.hasLaterRun(mark.Run):
		c.say(wording.DoneEarlierRun(wording.Stamp(mark.Run.At), title))
	case it.recurs() && !it.Next.IsZero():
		c.say(wording.DoneUntilNext(title, wording.Stamp(it.Next)))
	default:
		c.say(wording.Done(title))
	}
	if missing := c.missingAfter(it, mark); !mark.Settles && len(missing) > 0 && c.mayNameOthers(mark.Run) {
		c.say(wording.StillWaitingFor(c.whom(scheduler.Job{Addressees: missing})))
	}
	if !snoozed && !counts && len(c.Tasks) == 0 {
		c.cannotBeUndone()
	}
	if it.nagging || early && it.Job.Nag > 0 {
		c.tellOwner(it, wording.DoneByAddressee)
	}
}

// acknowledge takes an addressee's reaction as the words that it stands for.
func (c *chat) acknowledge() {
	if !c.message.RepliesToReminder() || c.message.About.Escalation { // there a 👍 says "noted"
		return
	}
	it, ok := c.find(*c.message.About)
	switch c.req = c.threadOf(c.held).Request(); {
	case !ok || !c.mayAcknowledge(it):
	case c.req.Action == intent.Snooze:
		c.guarded(c.snooze)
	case len(marks.Missing([]string{string(c.speaker)}, *it.firing, c.marksOf(*it.firing))) > 0:
		c.guarded(func() { c.finish(it) })
	default: // it adds nothing, and in a large room an answer to each 👍 would be noise
		c.Marks = append(c.Marks, c.newMark(it))
	}
}

// stopNagging ends all that waits for a run's "done".
func (c *chat) stopNagging(it item) {
	c.quiet(it)
	c.callOff(it)
}

// quiet ends only the repeats.
func (c *chat) quiet(it item) {
	if it.nagging {
		c.Quiet = append(c.Quiet, it.subject())
	}
}

// quietOwnChat reports whether someone else's reminder comes to the speaker's own chat, and then ends the repeats there alone.
func (c *chat) quietOwnChat(it item) bool {
	isDirect := deliver.IsDirect(it.Job) && !c.isOwn(it)
	if isDirect && it.nagging {
		c.Quiet = append(c.Quiet, deliver.Subject{Owner: it.owner, ID: it.ID, To: nextcloud.UserID(c.speaker)})
	}
	return isDirect
}
