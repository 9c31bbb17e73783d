package dialog

import (
	"strings"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/when"
	"tickler/bot/internal/wording"
)

// askForRest puts the question without which nothing can be set.
func (c *chat) askForRest() {
	if _, ok := c.addressees(); ok {
		c.ask(*c.req.Question, c.held.Target)
	}
}

// ask asks for a detail of the request, which may be about something that exists.
func (c *chat) ask(q intent.Question, target *deliver.Subject) {
	startsOver := q.Reason == when.Several || q.Reason == when.TooLong // their answer is a new request
	if startsOver || c.open(Pending{Kind: AskedForDetail, Held: []Held{{c.held.Said, target}}, Question: q}) {
		c.say(wording.Question(q))
	}
}

// askAbout asks for the rest of an item's new time.
func (c *chat) askAbout(it item, q intent.Question) {
	c.refer(it.subject())
	c.ask(q, new(it.asFound()))
}

func (c *chat) askWhich(candidates []item) {
	c.open(Pending{Kind: AskedWhich, Held: []Held{c.held}})
	c.say(wording.Which, c.numberedList(candidates))
}

// askToCancel keeps items for a yes.
func (c *chat) askToCancel(question wording.Text, items []item) {
	p := Pending{Kind: AskedToConfirm, Held: []Held{c.held}}
	for _, it := range items {
		p.ToCancel = append(p.ToCancel, it.subject())
	}
	c.open(p)
	c.say(question)
}

func (c *chat) remark() {
	switch c.req.Remark {
	case intent.Thanks, intent.Yes, intent.No:
		c.Nod = true
	case intent.Greeting:
		c.say(wording.Hello)
	case intent.StartNamed:
		c.say(wording.StartNoted)
	default:
		c.apologize()
	}
}

// apologize offers what would have been understood at this point.
func (c *chat) apologize() {
	switch m, p := c.message, c.State.Pending; {
	case m.RepliesToReminder():
		c.say(wording.DoneOrSnooze)
	case p.Kind == AskedForDetail && p.leavesUnset():
		c.repeatQuestion(wording.NotAnAnswer(wording.Question(p.Question)))
	case m.Meaning.Zone != "" && len(strings.Fields(m.Text)) <= 3:
		c.say(wording.MeantAsZone(wording.Title(m.Text)))
	default:
		c.say(wording.NotUnderstood)
		if last, ok := c.lastDelivery(anyItem); ok && c.justCameHere(last) {
			c.say(wording.DoneOrSnooze)
		}
	}
}
