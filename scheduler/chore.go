package scheduler

import (
	"context"
	"time"
)

// The longest pauses between tries: where someone is waiting, and where nobody is.
const (
	slowestRetry     = 30 * time.Second
	slowestIdleRetry = 5 * time.Minute
)

// chore is one kind of work for an owner. It is timed by the monotonic clock.
type chore struct {
	at       time.Time // zero if there is nothing to do
	failures int       // in a row
}

func (c *chore) pending() bool { return !c.at.IsZero() }

func (c *chore) plan(delay time.Duration) { c.at = time.Now().Add(delay) }

// finish plans another try after a failure, unless one was asked for meanwhile.
func (c *chore) finish(err error, slowest time.Duration) {
	if err == nil {
		c.failures = 0
		return
	}
	if !c.pending() {
		c.plan(backoff(c.failures, slowest))
	}
	c.failures++
}

func backoff(failures int, slowest time.Duration) time.Duration {
	return min(time.Second<<min(failures, 16), slowest)
}

// lane bounds how many do something at once.
type lane chan struct{}

// lanes gives each kind of request room of its own, so that none waits for a less pressing kind.
type lanes struct{ edits, notices, scan, removals lane }

func newLanes() lanes {
	return lanes{edits: make(lane, 8), notices: make(lane, 8), scan: make(lane, 2), removals: make(lane, 2)}
}

// enter waits for room. It gives up when ctx ends or interrupt is signalled.
func (l lane) enter(ctx context.Context, interrupt <-chan struct{}) bool {
	select {
	case l <- struct{}{}:
		return true
	case <-interrupt:
	case <-ctx.Done():
	}
	return false
}

func (l lane) leave() { <-l }

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// sleep waits for a time or a signal, and reports whether ctx goes on.
func sleep(ctx context.Context, d time.Duration, interrupt <-chan struct{}) bool {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-interrupt:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
