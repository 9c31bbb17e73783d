package cronfile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"tickler/scheduler/textfile"
)

// edit puts text, with LF for its line breaks, in place of a span.
type edit struct {
	span
	text string
}

func insert(at int, text string) edit { return edit{span{at, at}, text} }

// insertLines inserts at the start of a line, or after a last one that has no break.
func (d *document) insertLines(at int, lines string) edit {
	return insert(at, when(at > 0 && d.text[at-1] != '\n', "\n")+lines)
}

// apply returns the file with the edits made, in the form that it was saved in.
// Only removals may overlap.
func (d *document) apply(edits ...edit) []byte {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
	ending, done := textfile.LineEnding(d.saved), 0
	var b strings.Builder
	for _, e := range edits {
		if d.notUTF8 { // its editor would misread UTF-8
			e.text = ascii(e.text)
		}
		b.WriteString(d.saved[done:max(done, e.start)])
		b.WriteString(strings.ReplaceAll(e.text, "\n", ending))
		done = max(done, e.end)
	}
	b.WriteString(d.saved[done:])
	return d.form.Encode(b.String())
}

func writeLines(indent string, lines []string) string {
	return indent + strings.Join(lines, "\n"+indent) + "\n"
}

// setPairs writes those of the wanted keys that are stale into t. Given a job's
// errors, it also rewrites the pairs that have one, and comments out unreadable lines.
// What the user would lose by a rewrite stays as a comment.
func (d *document) setPairs(t table, wanted []written, stale func(int) bool, errs []errorAt) (edits []edit) {
	fatalAt := map[int]bool{}
	for _, e := range errs {
		fatalAt[e.at] = fatalAt[e.at] || isFatal(e)
	}
	present, kept, broken := make([]bool, len(wanted)), false, slices.ContainsFunc(errs, isFatal)
	for n, p := range t.pairs {
		i := slices.IndexFunc(wanted, func(w written) bool { return w.key == p.key })
		invalid := fatalAt[p.start] || errs != nil && p.err != nil
		switch {
		case !invalid && (i < 0 || !stale(i)):
			kept = true
		case i >= 0 && !present[i] && wanted[i].toml != "":
			kept = true
			if !t.inline && (broken || p.err != nil || commentedList.MatchString(d.text[p.valueAt:p.end])) {
				indent := d.text[d.lineAt(p.start).start:p.start]
				edits = append(edits, insert(p.start, p.key+" = "+wanted[i].toml+"\n"+indent))
				edits = append(edits, d.commentOut(p.span)...)
			} else {
				edits = append(edits, edit{span{p.valueAt, p.end}, wanted[i].toml})
			}
		case t.inline && kept:
			edits = append(edits, d.removeItem(p.span, skipToToken(d.text, t.pairs[n-1].end))...)
		case t.inline:
			edits = append(edits, d.removeItem(p.span, skipToToken(d.text, p.end))...)
		case invalid || broken:
			edits = append(edits, d.commentOut(p.span)...)
		default:
			edits = append(edits, d.removeLines(p.span))
		}
		if i >= 0 {
			present[i] = true
		}
	}
	var missing []written
	for i, w := range wanted {
		if !present[i] && stale(i) {
			missing = append(missing, w)
		}
	}
	if pairs := writePairs(missing); len(pairs) > 0 {
		edits = append(edits, d.appendPairs(t, pairs, kept))
	}
	return edits
}

var commentedList = regexp.MustCompile(`^\[(?s:.*)[\s,\[]#`)

func (d *document) commentOut(part span) (edits []edit) {
	for at := part.start; at < part.end; at = nextLine(d.text, at) {
		edits = append(edits, insert(at, "# "))
	}
	return edits
}

// appendPairs adds pairs after the last of t. kept says that one of those stays.
func (d *document) appendPairs(t table, pairs []string, kept bool) edit {
	last := t.header
	if len(t.pairs) > 0 {
		last = t.pairs[len(t.pairs)-1].span
	}
	switch {
	case t.inline && kept:
		return insert(last.end, ", "+strings.Join(pairs, ", "))
	case t.inline:
		return insert(t.header.start+1, strings.Join(pairs, ", "))
	case last == span{}: // the first setting
		apart := d.block.start < d.block.end && !d.isEmpty(d.lineAt(d.block.start))
		return insert(d.block.start, writeLines(d.indent, pairs)+when(apart, "\n"))
	}
	indent := d.text[d.lineAt(last.start).start:last.start]
	return d.insertLines(nextLine(d.text, last.end), writeLines(indent, pairs))
}

func (d *document) fixHeader(t table) []edit {
	if t.err == nil {
		return nil
	}
	return []edit{{t.header, jobHeader + when(t.header.start == t.header.end, "\n"+d.indent)}}
}

func (d *document) isEmpty(line span) bool { return trim(d.text[line.start:line.end]) == "" }

func (d *document) removeLines(part span) edit {
	return edit{span: span{d.lineAt(part.start).start, nextLine(d.text, part.end)}}
}

// removeTable removes t's lines, and the empty one that set it apart.
func (d *document) removeTable(t table) (edits []edit) {
	for _, part := range append([]table{t}, t.extras...) {
		edits = append(edits, d.removeLines(part.header))
		for _, p := range part.pairs {
			edits = append(edits, d.removeLines(p.span))
		}
	}
	gap := d.lineAt(edits[0].start - 1)
	if edits[0].start == d.block.start {
		gap = d.lineAt(edits[len(edits)-1].end)
	}
	if d.isEmpty(gap) {
		edits = append(edits, edit{span: gap})
	}
	return edits
}

// removeItem removes an item of a list or an inline table, and the comma at an
// offset before or after it, if there is one.
func (d *document) removeItem(item span, comma int) []edit {
	if comma == 0 || d.text[comma] != ',' {
		return []edit{{span: item}}
	}
	if comma < item.start && d.isEmpty(span{comma + 1, item.start}) {
		return []edit{{span: span{comma, item.end}}}
	}
	return []edit{{span: item}, {span: span{comma, comma + 1}}}
}
