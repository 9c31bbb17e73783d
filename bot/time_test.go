package bot

import (
	"runtime"
	"testing"
	"time"
)

func TestADaysOutage(t *testing.T) {
	trialInTurn(t, func(s *stage) {
		s.say("bob", "remind me in 2 hours to move the car", "remind me in 30 minutes to stand", "remind me every hour to drink")
		time.Sleep(time.Minute)
		goroutines := runtime.NumGoroutine()
		s.faults.set(fault{"*", "/", "503"})
		s.say("bob", "remind me in 3 hours to call Ann")
		time.Sleep(24 * time.Hour)
		s.must(s.bot.Healthy())
		if depth, more := s.bot.outbox.Depth(), runtime.NumGoroutine()-goroutines; depth > 4 || more > 5 {
			s.t.Errorf("the outbox holds %d items, and there are %d more goroutines", depth, more)
		}

		s.faults.set()
		time.Sleep(2 * time.Minute)
		s.once("bob", "Reminder: Move the car\nLate")
		s.once("bob", "Reminder: Stand\nLate")
		s.once("bob", "Reminder: Call Ann\nLate")
		s.once("bob", "earlier reminders were missed")
		if runs, left := len(s.posts("bob", "Reminder: Drink")), s.entries("bob"); runs > 2 || left != 1 {
			s.t.Errorf("%d posts of the series, and %d entries", runs, left)
		}
	})
}

// acrossAJump runs each life in a bubble of its own, since no fake clock goes
// back. The server and the data folder last, and the server's time flows on,
// while the bot's clock is as far ahead as each life says.
func acrossAJump(t *testing.T, lives ...life) {
	dataDir := t.TempDir()
	var last *stage
	var serverTime time.Time
	for _, l := range lives {
		trialInTurn(t, func(s *stage) {
			s.opening = last.opening
			l.test(s)
			serverTime = time.Now().Add(-l.ahead)
		}, func(s *stage) {
			s.config.DataDir = dataDir
			if last == nil {
				last = new(stage)
				last.server, last.account, last.faults, last.opening = s.server, s.account, s.faults, s.opening
				return
			}
			s.server, s.account, s.faults = last.server, last.account, last.faults
			s.server.SkewClock(-l.ahead)
			s.opening = serverTime.Add(l.ahead + 30*time.Second)
		})
	}
}

type life struct {
	ahead time.Duration
	test  func(*stage)
}

func TestAClockThatJumpsFiresNothingEarlyAndLosesNothing(t *testing.T) {
	for _, ahead := range []time.Duration{2 * time.Hour, -2 * time.Hour, 400 * 24 * time.Hour, -400 * 24 * time.Hour} {
		t.Run(ahead.String(), func(t *testing.T) {
			acrossAJump(t, life{0, func(s *stage) {
				s.say("bob", "remind me in 3 minutes to stand", "remind me in 15 minutes to sit", "remind me every 12 minutes to drink")
			}}, life{ahead, func(s *stage) {
				s.say("bob", "remind me in 16 minutes to leave")
				time.Sleep(5 * time.Minute)
				s.once("bob", "): Leave")
				s.never("bob", "Reminder: ")
				if s.bot.Ready() == nil {
					s.t.Error("the bot calls itself ready")
				}
			}}, life{0, func(s *stage) {
				time.Sleep(12 * time.Minute)
				s.once("bob", "Reminder: Stand\nLate")
				s.onTime("bob", "Reminder: Drink", 12*time.Minute)
				s.onTime("bob", "Reminder: Sit", 15*time.Minute)
				s.onTime("bob", "Reminder: Leave", 16*time.Minute+35*time.Second)
			}})
		})
	}
}
