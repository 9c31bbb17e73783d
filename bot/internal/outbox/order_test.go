package outbox_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"tickler/bot/internal/outbox"
)

func takeASecond(context.Context, *outbox.Attempt) (outbox.Result, error) {
	time.Sleep(time.Second)
	return done, nil
}

func TestALaneGoesOneAtATimeWithTheUrgentFirst(t *testing.T) {
	onBench(t, func(b *bench) {
		b.add(outbox.Item{Key: "a"}, outbox.Item{Key: "b"}, outbox.Item{Key: "u", Urgent: true}, outbox.Item{Key: "v", Urgent: true})
		b.reopen()
		b.run(takeASecond)
		b.tries(time.Minute, "u@0s", "v@1s", "a@2s", "b@3s")
	})
}

func TestAFailingLaneBacksOffInOrderWhileOthersGoOn(t *testing.T) {
	onBench(t, func(b *bench) {
		b.run(func(_ context.Context, a *outbox.Attempt) (outbox.Result, error) {
			if a.Key == "a" && a.Tries < 4 {
				return outbox.Result{}, errors.New("down")
			}
			return done, nil
		})
		b.add(outbox.Item{Key: "a"}, outbox.Item{Key: "b"})
		b.add(outbox.Item{Key: "other", Lane: "elsewhere"})
		if got := b.record("a").Note; got != "down" {
			b.Errorf("the note is %q", got)
		}
		b.tries(time.Minute, "a@0s", "other@0s", "a@1s", "a@3s", "a@7s", "a@11s", "b@11s")
	})
}

func TestAPausedOrEarlyItemLetsItsLaneGoOn(t *testing.T) {
	onBench(t, func(b *bench) {
		b.add(outbox.Item{Key: "later", NotBefore: time.Now().Add(time.Hour)}, outbox.Item{Key: "paused"}, outbox.Item{Key: "plain"})
		if got := b.Depth(); got != 2 {
			b.Errorf("the depth is %d, want 2", got)
		}
		b.reopen()
		b.run(func(_ context.Context, a *outbox.Attempt) (outbox.Result, error) {
			if a.Key == "paused" && a.Tries == 0 {
				return outbox.Result{Pause: 30 * time.Second}, nil
			}
			return done, nil
		})
		b.tries(2*time.Hour, "paused@0s", "plain@0s", "paused@30s", "later@1h0m0s")
	})
}

func TestAHungKindDelaysNoOther(t *testing.T) {
	onBench(t, func(b *bench) {
		b.run(func(ctx context.Context, a *outbox.Attempt) (outbox.Result, error) {
			if a.Kind == mail {
				<-ctx.Done()
			}
			return done, ctx.Err()
		})
		for _, key := range []string{"1", "2", "no worker left"} {
			b.add(outbox.Item{Key: key, Kind: mail, Lane: key})
		}
		b.add(outbox.Item{Key: "post"})
		b.tries(time.Hour, "1@0s", "2@0s", "post@0s")
	})
}

func TestAClosingItemWaitsForItsGroupAndWhatFollowsFromIt(t *testing.T) {
	onBench(t, func(b *bench) {
		b.add(outbox.Item{Key: "close", Lane: "own", Group: "g", Closing: true}, outbox.Item{Key: "mail", Kind: mail, Group: "g"})
		b.reopen()
		b.run(func(_ context.Context, a *outbox.Attempt) (outbox.Result, error) {
			time.Sleep(time.Second)
			if a.Key == "mail" {
				return outbox.Result{Outcome: outbox.Failed, Then: []outbox.Item{{Key: "instead", Kind: post, Group: "g"}}}, nil
			}
			return done, nil
		})
		b.tries(time.Minute, "mail@0s", "instead@1s", "close@2s")
		b.ended("mail", outbox.Failed)
	})
}

func TestATopicKeepsOnlyItsLatestItem(t *testing.T) {
	onBench(t, func(b *bench) {
		b.add(outbox.Item{Key: "maybe sent", Topic: "t", MaybeSentAt: time.Now()})
		b.add(outbox.Item{Key: "first", Topic: "t", Count: 3})
		b.add(outbox.Item{Key: "second", Topic: "t"})
		b.add(outbox.Item{Key: "first", Topic: "t"})
		b.run(succeed)
		b.tries(time.Minute, "maybe sent@0s", "second@0s")
		b.ended("first", outbox.Merged)
		if got := b.record("second").Count; got != 4 {
			b.Errorf("it stands for %d, want 4", got)
		}
	})
}

func TestAResultCanMergeOtherItems(t *testing.T) {
	onBench(t, func(b *bench) {
		b.add(outbox.Item{Key: "a"}, outbox.Item{Key: "b"}, outbox.Item{Key: "c"})
		b.run(func(context.Context, *outbox.Attempt) (outbox.Result, error) {
			return outbox.Result{Outcome: outbox.Done, Merged: []string{"b"}}, nil
		})
		b.tries(time.Minute, "a@0s", "c@0s")
		b.ended("b", outbox.Merged)
	})
}

func TestAnItemCanMergeIntoAnother(t *testing.T) {
	onBench(t, func(b *bench) {
		b.add(outbox.Item{Key: "a", Count: 2}, outbox.Item{Key: "b", Topic: "t", NotBefore: time.Now().Add(time.Hour)})
		b.run(func(context.Context, *outbox.Attempt) (outbox.Result, error) {
			return outbox.Result{Outcome: outbox.Merged, Into: "b"}, nil
		})
		b.tries(time.Minute, "a@0s")
		b.add(outbox.Item{Key: "c", Topic: "t", NotBefore: time.Now().Add(time.Hour)})
		if got, replacing := b.record("b").Count, b.record("c").Count; got != 3 || replacing != 4 {
			b.Errorf("they stand for %d and %d, want 3 and 4", got, replacing)
		}
	})
}

func TestWithdrawingStopsAnItemUpToItsMark(t *testing.T) {
	onBench(t, func(b *bench) {
		var marking error
		b.run(func(ctx context.Context, a *outbox.Attempt) (outbox.Result, error) {
			time.Sleep(time.Second)
			marking = a.Mark(ctx)
			return done, marking
		})
		b.add(outbox.Item{Key: "under way", Topic: "t"})
		b.add(outbox.Item{Key: "waiting", Topic: "t"})
		had := b.HasTopic("t")
		b.must(b.Withdraw(b.Context(), "t"))
		b.tries(time.Minute, "under way@0s")
		b.ended("under way", outbox.Withdrawn)
		b.ended("waiting", outbox.Withdrawn)
		if !errors.Is(marking, outbox.ErrWithdrawn) || !had || b.HasTopic("t") {
			b.Errorf("Mark gave %v; the topic was there before: %v, after: %v", marking, had, b.HasTopic("t"))
		}
	})
}
