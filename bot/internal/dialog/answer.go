package dialog

import (
	"strings"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/wording"
)

// takeAsAnswer reports whether the message answers the pending question, and then acts on that.
func (c *chat) takeAsAnswer() bool {
	p := c.State.Pending
	if p.Kind == "" || c.isForSomethingElse(p) {
		return false
	}
	before := *c
	c.adoptStyle(c.threadOf(p.Held[0]).Request()) // an answer is in the language of its question
	answered := c.giveUp(p) || map[Kind]func(Pending) bool{
		AskedForDetail: c.answerDetail, AskedForZone: c.answerZone, AskedWhich: c.answerWhich, AskedToConfirm: c.answerConfirm,
		AskedToChoose: c.answerChoice,
	}[p.Kind](p)
	if !answered {
		*c = before
	}
	return answered
}

// isForSomethingElse says that a message replies to something other than the
// question, or is an "ok" that may be meant for a reminder that has come since.
func (c *chat) isForSomethingElse(p Pending) bool {
	switch m, d := c.message, c.message.Meaning.Draft; {
	case d.Agrees && d.Remark != intent.Yes && m.About == nil && c.deliveredSince(p.At):
		return true
	case p.Kind == AskedForZone, c.State.AskedInThreadOf(m):
		return false
	case m.Quote != nil:
		return !strings.Contains(m.Quote.Text, p.Held[0].request().Text)
	default:
		return m.About != nil && (p.About == nil || m.About.ID != p.About.ID || m.About.Task != p.About.Task)
	}
}

// giveUp takes "never mind" and its kin.
func (c *chat) giveUp(p Pending) bool {
	d := c.message.Meaning.Draft
	declines := d.Drops || d.Remark == intent.No && p.Kind != AskedForZone // there, "no" is to the zone that was offered
	takesBack := d.Action == intent.Undo || d.Action == intent.Cancel && p.leavesUnset()
	switch {
	case !declines && (!takesBack || p.Question.Optional || !c.message.Addressed):
		return false
	case p.Held[0].isPart() && p.leavesUnset():
		return c.giveUpPart(p.Held[0])
	case p.Question.Optional:
		c.Nod = true
	case p.leavesUnset():
		c.say(wording.Dropped)
	default:
		c.say(wording.NothingChanged)
	}
	c.closeQuestion()
	c.Request, c.Fit = d.Request, intent.OnlyAnswer
	return true
}

func (c *chat) answerDetail(p Pending) bool {
	thread, fit := c.threadOf(p.Held[0]).Answer(c.message.Meaning)
	if fit == intent.NoAnswer || fit != intent.OnlyAnswer && !c.message.Addressed {
		return false
	}
	c.closeQuestion()
	c.Fit, c.asked = fit, p.Question
	c.carryOut(p.Held[0].with(c.message), thread.Request())
	return true
}

func (c *chat) answerWhich(p Pending) bool {
	d := c.message.Meaning.Draft
	numbers := d.Ref.Numbers
	if d.Action == "" && d.When.IsZero() && c.message.Addressed {
		numbers = c.listedWith(c.message.Meaning.Answer.Name)
	}
	if len(numbers) == 0 || d.Action != "" && d.Action != intent.Other {
		return false
	}
	c.closeQuestion()
	req := c.threadOf(p.Held[0]).Request()
	req.Ref.Numbers, req.Ref.Name, req.Ref.Context, req.Ref.All = numbers, intent.Name{}, intent.Name{}, false
	c.carryOut(p.Held[0], req)
	return true
}

// listedWith returns the number of the one listed item that has a name.
func (c *chat) listedWith(name intent.Name) (numbers []int) {
	for i, s := range c.State.Listed {
		if it, ok := c.find(s); ok && name.Matches(it.text()) {
			numbers = append(numbers, i+1)
		}
	}
	if len(numbers) > 1 {
		return nil
	}
	return numbers
}

// answerConfirm takes only a plain yes to cancelling. "Ok" and "got it" may be meant for something else.
func (c *chat) answerConfirm(p Pending) bool {
	switch d := c.message.Meaning.Draft; {
	case d.Agrees && p.Edited:
		c.closeQuestion()
		c.replay(p.Held[0])
	case d.Agrees && p.ToCancel == nil:
		c.closeQuestion()
		c.carryOutHeld(p.Held[0])
	case d.Remark == intent.Yes:
		c.closeQuestion()
		c.held, c.req = p.Held[0], c.threadOf(p.Held[0]).Request()
		c.Request = d.Request
		c.guarded(func() { c.cancelConfirmed(p.ToCancel) })
	case d.Agrees && c.message.Addressed:
		c.Request = d.Request
		c.repeatQuestion(wording.YesOrNo)
	default:
		return false
	}
	return true
}

// repeatQuestion keeps the pending question open for the next message.
func (c *chat) repeatQuestion(text wording.Text) {
	c.say(text)
	c.State.Pending.JustAsked, c.About = true, c.State.Pending.About
}
