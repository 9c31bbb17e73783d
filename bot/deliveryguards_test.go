package bot

import (
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"tickler/bot/internal/outbox"
	"tickler/nextcloud"
)

// waitingItem returns the one item of a kind that has not ended.
func (s *stage) waitingItem(kind outbox.Kind) outbox.Record {
	s.t.Helper()
	waiting, err := s.bot.outbox.Waiting(s.t.Context())
	s.must(err)
	var found []outbox.Record
	for _, r := range waiting {
		if r.Kind == kind {
			found = append(found, r)
		}
	}
	if len(found) != 1 {
		s.t.Fatalf("%d items of kind %s are waiting, want one", len(found), kind)
	}
	return found[0]
}

func TestAQueuedPromptIsNotRunOnceItsOwnerMayNotUseTheAssistant(t *testing.T) {
	var runs atomic.Int64
	defer func(usual http.RoundTripper) { http.DefaultTransport = usual }(http.DefaultTransport)
	http.DefaultTransport = roundTripper(func(r *http.Request) (*http.Response, error) {
		runs.Add(1)
		<-r.Context().Done()
		return nil, r.Context().Err()
	})
	trial(t, func(s *stage) {
		// The first run hangs, so the second is still queued at the restart.
		s.say("linh", "in 1 minute summarize my email and tell me", "in 2 minutes summarize the news and tell me")
		time.Sleep(3 * time.Minute)
		s.stop()
		s.config.AssistantUsers = nil
		s.start()
		time.Sleep(time.Minute)
		s.once("linh", "Reminder: Summarize the news")
		if got := runs.Load(); got != 1 {
			s.t.Errorf("the assistant ran %d times, want only the first", got)
		}
	}, func(s *stage) {
		s.config.AssistantUsers, s.config.Assistant.URL = []string{"linh"}, "http://assistant.test"
	})
}

func TestSomeoneElsesPostWithTheSameReferenceIsNotTakenForTheReminder(t *testing.T) {
	for _, author := range []nextcloud.Actor{{Type: nextcloud.Users, ID: "linh"}, {Type: "bots", ID: botID}} {
		trialInTurn(t, func(s *stage) {
			s.say("linh", "remind me in 1 minute to stretch")
			s.faults.set(fault{"POST", "Stretch", "502"}) // leaves the post unconfirmed
			time.Sleep(time.Minute)
			item := s.waitingItem("talk")
			if item.MaybeSentAt.IsZero() {
				s.t.Fatal("the post is not unconfirmed")
			}
			s.server.Post(s.private("linh"), author, nextcloud.Post{Text: "hello", Reference: item.Key})
			s.faults.set()
			time.Sleep(20 * time.Minute)
			s.once("linh", "Reminder: Stretch")
		})
	}
}
