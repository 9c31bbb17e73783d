// Package ledger is the memory of one owner's CRON.md: the last good version
// of each job, what it counts from and how far it has fired. It decides what a
// save or an edit does to that memory. It is pure: every function is given its time.
package ledger

import (
	"errors"
	"fmt"
	"time"

	"tickler/scheduler/internal/cronfile"
)

// Owner is the id of the user whose file holds a job.
type Owner string

// ID tells an owner's jobs apart. It is the job's name when first seen (a copy
// gets a suffix), and stays through changes of text, name or schedule.
type ID string

// Reasons why an edit cannot be made.
var (
	ErrGone    = errors.New("the job is no longer there")
	ErrTooMany = fmt.Errorf("a file holds at most %d jobs", cronfile.MaxJobs)
	ErrRefused = errors.New("the file cannot be written")
)

// Entry is a job and where it stands.
type Entry struct {
	ID  ID           `json:"id"`
	Job cronfile.Job `json:"job"`
	// Next is in the job's zone. It is zero if the job is disabled, past, or
	// fired and awaiting delivery.
	Next time.Time `json:"next,omitzero"`
	// Since is the moment that the job counts from.
	Since time.Time `json:"since,omitzero"`
	// Past marks a one-off whose time had gone by when it was saved.
	Past bool `json:"past,omitempty"`
	// Fired says that the job's last firing is being delivered.
	Fired bool `json:"fired,omitempty"`
	// Unsaved says that a waiting edit added or changed the job.
	Unsaved bool `json:"unsaved,omitempty"`
}

// Firing is a job that has fallen due.
type Firing struct {
	Owner Owner `json:"owner"`
	ID    ID    `json:"id"`
	// Job is as it is for this Turn: see [cronfile.Job.ForTurn].
	Job  cronfile.Job `json:"job"`
	Turn int          `json:"turn,omitempty"`
	// Rota says that the job's one addressee is the person whose turn it is.
	Rota bool `json:"rota,omitempty"`
	// At is when it was due (the latest of missed runs), in the job's zone.
	At time.Time `json:"at"`
	// Occurrence is the event that a warning is for, or else At.
	Occurrence time.Time `json:"occurrence"`
	// Missed counts the earlier runs that are folded into this one.
	Missed int `json:"missed,omitempty"`
	// Last says that nothing follows: the entry goes once it is delivered.
	Last bool `json:"last,omitempty"`
	// Recovered marks an overdue run met by a new or restored database, which may have
	// been delivered already.
	Recovered bool `json:"recovered,omitempty"`
}

// Key names the firing. It is the same after a restart, and with a new database.
func (f Firing) Key() string {
	return fmt.Sprintf("%q/%q/%d", f.Owner, f.ID, f.At.Unix())
}

// Change adds a job (Old is nil), removes one (New is nil), or sets the fields
// that differ between Old and New, so that a hand edit of the others stays.
type Change struct {
	ID  ID            `json:"id"`
	Old *cronfile.Job `json:"old,omitempty"`
	New *cronfile.Job `json:"new,omitempty"`
	// At is when it was asked for, if that was not at its Edit's time.
	At time.Time `json:"at,omitzero"`
}

// Edit is a set of changes to one owner's file, saved together or not at all.
type Edit struct {
	Key   string `json:"key"`
	Owner Owner  `json:"owner"`
	// At is when the edit was asked for. New schedules count from it.
	At      time.Time `json:"at"`
	Changes []Change  `json:"changes,omitempty"`
	// Settings holds the settings to set; its zero fields are left alone.
	Settings cronfile.Settings `json:"settings,omitzero"`
}

// Report says what saves by hand have changed.
type Report struct {
	// Key is the same when a report is repeated.
	Key     string  `json:"key"`
	Owner   Owner   `json:"owner"`
	Added   []Entry `json:"added,omitempty"`
	Changed []Entry `json:"changed,omitempty"`
	Removed []Entry `json:"removed,omitempty"`
	// Merged says that a save was made from an older version, and that the edits since are kept.
	Merged bool `json:"merged,omitempty"`
	// Reverted says that a save from an older version took back an edit.
	Reverted bool `json:"reverted,omitempty"`
	// Undo would restore the removed entries and the reverted edits.
	Undo []Change `json:"undo,omitempty"`
	// Settings is nil unless they changed.
	Settings *cronfile.Settings `json:"settings,omitempty"`
	// Problems holds those that have not been reported before.
	Problems []cronfile.Problem `json:"problems,omitempty"`
	// Mended says that the last of the reported problems has gone.
	Mended bool `json:"mended,omitempty"`
	// Unusable says that the file is missing, empty, unreadable or without a
	// block, so the last good jobs go on.
	Unusable bool `json:"unusable,omitempty"`
	// GuessedZone is the zone that was guessed, if an added or changed job depends on it.
	GuessedZone string `json:"guessed_zone,omitempty"`
}
