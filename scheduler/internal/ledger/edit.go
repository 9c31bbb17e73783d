package ledger

import (
	"fmt"
	"slices"
	"time"

	"tickler/scheduler/internal/cronfile"
)

// How long, and how many, edits are remembered.
const (
	revertWindow  = time.Hour
	mergeWindow   = 7 * 24 * time.Hour
	maxApplied    = 2 * cronfile.MaxJobs
	savedEditsAge = 48 * time.Hour
	maxSavedEdits = 1000
)

// AppliedChange is one change of an edit that has been seen in the file. It keeps the
// change from being made twice, and lets a stale save be merged with it.
type AppliedChange struct {
	Edit  string `json:"edit"`
	Index int    `json:"index"`
	ID    ID     `json:"id"`
	Old   Packed `json:"old,omitempty"`
	New   Packed `json:"new,omitempty"`
	At    int64  `json:"at"`
	// Revision is that of the version in which it was first seen.
	Revision int `json:"revision,omitempty"`
	// OldSettings is set, and the fields above At are not, if it changed the settings.
	OldSettings *cronfile.Settings `json:"old_settings,omitempty"`
}

// AsWritten returns an edit with its jobs as a file gives them back.
func AsWritten(e Edit) Edit {
	e.Changes = slices.Clone(e.Changes)
	for i, c := range e.Changes {
		e.Changes[i].Old, e.Changes[i].New = asWritten(c.Old, e.Owner), asWritten(c.New, e.Owner)
	}
	return e
}

func asWritten(job *cronfile.Job, owner Owner) *cronfile.Job {
	if job == nil {
		return nil
	}
	content, err := cronfile.Add(nil, string(owner), *job)
	if err != nil {
		return job // Splice will refuse it
	}
	return &cronfile.Parse(content, string(owner)).Entries[0].Job
}

// IsSaved reports whether the edit with this key was saved lately.
func (b Book) IsSaved(key string) bool {
	return slices.ContainsFunc(b.SavedEdits, func(t Trace) bool { return t.Key == key })
}

// Finish marks as saved the edits that the file now holds in full.
func (b Book) Finish(edits []Edit, now time.Time) Book {
	if len(edits) == 0 {
		return b
	}
	o := b.overlay(edits)
	unsaved := map[string]bool{}
	for _, s := range o.slots {
		for _, step := range s.steps {
			unsaved[step.edit] = true
		}
	}
	b = b.withOwnHead()
	b.SavedEdits = recent(b.SavedEdits, now, savedEditsAge, maxSavedEdits-len(edits))
	for _, e := range edits {
		if !unsaved[e.Key] && o.refused[e.Key] == nil && !b.Unusable {
			b.SavedEdits = append(b.SavedEdits, Trace{e.Key, now.Unix()})
		}
	}
	return b
}

// pruneApplied drops the changes that are too old to merge, and that no edit can repeat.
func (h *Head) pruneApplied(waiting []Edit, now time.Time) {
	waits := map[string]bool{}
	for _, e := range waiting {
		waits[e.Key] = true
	}
	var kept []AppliedChange
	for i, m := range h.Applied {
		if waits[m.Edit] || m.At >= now.Add(-mergeWindow).Unix() && len(h.Applied)-i <= maxApplied {
			kept = append(kept, m)
		}
	}
	h.Applied = kept
}

// merge returns job with the fields set that differ between from and to. The keys
// that make a time together are set together.
func merge(job, from, to cronfile.Job) cronfile.Job {
	schedule := job.Schedule
	if !pattern(from.Schedule).Equal(pattern(to.Schedule)) {
		job.Schedule = to.Schedule
	}
	job.Schedule.Until = pick(schedule.Until, from.Schedule.Until, to.Schedule.Until)
	job.Schedule.PausedUntil = pick(schedule.PausedUntil, from.Schedule.PausedUntil, to.Schedule.PausedUntil)
	job.Schedule.Skip = pickList(schedule.Skip, from.Schedule.Skip, to.Schedule.Skip)
	except, was, is := &job.Schedule.Except, from.Schedule.Except, to.Schedule.Except
	except.Ranges = pickList(schedule.Except.Ranges, was.Ranges, is.Ranges)
	except.Times = pickList(schedule.Except.Times, was.Times, is.Times)
	except.Weekdays = pick(schedule.Except.Weekdays, was.Weekdays, is.Weekdays)
	except.Months = pick(schedule.Except.Months, was.Months, is.Months)
	except.Holidays = pick(schedule.Except.Holidays, was.Holidays, is.Holidays)
	job.Schedule.Moves = pickList(schedule.Moves, from.Schedule.Moves, to.Schedule.Moves)
	job.Schedule.Done = pick(schedule.Done, from.Schedule.Done, to.Schedule.Done)
	job.Schedule.TurnLengths = pickList(schedule.TurnLengths, from.Schedule.TurnLengths, to.Schedule.TurnLengths)
	job.Name = pick(job.Name, from.Name, to.Name)
	job.Text = pick(job.Text, from.Text, to.Text)
	job.Addressees = pickList(job.Addressees, from.Addressees, to.Addressees)
	job.Turns = pickList(job.Turns, from.Turns, to.Turns)
	job.Rota = pick(job.Rota, from.Rota, to.Rota)
	job.Agenda = pick(job.Agenda, from.Agenda, to.Agenda)
	job.Execute = pick(job.Execute, from.Execute, to.Execute)
	job.Talk = pick(job.Talk, from.Talk, to.Talk)
	job.Email = pick(job.Email, from.Email, to.Email)
	job.Room = pick(job.Room, from.Room, to.Room)
	job.Direct = pick(job.Direct, from.Direct, to.Direct)
	job.Priority = pick(job.Priority, from.Priority, to.Priority)
	job.Note = pick(job.Note, from.Note, to.Note)
	job.Link = pick(job.Link, from.Link, to.Link)
	job.Nag = pick(job.Nag, from.Nag, to.Nag)
	job.Disabled = pick(job.Disabled, from.Disabled, to.Disabled)
	job.EachConfirms = pick(job.EachConfirms, from.EachConfirms, to.EachConfirms)
	job.Tell = pickList(job.Tell, from.Tell, to.Tell)
	job.TellAfter = pick(job.TellAfter, from.TellAfter, to.TellAfter)
	job.UnlessReplied = pick(job.UnlessReplied, from.UnlessReplied, to.UnlessReplied)
	return job
}

func pick[T comparable](current, from, to T) T {
	if from == to {
		return current
	}
	return to
}

func pickList[T comparable](current, from, to []T) []T {
	if slices.Equal(from, to) {
		return current
	}
	return to
}

func refusal(cause error) error { return fmt.Errorf("%w: %w", ErrRefused, cause) }
