package bot

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tickler/bot/internal/turn"
	"tickler/nextcloud"
)

// spoil changes stored rows.
func (s *stage) spoil(statement string) {
	s.t.Helper()
	result, err := s.bot.db.ExecContext(s.t.Context(), statement)
	s.must(err)
	if n, _ := result.RowsAffected(); n == 0 {
		s.t.Fatalf("no row for %s", statement)
	}
}

func (s *stage) restart() {
	s.stop()
	s.start()
	time.Sleep(time.Minute)
}

// sayIn has linh write in a group, and returns the bot's messages there that hold a text.
func (s *stage) sayIn(room nextcloud.RoomToken, words, text string) (found int) {
	s.server.Say(room, "linh", words)
	time.Sleep(5 * time.Second)
	for _, m := range s.server.Messages(room) {
		if m.Actor.ID == botID && strings.Contains(m.Text, text) {
			found++
		}
	}
	return found
}

func TestAPanicWhileDecidingIsReportedOnceAndTheRoomGoesOn(t *testing.T) {
	var on atomic.Bool
	var panics atomic.Int64
	trial(t, func(s *stage) {
		s.must(s.server.WriteFile(botID, s.path("linh", "TODO.md"), []byte("- [ ] Rice\n")))
		on.Store(true)
		s.say("linh", "tasks", "list")
		s.once("linh", "no reminders")
		s.restart()
		s.once("linh", faultNotice)
		if got := panics.Load(); got != 1 {
			s.t.Errorf("%d panics, want one", got)
		}
		s.isIdle()
	}, panicAt("GET", "TODO.md", &on, &panics))
}

func TestAPanicBeforeDecidingIsReportedOnceAndTheRoomGoesOn(t *testing.T) {
	var on atomic.Bool
	trial(t, func(s *stage) {
		team := s.server.Group("team", "linh", botID)
		time.Sleep(time.Minute)
		on.Store(true)
		if told := s.sayIn(team, "@tickler help", faultNotice); told != 1 {
			s.t.Errorf("told %d times, want once", told)
		}
		on.Store(false)
		s.restart()
		if answers := s.sayIn(team, "@tickler list", ""); answers != 3 {
			s.t.Errorf("%d posts, want the greeting, the notice and the list", answers)
		}
		s.isIdle()
	}, panicAt("GET", "/participants", &on, new(atomic.Int64)))
}

func TestAConversationThatCannotBeUsedIsForgotten(t *testing.T) {
	for name, state := range map[string]string{
		"no JSON":        `{`,
		"the wrong type": `{"listed":7}`,
		"of format 1":    `{"memory":{},"listed":7}`,
		"causes a panic": `{"pending":{"kind":"detail","held":[{"said":[]}]}}`,
	} {
		t.Run(name, func(t *testing.T) {
			trial(t, func(s *stage) {
				s.say("linh", "remind me in 5 minutes to stretch")
				s.spoil(`UPDATE conversations SET state = '` + state + `'`)
				s.restart()
				s.say("linh", "hello", "list")
				s.once("linh", "1. ")
				s.restart()
				time.Sleep(5 * time.Minute)
				s.onTime("linh", "Reminder: Stretch", 5*time.Minute)
				s.once("linh", faultNotice)
				s.isIdle()
			})
		})
	}
}

func TestAConversationThatCannotBeDecodedIsNotReportedAtEachMessageInAGroup(t *testing.T) {
	trial(t, func(s *stage) {
		team := s.server.Group("team", "linh", "bob", botID)
		s.sayIn(team, "@tickler list", "")
		s.spoil(`UPDATE conversations SET state = '{'`)
		s.sayIn(team, "Lunch?", "")
		if told := s.sayIn(team, "Anyone?", faultNotice); told != 1 {
			s.t.Errorf("told %d times, want once", told)
		}
	})
}

func TestATurnThatCannotBeDecodedIsSetAside(t *testing.T) {
	for name, c := range map[string]struct {
		request, file string
		restart       bool
	}{
		"a reminder":                   {"remind me in 3 hours to stretch", "CRON.md", false},
		"a reminder, across a restart": {"remind me in 3 hours to stretch", "CRON.md", true},
		"a task":                       {"add stretching to my tasks", "TODO.md", false},
		"a task, across a restart":     {"add stretching to my tasks", "TODO.md", true},
	} {
		t.Run(name, func(t *testing.T) {
			trial(t, func(s *stage) {
				s.faults.set(fault{"PUT", c.file, "503"})
				s.say("linh", c.request)
				s.spoil(`UPDATE turns SET turn = '{'`)
				if c.restart {
					s.restart()
				}
				time.Sleep(time.Minute) // the attempt that is under way has read the turn already
				s.faults.set()
				time.Sleep(5 * time.Minute)
				s.isIdle()
				s.restart()
				s.once("linh", faultNotice)
				s.never("linh", "Stretch")

				s.say("linh", "undo", "remind me in 2 hours to sit")
				s.once("linh", "nothing to undo")
				s.once("linh", ": Sit")
			})
		})
	}
}

func TestATurnThatPanicsAtEachStartIsSetAside(t *testing.T) {
	trial(t, func(s *stage) {
		s.faults.set(fault{"PUT", "CRON.md", "503"})
		s.say("linh", "remind me in 3 hours to stretch")
		s.stop()
		s.faults.set()
		// With no scheduler, handing it the turn's edit panics.
		b, err := Open(s.t.Context(), Options{Config: s.config, Client: s.bot.turns.Client, Log: s.bot.log})
		s.must(err)
		b.turns.Scheduler = nil
		s.must(b.turns.Resume(s.t.Context()))
		s.must(b.Close())

		s.start()
		time.Sleep(time.Minute)
		s.once("linh", faultNotice)
		s.never("linh", "Stretch")
		s.isIdle()
	})
}

// Only the parser can tell that Vietnamese without diacritics is Vietnamese.
func TestAMessageOverTheLimitIsNotParsed(t *testing.T) {
	trial(t, func(s *stage) {
		s.say("linh", append(slices.Repeat([]string{"hello"}, turn.FloodBurst), "nhac toi 5 phut nua uong nuoc")...)
		s.once("linh", "more than I can take")
	})
}
