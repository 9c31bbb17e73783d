package scheduler

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"tickler/scheduler/database"
	"tickler/scheduler/rule"
)

const linh Owner = "linh"

var (
	saigon, _ = rule.LoadZone("Asia/Ho_Chi_Minh")
	// monday is when each test starts.
	monday  = time.Date(2027, time.March, 1, 10, 0, 0, 0, saigon)
	errDown = errors.New("the server is down")
)

// world is the files, the listener and the database of a scheduler that can be
// killed and started again.
type world struct {
	*Scheduler
	t      *testing.T
	db     *sql.DB
	stop   func()
	skew   atomic.Int64 // how far the wall clock has jumped
	offset atomic.Int64

	mu       sync.Mutex
	files    map[Owner]File
	watcher  func(Owner)
	hook     func(ctx context.Context, step string, owner Owner) error
	banned   Owner
	delay    func(Owner) // runs before each check of permission
	calls    map[string]int
	keys     map[string]bool
	firings  []Firing
	heard    []string // firings and outcomes that no test has looked at
	reports  []Report
	unsaved  []Edit // as the bot keeps them
	withhold bool   // do not deliver
}

// run starts a test at monday, with no scheduler yet.
func run(t *testing.T, test func(*world)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(monday))
		w := &world{t: t, files: map[Owner]File{}, calls: map[string]int{}, keys: map[string]bool{}, stop: func() {}, delay: func(Owner) {}}
		w.newDatabase()
		defer func() { w.stop() }()
		test(w)
	})
}

// running starts a test with a scheduler that has read linh's file.
func running(t *testing.T, jobs string, test func(*world)) {
	t.Helper()
	run(t, func(w *world) {
		w.save(jobs)
		w.start()
		test(w)
	})
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) newDatabase() {
	db, err := database.Open(w.t.Context(), filepath.Join(w.t.TempDir(), "test.db"))
	w.must(err)
	w.t.Cleanup(func() { w.must(db.Close()) })
	w.db = db
	w.exec("PRAGMA synchronous = OFF")
}

func (w *world) exec(query string) {
	if _, err := w.db.ExecContext(context.Background(), query); err != nil {
		w.t.Error(err)
	}
}

// freeze makes every write to the database fail, as a full disk does, and as a kill does.
func (w *world) freeze(frozen bool) { w.exec(fmt.Sprintf("PRAGMA query_only = %t", frozen)) }

func (w *world) start() {
	w.freeze(false)
	s, err := New(w.t.Context(), Options{
		DB: w.db, Files: w, Listener: w,
		Allowed: func(o Owner) bool {
			locked(w, func() func(Owner) { return w.delay })(o)
			return locked(w, func() bool { return o != w.banned })
		},
		GuessZone: func(ctx context.Context, o Owner) (*time.Location, error) {
			return saigon, w.step(ctx, "guess", o)
		},
		ClockOffset: func() time.Duration { return time.Duration(w.offset.Load()) },
	})
	w.must(err)
	s.now = func() time.Time { return time.Now().Add(time.Duration(w.skew.Load())) }
	w.Scheduler = s
	for _, edit := range w.unsaved {
		s.Submit(edit)
	}
	ctx, cancel := context.WithCancel(w.t.Context())
	done := make(chan error)
	go func() { done <- s.Run(ctx) }()
	w.stop = sync.OnceFunc(func() {
		cancel()
		w.must(<-done)
	})
	synctest.Wait()
}

// kill stops the scheduler without letting it store anything more.
func (w *world) kill() {
	w.freeze(true)
	w.stop()
	w.on(nil)
}

func locked[T any](w *world, get func() T) T {
	w.mu.Lock()
	defer w.mu.Unlock()
	return get()
}

func (w *world) set(do func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	do()
}

func (w *world) on(hook func(ctx context.Context, step string, owner Owner) error) {
	w.set(func() { w.hook = hook })
}

// fail makes these steps fail.
func (w *world) fail(err error, steps ...string) {
	w.on(func(_ context.Context, step string, _ Owner) error {
		if slices.Contains(steps, step) {
			return err
		}
		return nil
	})
}

