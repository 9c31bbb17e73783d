package dialog

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/wording"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// item is something that a command can be about: a job, or a task.
type item struct {
	scheduler.Entry
	owner            scheduler.Owner
	task             string
	sending, nagging bool
	// deadline is when someone is told of a run unless it is done, or zero.
	deadline time.Time
	// delivered says that it is meant as it arrived; gone, that it has left the file.
	delivered, gone bool
	// firing is the delivery that it was found by, if any.
	firing *scheduler.Firing
}

func anyItem(item) bool { return true }

func (it item) subject() deliver.Subject {
	return deliver.Subject{Owner: it.owner, ID: it.ID, Task: it.task}
}

// asFound is a subject that finds the item again, also after it has left the file.
func (it item) asFound() deliver.Subject {
	s := it.subject()
	s.Fired = it.firing
	return s
}

// text is the words that name it, those of its turns too.
func (it item) text() string {
	return cmp.Or(it.task, strings.Join(slices.Concat([]string{it.Job.Text}, it.Job.Turns), " "))
}

// title is its text, or else its turns.
func (it item) title() wording.Text {
	return wording.Title(cmp.Or(it.Job.Text, strings.Join(it.Job.Turns, " / ")))
}

func (it item) repeats() bool { return it.task == "" && !it.gone && !it.Job.Schedule.Once }

// recurs reports whether it is a series, or a one-off with several times or warnings.
func (it item) recurs() bool {
	s := it.Job.Schedule
	return it.repeats() || !it.gone && max(len(s.Cron), len(s.At), len(s.Leads())) > 1
}

// finished reports whether an entry has done its work, and is about to leave the file.
func (it item) finished() bool { return it.Fired && !it.sending && !it.waits() }

// waits reports whether something follows a run that has come, unless it is done.
func (it item) waits() bool { return it.nagging || !it.deadline.IsZero() }

// addresses reports whether the reminder is for a member of its room.
func (it item) addresses(user scheduler.Owner) bool {
	if len(it.Job.Addressees) == 0 {
		return it.owner == user
	}
	return slices.Contains(it.Job.Addressees, string(user)) || slices.ContainsFunc(it.Job.Addressees, deliver.IsCrowd)
}

func (j Job) asItem(owner scheduler.Owner) item {
	return item{Entry: j.Entry, owner: owner, sending: j.Sending, nagging: j.Nagging, deadline: j.Deadline}
}

// jobsOf returns all that is in an owner's file.
func (c *chat) jobsOf(owner scheduler.Owner) []item {
	jobs := c.world.Owners[owner].Jobs
	items := make([]item, len(jobs))
	for i, j := range jobs {
		items[i] = j.asItem(owner)
	}
	return items
}

// showChanges lets the next request of this decision see the jobs as the changes leave them.
func (c *chat) showChanges(changes []ownedChange) {
	c.world.Owners = maps.Clone(c.world.Owners)
	for _, change := range changes {
		owner := c.world.Owners[change.owner]
		owner.Jobs = slices.DeleteFunc(slices.Clone(owner.Jobs), func(j Job) bool { return j.ID == change.ID })
		if change.New != nil {
			it := c.withJob(c.restarted(item{Entry: scheduler.Entry{ID: change.ID}, owner: change.owner}), *change.New)
			owner.Jobs = append(owner.Jobs, Job{Entry: it.Entry})
		}
		c.world.Owners[change.owner] = owner
	}
}

// visible returns what this room may see, soonest first: in a group its own
// reminders, whoever set them, and in private all of the speaker's.
func (c *chat) visible() (items []item) {
	for _, owner := range slices.Sorted(maps.Keys(c.world.Owners)) {
		items = append(items, only(c.jobsOf(owner), func(it item) bool { return c.maySee(it) && !it.finished() })...)
	}
	slices.SortStableFunc(items, func(a, b item) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), a.Next.Compare(b.Next))
	})
	return items
}

// only returns the elements that fit, in a new slice.
func only[T any](all []T, fits func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(one T) bool { return !fits(one) })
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

// find returns a subject as it now stands. A reminder that has left the file is
// found only as it was delivered.
func (c *chat) find(s deliver.Subject) (item, bool) {
	if s.Task != "" {
		return item{owner: s.Owner, task: s.Task}, s.Owner == c.speaker
	}
	for _, j := range c.world.Owners[s.Owner].Jobs {
		if it := j.asItem(s.Owner); j.ID == s.ID && c.maySee(it) {
			it.delivered, it.gone, it.firing = s.Fired != nil || it.Fired && !it.sending, it.finished(), s.Fired
			return it, true
		}
	}
	if s.Fired == nil {
		return item{}, false
	}
	it := item{Entry: scheduler.Entry{ID: s.ID, Job: s.Fired.Job}, owner: s.Owner, delivered: true, gone: true, firing: s.Fired}
	return it, c.maySee(it)
}

func (c *chat) paused(it item) bool {
	return it.Job.Disabled || c.instant(it.Job.Schedule.PausedUntil).After(c.Voice.Now)
}

func (c *chat) zone() *time.Location { return c.Voice.Now.Location() }
func (c *chat) today() rule.Date     { return rule.DateOf(c.Voice.Now) }

func (c *chat) isAhead(d rule.Date) bool { return d.Compare(c.today()) >= 0 }

// dateOf is the speaker's date at a time.
func (c *chat) dateOf(t time.Time) rule.Date { return rule.DateOf(t.In(c.zone())) }

// instant is zero for no date.
func (c *chat) instant(l rule.Local) time.Time {
	if l.IsZero() {
		return time.Time{}
	}
	return rule.Instant(l.Date, l.Clock, c.zone())
}

func (c *chat) zoneOf(owner scheduler.Owner) *time.Location {
	if owner == c.speaker {
		return c.zone()
	}
	return cmp.Or(c.world.Owners[owner].Zone, c.zone())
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

// withJob returns an item as it would stand with another job.
func (c *chat) withJob(it item, job scheduler.Job) item {
	it.Job, it.Unsaved = job, false
	if !it.Fired {
		it.Next = c.next(it, c.held.at())
	}
	return it
}

// replace saves a new version of a job, and returns it as it will stand.
func (c *chat) replace(it item, job scheduler.Job) item {
	job = c.keepingTurn(it, job)
	if !job.Schedule.Equal(it.Job.Schedule) {
		job.Schedule = c.tidied(it, job.Schedule)
	}
	c.save(it.owner, scheduler.Change{ID: it.ID, Old: &it.Job, New: &job})
	return c.withJob(it, job)
}

// restarted returns an item whose schedule counts from the request.
func (c *chat) restarted(it item) item {
	it.Since, it.Fired = c.held.at(), false
	return it
}
