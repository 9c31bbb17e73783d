package outbox_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"tickler/bot/internal/outbox"
)

func TestAKeyIsTakenOnce(t *testing.T) {
	onBench(t, func(b *bench) {
		b.add(outbox.Item{Key: "a", Payload: []byte(`"first"`)}, outbox.Item{Key: "a", Payload: []byte(`"second"`)})
		b.run(succeed)
		b.reopen()
		b.add(outbox.Item{Key: "a"})
		b.run(succeed)
		b.tries(time.Minute, "a@0s")
		if got := string(b.record("a").Payload); got != `"first"` {
			b.Errorf("the payload is %s", got)
		}
	})
}

func TestAMarkOutlivesTheProcess(t *testing.T) {
	onBench(t, func(b *bench) {
		b.add(outbox.Item{Key: "a"})
		b.run(func(ctx context.Context, a *outbox.Attempt) (outbox.Result, error) {
			err := a.Mark(ctx)
			<-ctx.Done() // so nothing more can be stored
			return done, err
		})
		b.reopen()
		var maybeSent time.Time
		b.run(func(_ context.Context, a *outbox.Attempt) (outbox.Result, error) {
			maybeSent = a.MaybeSentAt
			return done, nil
		})
		if !maybeSent.Equal(b.began) {
			b.Errorf("the next attempt's MaybeSentAt is %v, want %v", maybeSent, b.began)
		}
	})
}

func TestAnAttemptUnderWayAtShutdownMayFinish(t *testing.T) {
	onBench(t, func(b *bench) {
		b.add(outbox.Item{Key: "a"}, outbox.Item{Key: "b"})
		b.run(takeASecond)
		b.stop()
		b.ended("a", outbox.Done)
		b.ended("b", outbox.Waiting)
	})
}

func TestAFullDiskRefusesItemsAndRepeatsNoWork(t *testing.T) {
	onBench(t, func(b *bench) {
		b.run(takeASecond)
		b.add(outbox.Item{Key: "a"})
		b.writable(false)
		if b.Add(b.Context(), outbox.Item{Key: "refused", Kind: post}) == nil {
			b.Error("an item was taken that is not on disk")
		}
		b.tries(time.Minute, "a@0s")
		b.writable(true)
		b.tries(time.Minute)
		b.ended("a", outbox.Done)
	})
}

func TestHistoryIsBoundedByOwnerAndAgeButWaitingItemsStay(t *testing.T) {
	onBench(t, func(b *bench) {
		items := []outbox.Item{{Key: "waiting", Owner: "busy", Kind: "without a handler"}, {Key: "rare", Owner: "quiet"}}
		for i := range 320 {
			items = append(items, outbox.Item{Key: fmt.Sprint(i), Owner: "busy"})
		}
		b.add(items...)
		b.run(succeed)
		remembered := func(key string, want bool) {
			b.Helper()
			if _, found, err := b.Find(b.Context(), key); found != want || err != nil {
				b.Errorf("after %s, %q is remembered: %v, %v", time.Since(b.began), key, found, err)
			}
		}
		time.Sleep(9 * time.Minute)
		remembered("0", true)
		time.Sleep(time.Hour)
		remembered("19", false)
		remembered("20", true)
		remembered("rare", true)

		b.reopen()
		time.Sleep(30 * 24 * time.Hour)
		b.run(succeed)
		time.Sleep(time.Hour)
		remembered("319", false)
		remembered("rare", false)
		remembered("waiting", true)
	})
}
