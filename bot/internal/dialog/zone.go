package dialog

import (
	"cmp"
	"slices"
	"time"

	"tickler/bot/internal/parse"
	"tickler/bot/internal/wording"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// maxAwaitingZone bounds the requests that wait for one answer.
const maxAwaitingZone = 20

func (c *chat) askZone(m held) {
	c.State.Memory = parse.Memory{}
	if len(c.State.AwaitingZone) >= maxAwaitingZone {
		c.say(wording.ZoneFirst)
	} else {
		m.Heard.Addressed = true
		c.State.AwaitingZone = append(slices.Clip(c.State.AwaitingZone), m)
		c.asked = true
	}
	c.offerZone()
}

func (c *chat) offerZone() {
	c.State.Offered = c.voice.Now.Location().String()
	c.say(wording.AskZone, c.zoneName(), c.voice.Clock(c.clockNow()))
	c.State.Expecting = true
}

func (c *chat) zoneName() string { return c.voice.Zone(c.voice.Now.Location().String()) }

func (c *chat) clockNow() rule.Clock {
	return rule.Clock{Hour: c.voice.Now.Hour(), Minute: c.voice.Now.Minute()}
}

// answerZone reports whether the message was taken as an answer to the zone question.
func (c *chat) answerZone(h Heard) bool {
	if len(c.State.AwaitingZone) == 0 || c.State.AwaitingChoice != nil {
		return false
	}
	first := c.State.AwaitingZone[0]
	c.req, _ = parse.Understand(first.Heard.Text, c.situation(h), first.Memory)
	c.adoptStyle() // the answer is in the language of the question
	reply, _ := parse.Understand(h.Text, c.situation(h), parse.Memory{})
	zone, named := parse.FindZone(h.Text, h.At)
	switch {
	case reply.Agrees: // first, because "uk" is a yes in Vietnamese
		c.useZone(cmp.Or(c.settings.Zone, c.State.Offered), false)
	case named:
		c.useZone(zone, true)
	case c.settings.Zone != "": // it was answered in another room
		c.useZone(c.settings.Zone, false)
		return reply.Action == parse.List || reply.Action == parse.Other
	case reply.Action == parse.Change && reply.Retimes && reply.Ref.Words == "" && len(reply.Ref.Numbers) == 0:
		c.correctWaiting(h)
	case c.State.Memory.Waiting() || reply.Action != parse.Other:
		return false
	case reply.Drops:
		c.State.AwaitingZone = nil
		c.say(wording.Dropped)
	case reply.Remark == parse.No:
		c.say(wording.AskCity)
		c.State.Expecting = true
	case reply.Remark == "" && h.Addressed:
		c.say(wording.ZoneUnclear, c.voice.Zone(c.State.Offered))
		c.State.Expecting = true
	default:
		return false
	}
	return true
}

// correctWaiting gives the last request that waits for the zone another time.
func (c *chat) correctWaiting(h Heard) {
	last := &c.State.AwaitingZone[len(c.State.AwaitingZone)-1]
	req, _ := parse.Understand(last.Heard.Text, c.situation(last.Heard), last.Memory)
	if c.correct(&req, h) {
		last.Correction = &h
	} else {
		c.say(wording.ChangeAfterZone)
	}
	c.offerZone()
}

// correct reports whether a message gives a request a new time with no question left.
func (c *chat) correct(req *parse.Request, h Heard) bool {
	at := c.situation(h)
	r, _ := rule.New(req.Schedule, at.Now.Location(), at.Now) // a refused rule has no firings
	next, fires := r.Next(at.Now)
	if !fires {
		return false
	}
	correction, _ := parse.Understand(h.Text, at, parse.Memory{})
	schedule, question := correction.Retime(req.Schedule, next, at)
	req.Schedule = schedule
	return question == nil
}

// useZone saves the user's zone, and then acts on the requests that waited for it.
func (c *chat) useZone(name string, announce bool) {
	zone, err := rule.LoadZone(name)
	if err != nil {
		c.say(wording.AskCity)
		return
	}
	c.holdStill(c.voice.Now.Location(), zone)
	c.settings.Zone, c.voice.Now = zone.String(), c.voice.Now.In(zone)
	c.edit(c.speaker).Settings.Zone = c.settings.Zone
	if announce {
		c.say(wording.ZoneSet, c.zoneName(), c.voice.Clock(c.clockNow()))
	}
	waiting := c.State.AwaitingZone
	c.State.AwaitingZone = nil
	for _, m := range waiting {
		c.read(m, func(req *parse.Request) {
			if m.Correction != nil && !c.correct(req, *m.Correction) {
				c.say(wording.ChangeAfterZone)
			}
		})
	}
}

// holdStill keeps what goes by no clock at its moment, as the speaker's zone changes.
func (c *chat) holdStill(from, to *time.Location) {
	for _, e := range c.world.Jobs(c.speaker) {
		job := e.Job
		switch s := &job.Schedule; {
		case s.Zone != "" || from.String() == to.String():
		case s.Once && !e.Next.IsZero() && c.settings.Zone != "": // under a guess, it was meant in the true zone
			s.Zone = from.String()
			if s.Year == 0 && len(s.Cron) == 1 && !s.Lunar && s.Before.IsZero() {
				s.Year = e.Next.Year() // since it now counts anew
			}
		case !s.Every.IsZero() && s.Every.Elapsed() && !s.Start.IsZero():
			restate := func(l rule.Local) rule.Local { return rule.LocalOf(rule.Instant(l.Date, l.Clock, from).In(to)) }
			if s.Start = restate(s.Start); s.Until.HasClock {
				s.Until = restate(s.Until)
			}
		}
		if !job.Equal(e.Job) {
			edit := c.edit(c.speaker)
			edit.Changes = append(edit.Changes, scheduler.Change{ID: e.ID, Old: &e.Job, New: &job})
		}
	}
}

func (c *chat) forgetOldQuestions() {
	old := func(m held) bool { return c.heard.At.Sub(m.Heard.At) > questionLife }
	c.State.AwaitingZone = slices.DeleteFunc(slices.Clone(c.State.AwaitingZone), old)
	if m := c.State.AwaitingChoice; m != nil && old(*m) {
		c.State.AwaitingChoice, c.State.Doomed = nil, nil
	}
}
