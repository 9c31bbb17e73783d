package dialog

import (
	"slices"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// Who may see and do what is decided in this file. A change is judged by what it
// does to a job, so no command can reach further than another.

// guarded takes back all that act decides if the speaker may not make one of its changes, or end a nagging.
// An addressee's skip or cancel is made for them alone.
func (c *chat) guarded(act func()) {
	before := *c
	act()
	added := c.changes[len(before.changes):]
	if len(added) == 1 {
		if instead := c.forSelf(added[0]); instead != nil {
			*c = before
			instead()
			return
		}
	}
	refusals := slices.Concat(wording.Each(added, c.refusal), wording.Each(c.Quiet[len(before.Quiet):], c.refusalToQuiet))
	if i := slices.IndexFunc(refusals, func(t wording.Text) bool { return t != nil }); i >= 0 {
		*c = before
		c.say(refusals[i])
		return
	}
	if len(added) > 0 && !c.onlyLeaves(added[0]) && !c.onlySaysDone(added[0]) {
		c.tellOwner(item{owner: added[0].owner}, wording.ChangedByModerator)
	}
}

// refusal is nil if the speaker may make a change.
func (c *chat) refusal(change ownedChange) wording.Text {
	owner := c.nameOf(string(change.owner))
	old, changed := change.Old, change.New
	switch {
	case change.owner == c.speaker, c.onlyLeaves(change), c.onlySaysDone(change):
	case !c.mayChange(change.owner):
		return wording.NotYours(owner)
	case changed == nil:
	case changed.Execute && (old == nil || !c.onlyRunsLess(*old, *changed)): // the assistant acts in the owner's name
		return wording.OnlyPauseOrCancel(owner)
	case old != nil && (old.Execute != changed.Execute || old.Talk != changed.Talk || old.Email != changed.Email),
		old != nil && (!slices.Equal(old.Tell, changed.Tell) || old.TellAfter != changed.TellAfter): // they are told in the owner's name
		return wording.OnlyOwner(owner)
	}
	if denial := c.refusedByAddressee(change); denial != nil {
		return c.denied(*denial)
	}
	if change.owner != c.changes[0].owner { // two files cannot be saved as one
		return wording.OneOwnerAtATime
	}
	return nil
}

// refusedByAddressee is nil unless a request gives a reminder to someone who has left it.
func (c *chat) refusedByAddressee(change ownedChange) *deliver.Denial {
	if change.New == nil || len(c.req.For.Names) == 0 {
		return nil
	}
	for _, id := range change.New.Addressees {
		denial := c.rightsOf(change.owner).Refusal(nextcloud.UserID(id), scheduler.Firing{ID: change.ID, Job: *change.New})
		if denial != nil && (change.Old == nil || !slices.Contains(change.Old.Addressees, id)) {
			return denial
		}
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
func (c *chat) onlyLeaves(change ownedChange) bool {
	if change.Old == nil || !slices.Contains(change.Old.Addressees, string(c.speaker)) {
		return false
	}
	it, _ := c.find(deliver.Subject{Owner: change.owner, ID: change.ID})
	it.Job = *change.Old
	rest := c.withoutSpeaker(it)
	return rest == nil && change.New == nil || rest != nil && change.New != nil && rest.Equal(*change.New)
}

// withoutSpeaker is nil if nobody is left.
func (c *chat) withoutSpeaker(it item) *scheduler.Job {
	job := it.Job
	job.Addressees = slices.DeleteFunc(slices.Clone(job.Addressees), func(id string) bool { return id == string(c.speaker) })
	if len(job.Addressees) == 0 {
		return nil
	}
	return new(c.keepingTurn(it, job))
}

// onlyRunsLess reports whether a change does no more than pause a job or skip runs of it.
func (c *chat) onlyRunsLess(old, changed scheduler.Job) bool {
	was, is := old.Schedule, changed.Schedule
	pausedAsLong := changed.Disabled || !old.Disabled && !c.instant(is.PausedUntil).Before(c.instant(was.PausedUntil))
	changed.Disabled, changed.Schedule.PausedUntil = old.Disabled, was.PausedUntil
	changed.Schedule.Skip, changed.Schedule.Except = was.Skip, was.Except
	return pausedAsLong && !c.unskips(was, is) && changed.Equal(old)
}

// mayEndNagging reports whether the speaker's "done" counts for a reminder.
func (c *chat) mayEndNagging(it item) bool {
	return it.addresses(c.speaker) || c.mayChange(it.owner) || slices.Contains(it.Job.Tell, string(c.speaker))
}

// mayAcknowledge reports whether the speaker's reaction ends the nagging. That of a bystander, even a moderator, does not.
func (c *chat) mayAcknowledge(it item) bool {
	return asItCame(it).addresses(c.speaker) || !c.world.InGroup()
}

// mayRunAssistant reports whether a job's text may be the speaker's prompt. Quoted
// words are someone else's, and must never become one.
func (c *chat) mayRunAssistant(job scheduler.Job) bool {
	return job.Link == "" && job.Text != "" && c.world.Owners[c.speaker].MayExecute
}

// maySee reports whether an item may be spoken of in this room.
func (c *chat) maySee(it item) bool {
	if !c.world.InGroup() { // a firing has come to the speaker
		return c.isOwn(it) || it.firing != nil || c.comesToSpeaker(it) && (!c.hasLeft(it) || c.asksToRejoin())
	}
	// What goes only by email or to another room is not this room's, unless the speaker has just set it here.
	justSet := c.isOwn(it) && c.State.It != nil && *c.State.It == it.subject()
	if c.roomOf(it) != c.world.Room.Token {
		return justSet && c.message.At.Sub(c.State.ItAt) <= followUpLife && c.message.Meaning.Draft.Action != intent.List
	}
	return it.Job.Talk || justSet
}

// comesToSpeaker reports whether someone else's reminder notifies the speaker, unless they refuse it.
func (c *chat) comesToSpeaker(it item) bool {
	rights, speaker := c.rightsOf(it.owner), nextcloud.UserID(c.speaker)
	rights.People = nil
	named := slices.Contains(it.Job.Addressees, string(speaker))
	if !it.Job.Talk || deliver.IsDirect(it.Job) {
		return it.Job.Talk && named && rights.Person(speaker, it.asJob()) == nil
	}
	g, denial := rights.Room(string(c.roomOf(it)))
	member, in := g.Member(speaker)
	return denial == nil && g.Token == c.roomOf(it) && in && !member.WaitsIn(g.Room) &&
		(named || isForEveryone(it) && rights.Member(g, deliver.Everyone, it.asJob()) == nil)
}

// asShown hides who else gets someone's direct reminder, or is told of it: the speaker may share nothing with them.
func (c *chat) asShown(it item) item {
	if deliver.IsDirect(it.Job) && !c.isOwn(it) {
		it.Job.Addressees, it.Job.Rota = []string{string(c.speaker)}, false
	}
	if !c.isOwn(it) && !c.world.InGroup() {
		it.Job.Tell = nil
	}
	return it
}

// tellOwner tells the owner of a reminder that someone else has acted on it: in a group by a mention, and else in their own chat.
func (c *chat) tellOwner(it item, what func(name wording.Text) wording.Message) {
	switch news := what(c.nameOf(string(c.speaker))); {
	case c.isOwn(it):
	case c.world.InGroup():
		c.say(wording.Spaced(wording.Mention(it.owner), news))
	default:
		c.notify(it.owner, wording.AboutReminder(wording.Title(it.Job.Text), news))
	}
}

func (c *chat) notify(owner scheduler.Owner, text wording.Text) {
	c.Notices = append(slices.Clip(c.Notices), Notice{nextcloud.UserID(owner), c.world.Owners[owner].Voice.Render(text)})
}
