// Package cronfile reads CRON.md into jobs and problems, and splices changes into
// it. An error affects only its own job, and a splice keeps every byte that it does
// not mean to change. It is pure. docs/cron-md.md describes the format.
package cronfile

import (
	"errors"
	"slices"

	"tickler/scheduler/internal/problem"
)

// The limits of a file.
const (
	MaxBytes = 1 << 20
	MaxJobs  = 2000
	MaxText  = 4000 // characters
	MaxList  = 1000 // items
)

// maxWarnings keeps a file of nonsense from making a flood of notices.
const maxWarnings = MaxJobs

// File is what a CRON.md says.
type File struct {
	Settings Settings
	Entries  []Entry // in file order, broken ones too
	Problems []Problem
	// Usable is false if the file is empty, unreadable, past a limit, without a
	// block or cut off. Such a file cancels nothing. One that is cut off still has
	// Entries, because splices refer to them by index.
	Usable bool
	// SettingsBroken says that a top-level key could not be read, so a missing
	// setting may be an accident.
	SettingsBroken bool
	// ZoneBroken says the same of the time zone, which then must not be guessed.
	ZoneBroken bool
	// Revision is that of the bot's last write before this version, or 0 if the file does not say.
	Revision int
}

// Entry is a job and where it starts. A broken one has only Job.Name, which is
// empty if it cannot be read for sure.
type Entry struct {
	Job    Job
	Line   int
	Broken bool
}

// Parse reads a file. A prompt that mentions the owner alone has no Addressees.
func Parse(content []byte, owner string) File {
	d, err := open(content)
	if err != nil {
		return File{Problems: []Problem{NewProblem(1, "", err)}}
	}
	return d.read(owner)
}

// reader builds a File from a document.
type reader struct {
	*document
	file     File
	warnings int
	fields   jobFields // of the current entry; it is too large to allocate for each
}

func (d *document) read(owner string) File {
	r := reader{document: d, file: File{Usable: d.closed, Entries: make([]Entry, 0, len(d.jobs))}}
	if d.fence == "" {
		r.report("", d.noBlock())
		return r.file
	}
	r.file.Revision = d.revision(owner)
	r.readSettings()
	for _, t := range d.jobs {
		r.readEntry(t, owner)
	}
	for _, t := range d.others {
		r.report("", strayKeys(t)...)
	}
	r.checkBlock()
	SortByLine(r.file.Problems)
	return r.file
}

func (d *document) noBlock() errorAt {
	if trim(d.text) == "" {
		return errorAt{0, problem.FileEmpty}
	}
	if at, found := d.strayJob(span{0, len(d.text)}); found {
		return errorAt{at, problem.NoBlock}
	}
	return errorAt{0, problem.NoBlock}
}

func (r *reader) report(job string, errs ...errorAt) {
	for _, e := range errs {
		if isWarning(e.err) {
			if r.warnings++; r.warnings > maxWarnings {
				continue
			}
		}
		r.file.Problems = append(r.file.Problems, NewProblem(r.lineOf(e.at), job, e.err))
	}
}

func (r *reader) readSettings() {
	errs := settingKeys.read(r.top, &r.file.Settings, func(p pair) error {
		if isJobKey(p.key) {
			return warning{problem.JobKeyAtTop(problem.Words(p.key))}
		}
		return settingKeys.typoWarning(p)
	})
	for _, e := range errs {
		if isFatal(e) {
			r.file.SettingsBroken = true
			switch keyOf(e.err) {
			case "timezone":
				r.file.Settings.Zone, r.file.ZoneBroken = "", true
			case "language", "default_time", "holidays", "clock", "snooze", "show_in_calendar": // no job stops for these
				e.err = warning{e.err}
			}
		}
		r.report("", e)
	}
	unreadableZone := func(p pair) bool { return p.err != nil && settingKeys.suggest(p.key) == "timezone" }
	if r.file.Settings.Zone == "" && slices.ContainsFunc(r.top.pairs, unreadableZone) {
		r.file.ZoneBroken = true
	}
	// The settings may go on below where a first job without a header starts.
	if len(r.jobs) > 0 && r.jobs[0].header.start == r.jobs[0].header.end && r.jobs[0].has("timezone") {
		r.file.SettingsBroken, r.file.ZoneBroken = true, r.file.Settings.Zone == ""
	}
}

func (r *reader) readEntry(t table, owner string) {
	errs, job := r.fields.read(t, owner), &r.fields.Job
	entry := Entry{Job: *job, Line: r.lineOf(t.header.start), Broken: slices.ContainsFunc(errs, isFatal)}
	if entry.Broken {
		// With two names it may be two jobs, and neither must count as cancelled.
		entry.Job = Job{Name: when(secondName(t.pairs) == len(t.pairs) && trim(job.Name) != "", job.Name)}
	}
	r.file.Entries = append(r.file.Entries, entry)
	r.report(job.Name, errs...)
	for _, extra := range t.extras {
		// Such a table may well have a note or a link of its own.
		extra.pairs = slices.DeleteFunc(slices.Clone(extra.pairs), func(p pair) bool { return p.key == "note" || p.key == "link" })
		r.report(job.Name, strayKeys(extra)...)
	}
}

// isJobKey reports whether a key elsewhere is likely meant for a job. Anything may have a name.
func isJobKey(name string) bool { return jobKeys.has(name) && name != "name" }

// strayKeys warns of our keys in a table that is not ours.
func strayKeys(t table) (errs []errorAt) {
	for _, p := range t.pairs {
		switch {
		case p.err != nil:
			return append(errs, errorAt{p.start, warning{p.err}})
		case settingKeys.has(p.key) || isJobKey(p.key):
			errs = append(errs, errorAt{p.start, warning{problem.KeyInOtherTable(problem.Words(p.key), problem.Quote(t.name))}})
		}
	}
	return errs
}

// checkBlock reports a missing closing fence, and jobs outside the block.
func (r *reader) checkBlock() {
	if !r.closed {
		r.report("", errorAt{r.block.start - 1, problem.BlockNotClosed(problem.Words(r.fence))})
	}
	if at, found := r.strayJob(span{0, r.block.start}); found {
		r.report("", errorAt{at, warning{problem.JobOutsideBlock}})
	}
	at, found := r.strayJob(span{r.block.end, len(r.text)})
	if !found {
		return
	}
	r.report("", errorAt{at, warning{problem.JobOutsideBlock}})
	// A fence inside a text has ended the block early. Without a name, the entry
	// keeps the jobs below from counting as cancelled.
	isOpen := func(p pair) bool { return errors.Is(p.err, problem.TripleQuoteNotClosed) }
	if last := len(r.jobs) - 1; last >= 0 && slices.ContainsFunc(r.jobs[last].pairs, isOpen) {
		r.file.Entries[last].Job.Name = ""
	}
}
