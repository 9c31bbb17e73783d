package bot

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"tickler/nextcloud"
	"tickler/nextcloud/standin"
)

func TestOneOwnersBacklogDelaysNobodyElse(t *testing.T) {
	const backlog, probes = 500, 10
	var mu sync.Mutex
	var slowest time.Duration
	var posted int
	trial(t, func(s *stage) {
		time.Sleep(2 * time.Minute)
		mu.Lock()
		defer mu.Unlock()
		if posted != probes || slowest > time.Second {
			s.t.Errorf("%d of %d reminders came, the slowest after %v", posted, probes, slowest)
		}
	}, func(s *stage) {
		due := s.opening.Add(time.Minute)
		var rooms []nextcloud.RoomToken
		for range 4 {
			rooms = append(rooms, s.server.Group("Team", "bob", "linh", botID))
		}
		save := func(user nextcloud.UserID, count int, lines func(int) string) {
			file := "```toml\ntimezone = 'Asia/Ho_Chi_Minh'\n"
			for i := range count {
				file += fmt.Sprintf("[[jobs]]\nname = 'reminder-n%d'\ncron = '1 10 * * *'\n%s\n", i, lines(i))
			}
			s.must(s.server.WriteFile(botID, s.path(user, "CRON.md"), []byte(file+"```\n")))
		}
		save("bob", backlog, func(i int) string { return fmt.Sprintf("prompt = 'Backlog'\nroom = '%s'", rooms[i%4]) })
		// Every other one is for a room of the backlog.
		save("linh", probes, func(i int) string {
			return fmt.Sprintf("prompt = 'Probe %d'\nsecond = %[1]d\nroom = '%s'", i, []nextcloud.RoomToken{rooms[0], ""}[i%2])
		})
		s.server.OnMessage(func(m standin.Message) {
			var second int
			_, rest, _ := strings.Cut(m.Text, "Reminder: Probe")
			if _, err := fmt.Sscan(rest, &second); err == nil {
				mu.Lock()
				defer mu.Unlock()
				posted, slowest = posted+1, max(slowest, time.Since(due.Add(time.Duration(second)*time.Second)))
			}
		})
		s.faults.next = roundTripper(func(r *http.Request) (*http.Response, error) {
			time.Sleep(100 * time.Millisecond)
			return s.server.Transport().RoundTrip(r)
		})
	})
}

// An escalation has the owner's room read before it is posted, in case they have said "done".
func TestAnEscalationThatWaitsForARoomDelaysNoReminder(t *testing.T) {
	trial(t, func(s *stage) {
		s.server.Group("Home", "linh", "bob", botID)
		s.say("bob", "remind me in 5 minutes to swim")
		s.say("linh", "my timezone is Asia/Ho_Chi_Minh", "remind me in 1 minute to lock up. If I haven't said done within 1 minute, tell @bob")
		s.faults.set(fault{"POST", string(s.private("bob")), "423"})
		time.Sleep(3 * time.Minute)
		s.faults.set(fault{"GET", "/chat/" + string(s.private("linh")), "500"})
		time.Sleep(3 * time.Minute)
		s.onTime("bob", "Reminder: Swim", 5*time.Minute)

		s.faults.set()
		time.Sleep(2 * time.Minute)
		s.once("bob", `I've had no "done"`)
	})
}
