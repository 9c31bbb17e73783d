package bot

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tickler/bot/internal/mailsink"
	"tickler/nextcloud"
)

// backUp copies the data folder of the running bot. restore stops the bot, and puts that copy back.
func (s *stage) backUp() (restore func()) {
	dir := s.t.TempDir()
	s.sql("VACUUM INTO '" + dir + "/" + databaseName + "'")
	return func() {
		if s.stop != nil {
			s.stop()
		}
		s.must(os.RemoveAll(s.config.DataDir))
		s.must(os.CopyFS(s.config.DataDir, os.DirFS(dir)))
	}
}

// restoreBeforeTheAnswer lets the bot act on a message while its posts meet a fault, and then restores a backup.
func (s *stage) restoreBeforeTheAnswer(restore func(), postFault string, user nextcloud.UserID, text string) {
	s.faults.set(fault{"POST", "/chat", postFault})
	s.say(user, text)
	restore()
	s.faults.set()
}

func (s *stage) silentFor(user nextcloud.UserID, d time.Duration, during func()) {
	s.t.Helper()
	before := len(s.posts(user, ""))
	during()
	time.Sleep(d)
	for _, m := range s.posts(user, "")[before:] {
		s.t.Errorf("%s was sent %q", user, m.Text)
	}
}

func TestARestoredBackupRunsNoCommandAgain(t *testing.T) {
	trial(t, func(s *stage) {
		s.say("bob", "remind me in 3 hours to swim", "remind me in 4 hours to row", "list")
		restore := s.backUp()
		s.say("bob", "cancel 1", "cancel all", "yes")
		s.say("bob", "remind me in 30 minutes to cook", "add milk to my tasks", "thanks")
		time.Sleep(10 * time.Minute)
		restore()

		s.silentFor("bob", 5*time.Minute, s.start)
		time.Sleep(5 * time.Hour)
		s.once("bob", "Reminder: Cook")
		s.never("bob", "Reminder: Swim")
		s.never("bob", "Reminder: Row")
	})
}

func TestARestoredBackupPostsNothingAgain(t *testing.T) {
	trial(t, func(s *stage) {
		s.say("linh", "my timezone is Asia/Ho_Chi_Minh", "remind me in 2 minutes to stand", "remind me every day at 10:30 to take the pill",
			"email me every day at 10:05 to water the plants", "remind me in 3 minutes to lock up until I say done")
		emails := 0
		s.onEmail = countInto(&emails)
		time.Sleep(4 * time.Minute)
		restore := s.backUp() // while it nags
		s.say("linh", "done")
		time.Sleep(27 * time.Minute)
		restore()

		s.silentFor("linh", time.Hour, s.start)
		s.once("linh", "Reminder: Stand")
		s.once("linh", "Reminder: Take the pill")
		if emails != 1 {
			s.t.Errorf("%d emails, want 1", emails)
		}
	})
}

func TestAnEscalationThatWaitsInABackupComesOnce(t *testing.T) {
	for name, lost := range map[string]time.Duration{"restored before it": time.Minute, "restored after it": 15 * time.Minute} {
		t.Run(name, func(t *testing.T) {
			trial(t, func(s *stage) {
				s.say("bob", "remind me in 1 minute to lock up. If I haven't said done within 10 minutes, tell me")
				time.Sleep(2 * time.Minute)
				restore := s.backUp()
				s.say("bob", "help")
				s.faults.set(fault{"PUT", "CRON.md", "423"}) // so that the entry stays
				time.Sleep(lost)
				restore()
				s.faults.set()

				s.start()
				time.Sleep(time.Hour)
				s.once("bob", "Reminder: Lock up")
				s.once("bob", `I've had no "done"`)
			})
		})
	}
}

// A warning must not come after its event, nor go without a word if a restore follows.
func TestAnUnconfirmedRunIsSettledBeforeTheNext(t *testing.T) {
	trial(t, func(s *stage) {
		s.say("bob", "remind me in 40 seconds to stir, with a warning 20 seconds before")
		restore := s.backUp()
		s.faults.set(fault{"POST", "Stir", "500"}, fault{"PUT", "CRON.md", "423"})
		time.Sleep(20 * time.Second)
		s.faults.set(fault{"PUT", "CRON.md", "423"})
		time.Sleep(time.Minute)
		s.once("bob", "Reminder: Stir")
		s.once("bob", "1 earlier reminder was missed")

		restore()
		s.faults.set()
		s.silentFor("bob", 5*time.Minute, s.start)
	})
}

