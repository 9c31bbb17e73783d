package scheduler

import (
	"context"
	"time"

	"github.com/jpillora/backoff"
)

// The pauses between attempts: where someone is waiting, and where nobody is.
var (
	quickRetry = &backoff.Backoff{Min: time.Second, Max: 30 * time.Second}
	idleRetry  = &backoff.Backoff{Min: time.Second, Max: 5 * time.Minute}
)

// chore is one kind of work for an owner. It is timed by the monotonic clock.
type chore struct {
	at       time.Time // zero if there is nothing to do
	failures int       // in a row
}

func (c *chore) pending() bool { return !c.at.IsZero() }

func (c *chore) plan(delay time.Duration) { c.at = time.Now().Add(delay) }

// finish plans another try after a failure, unless one was asked for meanwhile.
func (c *chore) finish(err error, retry *backoff.Backoff) {
	if err == nil {
		c.failures = 0
		return
	}
	if !c.pending() {
		c.plan(retry.ForAttempt(float64(c.failures)))
	}
	c.failures++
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

// awaitSignal returns when c is signalled, the timeout has passed or ctx ends.
func awaitSignal(ctx context.Context, c <-chan struct{}, timeout time.Duration) {
	select {
	case <-c:
	case <-time.After(timeout):
	case <-ctx.Done():
	}
}
