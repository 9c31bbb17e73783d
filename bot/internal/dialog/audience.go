package dialog

import (
	"cmp"
	"slices"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/rooms"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// whichRoom is the key of Held.Chosen for the room of a request that names none.
const whichRoom = "#"

// Reach says what a decision may look at beyond its own room.
type Reach struct {
	// Names are those of people, and Rooms those of rooms, as they were said.
	Names, Rooms []string
	// AllGroups asks for every group that the speaker is in. Names do so anyway in private.
	AllGroups bool
	// Existing says that it may be about a reminder that exists, which may be someone else's.
	Existing bool
}

// ReachOf covers a message and the requests that it may complete.
func ReachOf(m Message, p Pending, inGroup bool) (r Reach) {
	meanings := []intent.Message{m.Meaning}
	if m.Exchange != nil {
		meanings, r.Existing = append(meanings, m.Exchange[0].Meaning), true
	}
	for _, h := range p.Held {
		meanings = append(meanings, h.Said[0].Meaning)
		r.Existing = r.Existing || h.Target != nil
	}
	r.Existing = r.Existing || m.About != nil || m.Meaning.IfDone != nil || m.Meaning.FollowUp.Words.HasSpecific()
	for _, meaning := range meanings {
		drafts := meaning.Drafts()
		if meaning.IfNames != nil {
			drafts = append(drafts, meaning.IfNames.Meaning.Drafts()...)
		}
		for _, d := range drafts {
			if r.Names = slices.Concat(r.Names, d.For.Names, d.For.Without, d.Follow.Tell); d.For.Room != "" {
				r.Rooms = append(r.Rooms, d.For.Room)
			}
			if d.For.ZoneOf != "" {
				r.Names = append(r.Names, d.For.ZoneOf)
			}
			if d.Them != "" {
				r.Names = append(r.Names, d.MayBeFor...)
			}
			r.AllGroups = r.AllGroups || !inGroup && (d.For.Everyone || d.For.Room != "" || d.HasCapital || d.Them != "") || len(d.Follow.Tell) > 0
			r.Existing = r.Existing || d.Action != "" && d.Action != intent.Other
		}
	}
	return r
}

func (c *chat) here() rooms.Group { return rooms.Group{Room: c.world.Room, Members: c.world.Members} }

func (c *chat) rights() deliver.Rights { return c.rightsOf(c.speaker) }

// rightsOf are an owner's as far as the speaker's groups show them.
func (c *chat) rightsOf(owner scheduler.Owner) deliver.Rights {
	r := c.world.Rights
	r.Owner = nextcloud.UserID(owner)
	return r
}

// roomOf is the token of an item's room. It is empty for a direct job.
func (c *chat) roomOf(it item) nextcloud.RoomToken {
	if deliver.IsDirect(it.Job) {
		return ""
	}
	return cmp.Or(c.world.Owners[it.owner].Rooms[it.Job.Room], nextcloud.RoomToken(it.Job.Room))
}

// groupOf returns the group that an item comes in, if the speaker is in it.
func (c *chat) groupOf(it item) (rooms.Group, bool) {
	token := c.roomOf(it)
	if token == c.world.Room.Token {
		return c.here(), c.world.InGroup()
	}
	for _, g := range c.world.Rights.Groups {
		if g.Token == token {
			return g, true
		}
	}
	return rooms.Group{}, false
}

// address sets where a new job comes, and for whom. If it reports false, the reply says why or asks.
func (c *chat) address(job *scheduler.Job) bool {
	audience, g := c.req.For, c.here()
	if audience.Us && audience.Room == "" && !c.world.InGroup() {
		audience.Everyone = false
	}
	if !c.world.InGroup() && len(audience.Names) == 1 && audience.Room == "" && len(c.held.meant(audience.Names[0], c.world.people())) == 0 {
		if named, _ := c.rights().Room(audience.Names[0]); named.Token != "" { // "remind Ops"
			audience.Names, audience.Room = nil, audience.Names[0]
		}
	}
	if audience.Room != "" || audience.Everyone && !c.world.InGroup() {
		var ok bool
		if g, ok = c.otherRoom(audience.Room); !ok {
			return false
		}
		mayMentionAll := c.rights().Member(g, deliver.Everyone, scheduler.Firing{}) == nil
		audience.Everyone = audience.Everyone || len(audience.Names) == 0 && !audience.Speaker && mayMentionAll
	}
	ids, ok := c.addresseesIn(g, audience)
	job.Room = string(g.Token)
	c.setAddressees(job, c.speaker, g, ids)
	return ok
}

func (c *chat) setAddressees(job *scheduler.Job, owner scheduler.Owner, g rooms.Group, ids []string) {
	if job.Addressees = ids; slices.Equal(ids, []string{string(owner)}) {
		job.Addressees = nil
	}
	job.Direct = g.Type == nextcloud.OneToOne && len(job.Addressees) > 0
}

// otherRoom finds a group in which the speaker may post. In private some words of its name will do, and
// with none it asks which. A group is not shown the speaker's other rooms.
func (c *chat) otherRoom(name string) (rooms.Group, bool) {
	g, denial := c.rights().Room(cmp.Or(c.held.Chosen[whichRoom], name))
	if denial != nil && denial.Reason == deliver.NoSuchRoom && !c.world.InGroup() && c.world.RightsErr == nil {
		var like []nextcloud.Participant
		for _, g := range c.world.Rights.Groups {
			like = append(like, nextcloud.Participant{User: nextcloud.UserID(g.Token), DisplayName: g.DisplayName})
		}
		if name != "" {
			like = called(name, like)
		}
		if len(like) == 1 && name != "" {
			g, denial = c.rights().Room(string(like[0].User))
		} else if len(like) > 0 {
			c.askToChoose(wording.AskWhichRoom, whichRoom, like)
			return g, false
		}
	}
	switch {
	case c.world.RightsErr != nil:
		c.say(wording.CannotLookUp)
	case denial != nil && denial.Name == "":
		c.say(wording.NoGroups)
	case denial == nil && !g.MayPost:
		c.granted(&deliver.Denial{Reason: deliver.BotMayNotPost, Name: g.DisplayName})
	default:
		return g, c.granted(denial)
	}
	return g, false
}

// addresseesIn resolves an audience among a group's members, or for a private chat among all whom the speaker may reach.
func (c *chat) addresseesIn(g rooms.Group, audience intent.Audience) (ids []string, ok bool) {
	if g.Type == nextcloud.OneToOne {
		ids, ok = c.reachable(audience.Names)
	} else {
		ids, ok = c.membersNamed(g, audience.Names)
	}
	switch {
	case !ok:
		return nil, false
	case audience.Everyone:
		return []string{deliver.Everyone}, c.granted(c.rights().Member(g, deliver.Everyone, scheduler.Firing{}))
	case audience.Speaker:
		return withID(ids, string(c.speaker)), true
	}
	return ids, true
}

func (c *chat) membersNamed(g rooms.Group, names []string) (ids []string, ok bool) {
	for _, name := range names {
		notFound := unchanged(wording.NotInThatRoom(wording.Title(name)))
		if g.Token == c.world.Room.Token {
			notFound = wording.NotInThisRoom(c.nameOf(name))
		}
		id, ok := name, deliver.IsGroup(name)
		if !ok {
			id, ok = c.idOf(name, c.world.users(g.Members), notFound)
		}
		if !ok || !c.granted(c.rights().Refusal(nextcloud.UserID(id), scheduler.Firing{})) {
			return nil, false
		}
		ids = withID(ids, id)
	}
	return ids, true
}

// whereItComes is nil for a reminder that comes in this room.
func (c *chat) whereItComes(it item) wording.Text {
	if g, known := c.groupOf(it); known && g.Token != c.world.Room.Token {
		return wording.ComesIn(wording.Title(g.DisplayName))
	}
	return wording.If(deliver.IsDirect(it.Job), wording.ComesPrivately)
}

// audienceRemarks are for a line of a list.
func (c *chat) audienceRemarks(it item) []wording.Text {
	g, inGroup := c.groupOf(it)
	var refusers []string
	for user := range c.world.Rights.People {
		_, isMember := g.Member(user)
		addressed := slices.Contains(it.Job.Addressees, string(user)) || isMember && slices.Contains(it.Job.Addressees, deliver.Everyone)
		if addressed && c.isOwn(it) && c.rights().Refusal(user, it.asJob()) != nil {
			refusers = append(refusers, string(user))
		}
	}
	slices.Sort(refusers)
	return []wording.Text{
		wording.If(len(it.Job.Addressees) > 0, wording.ForWhom(c.whom(it.Job))),
		wording.If(c.whoIsNext(it) != nil, wording.NextInTurn(c.whoIsNext(it))),
		wording.If(len(refusers) > 0, wording.NotFor(c.whom(scheduler.Job{Addressees: refusers}))),
		wording.If(!c.isOwn(it), wording.ByWhom(c.nameOf(string(it.owner)))),
		wording.If(inGroup && g.Token != c.world.Room.Token, wording.InRoom(wording.Title(g.DisplayName))),
	}
}

// asJob stands for all the runs of an item.
func (it item) asJob() scheduler.Firing {
	return scheduler.Firing{Owner: it.owner, ID: it.ID, Job: it.Job}
}
