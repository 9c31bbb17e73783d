package crashtest

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"tickler/nextcloud"
	"tickler/nextcloud/standin"
)

// server is a Nextcloud, real or not, with its accounts.
type server struct {
	bot   nextcloud.Account
	users []nextcloud.Account
	// botDir is new for each run, so that runs on a real server do not meet.
	botDir string
}

func openServer(t *testing.T, users int) server {
	s := server{botDir: "crash-" + strings.ToLower(rand.Text()[:8])}
	if logins := os.Getenv("TICKLER_TEST_USERS"); logins != "" {
		s.bot = realAccount(os.Getenv("TICKLER_TEST_BOT"))
		bot := signIn(t, s.bot)
		for login := range strings.SplitSeq(logins, ",") {
			account := realAccount(login)
			s.users = append(s.users, account)
			t.Cleanup(func() {
				if !t.Failed() {
					check(t, bot.DeleteFile(context.WithoutCancel(t.Context()), "Users/"+account.User+"/"+s.botDir))
				}
			})
		}
		return s
	}

	fake := standin.New(standin.Options{})
	listening := httptest.NewServer(fake)
	t.Cleanup(listening.Close)
	add := func(id string) nextcloud.Account {
		account := fake.AddUser(standin.User{ID: nextcloud.UserID(id)})
		account.URL = listening.URL
		return account
	}
	s.bot = add("tickler")
	for i := range users {
		s.users = append(s.users, add(fmt.Sprint("user", i)))
	}
	return s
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
