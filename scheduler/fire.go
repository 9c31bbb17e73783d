package scheduler

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/goaux/timer"
)

const (
	// tick is the longest sleep. A timer notices neither a suspend nor a jump of the clock.
	tick = time.Second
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

	var batch []Firing
	var fired []*owner
	for _, o := range owners {
		allowed := s.options.Allowed(o.id)
		s.change(o, func() {
			if firings := o.fire(allowed, now); len(firings) > 0 {
				batch, fired = append(batch, firings...), append(fired, o)
			}
		})
	}
	// With nothing due, this stores that the Listener has taken the last batch.
	if err := s.commit(ctx); err != nil || len(batch) == 0 {
		return err
	}
	slices.SortStableFunc(batch, func(a, b Firing) int { return a.At.Compare(b.At) })
	if err := s.options.Listener.Due(ctx, batch); err != nil {
		return err
	}
	for _, o := range fired {
		s.change(o, func() { o.book = o.book.Acknowledge() })
	}
	return nil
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
