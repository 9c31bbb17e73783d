package scheduler

import (
	"context"
	"time"

	"github.com/goaux/timer"

	"tickler/scheduler/internal/ledger"
	"tickler/scheduler/internal/store"
)

const forgetPoll = 20 * time.Millisecond

// Forget drops an owner's jobs and waiting edits, from the database too, and leaves
// their file alone. When it returns, no call of the Listener about them is under way.
//
// While Run is under way, Options.Allowed must refuse the owner from before the
// call. Once it allows them again, their file is read as with a new database.
func (s *Scheduler) Forget(ctx context.Context, id Owner) error {
	o := s.owner(id)
	for {
		var atRest bool
		s.change(o, func() {
			o.suspended, o.waiting, o.save = true, nil, workItem{}
			atRest = !o.working && !o.firing.Load()
		})
		if atRest {
			break
		}
		if err := timer.Sleep(ctx, forgetPoll); err != nil {
			return err
		}
	}

	s.committing <- struct{}{}
	defer func() { <-s.committing }()
	if err := store.Delete(ctx, s.options.DB, id); err != nil {
		return err
	}
	s.change(o, func() {
		o.book, o.stored, o.lastRead = ledger.NewBook(id), ledger.Book{}, time.Time{}
		o.remove, o.report = workItem{}, workItem{}
		o.requestRead()
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.unsaved, o)
	return nil
}
