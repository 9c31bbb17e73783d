package dialog

import (
	"fmt"
	"slices"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/parse"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// questionLife is how long a question can be answered, and "it" means something.
const questionLife = 24 * time.Hour

// Decision is a turn, with what is to be remembered after it.
type Decision struct {
	Turn   Turn
	State  State
	Person Person
}

// chat is a decision in the making.
type chat struct {
	Decision
	world    World
	room     nextcloud.Room
	speaker  scheduler.Owner
	settings scheduler.Settings
	voice    wording.Voice

	// The request that is being acted on, which may be an earlier message's.
	heard  Heard
	req    parse.Request
	before parse.Memory
	target *deliver.Subject
	asked  bool
	// forGood says that the turn cannot be undone.
	forGood bool
}

// Decide works out the response to a message.
func Decide(h Heard, state State, person Person, world World) Decision {
	room, speaker := world.Room(), scheduler.Owner(h.User)
	c := &chat{
		Decision: Decision{State: state, Person: person},
		world:    world, room: room, speaker: speaker, settings: world.Settings(), heard: h,
	}
	c.voice = person.Voice(c.settings, world.Now().In(world.Zone(speaker)))
	c.Turn = Turn{
		Key: TurnKey(room.Token, h.ID), User: h.User, Room: room.Token, Message: h.ID,
		Group: room.Type != nextcloud.OneToOne, At: h.At,
	}
	c.State.Handled = append(slices.Clone(state.Handled[max(len(state.Handled)-maxReceipts, 0):]), receiptOf(h))

	if h.Reaction {
		c.acknowledge()
		return c.Decision
	}
	wasUnset := c.unset()
	c.forgetOldQuestions()
	c.State.Expecting = false
	if !c.answerZone(h) && !c.answerChoice(h) {
		c.read(held{Heard: h, Memory: c.State.Memory})
	}
	c.conclude(wasUnset)
	return c.Decision
}

// TurnKey names the turn for a message.
func TurnKey(room nextcloud.RoomToken, id nextcloud.MessageID) string {
	return fmt.Sprintf("%s/%d", room, id)
}

// read acts on a message, now or after the question that it raised.
func (c *chat) read(m held, amend ...func(*parse.Request)) {
	req, memory := parse.Understand(m.Heard.Text, c.situation(m.Heard), m.Memory)
	if !m.Heard.Addressed && !req.Answers {
		return
	}
	for _, change := range amend {
		change(&req)
	}
	if req.Continues && m.Heard.Quote == nil {
		m.Heard.Quote = c.State.Quote
	}
	c.heard, c.req, c.before, c.target = m.Heard, req, m.Memory, m.Target
	c.adoptStyle()
	c.mournOpenRequest()
	c.State.Memory = memory
	if !req.Completes && req.Action != parse.Other {
		c.State.Quote, c.State.Untitled = nil, nil
	}
	c.State.AwaitingChoice, c.State.Doomed = nil, nil
	switch {
	case !req.NeedsZone || c.settings.Zone != "":
		c.act()
	case req.Action != parse.Change:
		c.askZone(m)
	default:
		if it, ok := c.toChange(); ok {
			m.Target = new(it.subject())
			if it.gone {
				m.Target = nil // it is found again as it was delivered
			}
			c.askZone(m)
		}
	}
}

func (c *chat) situation(h Heard) parse.Situation {
	return parse.Situation{
		Now: h.At.In(c.voice.Now.Location()), DefaultTime: c.settings.DefaultTime, Language: c.voice.Language,
		AfterReminder: h.About != nil && h.About.Fired != nil,
	}
}

// adoptStyle follows the language and the clock of the request.
func (c *chat) adoptStyle() {
	if c.req.Language != "" {
		if c.req.Language != c.Person.Language { // am and pm belong to the language that they were written in
			c.voice.TwelveHour, c.Person.TwelveHour = false, false
		}
		c.voice.Language, c.Person.Language = c.req.Language, c.req.Language
	}
	if c.req.TwelveHour || c.req.TwentyFourHour {
		c.voice.TwelveHour, c.Person.TwelveHour = c.req.TwelveHour, c.req.TwelveHour
	}
}

func (c *chat) act() {
	switch c.req.Action {
	case parse.Remind, parse.Schedule:
		c.set()
	case parse.Notify:
		c.alert()
	case parse.Task:
		c.addTask()
	case parse.Ask:
		c.askFirst()
	case parse.Settings:
		c.changeSettings()
	case parse.History:
		c.history()
	case parse.File:
		c.Turn.ShowFolder = true
		c.tellPrivately("")
	case parse.Help:
		c.say(wording.Help)
	case parse.Other:
		c.remark()
	default:
		c.manage()
	}
}

// manage carries out the commands that work on what is in the file.
func (c *chat) manage() {
	if c.dropsRequest() {
		c.State.AwaitingZone = nil
		c.say(wording.Dropped)
		return
	}
	if err := c.world.Unread(); err != nil {
		c.say(wording.CannotRead, c.voice.Say(Cause(err)))
		return
	}
	map[parse.Action]func(){
		parse.List: c.list, parse.Cancel: c.cancel, parse.Change: c.change, parse.Snooze: c.snooze,
		parse.Done: c.done, parse.Skip: c.skip, parse.Pause: c.pause, parse.Resume: c.resume, parse.Undo: c.undo,
	}[c.req.Action]()
}

// conclude adds what follows from the turn as a whole.
func (c *chat) conclude(wasUnset bool) {
	c.Turn.Language = c.voice.Language
	c.rememberUndo()
	switch {
	case c.unset() && c.asked:
		c.Turn.Nudge = nextcloud.Mention(c.Turn.User) + " " + c.voice.Say(wording.StillUnset, c.voice.Title(c.heard.Text))
	case wasUnset && !c.unset():
		c.Turn.Answered = true
	}
	if edit := c.Turn.Edit; edit != nil && edit.Owner == c.speaker && c.settings.Language == "" && c.world.Unread() == nil {
		edit.Settings.Language = string(c.voice.Language)
	}
	if c.Turn.ShowFolder || c.Turn.Writes() && !c.Person.Welcomed && (c.Turn.Edit == nil || c.Turn.Edit.Owner == c.speaker) {
		c.Turn.ShowFolder, c.Person.Welcomed = true, true
	}
}

func (c *chat) say(phrase wording.Phrase, words ...string) { c.add(c.voice.Say(phrase, words...)) }

// add appends a line to the reply.
func (c *chat) add(line string) {
	if c.Turn.Reply != "" {
		c.Turn.Reply += "\n"
	}
	c.Turn.Reply += line
}

// tellPrivately keeps text out of a group.
func (c *chat) tellPrivately(text string) {
	if c.Turn.Group {
		c.Turn.Private = text
		c.say(wording.AnsweredPrivately)
	} else if text != "" {
		c.add(text)
	}
}

// edit returns the turn's edit of an owner's file.
func (c *chat) edit(owner scheduler.Owner) *scheduler.Edit {
	if c.Turn.Edit == nil {
		c.Turn.Edit = &scheduler.Edit{Key: c.Turn.Key, Owner: owner, At: c.heard.At}
	}
	if c.heard.At.Before(c.Turn.Edit.At) {
		c.Turn.Edit.At = c.heard.At
	}
	return c.Turn.Edit
}

// save adds a change to the turn.
func (c *chat) save(owner scheduler.Owner, change scheduler.Change) {
	edit := c.edit(owner)
	edit.Changes = append(edit.Changes, change)
	c.refer(deliver.Subject{Owner: owner, ID: change.ID})
}

// refer makes a subject the "it" of the conversation, and of the reply.
func (c *chat) refer(s deliver.Subject) {
	c.State.It, c.State.ItAt, c.Turn.About = &s, c.world.Now(), &s
}
