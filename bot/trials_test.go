package bot

import (
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"tickler/nextcloud"
	"tickler/nextcloud/standin"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// trial is for what a transcript cannot show. It begins with the bot running, on a fake clock.
func trial(t *testing.T, test func(*stage), scene ...func(*stage)) {
	t.Parallel()
	trialInTurn(t, test, scene...)
}

// trialInTurn is trial for a test that has several, or that counts goroutines.
func trialInTurn(t *testing.T, test func(*stage), scene ...func(*stage)) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage(t)
		defer s.close()
		for _, set := range scene {
			set(s)
		}
		s.begin()
		test(s)
	})
}

// say has a user write to the bot, and lets a few seconds pass.
func (s *stage) say(user nextcloud.UserID, texts ...string) {
	for _, text := range texts {
		s.server.Say(s.private(user), user, text)
	}
	time.Sleep(5 * time.Second)
}

// posts returns the bot's messages to a user that hold a text.
func (s *stage) posts(user nextcloud.UserID, text string) (found []standin.Message) {
	synctest.Wait()
	for _, m := range s.server.Messages(s.private(user)) {
		if m.Actor.ID == botID && strings.Contains(m.Text, text) {
			found = append(found, m)
		}
	}
	return found
}

// once returns the one such message.
func (s *stage) once(user nextcloud.UserID, text string) standin.Message {
	s.t.Helper()
	found := s.posts(user, text)
	if len(found) != 1 {
		for _, m := range s.posts(user, "") {
			s.t.Log(m.Time.In(s.zone), m.Text)
		}
		s.t.Fatalf("%d messages to %s hold %q, want one", len(found), user, text)
	}
	return found[0]
}

func (s *stage) never(user nextcloud.UserID, text string) {
	s.t.Helper()
	if found := s.posts(user, text); len(found) > 0 {
		s.t.Errorf("%s was sent %q", user, found[0].Text)
	}
}

// onTime checks that a message came once, within a second of a time after the opening.
func (s *stage) onTime(user nextcloud.UserID, text string, after time.Duration) {
	s.t.Helper()
	if late := s.once(user, text).Time.Sub(s.opening.Add(after)); late < 0 || late > time.Second {
		s.t.Errorf("%q came %s late", text, late)
	}
}

// entries counts the jobs in a user's file.
func (s *stage) entries(user nextcloud.UserID) int {
	content, _ := s.server.ReadFile(botID, s.path(user, "CRON.md"))
	return strings.Count(string(content), "\n[[jobs]]")
}

// tryOpen opens and closes another bot on the stage's data folder.
func (s *stage) tryOpen() error {
	b, err := Open(s.t.Context(), Options{Config: s.config, Client: s.bot.turns.Client, Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	return b.Close()
}
