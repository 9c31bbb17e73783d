package dialog

import (
	"slices"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/language"
	"tickler/bot/internal/wording"
	"tickler/scheduler/rule"
)

const defaultSnooze = 15 * time.Minute

func (c *chat) snooze() {
	it, ok := c.arrived()
	if !ok {
		c.say(wording.NothingToSnooze)
		return
	}
	schedule := c.req.Schedule
	if len(schedule.Cron) == 0 && schedule.Every == (rule.Span{}) {
		schedule = rule.At(c.situation(c.heard).Now.Add(defaultSnooze))
	}
	c.again(it, schedule)
}

// arrived returns the delivered reminder that the request is about.
func (c *chat) arrived() (item, bool) {
	if about := c.heard.About; about != nil && about.Fired != nil {
		return c.find(*about)
	}
	ref := c.req.Ref
	last, ok := c.lastDelivery(func(it item) bool {
		if len(ref.Numbers) > 0 {
			n := ref.Numbers[0]
			return n >= 1 && n <= len(c.State.Listed) && c.State.Listed[n-1] == it.subject()
		}
		return ref.Words == "" || language.Matches(ref.Words, it.text())
	})
	if !ok || c.heard.At.Sub(last.Ended) > questionLife {
		return item{}, false
	}
	return c.find(last.Subject())
}

// again sets a delivered reminder anew, as the speaker's own. A series goes on unchanged.
func (c *chat) again(it item, schedule rule.Schedule) {
	job := it.Job
	job.Schedule, job.Disabled = schedule, false
	if it.owner != c.speaker {
		job.Addressees, job.Execute, job.Talk, job.Email = nil, false, true, false
	}
	added, ok := c.earlierSnooze(it)
	if ok {
		job.Name, c.req.Retimes = added.Job.Name, true
		added = c.replace(added, job)
	} else if added, ok = c.addJob(job); !ok {
		return
	}
	c.State.Snoozed, c.State.SnoozedAs = it.ID, added.ID
	// Others who are nagged have not asked for a pause.
	if it.owner == c.speaker || slices.Equal(it.Job.Addressees, []string{string(c.speaker)}) {
		c.quiet(it)
	}
	c.say(wording.Snoozed, c.moment(added.Next), c.voice.Title(job.Text))
}

// earlierSnooze returns the one-off that a reminder has been snoozed to already, if that is still ahead.
func (c *chat) earlierSnooze(it item) (item, bool) {
	if c.State.Snoozed != it.ID {
		return item{}, false
	}
	earlier, found := c.find(deliver.Subject{Owner: c.speaker, ID: c.State.SnoozedAs})
	return earlier, found && !earlier.Next.IsZero() && earlier.Job.Text == it.Job.Text
}
