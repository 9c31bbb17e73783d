// Package cronfile reads CRON.md into jobs and problems, and splices changes into
// it. A fault stays with its own job, and a splice keeps every byte that it does
// not mean to change. It is pure. docs/cron-md.md describes the format.
package cronfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// The limits of a file.
const (
	MaxBytes = 1 << 20
	MaxJobs  = 2000
	MaxText  = 4000 // characters
)

// maxWarnings keeps a file of nonsense from making a flood of notices.
const maxWarnings = MaxJobs

var (
	errTooLarge = errors.New("the file is larger than the limit of 1 MiB; move what is not a job to another file")
	errTooMany  = errors.New("the file has more than the limit of 2,000 jobs; remove some")
	errTooLong  = errors.New("the text is longer than the limit of 4,000 characters; shorten it")

	errEmpty   = errors.New("the file is missing or empty; jobs go between a line ```toml and a line ```")
	errNoBlock = errors.New("the file has no toml block; put a line ```toml above the jobs, and a line ``` below them")
	errStray   = warning("this job is outside the first toml block, so it does not run; move it, and any that follow it, into that block")
)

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
		return File{Problems: []Problem{{Line: 1, Message: err.Error()}}}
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
		return fault{0, errEmpty}
	}
	if at, found := d.strayJob(span{0, len(d.text)}); found {
		return fault{at, errNoBlock}
	}
	return fault{0, errNoBlock}
}

func (r *reader) report(job string, faults ...fault) {
	for _, f := range faults {
		if f.isWarning() {
			if r.warnings++; r.warnings > maxWarnings {
				continue
			}
		}
		r.file.Problems = append(r.file.Problems, Problem{r.lineOf(f.at), job, f.err.Error(), f.isWarning()})
	}
}

func (r *reader) readSettings() {
	faults := settingKeys.read(r.top, &r.file.Settings, func(p pair) error {
		if jobKeys.has(p.key) && p.key != "name" {
			return warning(p.key + " has no effect above the first [[jobs]] line; move it into each job that needs it")
		}
		return settingKeys.slip(p)
	})
	for _, f := range faults {
		if isFatal(f) {
			r.file.SettingsBroken = true
			switch blamed, _ := errors.AsType[keyError](f.err); blamed.key {
			case "timezone":
				r.file.Settings.Zone, r.file.ZoneBroken = "", true
			case "language", "default_time": // no job depends on these
				f.err = warning(f.err.Error())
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
			return append(faults, fault{p.start, warning(p.fault.Error())})
		case settingKeys.has(p.key) || jobKeys.has(p.key) && p.key != "name":
			message := fmt.Sprintf("%s has no effect in the table %s; move it out, or remove that header", p.key, cite(t.name))
			faults = append(faults, fault{p.start, warning(message)})
		}
	}
	return faults
}

// checkSurroundings looks at the closing fence, and for jobs outside the block.
func (r *reader) checkSurroundings() {
	if !r.closed {
		r.report("", fault{r.block.start - 1, fmt.Errorf("the block that starts here has no end, so the file may be cut off; add a line %s below the last job", r.fence)})
	}
	if at, found := r.strayJob(span{0, r.block.start}); found {
		r.report("", fault{at, errStray})
	}
	at, found := r.strayJob(span{r.block.end, len(r.text)})
	if !found {
		return
	}
	r.report("", fault{at, errStray})
	// A fence inside a text has ended the block early. Without a name, the entry
	// keeps the jobs below from counting as cancelled.
	isOpen := func(p pair) bool { return errors.Is(p.fault, errOpenText) }
	if last := len(r.jobs) - 1; last >= 0 && slices.ContainsFunc(r.jobs[last].pairs, isOpen) {
		r.file.Entries[last].Job.Name = ""
	}
}
