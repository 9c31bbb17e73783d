package turn

import (
	"log/slog"
	"path/filepath"
	"testing"

	"tickler/bot/internal/dialog"
	"tickler/bot/internal/outbox"
	"tickler/bot/internal/tasks"
	"tickler/scheduler/database"
)

// A message that is read twice starts its turn again, and the turn may end just before that.
func TestStartingATurnAgainAfterItHasEndedLeavesTheBotIdle(t *testing.T) {
	ctx := t.Context()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	db, err := database.Open(ctx, filepath.Join(t.TempDir(), "test.db"))
	must(err)
	defer db.Close()
	h := &Handler{Log: slog.New(slog.DiscardHandler)}
	h.Store, err = OpenStore(ctx, db)
	must(err)
	h.Outbox, err = outbox.Open(ctx, db, h.Log)
	must(err)

	turn := Turn{Key: "room/1", User: "ann", Room: "room", Effects: dialog.Effects{Tasks: []tasks.Edit{{Op: tasks.OpAdd, Text: "Rice"}}}}
	must(h.Store.commit(ctx, turn, dialog.Decision{}))
	must(h.Resume(ctx))
	if h.Idle() {
		t.Fatal("idle while the turn is being saved")
	}
	must(h.finish(ctx, turn.Key))
	must(h.start(ctx, turn))
	if !h.Idle() {
		t.Error("the user still counts as saving")
	}
}
