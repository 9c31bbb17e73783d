// Package wait waits briefly for a condition that nothing signals.
package wait

import (
	"context"
	"time"

	"github.com/goaux/timer"
)

const pollEvery = 10 * time.Millisecond

// Until returns once a condition holds, the timeout has passed, or ctx has ended.
func Until(ctx context.Context, timeout time.Duration, holds func() bool) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for !holds() {
		if timer.Sleep(ctx, pollEvery) != nil {
			return
		}
	}
}
