package dialog

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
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
			if c.shows(it) && (!e.Fired || c.world.Nagging(it.subject())) {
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
		return it.Job.Room == string(c.room.Token)
	}
	return it.owner == c.speaker
}

// find returns a subject as it now stands. A reminder that has left the file is
// found only as it was delivered.
func (c *chat) find(s deliver.Subject) (item, bool) {
	if s.Task != "" {
		return item{owner: s.Owner, task: s.Task}, s.Owner == c.speaker
	}
	for _, e := range c.world.Jobs(s.Owner) {
		if it := (item{Entry: e, owner: s.Owner, delivered: s.Fired != nil || e.Fired}); e.ID == s.ID && c.shows(it) {
			it.gone = e.Fired && !c.world.Nagging(s)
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

func (c *chat) stamp(t time.Time) string { return c.voice.Stamp(t.In(c.voice.Now.Location())) }

// line describes an item for a list.
func (c *chat) line(it item) string {
	if it.task != "" {
		return c.voice.Title(it.task)
	}
	var remarks []string
	if len(it.Job.Addressees) > 0 {
		remarks = append(remarks, c.voice.Say(wording.ForWhom, c.whom(it.Job)))
	}
	if it.owner != c.speaker {
		remarks = append(remarks, c.voice.Say(wording.ByWhom, c.nameOf(string(it.owner))))
	}
	if room, ok := c.world.OtherRoom(nextcloud.RoomToken(it.Job.Room)); ok && !c.Turn.Group && room.Type != nextcloud.OneToOne {
		remarks = append(remarks, c.voice.Say(wording.InRoom, c.voice.Title(room.DisplayName)))
	}
	it.Job.Execute = it.Job.Execute && c.world.MayExecute(it.owner)
	return describe(c.voice, it.Entry, remarks...)
}

// describe gives an entry's next time, its text, and what else there is to know.
func describe(v wording.Voice, e scheduler.Entry, remarks ...string) string {
	job := e.Job
	var when string
	switch {
	case !e.Next.IsZero():
		when = v.Stamp(e.Next.In(v.Now.Location()))
	case e.Fired:
		when = v.Say(wording.AwaitingDone)
	case job.Disabled:
		when = v.Say(wording.IsPaused)
	default:
		when = v.Say(wording.WillNotFire)
		if r, err := rule.New(job.Schedule, v.Now.Location(), e.Since); err == nil {
			if at, past := r.Past(); past {
				when = v.Say(wording.WasPast, at.In(v.Now.Location()).Format("2006-01-02 15:04"))
			}
		}
	}

	var about []string
	if !job.Schedule.Once {
		about = append(about, nextcloud.Escape(v.Repeat(job.Schedule)))
	}
	about = append(about, remarks...)
	for _, mark := range []struct {
		holds  bool
		phrase wording.Phrase
	}{
		{job.Execute, wording.MarkAssistant}, {job.Email, wording.MarkEmail}, {job.Nag > 0, wording.MarkNag}, {e.Unsaved, wording.MarkUnsaved},
	} {
		if mark.holds {
			about = append(about, v.Say(mark.phrase))
		}
	}
	line := when + " – " + v.Title(job.Text) + urgency(job)
	if len(about) > 0 {
		line += " (" + strings.Join(about, "; ") + ")"
	}
	return line
}

func urgency(job scheduler.Job) string {
	if job.Priority == scheduler.High {
		return " ❗"
	}
	return ""
}

// whom names a job's addressees without mentioning them.
func (c *chat) whom(job scheduler.Job) string {
	if len(job.Addressees) == 0 {
		return c.voice.Say(wording.You)
	}
	var names []string
	for _, id := range job.Addressees[:min(len(job.Addressees), 10)] {
		switch id {
		case deliver.Everyone:
			names = append(names, c.voice.Say(wording.Everyone))
		case string(c.speaker):
			names = append(names, c.voice.Say(wording.You))
		default:
			names = append(names, c.nameOf(id))
		}
	}
	return c.voice.And(names)
}

func (c *chat) nameOf(id string) string {
	if m, ok := c.participant(scheduler.Owner(id)); ok {
		id = m.DisplayName
	}
	return c.voice.Title(id)
}

func (c *chat) participant(user scheduler.Owner) (nextcloud.Participant, bool) {
	members := c.world.Members()
	i := slices.IndexFunc(members, func(m nextcloud.Participant) bool { return m.User == nextcloud.UserID(user) })
	if i < 0 {
		return nextcloud.Participant{}, false
	}
	return members[i], true
}

func (c *chat) moderates() bool {
	speaker, _ := c.participant(c.speaker)
	return speaker.Moderator
}
