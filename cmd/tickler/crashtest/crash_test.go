// The race detector would not see into the binary.
//go:build !race

package crashtest

import (
	"context"
	"flag"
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
	reminders = flag.Int("reminders", 120, "how many reminders fall due")
	kills     = flag.Int("kills", 8, "how often the bot is killed at least")
	life      = flag.Duration("life", 2500*time.Millisecond, "about how long the bot lives between kills: a real server needs more")
	userCount = flag.Int("users", 4, "how many users the stand-in has: at most 20, and one for each 350 reminders")
)

const (
	// An unconfirmed post is sent again after 30 s, so a duplicate cannot show before.
	shortestDrain = 33 * time.Second
	// The audit is repeated until it has found no less for this long, however long the bot's queue is.
	longestStall = 2 * time.Minute
)

func TestCrash(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a minute")
	}
	random := func(stream int) *rand.Rand { return rand.New(rand.NewPCG(*seed, uint64(stream))) }
	server := openServer(t, *userCount)
	proxy := startProxy(t, server.bot.URL, random(0))
	data := filepath.Join(t.ArtifactDir(), "data")
	bot := installBot(t, server, proxy.url, data)
	bot.Start()
	killer := &killer{t: t, bot: bot, proxy: proxy, random: random(1), life: *life, kills: tally{}, data: data, backup: t.TempDir()}
	users := make([]*user, len(server.users))
	for i, account := range server.users {
		users[i] = meet(t, server, account, proxy.witness, &killer.lives, random(2+i))
	}
	for _, u := range users {
		u.awaitFolder()
	}
	var active sync.WaitGroup
	for _, u := range users {
		active.Go(func() { u.raceWrite(&proxy.races, server) })
	}
	active.Wait()

	proxy.storm()
	busy, rest := context.WithCancel(t.Context())
	for _, u := range users {
		active.Go(func() { u.act((*reminders+len(users)-1)/len(users), killer.span(*kills)) })
	}
	go func() { active.Wait(); rest() }()
	for busy.Err() == nil || killer.kills.sum() < *kills {
		killer.endLife()
	}
	proxy.calm()
	postedInStorm := proxy.witness.count(posting)
	bot.Start()

	calmed := time.Now()
	time.Sleep(shortestDrain)
	result := audit(users, proxy.witness)
	for fewest, progressAt := len(result.wrongs), time.Now(); fewest > 0 && time.Since(progressAt) < longestStall; {
		for _, u := range users { // after a save by hand, delivered entries go with the next chat change
			u.say("my timezone is UTC")
		}
		time.Sleep(5 * time.Second)
		if result = audit(users, proxy.witness); len(result.wrongs) < fewest {
			fewest, progressAt = len(result.wrongs), time.Now()
		}
	}
	t.Logf("seed %d, %d users, %d reminders sent before the faults ended, drained in %s\nasked for: %s\n%d kills: %s\n%d restores\n%d faults: %s\naudit: %s",
		*seed, len(users), postedInStorm, time.Since(calmed).Round(time.Second), result.asked,
		killer.kills.sum(), killer.kills, killer.restores, proxy.faults().sum(), proxy.faults(), result.counts())
	for _, w := range result.wrongs[:min(len(result.wrongs), 20)] {
		t.Errorf("%s: %s", w.kind, w.detail)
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
