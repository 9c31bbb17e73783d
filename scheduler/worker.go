package scheduler

import (
	"context"
	"sync"
	"time"

	"github.com/jpillora/backoff"
)

const (
	// A removal waits for a lull in the deliveries, but only so long.
	lull        = 2 * time.Second
	longestLull = time.Minute
	// A read or write that hangs soon makes room for other owners', and later ends.
	laneTimeout = 5 * time.Second
	fileTimeout = 2 * time.Minute
)

// task is how a chore is done.
type task struct {
	name  string
	lane  lane // nil if it leaves the file alone
	do    func(context.Context, *owner) error
	retry *backoff.Backoff
}

// work does an owner's chores, one at a time, until none is left.
func (s *Scheduler) work(ctx context.Context, o *owner) {
	for ctx.Err() == nil {
		allowed := s.options.Allowed(o.id)
		o.mu.Lock()
		resumed := allowed && o.suspended
		c, pending := o.nextChore()
		if !pending {
			o.working = false
			o.mu.Unlock()
			return
		}
		wait, t := s.delay(o, c), s.task(o, c)
		o.mu.Unlock()
		switch {
		case resumed:
			s.change(o, func() { o.resume(s.now()) })
		case wait > 0:
			awaitSignal(ctx, o.changed, wait)
		case !allowed && c != &o.tell:
			s.change(o, func() {
				o.suspended, o.save = true, chore{}
				o.conclude(o.edits(), errNotAllowed, s.now())
			})
		default:
			s.attempt(ctx, o, c, t)
		}
	}
}

// delay returns how long a chore must wait, and puts it off if this is a bad time.
func (s *Scheduler) delay(o *owner, c *chore) time.Duration {
	if c == &o.remove && time.Since(o.spentAt) < longestLull {
		if calm := s.lastDelivery.Load().Add(lull); calm.After(c.at) {
			c.at = calm
			return time.Nanosecond // another chore may now come first
		}
	}
	return time.Until(c.at)
}

func (s *Scheduler) task(o *owner, c *chore) task {
	switch {
	case c == &o.tell:
		return task{"tell how an edit fared", nil, s.tellOutcomes, quickRetry}
	case c == &o.report:
		return task{"report a save", nil, s.tellReport, quickRetry}
	case c == &o.save:
		return task{"save an edit", s.lanes.edits, s.saveEdits, quickRetry}
	case c == &o.remove:
		return task{"remove spent entries", s.lanes.removals, s.removeSpent, idleRetry}
	case c.failures == 0 && (o.urgent || o.book.Hash == "" && time.Since(s.started) > soon):
		return task{"read the file", s.lanes.notices, s.readNoticed, quickRetry}
	default:
		return task{"read the file", s.lanes.scan, s.readNoticed, quickRetry}
	}
}

func (s *Scheduler) attempt(ctx context.Context, o *owner, c *chore, t task) {
	taskCtx := ctx
	if t.lane != nil {
		if !t.lane.enter(ctx, o.changed) { // a more pressing chore may have come
			return
		}
		leave := sync.OnceFunc(t.lane.leave)
		defer leave()
		defer time.AfterFunc(laneTimeout, leave).Stop()
		if !o.turn.enter(ctx, nil) {
			return
		}
		defer o.turn.leave()
		var cancel context.CancelFunc
		taskCtx, cancel = context.WithTimeout(ctx, fileTimeout)
		defer cancel()
	}
	o.mu.Lock()
	c.at = time.Time{}
	o.mu.Unlock()

	err := t.do(taskCtx, o)

	o.mu.Lock()
	first := c.failures == 0
	c.finish(err, t.retry)
	o.mu.Unlock()
	if err != nil && first && ctx.Err() == nil {
		s.options.Log.Warn("cannot "+t.name, "owner", o.id, "error", err)
	}
}

func (s *Scheduler) tellOutcomes(ctx context.Context, o *owner) error {
	o.mu.Lock()
	outcomes := o.outcomes
	o.mu.Unlock()
	if err := s.commit(ctx); err != nil {
		return err
	}
	for _, outcome := range outcomes {
		if err := s.options.Listener.Edited(ctx, outcome); err != nil {
			return err
		}
		o.mu.Lock()
		if o.outcomes = o.outcomes[1:]; len(o.outcomes) == 0 {
			o.outcomes = nil
		}
		o.mu.Unlock()
	}
	return nil
}

func (s *Scheduler) tellReport(ctx context.Context, o *owner) error {
	var report *Report
	s.change(o, func() {
		o.book = o.book.Settle(s.now())
		report = o.book.Report
	})
	if err := s.commit(ctx); err != nil || report == nil {
		return err
	}
	if err := s.options.Listener.Changed(ctx, *report); err != nil {
		return err
	}
	s.change(o, func() {
		if o.book = o.book.Reported(); o.book.Unsettled() {
			o.report.plan(settling)
		}
	})
	return s.commit(ctx)
}
