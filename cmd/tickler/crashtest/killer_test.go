package crashtest

import (
	"math/rand/v2"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"tickler/cmd/tickler/internal/child"
)

// Now and then the bot lives through its own time-outs and retries.
const longLife, longLifeEvery = 45 * time.Second, 50

// Of each so many kills, one is followed by a backup of the data folder, and a later one by its restore.
const restoreEvery, backUpAt, restoreAt = 10, 5, 7

// isRolledBack reports whether the life after so many kills is one that a restore takes back, or the first after it.
func isRolledBack(kills int64) bool {
	return kills%restoreEvery >= backUpAt && kills%restoreEvery <= restoreAt
}

// moment is when to kill: before or after the server has acted on a step. The zero moment is any.
type moment struct {
	step  step
	after bool
}

func (m moment) String() string {
	switch {
	case m.step == noStep:
		return "at any moment"
	case m.after:
		return "after a " + string(m.step)
	}
	return "before a " + string(m.step)
}

// killer deals the moments from a shuffled deck, so that each has its turn.
type killer struct {
	t      *testing.T
	bot    *child.Daemon
	proxy  *proxy
	random *rand.Rand
	life   time.Duration // about how long the bot lives
	deck   []moment
	kills  tally
	lives  atomic.Int64 // the sum of kills, for others to read

	data, backup string // the data folder, and its copy
	restores     int
}

// span is about how long so many kills take.
func (k *killer) span(kills int) time.Duration {
	return time.Duration(kills)*k.life + time.Duration(kills/longLifeEvery)*longLife
}

// endLife lets the bot live for a while, starting it if need be, and kills it.
func (k *killer) endLife() {
	if k.kills.sum() > 0 {
		k.bot.Start()
	}
	if k.kills.sum()%longLifeEvery == longLifeEvery/2 {
		time.Sleep(longLife)
	}
	time.Sleep(time.Duration(k.random.Int64N(int64(k.life * 3 / 2))))
	at := k.draw()
	if at.step != noStep {
		if release, sprung := k.proxy.ambush(at, k.life); sprung {
			defer release()
		} else {
			at = moment{}
		}
	}
	select {
	case <-k.bot.Exited():
		log := k.bot.Log()
		k.t.Errorf("the bot ended by itself:\n%s", log[max(0, len(log)-2000):])
	default:
		k.bot.Kill()
	}
	k.kills[at.String()]++
	k.proxy.witness.events.Printf("kill %d, %s", k.kills.sum(), at)
	switch k.lives.Add(1) % restoreEvery {
	case backUpAt:
		k.copyFolder(k.data, k.backup)
	case restoreAt:
		k.copyFolder(k.backup, k.data)
		k.restores++
	}
}

func (k *killer) copyFolder(from, to string) {
	check(k.t, os.RemoveAll(to))
	check(k.t, os.CopyFS(to, os.DirFS(from)))
}

func (k *killer) draw() (next moment) {
	if len(k.deck) == 0 {
		k.deck = make([]moment, 2)
		for _, s := range steps {
			k.deck = append(k.deck, moment{s, false}, moment{s, true})
		}
		k.random.Shuffle(len(k.deck), func(i, j int) { k.deck[i], k.deck[j] = k.deck[j], k.deck[i] })
	}
	next, k.deck = k.deck[0], k.deck[1:]
	return next
}
