package inbox_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"tickler/nextcloud"
)

func TestAWokenRoomIsReadAtOnceWithoutThePoll(t *testing.T) {
	inWorld(t, func(w *world) {
		w.Say(w.private, "bot", "hello")
		w.start()
		w.listHangs.Store(true)
		time.Sleep(poll)
		w.Say(w.private, "ann", "rung")
		w.Say(w.OneToOne("bob", "bot"), "bob", "elsewhere")
		w.hears(0)
		w.rooms.Wake(w.private)
		w.hears(0, "rung")

		w.listHangs.Store(false)
		w.hears(5*time.Minute, "elsewhere")
	})
}

func TestAWakeFindsANewRoom(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		group := w.Group("Team", "ann", "bot")
		w.Say(group, "ann", "welcome")
		w.rooms.Wake(group)
		w.rooms.Wake("no-such-room")
		w.hears(0, "welcome")
		w.hears(time.Minute)
	})
}

func TestAWakeWaitsForTheFirstRoomList(t *testing.T) {
	inWorld(t, func(w *world) {
		w.Say(w.private, "bot", "hello")
		w.start()
		w.stop()
		w.Say(w.private, "ann", "early")
		w.listHangs.Store(true)
		w.start()
		w.rooms.Wake(w.private)
		w.hears(time.Second)
		w.listHangs.Store(false)
		w.hears(5*time.Minute, "early")
	})
}

func TestWakesDuringAReadShareOneMoreRead(t *testing.T) {
	inWorld(t, func(w *world) {
		w.react = func(context.Context, nextcloud.Message) error {
			time.Sleep(100 * time.Millisecond)
			return nil
		}
		w.start()
		w.Say(w.private, "ann", "first")
		w.rooms.Wake(w.private)
		synctest.Wait()
		w.Say(w.private, "ann", "second")
		w.requests.Store(0)
		for range 100 {
			w.rooms.Wake(w.private)
			synctest.Wait()
		}
		w.must(w.rooms.WakeAndWait(w.Context(), w.private))
		w.hears(0, "first", "second")
		if got := w.requests.Load(); got != 1 {
			w.Errorf("%d requests, want 1", got)
		}
	})
}

func TestWaitingForAReadReturnsItsError(t *testing.T) {
	inWorld(t, func(w *world) {
		group := w.Group("Team", "ann", "bot")
		w.start()
		w.DeleteRoom(group)
		if err := w.rooms.WakeAndWait(w.Context(), group); !errors.Is(err, nextcloud.ErrNotFound) {
			w.Errorf("a deleted room gives %v", err)
		}
	})
}
