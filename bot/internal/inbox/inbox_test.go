package inbox_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"tickler/nextcloud"
	"tickler/nextcloud/standin"
)

// poll is the longest that a message waits to be seen.
const poll = 2400 * time.Millisecond

func (w *world) sayMany(room nextcloud.RoomToken, count int) (texts []string) {
	for i := range count {
		texts = append(texts, fmt.Sprint("message ", i))
		w.Say(room, "ann", texts[i])
	}
	return texts
}

func TestMessagesComeOnceAndInOrderAcrossPagesAndRestarts(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		w.hears(poll, w.sayMany(w.private, 250)...)
		w.hears(poll, w.sayMany(w.private, 3)...)
		w.stop()
		backlog := w.sayMany(w.private, 200)
		time.Sleep(48 * time.Hour)
		w.start()
		w.hears(10*time.Minute, backlog...)
	})
}

func TestAMessageBeforeTheBotsOwnPostIsNotSkipped(t *testing.T) {
	inWorld(t, func(w *world) {
		w.Say(w.private, "ann", "first")
		w.start()
		w.Say(w.private, "ann", "second")
		w.post("this moves the read marker")
		w.hears(poll, "first", "second")
	})
}

func TestAMessageThatIsStoredBehindTheCursorIsFound(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		w.unstored.Store(int64(w.Say(w.private, "ann", "slow")))
		w.Say(w.private, "ann", "quick")
		w.hears(poll, "quick")
		w.unstored.Store(0)
		w.Say(w.private, "ann", "next")
		w.hears(poll, "slow", "next")
	})
}

func TestANewDatabaseStartsAtTheLastAnswerOrADayBack(t *testing.T) {
	inWorld(t, func(w *world) {
		bobs := w.OneToOne("bob", "bot")
		w.Say(bobs, "bob", "stale")
		time.Sleep(25 * time.Hour)
		w.Say(w.private, "ann", "answered")
		w.Say(w.private, "bot", "the answer")
		w.Say(w.private, "ann", "waiting")
		w.start()
		w.hears(poll, "waiting")
	})
}

func TestNothingIsHeardFromWhileTheBotWasOutOfAGroup(t *testing.T) {
	for _, meanwhile := range []int{1, 250} {
		inWorld(t, func(w *world) {
			group := w.Group("Team", "ann", "bob")
			w.sayMany(group, meanwhile)
			w.AddMember(group, "bot")
			w.Say(group, "ann", "welcome")
			w.start()
			w.hears(poll, "welcome")

			w.stop()
			w.RemoveMember(group, "bot")
			w.sayMany(group, meanwhile)
			w.AddMember(group, "bot")
			w.Say(group, "ann", "welcome back")
			w.start()
			w.hears(poll, "welcome back")
		})
	}
}

func TestARoomThatIsGoneIsForgotten(t *testing.T) {
	inWorld(t, func(w *world) {
		group := w.Group("Team", "ann", "bot")
		w.start()
		_, before := w.rooms.Room(group)
		w.DeleteRoom(group)
		time.Sleep(4 * time.Minute)
		if _, after := w.rooms.Room(group); !before || after {
			w.Errorf("known before its deletion: %v, after: %v", before, after)
		}
	})
}

func TestExpiredMessagesAreReadPast(t *testing.T) {
	inWorld(t, func(w *world) {
		w.Say(w.private, "ann", "first")
		w.start()
		for range 250 {
			w.Expire(w.private, w.Say(w.private, "ann", "gone"))
		}
		w.Say(w.private, "ann", "kept")
		w.hears(poll, "first", "kept")
	})
}

func TestAFailedMessageComesAgainAndHoldsUpOnlyItsRoom(t *testing.T) {
	inWorld(t, func(w *world) {
		fixed := time.Now().Add(time.Minute)
		w.react = func(_ context.Context, m nextcloud.Message) error {
			if m.Text == "hard" && time.Now().Before(fixed) {
				return errors.New("not now")
			}
			return nil
		}
		w.start()
		w.Say(w.private, "ann", "hard")
		w.Say(w.private, "ann", "easy")
		w.Say(w.OneToOne("bob", "bot"), "bob", "elsewhere")
		w.hears(poll, "elsewhere")
		w.hears(3*time.Minute, "hard", "easy")
	})
}

func TestAHungHandlerHoldsUpOnlyItsRoom(t *testing.T) {
	inWorld(t, func(w *world) {
		w.react = func(ctx context.Context, m nextcloud.Message) error {
			if m.Actor.ID == "ann" {
				<-ctx.Done()
			}
			return ctx.Err()
		}
		w.start()
		w.Say(w.private, "ann", "hangs")
		w.hears(time.Minute)
		w.Say(w.OneToOne("bob", "bot"), "bob", "elsewhere")
		w.hears(poll, "elsewhere")
		if w.inbox.Idle() || !w.rooms.Behind(w.private) {
			w.Error("the inbox does not admit to being behind")
		}
	})
}

func TestAMessageThatPanicsIsPassedOver(t *testing.T) {
	inWorld(t, func(w *world) {
		w.react = func(_ context.Context, m nextcloud.Message) error {
			if m.Text == "poison" {
				panic("a bug")
			}
			return nil
		}
		w.start()
		w.Say(w.private, "ann", "poison")
		w.Say(w.private, "ann", "next")
		w.hears(poll, "next")
	})
}

func TestAnOutageDelaysMessagesAndShowsInErr(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		w.down.Store(true)
		w.Say(w.private, "ann", "during")
		w.hears(time.Hour)
		if w.inbox.Err() == nil {
			w.Error("no error during the outage")
		}
		w.down.Store(false)
		w.hears(poll, "during")
		w.must(w.inbox.Err())
	})
}

func TestAWalkThroughHistoryOutlastsOneFailedRequest(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		want := w.Say(w.private, "ann", "hello")
		w.down.Store(true)
		time.AfterFunc(50*time.Millisecond, func() { w.down.Store(false) })
		var got []nextcloud.MessageID
		for m, err := range w.rooms.History(w.Context(), w.private, want-1) {
			w.must(err)
			got = append(got, m.ID)
		}
		if len(got) != 1 || got[0] != want {
			w.Errorf("got %v, want %d", got, want)
		}
	})
}

func TestRoomsThatTheBotOpensAreNotReadUntilSomeoneWrites(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		const opened = 50
		var last nextcloud.RoomToken
		for i := range opened {
			user := nextcloud.UserID(fmt.Sprint("user", i))
			w.AddUser(standin.User{ID: user})
			var err error
			last, err = w.rooms.OpenPrivate(w.Context(), user)
			w.must(err)
		}
		w.requests.Store(0)
		w.hears(poll)
		if made := w.requests.Load(); made > 3 {
			t.Errorf("%d requests followed the opening of %d rooms", made, opened)
		}
		w.Say(last, "user49", "hello")
		w.hears(poll, "hello")
	})
}
