package dialog

import (
	"strings"
	"time"

	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// line describes an item for a list.
func (c *chat) line(it item) string {
	if it.task != "" {
		return c.voice.Title(it.task)
	}
	var remarks []string
	if len(it.Job.Addressees) > 0 {
		remarks = append(remarks, c.voice.Say(wording.ForWhom, c.whom(it.Job)))
	}
	if it.owner != c.speaker {
		remarks = append(remarks, c.voice.Say(wording.ByWhom, c.nameOf(string(it.owner))))
	}
	if room, ok := c.world.OtherRoom(nextcloud.RoomToken(it.Job.Room)); ok && !c.Turn.Group && room.Type != nextcloud.OneToOne {
		remarks = append(remarks, c.voice.Say(wording.InRoom, c.voice.Title(room.DisplayName)))
	}
	it.Job.Execute = it.Job.Execute && c.world.MayExecute(it.owner)
	return describe(c.voice, it.Entry, remarks...)
}

// describe gives an entry's next time, its text, and what else there is to know.
func describe(v wording.Voice, e scheduler.Entry, remarks ...string) string {
	job := e.Job
	var when string
	switch {
	case !e.Next.IsZero():
		stamps := []string{v.Stamp(e.Next.In(v.Now.Location()))}
		for _, t := range laterTimes(e, v.Now.Location()) {
			stamps = append(stamps, v.Stamp(t.In(v.Now.Location())))
		}
		when = v.And(stamps)
	case e.Fired && job.Nag > 0:
		when = v.Say(wording.AwaitingDone)
	case e.Fired:
		when = v.Say(wording.BeingSent)
	case job.Disabled:
		when = v.Say(wording.IsPaused)
	default:
		when = v.Say(wording.WillNotFire)
		if r, err := rule.New(job.Schedule, v.Now.Location(), e.Since); err == nil {
			if at, past := r.Past(); past {
				when = v.Say(wording.WasPast, at.In(v.Now.Location()).Format("2006-01-02 15:04"))
			}
		}
	}

	var about []string
	if !job.Schedule.Once {
		about = append(about, nextcloud.Escape(v.Repeat(job.Schedule)))
	}
	about = append(about, remarks...)
	for _, mark := range []struct {
		holds  bool
		phrase wording.Phrase
	}{
		{job.Execute, wording.MarkAssistant}, {job.Email, wording.MarkEmail}, {!job.Talk && !job.Email, wording.MarkNowhere},
		{job.Nag > 0 && !e.Fired, wording.MarkNag}, {e.Unsaved, wording.MarkUnsaved},
	} {
		if mark.holds {
			about = append(about, v.Say(mark.phrase))
		}
	}
	line := when + " – " + v.Title(job.Text) + urgency(job)
	if len(about) > 0 {
		line += " (" + strings.Join(about, "; ") + ")"
	}
	return line
}

// laterTimes are those that a one-off has after its next.
func laterTimes(e scheduler.Entry, zone *time.Location) []time.Time {
	s := e.Job.Schedule
	if !s.Once || len(s.Cron) < 2 || e.Next.IsZero() {
		return nil
	}
	r, _ := rule.New(s, zone, e.Since) // a refused rule has no firings
	return r.Upcoming(e.Next, len(s.Cron))
}

func urgency(job scheduler.Job) string {
	if job.Priority == scheduler.High {
		return " ❗"
	}
	return ""
}
