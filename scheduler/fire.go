package scheduler

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/goaux/timer"
)

const (
	// tick is the longest sleep. A timer notices neither a suspend nor a jump of the clock.
	tick = time.Second
	// ownerWait is how long the firing loop waits for an owner before it goes on without them.
	ownerWait = 50 * time.Millisecond
	// maxClockOffset is how far the clock may be off the server's.
	maxClockOffset = 5 * time.Minute
)

// fire is the firing loop.
func (s *Scheduler) fire(ctx context.Context) {
	for ctx.Err() == nil {
		s.pulse.Store(new(time.Now()))
		err := s.fireDue(ctx)
		if s.firingErr.Store(&err); err == nil {
			awaitSignal(ctx, s.requeued, s.untilNextWake())
		} else if ctx.Err() == nil {
			s.errorLog.Do(func() { s.options.Log.Error("reminders are held back; trying again", "error", err) })
			_ = timer.Sleep(ctx, tick) // the loop checks ctx
		}
	}
}

func (s *Scheduler) checkClock() error {
	if offset := s.options.ClockOffset(); offset.Abs() > maxClockOffset {
		return fmt.Errorf("the clock is %v off the server's; set it right", offset.Abs().Round(time.Second))
	}
	return nil
}

// fireDue stores what is due, and then hands it to the Listener. So after a
// crash the same firings come again, and not later ones that include them.
func (s *Scheduler) fireDue(ctx context.Context) error {
	if err := s.checkClock(); err != nil {
		return err
	}
	now := s.now()
	s.mu.Lock()
	owners := s.queue.Take(now)
	s.mu.Unlock()

	// An owner who is still being served is queued again when that ends.
	owners = slices.DeleteFunc(owners, func(o *owner) bool { return o.firing.Swap(true) })
	s.forEach(owners, func(o *owner) { s.decide(o, now) })

	s.mu.Lock()
	decided := s.decided
	s.decided = map[*owner][]Firing{}
	s.mu.Unlock()
	err := s.handOver(ctx, slices.Concat(slices.Collect(maps.Values(decided))...))
	s.forEach(slices.Collect(maps.Keys(decided)), func(o *owner) {
		s.change(o, func() {
			if o.firing.Store(false); err == nil {
				o.book = o.book.Acknowledge()
			}
		})
		signal(s.requeued)
	})
	return err
}

// forEach runs do for all the owners at once, and waits for them only briefly. So
// one whose rules are slow, or whose lock is held, delays nobody else.
func (s *Scheduler) forEach(owners []*owner, do func(*owner)) {
	done := make(chan struct{}, len(owners))
	for _, o := range owners {
		s.workers.Go(func() {
			do(o)
			done <- struct{}{}
		})
	}
	timeout := time.After(ownerWait)
	for range owners {
		select {
		case <-done:
		case <-timeout:
			return
		}
	}
}

// decide works out an owner's firings, for this round of the loop or a later one.
func (s *Scheduler) decide(o *owner, now time.Time) {
	var firings []Firing
	allowed := s.options.Allowed(o.id)
	s.change(o, func() {
		firings = o.fire(allowed, now)
		o.firing.Store(len(firings) > 0)
	})
	if len(firings) > 0 {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.decided[o] = firings
		signal(s.requeued)
	}
}

func (s *Scheduler) handOver(ctx context.Context, batch []Firing) error {
	// With nothing due, this stores that the Listener has taken the last batch.
	if err := s.commit(ctx); err != nil || len(batch) == 0 {
		return err
	}
	slices.SortStableFunc(batch, func(a, b Firing) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Owner, b.Owner)) })
	return s.options.Listener.Due(ctx, batch)
}

func (o *owner) fire(allowed bool, now time.Time) (firings []Firing) {
	switch {
	case !allowed:
		o.suspended = true
	case o.suspended:
		o.resume(now)
	default:
		hadDelivered := o.book.HasDelivered()
		o.book, firings = o.book.Fire(o.book.Blocked(o.edits(), now), now)
		if !hadDelivered && o.book.HasDelivered() {
			o.planRemoval()
		}
	}
	return firings
}
