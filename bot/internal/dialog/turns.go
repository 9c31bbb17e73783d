package dialog

import (
	"slices"
	"time"

	"tickler/bot/internal/when"
	"tickler/bot/internal/wording"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// The file says whose turn it is only by counting from a job's start. So each change of a
// job turns its lists round until the same text and person are next.

// withTurns gives a new job the turns of the request, the first of them next.
func (c *chat) withTurns(job scheduler.Job) scheduler.Job {
	turns := c.req.Turns
	if !turns.Any() {
		return job
	}
	if own := slices.Index(job.Addressees, string(c.speaker)); turns.Rota && own >= 0 && turns.SpeakerAt >= 0 {
		others := slices.Delete(slices.Clone(job.Addressees), own, own+1)
		job.Addressees = slices.Insert(others, min(turns.SpeakerAt, len(others)), string(c.speaker))
	}
	job.Turns, job.Rota = turns.Texts, turns.Rota
	return c.withNextTurn(c.restarted(item{owner: c.speaker}), job, job, 0)
}

// keepingTurn returns a changed job in which the next turn is that of the old one.
func (c *chat) keepingTurn(old item, job scheduler.Job) scheduler.Job {
	if job.Rota && len(job.Addressees) < 2 && len(old.Job.Addressees) > 1 {
		if job.Rota = false; len(job.Turns) == 0 {
			job.Schedule.TurnLengths = nil
		}
	}
	if !old.Job.TakesTurns() || !job.TakesTurns() || job.Schedule.Once {
		return job
	}
	if when.Planned(job.Schedule).Equal(when.Planned(old.Job.Schedule)) && slices.Equal(job.Addressees, old.Job.Addressees) {
		return job
	}
	return c.withNextTurn(old, old.Job, job, c.nextTurn(old, old.Job))
}

// withNextTurn makes a turn of an old job the next of a new one.
func (c *chat) withNextTurn(it item, old, job scheduler.Job, turn int) scheduler.Job {
	job.Schedule = c.anchored(it, job.Schedule)
	next := c.nextTurn(it, job)
	if lengths := job.Schedule.TurnLengths; len(lengths) > 1 || len(lengths) == 1 && !c.req.When.OpenEnded() {
		next = turn // such turns go by the date
	}
	if job.Turns = startingWith(job.Turns, old.Turns, turn, next); job.Rota {
		job.Addressees = startingWith(job.Addressees, old.Addressees, turn, next)
	}
	return job
}

// startingWith turns a list round, so that its turn next has what the old list has at its
// turn, or the first after that which is still there.
func startingWith(list, old []string, turn, next int) []string {
	for i := range old {
		if at := slices.Index(list, old[(turn+i)%len(old)]); at >= 0 {
			if slices.Equal(list, old) { // a text may be there twice
				at = turn
			}
			by := ((at-next)%len(list) + len(list)) % len(list)
			return slices.Concat(list[by:], list[:by])
		}
	}
	return list
}

// nextTurn is that of a job's next occurrence, even if that is skipped.
func (c *chat) nextTurn(it item, job scheduler.Job) int {
	r, _ := rule.New(when.Planned(job.Schedule), c.zoneOf(it.owner), it.Since) // a refused rule has no runs
	next, _ := r.Next(c.held.at())
	return r.Turns()(next)
}

// anchored gives a series a start, from which its turns count. A date is enough for the first run of a day.
func (c *chat) anchored(it item, s rule.Schedule) rule.Schedule {
	if !s.Start.IsZero() {
		return s
	}
	s = s.Anchored(c.zoneOf(it.owner), it.Since)
	byDate := s
	byDate.Start = rule.Local{Date: s.Start.Date}
	if s.Every.IsZero() && c.nextTurn(it, scheduler.Job{Schedule: byDate}) == c.nextTurn(it, scheduler.Job{Schedule: s}) {
		return byDate
	}
	return s
}

// missesFirstDose reports whether a new start puts the first run of a changing dose in the past.
func (c *chat) missesFirstDose(it item, s rule.Schedule) bool {
	if len(s.TurnLengths) < 2 || s.Start.Date == it.Job.Schedule.Start.Date {
		return false
	}
	r, _ := rule.New(when.Planned(s), c.zoneOf(it.owner), time.Time{}) // a refused rule has no runs
	first, ok := r.Next(time.Time{})
	return ok && first.Before(c.held.at())
}

// takesNoTurns reports whether a job's schedule cannot carry its turns, and says so.
func (c *chat) takesNoTurns(job scheduler.Job) bool {
	refused := job.TakesTurns() && job.Schedule.CheckTurns() != nil
	c.say(wording.If(refused, wording.CannotTakeTurns))
	return refused
}

// forRun returns an item's job as one of its runs has it.
func (c *chat) forRun(it item, run time.Time) scheduler.Job {
	it.Next = run
	return wording.NextTurn(it.Entry, c.zoneOf(it.owner))
}

// asItCame returns a delivered reminder with the text and the person that it had.
func asItCame(it item) item {
	if it.firing != nil && it.Job.TakesTurns() {
		it.Job = it.Job.ForTurn(0)
		it.Job.Text, it.Job.Addressees = it.firing.Job.Text, it.firing.Job.Addressees
	}
	return it
}

// whoIsNext is nil for a job that has no rota.
func (c *chat) whoIsNext(it item) wording.Text {
	if !it.Job.Rota || it.Next.IsZero() {
		return nil
	}
	return c.whom(c.forRun(it, it.Next))
}

// withTurn adds who or what is next to the time of an item's next run.
func (c *chat) withTurn(next wording.Text, it item) wording.Text {
	if !it.Job.TakesTurns() || it.Next.IsZero() {
		return next
	}
	it.Job.Text = ""
	text := c.forRun(it, it.Next).Text
	return wording.Aside(next, wording.Joined{Separator: ", ", Parts: []wording.Text{c.whoIsNext(it), wording.If(text != "", wording.Title(text))}})
}
