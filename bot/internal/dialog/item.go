package dialog

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// item is something that a command can be about: a job, or a task.
type item struct {
	scheduler.Entry
	owner scheduler.Owner
	task  string
	// delivered says that it is meant as it arrived; gone, that it has left the file.
	delivered, gone bool
}

func (it item) subject() deliver.Subject {
	return deliver.Subject{Owner: it.owner, ID: it.ID, Task: it.task}
}

func (it item) text() string { return cmp.Or(it.task, it.Job.Text) }

func (it item) repeats() bool { return it.task == "" && !it.gone && !it.Job.Schedule.Once }

func (it item) paused(now time.Time) bool {
	until := it.Job.Schedule.PausedUntil
	return it.Job.Disabled || !until.Date.IsZero() && rule.Instant(until.Date, until.Clock, now.Location()).After(now)
}

// addresses reports whether the reminder is for a member of its room.
func (it item) addresses(user scheduler.Owner) bool {
	if len(it.Job.Addressees) == 0 {
		return it.owner == user
	}
	return slices.Contains(it.Job.Addressees, string(user)) || slices.ContainsFunc(it.Job.Addressees, deliver.IsCrowd)
}

// visible returns what this room may see, soonest first: in a group its own
// reminders, whoever set them, and in private all of the speaker's.
func (c *chat) visible() []item {
	owners := []scheduler.Owner{c.speaker}
	if c.Turn.Group {
		owners = nil
		for _, m := range c.world.Members() {
			owners = append(owners, scheduler.Owner(m.User))
		}
	}
	var items []item
	for _, owner := range owners {
		for _, e := range c.world.Jobs(owner) {
			it := item{Entry: e, owner: owner}
			if c.shows(it) && !c.spent(it) {
				items = append(items, it)
			}
		}
	}
	slices.SortStableFunc(items, func(a, b item) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), a.Next.Compare(b.Next))
	})
	return items
}

// rank puts reminders before other jobs, and what will not fire last.
func rank(it item) int {
	rank := 0
	if !strings.HasPrefix(it.Job.Name, namePrefix) {
		rank += 2
	}
	if it.Next.IsZero() && !it.Fired {
		rank++
	}
	return rank
}

// shows reports whether an item may be spoken of in this room.
func (c *chat) shows(it item) bool {
	if c.Turn.Group {
		// What goes only by email is not the room's, unless it has just been set there.
		public := it.Job.Talk || c.State.It != nil && *c.State.It == it.subject()
		return public && it.Job.Room == string(c.room.Token)
	}
	return it.owner == c.speaker
}

// spent reports whether an entry has done its work, and is about to leave the file.
func (c *chat) spent(it item) bool {
	return it.Fired && !c.world.Sending(it.subject()) && !c.world.Nagging(it.subject())
}

// find returns a subject as it now stands. A reminder that has left the file is
// found only as it was delivered.
func (c *chat) find(s deliver.Subject) (item, bool) {
	if s.Task != "" {
		return item{owner: s.Owner, task: s.Task}, s.Owner == c.speaker
	}
	for _, e := range c.world.Jobs(s.Owner) {
		if it := (item{Entry: e, owner: s.Owner, delivered: s.Fired != nil || e.Fired && !c.world.Sending(s)}); e.ID == s.ID && c.shows(it) {
			it.gone = c.spent(it)
			return it, true
		}
	}
	if s.Fired == nil {
		return item{}, false
	}
	it := item{Entry: scheduler.Entry{ID: s.ID, Job: s.Fired.Job}, owner: s.Owner, delivered: true, gone: true}
	return it, c.shows(it)
}

func (c *chat) zoneOf(owner scheduler.Owner) *time.Location {
	if owner == c.speaker {
		return c.voice.Now.Location()
	}
	return c.world.Zone(owner)
}

func (c *chat) rule(it item) (rule.Rule, error) {
	return rule.New(it.Job.Schedule, c.zoneOf(it.owner), it.Since)
}

// upcoming is empty for a schedule that cannot fire.
func (c *chat) upcoming(it item, after time.Time, n int) []time.Time {
	r, err := c.rule(it)
	if err != nil || it.Job.Disabled {
		return nil
	}
	return r.Upcoming(after, n)
}

// next is zero if nothing follows.
func (c *chat) next(it item, after time.Time) time.Time {
	if times := c.upcoming(it, after, 1); len(times) > 0 {
		return times[0]
	}
	return time.Time{}
}
