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
	if d.Drops {
		f.Draft.Action = intent.Undo
	}
	h := Held{Said: []Message{c.message}, FollowUp: true}
	req := c.threadOf(h).Request()
	last, recent := c.justConfirmed()
	switch named := c.namedByFollowUp(); {
	case f.Draft.Action == "":
		return false
	case d.HasVerb && f.Draft.Adds && f.Words.HasSpecific() && asNew.Action != intent.Ask && asNew.Action != intent.Task:
		return false // "also remind me at 5 to call Ann" is whole
	case f.Draft.Action == intent.Undo:
		if record := c.world.LastRecord; len(named) > 0 && (!recent || !among(named, last)) || !recent || record == nil || c.message.At.Sub(record.At) > followUpLife {
			return false
		}
		req = intent.Request{Action: intent.Undo, Language: d.Language}
	case f.Draft.Action == intent.Other, len(named) > 0:
	case recent && !f.Draft.Ref.Name.HasSpecific() && len(f.Draft.Ref.Numbers) == 0 && f.Draft.Action != intent.List:
		h.Target = new(last.subject())
	case !f.Sure, asNew.Action == intent.Other && (req.When.IsZero() || req.Action == intent.List), d.HasVerb && req.Action != intent.List:
		return false
	}
	c.closeQuestionFor(req)
	c.carryOut(h, req)
	return true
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
	named, _ := mentioned(c.visible(), f.Draft.Ref.Name, f.Words)
	return named
}

// mentioned returns the items that the first fitting name says the most about, and how well it fits.
func mentioned(items []item, names ...intent.Name) (best []item, how intent.Mention) {
	for _, name := range names {
		for _, it := range items {
			m := name.Mentions(it.text())
			if name.Matches(it.text()) {
				m = intent.Mention{Words: len(name.Words) + 1}
			}
			if m.Words > how.Words {
				best, how = nil, m
			}
			if m.Words > 0 && m.Words == how.Words {
				best = append(best, it)
			}
		}
		if best != nil {
			break
		}
	}
	return best, how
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
	words := first.Meaning.FollowUp.Words
	d := first.Meaning.Draft
	isBareRequest := d.Action == "" && !d.HasIntent && d.Mode != intent.ModeExecute && first.Quote == nil && setsSomething(c.req)
	if !isBareRequest || c.held.FollowUp || len(c.held.Said) > 1 {
		return false
	}
	like, how := mentioned(c.visible(), words)
	if last, recent := c.justConfirmed(); recent && last.text() != "" && last.task == "" && !words.HasSpecific() && (d.Title == "" || !d.When.Repeats()) {
		like, how = []item{last}, intent.Mention{}
	}
	if like == nil || how.Rival {
		return false
	}
	c.refer(like[0].subject())
	return !c.confirmed(wording.AskSecond(c.line(like[0]), wording.Title(first.Text)))
}
