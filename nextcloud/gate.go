package nextcloud

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/jpillora/backoff"
	"golang.org/x/sync/semaphore"
)

// Eleven failed logins in 30 minutes lock out everyone at our address. With
// these figures there are at most eight.
const maxAtRisk = 6

var loginRetry = &backoff.Backoff{Min: 30 * time.Second, Max: 10 * time.Minute}

// gate limits how many requests can fail to sign in. A request is at risk
// until it is answered, or until a later one shows that the password was
// still good, so requests that hang do not keep their places.
type gate struct {
	queue *semaphore.Weighted // of one: first come, first served

	mu       sync.Mutex
	issued   uint64
	atRisk   []uint64 // tickets, in order
	refused  uint64   // the last ticket issued before the last refusal
	refusals int      // in a row
	until    time.Time
	changed  chan struct{} // closed when a waiter should look again
}

// enter waits for a place, or fails at once during a back-off.
func (g *gate) enter(ctx context.Context) (uint64, error) {
	if err := g.queue.Acquire(ctx, 1); err != nil {
		return 0, &failure{error: err}
	}
	defer g.queue.Release(1)
	for {
		ticket, changed, err := g.try()
		if changed == nil {
			return ticket, err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return 0, &failure{error: ctx.Err()}
		}
	}
}

func (g *gate) try() (ticket uint64, changed <-chan struct{}, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if wait := time.Until(g.until); wait > 0 {
		return 0, nil, refused(ErrUnauthorized, "next try in "+wait.Round(time.Second).String())
	}
	if len(g.atRisk) >= maxAtRisk || g.refusals > 0 && len(g.atRisk) > 0 {
		if g.changed == nil {
			g.changed = make(chan struct{})
		}
		return 0, g.changed, nil
	}
	g.issued++
	g.atRisk = append(g.atRisk, g.issued)
	return g.issued, nil, nil
}

// isRefusing reports whether the password was refused, and has not been accepted since.
func (g *gate) isRefusing() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.refusals > 0
}

// leave records a request's status, which is 0 if there was no answer.
func (g *gate) leave(ticket uint64, status int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	accepted := status/100 == 2 || status == http.StatusNotModified
	g.atRisk = slices.DeleteFunc(g.atRisk, func(t uint64) bool { return t == ticket || accepted && t < ticket })
	switch {
	case status == http.StatusUnauthorized:
		g.until, g.refused = time.Now().Add(loginRetry.ForAttempt(float64(g.refusals))), g.issued
		g.refusals++
	case accepted && ticket > g.refused:
		g.refusals = 0
	}
	if g.changed != nil {
		close(g.changed)
		g.changed = nil
	}
}
