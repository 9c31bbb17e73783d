package dialog

import (
	"strings"

	"tickler/bot/internal/parse"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
)

// askFirst puts the question without which nothing can be set.
func (c *chat) askFirst() {
	if _, ok := c.addressees(); !ok {
		c.State.Memory = parse.Memory{}
		return
	}
	c.ask(*c.req.Question)
}

func (c *chat) ask(q parse.Question) {
	c.State.Question = nextcloud.Escape(c.voice.Question(q))
	c.add(c.State.Question)
	c.asked, c.State.Quote = true, c.heard.Quote
	// Anything could pass for a title, so in a group that must be said to the bot.
	c.State.Expecting = q.About == parse.MissingTime
}

// unset reports whether a request is waiting for an answer.
func (c *chat) unset() bool { return c.State.Memory.Waiting() || len(c.State.AwaitingZone) > 0 }

// mournOpenRequest says so when a new request ends the question of one that is still unset.
func (c *chat) mournOpenRequest() {
	open := c.State.Memory
	if open.Waiting() && !c.req.Continues && c.req.Action != parse.Other && !c.dropsRequest() &&
		c.heard.At.Sub(open.Said[0].At) < questionLife {
		c.say(wording.LeftUnset, c.voice.Title(open.Said[0].Text))
	}
}

// dropsRequest reports whether the message is a "cancel" or "undo" of what the bot is asking about.
func (c *chat) dropsRequest() bool {
	return (c.req.Action == parse.Cancel || c.req.Action == parse.Undo) && c.unnamed() && (c.before.Waiting() || len(c.State.AwaitingZone) > 0)
}

func (c *chat) remark() {
	switch c.req.Remark {
	case parse.Thanks, parse.Yes:
		c.Turn.Nod = true
	case parse.No:
		if c.before.Waiting() {
			c.say(wording.Dropped)
		} else {
			c.Turn.Nod = true
		}
	case parse.Greeting:
		c.say(wording.Hello)
	case parse.StartNamed:
		c.say(wording.StartNoted)
	default:
		c.apologize()
	}
}

// apologize offers what would have been understood at this point.
func (c *chat) apologize() {
	_, isPlace := parse.FindZone(c.heard.Text, c.heard.At)
	switch {
	case c.State.Memory.Waiting():
		c.say(wording.NotAnAnswer, c.State.Question)
		c.State.Expecting = true
	case c.heard.About != nil && c.heard.About.Fired != nil:
		c.say(wording.DoneOrSnooze)
	case isPlace && len(strings.Fields(c.heard.Text)) <= 3:
		c.say(wording.MeantAsZone, c.voice.Title(c.heard.Text))
	default:
		c.say(wording.NotUnderstood)
		if last, ok := c.lastDelivery(func(item) bool { return true }); ok && c.justCameHere(last) {
			c.say(wording.DoneOrSnooze)
		}
	}
}
