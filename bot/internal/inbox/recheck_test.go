package inbox_test

import (
	"fmt"
	"testing"
	"time"

	"tickler/nextcloud"
)

func TestEditsAndReactionsAreSeenSoonInTheFirstQuietMinutes(t *testing.T) {
	for quiet := 3 * time.Second; quiet < 5*time.Minute-11*time.Second; quiet += 35 * time.Second {
		inWorld(t, func(w *world) {
			group, other := w.Group("Team", "ann", "bot"), w.Group("Ops", "ann", "bot")
			w.start()
			said, posted := w.Say(group, "ann", "first"), w.Say(other, "bot", "a reminder")
			w.hears(quiet, "first")
			w.Edit(group, said, "ann", "second")
			w.hears(11*time.Second, "second")
			w.React(other, posted, "ann", "✅")
			w.hears(11*time.Second, "✅")
		})
	}
}

func TestALaterEditIsSeenWithoutAMessageAlsoAfterARestart(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		id := w.Say(w.private, "ann", "first")
		w.hears(20*time.Minute, "first")
		w.Edit(w.private, id, "ann", "second")
		w.hears(45*time.Second, "second")
		w.stop()
		time.Sleep(10 * time.Hour)
		w.Edit(w.private, id, "ann", "third")
		w.start()
		w.hears(poll, "third")
	})
}

func TestAWakeSeesReactionsThatTheServersCacheHides(t *testing.T) {
	inWorld(t, func(w *world) {
		id := w.Say(w.private, "bot", "a reminder")
		w.start()
		time.Sleep(time.Minute)
		fillCache := func(end nextcloud.MessageID) { // as anyone's client does
			_, _, err := w.client.MessagesAfter(w.Context(), w.private, end)
			w.must(err)
		}
		fillCache(id)
		w.React(w.private, id, "ann", "✅")
		w.must(w.rooms.WakeAndWait(w.Context(), w.private))
		w.hears(0, "✅")

		id = w.Say(w.private, "bot", "another")
		time.Sleep(time.Minute)
		fillCache(id)
		var many []string
		for i := range 12 {
			many = append(many, fmt.Sprint(i))
			w.React(w.private, id, "ann", many[i])
		}
		if w.rooms.WakeAndWait(w.Context(), w.private) == nil {
			w.Error("a read that missed reactions gave no error")
		}
		w.hears(time.Minute, many...)
	})
}

func TestManyPostsNeitherFloodTheServerNorHideAnEdit(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		for range 200 {
			w.Say(w.Group("Team", "ann", "bot"), "bot", "a reminder")
		}
		id := w.Say(w.private, "ann", "first")
		w.inbox.Talking(w.private)
		w.hears(time.Minute, "first")
		w.requests.Store(0)
		w.Edit(w.private, id, "ann", "second")
		w.hears(11*time.Second, "second")
		time.Sleep(49 * time.Second)
		if got := w.requests.Load(); got > 155 {
			w.Errorf("%d requests in a minute, want the polls and two a second", got)
		}
	})
}

func TestAnIdleBotMakesOneRequestInTwoSeconds(t *testing.T) {
	for _, count := range []int{1, 50} {
		inWorld(t, func(w *world) {
			w.start()
			for range count {
				w.Say(w.Group("Team", "ann", "bot"), "ann", "hello")
			}
			time.Sleep(6 * time.Minute)
			w.requests.Store(0)
			time.Sleep(30 * time.Minute)
			if got := w.requests.Load(); got > 901 {
				w.Errorf("%d requests in half an hour with %d rooms, want 900", got, count)
			}
		})
	}
}
