// Package dialog decides what the bot does about a message. Decide is a pure
// function of the interpreted message, the open question and a snapshot. It
// returns effects and a reply in no language yet; package turn carries them out.
package dialog

import (
	"cmp"
	"slices"
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/wording"
	"tickler/scheduler"
)

// chat is a decision in the making.
type chat struct {
	Decision
	world   Snapshot
	message Message
	speaker scheduler.Owner
	// misses counts the messages in a row before this one that were not understood.
	misses int
	// settings are the speaker's, as they will be after this message.
	settings scheduler.Settings
	// replacedSettings are the old values of those that a command has changed.
	replacedSettings *scheduler.Settings
	// changes are those that the requests ask for.
	changes []ownedChange
	// takenBack is what edited requests did at first.
	takenBack []takenBack
	// queue are the requests that wait behind the open question.
	queue []Held

	// The request that is being carried out, which may be an earlier message's.
	held Held
	req  intent.Request
	// asked is the question that the message has answered, if it was for a detail.
	asked intent.Question
}

// Decide works out the response to a message.
func Decide(m Message, state State, world Snapshot) Decision {
	m, state.Pending = world.withNames(m, state.Pending)
	c := &chat{
		Decision: Decision{State: state, Person: world.Person, Voice: world.Person.Voice(world.Settings, world.Now)},
		world:    world, message: m, speaker: scheduler.Owner(m.User), settings: world.Settings, held: Held{Said: []Message{m}},
	}
	m = c.withQuestionIfDone(m)
	c.message, c.held = m, Held{Said: []Message{m}}
	c.State.Handled, c.misses = state.withReceipt(m), state.Misses
	if m.Attachment {
		c.say(wording.If(m.Addressed, wording.OnlyText))
		return c.conclude()
	}
	if m.Reaction {
		c.acknowledge()
		return c.conclude()
	}
	c.takeQueue()
	lapsed := c.closeLapsedQuestion()
	c.noteStart()
	c.State.Misses, c.State.CalendarStarted = 0, time.Time{}

	// A message is the first of these that fits.
	switch {
	case m.Edit != 0:
		c.followEdit(state.latest())
	case m.RepliesToReminder() && !m.Addressed && m.Meaning.Draft.Action != intent.Done && m.Meaning.Draft.Action != intent.Snooze:
		// People are talking to each other in a thread on the reminder.
	case m.RepliesToReminder(): // about that reminder, whatever is pending
		c.held.FollowUp = c.isSureFollowUp()
		c.carryOutHeld(c.held)
	case c.stopsCalendar(state.CalendarStarted):
	case c.followsHeld():
	case isWhole(m) && !c.answersRegion(), c.isSureFollowUp(): // a new request or command
		c.takeAsNew()
	case c.takeAsAnswer():
	case lapsed.Kind == AskedToConfirm && m.Meaning.Draft.Remark == intent.Yes:
		c.say(wording.YesTooLate)
	default: // a follow-up to the last confirmation, a request with no verb, or a remark
		c.takeAsNew()
	}
	c.replaceOutdated()
	c.advanceQueue()
	if state.Pending.leavesUnset() && !c.State.Pending.leavesUnset() {
		c.Answered = true
	}
	return c.conclude()
}

// isWhole says that a message has its own verb and subject, addressee or quoted
// message, and so answers no question.
func isWhole(m Message) bool {
	switch d := m.Meaning.Draft; d.Action {
	case "":
		return len(m.Meaning.Parts) > 0 || d.For.HasOthers() || d.HasVerb && (d.Title != "" || m.Quote != nil)
	case intent.Other:
		return false
	case intent.Cancel, intent.Undo: // these may give up the request that is being asked about
		return !d.Ref.IsBare()
	default:
		return !d.IsCorrection()
	}
}

// takeAsNew takes the message by itself. In a group, that needs it to be addressed to the bot.
func (c *chat) takeAsNew() {
	if !c.message.Addressed {
		return
	}
	alone := Held{Said: []Message{c.message}}
	req := c.threadOf(alone).Request()
	if c.releaseIfZoneIsKnown() && (req.Action == intent.List || req.Action == intent.Other) {
		return // the confirmations are the answer
	}
	if !c.takeAsFollowUp(req) {
		c.closeQuestionFor(req)
		c.carryOut(alone, req)
	}
}

func (c *chat) carryOutHeld(h Held) { c.carryOut(h, c.threadOf(h).Request()) }

