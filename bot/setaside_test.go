package bot

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tickler/bot/internal/outbox"
	"tickler/nextcloud"
)

const faultNotice = "an error in the bot"

// panicAt makes requests with a method and a text in their path panic, for as
// long as on is set. It counts the panics.
func panicAt(method, path string, on *atomic.Bool, count *atomic.Int64) func(*stage) {
	return func(s *stage) {
		s.faults.next = roundTripper(func(r *http.Request) (*http.Response, error) {
			if on.Load() && r.Method == method && strings.Contains(r.URL.Path, path) {
				count.Add(1)
				panic("a bug")
			}
			return s.server.Transport().RoundTrip(r)
		})
	}
}

// garble spoils the payloads of the outbox items that a condition selects.
func (s *stage) garble(payload, where string) {
	s.t.Helper()
	result, err := s.bot.db.ExecContext(s.t.Context(), `UPDATE outbox SET payload = ? WHERE `+where, []byte(payload))
	s.must(err)
	if n, _ := result.RowsAffected(); n == 0 {
		s.t.Fatalf("no item where %s", where)
	}
}

func (s *stage) isIdle() {
	s.t.Helper()
	waiting, err := s.bot.outbox.Waiting(s.t.Context())
	s.must(err)
	if turns := s.rows("turns"); !s.bot.Idle() || len(waiting) > 0 || turns > 0 {
		s.t.Errorf("the bot is not idle: %d items and %d turns are waiting", len(waiting), turns)
	}
}

func TestAReminderThatCannotBeDecodedIsReportedAndStaysInTheFile(t *testing.T) {
	trial(t, func(s *stage) {
		s.say("linh", "remind me in 1 minute to stretch", "remind me in 3 minutes to sit")
		s.faults.set(fault{"POST", "Stretch", "429"})
		time.Sleep(time.Minute)
		s.garble("{", "kind = 'talk' AND outcome = ''")
		s.faults.set()
		time.Sleep(10 * time.Minute)
		s.stop()
		s.start()
		time.Sleep(10 * time.Minute)

		s.once("linh", faultNotice)
		s.never("linh", "Reminder: Stretch")
		s.onTime("linh", "Reminder: Sit", 3*time.Minute)
		file, _ := s.server.ReadFile(botID, s.path("linh", "CRON.md"))
		if s.entries("linh") != 1 || !strings.Contains(string(file), "Reminder: Stretch") {
			s.t.Errorf("the file is\n%s", file)
		}
		s.isIdle()
	})
}

func TestAPanicWhileSavingTasksIsReportedAndEndsTheTurn(t *testing.T) {
	var on atomic.Bool
	trial(t, func(s *stage) {
		on.Store(true)
		s.say("linh", "add milk to my tasks")
		s.once("linh", faultNotice)
		s.never("linh", "Milk")
		s.isIdle()

		on.Store(false)
		s.say("linh", "add bread to my tasks")
		s.once("linh", "Bread")
	}, panicAt("PUT", "TODO.md", &on, new(atomic.Int64)))
}

func TestAnItemOfAnyKindThatCannotBeDecodedIsReported(t *testing.T) {
	trial(t, func(s *stage) {
		kinds := []outbox.Kind{"tasks", "share"}
		for kind := range s.bot.courier.Handlers() {
			kinds = append(kinds, kind)
		}
		for i, kind := range kinds {
			for _, key := range []string{"one/", "another/"} {
				s.must(s.bot.outbox.Add(s.t.Context(), outbox.Item{Key: key + string(kind), Kind: kind, Owner: "linh", Payload: []byte("{")}))
			}
			time.Sleep(time.Minute)
			if told := len(s.posts("linh", faultNotice)); told != i+1 {
				s.t.Fatalf("after %s, told %d times, want %d", kind, told, i+1)
			}
		}
		s.isIdle()
	})
}

func TestAFaultInReportingAFaultIsNotReported(t *testing.T) {
	var on atomic.Bool
	var panics atomic.Int64
	trial(t, func(s *stage) {
		s.say("linh", "remind me in 1 minute to stretch")
		s.faults.set(fault{"POST", "Stretch", "429"})
		time.Sleep(3 * time.Minute) // so that the report is queued in another minute than the reminder
		on.Store(true)
		s.faults.set()
		time.Sleep(10 * time.Minute)
		if got := panics.Load(); got != 2 {
			s.t.Errorf("%d panics, want one for the reminder and one for the report", got)
		}
		s.isIdle()
	}, panicAt("POST", "/chat/", &on, &panics))
}

func TestAReplyToAPostThatCannotBeDecodedIsAnswered(t *testing.T) {
	trial(t, func(s *stage) {
		s.say("linh", "remind me in 1 minute to stretch")
		time.Sleep(time.Minute)
		s.garble("{", "kind = 'talk'")
		reply := nextcloud.Post{Text: "history", ReplyTo: s.once("linh", "Reminder: Stretch").ID}
		before := len(s.posts("linh", ""))
		s.server.Post(s.private("linh"), nextcloud.Actor{Type: nextcloud.Users, ID: "linh"}, reply)
		time.Sleep(5 * time.Second)
		if answers := len(s.posts("linh", "")) - before; answers != 1 {
			s.t.Errorf("%d answers, want one", answers)
		}
	})
}

func TestRemindersPastTheCapAreListedWithoutThoseThatCannotBeDecoded(t *testing.T) {
	for _, payload := range []string{"{", "{}"} {
		trialInTurn(t, func(s *stage) {
			var file strings.Builder
			for i := range 503 {
				fmt.Fprintf(&file, "[[jobs]]\nname = \"reminder-n%d\"\ncron = \"1 10 * * *\"\nprompt = \"Tick\"\n", i)
			}
			s.must(s.server.WriteFile(botID, s.path("linh", "CRON.md"), []byte("```toml\n"+file.String()+"```\n")))
			time.Sleep(2 * time.Minute)
			s.garble(payload, "seq = (SELECT max(seq) FROM outbox WHERE kind = 'excess')")
			time.Sleep(5 * time.Minute)
			if listed := strings.Count(s.once("linh", "come together").Text, "- Tick"); listed != 2 {
				s.t.Errorf("%d are listed, want 2", listed)
			}
			s.once("linh", faultNotice)
		})
	}
}
