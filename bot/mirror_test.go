package bot

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tickler/nextcloud"
	"tickler/nextcloud/standin"
)

const (
	switchOn  = "linh> put my reminders in my calendar"
	switchOff = "linh> take my reminders out of my calendar"
	secret    = "linh> remind me on Friday at 9am about the secret"
)

func (s *stage) clientOf(user nextcloud.UserID) *nextcloud.Client {
	client, err := nextcloud.New(s.server.Account(user), s.server.Transport())
	s.must(err)
	return client
}

func (s *stage) calendarsOf(user nextcloud.UserID) []nextcloud.Calendar {
	calendars, err := s.clientOf(user).Calendars(s.t.Context())
	s.must(err)
	return calendars
}

// useCalendar carries out the directions for calendars.
func (s *stage) useCalendar(verb string, args []string) bool {
	ctx := s.t.Context()
	switch verb {
	case "calendars":
		s.show("calendars", s.describeCalendars(nextcloud.UserID(args[0])))
	case "share-calendar":
		client, id := s.clientOf(nextcloud.UserID(args[0])), nextcloud.CalendarID(args[1])
		s.must(client.MakeCalendar(ctx, id, args[1]))
		s.must(client.PutEvent(ctx, id, nextcloud.Event{UID: "own", Title: "An own event", Starts: []time.Time{s.opening.AddDate(0, 0, 1)}}))
		account := s.server.Account(client.Self())
		r, err := http.NewRequestWithContext(ctx, http.MethodPost, account.URL+"/remote.php/dav/calendars/"+account.User+"/"+args[1]+"/",
			strings.NewReader(`<share><set><href>principal:principals/users/`+botID+`</href><read-write/></set></share>`))
		s.must(err)
		r.SetBasicAuth(account.User, account.Password)
		response, err := s.server.Transport().RoundTrip(r)
		s.must(err)
		s.must(response.Body.Close())
		s.begin()
		time.Sleep(time.Minute)
	case "remove-calendar":
		for _, c := range s.calendarsOf(nextcloud.UserID(args[0])) {
			if strings.HasPrefix(c.Name, args[1]) {
				s.must(s.clientOf(nextcloud.UserID(args[0])).EraseCalendar(ctx, c.ID))
			}
		}
	case "use-up-calendars":
		s.begin()
		for i := range 10 {
			s.must(s.clientOf(botID).MakeCalendar(ctx, nextcloud.CalendarID(fmt.Sprint(time.Now().Unix(), "-", i)), "Other"))
		}
	default:
		return false
	}
	return true
}

func (s *stage) describeCalendars(user nextcloud.UserID) string {
	var out strings.Builder
	for _, c := range s.calendarsOf(user) {
		events, err := s.clientOf(user).Events(s.t.Context(), c.ID, "")
		s.must(err)
		var lines []string
		for _, e := range events {
			var starts []string
			for _, start := range e.Starts[:min(len(e.Starts), 3)] {
				starts = append(starts, start.In(s.zone).Format("2 Jan 15:04"))
			}
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("- %s: %s (%d) %s", e.Title, strings.Join(starts, ", "), len(e.Starts), e.Description))+"\n")
		}
		slices.Sort(lines)
		fmt.Fprintf(&out, "\n%s%s\n%s", c.Name, map[bool]string{true: ", read-only"}[c.ReadOnly], strings.Join(lines, ""))
	}
	if out.Len() == 0 {
		return "none"
	}
	return out.String()
}

func (s *stage) countCalendarRequests(methods ...string) *atomic.Int64 {
	return s.count(func(r *http.Request) bool {
		return strings.Contains(r.URL.Path, "/calendars/") && (methods == nil || slices.Contains(methods, r.Method))
	})
}

func (s *stage) wantCount(what string, got *atomic.Int64, want int64) {
	s.t.Helper()
	if n := got.Swap(0); n != want {
		s.t.Errorf("%s: %d requests, want %d", what, n, want)
	}
}