func TestWhatFellDueDuringARestoreComesLate(t *testing.T) {
	trial(t, func(s *stage) {
		s.say("linh", "my timezone is Asia/Ho_Chi_Minh", "remind me every day at 10:30 to take the pill")
		restore := s.backUp()
		s.say("linh", "remind me at 10:40 to call Ann", "remind me every day at 10:45 to stretch")
		restore()
		time.Sleep(10 * time.Minute)
		s.say("linh", "remind me at 11:30 to leave")
		time.Sleep(50 * time.Minute)

		s.start()
		time.Sleep(time.Hour)
		for _, title := range []string{"Take the pill", "Call Ann", "Stretch"} {
			s.once("linh", "Reminder: "+title+"\nLate")
		}
		s.onTime("linh", "Reminder: Leave", 90*time.Minute)
	})
}

func TestARestoredListAndUndoAreForgotten(t *testing.T) {
	trial(t, func(s *stage) {
		s.say("bob", "remind me in 3 hours to swim", "list")
		restore := s.backUp()
		s.say("bob", "remind me in 2 hours to row", "list")
		restore()
		s.start()

		s.say("bob", "undo", "cancel 1") // which was "row" in the list that bob saw last
		time.Sleep(4 * time.Hour)
		s.once("bob", "Reminder: Swim")
	})
}

func TestAnUnsavedEditOfABackupIsNotMadeAgain(t *testing.T) {
	trial(t, func(s *stage) {
		s.say("bob", "remind me in 3 hours to swim")
		s.server.LockFile(botID, s.path("bob", "CRON.md"), true)
		s.say("bob", "remind me in 2 hours to row")
		restore := s.backUp()
		s.server.LockFile(botID, s.path("bob", "CRON.md"), false)
		time.Sleep(time.Minute)
		s.say("bob", "cancel the row reminder")
		restore()

		s.silentFor("bob", 150*time.Minute, s.start)
	})
}

func TestAMessageWithNoAnswerIsNotGuessedAtAfterARestore(t *testing.T) {
	trial(t, func(s *stage) {
		s.say("bob", "remind me in 3 hours to swim")
		restore := s.backUp()
		s.server.LockFile(botID, s.path("bob", "CRON.md"), true)
		asked := s.server.Say(s.private("bob"), "bob", "move it an hour later")
		time.Sleep(time.Minute)
		s.once("bob", "saved yet")
		restore()
		s.server.LockFile(botID, s.path("bob", "CRON.md"), false)

		s.start()
		time.Sleep(5 * time.Hour)
		if notice := s.once("bob", "restored from a backup"); notice.ReplyTo != asked {
			s.t.Errorf("the notice replies to %d, want %d", notice.ReplyTo, asked)
		}
		s.onTime("bob", "Reminder: Swim", 3*time.Hour)
	})
}

func TestAMessageThatWasSavedButNotAnsweredIsNotActedOnAgain(t *testing.T) {
	trial(t, func(s *stage) {
		s.say("bob", "remind me in 3 hours to swim")
		restore := s.backUp()
		s.say("linh", "help")
		s.restoreBeforeTheAnswer(restore, "503", "bob", "remind me in 1 minute to stand")
		time.Sleep(10 * time.Minute)

		s.start()
		time.Sleep(10 * time.Minute)
		s.once("bob", "restored from a backup")
		s.once("bob", "Reminder: Stand")
	})
}

func TestAForeignLetterDoesNotChangeTheLanguageOfTheNoticeOfARestore(t *testing.T) {
	trial(t, func(s *stage) {
		s.say("bob", "remind me in 3 hours to swim")
		restore := s.backUp()
		s.say("jo", "help")
		s.faults.set(fault{"POST", "/chat", "503"})
		s.say("bob", "remind me in 2 hours to buy jalapeños")
		s.say("linh", "remind me in 2 hours to call Zoë") // of whom the backup knows nothing
		restore()
		s.faults.set()

		s.start()
		time.Sleep(10 * time.Minute)
		s.once("bob", "restored from a backup")
		s.once("linh", "restored from a backup")
	})
}

