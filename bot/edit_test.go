package bot

import (
	"testing"
	"time"

	"tickler/nextcloud"
)

// bobEdits changes a message in his one-to-one room, and gives the bot the time that it may take.
func (s *stage) bobEdits(id nextcloud.MessageID, text string) {
	s.server.Edit(s.private("bob"), id, "bob", text)
	time.Sleep(15 * time.Second)
}

func TestAnEditIsFollowedOnceThoughItIsReadAgain(t *testing.T) {
	trial(t, func(s *stage) {
		id := s.server.Say(s.private("bob"), "bob", "remind me in 2 hours to swim")
		time.Sleep(time.Minute)
		s.bobEdits(id, "remind me in 3 hours to swim")
		s.once("bob", "I've followed your edit")
		s.sql("UPDATE cursors SET after = 0") // as if it crashed before the cursor moved
		s.stop()
		s.silentFor("bob", time.Minute, s.start)

		s.sql("UPDATE cursors SET after = 0")
		s.stop()
		s.bobEdits(id, "remind me in 4 hours to swim")
		s.start()
		time.Sleep(5 * time.Hour)
		s.onTime("bob", "Reminder: Swim", 4*time.Hour)
	})
}

func TestARestoredBackupFollowsNoEditAgain(t *testing.T) {
	trial(t, func(s *stage) {
		id := s.server.Say(s.private("bob"), "bob", "remind me in 2 hours to swim")
		time.Sleep(time.Minute)
		restore := s.backUp()
		s.bobEdits(id, "remind me in 3 hours to swim")
		s.say("bob", "move it to in 4 hours")
		time.Sleep(10 * time.Minute)
		restore()
		s.silentFor("bob", 10*time.Minute, s.start)

		s.bobEdits(id, "remind me in 5 hours to swim")
		time.Sleep(time.Minute) // a room that has been quiet this long is read less often
		s.once("bob", "I no longer know what it did")
		time.Sleep(6 * time.Hour)
		s.once("bob", "Reminder: Swim")
	})
}
