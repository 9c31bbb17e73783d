package scheduler

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"tickler/scheduler/database"
)

// crowd is owners with the same file of 100 jobs, of which one is due daily at noon.
type crowd struct {
	Files
	Listener
	due func([]Firing)
}

func (c crowd) Read(context.Context, Owner, int64) (File, error) {
	var jobs strings.Builder
	for i := range 99 {
		fmt.Fprintf(&jobs, `[[jobs]]
name = "reminder-%d"
cron = "%d 15 2 3 *"
prompt = "Send this exact message: @alice Reminder: Call the dentist about the appointment"
room = "k7m2xq9p"
once = true
year = 2100
timezone = "Europe/Berlin"
`, 1_700_000_000+i, i%60)
	}
	return File{Content: []byte(block(jobs.String() + job("noon", "0 12 * * *"))), Exists: true}, nil
}

func (c crowd) Due(_ context.Context, firings []Firing) error {
	c.due(firings)
	return nil
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func crowded(b *testing.B, owners int) *sql.DB {
	db, err := database.Open(b.Context(), filepath.Join(b.TempDir(), "bench.db"))
	check(b, err)
	b.Cleanup(func() { check(b, db.Close()) })
	s, err := New(b.Context(), Options{DB: db, Files: crowd{}, Listener: crowd{}})
	check(b, err)
	for i := range owners {
		check(b, s.Load(b.Context(), Owner(fmt.Sprint("user", i))))
	}
	check(b, s.commit(b.Context()))
	return db
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / 1e6
}

func BenchmarkNew(b *testing.B) {
	for _, owners := range []int{100, 1000} {
		b.Run(fmt.Sprint(owners*100, "jobs"), func(b *testing.B) {
			db := crowded(b, owners)
			before := liveHeap()
			var s *Scheduler
			for b.Loop() {
				var err error
				s, err = New(b.Context(), Options{DB: db, Files: crowd{}, Listener: crowd{}})
				check(b, err)
			}
			b.ReportMetric(liveHeap()-before, "MB-live")
			b.ReportMetric(float64(s.JobCount()), "jobs")
		})
	}
}

// BenchmarkBurst times the way from the due time to the Listener, for one job
// of each of 1,000 owners, with 100,000 loaded.
func BenchmarkBurst(b *testing.B) {
	const owners = 1000
	var fired int
	c := crowd{due: func(firings []Firing) {
		b.StopTimer()
		fired = len(firings)
	}}
	s, err := New(b.Context(), Options{DB: crowded(b, owners), Files: c, Listener: c})
	check(b, err)
	now := time.Now()
	s.now = func() time.Time { return now }
	for _, o := range s.allOwners() {
		s.change(o, func() {})
	}
	for b.Loop() {
		now, fired = now.Add(24*time.Hour), 0
		check(b, s.fireDue(b.Context()))
		check(b, s.commit(b.Context()))
		if fired != owners {
			b.Fatalf("a batch of %d", fired)
		}
		b.StartTimer()
	}
}
