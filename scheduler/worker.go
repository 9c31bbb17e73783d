package scheduler

import (
	"context"
	"sync"
	"time"

	"github.com/jpillora/backoff"
)

const (
	// A removal waits for a pause in the deliveries, up to a limit.
	removalDelay    = 2 * time.Second
	maxRemovalDelay = time.Minute
	// A read or write that hangs first gives up its slot to other owners, and is later cancelled.
	slotTimeout = 5 * time.Second
	fileTimeout = 2 * time.Minute
)

// workSpec is how a workItem is done.
type workSpec struct {
	name  string
	limit semaphore // nil if it leaves the file alone
	do    func(context.Context, *owner) error
	retry *backoff.Backoff
}

// work does an owner's work items, one at a time, until none is left.
func (s *Scheduler) work(ctx context.Context, o *owner) {
	for ctx.Err() == nil {
		allowed := s.options.Allowed(o.id)
		o.mu.Lock()
		resumed := allowed && o.suspended
		item, pending := o.nextItem()
		if !pending {
			o.working = false
			o.mu.Unlock()
			return
		}
		wait, spec := s.delay(o, item), s.specOf(o, item)
		o.mu.Unlock()
		switch {
		case resumed:
			s.change(o, func() { o.resume(s.now()) })
		case wait > 0:
			awaitSignal(ctx, o.changed, wait)
		case !allowed && item != &o.notify:
			s.change(o, func() {
				o.suspended, o.save = true, workItem{}
				o.failEdits(o.edits(), errNotAllowed, s.now())
			})
		default:
			s.attempt(ctx, o, item, spec)
		}
	}
}

// delay returns how long a work item must wait. It postpones housekeeping while the
// file may be open in an editor, and while deliveries go on.
func (s *Scheduler) delay(o *owner, item *workItem) time.Duration {
	if editing := o.book.HousekeepingDelay(s.now()); item == &o.remove && time.Until(item.at) <= 0 && editing > 0 {
		item.plan(editing)
		return time.Nanosecond // another item may now come first
	}
	if item == &o.remove && time.Since(o.removalSince) < maxRemovalDelay {
		if quiet := s.lastDelivery.Load().Add(removalDelay); quiet.After(item.at) {
			item.at = quiet
			return time.Nanosecond
		}
	}
	return time.Until(item.at)
}

func (s *Scheduler) specOf(o *owner, item *workItem) workSpec {
	switch {
	case item == &o.notify:
		return workSpec{"report the outcome of an edit", nil, s.sendOutcomes, quickRetry}
	case item == &o.report:
		return workSpec{"report a save", nil, s.sendReport, quickRetry}
	case item == &o.save:
		return workSpec{"save an edit", s.limits.edits, s.saveEdits, quickRetry}
	case item == &o.remove:
		return workSpec{"do the housekeeping", s.limits.removals, s.keepHouse, idleRetry}
	case item.failures == 0 && (o.urgent || o.book.Hash == "" && time.Since(s.started) > urgentWindow):
		return workSpec{"read the file", s.limits.reads, s.readChanged, quickRetry}
	default:
		return workSpec{"read the file", s.limits.scan, s.readChanged, quickRetry}
	}
}

func (s *Scheduler) attempt(ctx context.Context, o *owner, item *workItem, spec workSpec) {
	workCtx := ctx
	if spec.limit != nil {
		if !spec.limit.acquire(ctx, o.changed) { // a more urgent item may have come
			return
		}
		release := sync.OnceFunc(spec.limit.release)
		defer release()
		defer time.AfterFunc(slotTimeout, release).Stop()
		if !o.fileLock.acquire(ctx, nil) {
			return
		}
		defer o.fileLock.release()
		var cancel context.CancelFunc
		workCtx, cancel = context.WithTimeout(ctx, fileTimeout)
		defer cancel()
	}
	o.mu.Lock()
	item.at = time.Time{}
	o.mu.Unlock()

	err := spec.do(workCtx, o)

	o.mu.Lock()
	first := item.failures == 0
	item.finish(err, spec.retry)
	o.mu.Unlock()
	if err != nil && first && ctx.Err() == nil {
		s.options.Log.Warn("cannot "+spec.name, "owner", o.id, "error", err)
	}
}

func (s *Scheduler) sendOutcomes(ctx context.Context, o *owner) error {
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

func (s *Scheduler) sendReport(ctx context.Context, o *owner) error {
	var report *Report
	s.change(o, func() {
		o.book = o.book.BuildReport(s.now())
		report = o.book.Report
	})
	if err := s.commit(ctx); err != nil || report == nil {
		return err
	}
	if err := s.options.Listener.Changed(ctx, *report); err != nil {
		return err
	}
	s.change(o, func() {
		if o.book = o.book.MarkReported(); o.book.HasUnreported() {
			o.planReport(false)
		}
	})
	return s.commit(ctx)
}
