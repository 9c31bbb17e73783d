package dialog

import (
	"slices"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/rooms"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
)

// readdress changes whom a reminder is for: "add Priya to it", "I meant Amélie, not Jonas".
func (c *chat) readdress(it item) {
	audience := c.req.For
	onlySpeaker := len(audience.Names)+len(audience.Without) == 0 && !audience.Everyone && !audience.Instead
	g, inGroup := c.groupOf(it)
	switch {
	case c.inFile([]item{it}) == nil:
	case onlySpeaker && audience.WithoutSpeaker && c.canLeave(it) && (!c.isOwn(it) || isForEveryone(it)):
		c.leave(it)
	case onlySpeaker && audience.Speaker && c.hasLeft(it):
		c.rejoin(it)
	case !c.mayChange(it.owner):
		c.say(wording.NotYours(c.nameOf(string(it.owner))))
	case inGroup:
		c.changeAddressees(it, g)
	case audience.Everyone, c.world.InGroup(), c.roomOf(it) != "" && c.roomOf(it) != c.world.Room.Token:
		c.say(wording.CannotReaddress)
	default:
		c.changeAddressees(it, c.here())
	}
}

func isForEveryone(it item) bool { return slices.Contains(it.Job.Addressees, deliver.Everyone) }

func (c *chat) changeAddressees(it item, g rooms.Group) {
	kept, ok := c.keptAddressees(it, g)
	if !ok {
		return
	}
	added, ok := c.addresseesIn(g, c.req.For)
	if !ok {
		return
	}
	for _, id := range added {
		kept = withID(kept, id)
	}
	if slices.Contains(kept, deliver.Everyone) {
		kept = []string{deliver.Everyone}
	}
	job := it.Job
	switch c.setAddressees(&job, it.owner, g, kept); {
	case len(kept) == 0:
		c.askToCancel(wording.AskCancelForNobody(c.line(it)), []item{it})
	case job.Equal(it.Job):
		c.refer(it.subject())
		c.say(wording.Unchanged(c.line(it)))
	default:
		it = c.replace(it, job)
		c.say(wording.Changed(c.line(it)), c.theirTimes(it))
	}
}

// keptAddressees returns those whom the request does not take off.
func (c *chat) keptAddressees(it item, g rooms.Group) (kept []string, ok bool) {
	audience := c.req.For
	switch kept = it.Job.Addressees; {
	case len(audience.Without) == 0 && !audience.WithoutSpeaker && audience.Instead:
		return nil, true
	case len(kept) == 0:
		kept = []string{string(it.owner)}
	case isForEveryone(it) && (len(audience.Without) > 0 || audience.WithoutSpeaker):
		kept = c.world.everyoneIn(g)
	}
	present := make([]nextcloud.Participant, len(kept))
	for i, id := range kept {
		present[i] = nextcloud.Participant{User: nextcloud.UserID(id), DisplayName: c.displayName(id)}
	}
	for _, name := range audience.Without {
		id, ok := c.idOf(name, present, wording.NotAnAddressee(c.nameOf(name), c.line(it)))
		if !ok {
			return nil, false
		}
		kept = only(kept, func(other string) bool { return other != id })
	}
	return only(kept, func(id string) bool { return !audience.WithoutSpeaker || id != string(c.speaker) }), true
}
