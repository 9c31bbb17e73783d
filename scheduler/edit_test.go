package scheduler

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"tickler/scheduler/internal/cronfile"
	"tickler/scheduler/rule"
)

const waits = "waits: the server is down"

func TestTheFirstEditCreatesTheFile(t *testing.T) {
	run(t, func(w *world) {
		w.start()
		w.must(w.Load(w.t.Context(), linh))
		w.must(w.Load(w.t.Context(), linh))
		w.equal("reads", 1, w.count("read"))
		w.wantReports()
		w.edit()
		w.wantFile(string(cronfile.New("")))

		own := add("tea", time.Minute)
		own.New.Addressees = []string{string(linh)}
		w.submit(Edit{Changes: []Change{own}, Settings: Settings{Zone: "Europe/Berlin"}})
		w.equal("settings", Settings{Zone: "Europe/Berlin"}, w.Settings(linh))
		w.wait(2 * time.Minute)
		w.want("saved", "saved", "tea Mar 1 10:01")
		w.wantReports()
		w.equal("guesses", 0, w.count("guess"))
	})
}

func TestAnEditKeepsEveryOtherByte(t *testing.T) {
	before := "Prose\r\n\r\n```toml\r\n# a comment\r\n[[jobs]]\r\nname = \"no-cron\"\r\nprompt = \"x\"\r\n```\r\nMore"
	run(t, func(w *world) {
		w.saveRaw(before)
		w.start()
		w.edit(add("tea", time.Minute))
		w.wantInFile(before[strings.Index(before, "#"):strings.LastIndex(before, "```")], "reminder-tea")
		w.wait(editingTime)
		w.wantFile(before)
	})
}

func TestAnAddedJobFiresOnlyOnceSaved(t *testing.T) {
	running(t, "", func(w *world) {
		w.fail(errDown, "put")
		w.edit(add("a", time.Minute))
		w.submit(Edit{Changes: []Change{add("b", time.Hour)}, Settings: Settings{Language: "vi"}})
		w.edit(w.move("b", 2*time.Hour))
		w.wait(editingTime)
		w.want(waits, waits, waits)
		w.equal("unsaved", true, w.entry("b").Unsaved)
		w.wantNext("b", "2027-03-01 12:00 +07")
		w.equal("language", "vi", w.Settings(linh).Language)

		w.on(nil)
		w.wait(quickRetry.Max)
		w.equal("one write for the edits and one for the removal", 2, w.count("after put"))
		w.equal("heard", []int{4, 1, 0}, []int{len(w.heard), len(w.firings), len(w.unsaved)})
		w.equal("due", monday.Add(time.Minute), w.firings[0].At)
		w.wantReports()
	})
}

func TestAJobIsBlockedWhileItsEditWaits(t *testing.T) {
	skip := func(day int) func(*Job) {
		return func(j *Job) { j.Schedule.Skip = []rule.Date{{Year: 2027, Month: 3, Day: day}} }
	}
	for name, c := range map[string]struct {
		change func(*world) Change
		held   bool
	}{
		"cancel":     {func(w *world) Change { return w.cancel("j") }, true},
		"move":       {func(w *world) Change { return w.move("j", time.Hour) }, true},
		"pause":      {func(w *world) Change { return w.alter("j", func(j *Job) { j.Disabled = true }) }, true},
		"skip today": {func(w *world) Change { return w.alter("j", skip(1)) }, true},
		"skip later": {func(w *world) Change { return w.alter("j", skip(5)) }, false},
		"rename":     {func(w *world) Change { return w.alter("j", func(j *Job) { j.Text = "new" }) }, false},
	} {
		t.Run(name, func(t *testing.T) {
			running(t, job("j", "5 10 * * *"), func(w *world) {
				w.fail(errDown, "put")
				w.edit(c.change(w))
				w.wait(10 * time.Minute)
				w.on(nil)
				w.wait(time.Minute)
				if c.held {
					w.want(waits, "saved")
				} else {
					w.want(waits, "j Mar 1 10:05", "saved")
				}
			})
		})
	}
}