// hang makes these steps last until the scheduler stops.
func (w *world) hang(steps ...string) {
	w.on(func(ctx context.Context, step string, _ Owner) error {
		if slices.Contains(steps, step) {
			<-ctx.Done()
		}
		return ctx.Err()
	})
}

func (w *world) step(ctx context.Context, step string, owner Owner) error {
	w.mu.Lock()
	w.calls[step]++
	hook := w.hook
	w.mu.Unlock()
	if hook == nil {
		return nil
	}
	return hook(ctx, step, owner)
}

func (w *world) count(step string) int { return locked(w, func() int { return w.calls[step] }) }

func (w *world) Read(ctx context.Context, owner Owner, limit int64) (File, error) {
	if err := w.step(ctx, "read", owner); err != nil {
		return File{}, err
	}
	file := locked(w, func() File { return w.files[owner] })
	if int64(len(file.Content)) > limit {
		return File{}, ErrTooLarge
	}
	return file, nil
}

// Update reads back what it wrote, as it must after an unknown outcome.
func (w *world) Update(ctx context.Context, owner Owner, limit int64, change func(File) ([]byte, error)) (File, error) {
	for range 5 {
		file, err := w.Read(ctx, owner, limit)
		if err != nil {
			return File{}, err
		}
		content, err := change(file)
		if err != nil || content == nil {
			return file, err
		}
		if err := w.step(ctx, "put", owner); err != nil {
			return File{}, err
		}
		if w.content(owner) != string(file.Content) {
			continue
		}
		w.put(owner, File{content, time.Now(), true})
		if err := w.step(ctx, "after put", owner); err != nil {
			return File{}, err
		}
	}
	w.t.Error("a change is not idempotent")
	return File{}, ErrRefused
}

func (w *world) Watch(ctx context.Context, changed func(Owner)) error {
	if err := w.step(ctx, "watch", ""); err != nil {
		return err
	}
	for _, owner := range locked(w, func() []Owner {
		w.watcher = changed
		return slices.Collect(maps.Keys(w.files))
	}) {
		changed(owner)
	}
	<-ctx.Done()
	w.set(func() { w.watcher = nil })
	return nil
}

func (w *world) put(owner Owner, file File) {
	w.mu.Lock()
	w.files[owner] = file
	watcher := w.watcher
	w.mu.Unlock()
	if watcher != nil {
		watcher(owner)
	}
}

// Due drops a firing whose key it knows, as the outbox does.
func (w *world) Due(ctx context.Context, firings []Firing) error {
	if err := w.step(ctx, "due", ""); err != nil {
		return err
	}
	w.set(func() {
		for _, f := range firings {
			if !w.keys[f.Key()] {
				w.keys[f.Key()], w.firings, w.heard = true, append(w.firings, f), append(w.heard, describe(f))
			}
		}
	})
	if err := w.step(ctx, "after due", ""); err != nil || locked(w, func() bool { return w.withhold }) {
		return err
	}
	for _, f := range firings {
		if err := w.MarkDelivered(ctx, f); err != nil {
			return err
		}
	}
	return nil
}

func describe(f Firing) string {
	text := f.Job.Text + " " + f.At.Format("Jan 2 15:04")
	if late := time.Since(f.At); late != 0 {
		text += " late " + late.String()
	}
	if f.Missed > 0 {
		text += fmt.Sprint(" missed ", f.Missed)
	}
	if f.Recovered {
		text += " recovered"
	}
	return text
}

func (w *world) Edited(ctx context.Context, outcome Outcome) error {
	if err := w.step(ctx, "edited", outcome.Edit.Owner); err != nil {
		return err
	}
	w.set(func() {
		text := "saved"
		if outcome.Err != nil {
			text = map[bool]string{true: "failed: ", false: "waits: "}[outcome.Final] + outcome.Err.Error()
		}
		w.heard = append(w.heard, text)
		w.unsaved = slices.DeleteFunc(w.unsaved, func(e Edit) bool { return outcome.Final && e.Key == outcome.Edit.Key })
	})
	return nil
}

func (w *world) Changed(ctx context.Context, report Report) error {
	w.set(func() { w.reports = append(w.reports, report) })
	return w.step(ctx, "changed", report.Owner)
}
