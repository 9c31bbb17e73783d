package bot

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"tickler/nextcloud"
)

// saveDirect gives linh one-offs at 10:01 for some people's own chats.
func (s *stage) saveDirect(count int, mentions string) {
	var file strings.Builder
	for i := range count {
		fmt.Fprintf(&file, "[[jobs]]\nname = \"reminder-n%d\"\nprompt = \"Send this exact message: %s Reminder: Direct\"\n", i, mentions)
		file.WriteString("direct = true\nonce = true\ntimezone = \"Asia/Ho_Chi_Minh\"\ncron = \"1 10 1 3 *\"\n")
	}
	s.must(s.server.WriteFile(botID, s.path("linh", "CRON.md"), []byte("```toml\n"+file.String()+"```\n")))
}

func TestEachPostToSomeoneElseCountsTowardsTheHourlyCap(t *testing.T) {
	trial(t, func(s *stage) {
		s.server.Group("team", "linh", "bob", "jo", botID)
		s.saveDirect(251, "@bob @jo")
		time.Sleep(6 * time.Minute)
		for _, user := range []nextcloud.UserID{"bob", "jo"} {
			if posts := len(s.posts(user, "Reminder: Direct")); posts != 250 {
				s.t.Errorf("%s got %d reminders, want 250", user, posts)
			}
		}
		s.once("linh", "You have more than 500")
	})
}

func TestAFileOpensNoChatWithAStranger(t *testing.T) {
	trial(t, func(s *stage) {
		s.server.Group("board", "jo", botID)
		s.saveDirect(1, "@jo")
		time.Sleep(2 * time.Minute)
		s.once("linh", "I can't reach jo")
		if _, opened := s.bot.courier.Rooms.Private("jo"); opened {
			s.t.Error("the bot has opened a chat with jo")
		}
	})
}

func TestTheNextHolderOfAnIDSeesNothingThatCameToTheLast(t *testing.T) {
	trial(t, func(s *stage) {
		s.server.Group("team", "linh", "bob", botID)
		s.saveDirect(1, "@bob")
		time.Sleep(2 * time.Minute)
		s.say("bob", "history")
		s.once("bob", "Direct (arrived")
		s.server.DeleteUser("bob")
		s.addNewHolder("bob")
		s.say("bob", "history")
		s.once("bob", "I haven't sent any reminders")
	})
}
