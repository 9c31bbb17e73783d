package crashtest

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"testing"

	"tickler/nextcloud"
	"tickler/nextcloud/standin"
)

// server is a Nextcloud, real or not, with its accounts. All of them are in one group room, so they may remind each other.
type server struct {
	bot   nextcloud.Account
	users []nextcloud.Account
	// botDir is new for each run, so that runs on a real server do not meet.
	botDir      string
	editMessage func(author nextcloud.Account, room nextcloud.RoomToken, id nextcloud.MessageID, text string) error
}

func (s server) botID() nextcloud.UserID { return nextcloud.UserID(s.bot.User) }

func openServer(t *testing.T, users int) server {
	s := server{botDir: "crash-" + strings.ToLower(rand.Text()[:8])}
	if logins := os.Getenv("TICKLER_TEST_USERS"); logins != "" {
		s.useReal(t, strings.Split(logins, ","))
	} else {
		s.useStandIn(t, users)
	}
	if len(s.users) < 2 {
		t.Fatal("a run needs two users or more")
	}
	return s
}

func (s *server) useStandIn(t *testing.T, users int) {
	fake := standin.New(standin.Options{})
	listening := httptest.NewServer(fake)
	t.Cleanup(listening.Close)
	add := func(id string) nextcloud.Account {
		account := fake.AddUser(standin.User{ID: nextcloud.UserID(id)})
		account.URL = listening.URL
		return account
	}
	s.bot = add("tickler")
	group := fake.Group("Crash test", s.botID())
	for i := range users {
		s.users = append(s.users, add(fmt.Sprint("user", i)))
		fake.AddMember(group, nextcloud.UserID(s.users[i].User))
	}
	s.editMessage = func(author nextcloud.Account, room nextcloud.RoomToken, id nextcloud.MessageID, text string) error {
		fake.Edit(room, id, nextcloud.UserID(author.User), text)
		return nil
	}
}

func (s *server) useReal(t *testing.T, logins []string) {
	ctx, transport := context.WithoutCancel(t.Context()), nextcloud.NewTransport() // for the clean-ups too
	// askTalk makes a request that the bot never does, and so its client has no call for.
	askTalk := func(as nextcloud.Account, method, path string, form url.Values) ([]byte, error) {
		r, err := http.NewRequestWithContext(ctx, method, as.URL+"/ocs/v2.php/apps/spreed/api/"+path, strings.NewReader(form.Encode()))
		if err != nil {
			return nil, err
		}
		r.Header = http.Header{"Ocs-Apirequest": {"true"}, "Accept": {"application/json"}, "Content-Type": {"application/x-www-form-urlencoded"}}
		r.SetBasicAuth(as.User, as.Password)
		a, err := roundTrip(transport, r)
		if err == nil && a.status/100 != 2 {
			err = fmt.Errorf("%s %s: HTTP %d", method, path, a.status)
		}
		return a.body, err
	}
	s.editMessage = func(author nextcloud.Account, room nextcloud.RoomToken, id nextcloud.MessageID, text string) error {
		_, err := askTalk(author, http.MethodPut, fmt.Sprintf("v1/chat/%s/%d", room, id), url.Values{"message": {text}})
		return err
	}

	s.bot = realAccount(os.Getenv("TICKLER_TEST_BOT"))
	bot := signIn(t, s.bot)
	eraseCalendars(t, bot)
	var group struct {
		OCS struct{ Data struct{ Token string } }
	}
	body, err := askTalk(s.bot, http.MethodPost, "v4/room", url.Values{"roomType": {"2"}, "roomName": {"Crash test"}})
	if !check(t, err) || !check(t, json.Unmarshal(body, &group)) {
		t.FailNow()
	}
	room := "v4/room/" + group.OCS.Data.Token
	t.Cleanup(func() { _, err := askTalk(s.bot, http.MethodDelete, room, nil); check(t, err) })
	for _, login := range logins {
		account := realAccount(login)
		s.users = append(s.users, account)
		_, err := askTalk(s.bot, http.MethodPost, room+"/participants", url.Values{"newParticipant": {account.User}})
		check(t, err)
		t.Cleanup(func() {
			if !t.Failed() {
				check(t, bot.DeleteFile(ctx, "Users/"+account.User+"/"+s.botDir))
			}
		})
	}
}

// eraseCalendars removes those of earlier runs.
func eraseCalendars(t *testing.T, bot *nextcloud.Client) {
	calendars, err := bot.Calendars(t.Context())
	check(t, err)
	for _, c := range calendars {
		if strings.HasPrefix(string(c.ID), "tickler-") {
			check(t, bot.EraseCalendar(t.Context(), c.ID))
		}
	}
}

func realAccount(login string) nextcloud.Account {
	id, password, _ := strings.Cut(login, ":")
	return nextcloud.Account{URL: os.Getenv("TICKLER_TEST_URL"), User: id, Password: password}
}

func signIn(t *testing.T, account nextcloud.Account) *nextcloud.Client {
	client, err := nextcloud.New(account, nil)
	if err == nil {
		_, err = client.SignIn(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return client
}

// check may be called from any goroutine.
func check(t *testing.T, err error) bool {
	t.Helper()
	if err != nil {
		t.Error(err)
	}
	return err == nil
}
