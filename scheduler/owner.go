package scheduler

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"tickler/scheduler/internal/ledger"
)

const (
	// startGrace is how long overdue jobs wait at the start for their file, which may no longer have them.
	startGrace = 1500 * time.Millisecond
	// urgentWindow is how near a job must be for its file to be read ahead of the start-up scan.
	urgentWindow = time.Minute
	// reportDelay is how long a file must stay unchanged before its saves are reported.
	reportDelay = 3 * time.Second
	// problemDelay replaces it if there is a new problem, which may be a job that is half typed.
	problemDelay = 15 * time.Second
	// recheckEvery is how often a suspended owner is looked at again.
	recheckEvery = 30 * time.Second
)

// owner is one owner's book, and the work that waits for them.
type owner struct {
	id       Owner
	fileLock semaphore     // held while the file is read or written
	changed  chan struct{} // wakes the worker
	stored   ledger.Book   // guarded by Scheduler.committing
	firing   atomic.Bool   // set from when the firing loop takes the owner until it lets go
	// published is read without the lock, which a large file can hold for long.
	published atomic.Pointer[ownerView]

	mu       sync.Mutex
	book     ledger.Book
	waiting  []submission
	outcomes []Outcome // for the Listener, in order

	read, save, remove, notify, report workItem

	working      bool      // a worker runs
	suspended    bool      // not allowed to use the bot
	urgent       bool      // a read goes ahead of the start-up scan
	lastRead     time.Time // when the last read by this process began
	fireAfter    time.Time // nothing fires before it
	removalSince time.Time // since when a removal has been waiting
}

// submission is an edit that waits to be saved.
type submission struct {
	asked, written Edit
	failed         bool // and the Listener has been told
}

func newOwner(book ledger.Book) *owner {
	o := &owner{id: book.Owner, book: book, fileLock: make(semaphore, 1), changed: make(chan struct{}, 1)}
	o.publish()
	return o
}

// ownerView is an owner's book and waiting edits as the last change left them.
type ownerView struct {
	book  ledger.Book
	edits []Edit
}

func (o *owner) snapshot() (ledger.Book, []Edit) {
	view := o.published.Load()
	return view.book, view.edits
}

// The methods below need the owner's lock.

func (o *owner) publish() { o.published.Store(&ownerView{o.book, slices.Clip(o.edits())}) }

// isCurrent reports whether this process has taken the file into the book.
func (o *owner) isCurrent() bool { return !o.lastRead.IsZero() && o.book.OwedSince.IsZero() }

func (o *owner) edits() (edits []Edit) {
	for _, w := range o.waiting {
		edits = append(edits, w.written)
	}
	return edits
}

func (o *owner) busy() bool {
	_, pending := o.nextItem()
	return pending
}

// nextItem returns the work item that is due first; of those that are due now, the most urgent.
func (o *owner) nextItem() (next *workItem, pending bool) {
	items := []*workItem{&o.notify, &o.save, &o.read, &o.report, &o.remove}
	if o.suspended {
		items = items[:2] // refused edits are still reported
	}
	now := time.Now()
	for _, item := range items {
		if item.pending() && (next == nil || next.at.After(now) && item.at.Before(next.at)) {
			next = item
		}
	}
	return next, next != nil
}

// wake returns when the firing loop must next look at the owner, if ever.
func (o *owner) wake(now time.Time) (time.Time, bool) {
	if o.suspended {
		return now.Add(recheckEvery), true
	}
	at, wakes := o.book.Wake(o.book.Blocked(o.edits(), now))
	if hold := time.Until(o.fireAfter); hold > 0 && at.Before(now.Add(hold)) {
		at = now.Add(hold)
	}
	return at, wakes
}

// resume restarts the work that the book holds, after a start or a suspension.
func (o *owner) resume(now time.Time) {
	o.suspended = false
	if at, wakes := o.book.Wake(nil); wakes && at.Before(now.Add(urgentWindow)) {
		o.urgent = true
		o.requestRead()
		if !at.After(now) {
			o.fireAfter = time.Now().Add(startGrace)
		}
	}
	o.planWrites()
	if o.book.HasUnreported() {
		o.planReport(false)
	}
}

// planWrites plans the writes that the book calls for.
func (o *owner) planWrites() {
	if o.book.NeedsWriteBack && !o.save.pending() {
		o.save.plan(0)
	}
	if o.book.NeedsHousekeeping() {
		o.planRemoval()
	}
}

// planReport waits for the saves to stop. After one by hand, the file is read again
// just before the report, since the watch may be slow to notice the next.
func (o *owner) planReport(afterSave bool) {
	delay := reportDelay
	if o.book.HasNewProblems() {
		delay = problemDelay
	}
	if afterSave && (!o.read.pending() || time.Until(o.read.at) > 0) {
		o.read.plan(delay)
	}
	o.report.plan(delay)
}

// requestRead asks for a read, since the file may have changed.
func (o *owner) requestRead() { o.read.plan(0) }

func (o *owner) planRemoval() {
	if !o.remove.pending() {
		o.removalSince = time.Now()
		o.remove.plan(removalDelay)
	}
}

func (o *owner) submit(asked, written Edit) {
	switch key := written.Key; {
	case slices.ContainsFunc(o.waiting, func(w submission) bool { return w.written.Key == key }):
	case slices.ContainsFunc(o.outcomes, func(out Outcome) bool { return out.Edit.Key == key }):
	case o.book.IsSaved(key):
		o.queueOutcome(Outcome{Edit: asked, Final: true})
	default:
		o.waiting = append(o.waiting, submission{asked: asked, written: written})
		o.save.plan(0)
	}
}

func (o *owner) queueOutcome(outcome Outcome) {
	o.outcomes = append(o.outcomes, outcome)
	if !o.notify.pending() {
		o.notify.plan(0)
	}
}
