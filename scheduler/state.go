package scheduler

import (
	"context"
	"maps"
	"slices"
	"time"

	"tickler/scheduler/internal/ledger"
	"tickler/scheduler/internal/store"
)

func (s *Scheduler) owner(id Owner) *owner {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.owners[id] == nil {
		s.owners[id] = newOwner(ledger.NewBook(id))
	}
	return s.owners[id]
}

func (s *Scheduler) allOwners() []*owner {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.owners))
}

// change is the one way to change an owner. It runs do under the owner's lock,
// and then lets the database, the firing loop and the worker catch up.
func (s *Scheduler) change(o *owner, do func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	before, wasCurrent := o.book, o.isCurrent()
	do()
	o.publish()
	s.jobs.Add(int64(len(o.book.Records) - len(before.Records)))
	changed := o.book.Head != before.Head || !slices.Equal(o.book.Records, before.Records)
	if o.isCurrent() && (changed || !wasCurrent) {
		s.options.Updated(o.id, o.book.Settings)
	}
	wake, wakes := o.wake(s.now())

	s.mu.Lock()
	defer s.mu.Unlock()
	if changed {
		s.unsaved[o] = true
	}
	if first, found := s.queue.First(); wakes && (!found || wake.Before(first)) {
		signal(s.requeued)
	}
	if s.queue.Remove(o); wakes {
		s.queue.Set(o, wake)
	}
	switch {
	case o.working:
		signal(o.changed)
	case s.spawn != nil && o.busy():
		o.working = true
		s.spawn(o)
	}
}

// commit stores every change so far, in one transaction.
func (s *Scheduler) commit(ctx context.Context) error {
	s.committing <- struct{}{}
	defer func() { <-s.committing }()

	s.mu.Lock()
	owners := slices.Collect(maps.Keys(s.unsaved))
	clear(s.unsaved)
	s.mu.Unlock()
	if len(owners) == 0 {
		return nil
	}
	updates := make([]store.Update, len(owners))
	for i, o := range owners {
		updates[i].Old = o.stored
		updates[i].New, _ = o.snapshot()
	}
	err := store.Save(ctx, s.options.DB, updates)

	s.mu.Lock()
	defer s.mu.Unlock()
	for i, o := range owners {
		if err != nil {
			s.unsaved[o] = true
		} else {
			o.stored = updates[i].New
		}
	}
	return err
}

// untilNextWake returns how long the firing loop may sleep.
func (s *Scheduler) untilNextWake() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	if first, found := s.queue.First(); found {
		return min(tick, first.Sub(s.now()))
	}
	return tick
}
