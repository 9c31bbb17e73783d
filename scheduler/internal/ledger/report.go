package ledger

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"tickler/scheduler/internal/cronfile"
)

// noteChange keeps what a job was before the first of the saves that are not yet reported.
func (h *Head) noteChange(id ID, before *Record) {
	if h.ReportedJobs == nil {
		h.ReportedJobs = map[ID]*Record{}
	}
	if _, noted := h.ReportedJobs[id]; !noted {
		h.ReportedJobs[id] = before
	}
}

// problemKey leaves out the line, which moves with every edit above it.
func problemKey(p cronfile.Problem) string { return digest([]byte(p.Job + "\x00" + p.Message)) }

func (h *Head) problemKeys() []string {
	var keys []string
	for _, p := range h.Problems {
		keys = append(keys, problemKey(p))
	}
	return keys
}

// HasUnreported reports whether something has yet to be reported to the owner.
func (h *Head) HasUnreported() bool {
	return h.Report != nil || len(h.ReportedJobs) > 0 || h.ReportedSettings != nil || h.MergedSave ||
		!slices.Equal(h.problemKeys(), h.ReportedProblems)
}

// BuildReport makes the Report of the saves since the last one, unless that one still
// waits for the Listener. There is none if they changed nothing in the end.
func (b Book) BuildReport(now time.Time) Book {
	if b.Report != nil {
		return b
	}
	report := Report{Owner: b.Owner, Problems: b.newProblems(), Unusable: b.Unusable, Merged: b.MergedSave}
	report.Mended = len(b.ReportedProblems) > 0 && len(b.Problems) == 0
	b.compareJobs(&report)
	if b.ReportedSettings != nil {
		report.Settings = new(b.Settings)
	}
	guessed := func(e Entry) bool { return b.Settings.Zone == "" && e.Job.Schedule.Zone == "" }
	if slices.ContainsFunc(report.Added, guessed) || slices.ContainsFunc(report.Changed, guessed) {
		report.GuessedZone = b.defaults().zone.String()
	}
	b = b.withOwnHead()
	b.ReportedJobs, b.ReportedSettings, b.ReportedProblems = nil, nil, b.problemKeys()
	b.RevertedJobs, b.MergedSave = nil, false
	if len(report.Added)+len(report.Changed)+len(report.Removed)+len(report.Problems) > 0 || report.Settings != nil || report.Mended || report.Merged {
		report.Key = fmt.Sprintf("%q/%s/%d", b.Owner, b.Hash, now.UnixMilli())
		b.Report = &report
	}
	return b
}

// MarkReported records that the Listener has taken the Report.
func (b Book) MarkReported() Book {
	b = b.withOwnHead()
	b.Report = nil
	return b
}

// HasNewProblems reports whether there is a problem that the owner has not been told of.
func (h *Head) HasNewProblems() bool { return len(h.newProblems()) > 0 }

func (h *Head) newProblems() (problems []cronfile.Problem) {
	reported := map[string]int{}
	for _, key := range h.ReportedProblems {
		reported[key]++
	}
	for _, p := range h.Problems {
		key := problemKey(p)
		if reported[key]--; reported[key] < 0 {
			problems = append(problems, p)
		}
	}
	return problems
}

func (b Book) compareJobs(report *Report) {
	d, reported := b.defaults(), maps.Clone(b.ReportedJobs)
	for _, r := range b.Records {
		before, changed := reported[r.ID]
		delete(reported, r.ID)
		if !changed || r.State == Delivered || before != nil && before.Job == r.Job {
			continue
		}
		entry := r.entry(d)
		undo := Change{ID: r.ID, Old: &entry.Job}
		if before == nil {
			report.Added = append(report.Added, entry)
		} else {
			report.Changed, undo.New = append(report.Changed, entry), new(before.Job.unpack())
		}
		if slices.Contains(b.RevertedJobs, r.ID) {
			report.Reverted, report.Undo = true, append(report.Undo, undo)
		}
	}
	removed := slices.DeleteFunc(slices.Collect(maps.Values(reported)), func(r *Record) bool { return r == nil })
	slices.SortFunc(removed, func(a, b *Record) int { return cmp.Or(cmp.Compare(a.Position, b.Position), cmp.Compare(a.ID, b.ID)) })
	for _, r := range removed {
		entry := r.entry(d)
		report.Removed = append(report.Removed, entry)
		if !r.done() {
			report.Undo = append(report.Undo, Change{ID: r.ID, New: &entry.Job})
			report.Reverted = report.Reverted || slices.Contains(b.RevertedJobs, r.ID)
		}
	}
}
