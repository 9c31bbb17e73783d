package ledger

import (
	"maps"
	"slices"
	"time"

	"tickler/scheduler/internal/cronfile"
	"tickler/scheduler/rule"
)

// Book is all that is remembered of one owner. Its head and records never
// change: a method returns a new Book that shares those that stay the same.
type Book struct {
	Owner Owner
	*Head
	Records []*Record // in file order
}

// Head is the part of a Book that belongs to no single job.
type Head struct {
	// Hash is that of the version read last, at ReadAt. It is empty before the first read.
	Hash   string    `json:"hash,omitempty"`
	ReadAt time.Time `json:"read_at,omitzero"`
	// Followed says that some version has been usable; Unusable, that the last was not.
	Followed bool `json:"followed,omitempty"`
	Unusable bool `json:"unusable,omitempty"`
	// OwedSince and OldRecords are set from StartOver until the next usable version.
	OwedSince  time.Time `json:"owed_since,omitzero"`
	OldRecords []*Record `json:"old_records,omitempty"`
	// UnrecordedUntil is the latest that a write may have been made of which the book has no record.
	UnrecordedUntil time.Time `json:"unrecorded_until,omitzero"`
	// UnrecordedTexts holds the digests of the texts that the file had when that was noticed.
	UnrecordedTexts []Trace `json:"unrecorded_texts,omitempty"`

	// Revision is the highest that a version has had. Versions holds the hashes of recent ones.
	Revision int     `json:"revision,omitempty"`
	Versions []Trace `json:"versions,omitempty"`
	// Reserved is the highest revision that a write has been given.
	Reserved int `json:"reserved,omitempty"`
	// NeedsWriteBack says that the last version was a stale save, and lacks chat changes that the book has.
	NeedsWriteBack bool `json:"needs_write_back,omitempty"`
	// EditingAt is the time of the last save by hand, or request for the link.
	EditingAt time.Time `json:"editing_at,omitzero"`

	Settings cronfile.Settings `json:"settings,omitzero"`
	// Guess is the zone of jobs for which the file names none.
	Guess    string             `json:"guess,omitempty"`
	Problems []cronfile.Problem `json:"problems,omitempty"`
	// BrokenNames names the broken entries that have no last good version.
	BrokenNames []string `json:"strays,omitempty"`

	Applied    []AppliedChange `json:"made,omitempty"`
	SavedEdits []Trace         `json:"saved_edits,omitempty"`
	Tombstones []Trace         `json:"tombstones,omitempty"`

	// What was last reported to the owner, where it has changed since. A nil record is a job
	// that was not there.
	ReportedJobs     map[ID]*Record     `json:"told_jobs,omitempty"`
	ReportedSettings *cronfile.Settings `json:"told_settings,omitempty"`
	ReportedProblems []string           `json:"told_problems,omitempty"`
	// Since the last report: the jobs whose chat change a save took back, and whether a stale save was merged.
	RevertedJobs []ID `json:"reverted_jobs,omitempty"`
	MergedSave   bool `json:"merged_save,omitempty"`
	// Report is built, and waits for the Listener.
	Report *Report `json:"report,omitempty"`
}

// Trace is something that is remembered for a while, by a key.
type Trace struct {
	Key string `json:"key"`
	At  int64  `json:"at"`
}

// recent returns the newest traces, of at most an age and a number, in a new slice.
func recent(traces []Trace, now time.Time, age time.Duration, limit int) []Trace {
	traces = slices.Clone(traces[max(0, len(traces)-limit):])
	return slices.DeleteFunc(traces, func(t Trace) bool { return t.At < now.Add(-age).Unix() })
}

// NewBook returns the book of an owner whose file has never been read.
func NewBook(owner Owner) Book { return Book{Owner: owner, Head: &Head{}} }

// withOwnHead returns the book with a head that the caller may change.
func (b Book) withOwnHead() Book {
	head := *b.Head
	head.ReportedJobs = maps.Clone(head.ReportedJobs)
	head.Applied, head.Tombstones = slices.Clip(head.Applied), slices.Clip(head.Tombstones)
	b.Head = &head
	return b
}

// update returns the book with each record replaced by what change makes of it.
func (b Book) update(change func(*Record) *Record) Book {
	records := make([]*Record, len(b.Records))
	for i, r := range b.Records {
		records[i] = change(r)
	}
	b.Records = records
	return b
}

// Entries returns the jobs as they will be once the waiting edits are saved.
func (b Book) Entries(waiting []Edit, now time.Time) []Entry {
	o := b.overlay(waiting)
	was := b.defaults()
	d := defaults{loadZone(o.settings.Zone, was.zone), o.settings.Holidays}
	entries := make([]Entry, 0, len(o.slots))
	for _, s := range o.slots {
		r := s.through(len(s.steps), s.base.withDefaults(was, d, now), d, now)
		if r != nil && r.State != Delivered {
			entry := r.entry(d)
			entry.Unsaved = len(s.steps) > 0
			entries = append(entries, entry)
		}
	}
	return entries
}

// SettingsAfter returns the settings as they will be once the waiting edits are saved.
func (b Book) SettingsAfter(waiting []Edit) cronfile.Settings {
	if len(waiting) == 0 {
		return b.Settings
	}
	return b.overlay(waiting).settings
}

// HasDelivered reports whether an entry waits to be removed from the file.
func (b Book) HasDelivered() bool {
	return slices.ContainsFunc(b.Records, func(r *Record) bool { return r.State == Delivered })
}

// Replanned works out each job's next time again, since the world's zone rules
// may have changed after it was stored.
func (b Book) Replanned() Book {
	d := b.defaults()
	return b.update(func(r *Record) *Record {
		if planned := r.planned(r.Job.unpack(), d); *planned != *r {
			return planned
		}
		return r
	})
}

func sameSettings(a, b cronfile.Settings) bool {
	if sameClock(a.DefaultTime, b.DefaultTime) {
		a.DefaultTime = b.DefaultTime
	}
	if sameList(a.Refuse, b.Refuse) {
		a.Refuse = b.Refuse
	}
	return a == b
}

func sameList(a, b *[]string) bool { return a == b || a != nil && b != nil && slices.Equal(*a, *b) }

func sameClock(a, b *rule.Clock) bool { return a == b || a != nil && b != nil && *a == *b }
