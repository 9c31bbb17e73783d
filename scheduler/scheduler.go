// Package scheduler follows each owner's CRON.md and reports each due job once,
// through crashes and outages. It schedules only what a file says, or last said.
// It knows nothing of Talk, and writes no chat messages.
package scheduler

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/goaux/timer"
	"golang.org/x/time/rate"

	"tickler/scheduler/internal/due"
	"tickler/scheduler/internal/ledger"
	"tickler/scheduler/internal/store"
)

var errNotAllowed = fmt.Errorf("%w: its owner may not use the bot", ErrRefused)

// Scheduler holds every owner's jobs. Its methods are safe for concurrent use.
//
// One loop fires (fire.go). An owner with something to read, write or tell has
// one worker, which ends when that is done (worker.go). Both change the owner's
// book in memory, and commit it before they tell the Listener.
type Scheduler struct {
	options Options
	now     func() time.Time // the wall clock, which may jump
	started time.Time
	limits  limits

	committing   chan struct{} // a lock
	requeued     chan struct{} // wakes the firing loop
	pulse        atomic.Pointer[time.Time]
	firingErr    atomic.Pointer[error]
	lastDelivery atomic.Pointer[time.Time]
	jobs         atomic.Int64 // in all books
	errorLog     rate.Sometimes
	workers      sync.WaitGroup

	mu      sync.Mutex // taken after an owner's
	owners  map[Owner]*owner
	queue   due.Queue[*owner]
	unsaved map[*owner]bool
	decided map[*owner][]Firing // for the firing loop to hand over
	spawn   func(*owner)        // starts a worker; nil unless Run is under way
}

// New brings the scheduler's tables up to date, and loads the last good jobs.
func New(ctx context.Context, options Options) (*Scheduler, error) {
	if options.DB == nil || options.Files == nil || options.Listener == nil {
		return nil, errors.New("a scheduler needs a database, files and a listener")
	}
	if err := store.Migrate(ctx, options.DB); err != nil {
		return nil, err
	}
	books, err := store.Load(ctx, options.DB)
	if err != nil {
		return nil, err
	}
	s := &Scheduler{
		options:    options.withDefaults(),
		now:        func() time.Time { return time.Now().Round(0) },
		started:    time.Now().Round(0),
		limits:     newLimits(),
		committing: make(chan struct{}, 1),
		requeued:   make(chan struct{}, 1),
		errorLog:   rate.Sometimes{Interval: time.Minute},
		owners:     make(map[Owner]*owner, len(books)),
		unsaved:    map[*owner]bool{},
		decided:    map[*owner][]Firing{},
	}
	s.pulse.Store(new(time.Now()))
	s.lastDelivery.Store(&time.Time{})
	for _, book := range books {
		s.owners[book.Owner] = newOwner(book)
		s.owners[book.Owner].stored = book
		s.jobs.Add(int64(len(book.Records)))
	}
	return s, nil
}

func (o Options) withDefaults() Options {
	o.Log = cmp.Or(o.Log, slog.New(slog.DiscardHandler))
	if o.Allowed == nil {
		o.Allowed = func(Owner) bool { return true }
	}
	if o.GuessZone == nil {
		o.GuessZone = func(context.Context, Owner) (*time.Location, error) { return time.UTC, nil }
	}
	if o.ClockOffset == nil {
		o.ClockOffset = func() time.Duration { return 0 }
	}
	if o.Updated == nil {
		o.Updated = func(Owner, Settings) {}
	}
	return o
}

// Run fires jobs, follows the files and saves edits until ctx ends, and then
// returns nil. What fails meanwhile is tried again. Call it once.
func (s *Scheduler) Run(ctx context.Context) error {
	s.setSpawn(func(o *owner) { s.workers.Go(func() { s.work(ctx, o) }) })
	for _, o := range s.allOwners() {
		s.change(o, func() { o.resume(s.now()) })
	}
	s.workers.Go(func() { s.watch(ctx) })
	s.fire(ctx)
	s.setSpawn(nil)
	s.workers.Wait()
	if err := s.commit(ctx); err != nil {
		s.options.Log.Warn("the last progress was not saved; the next start repeats it", "error", err)
	}
	return nil
}

func (s *Scheduler) setSpawn(spawn func(*owner)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.spawn = spawn
}

func (s *Scheduler) watch(ctx context.Context) {
	changed := func(id Owner) {
		o := s.owner(id)
		s.workers.Go(func() { s.change(o, o.requestRead) }) // a busy owner must not hold up the watch
	}
	for failures := 0; ; failures++ {
		err := s.options.Files.Watch(ctx, changed)
		if ctx.Err() != nil {
			return
		}
		s.options.Log.Error("cannot watch the files; trying again", "error", err)
		if timer.Sleep(ctx, quickRetry.ForAttempt(float64(failures))) != nil {
			return
		}
	}
}

// Submit queues an edit, and the Listener gets its outcome. It does not block.
// An owner's edits are saved in order, and those that wait share a write. One
// without changes still creates a missing file.
//
// The queue is in memory: after a restart, submit the edits that had no final
// outcome again, before Run. None is made twice.
func (s *Scheduler) Submit(edit Edit) {
	written := ledger.AsWritten(edit)
	written.Key, written.At = cmp.Or(edit.Key, rand.Text()), cmp.Or(edit.At, s.now())
	o := s.owner(edit.Owner)
	s.change(o, func() { o.submit(edit, written) })
}

// Load reads an owner's file now, unless it has been read before with this database.
func (s *Scheduler) Load(ctx context.Context, id Owner) error {
	return s.readUnless(ctx, id, func(o *owner) bool {
		book, _ := o.snapshot()
		return book.Hash != ""
	})
}

