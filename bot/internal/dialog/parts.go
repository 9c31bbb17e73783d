package dialog

import (
	"slices"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/wording"
)

// A message with several requests is one decision, and so one write, one reply and
// one undo. Its unclear parts are asked about one at a time.

func (h Held) parts() []intent.Part { return h.Said[0].Meaning.Parts }

// isSeveral says that it stands for all the requests of a message; isPart, for one of them.
func (h Held) isSeveral() bool { return h.Part == 0 && !h.FollowUp && len(h.parts()) > 0 }
func (h Held) isPart() bool    { return h.Part > 0 && h.Part <= len(h.parts()) }

func (h Held) forPart(number int) Held { return Held{Said: h.Said, Chosen: h.Chosen, Part: number} }

func (h Held) numbers() (all []int) {
	for i := range h.parts() {
		all = append(all, i+1)
	}
	return all
}

func (c *chat) partsNeedZone() bool {
	return c.held.isSeveral() && slices.ContainsFunc(c.held.numbers(), func(n int) bool { return c.threadOf(c.held.forPart(n)).Request().NeedsZone })
}

// carryOutParts acts on the parts that need no question, and then asks about the first that does.
func (c *chat) carryOutParts(h Held, numbers []int) {
	var unclear []int
	for _, n := range numbers {
		part := h.forPart(n)
		if !part.isPart() { // a newer grammar reads the message otherwise
			continue
		}
		text, req, before := wording.Title(part.request().Text), c.threadOf(part).Request(), *c
		if h.parts()[n-1].Ticked {
			c.say(wording.LeftOutTicked(text))
			continue
		}
		if c.carryOutOne(part, req); c.isWaiting(part) {
			*c, unclear = before, append(unclear, n)
		} else if len(c.changes)+len(c.Tasks) == len(before.changes)+len(before.Tasks) && c.Alert == before.Alert {
			c.Reply = slices.Insert(c.Reply, len(before.Reply), wording.Text(wording.AboutPart(text)))
		}
		c.Parts = append(c.Parts, req)
		c.showChanges(c.changes[len(before.changes):])
	}
	if len(unclear) > 0 {
		part := h.forPart(unclear[0])
		part.Later, c.asked = unclear[1:], intent.Question{}
		c.say(wording.PartNotSet(wording.Title(part.request().Text)))
		c.carryOutOne(part, c.threadOf(part).Request())
		c.say(wording.If(len(part.Later) > 0, wording.MorePartsWait(wording.Count(len(part.Later)))))
	}
}

// isWaiting reports whether the pending question is about a part.
func (c *chat) isWaiting(part Held) bool {
	return slices.ContainsFunc(c.State.Pending.Held, func(h Held) bool { return h.Part == part.Part && h.Said[0].ID == part.Said[0].ID })
}

// giveUpPart takes a no as being for the part that is asked about, and "never mind"
// for all that wait. "Undo" is left to take back those that were set.
func (c *chat) giveUpPart(h Held) bool {
	d := c.message.Meaning.Draft
	if r := c.world.LastRecord; d.Action == intent.Undo && r != nil && !r.At.Before(h.Said[0].At) {
		return false
	}
	c.closeQuestion()
	c.Request, c.Fit = d.Request, intent.OnlyAnswer
	if d.Remark == intent.No && !d.Drops {
		c.sayOfEach(h.forPart(h.Part), wording.PartDropped)
		c.carryOutParts(h, h.Later)
	} else {
		c.sayOfEach(h, wording.PartDropped)
	}
	return true
}

// sayOfEach says a sentence about a request, and about each that waits behind it.
func (c *chat) sayOfEach(h Held, sentence func(request wording.Text) wording.Message) {
	for _, n := range append([]int{h.Part}, h.Later...) {
		c.say(sentence(wording.Title(h.forPart(n).request().Text)))
	}
}
