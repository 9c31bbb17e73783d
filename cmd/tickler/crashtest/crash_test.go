// The race detector would not see into the binary.
//go:build !race

package crashtest

import (
	"context"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	_ "tickler/bot/daemon" // so that a change to the bot voids a cached result
	"tickler/cmd/tickler/internal/child"
)

var (
	seed      = flag.Uint64("seed", 1, "seed of the faults, the kills and what the users do")
	reminders = flag.Int("reminders", 36, "how many reminders fall due")
	kills     = flag.Int("kills", 8, "how often the bot is killed at least")
	life      = flag.Duration("life", time.Second, "about how long the bot lives between kills: a real server needs more")
	userCount = flag.Int("users", 4, "how many users the stand-in has: at most 20, and one for each 320 reminders")
	patience  = flag.Duration("patience", 3*time.Minute, "how long the audit is repeated without finding fewer failures")
)

// resendAfter is a little over the 30 s after which the bot sends an unconfirmed post again. No duplicate can show before.
const resendAfter = 32 * time.Second

func TestCrash(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes about a minute")
	}
	random := func(stream int) *rand.Rand { return rand.New(rand.NewPCG(*seed, uint64(stream))) }
	server := openServer(t, *userCount)
	proxy := startProxy(t, server.bot.URL, random(0))
	data := filepath.Join(t.ArtifactDir(), "data")
	bot := installBot(t, server, proxy.url, data)
	bot.Start()
	killer := &killer{
		t: t, bot: bot, proxy: proxy, random: random(1), life: *life, moments: deck[moment]{cards: allMoments()},
		kills: tally{}, data: data, backup: t.TempDir(),
	}
	users := make([]*user, len(server.users))
	for i := range users {
		users[i] = meet(t, server, i, proxy.witness, &killer.count)
	}
	for _, u := range users {
		u.awaitFile()
	}

	began := time.Now()
	proxy.storm()
	var active sync.WaitGroup
	busy, rest := context.WithCancel(t.Context())
	for i, u := range users {
		active.Go(func() { u.act((*reminders+len(users)-1)/len(users), killer.span(*kills), random(2+i)) })
	}
	go func() { active.Wait(); rest() }()
	for busy.Err() == nil || killer.kills.sum() < *kills {
		killer.endLife()
	}
	proxy.calm()
	calmed, postedInStorm := time.Now(), proxy.witness.count(posting)
	bot.Start()

	for _, u := range users {
		proxy.races.start(u)
	}
	time.Sleep(time.Until(calmed.Add(resendAfter)))
	result := auditUntilSettled(users, proxy.witness)
	t.Logf("Seed %d, %d users. The faults lasted %s, in which %d reminders were sent. The last audit came %s later.\n"+
		"Asked for:\n%sPosts that came:\n%sAllowed to be missing:\n%s%d kills, and %d restores of a backup:\n%s%d failed or slow requests:\n%s"+
		"%d saves came between a read and a write, and left the ETag as it was.\nFailures:\n%s",
		*seed, len(users), calmed.Sub(began).Round(time.Second), postedInStorm, time.Since(calmed).Round(time.Second),
		result.asked, result.came, result.excused, killer.kills.sum(), killer.restores, killer.kills, proxy.faults().sum(), proxy.faults(),
		proxy.races.hidden.Load(), result.failures)
	for _, detail := range result.details[:min(len(result.details), 40)] {
		t.Error(detail)
	}
}

// auditUntilSettled gives the bot as long as it makes progress, so that a busy machine fails no run.
func auditUntilSettled(users []*user, w *witness) *findings {
	for fewest, progressAt, pause := math.MaxInt, time.Now(), time.Second; ; pause = min(2*pause, 8*time.Second) {
		for _, u := range users { // after a save by hand, delivered entries go with the next chat change
			u.say(confirmZone)
		}
		time.Sleep(time.Second + pause)
		result := audit(users, w)
		if n := result.failures.sum(); n == 0 || n >= fewest && time.Since(progressAt) > *patience {
			return result
		} else if n < fewest {
			fewest, progressAt = n, time.Now()
		}
	}
}

// installBot keeps the log and the data folder among the test's artifacts: see go test -artifacts.
func installBot(t *testing.T, s server, address, data string) *child.Daemon {
	account, kept := s.bot, t.ArtifactDir()
	account.URL = address
	bot := child.New(t, child.Build(t), account, "TICKLER_BOT_DIR="+s.botDir, "TICKLER_DATA_DIR="+data)
	t.Cleanup(func() { check(t, os.WriteFile(filepath.Join(kept, "bot.log"), []byte(bot.Log()), 0o600)) })
	return bot
}
