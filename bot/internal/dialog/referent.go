package dialog

import (
	"slices"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/intent"
	"tickler/scheduler"
)

const (
	// itLife is how long "it" means something; justNow, how long it goes without saying.
	itLife  = 24 * time.Hour
	justNow = 30 * time.Minute
	// correctFor is how long a correction is about what was set, whatever has been delivered since.
	correctFor = 2 * time.Minute
	// timestampSlack covers that a message's time is in whole seconds.
	timestampSlack = 2 * time.Second
)

// referent returns what was last spoken of or delivered in this room.
func (c *chat) referent(within time.Duration) (deliver.Subject, bool) {
	subject, at, now := c.State.It, c.State.ItAt, c.held.at()
	corrects := subject != nil && c.req.Action == intent.Change && now.Sub(at) < correctFor
	last, ok := c.lastDelivery(anyItem)
	if ok && last.In(c.world.Room) && last.Ended.After(at) && (!corrects || subject.ID == last.Firing.ID) {
		subject, at = new(last.Subject()), last.Ended
	}
	if subject == nil || now.Sub(at) > within {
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
	seen := slices.DeleteFunc(c.deliveriesToSpeaker(), func(d deliver.Delivery) bool { return !fits(asDelivered(d)) })
	if len(seen) == 0 {
		return deliver.Delivery{}, false
	}
	return seen[max(slices.IndexFunc(seen, c.justCameHere), 0)], true
}

func (c *chat) justCameHere(d deliver.Delivery) bool {
	return d.In(c.world.Room) && c.held.at().Sub(d.Ended) <= justNow
}

// deliveriesToSpeaker returns those that the speaker could have seen when they wrote, newest first.
func (c *chat) deliveriesToSpeaker() (seen []deliver.Delivery) {
	for _, d := range c.world.Deliveries {
		if d.InTalk() && !d.Ended.After(c.held.at().Add(timestampSlack)) && asDelivered(d).addresses(c.speaker) &&
			(d.To == "" || scheduler.Owner(d.To) == c.speaker) {
			seen = append(seen, d)
		}
	}
	slices.SortStableFunc(seen, func(a, b deliver.Delivery) int { return b.Ended.Compare(a.Ended) })
	return seen
}

func asDelivered(d deliver.Delivery) item { return asFired(d.Firing) }

func asFired(f scheduler.Firing) item {
	return item{Entry: scheduler.Entry{ID: f.ID, Job: f.Job}, owner: f.Owner}
}

// waitsForDone looks a delivered reminder up as it now stands.
func (c *chat) waitsForDone(delivered item) bool {
	it, _ := c.find(delivered.subject())
	return it.waits()
}
