package scheduler

import (
	"strings"
	"testing"
	"time"
)

// tab is the file as an editor holds it.
type tab struct {
	w    *world
	text string
}

// openTab opens the file after a chat change has given it a revision line.
func (w *world) openTab() *tab {
	w.submit(Edit{Settings: Settings{Language: "en"}})
	w.want("saved")
	return &tab{w, w.content(linh)}
}

// save replaces some text, and overwrites whatever the file has become.
func (t *tab) save(from, to string) {
	t.w.t.Helper()
	if !strings.Contains(t.text, from) {
		t.w.t.Fatalf("no %q in the tab:\n%s", from, t.text)
	}
	t.text = strings.Replace(t.text, from, to, 1)
	t.w.saveRaw(t.text)
}

func (t *tab) add(job string) { t.save("\n```\n", "\n"+job+"```\n") }

func TestAStaleSaveKeepsBothSides(t *testing.T) {
	jobs := job("done", "1 10 1 3 *", once) + job("moved", "0 9 * * *") + job("cancelled", "5 10 * * *") + job("deleted", "0 7 * * *")
	running(t, jobs, func(w *world) {
		tab := w.openTab()
		w.edit(w.move("moved", 2*time.Hour), w.cancel("cancelled"), add("added", time.Hour))
		w.submit(Edit{Changes: []Change{w.move("moved", 30*time.Minute)}, Settings: Settings{Zone: "UTC+7", Language: "vi"}})
		w.wait(2 * time.Minute)
		w.want("saved", "saved", "done Mar 1 10:01")

		// The tab stays stale however often it saves.
		tab.add(job("typed", "0 6 * * *"))
		tab.save(job("deleted", "0 7 * * *"), "")
		tab.save(`prompt = "moved"`, `prompt = "first try"`)
		tab.save("first try", "reworded")
		w.saveRaw(tab.text)
		w.wantReports("+typed ~moved -deleted merged")
		w.wantJobs("moved", "typed", "added")

		w.stop()
		w.newDatabase()
		w.start()
		w.equal("settings", Settings{Zone: "UTC+7", Language: "vi"}, w.Settings(linh))
		w.wait(time.Hour)
		w.want("reworded Mar 1 10:30", "added Mar 1 11:00")
	})
}

func TestAStaleSaveIsMergedThroughKillsAndFailures(t *testing.T) {
	for _, step := range []string{"read", "put", "after put"} {
		t.Run(step, func(t *testing.T) {
			running(t, "", func(w *world) {
				tab := w.openTab()
				w.edit(add("soon", time.Minute), add("later", time.Hour))
				w.hang(step)
				tab.add(job("typed", "0 6 * * *"))
				w.wait(time.Minute)
				w.want("saved", "soon Mar 1 10:01")
				w.kill()
				w.leap(monday.Add(20 * time.Minute))
				w.wantReports("+typed merged")
				w.wantInFile("reminder-typed", "reminder-later")
				w.wantJobs("typed", "later")
				w.want()
			})
		})
	}
}

func TestAStaleSaveDoesNotBringBackWhatWasMovedAndDelivered(t *testing.T) {
	running(t, job("j", "30 10 1 3 *", once), func(w *world) {
		tab := w.openTab()
		w.edit(w.move("j", time.Minute), add("tea", time.Minute))
		w.wait(15 * time.Minute)
		tab.save("# Reminders", "# Mine")
		w.wait(time.Hour)
		w.want("saved", "j Mar 1 10:01", "tea Mar 1 10:01")
		w.wantJobs()
	})
}

func TestWhereAStaleSaveClashesItStandsAndCanBeUndone(t *testing.T) {
	for name, c := range map[string]struct {
		chat           func(*world) Change
		from, to, want string
	}{
		"both move it":        {func(w *world) Change { return w.move("j", time.Hour) }, "0 9", "0 8", "~j merged reverted"},
		"moved and deleted":   {func(w *world) Change { return w.move("j", time.Hour) }, job("j", "0 9 * * *"), "", "-j merged reverted"},
		"cancelled and moved": {func(w *world) Change { return w.cancel("j") }, "0 9", "0 8", "+j merged reverted"},
	} {
		t.Run(name, func(t *testing.T) {
			running(t, job("j", "0 9 * * *"), func(w *world) {
				tab := w.openTab()
				w.edit(c.chat(w), add("tea", time.Hour))
				byChat := w.Jobs(linh)
				tab.save(c.from, c.to)
				w.wantInFile(c.to, "reminder-tea")
				w.edit(w.wantReports(c.want).Undo...)
				for _, e := range byChat {
					w.equal("job", e.Job, w.entry(e.Job.Text).Job)
				}
				w.equal("jobs", len(byChat), len(w.Jobs(linh)))
			})
		})
	}
}

