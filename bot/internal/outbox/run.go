package outbox

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	// grace lets an attempt that is under way at shutdown learn its outcome.
	grace      = 3 * time.Second
	pruneEvery = 10 * time.Minute
)

// Run works on the items until ctx ends.
func (o *Outbox) Run(ctx context.Context, handlers map[Kind]Handler) {
	work, stopWork := context.WithCancel(context.WithoutCancel(ctx))
	defer stopWork()
	var workers sync.WaitGroup
	for kind, h := range handlers {
		for range h.Workers {
			workers.Go(func() {
				for t := o.next(ctx, kind); t != nil; t = o.next(ctx, kind) {
					o.try(work, t, h)
				}
			})
		}
	}
	for sleep(ctx, pruneEvery) {
		if err := o.table.prune(ctx, time.Now()); err != nil && ctx.Err() == nil {
			o.log.Error("cannot prune the outbox", "error", err)
		}
	}
	defer time.AfterFunc(grace, stopWork).Stop()
	workers.Wait()
}

// next waits for an item that is ready. It returns nil when ctx ends.
func (o *Outbox) next(ctx context.Context, kind Kind) *ticket {
	for ctx.Err() == nil {
		o.mu.Lock()
		t, wait := o.board.take(kind, time.Now())
		changed := o.changed
		o.mu.Unlock()
		if t != nil {
			return t
		}
		select {
		case <-changed:
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	return nil
}

func (o *Outbox) try(ctx context.Context, t *ticket, h Handler) {
	var result Result
	record, _, err := o.Find(ctx, t.Key)
	attempt := &Attempt{Record: record, table: o.table}
	loaded := err == nil
	if loaded && record.Outcome == Waiting {
		result, err = h.Do(ctx, attempt)
	}
	switch {
	case errors.Is(err, ErrWithdrawn):
		err = nil
	case err != nil:
		o.log.Warn("will try again", "kind", t.Kind, "lane", t.Lane, "owner", t.Owner, "error", err)
		if loaded {
			o.postpone(ctx, attempt, err.Error())
		}
	case result.Outcome == Waiting:
		o.postpone(ctx, attempt, result.Note)
	default:
		o.settle(ctx, t.Key, result)
	}

	o.mu.Lock()
	defer o.mu.Unlock()
	now := time.Now()
	if loaded {
		t.Doubt, t.NotBefore = attempt.Doubt, now.Add(result.Pause)
	}
	o.board.release(t, err != nil, now, h.MaxBackoff)
	o.announce()
}

// postpone may fail without harm: what stays on disk is the more doubtful.
func (o *Outbox) postpone(ctx context.Context, a *Attempt, note string) {
	if err := o.table.postpone(ctx, a.Record, note); err != nil && ctx.Err() == nil {
		o.log.Error("cannot record an attempt", "error", err)
	}
}

// settle insists, because work that is done and not recorded would be done again.
func (o *Outbox) settle(ctx context.Context, key string, result Result) {
	for {
		err := o.commit(ctx, func(c *change) error {
			wanted, err := c.finish(ctx, key, result.Outcome, result.Note)
			if err != nil || !wanted {
				return err
			}
			for _, merged := range result.Merged {
				if _, err := c.finish(ctx, merged, Merged, ""); err != nil {
					return err
				}
			}
			return c.add(ctx, result.Then)
		})
		if err == nil || ctx.Err() != nil {
			return
		}
		o.log.Error("cannot record an outcome", "error", err)
		sleep(ctx, 5*time.Second)
	}
}

// sleep reports whether ctx outlasted d.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
