package scheduler

import (
	"slices"
	"sync"
	"time"

	"tickler/scheduler/internal/ledger"
)

const (
	// grace is how long overdue jobs wait at the start for their file, which may no longer have them.
	grace = 1500 * time.Millisecond
	// soon is how near a job must be for its file to be read ahead of the start-up scan.
	soon = time.Minute
	// settling is how long the saves must rest before they are reported.
	settling = 3 * time.Second
	// recheck is how often a suspended owner is looked at again.
	recheck = 30 * time.Second
)

// owner is one owner's book, and the work that waits for them.
type owner struct {
	id      Owner
	turn    lane          // held while the file is read or written
	changed chan struct{} // wakes the worker
	stored  ledger.Book   // guarded by Scheduler.committing

	mu       sync.Mutex
	book     ledger.Book
	waiting  []submission
	outcomes []Outcome // for the Listener, in order

	read, save, remove, tell, report chore

	working   bool      // a worker runs
	suspended bool      // not allowed to use the bot
	urgent    bool      // a read goes ahead of the start-up scan
	lastRead  time.Time // when the last read by this process began
	holdUntil time.Time // nothing fires before it
	spentAt   time.Time // since when a removal has been waiting
}

// submission is an edit that waits to be saved.
type submission struct {
	asked, written Edit
	failed         bool // and the Listener has been told
}

func newOwner(book ledger.Book) *owner {
	return &owner{id: book.Owner, book: book, turn: make(lane, 1), changed: make(chan struct{}, 1)}
}

func (o *owner) snapshot() (ledger.Book, []Edit) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.book, o.edits()
}

// The methods below need the owner's lock.

func (o *owner) edits() (edits []Edit) {
	for _, w := range o.waiting {
		edits = append(edits, w.written)
	}
	return edits
}

func (o *owner) busy() bool {
	_, pending := o.nextChore()
	return pending
}

// nextChore returns the chore that is due first; of those that are due now, the most pressing.
func (o *owner) nextChore() (next *chore, pending bool) {
	chores := []*chore{&o.tell, &o.save, &o.read, &o.report, &o.remove}
	if o.suspended {
		chores = chores[:2] // edits are still refused aloud
	}
	now := time.Now()
	for _, c := range chores {
		if c.pending() && (next == nil || next.at.After(now) && c.at.Before(next.at)) {
			next = c
		}
	}
	return next, next != nil
}

// wake returns when the firing loop must next look at the owner, if ever.
func (o *owner) wake(now time.Time) (time.Time, bool) {
	if o.suspended {
		return now.Add(recheck), true
	}
	at, wakes := o.book.Wake(o.book.Held(o.edits(), now))
	if hold := time.Until(o.holdUntil); hold > 0 && at.Before(now.Add(hold)) {
		at = now.Add(hold)
	}
	return at, wakes
}

// resume takes up the work that the book holds, after a start or a suspension.
func (o *owner) resume(now time.Time) {
	o.suspended = false
	if at, wakes := o.book.Wake(nil); wakes && at.Before(now.Add(soon)) {
		o.urgent = true
		o.notice()
		if !at.After(now) {
			o.holdUntil = time.Now().Add(grace)
		}
	}
	if o.book.HasSpent() {
		o.planRemoval()
	}
	if o.book.Unsettled() {
		o.report.plan(settling)
	}
}

// notice asks for a read, since the file may have changed.
func (o *owner) notice() { o.read.plan(0) }

func (o *owner) planRemoval() {
	if !o.remove.pending() {
		o.spentAt = time.Now()
		o.remove.plan(lull)
	}
}

func (o *owner) submit(asked, written Edit) {
	switch key := written.Key; {
	case slices.ContainsFunc(o.waiting, func(w submission) bool { return w.written.Key == key }):
	case slices.ContainsFunc(o.outcomes, func(out Outcome) bool { return out.Edit.Key == key }):
	case o.book.IsSaved(key):
		o.announce(Outcome{Edit: asked, Final: true})
	default:
		o.waiting = append(o.waiting, submission{asked: asked, written: written})
		o.save.plan(0)
	}
}

func (o *owner) announce(outcome Outcome) {
	o.outcomes = append(o.outcomes, outcome)
	if !o.tell.pending() {
		o.tell.plan(0)
	}
}