func TestARestoreWithNoPostSinceShowsInTheFile(t *testing.T) {
	for name, atStart := range map[string][]fault{"read at once": nil, "read late": {{"GET", "CRON.md", "503"}}} {
		t.Run(name, func(t *testing.T) {
			trial(t, func(s *stage) {
				s.say("linh", "my timezone is Asia/Ho_Chi_Minh", "remind me at 13:00 to swim")
				time.Sleep(time.Minute)
				restore := s.backUp()
				s.faults.set(fault{"POST", "/chat", "423"})
				s.say("linh", "move it an hour later", "remind me in 1 minute to stand")
				s.say("linh", "remind me at 14:00 to row", "move the row reminder to 14:30")
				restore()
				s.say("linh", "remind me at 11:00 to walk")
				time.Sleep(10 * time.Minute)
				s.say("linh", "remind me at 12:00 to eat")

				s.faults.set(atStart...)
				s.start()
				time.Sleep(10 * time.Second)
				s.faults.set()
				time.Sleep(5 * time.Hour)
				if notices := s.posts("linh", "restored from a backup"); len(notices) < 3 { // the two moves, and the first time for rowing
					s.t.Errorf("%d notices", len(notices))
				}
				s.once("linh", "Reminder: Stand")
				s.onTime("linh", "Reminder: Walk", time.Hour)
				s.onTime("linh", "Reminder: Eat", 2*time.Hour)
				s.onTime("linh", "Reminder: Swim", 4*time.Hour)
				s.onTime("linh", "Reminder: Row", 270*time.Minute)
				if n := s.entries("linh"); n != 0 {
					s.t.Errorf("%d entries are left", n)
				}
			})
		})
	}
}

func TestWhatWasSavedBeforeARestoreIsNotCalledUnchanged(t *testing.T) {
	trial(t, func(s *stage) {
		s.server.Group("Home", "linh", "bob", botID)
		s.say("linh", "my timezone is Asia/Ho_Chi_Minh", "remind me at 13:00 to swim")
		time.Sleep(time.Minute)
		restore := s.backUp()
		s.faults.set(fault{"POST", "/chat", "423"})
		s.say("linh", "remind @bob at 14:00 to row")
		restore()

		s.faults.set(fault{"GET", "/participants", "500"})
		s.start()
		time.Sleep(2 * time.Minute)
		s.never("linh", "I changed nothing")
		s.once("linh", "restored from a backup")
	})
}

func TestAPostThatIsOnItsWayAtARestoreIsNotSentAgain(t *testing.T) {
	trial(t, func(s *stage) {
		s.say("bob", "remind me in 1 minute to stand")
		s.faults.set(fault{"POST", "/chat", "423"})
		s.say("jo", "help")
		time.Sleep(2 * time.Minute)
		restore := s.backUp() // with a reminder and an answer waiting
		s.faults.set(fault{"POST", "/chat", "423"}, fault{"POST", string(s.private("linh")), ""})
		s.say("linh", "help")
		s.stop()
		s.faults.set(fault{"POST", "/chat", "lag"})
		s.start()
		s.say("mai tran", "help")
		restore()
		s.faults.set()

		s.start()
		time.Sleep(50 * time.Second) // before a duplicate would be deleted
		s.once("bob", "Reminder: Stand")
		s.once("jo", "")
		s.once("mai tran", "")
	})
}

func TestAnOnlyAnswerThatIsOnItsWayAtARestoreIsNotSentAgain(t *testing.T) {
	trial(t, func(s *stage) {
		s.say("bob", "remind me in 3 hours to swim")
		time.Sleep(time.Minute)
		restore := s.backUp()
		s.restoreBeforeTheAnswer(restore, "lag", "bob", "remind me in 2 hours to row")

		s.start()
		time.Sleep(50 * time.Second) // before a duplicate would be deleted
		s.once("bob", "Row")
	})
}

