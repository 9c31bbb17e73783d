package dialog

import (
	"cmp"
	"slices"
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/wording"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// maxHeld bounds the requests that wait for the zone.
const maxHeld = 20

// ZoneAfter names the zone in which the held requests would be carried out after a
// message, and so must be read. It is empty for the speaker's present one.
func (p Pending) ZoneAfter(m Message, confirmed string) string {
	if p.Kind != AskedForZone {
		return ""
	}
	return cmp.Or(m.Meaning.Draft.Set.Zone, m.Meaning.Zone, confirmed, p.Zone)
}

// holdForZone keeps the request until the speaker has confirmed a zone.
func (c *chat) holdForZone() {
	if c.req.Action == intent.Change {
		if _, ok := c.toChange(); !ok {
			return
		}
	}
	var held []Held
	if c.State.Pending.Kind == AskedForZone {
		held = c.closeQuestion().Held
	}
	if len(held) < maxHeld {
		held = append(slices.Clip(held), c.held)
	} else {
		c.say(wording.ZoneFirst)
	}
	c.open(Pending{Kind: AskedForZone, Held: held, Zone: c.zone().String()})
	c.say(c.withZone(wording.AskZone))
}

func (c *chat) withZone(sentence func(zone, clock wording.Text) wording.Message) wording.Text {
	return sentence(wording.Zone(c.zone().String()), wording.Clock{Hour: c.Voice.Now.Hour(), Minute: c.Voice.Now.Minute()})
}

func (c *chat) sayZone() { c.say(c.withZone(wording.ZoneSet)) }

func (c *chat) answerZone(p Pending) bool {
	m, d := c.message, c.message.Meaning.Draft
	switch {
	case d.Agrees || m.Meaning.Zone != "":
		if !c.useZone(p.ZoneAfter(m, c.settings.Zone)) {
			return true
		}
		if !d.Agrees {
			c.sayZone()
		}
		c.releaseHeld()
	case c.settings.Zone != "": // it was answered in another room
		return false
	case d.IsCorrection(), c.completes(p.Held[len(p.Held)-1]):
		c.correctHeld(p)
	case d.Remark == intent.No:
		c.repeatQuestion(wording.AskCity)
	case m.Addressed && d.Action == "" && !d.HasIntent && d.When.IsZero():
		c.repeatQuestion(wording.ZoneUnclear(wording.Zone(p.Zone)))
	default:
		return false
	}
	return true
}

// completes reports whether the message is nothing but a detail that a request lacks.
func (c *chat) completes(h Held) bool {
	thread := c.threadOf(h)
	_, fit := thread.Answer(c.message.Meaning)
	return thread.Request().Action == intent.Ask && fit == intent.OnlyAnswer
}

// correctHeld gives the last request that waits for the zone another time. Where that would
// raise a question, it is changed once it is set: its own time then shows which is meant.
func (c *chat) correctHeld(p Pending) {
	last := &p.Held[len(p.Held)-1] // closeLapsedQuestion has made Held a copy
	thread := c.threadOf(*last)
	corrected, fit := thread.Answer(c.message.Meaning)
	raisesQuestion := corrected.Request().Action == intent.Ask && thread.Request().Action != intent.Ask
	if fit == intent.NoAnswer || last.isSeveral() || last.Follows != 0 || raisesQuestion {
		c.holdBehind(*last, Held{Said: []Message{c.message}})
		return
	}
	*last = last.with(c.message)
	c.repeatZoneQuestion()
}

func (c *chat) repeatZoneQuestion() {
	c.State.Pending.Zone = c.zone().String()
	c.repeatQuestion(c.withZone(wording.AskZone))
}

// useZone saves the speaker's zone.
func (c *chat) useZone(name string) bool {
	zone, err := rule.LoadZone(name)
	if err != nil {
		c.repeatQuestion(wording.AskCity)
		return false
	}
	c.pinOnZoneChange(c.zone(), zone)
	c.settings.Zone, c.Voice.Now = zone.String(), c.Voice.Now.In(zone)
	c.ownEdit().Settings.Zone = c.settings.Zone
	return true
}

// releaseIfZoneIsKnown is for a zone that was confirmed in another room, or in the file.
func (c *chat) releaseIfZoneIsKnown() bool {
	known := c.State.Pending.Kind == AskedForZone && c.settings.Zone != "" && c.message.Meaning.Draft.Set.Zone == ""
	if known {
		c.releaseHeld()
	}
	return known
}

// releaseHeld carries out the requests that waited for the zone.
func (c *chat) releaseHeld() {
	if c.State.Pending.Kind == AskedForZone {
		c.releaseAll(c.closeQuestion().Held)
	}
}

// pinOnZoneChange keeps one-offs and elapsed steps at their moments as the speaker's zone changes.
func (c *chat) pinOnZoneChange(from, to *time.Location) {
	for _, it := range c.jobsOf(c.speaker) {
		job := it.Job
		switch s := &job.Schedule; {
		case s.Zone != "" || from.String() == to.String():
		case s.Once && !it.Next.IsZero() && c.settings.Zone != "": // under a guess, it was meant in the true zone
			s.Zone = from.String()
			if s.Year == 0 && len(s.Cron) == 1 && !s.Lunar && s.Before.IsZero() {
				s.Year = it.Next.Year() // since it now counts anew
			}
		default:
			*s = restated(*s, from, to)
		}
		if !job.Equal(it.Job) {
			edit := c.ownEdit()
			edit.Changes = append(edit.Changes, scheduler.Change{ID: it.ID, Old: &it.Job, New: &job})
		}
	}
}

// restated writes the times that elapsed lengths count from, and the runs that they give, for another zone.
func restated(s rule.Schedule, from, to *time.Location) rule.Schedule {
	restate := func(l rule.Local) rule.Local { return rule.LocalOf(rule.Instant(l.Date, l.Clock, from).In(to)) }
	if !s.Done.IsZero() && !s.AfterDone.IsZero() && s.AfterDone.Elapsed() {
		s.Done = restate(s.Done)
	}
	if s.Every.IsZero() || !s.Every.Elapsed() || s.Start.IsZero() {
		return s
	}
	if s.Start = restate(s.Start); s.Until.HasClock {
		s.Until = restate(s.Until)
	}
	s.Moves, s.Except.Times = slices.Clone(s.Moves), slices.Clone(s.Except.Times)
	for i, m := range s.Moves {
		s.Moves[i] = rule.Move{From: restate(m.From), To: restate(m.To)}
	}
	for i, l := range s.Except.Times {
		s.Except.Times[i] = restate(l)
	}
	return s
}
