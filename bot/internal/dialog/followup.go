package dialog

import (
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/wording"
)

// followUpLife is how long after a confirmation a message that names nothing is about it.
const followUpLife = 10 * time.Minute

// takeAsFollowUp reports whether a message with no reminding verb is about a
// reminder that exists, and then acts on that. asNew is what else it would be.
func (c *chat) takeAsFollowUp(asNew intent.Request) bool {
	f, d := c.message.Meaning.FollowUp, c.message.Meaning.Draft
	h := Held{Said: []Message{c.message}, FollowUp: true}
	req := c.threadOf(h).Request()
	if d.Drops {
		f.Draft.Action = intent.Undo
	}
	last, recent := c.justConfirmed()
	switch named := c.namedByFollowUp(); {
	case f.Draft.Action == "", c.isWholeDespiteAlso(asNew), f.MayBeChore && !c.namesInFull(f.Draft.Ref):
		return false
	case d.Action == intent.Snooze && (!recent || !last.repeats() || c.deliveredSince(c.State.ItAt)): // "3 more days"
		return false
	case f.Draft.Action == intent.Undo:
		if !c.justChanged() || len(named) > 0 && !among(named, last) {
			return false
		}
		req = intent.Request{Action: intent.Undo, Language: d.Language, When: f.Draft.When}
	case f.Draft.Action == intent.Other, len(named) > 0:
	case recent && !f.Draft.AfterRun && namesNothing(f.Draft.Ref) && f.Draft.Action != intent.List:
		h.Target = new(last.subject())
	case !c.cannotBeNew(req, asNew):
		return false
	}
	c.closeQuestionFor(req)
	c.carryOut(h, req)
	return true
}

// isWholeDespiteAlso is for "also remind me at 5 to call Ann".
func (c *chat) isWholeDespiteAlso(asNew intent.Request) bool {
	m := c.message.Meaning
	isComplete := asNew.Action != intent.Ask && asNew.Action != intent.Task
	return isComplete && m.Draft.HasVerb && m.FollowUp.Draft.Adds && m.FollowUp.Words.HasSpecific()
}

// namesInFull says that a reference has words of a title, and no others of its own.
func (c *chat) namesInFull(ref intent.Reference) bool {
	named, how := mentioned(c.visible(), ref.Name)
	return named != nil && !how.Lacks
}

// cannotBeNew says that a follow-up which names nothing that exists is still no new request or remark.
func (c *chat) cannotBeNew(req, asNew intent.Request) bool {
	switch m := c.message.Meaning; {
	case !m.FollowUp.Sure:
		return false
	case m.FollowUp.Chore && (asNew.Action == intent.Remind || asNew.Action == intent.Schedule): // "order pizza at 6, no onions"
		return false
	case req.Action == intent.List:
		return asNew.Action != intent.Other
	default:
		return !m.Draft.HasVerb && (asNew.Action != intent.Other || !req.When.IsZero())
	}
}

func namesNothing(ref intent.Reference) bool { return !ref.Name.HasSpecific() && len(ref.Numbers) == 0 }

// justChanged says that what the bot has just confirmed was a change that can be undone.
func (c *chat) justChanged() bool {
	_, recent := c.justConfirmed()
	record := c.world.LastRecord
	return recent && record != nil && c.message.At.Sub(record.At) <= followUpLife
}

// isSureFollowUp says that the message is as good as a command: "no warfarin tonight".
func (c *chat) isSureFollowUp() bool {
	return c.message.Meaning.FollowUp.Sure && len(c.namedByFollowUp()) > 0
}

// namedByFollowUp returns the reminders that a message's words mention.
func (c *chat) namedByFollowUp() []item {
	f := c.message.Meaning.FollowUp
	if f.Draft.Action == "" {
		return nil
	}
	if f.Draft.Action == intent.Done && f.Draft.Ref.Name.HasSpecific() {
		if it, came := c.justArrived(f.Draft.Ref); came {
			return []item{it} // it may have left the file
		}
	}
	if f.Draft.AfterRun {
		return nil
	}
	named, _ := mentioned(c.visible(), f.Draft.Ref.Name, f.Words)
	return named
}

// justConfirmed returns what the bot has lately spoken of in this room. It may be gone by now.
func (c *chat) justConfirmed() (item, bool) {
	if c.State.It == nil || c.message.At.Sub(c.State.ItAt) > followUpLife {
		return item{}, false
	}
	it, _ := c.find(*c.State.It)
	it.owner, it.ID = c.State.It.Owner, c.State.It.ID
	return it, true
}

func setsSomething(req intent.Request) bool {
	return req.Action == intent.Remind || req.Action == intent.Schedule || req.Action == intent.Ask
}

// mayBeAboutAnother asks before a message with no reminding verb sets a second
// reminder like one that exists, or one with no subject right after a confirmation.
// It catches the corrections whose wording no rule knows.
func (c *chat) mayBeAboutAnother() bool {
	first := c.held.request()
	if !isBare(first) || !setsSomething(c.req) || c.held.FollowUp || len(c.held.Said) > 1 {
		return false
	}
	like, how := mentioned(c.visible(), first.Meaning.FollowUp.Words)
	if last, recent := c.justConfirmed(); recent && last.Job.Text != "" && c.mayCorrect(first.Meaning) {
		like, how = []item{last}, intent.Mention{}
	}
	if like == nil || how.Rival || how.Lacks && first.Meaning.FollowUp.Chore {
		return false
	}
	c.refer(like[0].subject())
	return !c.confirmed(wording.AskSecond(c.line(like[0]), wording.Title(first.Text)))
}

// isBare says that nothing but a time makes a message a request.
func isBare(m Message) bool {
	d := m.Meaning.Draft
	return d.Action == "" && !d.HasIntent && d.Mode != intent.ModeExecute && m.Quote == nil
}

// mayCorrect says that a message is talk, or has no subject of its own.
func (c *chat) mayCorrect(m intent.Message) bool {
	f := m.FollowUp
	return f.Talks || !f.Words.HasSpecific() && (m.Draft.Title == "" || f.MayBeChore || !c.req.When.Repeats())
}
