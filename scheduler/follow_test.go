package scheduler

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"tickler/scheduler/internal/cronfile"
)

func TestSavesAreReportedTogetherOnceSettled(t *testing.T) {
	running(t, job("a", "0 9 * * *")+job("b", "0 8 * * *"), func(w *world) {
		w.wantReports()
		w.save(job("a", "0 11 * * *") + job("b", "0 8 * * *") + job("typo", "0 25 * * *") + job("brief", "0 7 * * *"))
		w.wait(2 * time.Second)
		w.save(job("a", "0 12 * * *") + job("c", "0 13 * * *"))
		w.wait(2 * time.Second)
		report := w.wantReports("+c ~a -b")
		w.equal("next", monday.Add(2*time.Hour), report.Changed[0].Next)
		w.equal("guess", "Asia/Ho_Chi_Minh", report.GuessedZone)

		w.edit(report.Undo...)
		w.wantJobs("a", "c", "b")
		w.replace("# Reminders", "# Only prose")
		w.wantReports()
	})
}

func TestCutAndPasteLosesNothing(t *testing.T) {
	running(t, job("j", "5 10 1 3 *", once), func(w *world) {
		w.wait(5*time.Minute - time.Second)
		w.save("")
		w.wait(2 * time.Second)
		w.save(job("j", "5 10 1 3 *", once))
		w.want("j Mar 1 10:05 late 1s")
		w.wantReports()
	})
}

func TestAPastOneOffNeitherFiresNorGoes(t *testing.T) {
	running(t, "", func(w *world) {
		w.save(job("minh", "30 9 1 3 *", once))
		w.wantReports("+minh !minh:4")
		w.leap(monday.Add(400 * day))
		w.wantReports()
		w.want()
		w.equal("past", true, w.entry("minh").Past)
	})
}

func TestTheTimeOfASaveIsClamped(t *testing.T) {
	for name, c := range map[string]struct{ modified, since time.Duration }{
		"as it is":  {-time.Hour, -time.Hour},
		"in future": {day, 0},
		"too old":   {-day, -time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			running(t, "", func(w *world) {
				w.wait(2 * time.Hour)
				w.put(linh, File{[]byte(block(job("j", "0 9 * * *"))), time.Now().Add(c.modified), true})
				w.wait(0)
				w.equal("since", time.Now().Add(c.since), w.entry("j").Since)
			})
		})
	}
}

func TestAProblemIsReportedOnceAndConfinedToItsJob(t *testing.T) {
	jobs := job("a", "5 10 * * *") + job("b", "0 25 * * *") + job("c", "6 10 * * *")
	running(t, jobs, func(w *world) {
		w.wantReports("!b:11")
		w.replace("# Reminders", "# Reminders\n\nMore lines\n")
		w.leap(monday.Add(time.Minute))
		w.wait(10 * time.Minute)
		w.wantReports()
		w.want("a Mar 1 10:05", "c Mar 1 10:06")

		standings, err := Inspect(w.t.Context(), w.db, time.Now())
		w.must(err)
		w.equal("inspected", w.Jobs(linh), standings[0].Jobs)
		w.equal("line", 14, standings[0].Problems[0].Line)

		w.replace("0 25", "0 23")
		w.wantReports("+b fixed")
		w.replace("0 23", "0 25")
		w.wantReports("!b:14")
	})
}

func TestABrokenEntryKeepsItsLastGoodVersion(t *testing.T) {
	running(t, job("a", "5 10 * * *")+job("b", "0 9 * * *")+job("c", "0 8 * * *"), func(w *world) {
		w.save(job("a", "", `cron = "5 10`) + job("b", "0 99 * * *") + job("c", "0 88 * * *"))
		w.wait(6 * time.Minute)
		w.wantReports("!a:7 !b:11 !c:15")
		w.edit(w.alter("b", func(j *Job) { j.Text = "new" }), w.cancel("c"), add("d", time.Hour))
		w.want("a Mar 1 10:05", "saved")
		w.wantJobs("a", "b", "d")
		w.wantInFile(`cron = "5 10`+"\n", "0 9 * * *")
		w.wantReports()
	})
}

