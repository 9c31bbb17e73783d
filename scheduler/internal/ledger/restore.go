package ledger

import (
	"cmp"
	"slices"
	"time"

	"tickler/scheduler/internal/cronfile"
)

// backdating is how long before a write its file may be dated.
const backdating = time.Minute

// StartOver returns what an old copy of a book is still good for. Its jobs are
// taken from the file again, as by a new database, but series owe their runs since a time.
// It keeps what is needed to merge a stale save, which the file may be.
func (b Book) StartOver(owedSince time.Time) Book {
	head := &Head{
		Settings: b.Settings, Guess: b.Guess, ReportedProblems: b.ReportedProblems,
		Tombstones: slices.Clone(b.Tombstones), OwedSince: owedSince, OldRecords: b.lastKnown(),
		Revision: b.Revision, Reserved: b.Reserved, Versions: b.Versions, Applied: b.Applied,
		UnrecordedUntil: b.UnrecordedUntil, UnrecordedTexts: b.UnrecordedTexts,
	}
	for _, r := range b.Records {
		if r.State == Delivered {
			head.Tombstones = append(head.Tombstones, Trace{tombstoneKey(r.Job.unpack()), owedSince.Unix()})
		}
	}
	return Book{Owner: b.Owner, Head: head}
}

// lastKnown returns the records, or those from before StartOver while no version has replaced them.
func (b Book) lastKnown() []*Record {
	if b.OldRecords != nil {
		return b.OldRecords
	}
	return b.Records
}

// Reserve records the revision of a write that is about to be made. No later write gets the
// same, so a higher one in the file shows that the book is an old copy.
func (b Book) Reserve(w Write) Book {
	if w.revision > b.Reserved {
		b = b.withOwnHead()
		b.Reserved = w.revision
	}
	return b
}

// noticeUnrecorded prepares the book for a version that holds writes of the bot's that it has no
// record of. The jobs that are new in it were set by chat, so they are taken as by a new database.
func (b Book) noticeUnrecorded(v Version, read ReadInfo) Book {
	if isNew := !b.Followed && b.OwedSince.IsZero(); isNew || !v.Usable || v.Revision <= max(b.Revision, b.Reserved) {
		return b
	}
	b = b.withOwnHead()
	b.Followed, b.OwedSince = false, cmp.Or(b.OwedSince, read.savedAt(b.ReadAt))
	b.UnrecordedUntil = slices.MinFunc([]time.Time{read.Started, read.Modified.Add(backdating)}, time.Time.Compare)
	b.UnrecordedTexts = recent(b.UnrecordedTexts, read.Now, savedEditsAge, cronfile.MaxJobs)
	for _, e := range v.Entries {
		if !b.hadText(e.Job) {
			b.UnrecordedTexts = append(b.UnrecordedTexts, Trace{digest([]byte(e.Job.Text)), read.Now.Unix()})
		}
	}
	return b
}

// MayRepeat reports whether an edit does more than add jobs that no unrecorded write can have added.
func (b Book) MayRepeat(e Edit) bool {
	return slices.ContainsFunc(e.Changes, func(c Change) bool { return c.Old != nil || c.New == nil || b.hadText(*c.New) })
}

func (h *Head) hadText(job cronfile.Job) bool {
	key := digest([]byte(job.Text))
	return slices.ContainsFunc(h.UnrecordedTexts, func(t Trace) bool { return t.Key == key })
}
