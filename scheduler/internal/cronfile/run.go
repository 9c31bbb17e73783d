package cronfile

import (
	"iter"
	"time"

	"tickler/scheduler/rule"
)

// Run is one time at which a job fires, with what it then says and to whom.
type Run struct {
	// At is in the job's zone. Occurrence is the event that a warning is for, or else At.
	At, Occurrence time.Time
	// Turn counts the job's turns from 0.
	Turn       int
	Text       string
	Addressees []string
}

// Runs returns a job's runs after a moment, in order and perhaps without end. The job counts
// from since. One that is disabled or cannot run has none.
func (j Job) Runs(ownersZone *time.Location, since, after time.Time) iter.Seq[Run] {
	return func(yield func(Run) bool) {
		r, err := rule.New(j.Schedule, ownersZone, since)
		if err != nil || j.Disabled {
			return
		}
		turnOf := j.TurnsBy(r)
		for at, fires := r.Next(after); fires; at, fires = r.Next(at) {
			turn := turnOf(at)
			if job := j.ForTurn(turn); !yield(Run{at, r.Occurrence(at), turn, job.Text, job.Addressees}) {
				return
			}
		}
	}
}

// TakesTurns reports whether the job's runs differ in their text or person.
func (j Job) TakesTurns() bool { return len(j.Turns) > 0 || j.Rota }

// TurnsBy is [rule.Rule.Turns], but counts nothing for a job that takes no turns.
func (j Job) TurnsBy(r rule.Rule) func(firing time.Time) int {
	if !j.TakesTurns() {
		return func(time.Time) int { return 0 }
	}
	return r.Turns()
}

// ForTurn returns the job as one turn has it: with that turn's text and person, and no turns.
func (j Job) ForTurn(turn int) Job {
	if len(j.Turns) > 0 {
		j.Text += when(j.Text != "", ": ") + j.Turns[turn%len(j.Turns)]
	}
	if j.Rota && len(j.Addressees) > 0 {
		j.Addressees = []string{j.Addressees[turn%len(j.Addressees)]}
	}
	j.Turns, j.Rota, j.Schedule.TurnLengths = nil, false, nil
	return j
}
