package dialog

import (
	"cmp"
	"slices"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/wording"
	"tickler/scheduler"
)

// Requests wait for the zone, and so do the changes to them. Several may then need another
// answer. They are asked about one at a time, and are stored behind the one that is asked about.

// followsHeld reports whether the message changes a request that waits for the zone, and then holds it too.
func (c *chat) followsHeld() bool {
	m, p := c.message.Meaning, c.State.Pending
	if p.Kind != AskedForZone || c.settings.Zone != "" || !c.message.Addressed || m.Zone != "" ||
		m.Draft.IsCorrection() || m.Draft.HasVerb || m.Draft.Drops || m.Draft.Remark == intent.No || len(m.Parts) > 0 || c.completes(p.Held[len(p.Held)-1]) {
		return false
	}
	h, d := Held{Said: []Message{c.message}}, m.Draft
	if h.FollowUp = m.FollowUp.Draft.Action != ""; h.FollowUp {
		d = m.FollowUp.Draft
	}
	name := d.Ref.Name
	if h.FollowUp && !m.FollowUp.Sure && !name.HasSpecific() {
		name = m.FollowUp.Words
	}
	changes := d.Action == intent.Change || d.Action == intent.Skip || d.Action == intent.Pause
	if existing, _ := mentioned(c.visible(), name); !changes || existing != nil || d.Ref.All || len(d.Ref.Numbers) > 0 {
		return false
	}
	for _, earlier := range slices.Backward(p.Held) {
		how := name.Mentions(earlier.request().Text)
		if how.Words > 0 && !how.Lacks || !name.HasSpecific() && !m.FollowUp.MayBeChore {
			c.holdBehind(earlier, h)
			return true
		}
	}
	return false
}

// holdBehind keeps a change until the request that it is about has been set.
func (c *chat) holdBehind(earlier, change Held) {
	if p := &c.State.Pending; len(p.Held) < maxHeld {
		change.Follows = cmp.Or(earlier.Follows, earlier.Said[0].ID)
		p.Held = append(slices.Clip(p.Held), change)
		c.say(wording.ChangeAfterZone)
	} else {
		c.say(wording.ZoneFirst)
	}
	c.repeatZoneQuestion()
}

// takeQueue leaves the open question with its own request, for as long as a message is decided.
func (c *chat) takeQueue() {
	if p := &c.State.Pending; p.Kind != AskedForZone && len(p.Held) > 1 {
		c.queue = only(p.Held[1:], func(h Held) bool { return c.message.At.Sub(h.at()) <= questionLife })
		p.Held = p.Held[:1]
	}
}

// advanceQueue turns to the requests that wait, unless a question is still open.
func (c *chat) advanceQueue() {
	if len(c.queue) > 0 && !c.needsAnswer() {
		c.asked = intent.Question{}
		c.showChanges(c.changes)
		c.releaseAll(c.queue)
	}
	if p := &c.State.Pending; len(c.queue) > 0 {
		p.Held = slices.Concat(p.Held, c.queue)
	}
}

func (c *chat) needsAnswer() bool {
	return c.State.Pending.Kind != "" && !c.State.Pending.Question.Optional
}

// releaseAll carries out the requests that need no answer. The first that does goes last,
// so that the reply ends with its one question.
func (c *chat) releaseAll(held []Held) {
	var unclear []Held
	wasQueued := len(c.queue) > 0
	c.queue = nil
	for _, h := range held {
		before := *c
		if slices.ContainsFunc(unclear, func(u Held) bool { return u.Said[0].ID == h.Follows }) {
			unclear = append(unclear, h)
		} else if c.release(h); c.needsAnswer() && (len(held) > 1 || wasQueued) {
			*c, unclear = before, append(unclear, h)
		}
	}
	if len(unclear) == 0 {
		return
	}
	if first := unclear[0]; !first.isSeveral() { // that names its unclear part itself
		c.sayOfEach(first, wording.PartNotSet)
	}
	c.release(unclear[0])
	c.queue = unclear[1:]
}

func (c *chat) release(h Held) {
	if h.Follows != 0 {
		switch e, _ := c.State.exchangeWith(h.Follows); len(e.Changes) {
		case 0: // it must not change another reminder instead
			c.sayOfEach(h, wording.PartDropped)
			return
		case 1:
			h.Target = &deliver.Subject{Owner: c.speaker, ID: e.Changes[0].ID}
		default:
			if req := c.threadOf(h).Request(); namesNothing(req.Ref) {
				c.held, c.req = h, req
				c.askWhich(only(c.visible(), func(it item) bool {
					return slices.ContainsFunc(e.Changes, func(made scheduler.Change) bool { return made.ID == it.ID })
				}))
				return
			}
		}
	}
	made := len(c.changes)
	c.carryOutHeld(h)
	c.showChanges(c.changes[made:])
}
