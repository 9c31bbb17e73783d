package scheduler

import (
	"fmt"
	"regexp"
	"strings"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"tickler/scheduler/internal/ledger"
	"tickler/scheduler/rule"
)

func block(jobs string) string { return "# Reminders\n\n```toml\n" + jobs + "```\n" }

// job returns an entry whose text is its name.
func job(name, cron string, more ...string) string {
	if cron != "" {
		more = append([]string{fmt.Sprintf("cron = %q", cron)}, more...)
	}
	return fmt.Sprintf("[[jobs]]\nname = \"reminder-%s\"\nprompt = %q\n%s\n", name, name, strings.Join(more, "\n"))
}

const editingTime = ledger.EditingTime

const once = "once = true"

func (w *world) save(jobs string) { w.saveRaw(block(jobs)) }

func (w *world) saveRaw(content string) {
	w.put(linh, File{[]byte(content), time.Now(), true})
	synctest.Wait()
}

func (w *world) replace(from, to string) {
	w.t.Helper()
	w.wantInFile(from)
	w.saveRaw(strings.Replace(w.content(linh), from, to, 1))
}

func (w *world) content(owner Owner) string {
	return locked(w, func() string { return string(w.files[owner].Content) })
}

func (w *world) wait(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// leap lets much time pass quickly. The scheduler is down meanwhile.
func (w *world) leap(to time.Time) {
	w.stop()
	time.Sleep(time.Until(to))
	w.start()
}

func (w *world) submit(edit Edit) Edit {
	w.set(func() {
		w.calls["edit"]++
		edit.Key, edit.Owner, edit.At = fmt.Sprint("edit ", w.calls["edit"]), linh, time.Now()
		w.unsaved = append(w.unsaved, edit)
	})
	w.Submit(edit)
	synctest.Wait()
	return edit
}

func (w *world) edit(changes ...Change) Edit { return w.submit(Edit{Changes: changes}) }

// add returns the change that sets a one-off, as chat does.
func add(name string, in time.Duration) Change {
	j := Job{Name: "reminder-" + name, Text: name, Talk: true, Schedule: rule.At(time.Now().Add(in).In(saigon))}
	return Change{ID: ID(j.Name), New: &j}
}

func (w *world) entry(name string) Entry {
	w.t.Helper()
	for _, e := range w.Jobs(linh) {
		if e.ID == ID("reminder-"+name) {
			return e
		}
	}
	w.t.Fatalf("no job %s in %v", name, w.Jobs(linh))
	return Entry{}
}

func (w *world) cancel(name string) Change {
	e := w.entry(name)
	return Change{ID: e.ID, Old: &e.Job}
}

func (w *world) alter(name string, do func(*Job)) Change {
	c := w.cancel(name)
	c.New = new(*c.Old)
	do(c.New)
	return c
}

func (w *world) move(name string, in time.Duration) Change {
	return w.alter(name, func(j *Job) { j.Schedule = add(name, in).New.Schedule })
}

func (w *world) equal(what string, want, got any) {
	w.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		w.t.Errorf("%s at %s (-want +got):\n%s", what, time.Now().In(saigon).Format(time.Stamp), diff)
	}
}

// want checks the firings and outcomes since it was last called.
func (w *world) want(heard ...string) {
	w.t.Helper()
	w.set(func() {
		w.t.Helper()
		w.equal("heard", heard, w.heard)
		w.heard = nil
	})
}

// wantReports lets the saves settle, checks the reports, and returns the last.
func (w *world) wantReports(want ...string) (last Report) {
	w.t.Helper()
	w.wait(reportDelay)
	if book, _ := w.snapshot(linh); book.HasNewProblems() {
		w.wait(problemDelay - reportDelay)
	}
	var got []string
	w.set(func() {
		for _, last = range w.reports {
			got = append(got, summarize(last))
		}
		w.reports = nil
	})
	w.equal("reports", want, got)
	return last
}

func summarize(r Report) string {
	var parts []string
	for i, entries := range [][]Entry{r.Added, r.Changed, r.Removed} {
		for _, e := range entries {
			parts = append(parts, "+~-"[i:i+1]+strings.TrimPrefix(string(e.ID), "reminder-"))
		}
	}
	for _, p := range r.Problems {
		parts = append(parts, fmt.Sprintf("!%s:%d", strings.TrimPrefix(p.Job, "reminder-"), p.Line))
	}
	for i, is := range []bool{r.Settings != nil, r.Merged, r.Reverted, r.Unusable, r.Mended} {
		if is {
			parts = append(parts, []string{"settings", "merged", "reverted", "unusable", "fixed"}[i])
		}
	}
	return strings.Join(parts, " ")
}

func (w *world) wantJobs(want ...string) {
	w.t.Helper()
	var got []string
	for _, e := range w.Jobs(linh) {
		got = append(got, strings.TrimPrefix(string(e.ID), "reminder-"))
	}
	w.equal("jobs", want, got)
}

func (w *world) wantNext(name, want string) {
	w.t.Helper()
	w.equal("next of "+name, want, w.entry(name).Next.Format("2006-01-02 15:04 -07"))
}

var revisionLine = regexp.MustCompile(`# tickler revision .*\n`)

// wantFile checks all of the file but its revision line.
func (w *world) wantFile(want string) {
	w.t.Helper()
	w.equal("file", want, revisionLine.ReplaceAllString(w.content(linh), ""))
}

func (w *world) wantInFile(parts ...string) {
	w.t.Helper()
	for _, part := range parts {
		if !strings.Contains(w.content(linh), part) {
			w.t.Errorf("no %q in the file:\n%s", part, w.content(linh))
		}
	}
}
