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
		return "just after " + string(m.step)
	}
	return "just before " + string(m.step)
}

func allMoments() []moment {
	moments := []moment{{}, {}}
	for _, s := range steps {
		moments = append(moments, moment{s, false}, moment{s, true})
	}
	return moments
}

// killer kills the bot again and again, and now and then restores a backup.
type killer struct {
	t       *testing.T
	bot     *child.Daemon
	proxy   *proxy
	random  *rand.Rand
	life    time.Duration // about how long the bot lives
	moments deck[moment]
	kills   tally
	count   atomic.Int64 // the sum of kills, for others to read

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
	if k.random.IntN(4) > 0 { // the other lives may end during the start
		k.awaitWork()
	}
	time.Sleep(time.Duration(k.random.Int64N(int64(k.life))))
	at := k.moments.deal(k.random)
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
	switch k.count.Add(1) % restoreEvery {
	case backUpAt:
		k.copyFolder(k.data, k.backup)
	case restoreAt:
		k.copyFolder(k.backup, k.data)
		k.restores++
		k.proxy.witness.restoring.Store(true)
	}
}

// awaitWork waits for the bot's next confirmation or reminder, so that a slow machine too kills it at work.
func (k *killer) awaitWork() {
	work := func() int { return k.proxy.witness.count(confirming) + k.proxy.witness.count(posting) }
	for before, began := work(), time.Now(); work() == before && time.Since(began) < 4*k.life; {
		time.Sleep(50 * time.Millisecond)
	}
}

func (k *killer) copyFolder(from, to string) {
	check(k.t, os.RemoveAll(to))
	check(k.t, os.CopyFS(to, os.DirFS(from)))
}
