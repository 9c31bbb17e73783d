package dialog

import (
	"slices"
	"strings"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/when"
	"tickler/bot/internal/wording"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// askForRest puts the question without which nothing can be set.
func (c *chat) askForRest() {
	q := *c.req.Question
	switch job := (scheduler.Job{Text: c.req.Title, Schedule: c.req.Schedule}); {
	case c.req.Mode != "" && !c.address(&job):
	case q.Reason != when.Leftover:
		c.ask(q, c.held.Target)
	case c.req.Mode == "": // a command
		c.say(wording.LeftoverInCommand(wording.Title(q.Words)))
	default:
		c.open(Pending{Kind: AskedForDetail, Held: []Held{c.held}, Question: q})
		c.say(c.setAnyway(q, job))
	}
}

// setAnyway quotes the leftover words, and shows what would be set in spite of them.
func (c *chat) setAnyway(q intent.Question, job scheduler.Job) wording.Text {
	if job.Schedule.Equal(rule.Schedule{}) || c.held.isPart() { // the other parts may be set
		return wording.Question(q)
	}
	words, title := wording.Title(q.Words), wording.Title(job.Text)
	at := c.when(c.withJob(c.restarted(item{owner: c.speaker}), job))
	switch whom := c.whom(job); {
	case whom.AreOthers():
		return wording.SetAnywayForOthers(whom, words, at, title)
	case q.Words == c.otherPerson(c.held.request().Meaning.Draft):
		return wording.AskForYou(words, at, title)
	}
	return wording.SetAnyway(words, at, title)
}

// confirmed reports whether the request has had a yes to a question, and else asks it.
func (c *chat) confirmed(question wording.Message) bool {
	h := c.held
	if slices.Contains(h.Agreed, question.ID) {
		return true
	}
	h.Agreed = append(slices.Clone(h.Agreed), question.ID)
	c.open(Pending{Kind: AskedToConfirm, Held: []Held{h}})
	c.say(question)
	return false
}

// ask asks for a detail of the request, which may be about something that exists.
func (c *chat) ask(q intent.Question, target *deliver.Subject) {
	startsOver := q.Reason == when.Several || q.Reason == when.LateWarning || q.Reason == when.TooLong || q.Reason == when.TooMany // their answer is a new request
	h := c.held
	if h.Target = target; startsOver || c.open(Pending{Kind: AskedForDetail, Held: []Held{h}, Question: q}) {
		c.say(wording.Spaced(wording.Question(q), wording.If(c.asked.Reason == q.Reason && c.asked.About == q.About, wording.ExampleAnswer(q))))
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
	case intent.Yes:
		if p := c.State.Pending; p.Kind == AskedForDetail && p.leavesUnset() && !c.message.RepliesToReminder() {
			c.apologize() // a nod would say that the request is set
		} else {
			c.Nod = true
		}
	case intent.Thanks, intent.No:
		c.Nod = true
	case intent.Greeting:
		c.say(wording.Hello)
	case intent.Feature:
		c.say(wording.NoSuchFeature)
	case intent.QuietHours:
		c.say(wording.NoQuietHours)
	case intent.WhichDate:
		c.tellDate()
	case intent.StartNamed:
		c.say(wording.StartNoted)
	default:
		if !c.askIfDone() {
			c.apologize()
		}
	}
}

// apologize offers the likeliest thing that was meant, and never the same twice in a row.
func (c *chat) apologize() {
	m, p, words := c.message, c.State.Pending, c.message.Meaning.FollowUp.Words
	c.State.Misses = c.misses + 1
	like, _ := mentioned(c.visible(), words)
	last, delivered := c.lastDelivery(anyItem)
	switch {
	case m.RepliesToReminder():
		c.say(wording.DoneOrSnooze)
	case p.Kind == AskedForDetail && p.leavesUnset():
		c.repeatQuestion(wording.NotAnAnswer(wording.Spaced(wording.Question(p.Question), wording.ExampleAnswer(p.Question))))
	case m.Meaning.Zone != "" && len(strings.Fields(m.Text)) <= 3:
		c.say(wording.MeantAsZone(wording.Title(m.Text)))
	case c.misses%2 == 1:
		c.say(wording.StillNotUnderstood, wording.Help)
	case len(like) == 1:
		c.refer(like[0].subject())
		c.say(wording.MaybeAbout(c.line(like[0])))
	case delivered && c.justCameHere(last):
		c.say(wording.NotUnderstood, wording.DoneOrSnooze)
	case c.req.Remark == intent.Foreign:
		c.say(wording.WhichLanguages(wording.LanguageNames()))
	case words.HasSpecific() && m.Meaning.Draft.Title != "" && len(words.Words) <= maxOffered:
		c.say(wording.MaybeRequest(wording.Title(m.Meaning.Draft.Title)))
	default:
		c.say(wording.NotUnderstood)
	}
}

// maxOffered is the most words that are offered back as a subject.
const maxOffered = 6
