package outbox_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"tickler/bot/internal/outbox"
)

// decodeOrPanic needs a JSON string, and panics at "poison".
func decodeOrPanic(_ context.Context, a *outbox.Attempt) (outbox.Result, error) {
	var text string
	err := a.Decode(&text)
	if text == "poison" {
		panic("a bug")
	}
	return done, err
}

var sound, poison, garbled = []byte(`"sound"`), []byte(`"poison"`), []byte(`{"cut off`)

func TestAFaultyItemIsSetAsideOnceAndItsLaneGoesOn(t *testing.T) {
	onBench(t, func(b *bench) {
		var reported []string
		b.onFault = func(_ context.Context, r outbox.Record) error {
			reported = append(reported, r.Key)
			return nil
		}
		b.add(outbox.Item{Key: "poison", Payload: poison}, outbox.Item{Key: "garbled", Payload: garbled}, outbox.Item{Key: "sound", Payload: sound})
		b.run(decodeOrPanic)
		b.reopen()
		b.run(decodeOrPanic)
		b.tries(time.Hour, "poison@0s", "garbled@0s", "sound@0s")
		b.ended("sound", outbox.Done)
		for key, note := range map[string]string{"poison": "panic: a bug", "garbled": "cannot be read"} {
			if r := b.record(key); r.Outcome != outbox.Failed || !strings.Contains(r.Note, note) {
				b.Errorf("%s ended as %q: %s", key, r.Outcome, r.Note)
			}
		}
		if !slices.Equal(reported, []string{"poison", "garbled"}) {
			b.Errorf("reported %q", reported)
		}
	})
}

func TestAGroupWithAFaultyItemIsNotClosed(t *testing.T) {
	onBench(t, func(b *bench) {
		b.onFault = func(context.Context, outbox.Record) error { return nil }
		b.add(
			outbox.Item{Key: "poison", Group: "bad", Payload: poison}, outbox.Item{Key: "close bad", Group: "bad", Closing: true, Payload: sound},
			outbox.Item{Key: "sound", Group: "good", Payload: sound},
			outbox.Item{Key: "garbled", Group: "good", Closing: true, Payload: garbled},
			outbox.Item{Key: "close good", Group: "good", Closing: true, Payload: sound},
		)
		b.run(decodeOrPanic)
		b.tries(time.Hour, "poison@0s", "sound@0s", "garbled@0s", "close good@0s")
		b.ended("close bad", outbox.Failed)
		b.ended("close good", outbox.Done)
	})
}

func TestAFaultyItemWaitsForAHookThatFailsButNotForOneThatPanics(t *testing.T) {
	onBench(t, func(b *bench) {
		b.onFault = func(_ context.Context, r outbox.Record) error {
			if r.Tries == 0 {
				return errors.New("not now")
			}
			panic("another bug")
		}
		b.add(outbox.Item{Key: "poison", Payload: poison})
		b.run(decodeOrPanic)
		b.tries(time.Hour, "poison@0s", "poison@1s")
		b.ended("poison", outbox.Failed)
	})
}
