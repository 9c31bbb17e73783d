package bot

import (
	"bytes"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"tickler/config"
	"tickler/nextcloud"
	"tickler/nextcloud/standin"
)

func (s *stage) addNewHolder(user nextcloud.UserID) {
	s.server.AddUser(standin.User{ID: user, Name: "Someone New", Zone: "Asia/Ho_Chi_Minh", Email: "new@example.org"})
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.rooms, "to "+string(user))
}

// accountTest runs a test on a stage that shows what the bot sends.
func accountTest(t *testing.T, test func(*stage)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		s := newStage(t)
		defer s.close()
		s.server.OnMessage(s.showPost)
		s.onEmail = s.showEmail
		test(s)
	})
}

// follow carries out lines of a transcript, and returns what the bot sent meanwhile.
func (s *stage) follow(lines ...string) string {
	for _, line := range lines {
		if direction, ok := strings.CutPrefix(line, "!"); ok {
			s.direct(strings.Fields(direction))
		} else {
			s.speak(line)
		}
		synctest.Wait()
	}
	return s.takeShown()
}

func (s *stage) wantShown(shown string, want ...string) {
	s.t.Helper()
	for _, text := range want {
		if !strings.Contains(shown, text) {
			s.t.Errorf("no %q in:\n%s", text, shown)
		}
	}
}

func (s *stage) wantNotShown(shown string, unwanted ...string) {
	s.t.Helper()
	for _, text := range unwanted {
		if strings.Contains(strings.ToLower(shown), text) {
			s.t.Errorf("%q is in:\n%s", text, shown)
		}
	}
}

// botsFiles lists one of the bot's own folders.
func (s *stage) botsFiles(dir string) []string {
	client, err := nextcloud.New(s.account, s.server.Transport())
	s.must(err)
	names, err := client.FileNames(s.t.Context(), dir)
	s.must(err)
	return names
}

// giveSecrets leaves linh with data of each kind, all of it with the word "secret".
func (s *stage) giveSecrets() {
	s.wantShown(s.follow(
		"! known linh", "! group team linh bob tickler",
		"linh> remind me in 1 minute to see the secret doctor, and nag me every 30 minutes",
		"linh> remind me at 10:30 to take the secret pill",
		"linh> email me at 10:30 to pay the secret debt",
		"linh in team> @tickler remind me every day at 10:30 to run the secret meeting",
		"linh> add secret milk to my tasks",
		"linh in team> @tickler remind me to hide the secret key",
		"linh> remind me to feed the secret cat",
	), "Reminder: See the secret doctor", `"done"`, "By email", "Secret milk")
}

func TestTheNewHolderOfAnIDStartsEmpty(t *testing.T) {
	const deleted, reused = "! delete-user linh", "! new-user linh"
	for name, story := range map[string][]string{
		"while the bot runs":        {deleted, "! wait 1m", reused, "! until 10:35"},
		"between two polls":         {deleted, reused, "! until 10:35"},
		"after the reminders' time": {deleted, "! until 10:35", reused},
		"while the bot is down":     {"! stop", deleted, reused, "! start 10:40"},
		"with a new database":       {"! stop", deleted, reused, "! delete-database", "! start 10:40"},
		"while no room is listed":   {"! fault GET /v4/room 503", deleted, reused, "! until 10:35", "! heal"},
	} {
		t.Run(name, func(t *testing.T) {
			accountTest(t, func(s *stage) {
				s.giveSecrets()
				shown := s.follow(story...)
				shown += s.follow("! join team linh", "bob in team> @tickler list", "linh in team> at 5pm", "linh> undo", "linh> at 5pm", "linh> never mind",
					"linh> list", "linh> my tasks", "linh> history", "linh> remind me in 1 minute to settle in", "! wait 1m", "! jump 11:04",
					"! file linh CRON.md", "! file linh TODO.md")
				s.wantNotShown(shown, "secret", "email to")
				s.wantShown(shown, "Reminder: Settle in", "Your reminders and tasks are in Files")

				names := s.botsFiles("Users/linh")
				if len(names) != 3 || names[1] != "tickler.owner" {
					s.t.Fatalf("Users/linh has %q, want the new folder, its mark and the old folder", names)
				}
				for _, file := range usersFiles {
					kept, _ := s.server.ReadFile(botID, "Users/linh/"+names[2]+"/config/"+file)
					s.wantShown(strings.ToLower(string(kept)), "secret")
				}
				if shares := s.server.Shares(botID); len(shares) != 1 || shares[0].Path != "Users/linh/tickler" {
					s.t.Errorf("the shares are %v, want only the new folder's", shares)
				}
				// The mark is now the new holder's.
				s.wantShown(s.follow("linh> remind me in 5 hours to stay", "! stop", "! delete-database", "! start 11:30", "linh> list"), "1. ")
			})
		})
	}
}

