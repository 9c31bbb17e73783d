package outbox

import (
	"context"
	"log/slog"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"tickler/scheduler/database"
)

func TestForgetWaitsForAnAttemptAndDropsWhatFollowsFromIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		must := func(err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
		}
		ctx, stop := context.WithCancel(t.Context())
		db, err := database.Open(ctx, filepath.Join(t.TempDir(), "test.db"))
		must(err)
		defer db.Close()
		o, err := Open(ctx, db, slog.New(slog.DiscardHandler))
		must(err)
		later := time.Now().Add(time.Hour)
		must(o.Add(ctx, Item{Key: "first", Kind: "slow", Owner: "ann"}, Item{Key: "other", Kind: "slow", Owner: "bob", NotBefore: later}))

		var worked bool
		ended := make(chan struct{})
		go func() {
			defer close(ended)
			o.Run(ctx, map[Kind]Handler{"slow": {Workers: 1, Do: func(context.Context, *Attempt) (Result, error) {
				time.Sleep(time.Minute)
				worked = true
				return Result{Outcome: Done, Then: []Item{{Key: "next", Kind: "slow", Owner: "ann", NotBefore: later}}}, nil
			}}}, nil)
		}()
		defer func() { stop(); <-ended }()
		synctest.Wait()

		must(o.Forget(ctx, "ann"))
		if !worked {
			t.Error("Forget returned during the attempt")
		}
		for owner, want := range map[string]int{"ann": 0, "bob": 1} {
			records, err := o.OfOwner(ctx, owner)
			must(err)
			if len(records) != want {
				t.Errorf("%s has %d records, want %d", owner, len(records), want)
			}
		}
	})
}