func TestAMessageInARoomThatABackupLacksIsNotActedOnAgain(t *testing.T) {
	trial(t, func(s *stage) {
		s.say("bob", "help")
		restore := s.backUp()
		s.say("linh", "my timezone is Asia/Ho_Chi_Minh", "remind me at 13:00 to swim")
		s.restoreBeforeTheAnswer(restore, "423", "linh", "move the swim reminder an hour later")

		s.start()
		time.Sleep(5 * time.Hour)
		s.once("linh", "restored from a backup")
		s.onTime("linh", "Reminder: Swim", 4*time.Hour)
	})
}

func TestARoomThatABackupLacksIsReadADayBackAtMost(t *testing.T) {
	trial(t, func(s *stage) {
		s.say("bob", "help")
		restore := s.backUp()
		s.say("bob", "list")
		restore()
		time.Sleep(time.Hour)
		s.say("linh", "help")
		time.Sleep(25 * time.Hour)

		s.silentFor("linh", time.Minute, s.start)
	})
}

func TestARecoveredReminderCostsTwoLookUps(t *testing.T) {
	trial(t, func(s *stage) {
		s.say("bob", "remind me in 2 minutes to stand")
		restore := s.backUp()
		s.say("linh", "help")
		restore()
		time.Sleep(10 * time.Minute)
		s.start()
		time.Sleep(time.Second / 2)
		s.stop() // with the reminder waiting
		s.say("bob", "help")

		// It waits for the room's unread message, which cannot be fetched at first.
		s.faults.set(fault{"GET", "lookIntoFuture=1", "503"}, fault{"GET", "limit=10&", "503"})
		lookUps := s.countLookUps("bob")
		s.start()
		time.Sleep(50 * time.Second)
		s.faults.set()
		time.Sleep(time.Hour)
		if s.once("bob", "Reminder: Stand"); lookUps.Load() != 2 {
			s.t.Errorf("%d look-ups", lookUps.Load())
		}
	})
}

func TestALookUpFromBeforeAPostArrivedIsNotUsedAgain(t *testing.T) {
	trial(t, func(s *stage) {
		s.stop()
		s.slowDown()
		s.start()
		s.faults.set(fault{"POST", "/chat", "lag"})
		s.say("bob", "help")
		s.faults.set()
		time.Sleep(50 * time.Second) // before a duplicate would be deleted
		s.once("bob", "")
	})
}

func TestTheRecoveredRemindersOfARoomShareTheirLookUps(t *testing.T) {
	trial(t, func(s *stage) {
		for i := range 20 {
			s.say("bob", fmt.Sprintf("remind me in 5 minutes to feed cat %c", 'A'+i))
		}
		restore := s.backUp()
		s.say("linh", "help")
		restore()
		time.Sleep(10 * time.Minute)
		s.slowDown()
		lookUps := s.countLookUps("bob")

		s.start()
		time.Sleep(time.Minute)
		if posts := len(s.posts("bob", "Reminder: ")); posts != 20 || lookUps.Load() > 8 {
			s.t.Errorf("%d posts after %d pages of look-ups", posts, lookUps.Load())
		}
	})
}

func TestTheSearchesForDuplicatesInARoomShareTheirLookUps(t *testing.T) {
	trial(t, func(s *stage) {
		s.faults.set(fault{"POST", "/chat", "503"})
		s.say("bob", slices.Repeat([]string{"help"}, 20)...)
		s.faults.set()
		time.Sleep(5 * time.Minute)
		s.stop()
		time.Sleep(time.Hour)
		lookUps := s.count(isLookUp)

		s.start()
		time.Sleep(time.Minute)
		if n := lookUps.Load(); n == 0 || n > 8 {
			s.t.Errorf("%d pages of look-ups", n)
		}
	})
}

// The process that is rolled back is played by one that is cut off, while a copy of it runs.
func TestASnapshotOfTheRunningBotRunsNoCommandAgain(t *testing.T) {
	trial(t, func(s *stage) {
		s.say("bob", "remind me in 3 hours to swim")
		s.faults.set(fault{"GET", "/", "503"}, fault{"PROPFIND", "/", "503"})
		later := &stage{t: s.t, account: s.account, faults: &faults{next: s.server.Transport()}, mail: s.mail, config: s.config}
		later.config.DataDir = s.t.TempDir()
		s.sql("VACUUM INTO '" + later.config.DataDir + "/" + databaseName + "'")
		later.start()
		s.say("bob", "cancel all", "yes", "remind me in 30 minutes to cook")
		time.Sleep(10 * time.Minute)
		later.stop()

		s.silentFor("bob", 5*time.Minute, func() { s.faults.set() })
		time.Sleep(4 * time.Hour)
		s.once("bob", "Reminder: Cook")
		s.never("bob", "Reminder: Swim")
	})
}

