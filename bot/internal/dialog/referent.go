package dialog

import (
	"slices"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/parse"
)

// correctFor is how long a correction is about what was set, whatever has been delivered since.
const correctFor = 2 * time.Minute

// referent returns what was last spoken of or delivered in this room.
func (c *chat) referent(within time.Duration) (deliver.Subject, bool) {
	subject, at := c.State.It, c.State.ItAt
	settled := c.req.Continues || c.req.Action == parse.Change && subject != nil && c.heard.At.Sub(at) < correctFor
	last, ok := c.lastDelivery(func(item) bool { return true })
	if ok && last.In(c.room) && last.Ended.After(at) && (!settled || subject == nil || subject.ID == last.Firing.ID) {
		subject, at = new(last.Subject()), last.Ended
	}
	if subject == nil || c.heard.At.Sub(at) > within {
		return deliver.Subject{}, false
	}
	return *subject, true
}

// it is the referent as it now stands.
func (c *chat) it(within time.Duration) (item, bool) {
	subject, spoken := c.referent(within)
	if !spoken {
		return item{}, false
	}
	return c.find(subject)
}

// lastDelivery returns the newest reminder to the speaker that fits. One that has
// just come in this room goes before those of other rooms.
func (c *chat) lastDelivery(fits func(item) bool) (deliver.Delivery, bool) {
	seen := c.seenDeliveries(fits)
	if len(seen) == 0 {
		return deliver.Delivery{}, false
	}
	return seen[max(slices.IndexFunc(seen, c.justCameHere), 0)], true
}

func (c *chat) justCameHere(d deliver.Delivery) bool {
	return d.In(c.room) && c.heard.At.Sub(d.Ended) <= justNow
}

// seenDeliveries returns the reminders to the speaker that they could have seen when they wrote, newest first.
func (c *chat) seenDeliveries(fits func(item) bool) (seen []deliver.Delivery) {
	for _, d := range c.world.Deliveries() {
		it := item{Entry: entryOf(d), owner: d.Firing.Owner}
		if d.InTalk() && !d.Ended.After(c.heard.At.Add(timestampSlack)) && it.addresses(c.speaker) && fits(it) {
			seen = append(seen, d)
		}
	}
	slices.SortStableFunc(seen, func(a, b deliver.Delivery) int { return b.Ended.Compare(a.Ended) })
	return seen
}

// timestampSlack covers that a message's time is in whole seconds.
const timestampSlack = 2 * time.Second