func TestAMessageThatWaitedForTheBotIsTheNewHolders(t *testing.T) {
	accountTest(t, func(s *stage) {
		s.giveSecrets()
		shown := s.follow("! stop", "! delete-user linh", "! new-user linh", "! delete-database",
			"linh> list", "linh> remind me in 35 minutes to settle in", "! start 10:40", "! until 10:45")
		s.wantNotShown(shown, "secret")
		s.wantShown(shown, "Reminder: Settle in")
	})
}

func TestSettingAsideGoesOnAfterAFailureAndARestart(t *testing.T) {
	accountTest(t, func(s *stage) {
		s.giveSecrets()
		shown := s.follow("! delete-user linh", "! new-user linh", "! join team linh", "! fault MOVE Users 503",
			"linh> remind me in 35 minutes to settle in", "linh in team> @tickler list", "! wait 2m", "bob in team> @tickler remind me in 35 minutes to rest")
		s.wantShown(shown, "I can't reach your files just now", "Rest")
		s.wantNotShown(shown, "secret", "settle in")
		shown = s.follow("! stop", "! heal", "! start 10:40", "! until 10:45")
		s.wantNotShown(shown, "secret")
		s.wantShown(shown, "Reminder: Settle in")
	})
}

func TestAShareThatWasWaitingDoesNotGoToTheNewHolder(t *testing.T) {
	accountTest(t, func(s *stage) {
		s.follow("! fault POST /shares 503", "linh> remind me in 5 hours to take the secret pill",
			"! delete-user linh", "! new-user linh", "! wait 1m", "! heal", "! wait 10m")
		if _, saved := s.server.ReadFile(botID, s.path("linh", "CRON.md")); !saved {
			t.Fatal("there is no folder to share")
		}
		if shares := s.server.Shares(botID); len(shares) != 0 {
			t.Errorf("shared: %v", shares)
		}
	})
}

func TestADeletedUsersWaitingTaskIsNotWritten(t *testing.T) {
	accountTest(t, func(s *stage) {
		s.follow("! known linh", "! fault PUT TODO.md 503", "linh> add secret milk to my tasks", "! delete-user linh", "! wait 1m", "! heal", "! wait 2m")
		tasks, _ := s.server.ReadFile(botID, s.path("linh", "TODO.md"))
		s.wantNotShown(string(tasks), "secret")
	})
}

func TestAModeratorsUndoBringsNothingOfTheOldHolderBack(t *testing.T) {
	accountTest(t, func(s *stage) {
		s.wantShown(s.follow("! known linh", "! group team bob linh tickler", "linh in team> @tickler remind me at 5pm to run the secret meeting",
			"bob in team> @tickler list", "bob in team> @tickler cancel 1"), "Cancelled")
		s.wantNotShown(s.follow("! delete-user linh", "! new-user linh", "! join team linh", "linh> list", "bob in team> @tickler undo", "linh> list"), "secret")
	})
}

