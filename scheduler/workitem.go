package scheduler

import (
	"time"

	"github.com/jpillora/backoff"
)

// The pauses between attempts: where someone is waiting, and where nobody is.
var (
	quickRetry = &backoff.Backoff{Min: time.Second, Max: 30 * time.Second}
	idleRetry  = &backoff.Backoff{Min: time.Second, Max: 5 * time.Minute}
)

// workItem is one kind of work for an owner. It is timed by the monotonic clock.
type workItem struct {
	at       time.Time // zero if there is nothing to do
	failures int       // in a row
}

func (w *workItem) pending() bool { return !w.at.IsZero() }

func (w *workItem) plan(delay time.Duration) { w.at = time.Now().Add(delay) }

// finish plans another try after a failure, unless one was asked for meanwhile.
func (w *workItem) finish(err error, retry *backoff.Backoff) {
	if err == nil {
		w.failures = 0
		return
	}
	if !w.pending() {
		w.plan(retry.ForAttempt(float64(w.failures)))
	}
	w.failures++
}
