// Package marks remembers who said that a run of a reminder was done, and when.
package marks

import (
	"slices"
	"time"

	"tickler/nextcloud"
	"tickler/scheduler"
)

// Mark is one "done". Its JSON keys are stored.
type Mark struct {
	// Run is the firing that is done. It may be yet to come. Where none is near, its time is that of the mark.
	Run scheduler.Firing `json:"run"`
	By  nextcloud.UserID `json:"by"`
	// Name is the display name of By, where the room showed it.
	Name string    `json:"name,omitempty"`
	At   time.Time `json:"at"`
	// Settles says that nobody else's "done" is needed.
	Settles bool `json:"settles,omitempty"`
}

// IsOf reports whether the mark is for that very run, or for another warning of the same event.
func (m Mark) IsOf(run scheduler.Firing) bool {
	return m.Run.Owner == run.Owner && m.Run.ID == run.ID &&
		(m.Run.At.Equal(run.At) || !run.Occurrence.IsZero() && m.Run.Occurrence.Equal(run.Occurrence))
}

// Covers reports whether the mark is for a run, or for a later one of its job.
func (m Mark) Covers(run scheduler.Firing) bool {
	return m.IsOf(run) || m.Run.Owner == run.Owner && m.Run.ID == run.ID && m.Run.At.After(run.At)
}

// Missing returns the people whose "done" a run still waits for.
func Missing(people []string, run scheduler.Firing, all []Mark) []string {
	return slices.DeleteFunc(slices.Clone(people), func(person string) bool {
		return slices.ContainsFunc(all, func(m Mark) bool { return m.Covers(run) && (m.Settles || string(m.By) == person) })
	})
}
