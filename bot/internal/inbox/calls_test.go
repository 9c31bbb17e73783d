package inbox_test

import (
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"tickler/nextcloud"
)

// relaxedPoll is the longest that a message without a call waits while other calls arrive.
const relaxedPoll = 3 * poll

// withWebhook starts the inbox, and has a room call it for as long as the result is true.
func (w *world) withWebhook(room nextcloud.RoomToken) (arrive *atomic.Bool) {
	arrive = new(atomic.Bool)
	arrive.Store(true)
	w.Say(room, "bot", "hello")
	w.start()
	time.Sleep(6 * time.Minute) // until every room is quiet
	w.SetBotEnabled(room, w.InstallBot("hook", "", http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		if arrive.Load() {
			w.rooms.Called(room)
		}
	})), true)
	time.Sleep(time.Second)
	return arrive
}

func (w *world) post(text string) {
	_, err := w.rooms.Post(w.Context(), w.private, nextcloud.Post{Text: text})
	w.must(err)
}

// makes checks the number of requests in the next minute.
func (w *world) makes(least, most int64, when string) {
	w.Helper()
	synctest.Wait()
	w.requests.Store(0)
	time.Sleep(time.Minute)
	synctest.Wait()
	if got := w.requests.Load(); got < least || got > most {
		w.Errorf("%s: %d requests in a minute, want %d to %d", when, got, least, most)
	}
}

func TestCallsTakeThePlaceOfFastPolls(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withWebhook(w.private)
		id := w.Say(w.private, "ann", "first")
		w.inbox.Talking(w.private)
		w.hears(0, "first")
		w.makes(9, 11, "after a message")
		w.Edit(w.private, id, "ann", "second")
		w.hears(0, "second")
		w.React(w.private, id, "ann", "✅")
		w.hears(0, "✅")
	})
}

func TestCallsAreTrustedOnlyForAWhile(t *testing.T) {
	inWorld(t, func(w *world) {
		for range 50 {
			w.Say(w.Group("Team", "ann", "bot"), "bot", "a reminder")
		}
		w.withWebhook(w.private)
		for range 3 {
			time.Sleep(4 * time.Minute)
			w.rooms.Called("noteself")
		}
		w.makes(9, 11, "after a test call")
		time.Sleep(5*time.Minute + relaxedPoll)
		w.makes(29, 31, "when the test calls have stopped")
	})
}

func TestOneMissedCallBringsThePollsBack(t *testing.T) {
	inWorld(t, func(w *world) {
		other := w.Group("Team", "ann", "bot")
		arrive := w.withWebhook(w.private)
		w.SetBotEnabled(other, w.InstallBot("hook", "", http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
			if arrive.Load() {
				w.rooms.Called(other)
			}
		})), true)
		elsewhere := w.Say(other, "ann", "elsewhere")
		w.hears(10*time.Second, "elsewhere")

		arrive.Store(false)
		w.Say(w.private, "ann", "no call")
		w.hears(relaxedPoll, "no call")
		w.Edit(other, elsewhere, "ann", "edited")
		w.hears(11*time.Second, "edited")
		w.Say(other, "ann", "again")
		w.hears(poll, "again")
	})
}

func TestARoomWithoutTheWebhookIsPolledAsEverOnceItIsInUse(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withWebhook(w.private)
		group := w.Group("Team", "ann", "bot")
		id := w.Say(group, "ann", "first")
		w.hears(relaxedPoll, "first")
		for range 5 {
			w.Say(group, "ann", "more")
			w.hears(poll, "more")
		}
		w.Edit(group, id, "ann", "edited")
		w.hears(11*time.Second, "edited")
		w.inbox.Talking(group)
		time.Sleep(poll)
		w.Say(group, "ann", "a follow-up")
		w.hears(400*time.Millisecond, "a follow-up")
	})
}

func TestAnEditWhoseCallWasLostIsStillSeen(t *testing.T) {
	inWorld(t, func(w *world) {
		arrive := w.withWebhook(w.private)
		id := w.Say(w.private, "ann", "first")
		w.hears(time.Second, "first")
		arrive.Store(false)
		w.Edit(w.private, id, "ann", "second")
		w.hears(5*time.Minute, "second")
	})
}

func TestAFailedReadAfterACallIsTriedAgain(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withWebhook(w.private)
		id := w.Say(w.private, "ann", "first")
		w.hears(10*time.Second, "first")
		w.down.Store(true)
		w.Edit(w.private, id, "ann", "second")
		w.hears(0)
		w.down.Store(false)
		w.hears(relaxedPoll, "second")
	})
}

func TestSomeCallsCauseNoRead(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withWebhook(w.private)
		own, err := w.client.NoteToSelf(w.Context())
		w.must(err)
		w.requests.Store(0)
		for _, room := range []nextcloud.RoomToken{own, "unknown", "", "../x"} {
			w.rooms.Called(room)
		}
		w.post("the bot's own")
		if synctest.Wait(); w.requests.Load() != 1 {
			w.Errorf("%d requests, want the post alone", w.requests.Load())
		}
	})
}

func TestACallDuringAFailedPostIsNotTakenForItsOwn(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withWebhook(w.private)
		w.beforePost = func() { w.Say(w.private, "ann", "meanwhile") }
		if _, err := w.rooms.Post(w.Context(), w.private, nextcloud.Post{Text: " "}); err == nil {
			w.Fatal("an empty post went through")
		}
		w.hears(0, "meanwhile")
	})
}

func TestAJoinThatACallShowedCountsAheadOfTheList(t *testing.T) {
	inWorld(t, func(w *world) {
		group := w.Group("Team", "ann", "bot")
		w.withWebhook(group)
		w.listHangs.Store(true)
		bobsGroups := func() int {
			groups, err := w.rooms.Groups(w.Context(), time.Now(), func(nextcloud.Room) bool { return true }, "bob")
			w.must(err)
			return len(groups)
		}
		before := bobsGroups()
		w.AddMember(group, "bob")
		time.Sleep(time.Second)
		if after := bobsGroups(); before != 0 || after != 1 {
			w.Errorf("bob is in %d groups before and %d after", before, after)
		}
	})
}
