package loadtest

import (
	"fmt"
	"testing"
	"time"

	"tickler/cmd/tickler/internal/child"
)

// BenchmarkIdle watches two daemons side by side that have nothing to do. The
// time is long enough to hold a full room list, which comes every three minutes.
func BenchmarkIdle(b *testing.B) {
	const watched = 3 * time.Minute
	// A room is read more often for five minutes after its last message, and all here are new.
	const settled = 5*time.Minute + 20*time.Second
	type installation struct {
		*site
		daemon daemon
		cpu    float64
	}
	binary := child.Build(b)
	all := []*installation{{site: newSite(b, plan{users: 10, resting: jobsEach})}, {site: newSite(b, plan{users: manyUsers, resting: jobsEach})}}
	for _, it := range all {
		it.daemon = newDaemon(b, binary, it.bot)
		it.daemon.load(len(it.users) * jobsEach)
	}
	time.Sleep(settled)

	start := time.Now()
	for _, it := range all {
		it.cpu = it.daemon.usage().cpuSeconds
	}
	time.Sleep(watched)
	for _, it := range all {
		used, requests := it.daemon.usage(), it.since(start, anyRequest)
		var longest time.Duration
		for _, r := range requests {
			if r.answered.IsZero() {
				r.answered = time.Now()
			}
			longest = max(longest, r.answered.Sub(r.arrived))
		}
		found := figures{
			"requests/min": float64(len(requests)) / watched.Minutes(), "longest-request-ms": milliseconds(longest),
			"cpu-%": 100 * (used.cpuSeconds - it.cpu) / watched.Seconds(), "resident-MB": used.residentMB,
		}
		b.Run(fmt.Sprint("rooms=", len(it.users)), found.report)
	}
}
