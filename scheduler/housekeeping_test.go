package scheduler

import (
	"strings"
	"testing"
	"time"
)

func TestHousekeepingWaitsWhileTheFileMayBeOpen(t *testing.T) {
	for name, touch := range map[string]func(*world){
		"a save":               func(w *world) { w.replace("# Reminders", "# Mine") },
		"a request for a link": func(w *world) { w.MarkEditing(linh) },
		"a save that the watch has missed": func(w *world) {
			w.set(func() { w.files[linh] = File{append(w.files[linh].Content, "More"...), time.Now(), true} })
		},
	} {
		t.Run(name, func(t *testing.T) {
			running(t, job("j", "31 10 1 3 *", once), func(w *world) {
				w.wait(30 * time.Minute)
				touch(w)
				w.wait(5 * time.Minute)
				w.leap(monday.Add(30*time.Minute + editingTime - time.Second))
				w.want("j Mar 1 10:31")
				w.wantJobs()
				w.equal("writes", 0, w.count("put"))
				w.wait(removalDelay)
				w.equal("removed", false, strings.Contains(w.content(linh), "reminder-j"))
			})
		})
	}
}

func TestHousekeepingRidesAlongWithAnEdit(t *testing.T) {
	running(t, job("j", "1 10 1 3 *", once)+job("step", "", `every = "3d"`), func(w *world) {
		w.wait(2 * time.Minute)
		w.edit(add("tea", time.Hour))
		w.equal("removed", false, strings.Contains(w.content(linh), "reminder-j"))
		w.wantInFile("start = ")
		w.wait(editingTime)
		w.equal("writes", 1, w.count("put"))
		w.wantReports()
	})
}

func TestAnIntervalKeepsItsCountWithANewDatabase(t *testing.T) {
	jobs := job("days", "", `every = "3d"`) + job("hours", "", `every = "50h"`, `timezone = "Europe/Berlin"`)
	running(t, "", func(w *world) {
		w.wait(7 * time.Second)
		w.save(jobs)
		w.wantReports("+days +hours")
		wantSameCount := func() {
			t.Helper()
			w.wantReports()
			w.equal("days", monday.Add(3*day+7*time.Second), w.entry("days").Next)
			w.equal("hours", monday.Add(50*time.Hour+7*time.Second), w.entry("hours").Next)
		}
		w.wait(editingTime)
		wantSameCount()
		w.save(jobs) // from a tab that has no start yet
		wantSameCount()
		w.wait(editingTime)
		w.stop()
		w.newDatabase()
		w.leap(monday.Add(day))
		wantSameCount()
		w.want()
	})
}

func TestAJobThatIsBeingTypedIsReportedOnce(t *testing.T) {
	running(t, job("a", "0 9 * * *"), func(w *world) {
		typed := job("b", "0 25 * * *")
		for i := 2; i < len(typed); i += 5 {
			w.save(job("a", "0 9 * * *") + typed[:i] + "\n")
			w.wait(10 * time.Second)
		}
		w.save(job("a", "0 9 * * *") + typed)
		w.wantReports("!b:11")
	})
}

func TestAReportWaitsForASaveThatTheWatchHasYetToNotice(t *testing.T) {
	running(t, "", func(w *world) {
		w.save(job("a", "0 9 * * *"))
		w.wait(time.Second)
		w.set(func() { w.files[linh] = File{[]byte(block(job("b", "0 9 * * *"))), time.Now(), true} })
		w.wait(reportDelay)
		w.wantReports("+b")
	})
}

func TestAnIntervalKeepsItsPaceWhenItsStartIsDueWithANewZone(t *testing.T) {
	running(t, job("j", "", `every = "50h"`), func(w *world) {
		w.submit(Edit{Settings: Settings{Zone: "Europe/Berlin"}})
		w.wait(editingTime)
		w.wantInFile("2027-03-01T04:00")
		w.equal("next", monday.Add(50*time.Hour), w.entry("j").Next)
	})
}
