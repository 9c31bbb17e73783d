package cronfile

import (
	"slices"
	"strings"

	"tickler/scheduler/internal/problem"
)

// table is a header and the pairs below it, or one {...} of `jobs = [...]`.
type table struct {
	header span   // empty if it has none; of an inline table, the whole of it
	name   string // in lower case, without brackets
	err    error  // in the header
	pairs  []pair
	extras []table // its [jobs.x] tables

	inline bool
	comma  int // the one that follows an inline table, or 0
}

// pair is `key = value`, or a line that should have been one.
type pair struct {
	span
	spelled string // the key as written
	key     string // the key as canonical returns it
	valueAt int
	value   value
	err     error
}

const jobHeader = "[[jobs]]"

func (t table) find(key string) (pair, bool) {
	for _, p := range t.pairs {
		if p.key == key {
			return p, true
		}
	}
	return pair{}, false
}

func (t table) has(key string) bool {
	_, found := t.find(key)
	return found
}

func (t table) looksLikeJob() bool { return t.has("cron") || t.has("every") || t.has("prompt") }

// cutTables cuts the block into tables and sorts them by what they are.
func (d *document) cutTables() {
	s := scanner{text: d.text[:d.block.end], indent: d.indent}
	top, at := s.table(table{}, d.block.start)
	d.list, d.jobs = s.list, slices.Grow(s.listed, min(strings.Count(s.text, jobHeader), MaxJobs))
	d.addTop(top)
	for at < d.block.end && len(d.jobs) <= MaxJobs {
		var t table
		t, _ = headerAt(s.text, at)
		t, at = s.table(t, nextLine(s.text, at))
		switch last := len(d.jobs) - 1; {
		case t.name == "jobs":
			d.addJob(t)
		case strings.HasPrefix(t.name, "jobs.") && last >= 0 && !t.looksLikeJob():
			d.jobs[last].extras = append(d.jobs[last].extras, t)
		case t.looksLikeJob():
			t.err = problem.BadHeader
			d.addJob(t)
		case len(t.pairs) > 0:
			d.others = append(d.others, t)
		}
	}
}

// addTop keeps the settings apart from a first job that has lost its header.
func (d *document) addTop(t table) {
	d.top = t
	if t.looksLikeJob() || t.has("jobs") {
		first := slices.IndexFunc(t.pairs, func(p pair) bool {
			return p.key == "jobs" || jobKeys.has(p.key) && !settingKeys.has(p.key)
		})
		d.top.pairs = t.pairs[:first]
		d.addJob(withoutHeader(t.pairs[first:]))
	}
}

// addJob keeps a job apart from following ones that have lost their headers.
func (d *document) addJob(t table) {
	for len(d.jobs) < MaxJobs {
		second := secondName(t.pairs)
		if second == len(t.pairs) {
			break
		}
		rest := t.pairs[second:]
		if !(table{pairs: t.pairs[:second]}).looksLikeJob() || !(table{pairs: rest[:secondName(rest)]}).looksLikeJob() {
			break
		}
		t.pairs = t.pairs[:second]
		d.jobs = append(d.jobs, t)
		t = withoutHeader(rest)
	}
	d.jobs = append(d.jobs, t)
}

func secondName(pairs []pair) int {
	named := false
	for i, p := range pairs {
		if p.key == "name" {
			if named {
				return i
			}
			named = true
		}
	}
	return len(pairs)
}

func withoutHeader(pairs []pair) table {
	t := table{header: span{pairs[0].start, pairs[0].start}, pairs: pairs}
	if pairs[0].key != "jobs" { // which has an error of its own
		t.err = problem.NoHeader
	}
	return t
}

// headerAt reads the line at an offset as a header. A near miss of [[jobs]] is one
// too, with an error, so that its keys are not taken for the previous job's.
func headerAt(text string, at int) (table, bool) {
	at = skipBlanks(text, at)
	if at == len(text) || !strings.ContainsRune(`[jJ\`, rune(text[at])) {
		return table{}, false
	}
	line, _, _ := strings.Cut(text[at:nextLine(text, at)], "#")
	line = trim(line)
	t := table{header: span{at, at + len(line)}, name: "jobs"}
	if line == jobHeader {
		return t, true
	}
	squeezed := squeeze(line, func(r rune) bool { return quoteKind(r) != 0 })
	name, _, closed := strings.Cut(strings.TrimLeft(squeezed, `[\`), "]")
	switch name = strings.TrimRight(name, `\`); {
	case squeezed == jobHeader:
	case (name == "jobs" || name == "job") && (closed || line[0] == '['):
		t.err = problem.BadHeader
	case name != "" && (squeezed == "["+name+"]" || squeezed == "[["+name+"]]"):
		t.name = name
	default:
		return table{}, false
	}
	return t, true
}

// nextJobHeader returns the first line from an offset on that starts a job, or
// the end of the text.
func nextJobHeader(text string, at int) int {
	for ; at < len(text); at = nextLine(text, at) {
		if t, _ := headerAt(text, at); t.name == "jobs" {
			break
		}
	}
	return at
}
