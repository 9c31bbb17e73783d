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
	if h.ToldJobs == nil {
		h.ToldJobs = map[ID]*Record{}
	}
	if _, noted := h.ToldJobs[id]; !noted {
		h.ToldJobs[id] = before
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

// Unsettled reports whether the owner has yet to hear of something.
func (h *Head) Unsettled() bool {
	return h.Report != nil || len(h.ToldJobs) > 0 || h.ToldSettings != nil || !slices.Equal(h.problemKeys(), h.ToldProblems)
}

// Settle makes the Report of the saves since the last one, unless that still
// waits to be heard. There is none if they changed nothing in the end.
func (b Book) Settle(now time.Time) Book {
	if b.Report != nil {
		return b
	}
	report := Report{Owner: b.Owner, Problems: b.newProblems(), Unusable: b.Unusable}
	report.Mended = len(b.ToldProblems) > 0 && len(b.Problems) == 0
	b.compareJobs(&report)
	if b.ToldSettings != nil {
		report.Settings = new(b.Settings)
	}
	guessed := func(e Entry) bool { return b.Settings.Zone == "" && e.Job.Schedule.Zone == "" }
	if slices.ContainsFunc(report.Added, guessed) || slices.ContainsFunc(report.Changed, guessed) {
		report.GuessedZone = b.zone().String()
	}
	b = b.withOwnHead()
	b.ToldJobs, b.ToldSettings, b.ToldProblems = nil, nil, b.problemKeys()
	if len(report.Added)+len(report.Changed)+len(report.Removed)+len(report.Problems) > 0 || report.Settings != nil || report.Mended {
		report.Key = fmt.Sprintf("%q/%s/%d", b.Owner, b.Hash, now.UnixMilli())
		b.Report = &report
	}
	return b
}

// Reported notes that the Report has been heard.
func (b Book) Reported() Book {
	b = b.withOwnHead()
	b.Report = nil
	return b
}

func (h *Head) newProblems() (problems []cronfile.Problem) {
	told := map[string]int{}
	for _, key := range h.ToldProblems {
		told[key]++
	}
	for _, p := range h.Problems {
		key := problemKey(p)
		if told[key]--; told[key] < 0 {
			problems = append(problems, p)
		}
	}
	return problems
}

func (b Book) compareJobs(report *Report) {
	zone, told := b.zone(), maps.Clone(b.ToldJobs)
	for _, r := range b.Records {
		before, changed := told[r.ID]
		delete(told, r.ID)
		if !changed || r.State == Spent || before != nil && before.Job == r.Job {
			continue
		}
		entry := r.entry(zone)
		undo := Change{ID: r.ID, Old: &entry.Job}
		if before == nil {
			report.Added = append(report.Added, entry)
		} else {
			report.Changed, undo.New = append(report.Changed, entry), new(before.Job.unpack())
		}
		// A cancelled job that comes back may do so under another ID.
		if slices.ContainsFunc(b.Made, func(m Made) bool { return m.Old == r.Job && (m.ID == r.ID || before == nil) }) {
			report.Reverted, report.Undo = true, append(report.Undo, undo)
		}
	}
	removed := slices.DeleteFunc(slices.Collect(maps.Values(told)), func(r *Record) bool { return r == nil })
	slices.SortFunc(removed, func(a, b *Record) int { return cmp.Or(cmp.Compare(a.Position, b.Position), cmp.Compare(a.ID, b.ID)) })
	for _, r := range removed {
		entry := r.entry(zone)
		report.Removed = append(report.Removed, entry)
		if !r.done() {
			report.Undo = append(report.Undo, Change{ID: r.ID, New: &entry.Job})
			report.Reverted = report.Reverted || slices.ContainsFunc(b.Made, func(m Made) bool { return m.ID == r.ID && m.Old == "" })
		}
	}
}
