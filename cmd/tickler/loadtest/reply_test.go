package loadtest

import (
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"tickler/cmd/tickler/internal/child"
	"tickler/nextcloud"
)

// BenchmarkReply times the confirmation of a new reminder on the real server of
// TICKLER_TEST_URL, _BOT and _USER (see nextcloud/contract_test.go). It leaves
// its messages in the room of the two accounts.
func BenchmarkReply(b *testing.B) {
	const rounds = 9
	address := os.Getenv("TICKLER_TEST_URL")
	if address == "" {
		b.Skip("TICKLER_TEST_URL names no server")
	}
	target, err := url.Parse(address)
	check(b, err)
	f := newFront(b, &httputil.ReverseProxy{
		Rewrite:  func(r *httputil.ProxyRequest) { r.SetURL(target) },
		ErrorLog: log.New(io.Discard, "", 0), // a daemon that stops hangs up
	})
	account := accountOf("TICKLER_TEST_BOT", f.url)
	// A folder of its own keeps the run apart from any reminders that the user has.
	folder := fmt.Sprint("loadtest-", time.Now().Unix())
	bot, user := signIn(b, accountOf("TICKLER_TEST_BOT", address)), signIn(b, accountOf("TICKLER_TEST_USER", address))
	d := newDaemon(b, child.Build(b), account, "TICKLER_BOT_DIR="+folder, "TICKLER_USERS="+string(user.Self()))
	room, err := user.OpenOneToOne(b.Context(), bot.Self())
	check(b, err)

	// ask waits for as long as typing takes, and then to a random phase of the bot's polls.
	asked := 0
	ask := func() time.Duration {
		time.Sleep(3*time.Second + rand.N(2*time.Second))
		asked++
		title := fmt.Sprint("cat number ", asked)
		sent := time.Now()
		_, err := user.Post(b.Context(), room.Token, nextcloud.Post{Text: "remind me in 3 hours to feed " + title})
		check(b, err)
		return f.await(b, 1, sent, saying(title))[0].answered.Sub(sent)
	}

	restart := func() {
		d.Stop()
		started := time.Now()
		d.Start()
		f.await(b, 1, started, func(r request) bool { return strings.HasSuffix(r.path, "/room") })
	}

	restart()
	newUser := ask()
	defer func() { check(b, bot.DeleteFile(b.Context(), "Users/"+string(user.Self())+"/"+folder)) }()
	time.Sleep(3 * time.Second)
	var first, followUp []time.Duration
	for range rounds {
		restart() // a new process is idle at once
		first, followUp = append(first, ask()), append(followUp, ask())
	}
	d.Stop()
	figures{
		"new-user-s":  newUser.Seconds(),
		"first-p50-s": quantile(first, 0.5).Seconds(), "first-max-s": quantile(first, 1).Seconds(),
		"follow-up-p50-s": quantile(followUp, 0.5).Seconds(), "follow-up-max-s": quantile(followUp, 1).Seconds(),
	}.report(b)
}

func accountOf(variable, address string) nextcloud.Account {
	id, password, _ := strings.Cut(os.Getenv(variable), ":")
	return nextcloud.Account{URL: address, User: id, Password: password}
}