func TestABrokenPieceWithoutANameCancelsNothing(t *testing.T) {
	const piece = "[[jobs]]\nname = \"remind\n"
	running(t, job("a", "5 10 * * *")+job("b", "0 9 * * *")+job("c", "0 8 * * *"), func(w *world) {
		w.save(piece)
		w.wait(6 * time.Minute)
		w.wantReports("!:5")
		w.edit(w.cancel("b"))
		w.edit(w.move("c", time.Hour))
		w.want("a Mar 1 10:05", "saved", "saved")
		w.wantJobs("c", "a")
		w.replace(piece, "")
		w.wantReports("-a fixed")
	})
}

func TestABrokenNamesakeDoesNotKeepAJobAlive(t *testing.T) {
	running(t, job("a", "5 10 * * *")+job("a", "0 25 * * *"), func(w *world) {
		w.edit(w.cancel("a"))
		w.wait(6 * time.Minute)
		w.want("saved")
		w.wantFile(block(job("a", "0 25 * * *")))
	})
}

func TestAnUnusableFileCancelsNothingAndIsWrittenBack(t *testing.T) {
	const settings = "timezone = \"UTC+7\"\nlanguage = \"vi\"\n"
	for name, c := range map[string]struct {
		file  File
		start string
	}{
		"missing":  {File{}, string(cronfile.New("vi")[:40])},
		"empty":    {File{Exists: true}, string(cronfile.New("vi")[:40])},
		"no block": {File{Content: []byte("My notes\n"), Exists: true}, "My notes\n"},
		"cut off":  {File{Content: []byte("```toml\n" + job("a", "5 10 * * *")), Exists: true}, "```toml\n"},
	} {
		t.Run(name, func(t *testing.T) {
			running(t, settings+job("a", "5 10 * * *")+job("b", "6 10 1 3 *", once)+job("c", "0 9 * * *"), func(w *world) {
				w.put(linh, c.file)
				w.wantReports("!:1 unusable")
				w.wait(10 * time.Minute)
				w.equal("writes", 0, w.count("put"))
				w.edit(add("d", time.Hour))
				w.want("a Mar 1 10:05", "b Mar 1 10:06", "saved")
				w.wantJobs("a", "c", "d")
				file := cronfile.Parse([]byte(w.content(linh)), "")
				w.equal("settings", Settings{Zone: "UTC+7", Language: "vi"}, file.Settings)
				w.equal("entries", 3, len(file.Entries))
				w.equal("start", true, strings.HasPrefix(w.content(linh), c.start))
				w.wantReports("fixed")
			})
		})
	}
}

func TestAnEmptyBlockCancelsAll(t *testing.T) {
	running(t, job("a", "5 10 * * *"), func(w *world) {
		w.save("")
		w.wait(10 * time.Minute)
		w.want()
		w.wantReports("-a")
	})
}

func TestAFileTooLargeKeepsItsJobsAndRefusesEdits(t *testing.T) {
	running(t, job("a", "5 10 * * *"), func(w *world) {
		w.saveRaw(strings.Repeat("x", cronfile.MaxBytes+1))
		w.wantReports("!:1 unusable")
		w.edit(add("b", time.Minute))
		w.wait(10 * time.Minute)
		w.want("failed: "+ErrTooLarge.Error(), "a Mar 1 10:05")
	})
}

func TestABrokenZoneIsNotGuessed(t *testing.T) {
	running(t, "timezone = \"Mars\"\n"+job("a", "0 9 * * *"), func(w *world) {
		w.wantJobs()
		w.replace("Mars", "Europe/Berlin")
		w.replace("Berlin", "Berln")
		w.wantNext("a", "2027-03-01 09:00 +01")
		w.equal("guesses", 0, w.count("guess"))
	})
}

func TestAFailedReadIsRetriedAndCancelsNothing(t *testing.T) {
	running(t, job("a", "5 10 * * *"), func(w *world) {
		w.fail(errDown, "read")
		w.save(job("b", "0 9 * * *"))
		w.wait(10 * time.Minute)
		w.want("a Mar 1 10:05")
		w.equal("backs off", true, w.count("read") < 30)
		w.on(nil)
		w.wait(quickRetry.Max)
		w.wantReports("+b -a")
	})
}

func TestAFailedWatchIsStartedAgain(t *testing.T) {
	run(t, func(w *world) {
		w.save(job("a", "5 10 * * *"))
		w.fail(errDown, "watch")
		w.start()
		w.wait(time.Minute)
		w.on(nil)
		w.wait(5 * time.Minute)
		w.want("a Mar 1 10:05")
	})
}

