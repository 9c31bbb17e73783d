package scheduler

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"tickler/scheduler/database"
)

// backUp copies the database. restore kills the scheduler, and puts that copy back.
func (w *world) backUp() (restore func()) {
	path := filepath.Join(w.t.TempDir(), "backup.db")
	w.exec("VACUUM INTO '" + path + "'")
	unsaved := locked(w, func() []Edit { return slices.Clone(w.unsaved) })
	return func() {
		w.kill()
		db, err := database.Open(w.t.Context(), path)
		w.must(err)
		w.t.Cleanup(func() { w.must(db.Close()) })
		w.db, w.unsaved = db, unsaved
	}
}

// startOver starts as the bot does when it has noticed a restore: before any file is read.
func (w *world) startOver() {
	w.fail(errDown, "read")
	w.start()
	w.must(w.StartOver(w.t.Context(), time.Now().Add(-5*time.Minute)))
}

func (w *world) wantMayHaveSaved(asked time.Time, want bool) {
	w.t.Helper()
	got, err := w.MayHaveSaved(w.t.Context(), linh, asked)
	w.must(err)
	w.equal("may have saved", want, got)
}

func TestAWriteThatACrashCutShortIsNoSignOfARestore(t *testing.T) {
	running(t, "", func(w *world) {
		w.hang("after put")
		edit := w.edit(add("soon", time.Hour))
		w.kill()
		w.start()
		w.want("saved")
		w.wantMayHaveSaved(edit.At, false)
	})
}

func TestAWriteSinceABackupShowsThoughOneWasUnderWayInIt(t *testing.T) {
	running(t, "", func(w *world) {
		w.hang("put")
		w.edit(add("first", time.Hour))
		restore := w.backUp()
		w.kill()
		w.fail(errDown, "read")
		w.start()
		second := w.edit(add("second", time.Hour))
		w.on(nil)
		w.wait(time.Minute) // the two share a write
		restore()

		w.start()
		w.wantMayHaveSaved(second.At, true)
		w.wantMayHaveSaved(time.Now().Add(time.Second), false)
		w.wantJobs("first", "second")
		w.wantReports()
	})
}

func TestAStaleSaveFromBeforeABackupIsMergedAfterItsRestore(t *testing.T) {
	running(t, job("cancelled", "0 9 * * *"), func(w *world) {
		tab := w.openTab()
		w.edit(add("added", time.Hour), w.cancel("cancelled"))
		w.stop()
		tab.add(job("typed", "0 6 * * *"))

		w.startOver()
		w.kill() // the repair may be made twice
		w.startOver()
		w.on(nil)
		w.wait(time.Minute)
		w.wantJobs("typed", "added")
		w.wantInFile("reminder-added")
	})
}

func TestAOneOffLongOverdueAtARestoreComesThoughItsFileIsSavedMeanwhile(t *testing.T) {
	running(t, job("typed", "5 10 1 3 *", once, "year = 2027"), func(w *world) {
		w.stop()
		w.wait(20 * time.Minute)
		w.set(func() { w.banned = linh }) // so that the old book fires nothing
		w.startOver()
		w.wait(time.Second)
		w.replace("[[jobs]]", "# a comment\n[[jobs]]")
		w.on(nil)
		w.set(func() { w.banned = "" })
		w.wait(time.Minute)
		if len(w.firings) != 1 || !w.firings[0].Recovered {
			t.Errorf("fired %v", w.heard)
		}
	})
}