func TestTheCalendarCostsOnlyTheRequestsThatItNeeds(t *testing.T) {
	accountTest(t, func(s *stage) {
		all, writes := s.countCalendarRequests(), s.countCalendarRequests("PUT", "DELETE", "POST", "MKCALENDAR")
		s.follow("! known linh", secret, "linh> remind me every 2 minutes to drink", "! jump 10:10", "! stop", "! delete-database", "! start 10:15")
		s.wantCount("without the setting", all, 0)

		s.follow(switchOn)
		s.wantCount("a calendar, its share and two events", writes, 4)
		all.Store(0)
		s.follow("! wait 10m")
		s.wantCount("while runs pass", all, 0)
		s.follow("linh> move the secret to Saturday at 9am")
		s.wantCount("one change", writes, 1)
		s.follow("! jump 10:35", "! stop", "! delete-database", "! start 10:40")
		s.wantCount("a restart and a new database", writes, 0)

		s.follow(switchOff)
		s.wantCount("stopping", writes, 1)
		all.Store(0)
		s.follow("linh> remind me at 5pm to cook", "! jump 10:50")
		s.wantCount("once stopped", all, 0)
	})
}

func TestTheCalendarKeepsAheadOfTime(t *testing.T) {
	accountTest(t, func(s *stage) {
		s.follow("! known linh", "linh> remind me every minute to drink", switchOn, "! jump 11:29", "! wait 5m")
		s.wantShown(s.follow("! calendars linh"), "- Drink: 1 Mar 11:33, 1 Mar 11:34, 1 Mar 11:35 (300)")
	})
}

// hangingCalendars answers no request for a calendar.
type hangingCalendars struct{ next http.RoundTripper }

func (h hangingCalendars) RoundTrip(r *http.Request) (*http.Response, error) {
	if strings.Contains(r.URL.Path, "/calendars/") {
		time.Sleep(30 * time.Second)
		return nil, http.ErrHandlerTimeout
	}
	return h.next.RoundTrip(r)
}

func TestAFailingCalendarDelaysNoReminder(t *testing.T) {
	for _, fault := range []string{"401", "404", "429", "500", "drop", "hang"} {
		t.Run(fault, func(t *testing.T) {
			accountTest(t, func(s *stage) {
				var late atomic.Bool
				s.server.OnMessage(func(m standin.Message) {
					if strings.Contains(m.Text, "Reminder:") && time.Now().Second() > 1 {
						late.Store(true)
					}
				})
				if fault == "hang" {
					s.faults.next = hangingCalendars{s.faults.next}
				}
				s.follow("! known linh", secret)
				if fault != "hang" {
					s.follow("! fault * /calendars/ " + fault)
				}
				shown := s.follow(switchOn, "linh> remind me every minute to drink", "! wait 4m")
				if n := strings.Count(shown, "Reminder: Drink"); n != 5 && n != 4 || late.Load() {
					t.Errorf("a reminder is missing or late:\n%s", shown)
				}
				if fault != "hang" {
					s.wantShown(s.follow("! heal", "! wait 5m", "! calendars linh"), "- The secret: 5 Mar 09:00")
				}
			})
		})
	}
}

func TestAWriteWithAnUnknownOutcomeLeavesNoDuplicate(t *testing.T) {
	for _, method := range []string{"MKCALENDAR", "POST", "PUT"} {
		t.Run(method, func(t *testing.T) {
			accountTest(t, func(s *stage) {
				shown := s.follow("! known linh", secret, "! fault "+method+" /calendars/ drop", switchOn, "! heal", "! wait 1m", "! calendars linh")
				if strings.Count(shown, "- The secret") != 1 || strings.Count(shown, "I've shared") != 1 || len(s.calendarsOf(botID)) != 1 {
					t.Errorf("the bot has %v, after:\n%s", s.calendarsOf(botID), shown)
				}
			})
		})
	}
}

func TestARejectedEventHoldsUpNoOther(t *testing.T) {
	accountTest(t, func(s *stage) {
		s.follow("! known linh", secret, "linh> remind me at 5pm to cook", "! fault PUT SUMMARY:The 415", switchOn)
		s.wantShown(s.follow("! calendars linh"), "- Cook")
	})
}

func TestACalendarDoesNotReachTheNewHolderOfAnID(t *testing.T) {
	for name, between := range map[string][]string{
		"while the bot runs":  {"! delete-user linh", "! new-user linh"},
		"with a new database": {"! stop", "! delete-user linh", "! new-user linh", "! delete-database", "! start 10:10"},
		"if nothing can go":   {"! fault DELETE /calendars/ 500", "! delete-user linh", "! new-user linh"},
	} {
		t.Run(name, func(t *testing.T) {
			accountTest(t, func(s *stage) {
				s.follow("! known linh", secret, switchOn)
				old := s.calendarsOf(botID)[0].ID
				s.follow(between...)
				s.wantShown(s.follow("linh> my timezone is Tokyo", "! calendars linh"), "calendars: none")
				shown := s.follow("linh> remind me tomorrow at 5pm to cook", switchOn, "! calendars linh", "! heal", "! wait 1m", "! calendars linh")
				s.wantShown(shown, "- Cook")
				s.wantNotShown(shown, "secret")
				if now := s.calendarsOf(botID); len(now) != 1 || now[0].ID == old {
					t.Errorf("the bot has %v, and had %s", now, old)
				}
			})
		})
	}
}

