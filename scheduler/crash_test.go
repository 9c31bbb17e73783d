package scheduler

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestAKillDuringAnEditLosesAndRepeatsNothing(t *testing.T) {
	for _, step := range []string{"read", "put", "after put", "edited"} {
		t.Run(step, func(t *testing.T) {
			running(t, job("moved", "30 10 * * *")+job("cancelled", "2 10 * * *"), func(w *world) {
				w.wait(tick)
				w.hang(step)
				w.edit(add("tea", time.Minute-tick), w.move("moved", 3*time.Minute-tick), w.cancel("cancelled"))
				w.kill()
				w.leap(monday.Add(time.Hour))
				w.wantReports()
				slices.Sort(w.heard)
				w.want("moved Mar 1 10:03 late 57m0s", "saved", "tea Mar 1 10:01 late 59m0s")
				w.wantFile(block(""))
			})
		})
	}
}

func TestAnEditThatComesAgainAfterItsJobHasGone(t *testing.T) {
	running(t, "", func(w *world) {
		w.fail(errDown, "edited")
		w.edit(add("tea", time.Minute))
		w.wait(2 * time.Minute)
		w.kill()
		w.leap(monday.Add(7 * day))
		w.wantReports()
		w.want("tea Mar 1 10:01", "saved")
		w.wantFile(block(""))
	})
}

func TestAHandEditAfterAKilledWriteStands(t *testing.T) {
	running(t, "", func(w *world) {
		w.hang("after put")
		w.edit(add("tea", time.Hour))
		w.kill()
		w.replace("Reminder: tea", "Reminder: coffee")
		w.leap(monday.Add(2 * time.Hour))
		w.wait(time.Minute)
		slices.Sort(w.heard)
		w.want("coffee Mar 1 11:00 late 1h0m0s", "saved")
	})
}

func TestAKillAfterDueRepeatsThatVeryFiring(t *testing.T) {
	running(t, job("j", "*/10 * * * *"), func(w *world) {
		w.hang("after due")
		w.wait(10 * time.Minute)
		w.kill()
		w.leap(monday.Add(35 * time.Minute))
		w.want("j Mar 1 10:10", "j Mar 1 10:30 late 5m0s missed 1")
	})
}

func TestAKillBeforeOrDuringTheRemoval(t *testing.T) {
	for _, step := range []string{"put", "after put"} {
		t.Run(step, func(t *testing.T) {
			running(t, job("j", "1 10 1 3 *", once), func(w *world) {
				w.hang(step)
				w.wait(editingTime)
				w.kill()
				w.leap(monday.Add(time.Hour))
				w.wantReports()
				w.equal("batches", 1, w.count("due"))
				w.wantFile(block(""))
			})
		})
	}
}

func TestAReportSurvivesAKill(t *testing.T) {
	running(t, "", func(w *world) {
		w.save(job("a", "0 9 * * *"))
		w.wait(2 * time.Second)
		w.kill()
		w.hang("changed")
		w.start()
		first := w.wantReports("+a")
		w.kill()
		w.start()
		w.equal("key", first.Key, w.wantReports("+a").Key)
		w.kill()
		w.start()
		w.wantReports()
	})
}

func TestAFullDiskDelaysButLosesNothing(t *testing.T) {
	running(t, job("j", "1 10 1 3 *", once), func(w *world) {
		w.wait(tick)
		w.freeze(true)
		w.edit(add("tea", time.Hour))
		w.wait(5 * time.Minute)
		w.want()
		w.freeze(false)
		w.wait(time.Minute)
		w.equal("firings and waiting edits", []int{1, 0}, []int{len(w.firings), len(w.unsaved)})
		w.wantJobs("tea")
	})
}

// Chat adds, moves and cancels, and a user types, while any step may fail and
// the process may die at any step.
func TestRandomFaultsAndKills(t *testing.T) {
	for seed := range uint64(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			running(t, "", func(w *world) {
				w.wait(tick)
				want, typed := churn(w, rand.New(rand.NewPCG(seed, 1)))
				got := map[string]time.Time{}
				for _, f := range w.firings {
					if _, twice := got[f.Job.Text]; twice {
						w.t.Errorf("%s fired twice", f.Job.Text)
					}
					got[f.Job.Text] = f.At
				}
				w.equal("firings", want, got)
				w.equal("waiting edits", 0, len(w.unsaved))
				w.wantFile(block(""))
				for _, report := range w.reports {
					for _, e := range report.Added {
						delete(typed, e.Job.Text)
					}
					if summary := summarize(report); strings.ContainsAny(summary, "c~-!") {
						w.t.Errorf("a report of what nobody typed: %s", summary)
					}
				}
				w.equal("unreported", map[string]bool{}, typed)
			})
		})
	}
}

// churn returns when each job that is left should have fired, and which were typed by hand.
func churn(w *world, random *rand.Rand) (want map[string]time.Time, typed map[string]bool) {
	want, typed = map[string]time.Time{}, map[string]bool{}
	var dice sync.Mutex
	roll := func(n int) int {
		dice.Lock()
		defer dice.Unlock()
		return random.IntN(n)
	}
	dead := false
	faults := func(context.Context, string, Owner) error {
		if roll(20) == 0 {
			w.freeze(true)
			w.set(func() { dead = true })
		}
		if locked(w, func() bool { return dead }) || roll(6) == 0 {
			return errDown
		}
		return nil
	}
	for i := range 100 {
		w.on(faults)
		in := time.Duration(10+roll(100)) * time.Second
		pending := slices.DeleteFunc(w.Jobs(linh), func(e Entry) bool { return !e.Next.After(time.Now()) || typed[e.Job.Text] })
		switch choice := roll(5); {
		case choice == 0:
			name, at := fmt.Sprint("h", i), time.Now().Add(30*time.Minute).Truncate(time.Minute)
			w.replace("```toml\n", "```toml\n"+job(name, at.In(saigon).Format("4 15 2 1 *"), once))
			want[name], typed[name] = at, true
		case choice < 3 || len(pending) == 0:
			want[fmt.Sprint("c", i)] = time.Now().Add(in)
			w.edit(add(fmt.Sprint("c", i), in))
		case choice == 3:
			want[pending[0].Job.Text] = time.Now().Add(in)
			w.edit(w.move(pending[0].Job.Text, in))
		default:
			delete(want, pending[0].Job.Text)
			w.edit(w.cancel(pending[0].Job.Text))
		}
		w.wait(time.Duration(roll(10)) * time.Second)
		if locked(w, func() bool { return dead }) {
			w.kill()
			dead = false
			w.on(faults)
			w.leap(time.Now().Add(time.Duration(roll(60)) * time.Second))
		}
	}
	w.kill()
	w.start()
	w.wait(35 * time.Minute)
	return want, typed
}
