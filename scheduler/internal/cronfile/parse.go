// Package cronfile reads CRON.md into jobs and problems, and splices changes into
// it. A fault stays with its own job, and a splice keeps every byte that it does
// not mean to change. It is pure. docs/cron-md.md describes the format.
package cronfile

import (
	"cmp"
	"errors"
	"slices"

	"tickler/scheduler/internal/problem"
)

// The limits of a file.
const (
	MaxBytes = 1 << 20
	MaxJobs  = 2000
	MaxText  = 4000 // characters
)

// maxWarnings keeps a file of nonsense from making a flood of notices.
const maxWarnings = MaxJobs

// File is what a CRON.md says.
type File struct {
	Settings Settings
	Entries  []Entry // in file order, broken ones too
	Problems []Problem
	// Usable is false of a file that is empty, unreadable, past a limit, without
	// a block or cut off. It cancels nothing. One that is cut off still has the
	// Entries that splices count by.
	Usable bool
	// SettingsBroken says that a top-level key could not be read, so that a
	// setting that is not set may not be meant that way.
	SettingsBroken bool
	// ZoneBroken says so of the time zone: a guess must not stand in for it.
	ZoneBroken bool
}

// Entry is a job and where it starts. Of a broken one only Job.Name holds, and
// that is empty if it cannot be read for sure.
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

// reader gathers a File from a document.
type reader struct {
	*document
	file     File
	warnings int
}

func (d *document) read(owner string) File {
	r := reader{document: d, file: File{Usable: d.closed, Entries: make([]Entry, 0, len(d.jobs))}}
	if d.fence == "" {
		r.report("", d.noBlock())
		return r.file
	}
	r.readSettings()
	for _, t := range d.jobs {
		r.readEntry(t, owner)
	}
	for _, t := range d.others {
		r.report("", strayKeys(t)...)
	}
	r.checkSurroundings()
	slices.SortStableFunc(r.file.Problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	return r.file
}

func (d *document) noBlock() fault {
	if trim(d.text) == "" {
		return fault{0, problem.FileEmpty}
	}
	if at, found := d.strayJob(span{0, len(d.text)}); found {
		return fault{at, problem.NoBlock}
	}
	return fault{0, problem.NoBlock}
}

func (r *reader) report(job string, faults ...fault) {
	for _, f := range faults {
		if isWarning(f.err) {
			if r.warnings++; r.warnings > maxWarnings {
				continue
			}
		}
		r.file.Problems = append(r.file.Problems, NewProblem(r.lineOf(f.at), job, f.err))
	}
}

func (r *reader) readSettings() {
	faults := settingKeys.read(r.top, &r.file.Settings, func(p pair) error {
		if jobKeys.has(p.key) && p.key != "name" {
			return warning{problem.JobKeyAtTop(problem.Words(p.key))}
		}
		return settingKeys.typoWarning(p)
	})
	for _, f := range faults {
		if isFatal(f) {
			r.file.SettingsBroken = true
			switch keyOf(f.err) {
			case "timezone":
				r.file.Settings.Zone, r.file.ZoneBroken = "", true
			case "language", "default_time": // no job depends on these
				f.err = warning{f.err}
			}
		}
		r.report("", f)
	}
	garbledZone := func(p pair) bool { return p.fault != nil && settingKeys.meant(p.key) == "timezone" }
	if r.file.Settings.Zone == "" && slices.ContainsFunc(r.top.pairs, garbledZone) {
		r.file.ZoneBroken = true
	}
	// The settings may go on below where a first job without a header starts.
	if len(r.jobs) > 0 && r.jobs[0].header.start == r.jobs[0].header.end && r.jobs[0].has("timezone") {
		r.file.SettingsBroken, r.file.ZoneBroken = true, r.file.Settings.Zone == ""
	}
}

func (r *reader) readEntry(t table, owner string) {
	job, faults := readJob(t, owner)
	entry := Entry{Job: job, Line: r.lineOf(t.header.start), Broken: slices.ContainsFunc(faults, isFatal)}
	if entry.Broken {
		// With two names it may be two jobs, and neither must count as cancelled.
		entry.Job = Job{Name: when(secondName(t.pairs) == len(t.pairs) && trim(job.Name) != "", job.Name)}
	}
	r.file.Entries = append(r.file.Entries, entry)
	r.report(job.Name, faults...)
	for _, extra := range t.extras {
		// Such a table may well have a note or a link of its own.
		extra.pairs = slices.DeleteFunc(slices.Clone(extra.pairs), func(p pair) bool { return p.key == "note" || p.key == "link" })
		r.report(job.Name, strayKeys(extra)...)
	}
}

// strayKeys warns of our keys in a table that is not ours.
func strayKeys(t table) (faults []fault) {
	for _, p := range t.pairs {
		switch {
		case p.fault != nil:
			return append(faults, fault{p.start, warning{p.fault}})
		case settingKeys.has(p.key) || jobKeys.has(p.key) && p.key != "name":
			faults = append(faults, fault{p.start, warning{problem.KeyInOtherTable(problem.Words(p.key), problem.Quote(t.name))}})
		}
	}
	return faults
}

// checkSurroundings looks at the closing fence, and for jobs outside the block.
func (r *reader) checkSurroundings() {
	if !r.closed {
		r.report("", fault{r.block.start - 1, problem.BlockNotClosed(problem.Words(r.fence))})
	}
	if at, found := r.strayJob(span{0, r.block.start}); found {
		r.report("", fault{at, warning{problem.JobOutsideBlock}})
	}
	at, found := r.strayJob(span{r.block.end, len(r.text)})
	if !found {
		return
	}
	r.report("", fault{at, warning{problem.JobOutsideBlock}})
	// A fence inside a text has ended the block early. Without a name, the entry
	// keeps the jobs below from counting as cancelled.
	isOpen := func(p pair) bool { return errors.Is(p.fault, problem.TripleQuoteNotClosed) }
	if last := len(r.jobs) - 1; last >= 0 && slices.ContainsFunc(r.jobs[last].pairs, isOpen) {
		r.file.Entries[last].Job.Name = ""
	}
}
