package bot

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tickler/nextcloud"
)

// saveBurst gives a user one-offs for a room, all due at a time after the opening.
func (s *stage) saveBurst(user nextcloud.UserID, room nextcloud.RoomToken, count int, after time.Duration) {
	at := s.opening.Add(after).UTC()
	var file strings.Builder
	for i := range count {
		fmt.Fprintf(&file, "[[jobs]]\nname = \"reminder-n%d\"\nprompt = \"Burst\"\nroom = %q\nonce = true\ntimezone = \"UTC\"\n", i, room)
		fmt.Fprintf(&file, "cron = \"%d %d %d %d *\"\nsecond = %d\n", at.Minute(), at.Hour(), at.Day(), at.Month(), at.Second())
	}
	s.must(s.server.WriteFile(botID, s.path(user, "CRON.md"), []byte("```toml\n"+file.String()+"```\n")))
}

func TestABurstSharesOneLookAtTheMembersAndALaterReminderTakesItsOwn(t *testing.T) {
	const count = 150
	var looks atomic.Int32
	trial(t, func(s *stage) {
		team := s.server.Group("team", "linh", "bob", botID)
		s.saveBurst("linh", team, count, time.Minute)
		s.saveBurst("bob", team, 1, 80*time.Second)
		time.Sleep(55 * time.Second)
		looks.Store(0) // the saves have been checked
		before := len(s.server.Messages(team))
		time.Sleep(24 * time.Second)
		if posts := len(s.server.Messages(team)) - before; posts != count || looks.Load() != 1 {
			s.t.Errorf("%d posts took %d looks at the members, want %d and 1", posts, looks.Load(), count)
		}
		s.server.SetMayPost(team, "bob", false)
		time.Sleep(5 * time.Second)
		s.once("bob", "you can't post in the room")
	}, slowServer, func(s *stage) {
		next := s.faults.next
		s.faults.next = roundTripper(func(r *http.Request) (*http.Response, error) {
			if strings.HasSuffix(r.URL.Path, "/participants") {
				looks.Add(1)
			}
			return next.RoundTrip(r)
		})
	})
}

func TestRetriesOfQueueingDoNotUseUpTheHourlyCap(t *testing.T) {
	const count = 20
	trial(t, func(s *stage) {
		s.saveBurst("bob", s.private("bob"), count, time.Minute)
		time.Sleep(30 * time.Second)
		s.sql("CREATE TRIGGER refuse BEFORE INSERT ON outbox BEGIN SELECT raise(FAIL, 'no room'); END")
		time.Sleep(2 * time.Minute)
		s.never("bob", "Reminder: Burst")
		s.sql("DROP TRIGGER refuse")
		time.Sleep(5 * time.Second)
		if posts := len(s.posts("bob", "Reminder: Burst")); posts != count {
			s.t.Errorf("%d reminders came singly, want %d", posts, count)
		}
	})
}
