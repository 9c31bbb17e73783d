package scheduler

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"time"

	"tickler/scheduler/internal/cronfile"
	"tickler/scheduler/internal/ledger"
)

type (
	// Job is one [[jobs]] entry, with its defaults filled in.
	Job = cronfile.Job
	// Run is one time at which a job fires, with what it then says and to whom.
	Run = cronfile.Run
	// Priority is how much a job matters.
	Priority = cronfile.Priority
	// Settings are the keys above the first job.
	Settings = cronfile.Settings
	// Toggle is a setting that is true or false. The zero value is not set.
	Toggle = cronfile.Toggle
	// Problem is something wrong in a file, with its cause and how to fix it.
	Problem = cronfile.Problem

	// Owner is the id of the user whose file holds a job.
	Owner = ledger.Owner
	// ID tells an owner's jobs apart, through changes of text, name or schedule.
	ID = ledger.ID
	// Entry is a job and where it stands.
	Entry = ledger.Entry
	// Firing is a job that has fallen due.
	Firing = ledger.Firing
	// Change adds, changes or removes one job.
	Change = ledger.Change
	// Edit is a set of changes to one owner's file, saved together or not at all.
	Edit = ledger.Edit
	// Report says what saves by hand have changed.
	Report = ledger.Report
)

// The priorities.
const (
	Low    = cronfile.Low
	Medium = cronfile.Medium
	High   = cronfile.High
)

// The values of a Toggle that is set.
const (
	On  = cronfile.On
	Off = cronfile.Off
)

// The limits of a file: its size, its jobs, and the characters of a text.
const (
	MaxBytes = cronfile.MaxBytes
	MaxJobs  = cronfile.MaxJobs
	MaxText  = cronfile.MaxText
)

var (
	// ErrTooLarge is wrapped by Files for a file past the limit.
	ErrTooLarge = errors.New("the file is too large")
	// ErrRefused is wrapped where trying again cannot help. Any other error of Files counts as temporary.
	ErrRefused = ledger.ErrRefused
	// ErrGone says that the job that a Change names is no longer there.
	ErrGone = ledger.ErrGone
	// ErrTooMany says that an edit would take a file past MaxJobs.
	ErrTooMany = ledger.ErrTooMany
)

// File is one version of an owner's CRON.md.
type File struct {
	Content  []byte
	Modified time.Time
	Exists   bool
}

// Files holds each owner's CRON.md.
type Files interface {
	// Read returns a file of at most limit bytes.
	Read(ctx context.Context, owner Owner, limit int64) (File, error)
	// Update writes what change makes of the file, unless that is nil, and
	// returns the file as it then is. It may call change several times, also to
	// read back after an unknown outcome.
	Update(ctx context.Context, owner Owner, limit int64, change func(File) ([]byte, error)) (File, error)
	// Watch names every owner, and then each whose file may have changed, until ctx ends.
	Watch(ctx context.Context, changed func(Owner)) error
}

// Listener receives what happens. Each call is made at least once: an error means
// "call again soon", and a crash may repeat a call. A call may use the Scheduler.
type Listener interface {
	// Due gets all that is due in one batch. The firings of a slow owner come in a later one.
	Due(ctx context.Context, firings []Firing) error
	// Edited says whether a submitted edit was saved.
	Edited(ctx context.Context, outcome Outcome) error
	// Changed says what saves by hand have changed.
	Changed(ctx context.Context, report Report) error
}

// Outcome is the result of an edit. Without Err it is saved. The first temporary
// failure is reported with Final false, and a final outcome follows: saved,
// or given up a day after the edit's time.
type Outcome struct {
	Edit  Edit
	Err   error
	Final bool
}

// Options are what a Scheduler works with. The first three are required.
type Options struct {
	DB       *sql.DB
	Files    Files
	Listener Listener
	Log      *slog.Logger
	// Allowed says whose files count. The jobs of others are suspended. It must not block.
	Allowed func(Owner) bool
	// GuessZone gives the zone of an owner whose file names none. It may be slow.
	// While it fails, a file that needs it counts as unread.
	GuessZone func(context.Context, Owner) (*time.Location, error)
	// ClockOffset is how far the clock is off the server's. Nothing fires while
	// that is over five minutes either way. It must not block.
	ClockOffset func() time.Duration
	// Updated is told when what Saved returns for an owner may have changed, and is given
	// their saved settings. It must not block, or call the Scheduler.
	Updated func(Owner, Settings)
}

// Standing is all that is known of one owner.
type Standing struct {
	Owner    Owner
	Settings Settings
	Jobs     []Entry
	Problems []Problem
}