// MayHaveSaved reports whether an edit that was asked for at a time may be in an owner's file
// although the database has no record of it, as after a restored backup.
//
// Soon after a start, and for a time before it, the file is read first. An error means that the
// answer is worth waiting for. From a minute after the start, it goes by what is known.
func (s *Scheduler) MayHaveSaved(ctx context.Context, id Owner, asked time.Time) (bool, error) {
	if starting := s.now().Sub(s.started).Abs() < urgentWindow; starting || asked.Before(s.started) {
		err := s.readUnless(ctx, id, func(o *owner) bool {
			o.mu.Lock()
			defer o.mu.Unlock()
			return !o.lastRead.IsZero()
		})
		if err != nil && starting && !errors.Is(err, ErrRefused) {
			return false, err
		}
	}
	book, _ := s.snapshot(id)
	return !asked.After(book.UnrecordedUntil), nil
}

// MayRepeat reports whether such an edit could do something a second time. One that only adds
// jobs cannot, unless the file had their texts.
func (s *Scheduler) MayRepeat(edit Edit) bool {
	book, _ := s.snapshot(edit.Owner)
	return book.MayRepeat(ledger.AsWritten(edit))
}

func (s *Scheduler) readUnless(ctx context.Context, id Owner, known func(*owner) bool) error {
	if !s.options.Allowed(id) {
		return errNotAllowed
	}
	o := s.owner(id)
	if known(o) {
		return nil
	}
	if !s.limits.edits.acquire(ctx, nil) {
		return ctx.Err()
	}
	defer s.limits.edits.release()
	if !o.fileLock.acquire(ctx, nil) {
		return ctx.Err()
	}
	defer o.fileLock.release()
	if known(o) {
		return nil
	}
	return s.read(ctx, o)
}

// Jobs returns an owner's jobs in file order, with the waiting edits applied.
func (s *Scheduler) Jobs(id Owner) []Entry {
	book, waiting := s.snapshot(id)
	return book.Entries(waiting, s.now())
}

// Mentioning returns the saved jobs that have one of some addressees, by owner.
func (s *Scheduler) Mentioning(addressees ...string) map[Owner][]Entry {
	found, find := map[Owner][]Entry{}, ledger.Mentioning(addressees)
	for _, o := range s.allOwners() {
		book, _ := o.snapshot()
		if entries := find(book); entries != nil {
			found[o.id] = entries
		}
	}
	return found
}

// Settings returns an owner's settings, with the waiting edits applied.
func (s *Scheduler) Settings(id Owner) Settings {
	book, waiting := s.snapshot(id)
	return book.SettingsAfter(waiting)
}

// Saved returns an owner's settings and jobs without the waiting edits. It reports false until
// this process has read their file, since the database may be behind it.
func (s *Scheduler) Saved(id Owner) (Standing, bool) {
	o := s.owner(id)
	o.mu.Lock()
	book, current := o.book, o.isCurrent()
	o.mu.Unlock()
	return Standing{id, book.Settings, book.Entries(nil, s.now()), book.Problems}, current
}

// MarkDelivered lets the entry of a Last firing be removed. That is durable once it
// returns nil, though the file is written later. It may be called again.
func (s *Scheduler) MarkDelivered(ctx context.Context, f Firing) error {
	s.lastDelivery.Store(new(time.Now()))
	if !f.Last {
		return nil
	}
	o := s.owner(f.Owner)
	s.change(o, func() {
		var delivered bool
		if o.book, delivered = o.book.MarkDelivered(f); delivered {
			o.planRemoval()
		}
	})
	return s.commit(ctx)
}

// StartOver is for a database that is an old copy. Each owner's jobs are taken from
// their file again. A series owes its runs since a time, and what is overdue fires as Recovered.
func (s *Scheduler) StartOver(ctx context.Context, owedSince time.Time) error {
	for _, o := range s.allOwners() {
		s.change(o, func() {
			o.book = o.book.StartOver(owedSince)
			o.requestRead()
		})
	}
	return s.commit(ctx)
}

// MarkEditing says that an owner is about to open their file. For ten minutes it is
// then written only for an edit, since an editor takes any write for a conflict.
func (s *Scheduler) MarkEditing(id Owner) {
	o := s.owner(id)
	s.change(o, func() { o.book = o.book.MarkEditing(s.now()) })
}

// Pulse returns when the firing loop last ran, which it does every second.
func (s *Scheduler) Pulse() time.Time { return *s.pulse.Load() }

// Held returns why nothing fires, if so: the clock is wrong, or a firing cannot be stored.
func (s *Scheduler) Held() error {
	if err := s.firingErr.Load(); err != nil && *err != nil {
		return fmt.Errorf("reminders are held back: %w", *err)
	}
	return nil
}

// JobCount returns how many jobs are loaded.
func (s *Scheduler) JobCount() int { return int(s.jobs.Load()) }

// Inspect returns what a database knows of each owner, in the order of their
// ids. It only reads, so a scheduler may be running.
func Inspect(ctx context.Context, db *sql.DB, now time.Time) ([]Standing, error) {
	books, err := store.Load(ctx, db)
	standings := make([]Standing, len(books))
	for i, book := range books {
		standings[i] = Standing{book.Owner, book.Settings, book.Entries(nil, now), book.Problems}
	}
	return standings, err
}

// snapshot returns an owner's book and waiting edits, without adding an unknown owner to memory.
func (s *Scheduler) snapshot(id Owner) (ledger.Book, []Edit) {
	s.mu.Lock()
	o := s.owners[id]
	s.mu.Unlock()
	if o == nil {
		return ledger.NewBook(id), nil
	}
	return o.snapshot()
}
