package outbox_test

import (
	"testing"
	"time"

	"tickler/bot/internal/outbox"
)

func TestThePartsOfATopicAreReplacedAloneAndWithdrawnAloneOrTogether(t *testing.T) {
	onBench(t, func(b *bench) {
		add := func(key, part string) {
			b.add(outbox.Item{Key: key, Topic: "nag" + outbox.PartOf + part, NotBefore: time.Now().Add(time.Hour)})
		}
		add("ann1", "ann")
		add("ben", "ben")
		add("cy", "cy")
		add("ann2", "ann")
		b.ended("ann1", outbox.Merged)
		b.must(b.Withdraw(b.Context(), "nag"+outbox.PartOf+"ben"))
		b.ended("ben", outbox.Withdrawn)
		b.ended("cy", outbox.Waiting)
		b.must(b.Withdraw(b.Context(), "nag"))
		b.ended("cy", outbox.Withdrawn)
		b.ended("ann2", outbox.Withdrawn)
	})
}
