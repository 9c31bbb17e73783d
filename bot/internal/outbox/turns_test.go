package outbox_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"tickler/bot/internal/outbox"
)

func TestOwnersTakeTurnsInALane(t *testing.T) {
	onBench(t, func(b *bench) {
		for _, key := range []string{"a1", "a2", "a3", "b1", "b2", "c1"} {
			b.add(outbox.Item{Key: key, Owner: key[:1]})
		}
		b.add(outbox.Item{Key: "u1", Owner: "u", Urgent: true}, outbox.Item{Key: "u2", Owner: "u", Urgent: true}, outbox.Item{Key: "v1", Owner: "v", Urgent: true})
		b.run(takeASecond)
		b.tries(time.Minute, "u1@0s", "u2@1s", "v1@2s", "a1@3s", "b1@4s", "c1@5s", "a2@6s", "b2@7s", "a3@8s")
	})
}

func TestABacklogInManyLanesDoesNotHoldUpAnotherOwner(t *testing.T) {
	onBench(t, func(b *bench) {
		var backlog []outbox.Item
		for i := range 500 {
			backlog = append(backlog, outbox.Item{Key: fmt.Sprint(i), Owner: "ann", Lane: fmt.Sprint("room", i%4)})
		}
		b.add(backlog...)
		b.run(func(context.Context, *outbox.Attempt) (outbox.Result, error) {
			time.Sleep(100 * time.Millisecond)
			return done, nil
		})
		time.Sleep(250 * time.Millisecond)
		b.add(outbox.Item{Key: "other", Owner: "bob", Lane: "elsewhere"})
		time.Sleep(200 * time.Millisecond)
		b.ended("other", outbox.Done)
	})
}