func TestAnOldVersionThatIsPutBackStands(t *testing.T) {
	running(t, job("j", "0 9 * * *"), func(w *world) {
		tab := w.openTab()
		w.edit(w.move("j", time.Hour), add("tea", time.Hour))
		w.saveRaw(tab.text)
		w.wantReports("~j -tea reverted")
		w.replace("# Reminders", "# Mine")
		w.wantReports()
		w.wantNext("j", "2027-03-02 09:00 +07")
	})
}

func TestDeletingARecentJobOnPurpose(t *testing.T) {
	const line = "# tickler revision 2-ad4b\n"
	for name, c := range map[string]struct{ line, want string }{
		"line kept":            {line, "-tea"},
		"line doubled":         {line + line, "-tea"},
		"an older line beside": {"# tickler revision 1-20cf\n" + line, "-tea"},
		"line deleted":         {"", "-tea reverted"},
		"number changed":       {"# tickler revision 1-ad4b\n", "-tea reverted"},
		"line cut short":       {"# tickler revision\n", "-tea reverted"},
	} {
		t.Run(name, func(t *testing.T) {
			running(t, job("j", "0 9 * * *"), func(w *world) {
				w.openTab()
				w.edit(add("tea", time.Hour))
				w.wantInFile(line)
				w.save(c.line + "language = \"en\"\n" + job("j", "0 9 * * *") + "# no tea\n")
				w.wantReports(c.want)
				w.edit(add("coffee", time.Hour))
				w.wantJobs("j", "coffee")
				lines := max(1, strings.Count(c.line, "\n"))
				w.equal("lines", []int{lines, lines}, []int{strings.Count(w.content(linh), "revision"), strings.Count(w.content(linh), "revision 3-")})
			})
		})
	}
}

func TestAOneOffTypedWhileDownAndSavedAgainAfterItsTime(t *testing.T) {
	for name, suffix := range map[string]string{"same database": "", "new database": " recovered"} {
		t.Run(name, func(t *testing.T) {
			running(t, job("retimed", "0 9 5 3 *", once), func(w *world) {
				w.stop()
				w.wait(2 * time.Hour)
				w.save(job("retimed", "0 11 1 3 *", once) + job("typed", "30 11 1 3 *", once) + job("past", "0 9 27 2 *", once))
				if suffix != "" {
					w.newDatabase()
				}
				w.leap(monday.Add(3 * time.Hour))
				w.want("retimed Mar 1 11:00 late 2h0m0s"+suffix, "typed Mar 1 11:30 late 1h30m0s"+suffix)
				w.equal("past", true, w.entry("past").Past)
			})
		})
	}
}

func TestAOneOffTypedWhileTheFileCannotBeRead(t *testing.T) {
	running(t, "", func(w *world) {
		w.fail(errDown, "read")
		w.save(job("typed", "5 10 1 3 *", once))
		w.wait(20 * time.Minute)
		w.on(nil)
		w.replace("# Reminders", "# Mine")
		w.want("typed Mar 1 10:05 late 15m0s")
	})
}

func TestAOneOffTypedTooLateIntoAWatchedFileIsPast(t *testing.T) {
	running(t, "", func(w *world) {
		w.wait(20 * time.Minute)
		w.save(job("typed", "5 10 1 3 *", once))
		w.wantReports("+typed !typed:4")
		w.want()
	})
}

func TestAOneOffTypedWhileTheWatchSeesNothing(t *testing.T) {
	running(t, "", func(w *world) {
		w.wait(30 * time.Minute)
		w.put(linh, File{[]byte(block(job("typed", "5 10 1 3 *", once))), monday.Add(20 * time.Minute), true})
		w.wait(0)
		w.want("typed Mar 1 10:05 late 25m0s")
	})
}

func TestAStaleSaveThatLacksOnlyWhatIsDeliveredIsLeftAlone(t *testing.T) {
	running(t, "", func(w *world) {
		tab := w.openTab()
		w.edit(add("tea", time.Minute))
		w.wait(2 * time.Minute)
		tab.save("# Reminders", "# Mine")
		w.wantReports()
		w.equal("file", tab.text, w.content(linh))
	})
}

func TestAStaleSaveCanTakeBackItsOwnTyping(t *testing.T) {
	running(t, job("j", "0 9 * * *"), func(w *world) {
		tab := w.openTab()
		w.edit(w.move("j", time.Hour))
		tab.save(`prompt = "j"`, `prompt = "typo"`)
		w.edit(w.move("j", 2*time.Hour))
		tab.save("# Reminders", "# Mine")
		tab.save("typo", "j")
		w.wait(2 * time.Hour)
		w.want("saved", "saved", "j Mar 1 12:00")
	})
}
