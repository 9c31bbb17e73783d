package outbox_test

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"tickler/bot/internal/outbox"
	"tickler/scheduler/database"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	post outbox.Kind = "post"
	mail outbox.Kind = "mail"
)

var done = outbox.Result{Outcome: outbox.Done}

type work func(context.Context, *outbox.Attempt) (outbox.Result, error)

func succeed(context.Context, *outbox.Attempt) (outbox.Result, error) { return done, nil }

// bench is an outbox on a fake clock, which notes each attempt as "key@time".
type bench struct {
	*testing.T
	*outbox.Outbox
	db      *sql.DB
	began   time.Time
	stop    func()
	onFault outbox.FaultHook

	mu    sync.Mutex
	tried []string
}

func onBench(t *testing.T, test func(*bench)) {
	synctest.Test(t, func(t *testing.T) {
		b := &bench{T: t, began: time.Now(), stop: func() {}}
		var err error
		b.db, err = database.Open(t.Context(), filepath.Join(t.TempDir(), "db"))
		b.must(err)
		defer b.db.Close()
		defer func() { b.stop() }()
		b.reopen()
		test(b)
	})
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// reopen forgets all that is not on disk.
func (b *bench) reopen() {
	b.stop()
	var err error
	b.Outbox, err = outbox.Open(b.Context(), b.db, slog.New(slog.DiscardHandler))
	b.must(err)
}

// run gives each kind two workers.
func (b *bench) run(do work) {
	handler := outbox.Handler{Workers: 2, MaxBackoff: 4 * time.Second, Do: func(ctx context.Context, a *outbox.Attempt) (outbox.Result, error) {
		b.mu.Lock()
		b.tried = append(b.tried, fmt.Sprintf("%s@%s", a.Key, time.Since(b.began)))
		b.mu.Unlock()
		return do(ctx, a)
	}}
	ctx, cancel := context.WithCancel(b.Context())
	var running sync.WaitGroup
	running.Go(func() { b.Outbox.Run(ctx, map[outbox.Kind]outbox.Handler{post: handler, mail: handler}, b.onFault) })
	b.stop = func() {
		cancel()
		running.Wait()
	}
	synctest.Wait()
}

// add makes posts of the items that have no kind.
func (b *bench) add(items ...outbox.Item) {
	b.Helper()
	for i := range items {
		if items[i].Kind == "" {
			items[i].Kind = post
		}
	}
	b.must(b.Add(b.Context(), items...))
	synctest.Wait()
}

// tries lets some time pass, and checks the attempts since the last check.
func (b *bench) tries(within time.Duration, want ...string) {
	b.Helper()
	time.Sleep(within)
	synctest.Wait()
	b.mu.Lock()
	defer b.mu.Unlock()
	if diff := cmp.Diff(want, b.tried); diff != "" {
		b.Errorf("-want +got:\n%s", diff)
	}
	b.tried = nil
}

func (b *bench) record(key string) outbox.Record {
	b.Helper()
	record, found, err := b.Find(b.Context(), key)
	if !found {
		b.Fatalf("no record of %s: %v", key, err)
	}
	return record
}

func (b *bench) ended(key string, want outbox.Outcome) {
	b.Helper()
	if got := b.record(key).Outcome; got != want {
		b.Errorf("%s ended as %q, want %q", key, got, want)
	}
}

// writable stands for a disk that is full, or has room again.
func (b *bench) writable(on bool) {
	_, err := b.db.ExecContext(b.Context(), fmt.Sprint("PRAGMA query_only = ", !on))
	b.must(err)
}
