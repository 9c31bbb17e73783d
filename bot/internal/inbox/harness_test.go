package inbox_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"tickler/bot/internal/inbox"
	"tickler/bot/internal/rooms"
	"tickler/nextcloud"
	"tickler/nextcloud/standin"
	"tickler/scheduler/database"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// world is a server with ann, bob and the bot, whose inbox can be started and stopped.
type world struct {
	*testing.T
	*standin.Server
	client   *nextcloud.Client
	private  nextcloud.RoomToken // ann's
	database string
	rooms    *rooms.Directory
	inbox    *inbox.Inbox
	stop     func()
	// react is what the handler does before it takes a message.
	react func(context.Context, nextcloud.Message) error

	beforePost func()

	down      atomic.Bool
	unstored  atomic.Int64 // a message that pages do not show yet
	listHangs atomic.Bool
	requests  atomic.Int64

	mu    sync.Mutex
	heard []string
}

func inWorld(t *testing.T, test func(*world)) {
	synctest.Test(t, func(t *testing.T) {
		w := &world{T: t, Server: standin.New(standin.Options{}), stop: func() {}}
		w.react = func(context.Context, nextcloud.Message) error { return nil }
		w.loseDatabase()
		w.AddUser(standin.User{ID: "ann"})
		w.AddUser(standin.User{ID: "bob"})
		var err error
		w.client, err = nextcloud.New(w.AddUser(standin.User{ID: "bot"}), w)
		w.must(err)
		w.private = w.OneToOne("ann", "bot")
		defer func() { w.stop() }()
		test(w)
	})
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) loseDatabase() { w.database = filepath.Join(w.TempDir(), "db") }

func (w *world) start() {
	ctx, cancel := context.WithCancel(w.Context())
	db, err := database.Open(ctx, w.database)
	w.must(err)
	w.rooms, err = rooms.Open(ctx, db, w.client)
	w.must(err)
	w.inbox = inbox.New(w.client, w.rooms, w.handle, slog.New(slog.NewTextHandler(w.Output(), nil)))
	var running sync.WaitGroup
	running.Go(func() { w.inbox.Run(ctx) })
	w.stop = sync.OnceFunc(func() {
		cancel()
		running.Wait()
		w.must(db.Close())
	})
	synctest.Wait()
}

func (w *world) handle(ctx context.Context, _ nextcloud.Room, m nextcloud.Message) error {
	if m.System == nextcloud.MessageEdited {
		m = *m.Parent
	}
	if m.Kind != nextcloud.Comment && m.System != nextcloud.Reaction || m.Actor.Type != nextcloud.Users || m.Actor.ID == "bot" {
		return nil
	}
	if err := w.react(ctx, m); err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.heard = append(w.heard, m.Text)
	return nil
}

// hears lets some time pass, and checks what has been handed over since the last check.
func (w *world) hears(within time.Duration, want ...string) {
	w.Helper()
	time.Sleep(within)
	synctest.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	if diff := cmp.Diff(want, w.heard); diff != "" {
		w.Errorf("-want +got:\n%s", diff)
	}
	w.heard = nil
}

func (w *world) RoundTrip(r *http.Request) (*http.Response, error) {
	w.requests.Add(1)
	if r.Method == http.MethodPost && w.beforePost != nil {
		w.beforePost()
	}
	if w.down.Load() {
		return nil, errors.New("connection reset")
	}
	if w.listHangs.Load() && strings.HasSuffix(r.URL.Path, "/room") {
		<-r.Context().Done()
		return nil, r.Context().Err()
	}
	response, err := w.Transport().RoundTrip(r)
	if err != nil || w.unstored.Load() == 0 || response.StatusCode != http.StatusOK || !strings.Contains(r.URL.Path, "/chat/") {
		return response, err
	}
	var page struct {
		OCS struct {
			Meta json.RawMessage
			Data []map[string]any
		}
	}
	if err := json.NewDecoder(response.Body).Decode(&page); err != nil {
		return nil, err
	}
	page.OCS.Data = slices.DeleteFunc(page.OCS.Data, func(m map[string]any) bool { return m["id"] == float64(w.unstored.Load()) })
	body, err := json.Marshal(page)
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, err
}
