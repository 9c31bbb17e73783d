package bot

import (
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/turn"
)

// roundTripper is a function as a transport.
type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// slowServer takes a tenth of a second for each request, so that a queue costs time.
func slowServer(s *stage) {
	s.faults.next = roundTripper(func(r *http.Request) (*http.Response, error) {
		time.Sleep(100 * time.Millisecond)
		return s.server.Transport().RoundTrip(r)
	})
}

// answersAtOnce checks that a user is answered within a poll and a few requests.
func (s *stage) answersAtOnce(question, answer string) {
	s.t.Helper()
	asked := time.Now()
	s.say("bob", question)
	if took := s.once("bob", answer).Time.Sub(asked); took > 3*time.Second {
		s.t.Errorf("the answer to %q took %s", question, took)
	}
}

func (s *stage) rows(table string) (n int) {
	s.t.Helper()
	s.must(s.bot.db.QueryRowContext(s.t.Context(), "SELECT count(*) FROM "+table).Scan(&n))
	return n
}

func TestAFloodOfMessagesIsCutOffAndDelaysNobodyElse(t *testing.T) {
	trial(t, func(s *stage) {
		s.say("bob", "remind me in 20 seconds to stretch")
		s.say("linh", slices.Repeat([]string{"tasks"}, 1000)...)
		s.answersAtOnce("list", "1. ")
		time.Sleep(2 * time.Minute)
		s.onTime("bob", "Reminder: Stretch", 20*time.Second)

		s.once("linh", "more than I can take")
		if answers := len(s.posts("linh", "no open tasks")); answers != turn.FloodBurst {
			s.t.Errorf("%d answers, want %d", answers, turn.FloodBurst)
		}
		s.say("linh", "list")
		s.once("linh", "no reminders")
		if turns := s.rows("turns"); turns > 0 || !s.bot.Idle() {
			s.t.Errorf("the bot is not at rest, and has %d unfinished turns", turns)
		}
	}, slowServer)
}

func TestAFloodOfJobsIsGatheredAndDelaysNobodyElse(t *testing.T) {
	const jobs, minutes = 200, 40
	trialInTurn(t, func(s *stage) {
		var file strings.Builder
		for i := range jobs {
			fmt.Fprintf(&file, "[[jobs]]\nname = \"reminder-n%d\"\ncron = \"* * * * *\"\nprompt = \"Tick\"\n", i)
		}
		s.say("bob", "remind me in 2 minutes to stretch", "remind me in 20 minutes to sit")
		s.must(s.server.WriteFile(botID, s.path("linh", "CRON.md"), []byte("```toml\n"+file.String()+"```\n")))
		goroutines := runtime.NumGoroutine()

		time.Sleep(time.Minute)
		s.answersAtOnce("list", "1. ")
		for range minutes - 1 {
			time.Sleep(time.Minute)
			if rows, more := s.rows("outbox"), runtime.NumGoroutine()-goroutines; rows > 22*jobs || more > 2*deliver.TalkWorkers {
				s.t.Fatalf("the outbox has %d rows, and there are %d more goroutines", rows, more)
			}
		}
		s.onTime("bob", "Reminder: Stretch", 2*time.Minute)
		s.onTime("bob", "Reminder: Sit", 20*time.Minute)
		single, gathered := len(s.posts("linh", "Reminder: Tick")), len(s.posts("linh", "come together"))
		if single > 500+500*minutes/60 || gathered < minutes/5-1 || gathered > minutes/5 {
			s.t.Errorf("%d single reminders, and %d lists of the rest", single, gathered)
		}
	}, slowServer)
}

func TestAHungAssistantDelaysNoReminder(t *testing.T) {
	defer func(usual http.RoundTripper) { http.DefaultTransport = usual }(http.DefaultTransport)
	http.DefaultTransport = roundTripper(func(r *http.Request) (*http.Response, error) {
		<-r.Context().Done()
		return nil, r.Context().Err()
	})
	trial(t, func(s *stage) {
		s.say("linh", "in 1 minute summarize my email and tell me", "remind me in 2 minutes to stand")
		time.Sleep(time.Minute)
		s.answersAtOnce("remind me in 55 seconds to stretch", "I'll remind you")
		time.Sleep(6 * time.Minute)
		s.onTime("linh", "Reminder: Stand", 2*time.Minute)
		s.onTime("bob", "Reminder: Stretch", 2*time.Minute)
		s.onTime("linh", "gave no answer within", 6*time.Minute)
	}, func(s *stage) {
		s.config.AssistantUsers, s.config.Assistant.URL = []string{"linh"}, "http://assistant.test"
	})
}
