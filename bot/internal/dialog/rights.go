package dialog

import (
	"slices"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/wording"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// Who may see and do what is decided in this file. A change is judged by what it
// does to a job, so no command can reach further than another.

// guarded takes back all that act decides if the speaker may not make one of its changes, or end a nagging.
func (c *chat) guarded(act func()) {
	before := *c
	act()
	added := c.changes[len(before.changes):]
	refusals := slices.Concat(wording.Each(added, c.refusal), wording.Each(c.Quiet[len(before.Quiet):], c.refusalToQuiet))
	if i := slices.IndexFunc(refusals, func(t wording.Text) bool { return t != nil }); i >= 0 {
		*c = before
		c.say(refusals[i])
		return
	}
	if len(added) > 0 && !c.onlyLeaves(added[0].Change) {
		c.tellOwner(added[0].owner, wording.ChangedByModerator)
	}
}

// refusal is nil if the speaker may make a change.
func (c *chat) refusal(change ownedChange) wording.Text {
	owner := c.nameOf(string(change.owner))
	old, changed := change.Old, change.New
	switch {
	case change.owner == c.speaker, c.onlyLeaves(change.Change):
	case !c.mayChange(change.owner):
		return wording.NotYours(owner)
	case changed == nil:
	case changed.Execute && (old == nil || !c.onlyRunsLess(*old, *changed)): // the assistant acts in the owner's name
		return wording.OnlyPauseOrCancel(owner)
	case old != nil && (old.Execute != changed.Execute || old.Talk != changed.Talk || old.Email != changed.Email):
		return wording.OnlyOwner(owner)
	}
	if change.owner != c.changes[0].owner { // two files cannot be saved as one
		return wording.OneOwnerAtATime
	}
	return nil
}

// refusalToQuiet is nil if the speaker may end a reminder's nagging.
func (c *chat) refusalToQuiet(s deliver.Subject) wording.Text {
	it, _ := c.find(s)
	it.owner = s.Owner
	return wording.If(!c.mayEndNagging(it), wording.NotYours(c.nameOf(string(s.Owner))))
}

// mayChange reports whether the speaker may change or cancel an owner's jobs in this room.
func (c *chat) mayChange(owner scheduler.Owner) bool { return owner == c.speaker || c.moderates() }

func (c *chat) moderates() bool {
	speaker, _ := c.member(string(c.speaker))
	return speaker.Moderator
}

// onlyLeaves reports whether a change does no more than take the speaker off a reminder.
func (c *chat) onlyLeaves(change scheduler.Change) bool {
	if change.Old == nil || !slices.Contains(change.Old.Addressees, string(c.speaker)) {
		return false
	}
	rest := withoutAddressee(*change.Old, c.speaker)
	return rest == nil && change.New == nil || rest != nil && change.New != nil && rest.Equal(*change.New)
}

// withoutAddressee is nil if nobody is left.
func withoutAddressee(job scheduler.Job, user scheduler.Owner) *scheduler.Job {
	job.Addressees = slices.DeleteFunc(slices.Clone(job.Addressees), func(id string) bool { return id == string(user) })
	if len(job.Addressees) == 0 {
		return nil
	}
	return &job
}

// onlyRunsLess reports whether a change does no more than pause a job or skip runs of it.
func (c *chat) onlyRunsLess(old, changed scheduler.Job) bool {
	was, is := old.Schedule, changed.Schedule
	pausedAsLong := changed.Disabled || !old.Disabled && !c.instant(is.PausedUntil).Before(c.instant(was.PausedUntil))
	unskips := slices.ContainsFunc(was.Skip, func(d rule.Date) bool { return c.isAhead(d) && !slices.Contains(is.Skip, d) })
	changed.Disabled, changed.Schedule.PausedUntil, changed.Schedule.Skip = old.Disabled, was.PausedUntil, was.Skip
	return pausedAsLong && !unskips && changed.Equal(old)
}

// mayEndNagging reports whether the speaker's "done" counts for a reminder.
func (c *chat) mayEndNagging(it item) bool { return it.addresses(c.speaker) || c.mayChange(it.owner) }

// mayAcknowledge reports whether the speaker's reaction ends the nagging. That of a bystander, even a moderator, does not.
func (c *chat) mayAcknowledge(it item) bool { return it.addresses(c.speaker) || !c.world.InGroup() }

// mayAddress reports whether the room lets the speaker notify these addressees.
func (c *chat) mayAddress(ids []string) bool {
	return !slices.Contains(ids, deliver.Everyone) || !c.world.Room.OnlyModeratorsMentionAll || c.moderates()
}

// mayRunAssistant reports whether a job's text may be the speaker's prompt. Quoted
// words are someone else's, and must never become one.
func (c *chat) mayRunAssistant(job scheduler.Job) bool {
	return job.Link == "" && job.Text != "" && c.world.Owners[c.speaker].MayExecute
}

// maySee reports whether an item may be spoken of in this room.
func (c *chat) maySee(it item) bool {
	if !c.world.InGroup() {
		return it.owner == c.speaker
	}
	// What goes only by email is not the room's, unless the speaker has just set it there.
	public := it.Job.Talk || c.isOwn(it) && c.State.It != nil && *c.State.It == it.subject()
	return public && it.Job.Room == string(c.world.Room.Token)
}

// tellOwner mentions the owner of a reminder that someone else has acted on.
func (c *chat) tellOwner(owner scheduler.Owner, what func(name wording.Text) wording.Message) {
	if owner != c.speaker {
		c.say(wording.Spaced(wording.Mention(owner), what(c.nameOf(string(c.speaker)))))
	}
}