func TestAnOldDatabaseDoesNotTakeTheNewHoldersFolder(t *testing.T) {
	accountTest(t, func(s *stage) {
		s.giveSecrets()
		database, backup := filepath.Join(s.config.DataDir, databaseName), filepath.Join(s.t.TempDir(), "backup")
		s.follow("! stop")
		s.copyFile(database, backup)
		s.follow("! delete-user linh", "! new-user linh", "! start 10:15", "linh> remind me in 30 minutes to settle in", "! wait 2m", "! stop")
		s.copyFile(backup, database)
		// Nothing that the new holder wrote is read again, so only the mark can tell.
		s.server.DeleteRoom(s.private("linh"))
		s.addNewHolder("linh")
		shown := s.follow("! start 10:40", "! until 10:47")
		s.wantNotShown(shown, "secret")
		s.wantShown(shown, "Reminder: Settle in")
	})
}

func TestUsersFromBeforeTheMarks(t *testing.T) {
	restored := func(s *stage) { s.follow("! rooms", "! restore 1") }
	t.Run("keep their data and get one", func(t *testing.T) {
		accountTest(t, func(s *stage) {
			restored(s)
			s.follow("! wait 1m")
			if mark, _ := s.server.ReadFile(botID, "Users/linh/tickler.owner"); string(mark) != `{"room":"`+string(s.private("linh"))+`","card_seen":true}` {
				t.Errorf("the mark is %q", mark)
			}
			s.wantShown(s.follow("linh> list"), "1. ")
		})
	})
	t.Run("are known to be gone by their former private chat", func(t *testing.T) {
		accountTest(t, func(s *stage) {
			restored(s)
			s.server.Say(s.private("linh"), "linh", "hello") // from now on the bot is in the room
			s.wantNotShown(s.follow("! delete-user linh", "! new-user linh", "! wait 1m", "linh> list"), "1. ")
			if names := s.botsFiles("Users/linh"); !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, "set-aside") }) {
				t.Errorf("Users/linh has %q", names)
			}
		})
	})
}

func TestARoomThatBothHaveLeftIsNoNewPerson(t *testing.T) {
	accountTest(t, func(s *stage) {
		s.follow("! known linh", "linh> remind me at 5pm to water")
		s.server.DeleteRoom(s.private("linh"))
		s.addNewHolder("linh") // the same account, so only a new room
		s.wantShown(s.follow("linh> list", "! wait 1m"), "Water")
		s.wantNotShown(s.follow("! stop", "! delete-user linh", "! new-user linh", "! delete-database", "! start 10:30", "linh> list"), "water")
	})
}

func TestANewDatabaseStillKnowsThatAMissingCardMeansDisabled(t *testing.T) {
	accountTest(t, func(s *stage) {
		s.follow("! known linh", "linh> email me at 10:10 to pay")
		s.wantNotShown(s.follow("! stop", "! disable linh", "! delete-database", "! start 10:05", "! until 10:12"), "pay")
		s.wantShown(s.follow("! enable linh", "! wait 1m"), "email to linh@example.org")
	})
}

type slowCards struct{ http.RoundTripper }

func (t slowCards) RoundTrip(r *http.Request) (*http.Response, error) {
	if strings.Contains(r.URL.Path, "/hovercard/") {
		time.Sleep(25 * time.Second)
	}
	return t.RoundTripper.RoundTrip(r)
}

func TestASlowContactCardHoldsUpNoPrivateChat(t *testing.T) {
	accountTest(t, func(s *stage) {
		s.faults.next = slowCards{s.faults.next}
		s.begin()
		for _, text := range []string{"hello", "list"} {
			s.server.Say(s.private("linh"), "linh", text)
			time.Sleep(5 * time.Second)
			s.wantShown(s.takeShown(), "to linh")
		}
		time.Sleep(time.Minute)
	})
}

type countingTransport struct {
	http.RoundTripper
	aboutUsers atomic.Int64
}

func (c *countingTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	if strings.Contains(r.URL.Path, "/hovercard/") || strings.HasSuffix(r.URL.Path, ".owner") || r.Method == http.MethodPost {
		c.aboutUsers.Add(1)
	}
	return c.RoundTripper.RoundTrip(r)
}