func TestARestartOrAPostByHandIsNoRestore(t *testing.T) {
	trial(t, func(s *stage) {
		s.say("bob", "remind me in 3 hours to swim", "list")
		s.say("bob", "remind me in 2 minutes to stand")
		s.faults.set(fault{"GET", "/chat", "503"}) // so that the cursor stays behind the bot's post
		s.say("bob", "cancel 1")
		time.Sleep(5 * time.Minute)
		s.once("bob", "Reminder: Stand")
		s.stop()
		s.faults.set()
		s.server.Say(s.private("bob"), botID, "The server is down at six.")
		s.start()
		time.Sleep(time.Minute)
		s.once("bob", "Cancelled: Mon 1 Mar, 13:00 – Swim")
	})
}

// watched is a transport that shows each request to a test first.
type watched struct {
	next http.RoundTripper
	see  func(*http.Request)
}

func (w watched) RoundTrip(r *http.Request) (*http.Response, error) {
	w.see(r)
	return w.next.RoundTrip(r)
}

// count counts the requests that match, from the next start on.
func (s *stage) count(matches func(*http.Request) bool) *atomic.Int64 {
	var n atomic.Int64
	s.faults.next = watched{s.faults.next, func(r *http.Request) {
		if matches(r) {
			n.Add(1)
		}
	}}
	return &n
}

// slowDown has each request take some time, from the next start on.
func (s *stage) slowDown() {
	s.faults.next = watched{s.faults.next, func(*http.Request) { time.Sleep(10 * time.Millisecond) }}
}

// countLookUps counts those in a user's own chat. In a room that is new to the database, the inbox makes the same request.
func (s *stage) countLookUps(user nextcloud.UserID) *atomic.Int64 {
	room := string(s.private(user))
	return s.count(func(r *http.Request) bool { return isLookUp(r) && strings.HasSuffix(r.URL.Path, room) })
}

func isLookUp(r *http.Request) bool {
	return r.URL.Query().Get("lookIntoFuture") == "0" && r.URL.Query().Get("limit") == "100"
}

func TestAStartListsTheRoomsOnce(t *testing.T) {
	trial(t, func(s *stage) {
		s.say("bob", "remind me in 3 hours to swim")
		s.stop()
		s.say("bob", "list")
		lists := s.count(func(r *http.Request) bool {
			return r.Method == http.MethodGet && strings.HasSuffix(r.URL.Path, "/room")
		})
		s.start()
		time.Sleep(100 * time.Millisecond)
		if s.once("bob", "1. "); lists.Load() != 1 {
			s.t.Errorf("the rooms were listed %d times", lists.Load())
		}
	})
}

// stopBehindOwnPost leaves bob's room to be checked at the next start, and a message of linh's to be answered.
func (s *stage) stopBehindOwnPost() {
	s.say("bob", "remind me in 1 minute to stand")
	s.faults.set(fault{"GET", "/chat/" + string(s.private("bob")), "423"})
	time.Sleep(time.Minute)
	s.stop()
	s.say("linh", "add milk to my tasks")
}

func TestAStartIsHardlyDelayedByARequestThatFails(t *testing.T) {
	trial(t, func(s *stage) {
		s.stopBehindOwnPost()
		s.start()
		time.Sleep(50 * time.Millisecond)
		s.faults.set()
		time.Sleep(500 * time.Millisecond)
		s.once("linh", "Added")
	})
}

func TestAStartWaitsHalfAMinuteForARoomThatCannotBeRead(t *testing.T) {
	trial(t, func(s *stage) {
		s.stopBehindOwnPost()
		s.silentFor("linh", 29*time.Second, s.start)
		time.Sleep(3 * time.Second)
		s.once("linh", "Added")
	})
}

func countInto(n *int) func(mailsink.Message) { return func(mailsink.Message) { *n++ } }
