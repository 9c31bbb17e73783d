package scheduler

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestASlowOwnerDelaysNoOther(t *testing.T) {
	run(t, func(w *world) {
		const slow Owner = "slow"
		w.save(job("car", "5 10 1 3 *", once))
		w.put(slow, File{[]byte(block(job("bus", "5 10 1 3 *", once))), time.Now(), true})
		w.start()
		w.wait(time.Minute)
		w.set(func() {
			w.delay = func(owner Owner) {
				if owner == slow {
					time.Sleep(time.Until(monday.Add(6 * time.Minute)))
				}
			}
		})
		w.wait(4*time.Minute + time.Second)
		w.want("car Mar 1 10:05 late 50ms")
		w.wait(2 * time.Minute)
		w.want("bus Mar 1 10:05 late 1m0s")
	})
}

// The owner's lock is held for as long as a large file takes to follow. A call that needs it deadlocks here.
func TestAnOwnersLockHoldsUpNoReaderCommitOrWatch(t *testing.T) {
	running(t, job("car", "5 10 1 3 *", once), func(w *world) {
		o := w.owner(linh)
		w.change(o, func() { o.book = o.book.MarkReported() }) // something to commit
		o.mu.Lock()
		w.must(w.commit(w.t.Context()))
		w.equal("jobs", 1, len(w.Jobs(linh)))
		w.put(linh, File{[]byte(block(job("bus", "5 10 1 3 *", once))), time.Now(), true})
		o.mu.Unlock()
		synctest.Wait()
		w.wantJobs("bus")
	})
}
