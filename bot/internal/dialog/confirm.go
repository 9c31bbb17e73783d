package dialog

import (
	"time"

	"tickler/bot/internal/wording"
	"tickler/scheduler/rule"
)

// confirm says when a reminder that was just set will come.
func (c *chat) confirm(it item) {
	job := it.Job
	when, title := c.when(it), wording.Urgent(it.title(), job)
	switch others := c.whom(job).AreOthers(); {
	case job.Agenda:
		c.say(wording.WillSendAgenda(when), wording.If(c.world.InGroup() && job.Talk, wording.AgendaOfRoom))
	case job.Execute:
		c.say(wording.WillExecute(when, title))
	case it.text() == "" && others:
		c.say(wording.WillRemindOthersUntitled(c.whom(job), when))
	case it.text() == "":
		c.say(wording.WillRemindUntitled(when))
	case others:
		c.say(wording.WillRemindOthers(c.whom(job), when, title))
	default:
		c.say(wording.WillRemind(when, title))
	}
	c.say(wording.Spaced(
		wording.TurnsAre(job),
		wording.If(!job.Schedule.Once, wording.FirstTime(c.withTurn(c.withLunarDay(wording.Stamp(it.Next), it.Next), it))),
		c.eventOf(it), c.passedWarnings(it),
		wording.If(!job.Schedule.AfterDone.IsZero(), wording.SayDoneToCount),
		c.theirTimes(it), c.whereItComes(it),
		wording.If(c.req.ShortMonth, wording.ShortLunarMonth),
		wording.If(job.Email && job.Talk, wording.AlsoByEmail),
		wording.If(job.Email && !job.Talk, wording.OnlyByEmail),
		wording.If(job.Execute, wording.JustRemindMe),
		wording.If(c.Voice.Now.Sub(it.Next) > time.Minute, wording.DueAlready),
		wording.If(job.Nag > 0, wording.WillNag(wording.Every(rule.SpanOf(job.Nag)))),
		c.promises(it),
		wording.If(c.req.Note != "", wording.WithNote(wording.Title(c.req.Note))),
	))
}

// when is the repeat or the times of a reminder, with the zone if that is a guess.
func (c *chat) when(it item) wording.Text {
	schedule := it.Job.Schedule
	when := wording.Text(wording.Repeat(schedule))
	if schedule.Once {
		when = wording.Moments{Times: wording.NextTimes(it.Entry, c.zoneOf(it.owner)), Lunar: c.req.Lunar}
	}
	return wording.Spaced(when, wording.If(c.settings.Zone == "", wording.InZone(wording.Zone(c.zone().String()))))
}

// withLunarDay shows both calendars to a user who gave a lunar date.
func (c *chat) withLunarDay(text wording.Text, t time.Time) wording.Text {
	if !c.req.Lunar || t.IsZero() {
		return text
	}
	return wording.Aside(text, wording.LunarDay(c.dateOf(t)))
}
