package dialog

import (
	"strings"
	"time"

	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler/rule"
)

// confirm says when a reminder that was just set will come.
func (c *chat) confirm(it item) {
	job, v := it.Job, c.voice
	when := nextcloud.Escape(v.Repeat(job.Schedule))
	if job.Schedule.Once {
		var moments []string
		for _, t := range c.upcoming(it, c.heard.At, len(job.Schedule.Cron)) {
			moments = append(moments, c.moment(t)+c.lunarNote(t))
		}
		when = v.And(moments)
	}
	if c.settings.Zone == "" {
		when += " " + v.Say(wording.InZone, c.zoneName())
	}
	switch whom := c.whom(job); {
	case job.Execute:
		c.say(wording.WillExecute, when, v.Title(job.Text))
	case job.Text == "":
		c.say(wording.WillRemindUntitled, whom, when)
	default:
		c.say(wording.WillRemind, whom, when, v.Title(job.Text)+urgency(job))
	}

	var details []string
	if !job.Schedule.Once {
		details = append(details, v.Say(wording.FirstTime, c.voice.Stamp(it.Next)+c.lunarNote(it.Next)))
	}
	for _, detail := range []struct {
		holds  bool
		phrase wording.Phrase
	}{
		{c.req.ShortMonth, wording.ShortLunarMonth},
		{job.Email && job.Talk, wording.AlsoByEmail},
		{job.Email && !job.Talk, wording.OnlyByEmail},
		{job.Execute, wording.JustRemindMe},
		{v.Now.Sub(it.Next) > time.Minute, wording.DueAlready},
	} {
		if detail.holds {
			details = append(details, v.Say(detail.phrase))
		}
	}
	if job.Nag > 0 {
		details = append(details, v.Say(wording.WillNag, v.Every(rule.SpanOf(job.Nag))))
	}
	if c.req.Note != "" {
		details = append(details, v.Say(wording.WithNote, v.Title(c.req.Note)))
	}
	if len(details) > 0 {
		c.add(strings.Join(details, " "))
	}
}

func (c *chat) lunarNote(t time.Time) string {
	if !c.req.Lunar || t.IsZero() {
		return ""
	}
	return " (" + c.voice.LunarDay(rule.DateOf(t.In(c.voice.Now.Location()))) + ")"
}

func (c *chat) moment(t time.Time) string {
	m := Moment{Near: c.voice.Moment(t), Dated: c.voice.Dated(t)}
	c.Turn.Moments = append(c.Turn.Moments, m)
	c.Turn.Midnight = rule.Instant(rule.DateOf(c.voice.Now).AddDays(1), rule.Clock{}, c.voice.Now.Location())
	return m.Near
}