func TestABlockedJobFiresLateOnceItsEditIsGivenUp(t *testing.T) {
	running(t, job("j", "5 10 1 3 *", once), func(w *world) {
		w.fail(errDown, "put")
		w.edit(w.cancel("j"))
		w.leap(monday.Add(editTimeout - time.Minute))
		w.wait(59 * time.Second)
		w.want(waits, waits)
		w.wait(quickRetry.Max)
		w.equal("firings and waiting edits", []int{1, 0}, []int{len(w.firings), len(w.unsaved)})
	})
}

func TestEditsThatCannotBeMade(t *testing.T) {
	running(t, job("a", "0 9 * * *")+job("b", "0 8 * * *"), func(w *world) {
		gone, cancel := w.move("a", time.Hour), w.cancel("a")
		w.save(job("b", "0 8 * * *"))
		w.edit(w.cancel("b"), gone)
		w.want("failed: " + ErrGone.Error())
		w.wantJobs("b")
		w.edit(cancel)
		w.want("saved")

		long := add("long", time.Hour)
		long.New.Text = strings.Repeat("x", MaxText+1)
		w.edit(long)
		w.want(fmt.Sprintf("failed: %v: %v", ErrRefused, long.New.Validate()))

		w.fail(fmt.Errorf("%w: no access", ErrRefused), "read")
		w.edit(add("c", time.Hour))
		w.want("failed: " + ErrRefused.Error() + ": no access")
		w.wantJobs("b")
	})
}

func TestOneBadEditSpoilsNoOtherInItsBatch(t *testing.T) {
	running(t, "", func(w *world) {
		w.fail(errDown, "read")
		w.edit(add("a", time.Hour))
		w.submit(Edit{Settings: Settings{Zone: "Mars"}})
		w.edit(add("b", time.Hour))
		w.want(waits, waits, waits)
		w.on(nil)
		w.wait(time.Minute)
		w.wantJobs("a", "b")
		w.equal("refused", true, strings.HasPrefix(w.heard[1], "failed: "+ErrRefused.Error()))
	})
}

func TestAFullFileTakesNoMore(t *testing.T) {
	running(t, strings.Repeat(job("j", "0 9 * * *"), MaxJobs), func(w *world) {
		w.edit(add("more", time.Hour))
		w.want("failed: " + ErrTooMany.Error())
	})
}

func TestAnEditIsMadeOnce(t *testing.T) {
	running(t, "", func(w *world) {
		edit := w.edit(add("tea", time.Minute))
		w.edit(edit.Changes...)
		w.wantJobs("tea")
		w.wait(2 * time.Minute)
		w.Submit(edit)
		w.wantReports()
		w.want("saved", "saved", "tea Mar 1 10:01", "saved")
		w.wantJobs()
	})
}

func TestAnAddWhoseIDIsTakenIsStillAdded(t *testing.T) {
	running(t, job("tea", "0 9 * * *"), func(w *world) {
		w.edit(add("tea", time.Minute))
		w.wantJobs("tea", "tea#2")
		w.wait(editingTime)
		w.want("saved", "tea Mar 1 10:01")
		w.wantFile(block(job("tea", "0 9 * * *")))
	})
}

func TestANewScheduleRevivesAFiredJob(t *testing.T) {
	for name, pause := range map[string]time.Duration{"fired": -1, "delivered": 0, "removed": time.Minute} {
		t.Run(name, func(t *testing.T) {
			running(t, job("j", "11 10 1 3 *", once), func(w *world) {
				w.wait(editingTime)
				move := w.move("j", 5*time.Minute)
				w.set(func() { w.withhold = pause < 0 })
				w.wait(time.Minute + max(pause, 0))
				w.edit(move)
				w.must(w.MarkDelivered(w.t.Context(), w.firings[0]))
				w.wait(5 * time.Minute)
				w.want("j Mar 1 10:11", "saved", "j Mar 1 10:15")
				w.wantReports()
			})
		})
	}
}

func TestARemovalIsRetriedForAsLongAsItTakes(t *testing.T) {
	running(t, job("j", "1 10 1 3 *", once), func(w *world) {
		w.fail(errors.Join(ErrRefused, errDown), "put")
		w.wait(time.Hour)
		w.leap(monday.Add(3 * day))
		w.wait(time.Hour)
		w.on(nil)
		w.wait(idleRetry.Max)
		w.want("j Mar 1 10:01")
		w.wantFile(block(""))
	})
}
