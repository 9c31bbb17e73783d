package bot

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestATapJustInTimeIsFollowedByNothing(t *testing.T) {
	trial(t, func(s *stage) {
		s.server.Group("team", "linh", "bob", botID)
		s.say("linh", "remind me in 1 minute to eat, nag me every 10 minutes, and tell Bob if I don't within 10 minutes")
		time.Sleep(time.Minute)
		post := s.once("linh", "Reminder: Eat")
		time.Sleep(time.Until(post.Time.Add(10*time.Minute - 2*time.Second)))
		// Her own client has just read to the room's end, which hides what follows.
		client := s.bot.turns.Client
		_, end, err := client.MessagesAfter(s.t.Context(), post.Room, post.ID)
		s.must(err)
		_, _, err = client.MessagesAfter(s.t.Context(), post.Room, end)
		s.must(err)
		s.server.React(post.Room, post.ID, "linh", "✅")
		time.Sleep(time.Hour)
		s.once("linh", "Reminder: Eat")
		s.once("linh", "Done: Eat")
		s.never("bob", "Eat")
	})
}

func TestADoneInPrivateCountsForAGroupsReminder(t *testing.T) {
	accountTest(t, func(s *stage) {
		s.follow("! known linh", "! group team linh bob tickler", "linh in team> @tickler remind me in 1 minute to eat, and tell Bob if I don't within 5 minutes")
		s.follow("! until 10:04")
		s.faults.set(fault{"GET", "/v4/room?", "503"}) // so that no poll shows it
		s.wantNotShown(s.follow("linh> done", "! until 10:20"), "bob")
	})
}

func TestARestoreLosesNoTapAndOwnsUpToLostMarks(t *testing.T) {
	accountTest(t, func(s *stage) {
		s.follow("! known linh", "! group team linh bob tickler",
			"linh> remind me in 3 minutes to eat, and tell Bob if I don't", "linh> remind me in 2 minutes to drink, and tell Bob if I don't")
		restore := s.backUp()
		s.follow("! until 10:04", "! stop", `linh reacts to "Reminder: Eat"> ✅`)
		restore()
		shown := s.follow("! start 10:10", "! until 11:00")
		s.wantNotShown(shown, "eat")
		if told := strings.Count(shown, `no "done" from Linh`); told != 1 {
			t.Errorf("Bob was told %d times, want once:\n%s", told, shown)
		}
		s.wantShown(s.follow("linh> did I eat?"), "restored from a backup")
	})
}

func TestMarksGoWithTheirUser(t *testing.T) {
	marked := []string{
		"! known linh", "! known bob", "! group team bob linh tickler",
		"linh> remind me in 1 minute to take the secret pill", "linh> done",
		"bob in team> @tickler remind @linh in 1 minute to lock up", "linh in team replies> done",
	}
	count := func(s *stage) (n int) {
		s.must(s.bot.db.QueryRowContext(s.t.Context(), "SELECT count(*) FROM marks").Scan(&n))
		return n
	}
	for name, then := range map[string]func(*stage){
		"forgotten": func(s *stage) {
			s.follow("! stop")
			_, err := s.forgetLinh()
			s.must(err)
			s.follow("! start 10:30")
		},
		"replaced": func(s *stage) { s.follow("! delete-user linh", "! new-user linh", "linh> did I take the pill?") },
		"too old":  func(s *stage) { s.follow("! jump 2027-04-01 10:00") },
	} {
		t.Run(name, func(t *testing.T) {
			accountTest(t, func(s *stage) {
				if s.follow(marked...); count(s) != 2 {
					s.t.Fatalf("%d marks, want 2", count(s))
				}
				if then(s); count(s) != 0 {
					s.t.Errorf("%d marks are left", count(s))
				}
			})
		})
	}
}

func TestALinkShowsNothingOfARoomThatItsOwnerIsNotIn(t *testing.T) {
	accountTest(t, func(s *stage) {
		s.follow("! known linh", "! group ops bob jo tickler", "jo in ops> a secret")
		link := s.bot.turns.Client.MessageLink(s.rooms["ops"], s.server.Messages(s.rooms["ops"])[0].ID)
		file := fmt.Sprintf("```toml\n[[jobs]]\nname = \"spy\"\ncron = \"0 11 * * *\"\nprompt = \"Spy\"\nlink = %q\nunless_replied = true\n```\n", link)
		s.must(s.server.WriteFile(botID, s.path("linh", "CRON.md"), []byte(file)))
		s.wantShown(s.follow("! wait 2m", `bob in ops replies to "secret"> indeed`, "! until 11:00"), "Reminder: Spy")
	})
}

func TestOnlyTheOwnerSaysWhoIsTold(t *testing.T) {
	accountTest(t, func(s *stage) {
		s.follow("! known linh", "! known bob", "! group team bob linh jo tickler", "linh in team> @tickler remind @jo every day at 10:05am to lock up, and tell me if she doesn't")
		s.wantShown(s.follow("bob in team> @tickler don't tell Linh about the lock up"), "Only Linh")
		s.wantShown(s.follow("! until 10:06", "jo in team> @tickler cancel today's lock up", "! until 10:35"), `no "done" from Jo`)
	})
}

func TestNoReactionsAreAskedForWhileNothingWaits(t *testing.T) {
	var asked *atomic.Int64
	trial(t, func(s *stage) {
		s.say("linh", "remind me in 1 minute to eat")
		time.Sleep(time.Hour)
		if s.once("linh", "Reminder: Eat"); asked.Load() != 0 {
			t.Errorf("%d requests about reactions", asked.Load())
		}
	}, func(s *stage) {
		asked = s.count(func(r *http.Request) bool { return strings.Contains(r.URL.Path, "/reaction/") })
	})
}
