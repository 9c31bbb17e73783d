package bot

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"tickler/scheduler/database"
)

func (s *stage) sql(statement string) {
	s.t.Helper()
	_, err := s.bot.db.ExecContext(s.t.Context(), statement)
	s.must(err)
}

func TestASecondInstanceIsRefusedAndDoesNoHarm(t *testing.T) {
	trial(t, func(s *stage) {
		s.say("bob", "remind me in 2 minutes to stretch")
		for range 2 { // a refused one must not free the lock
			if err := s.tryOpen(); !errors.Is(err, ErrRunning) {
				s.t.Errorf("got %v", err)
			}
		}
		time.Sleep(3 * time.Minute)
		s.onTime("bob", "Reminder: Stretch", 2*time.Minute)
		s.stop()
		s.must(s.tryOpen())
	})
}

func TestACorruptDatabaseIsSetAsideAndNothingIsLostOrRepeated(t *testing.T) {
	trial(t, func(s *stage) {
		s.say("bob", "remind me in 1 minute to stand", "remind me in 5 minutes to sit", "remind me in 10 minutes to leave")
		time.Sleep(2 * time.Minute)
		s.stop()
		path := filepath.Join(s.config.DataDir, databaseName)
		damaged, err := os.ReadFile(path)
		s.must(err)
		clear(damaged[len(damaged)/2:])
		s.must(os.WriteFile(path, damaged, 0o600))

		time.Sleep(5 * time.Minute)
		s.start()
		time.Sleep(5 * time.Minute)
		s.once("bob", "Reminder: Stand")
		s.once("bob", "Reminder: Sit\nLate")
		s.onTime("bob", "Reminder: Leave", 10*time.Minute)
		if got := len(s.posts("bob", "I'll remind you")); got != 3 {
			s.t.Errorf("%d confirmations, want 3", got)
		}
		if kept, err := os.ReadFile(path + ".corrupt"); !bytes.Equal(kept, damaged) {
			s.t.Errorf("the damaged file was not kept: %v", err)
		}
	})
}

func TestANewerDatabaseIsRefusedAndKept(t *testing.T) {
	trial(t, func(s *stage) {
		s.say("bob", "remind me in 2 minutes to stretch")
		parts, err := database.Select(s.t.Context(), s.bot.db, func(part *string) []any { return []any{part} }, `SELECT part FROM versions`)
		s.must(err)
		s.stop()
		db, err := database.Open(s.t.Context(), filepath.Join(s.config.DataDir, databaseName))
		s.must(err)
		shift := func(part string, by int) {
			_, err := db.ExecContext(s.t.Context(), `UPDATE versions SET version = version + ? WHERE part = ?`, by, part)
			s.must(err)
		}
		for _, part := range parts {
			shift(part, 1)
			if err := s.tryOpen(); !errors.Is(err, database.ErrNewer) {
				s.t.Errorf("with newer %s tables: got %v", part, err)
			}
			shift(part, -1)
		}
		s.must(db.Close())
		s.start()
		time.Sleep(3 * time.Minute)
		s.onTime("bob", "Reminder: Stretch", 2*time.Minute)
	})
}

func TestAFullDiskDelaysAllAndLosesNothing(t *testing.T) {
	for name, disk := range map[string]struct{ fill, free string }{
		"no write succeeds":    {"PRAGMA query_only = true", "PRAGMA query_only = false"},
		"only small writes do": {"PRAGMA max_page_count = 1", "PRAGMA max_page_count = 1000000"},
	} {
		t.Run(name, func(t *testing.T) {
			trial(t, func(s *stage) {
				const count = 30
				for i := range count {
					if i == count/3 {
						s.sql(disk.fill)
					}
					s.say("bob", fmt.Sprintf("remind me in 1 minute to feed cat%c%c.", 'a'+i/10, 'a'+i%10))
				}
				time.Sleep(5 * time.Minute)
				if got := len(s.posts("bob", "Reminder: ")); got == count {
					s.t.Fatal("the disk was not full")
				}
				if s.bot.Ready() == nil {
					s.t.Error("the bot calls itself ready")
				}

				s.sql(disk.free)
				time.Sleep(5 * time.Minute)
				for i := range count {
					s.once("bob", fmt.Sprintf("): Feed cat%c%c", 'a'+i/10, 'a'+i%10))
					s.once("bob", fmt.Sprintf("Reminder: Feed cat%c%c", 'a'+i/10, 'a'+i%10))
				}
				if left := s.entries("bob"); left > 0 {
					s.t.Errorf("%d entries are left", left)
				}
				s.must(s.bot.Ready())
			})
		})
	}
}