func TestAnIdleBotAsksNothingAboutUsers(t *testing.T) {
	accountTest(t, func(s *stage) {
		counted := &countingTransport{RoundTripper: s.faults.next}
		s.faults.next = counted
		s.must(s.server.WriteFile(botID, s.path("nobody", "CRON.md"), nil))
		s.follow("! known linh", "! known bob", "jo> remind me in 10 minutes to rest", "! disable bob", "! delete-user jo", "! wait 3m")
		before := counted.aboutUsers.Load()
		s.follow("! wait 70m")
		if n := counted.aboutUsers.Load() - before; n != 0 {
			t.Errorf("%d requests", n)
		}
	})
}

func (s *stage) forgetLinh() (string, error) {
	settings := s.config
	settings.Nextcloud = config.Nextcloud{URL: s.account.URL, User: s.account.User, AppPassword: config.Secret(s.account.Password)}
	var out strings.Builder
	err := Forget(s.t.Context(), settings, s.faults, "linh", &out)
	return out.String(), err
}

func TestForgetLeavesNothingOfAUser(t *testing.T) {
	accountTest(t, func(s *stage) {
		s.follow("linh> remind me in 5 hours to take the secret pill", "! delete-user linh", "! new-user linh")
		s.opening = time.Now()
		s.giveSecrets()
		s.follow("bob> remind me in 35 minutes to rest")
		if _, err := s.forgetLinh(); !errors.Is(err, ErrRunning) {
			t.Errorf("while the bot runs: %v", err)
		}
		s.follow("! stop", "! fault DELETE set-aside 503")
		said, err := s.forgetLinh()
		if err == nil {
			t.Error("no error for a folder that could not be deleted")
		}
		s.wantShown(said, "Stopped sharing Users/linh/tickler.\nDeleted Users/linh/tickler.\nDeleted Users/linh/tickler.owner.\n")
		s.follow("! heal")
		said, err = s.forgetLinh()
		s.must(err)
		s.wantShown(said, "Deleted Users/linh/tickler.set-aside-2027-03-01-", "from the database")

		if names := s.botsFiles("Users"); !slices.Equal(names, []string{"bob"}) {
			t.Errorf("Users has %q", names)
		}
		if shares := s.server.Shares(botID); len(shares) != 1 || shares[0].With != "bob" {
			t.Errorf("the shares are %v", shares)
		}
		files, _ := filepath.Glob(filepath.Join(s.config.DataDir, "*"))
		for _, file := range files {
			content, err := os.ReadFile(file)
			s.must(err)
			for _, word := range []string{"linh", "secret"} {
				if bytes.Contains(bytes.ToLower(content), []byte(word)) {
					t.Errorf("%s still has %q", filepath.Base(file), word)
				}
			}
		}
		if _, err := s.forgetLinh(); err == nil || !strings.Contains(err.Error(), "has no data") {
			t.Errorf("a second time: %v", err)
		}

		shown := s.follow("! start 10:40", "linh> list", "! until 10:47")
		s.wantNotShown(shown, "secret")
		s.wantShown(shown, "Reminder: Rest")
	})
}

// The bot may be stopped before it has read its own last post, whose record forget then removes.
func TestForgetIsNotTakenForARestoredBackup(t *testing.T) {
	accountTest(t, func(s *stage) {
		s.follow("! known bob", "bob> remind me at 5pm to rest", "linh> remind me in 2 minutes to call")
		for len(s.takeShown()) == 0 {
			time.Sleep(10 * time.Millisecond)
		}
		s.stop()
		_, err := s.forgetLinh()
		s.must(err)
		s.wantShown(s.follow("! start 10:10", "bob> undo"), "Rest")
	})
}

func TestForgetLeavesWhatOtherProgramsKeepForTheUser(t *testing.T) {
	accountTest(t, func(s *stage) {
		s.follow("! known linh", "! stop")
		s.must(s.server.WriteFile(botID, "Users/linh/inbox/note", nil))
		_, err := s.forgetLinh()
		s.must(err)
		if names := s.botsFiles("Users/linh"); !slices.Equal(names, []string{"inbox"}) {
			t.Errorf("Users/linh has %q", names)
		}
	})
}
