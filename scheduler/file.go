package scheduler

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"tickler/scheduler/internal/cronfile"
	"tickler/scheduler/internal/ledger"
)

const (
	// editTimeout is how long an edit is retried, from the time that it was asked for.
	editTimeout = 24 * time.Hour
	// maxBatch is the most edits that share a write.
	maxBatch = 500
)

var errChangedDuringSave = errors.New("the file changed again while it was being saved")

// readChanged reads a file that may have changed. It fails while the clock is
// wrong, since new jobs count from the time of the read at the latest.
func (s *Scheduler) readChanged(ctx context.Context, o *owner) error {
	if err := s.checkClock(); err != nil {
		return err
	}
	return s.read(ctx, o)
}

func (s *Scheduler) read(ctx context.Context, o *owner) error {
	began := s.now()
	file, err := s.options.Files.Read(ctx, o.id, cronfile.MaxBytes)
	book, _ := o.snapshot()
	switch {
	case errors.Is(err, ErrTooLarge):
		return s.follow(ctx, o, ledger.TooLarge(), ledger.ReadInfo{Began: began})
	case err != nil:
		s.change(o, func() { o.fireAfter = time.Time{} })
		return err
	case ledger.Hash(file.Content, file.Exists) == book.Hash:
		s.change(o, func() { o.wasRead(began) })
	default:
		err = s.follow(ctx, o, book.Merge(ledger.Parse(o.id, file.Content, file.Exists)), ledger.ReadInfo{Modified: file.Modified, Began: began})
	}
	return cmp.Or(err, ctx.Err())
}

func (o *owner) wasRead(began time.Time) {
	if o.lastRead.IsZero() {
		o.book = o.book.Replanned()
	}
	o.lastRead, o.urgent, o.fireAfter = began, true, time.Time{}
}

// follow takes a version into the owner's book. The firing loop commits that
// within a second, and before the Listener hears of it.
func (s *Scheduler) follow(ctx context.Context, o *owner, v ledger.Version, seen ledger.ReadInfo) error {
	if book, _ := o.snapshot(); v.Hash != book.Hash && book.NeedsGuess(v) {
		zone, err := s.options.GuessZone(ctx, o.id)
		if err != nil {
			return fmt.Errorf("find out the owner's time zone: %w", err)
		}
		seen.Guess = zone.String()
	}
	s.change(o, func() {
		seen.Now, seen.Started, seen.LastRead, seen.Retried = s.now(), s.started, o.lastRead, o.read.failures > 0
		isNew := v.Hash != o.book.Hash
		o.wasRead(seen.Began)
		if isNew || len(o.waiting) > 0 || o.book.NeedsWriteBack {
			o.book = o.book.Follow(v, o.edits(), seen)
		}
		if isNew && o.book.HasUnreported() && (!seen.Ours || !o.report.pending()) {
			o.planReport(!seen.Ours)
		}
		if isNew {
			o.planWrites()
		}
	})
	return nil
}

// saveEdits writes if the file lacks an edit, and is tried again for as long as it does.
func (s *Scheduler) saveEdits(ctx context.Context, o *owner) error {
	if book, waiting := o.snapshot(); len(waiting) == 0 && !book.NeedsWriteBack {
		return nil
	}
	return s.write(ctx, o)
}

// keepHouse writes unless another write has already done the housekeeping.
func (s *Scheduler) keepHouse(ctx context.Context, o *owner) error {
	if book, _ := o.snapshot(); !book.NeedsHousekeeping() {
		return nil
	}
	return s.write(ctx, o)
}

// write saves the waiting edits, and does the housekeeping.
func (s *Scheduler) write(ctx context.Context, o *owner) error {
	began := s.now()
	_, tried := o.snapshot()
	var last ledger.Write
	var version ledger.Version
	see := func(file File) error {
		if book, _ := o.snapshot(); ledger.Hash(file.Content, file.Exists) != version.Hash {
			version = book.Merge(ledger.Parse(o.id, file.Content, file.Exists))
		}
		ours := last.Content != nil && bytes.Equal(file.Content, last.Content)
		return s.follow(ctx, o, version, ledger.ReadInfo{Modified: file.Modified, Began: began, Ours: ours})
	}
	file, err := s.options.Files.Update(ctx, o.id, cronfile.MaxBytes, func(file File) ([]byte, error) {
		if err := see(file); err != nil {
			return nil, err
		}
		book, waiting := o.snapshot()
		if len(waiting) == 0 && !book.NeedsWriteBack && book.HousekeepingDelay(s.now()) > 0 {
			return nil, nil // a save by hand has just come, and has planned it anew
		}
		tried = waiting[:min(len(waiting), maxBatch)]
		last = book.Splice(version, tried)
		s.change(o, func() { o.book = o.book.Reserve(last) })
		// Once the file is written, its time no longer says when a hand edit was saved.
		return last.Content, cmp.Or(ctx.Err(), s.commit(ctx))
	})
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return ctx.Err() // the next start finds out what was written
	case err == nil:
		err = see(file)
	case errors.Is(err, ErrTooLarge):
		err = errors.Join(err, s.follow(ctx, o, ledger.TooLarge(), ledger.ReadInfo{Began: began}))
	}
	s.change(o, func() {
		if err == nil {
			err = o.written(last, s.now())
		} else {
			o.failEdits(tried, err, s.now())
		}
	})
	return err
}

// written reports the edits of a write that has succeeded.
func (o *owner) written(w ledger.Write, now time.Time) (err error) {
	o.book = o.book.Finish(w.Edits, now)
	var overtaken []Edit
	o.waiting = slices.DeleteFunc(o.waiting, func(waiting submission) bool {
		key := waiting.written.Key
		final := w.Refused[key] != nil || o.book.IsSaved(key)
		if final {
			o.queueOutcome(Outcome{waiting.asked, w.Refused[key], true})
		} else if hasKey(w.Edits, key) {
			overtaken = append(overtaken, waiting.written)
		}
		return final
	})
	if len(overtaken) > 0 {
		o.failEdits(overtaken, errChangedDuringSave, now)
		return errChangedDuringSave
	}
	if o.save = (workItem{}); len(o.waiting) > 0 || o.book.NeedsWriteBack {
		o.save.plan(0)
	}
	return nil
}

// failEdits reports edits that have failed, and drops those that cannot be saved.
func (o *owner) failEdits(tried []Edit, err error, now time.Time) {
	permanent := errors.Is(err, ErrRefused) || errors.Is(err, ErrTooLarge)
	var still []submission
	for _, w := range o.waiting {
		if hasKey(tried, w.written.Key) {
			final := permanent || now.Sub(w.written.At) >= editTimeout
			if final || !w.failed {
				o.queueOutcome(Outcome{w.asked, err, final})
			}
			if w.failed = true; final {
				continue
			}
		}
		still = append(still, w)
	}
	o.waiting = still
}

func hasKey(edits []Edit, key string) bool {
	return slices.ContainsFunc(edits, func(e Edit) bool { return e.Key == key })
}