func TestAnUnchangedFileCostsNoWriteAndNoGuess(t *testing.T) {
	running(t, job("a", "0 9 * * *"), func(w *world) {
		changes := func() (n int) {
			w.must(w.db.QueryRowContext(w.t.Context(), "SELECT total_changes()").Scan(&n))
			return n
		}
		w.wait(time.Minute)
		before := changes()
		w.leap(monday.Add(time.Hour))
		w.saveRaw(w.content(linh))
		w.wait(time.Minute)
		w.equal("rows written", before, changes())
		w.equal("reads and guesses", []int{3, 1}, []int{w.count("read"), w.count("guess")})
	})
}

func TestCopiesFireAndGoByThemselves(t *testing.T) {
	duplicate := job("j", "5 10 1 3 *", once)
	running(t, duplicate+duplicate+duplicate+job("j", "9 10 1 3 *", once), func(w *world) {
		w.wantJobs("j", "j#2", "j#3", "j#4")
		w.edit(w.cancel("j"))
		w.edit(w.alter("j#2", func(j *Job) { j.Text = "second" }))
		w.wait(6 * time.Minute)
		w.wantJobs("j#4")
		w.wait(6 * time.Minute)
		w.equal("firings", 3, len(w.firings))
		w.wantFile(block(""))
		w.wantReports()
	})
}

func TestAnOldEditorTab(t *testing.T) {
	jobs := job("done", "1 10 1 3 *", once) + job("moved", "0 9 * * *") + job("cancelled", "0 8 * * *")
	running(t, jobs, func(w *world) {
		w.edit(w.move("moved", time.Hour), w.cancel("cancelled"), add("added", time.Hour))
		w.wait(2 * time.Minute)
		w.want("saved", "done Mar 1 10:01")
		wanted := w.Jobs(linh)

		w.save(jobs)
		report := w.wantReports("+cancelled ~moved -added reverted")
		w.wantJobs("moved", "cancelled")

		w.edit(report.Undo...)
		w.equal("removed again", false, strings.Contains(w.content(linh), "done"))
		w.want("saved")
		w.wantJobs("moved", "added")
		w.equal("next", wanted[0].Next, w.entry("moved").Next)

		w.leap(time.Now().Add(2 * time.Hour))
		w.wait(time.Minute)
		w.save(job("cancelled", "0 8 * * *"))
		w.wantReports("+cancelled")
	})
}

func TestADeliveredOneOffCanBeTypedAgain(t *testing.T) {
	tea := job("tea", "1 10 * * *", once)
	running(t, tea, func(w *world) {
		w.wait(3 * time.Minute)
		w.want("tea Mar 1 10:01")
		w.save(tea)
		w.wantReports()
		w.wantJobs()
		w.wait(editingTime)

		w.save(strings.Replace(tea, `prompt = "tea"`, `prompt = "coffee"`, 1))
		w.wantReports("+tea")
		w.save("")
		w.wantReports("-tea")

		w.leap(time.Now().Add(13 * time.Hour))
		w.wait(time.Minute)
		w.save(tea)
		w.wantReports("+tea")
	})
}

func TestAHandEditFirstSeenDuringAWriteIsReported(t *testing.T) {
	running(t, job("a", "0 9 * * *"), func(w *world) {
		save := sync.OnceFunc(func() {
			w.set(func() {
				w.files[linh] = File{[]byte(block(job("a", "0 11 * * *") + job("b", "0 8 * * *"))), monday, true}
			})
		})
		w.on(func(_ context.Context, step string, _ Owner) error {
			if step == "put" {
				save()
			}
			return nil
		})
		w.edit(w.alter("a", func(j *Job) { j.Text = "new" }))
		w.want("saved")
		w.wantInFile("0 11 * * *", "new", "reminder-b")
		w.wantReports("+b ~a")
	})
}

func TestANewUsersFolderIsReported(t *testing.T) {
	run(t, func(w *world) {
		w.start()
		w.wait(time.Minute)
		w.save(job("a", "0 9 * * *"))
		w.wantReports("+a")
	})
}

func TestAFirstFileIsNoNewDatabase(t *testing.T) {
	run(t, func(w *world) {
		w.start()
		w.wait(time.Hour)
		copied := fmt.Sprint(time.Now().AddDate(0, -4, 0).Unix())
		w.save(job(copied, "0 9 1 1 *"))
		w.wantReports("+" + copied)
		w.want()
	})
}
