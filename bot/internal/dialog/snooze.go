package dialog

import (
	"slices"
	"strings"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/wording"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

const (
	defaultSnooze = 15 * time.Minute
	maxSnoozes    = 20
)

// snooze is a job that was snoozed, and the one-off that it became.
type snooze struct {
	Of scheduler.ID `json:"of"`
	As scheduler.ID `json:"as"`
	// Run is the firing that was snoozed.
	Run *scheduler.Firing `json:"run,omitempty"`
}

func (c *chat) snooze() {
	var items []item
	if c.req.Ref.All {
		items = c.justCame()
	}
	if len(items) == 0 {
		it, ok := c.arrived()
		if !ok {
			c.say(wording.NothingToSnooze)
			return
		}
		items = []item{it}
	}
	schedule := c.req.Schedule
	if len(schedule.Cron) == 0 && schedule.Every == (rule.Span{}) {
		schedule = rule.At(c.timeSetting().Now.Add(c.snoozeLength()))
	}
	for _, it := range items {
		c.remindAgain(it, schedule)
	}
}

// justCame returns what "snooze all" is about, in the order that it came.
func (c *chat) justCame() (items []item) {
	for _, d := range c.deliveriesToSpeaker() {
		if !c.justCameHere(d) || len(items) == maxSnoozes {
			continue
		}
		if _, snoozed := c.earlierSnooze(asDelivered(d)); d.Firing.Job.Nag > 0 && !c.waitsForDone(asDelivered(d)) && !snoozed {
			continue // it has been dealt with
		}
		if it, ok := c.find(d.Subject()); ok && !slices.ContainsFunc(items, func(other item) bool { return other.Job.Text == it.Job.Text }) {
			items = append(items, it)
		}
	}
	slices.Reverse(items)
	return items
}

// arrived returns the delivered reminder that the request is about.
func (c *chat) arrived() (item, bool) {
	if m := c.held.request(); m.RepliesToReminder() {
		return c.find(*m.About)
	}
	ref := c.req.Ref
	last, ok := c.lastDelivery(func(it item) bool {
		if len(ref.Numbers) > 0 {
			n := ref.Numbers[0]
			return n >= 1 && n <= len(c.State.Listed) && c.State.Listed[n-1] == it.subject()
		}
		return ref.Name.Text == "" || ref.Name.Matches(it.text())
	})
	if !ok || c.held.at().Sub(last.Ended) > itLife {
		return item{}, false
	}
	return c.find(last.Subject())
}

// remindAgain sets a delivered reminder anew, as the speaker's own. A series goes on unchanged.
func (c *chat) remindAgain(it item, schedule rule.Schedule) {
	it = asItCame(it)
	job := it.Job
	job.Schedule, job.Disabled, job.Execute = schedule, false, false // a run may have effects, so it is not repeated
	if run := it.firing; run != nil && run.Occurrence.After(run.At) {
		// The new one-off is no warning, so its note says when the event is.
		job.Note = strings.TrimSpace(job.Note + "\n" + c.Voice.Render(wording.ComingUp(wording.Stamp(run.Occurrence))))
	}
	if it.owner != c.speaker {
		job.Talk, job.Email, job.Room = true, false, string(c.world.Room.Token)
	}
	alone := it.owner != c.speaker || c.req.For.Speaker && !c.req.For.Everyone && len(job.Addressees) > 0
	if alone {
		job.Addressees, job.Direct = nil, false
	}
	// The run that was snoozed keeps its deadline, and a "done" for this one counts for that.
	job.Tell, job.TellAfter, job.UnlessReplied, job.EachConfirms = nil, 0, false, job.EachConfirms && !alone
	added, ok := c.earlierSnooze(it)
	if ok {
		job.Name = added.Job.Name
		added = c.replace(c.restarted(added), job)
	} else if added, ok = c.addJob(job); !ok {
		return
	}
	c.State.Snoozes = appendLatest(c.State.Snoozes, snooze{it.ID, added.ID, new(c.runOf(it))}, maxSnoozes)
	// Others who are nagged have not asked for a pause.
	if !c.quietOwnChat(it) && (!alone || slices.Equal(it.Job.Addressees, []string{string(c.speaker)})) {
		c.quiet(it)
	}
	if whom := c.whom(job); whom.AreOthers() {
		c.say(wording.SnoozedForOthers(whom, wording.Moment(added.Next), wording.Title(job.Text)))
	} else {
		c.say(wording.Snoozed(wording.Moment(added.Next), wording.Title(job.Text)))
	}
	c.say(stillWaiting(it))
}

// earlierSnooze returns the one-off that a reminder has been snoozed to already, if that is still ahead.
func (c *chat) earlierSnooze(it item) (item, bool) {
	for _, s := range slices.Backward(c.State.Snoozes) {
		if s.Of == it.ID {
			earlier, found := c.find(deliver.Subject{Owner: c.speaker, ID: s.As})
			return earlier, found && !earlier.Next.IsZero() && earlier.Job.Text == asItCame(it).Job.Text
		}
	}
	return item{}, false
}
