package outbox

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/goaux/timer"
)

const (
	// grace lets an attempt that is under way at shutdown learn its outcome.
	grace      = 3 * time.Second
	pruneEvery = 10 * time.Minute
)

// Run works on the items until ctx ends.
func (o *Outbox) Run(ctx context.Context, handlers map[Kind]Handler, onFault FaultHook) {
	work, stopWork := context.WithCancel(context.WithoutCancel(ctx))
	defer stopWork()
	var workers sync.WaitGroup
	for kind, h := range handlers {
		for range h.Workers {
			workers.Go(func() {
				for e := o.next(ctx, kind); e != nil; e = o.next(ctx, kind) {
					o.try(work, e, h, onFault)
				}
			})
		}
	}
	for timer.Sleep(ctx, pruneEvery) == nil {
		if err := o.table.prune(ctx, time.Now()); err != nil && ctx.Err() == nil {
			o.log.Error("cannot delete old deliveries from the database", "error", err)
		}
	}
	defer time.AfterFunc(grace, stopWork).Stop()
	workers.Wait()
}

// next waits for an item that is ready. It returns nil when ctx ends.
func (o *Outbox) next(ctx context.Context, kind Kind) *entry {
	for ctx.Err() == nil {
		o.mu.Lock()
		e, wait := o.queue.take(kind, time.Now())
		changed := o.changed
		o.mu.Unlock()
		if e != nil {
			return e
		}
		select {
		case <-changed:
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	return nil
}

func (o *Outbox) try(ctx context.Context, e *entry, h Handler, onFault FaultHook) {
	var result Result
	record, _, err := o.Find(ctx, e.Key)
	attempt := &Attempt{Record: record, table: o.table}
	loaded := err == nil
	if loaded && record.Outcome == Waiting {
		err = o.recovering(func() (err error) {
			result, err = h.Do(ctx, attempt)
			return err
		})
	}
	if errors.Is(err, ErrFault) {
		result, err = o.reportFault(ctx, record, err, onFault)
	}
	switch {
	case errors.Is(err, ErrWithdrawn):
		err = nil
	case err != nil:
		o.log.Warn("will try again", "kind", e.Kind, "lane", e.Lane, "owner", e.Owner, "error", err)
		if loaded {
			o.postpone(ctx, attempt, err.Error())
		}
	case result.Outcome == Waiting:
		o.postpone(ctx, attempt, result.Note)
	default:
		o.recordOutcome(ctx, e, result)
	}

	o.mu.Lock()
	defer o.mu.Unlock()
	now := time.Now()
	if loaded {
		e.MaybeSentAt, e.NotBefore = attempt.MaybeSentAt, now.Add(result.Pause)
	}
	o.queue.release(e, err != nil, now, h.MaxBackoff)
	o.notify()
}

// postpone may fail without harm: at worst the disk still says that the item may have been sent.
func (o *Outbox) postpone(ctx context.Context, a *Attempt, note string) {
	if err := o.table.postpone(ctx, a.Record, note); err != nil && ctx.Err() == nil {
		o.log.Error("cannot record that a delivery has begun", "error", err)
	}
}

// recordOutcome retries until ctx ends, because work that is done and not recorded would be done again.
func (o *Outbox) recordOutcome(ctx context.Context, e *entry, result Result) {
	for {
		err := o.commit(ctx, func(c *change) error {
			wanted, err := c.finish(ctx, e.Key, result.Outcome, result.Note)
			if err != nil || !wanted {
				return err
			}
			if result.setAside {
				return c.failClosing(ctx, e)
			}
			for _, merged := range result.Merged {
				if _, err := c.finish(ctx, merged, Merged, ""); err != nil {
					return err
				}
			}
			if result.Into != "" {
				if err := c.addCount(ctx, result.Into, e.Count); err != nil {
					return err
				}
			}
			return c.add(ctx, result.Then)
		})
		if err == nil || ctx.Err() != nil {
			return
		}
		o.log.Error("cannot record how a delivery ended", "error", err)
		if timer.Sleep(ctx, 5*time.Second) != nil {
			return
		}
	}
}
