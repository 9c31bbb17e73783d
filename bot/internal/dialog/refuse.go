package dialog

import (
	"slices"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// An addressee's say: skipping runs, leaving a reminder, and refusing all of someone's. Each is
// kept in their own file.

const (
	// maxRefusals bounds those of single jobs. The oldest go first.
	maxRefusals = 200
	// runsToCompare is how far ahead a skip for oneself is looked for.
	runsToCompare = 2000
)

// forSelf returns what to do in place of a change that is meant only for the speaker, or nil.
func (c *chat) forSelf(change ownedChange) func() {
	it, found := c.find(deliver.Subject{Owner: change.owner, ID: change.ID})
	action, forMe := c.req.Action, c.req.For.Speaker
	switch {
	case !found || !c.canLeave(it), action != intent.Skip && action != intent.Pause && action != intent.Cancel, c.mayChange(it.owner) && !forMe:
		return nil
	case change.New == nil || change.New.Disabled && forMe:
		// In a group, a bare "cancel" of what is for everyone is meant for everyone.
		if c.isOwn(it) || action == intent.Cancel && isForEveryone(it) && c.world.InGroup() && !forMe {
			return nil
		}
		return func() { c.leave(it) }
	}
	if skips := c.skippedBy(it, *change.New); skips != nil {
		return func() { c.skipForSelf(it, skips) }
	}
	return nil
}

// canLeave reports whether a reminder can go on, or end, without the speaker. A user group's mention cannot leave anyone out.
func (c *chat) canLeave(it item) bool {
	return isForEveryone(it) || slices.Contains(it.Job.Addressees, string(c.speaker))
}

// skippedBy returns the stretches of runs that a changed job lacks. It is nil if they have no end.
func (c *chat) skippedBy(it item, job scheduler.Job) (skips []deliver.Refusal) {
	runs, left := c.upcoming(it, c.held.at(), runsToCompare), c.upcoming(c.withJob(it, job), c.held.at(), runsToCompare)
	for i, run := range runs {
		switch _, stays := slices.BinarySearchFunc(left, run, time.Time.Compare); {
		case stays:
		case i >= runsToCompare-1, len(skips) == maxRefusals/10:
			return nil
		case len(skips) > 0 && skips[len(skips)-1].Until.Equal(runs[i-1]):
			skips[len(skips)-1].Until = run
		default:
			skips = append(skips, deliver.Refusal{Owner: it.owner, Job: string(it.ID), From: run, Until: run})
		}
	}
	return skips
}

func (c *chat) skipForSelf(it item, skips []deliver.Refusal) {
	c.saveRefusals(append(c.refusals(), skips...))
	c.refer(it.subject())
	runs := wording.And(wording.Each(skips, func(r deliver.Refusal) wording.Text {
		if r.From.Equal(r.Until) {
			return wording.On(wording.Stamp(r.From))
		}
		return wording.Range(wording.Stamp(r.From), wording.Stamp(r.Until))
	}))
	c.say(wording.SkippedForYou(runs, wording.Title(it.Job.Text)))
	c.tellOwner(it, func(name wording.Text) wording.Message { return wording.SkippedByAddressee(name, runs) })
}

// leave takes the speaker off a reminder. A repeat is refused by its text too, which outlasts a new name.
func (c *chat) leave(it item) {
	refusals := append(c.refusals(), deliver.Refusal{Owner: it.owner, Job: string(it.ID)})
	if it.repeats() && it.Job.Text != "" {
		refusals = append(refusals, deliver.Refusal{Owner: it.owner, Job: wording.Excerpt(it.Job.Text)})
	}
	c.saveRefusals(refusals)
	if c.refer(it.subject()); slices.Contains(it.Job.Addressees, string(c.speaker)) {
		rest := c.withoutSpeaker(it)
		if rest == nil {
			c.stopNagging(it)
		}
		c.save(it.owner, scheduler.Change{ID: it.ID, Old: &it.Job, New: rest})
		c.cannotBeUndone() // joining again is for the owner to grant
	}
	c.say(wording.Left(wording.Title(it.Job.Text)))
	c.tellOwner(it, wording.LeftByAddressee)
}

// hasLeft reports whether the speaker has refused an item for good.
func (c *chat) hasLeft(it item) bool {
	return slices.ContainsFunc(c.refusals(), func(r deliver.Refusal) bool { return r.Covers(it.asJob()) })
}

// asksToRejoin is for "add me back to the stand-up".
func (c *chat) asksToRejoin() bool { return c.req.For.Changes && c.req.For.Speaker }

func (c *chat) rejoin(it item) {
	c.saveRefusals(only(c.refusals(), func(r deliver.Refusal) bool { return r.Job == "" || !r.IsAbout(it.asJob()) }))
	c.refer(it.subject())
	switch {
	case c.hasLeft(it):
		c.say(wording.StillRefused(c.nameOf(string(it.owner))))
	case c.canLeave(it):
		c.say(wording.Resumed(c.line(it)))
	default:
		c.say(wording.OwnerMayAddYou(c.nameOf(string(it.owner))))
	}
	c.tellOwner(it, wording.Rejoined)
}

// refuseOrAccept is for "no more reminders from Linh", and for taking that back.
func (c *chat) refuseOrAccept() {
	if err := c.world.LoadErr; err != nil {
		c.say(wording.CannotRead(wording.Cause(err)))
		return
	}
	owners, ok := c.whoseReminders()
	if !ok {
		return
	}
	for _, owner := range owners {
		name, reply, notice := c.nameOf(string(owner)), wording.Accepting, wording.AcceptedBy
		refusals := only(c.refusals(), func(r deliver.Refusal) bool { return r.Owner != owner })
		if c.req.Set.Refuses {
			refusals, reply, notice = append(refusals, deliver.Refusal{Owner: owner}), wording.Refusing, wording.RefusedBy
		}
		c.say(reply(name))
		if slices.Equal(refusals, c.refusals()) {
			continue
		}
		c.saveRefusals(refusals)
		if _, hasSetSome := c.world.Owners[owner]; hasSetSome {
			c.notify(owner, notice(c.nameOf(string(c.speaker))))
		}
	}
}

// whoseReminders resolves the names of a refusal. With none, it is about the reminder at hand.
func (c *chat) whoseReminders() (owners []scheduler.Owner, ok bool) {
	among := c.world.people()
	add := func(owner scheduler.Owner) {
		if !c.world.InGroup() && !slices.ContainsFunc(among, func(p nextcloud.Participant) bool { return p.User == nextcloud.UserID(owner) }) {
			among = append(among, nextcloud.Participant{User: nextcloud.UserID(owner), DisplayName: c.displayName(string(owner))})
		}
	}
	for _, r := range c.refusals() {
		add(r.Owner)
	}
	for _, d := range c.world.Deliveries {
		add(d.Firing.Owner)
	}
	for _, name := range c.req.For.Names {
		id, ok := c.idOf(name, among, unchanged(wording.NoSuchPerson(wording.Title(name))))
		if !ok {
			return nil, false
		}
		owners = append(owners, scheduler.Owner(id))
	}
	if about, spoken := c.referent(itLife); owners == nil && c.held.request().About != nil {
		owners = append(owners, c.held.request().About.Owner)
	} else if owners == nil && spoken {
		owners = append(owners, about.Owner)
	}
	owners = only(owners, func(owner scheduler.Owner) bool { return owner != c.speaker })
	c.say(wording.If(len(owners) == 0, wording.WhoseReminders))
	return owners, len(owners) > 0
}

func (c *chat) refusals() []deliver.Refusal { return deliver.RefusalsOf(c.settings) }

// saveRefusals drops the skips that have passed.
func (c *chat) saveRefusals(refusals []deliver.Refusal) {
	entries, ofJobs := []string{}, 0
	for _, r := range slices.Backward(refusals) {
		if r.Job != "" {
			ofJobs++
		}
		if passed := !r.Until.IsZero() && c.held.at().Sub(r.Until) > itLife; r.Job == "" || !passed && ofJobs <= maxRefusals {
			entries = withID(entries, r.String())
		}
	}
	slices.Reverse(entries)
	if c.replacedSettings == nil {
		c.replacedSettings = &scheduler.Settings{Refuse: &[]string{}}
		if c.settings.Refuse != nil {
			c.replacedSettings.Refuse = c.settings.Refuse
		}
	}
	c.settings.Refuse, c.ownEdit().Settings.Refuse = &entries, &entries
}

// describeRefusals is nil unless the speaker refuses all of someone's reminders.
func (c *chat) describeRefusals() wording.Text {
	names := wording.Each(only(c.refusals(), func(r deliver.Refusal) bool { return r.Job == "" }), func(r deliver.Refusal) wording.Text {
		return c.nameOf(string(r.Owner))
	})
	return wording.If(len(names) > 0, wording.NoRemindersFrom(wording.And(names)))
}
