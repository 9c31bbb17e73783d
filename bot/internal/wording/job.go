package wording

import (
	"time"

	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// maxTimes bounds the times that are listed of a one-off.
const maxTimes = 64

// Job is a line of a list: an entry's next time, its text, and what else there is to know.
type Job struct {
	scheduler.Entry
	Remarks []Text
}

func (j Job) render(v Voice) string {
	zone := v.Now.Location()
	line := Dashed(j.standing(zone), Urgent(Title(NextTurn(j.Entry, zone).Text), j.Job))
	return v.Render(WithRemarks(line, j.marks(zone)))
}

// standing is its next times, or why it has none.
func (j Job) standing(zone *time.Location) Text {
	switch {
	case !j.Next.IsZero():
		return And(Each(NextTimes(j.Entry, zone), func(t time.Time) Text { return Stamp(t) }))
	case j.Fired && (j.Job.Nag > 0 || len(j.Job.Tell) > 0):
		return AwaitingDone
	case j.Fired:
		return BeingSent
	case j.Job.Disabled:
		return IsPaused
	}
	r, _ := rule.New(j.Job.Schedule, zone, j.Since) // a refused rule has no firings
	if at, past := r.Past(); past {
		return WasPast(Stamp(at))
	}
	return WillNotFire
}

func (j Job) marks(zone *time.Location) (marks []Text) {
	job := j.Job
	if !job.Schedule.Once {
		marks = append(marks, Repeat(job.Schedule))
	}
	if events := Events(j.Entry, zone); events != nil {
		marks = append(marks, markEvent(events))
	}
	marks = append(append(marks, Turns(job)), j.Remarks...)
	return append(marks, If(job.Execute, MarkAssistant), If(job.Email, MarkEmail), If(!job.Talk && !job.Email, MarkNowhere),
		If(job.Nag > 0 && !j.Fired, MarkNag), If(j.Unsaved, MarkUnsaved))
}

// NextTimes are those that a list shows: the next of a series, and all that are left of a one-off.
func NextTimes(e scheduler.Entry, zone *time.Location) []time.Time {
	s, times := e.Job.Schedule, []time.Time{e.Next}
	if !s.Once {
		return times
	}
	r, _ := rule.New(s, zone, e.Since) // a refused rule has no firings
	return append(times, r.Upcoming(e.Next, maxTimes)...)
}

// NextTurn is an entry's job as its next run has it.
func NextTurn(e scheduler.Entry, zone *time.Location) scheduler.Job {
	r, err := rule.New(e.Job.Schedule, zone, e.Since)
	if err != nil || e.Next.IsZero() {
		return e.Job
	}
	return e.Job.ForTurn(e.Job.TurnsBy(r)(e.Next))
}

// Urgent marks the text of a job with high priority.
func Urgent(text Text, job scheduler.Job) Text {
	if job.Priority == scheduler.High {
		return Spaced(text, Raw("❗"))
	}
	return text
}