func TestADeletedUsersRemindersAreNotWrittenForTheNewHolder(t *testing.T) {
	accountTest(t, func(s *stage) {
		s.follow("! known linh", secret, "! use-up-calendars", switchOn, "! fault GET /v4/room 503", "! delete-user linh", "! new-user linh")
		s.wantNotShown(s.follow("! share-calendar linh Home", "! heal", "! wait 2m", "! calendars linh"), "secret")
	})
}

func TestADeletedUsersCalendarIsErased(t *testing.T) {
	accountTest(t, func(s *stage) {
		s.follow("! known linh", secret, switchOn, "! delete-user linh", "! jump 10:10")
		s.wantShown(s.follow("! calendars tickler"), "calendars: none")
	})
}

func TestADisabledUsersCalendarWaits(t *testing.T) {
	accountTest(t, func(s *stage) {
		writes := s.countCalendarRequests("PUT", "DELETE")
		s.follow("! known linh", "linh> remind me in 3 minutes to cook", switchOn, "! disable linh")
		writes.Store(0)
		s.follow("! wait 3m")
		s.wantCount("while disabled", writes, 0)
		s.follow("! enable linh", secret)
		s.wantCount("once enabled", writes, 2)
	})
}

func TestForgetClearsEitherKindOfCalendar(t *testing.T) {
	for name, lines := range map[string][]string{"the bot's": {switchOn}, "the user's": {"! use-up-calendars", switchOn, "! share-calendar linh Home"}} {
		t.Run(name, func(t *testing.T) {
			accountTest(t, func(s *stage) {
				s.follow("! known linh", secret)
				s.follow(lines...)
				s.wantShown(s.follow("! calendars linh", "! stop"), "secret")
				out, err := s.forgetLinh()
				s.must(err)
				s.wantShown(out, "out of the calendar")
				s.wantNotShown(s.follow("! calendars linh", "! calendars tickler"), "secret")
				requests := s.countCalendarRequests()
				s.follow("! start 10:10")
				s.wantCount("after forget", requests, 0)
			})
		})
	}
}

func TestARestoredBackupTakesNoEventBack(t *testing.T) {
	accountTest(t, func(s *stage) {
		writes := s.countCalendarRequests("PUT", "DELETE", "MKCALENDAR")
		s.follow("! known linh", "linh> remind me at 5pm to cook", switchOn)
		restore := s.backUp()
		s.follow(secret, "linh> cancel the cook reminder")
		restore()
		writes.Store(0)
		s.follow("! fault GET CRON.md 503", "! start-faulty 10:20", "! wait 1m")
		s.wantCount("after the restore", writes, 0)
	})
}

func TestStoppingIsFinishedByANewDatabase(t *testing.T) {
	accountTest(t, func(s *stage) {
		s.follow("! known linh", secret, switchOn, "! fault DELETE /calendars/ 503", switchOff, "! stop", "! heal", "! delete-database", "! start 10:10")
		s.wantShown(s.follow("! calendars linh"), "calendars: none")
	})
}

func TestTheBotMakesACalendarOnceTheServerAllowsIt(t *testing.T) {
	accountTest(t, func(s *stage) {
		makes := s.countCalendarRequests("MKCALENDAR")
		s.follow("! known linh", secret, "! use-up-calendars", switchOn, "! wait 55m")
		s.wantCount("within the hour", makes, 1)
		s.wantShown(s.follow("! wait 10m", "! calendars linh"), "I've shared the calendar", "- The secret")
	})
}

func TestACalendarThatCannotBeSharedIsNotKept(t *testing.T) {
	accountTest(t, func(s *stage) {
		shown := s.follow("! known linh", secret, "! fault POST /calendars/ 200", switchOn, "! calendars tickler")
		s.wantShown(shown, "share one of yours", "calendars: none")
	})
}
