package bot

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/config"
	"tickler/nextcloud"
)

var webhookSecret = strings.Repeat("s", 40)

// webhookLine is the way from the server to the bot's webhook.
type webhookLine struct {
	id       nextcloud.BotID
	bot      atomic.Pointer[Bot] // nil while the line is cut
	requests *atomic.Int64
	enables  *atomic.Int64 // requests that switch the webhook on
}

func (l *webhookLine) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if b := l.bot.Load(); b != nil {
		b.Webhook().ServeHTTP(w, r)
	}
}

// webhookTrial begins once the bot has found that its webhook works.
func webhookTrial(t *testing.T, test func(*stage, *webhookLine)) {
	line := new(webhookLine)
	trialInTurn(t, func(s *stage) {
		line.bot.Store(s.bot)
		time.Sleep(time.Minute)
		test(s, line)
	}, func(s *stage) {
		t := s.t
		s.config.Webhook.Secret = config.Secret(webhookSecret)
		line.id = s.server.InstallBot("tickler webhook", webhookSecret, line)
		s.server.InstallBot("tickler", "another's", http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another bot was called") }))
		line.requests = s.count(func(*http.Request) bool { return true })
		line.enables = s.count(func(r *http.Request) bool {
			return r.Method == http.MethodPost && strings.Contains(r.URL.Path, "/bot/")
		})
	})
}

// answersWithin checks how soon the bot answers Linh in private.
func (s *stage) answersWithin(limit time.Duration) {
	const user = "linh"
	s.t.Helper()
	before := len(s.posts(user, "no reminders"))
	s.server.Say(s.private(user), user, "list")
	if time.Sleep(limit); len(s.posts(user, "no reminders")) != before+1 {
		s.t.Errorf("%s had no answer within %s", user, limit)
	}
}

func TestANewUserIsAnsweredByPollAndThenAtOnce(t *testing.T) {
	t.Parallel()
	webhookTrial(t, func(s *stage, line *webhookLine) {
		s.answersWithin(7500 * time.Millisecond)
		time.Sleep(6 * time.Minute)
		s.answersWithin(0)

		time.Sleep(time.Minute)
		line.requests.Store(0)
		if time.Sleep(10 * time.Minute); line.requests.Load() > 240 {
			t.Errorf("%d requests in ten idle minutes, want at most 24 a minute", line.requests.Load())
		}
		line.bot.Store(nil)
		s.answersWithin(7500 * time.Millisecond)
		time.Sleep(3 * time.Second)
		s.answersWithin(400 * time.Millisecond)
	})
}

func TestNoRoomGetsAWebhookThatDoesNotWork(t *testing.T) {
	t.Parallel()
	webhookTrial(t, func(s *stage, line *webhookLine) {
		line.bot.Store(nil)
		time.Sleep(7 * time.Minute)
		s.answersWithin(2500 * time.Millisecond)
		time.Sleep(2 * time.Minute)
		bots, err := s.bot.turns.Client.Bots(s.t.Context(), s.private("linh"))
		if s.must(err); bots[0].Enabled {
			t.Error("it is enabled")
		}
		line.bot.Store(s.bot)
		time.Sleep(2 * time.Minute)
		s.answersWithin(0)
	})
}

func TestTheWebhookIsEnabledOnceForEachInstallation(t *testing.T) {
	t.Parallel()
	webhookTrial(t, func(s *stage, line *webhookLine) {
		s.say("linh", "hello")
		time.Sleep(5 * time.Second)
		s.stop()
		line.enables.Store(0)
		s.start()
		line.bot.Store(s.bot)
		if time.Sleep(2 * time.Minute); line.enables.Load() > 1 {
			t.Errorf("%d requests to enable it after a restart, want a test call's at most", line.enables.Load())
		}
		s.server.UninstallBot(line.id)
		s.server.InstallBot("tickler webhook", webhookSecret, line)
		time.Sleep(6 * time.Minute)
		s.answersWithin(0)
	})
}

func TestAGroupsModeratorIsToldOnce(t *testing.T) {
	t.Parallel()
	webhookTrial(t, func(s *stage, line *webhookLine) {
		team, ready, unused := s.server.Group("team", "linh", "bob", botID), s.server.Group("ready", "linh", botID), s.server.Group("unused", "linh", botID)
		s.server.SetBotEnabled(ready, line.id, true)
		s.server.Say(unused, "linh", "good morning")
		for round := range 2 {
			s.server.Say(team, "bob", "@tickler list")
			s.server.Say(ready, "linh", "@tickler list")
			time.Sleep(time.Minute)
			if round == 0 {
				s.spoil("DELETE FROM outbox WHERE key = '" + deliver.Reference("webhook/"+string(team)) + "'") // as time does
			}
			s.server.Say(team, "bob", "@tickler list")
			time.Sleep(time.Minute)
			s.stop()
			s.start()
			line.bot.Store(s.bot)
			time.Sleep(2 * time.Minute)
		}
		synctest.Wait()
		for room, want := range map[nextcloud.RoomToken]int{team: 1, ready: 0, unused: 0} {
			var told int
			for _, m := range s.server.Messages(room) {
				if strings.HasPrefix(m.Text, `@"linh" As a moderator`) && strings.Contains(m.Text, "enable **tickler webhook**") {
					told++
				}
			}
			if told != want {
				t.Errorf("%s was told %d times, want %d", room, told, want)
			}
		}
	})
}

func TestADoneWithoutItsCallIsFollowedByNoNag(t *testing.T) {
	t.Parallel()
	for shift := range 3 { // so that no poll happens to show it
		webhookTrial(t, func(s *stage, line *webhookLine) {
			s.say("linh", "my timezone is Asia/Ho_Chi_Minh")
			team := s.server.Group("team", "linh", "bob", botID)
			s.server.SetBotEnabled(team, line.id, true)
			time.Sleep(time.Minute + time.Duration(shift)*2*time.Second)
			s.server.Say(team, "linh", "@tickler remind me in 1 minute to eat, and nag me every 2 minutes")
			reminders := func() (times []time.Time) {
				synctest.Wait()
				for _, m := range s.server.Messages(team) {
					if m.Actor.ID == botID && strings.Contains(m.Text, "Eat") && !strings.Contains(m.Text, "I'll remind") {
						times = append(times, m.Time)
					}
				}
				return times
			}
			time.Sleep(90 * time.Second)
			time.Sleep(time.Until(reminders()[0].Add(2*time.Minute - 100*time.Millisecond)))
			line.bot.Store(nil)
			s.server.Say(s.private("linh"), "linh", "done")
			if time.Sleep(5 * time.Minute); len(reminders()) != 1 {
				t.Errorf("posts at %v, want the reminder alone", reminders())
			}
		})
	}
}
