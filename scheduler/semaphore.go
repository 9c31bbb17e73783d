package scheduler

import (
	"context"
	"time"
)

// semaphore limits how many goroutines do something at once. A wait for it can be interrupted.
type semaphore chan struct{}

// limits gives each kind of request a semaphore of its own, so that none waits for a less urgent kind.
type limits struct{ edits, reads, scan, removals semaphore }

func newLimits() limits {
	return limits{edits: make(semaphore, 8), reads: make(semaphore, 8), scan: make(semaphore, 2), removals: make(semaphore, 2)}
}

// acquire waits for a slot. It gives up when ctx ends or interrupt is signalled.
func (s semaphore) acquire(ctx context.Context, interrupt <-chan struct{}) bool {
	select {
	case s <- struct{}{}:
		return true
	case <-interrupt:
	case <-ctx.Done():
	}
	return false
}

func (s semaphore) release() { <-s }

// signal wakes the receiver of c, and never blocks.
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