func (c *chat) threadOf(h Held) intent.Thread {
	first := h.request().Meaning
	if h.FollowUp {
		drops := first.Draft.Drops
		if first.Draft = first.FollowUp.Draft; drops {
			first.Draft.Action = intent.Undo
		}
		first.Draft.Ref.Context = first.FollowUp.Words
	}
	first.Draft.Leftover = cmp.Or(first.Draft.Them, c.otherPerson(first.Draft), first.Draft.Leftover)
	first.Draft.Language = cmp.Or(h.Language, first.Draft.Language)
	thread := intent.NewThread(first, intent.Context{DefaultTime: c.settings.DefaultTime, Holidays: c.settings.Holidays, Start: c.State.Start, TheirZone: c.theirZone(h)})
	if h.isPart() && h.Part > 1 && h.parts()[h.Part-1].Follows {
		thread = thread.After(c.threadOf(h.forPart(h.Part - 1)))
	}
	for _, answer := range h.Said[1:] {
		if answer.Part == h.Part {
			thread, _ = thread.Answer(answer.Meaning)
		}
	}
	return thread
}

// carryOut acts on a request, and then on those of its message that have waited behind it.
func (c *chat) carryOut(h Held, req intent.Request) {
	if c.carryOutOne(h, req); len(h.Later) > 0 && !c.isWaiting(h) {
		c.Parts = append(c.Parts, req)
		c.showChanges(c.changes)
		c.carryOutParts(h, h.Later)
	}
}

// carryOutOne acts on a request, unless the speaker lacks the right to what that would change.
func (c *chat) carryOutOne(h Held, req intent.Request) {
	c.held, c.req, c.Request = h, req, req
	c.adoptStyle(req)
	c.remembered(func() {
		switch {
		case c.mayBeAboutAnother():
		case c.settings.Zone == "" && (req.NeedsZone || c.partsNeedZone()):
			c.holdForZone()
		case h.isSeveral():
			c.carryOutParts(h, h.numbers())
		default:
			c.act()
			c.keepRegion()
		}
	})
}

func (c *chat) act() {
	switch c.req.Action {
	case intent.Remind, intent.Schedule:
		c.set()
	case intent.Notify:
		c.alert()
	case intent.Task:
		c.addTask()
	case intent.Ask:
		c.askForRest()
	case intent.Settings:
		c.changeSettings()
	case intent.History:
		c.history()
	case intent.File:
		c.ShowFolder = true
		c.tellPrivately(nil)
	case intent.Help:
		c.say(wording.Help)
	case intent.Other:
		c.remark()
	default:
		if !c.manageListedRuns() {
			c.manage()
		}
	}
}

// manage carries out the commands that work on what is in the file.
func (c *chat) manage() {
	if err := c.world.LoadErr; err != nil {
		c.say(wording.CannotRead(wording.Cause(err)))
		return
	}
	map[intent.Action]func(){
		intent.List: c.list, intent.Cancel: c.cancel, intent.Change: c.change, intent.Snooze: c.snooze,
		intent.Done: c.done, intent.Skip: c.skip, intent.Pause: c.pause, intent.Resume: c.resume, intent.Undo: c.undo,
	}[c.req.Action]()
}

// adoptStyle follows the language of a request, and its clock if that is the first that the speaker writes.
func (c *chat) adoptStyle(req intent.Request) {
	p := &c.Person
	if p.TwelveHour && p.ClockLanguage == "" { // from before that was stored
		p.ClockLanguage = p.Language
	}
	c.Voice.Language, p.Language = cmp.Or(req.Language, c.Voice.Language), cmp.Or(req.Language, p.Language)
	if p.ClockLanguage == "" && (req.TwelveHour || req.TwentyFourHour) {
		p.TwelveHour, p.ClockLanguage = req.TwelveHour, c.Voice.Language
	}
	c.Voice.TwelveHour = p.usesTwelveHours(c.settings, c.Voice.Language)
}

// say adds lines to the reply.
func (c *chat) say(lines ...wording.Text) {
	c.Reply = append(c.Reply, slices.DeleteFunc(lines, func(t wording.Text) bool { return t == nil })...)
}

// tellPrivately keeps a text out of a group.
func (c *chat) tellPrivately(text wording.Text) {
	if c.world.InGroup() {
		c.Private, text = text, wording.AnsweredPrivately
	}
	c.say(text)
}
