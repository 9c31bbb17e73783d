package cronfile

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The revision line is a comment in the block that counts the bot's writes, and so
// tells which version a save was made from. Its checksum makes a line that is
// mistyped, or copied from someone else's file, count as no line.
const revisionLabel = "# tickler revision"

var revisionLine = regexp.MustCompile(`(?m)^[ \t]*` + revisionLabel + `\b((?: \d[\w-]*)?)`)

// maxRevisionLines bounds the work on a file that is full of them.
const maxRevisionLines = 20

func revisionValue(owner string, revision int) string {
	sum := sha256.Sum256(fmt.Append(nil, owner, "/", revision))
	return fmt.Sprintf(" %d-%x", revision, sum[:2])
}

// revisionValues returns what follows the label on each revision line.
func (d *document) revisionValues() (values []span) {
	block := d.text[d.block.start:d.block.end]
	last := strings.LastIndex(block, revisionLabel) // the pattern is slow, and the line is usually the first
	if last < 0 {
		return nil
	}
	line, _, _ := strings.Cut(block[last:], "\n")
	for _, at := range revisionLine.FindAllStringSubmatchIndex(block[:last+len(line)], maxRevisionLines) {
		value := span{d.block.start + at[2], d.block.start + at[3]}
		if !d.top.hasValueAt(value.start) && !anyValueAt(d.jobs, value.start) && !anyValueAt(d.others, value.start) {
			values = append(values, value)
		}
	}
	return values
}

// hasValueAt reports whether an offset is inside a value, such as a text of several lines.
func (t table) hasValueAt(at int) bool {
	return anyValueAt(t.extras, at) || slices.ContainsFunc(t.pairs, func(p pair) bool { return p.start < at && at < p.end })
}

func anyValueAt(tables []table, at int) bool {
	return slices.ContainsFunc(tables, func(t table) bool { return t.hasValueAt(at) })
}

// revision returns the highest valid revision, or 0.
func (d *document) revision(owner string) (highest int) {
	for _, value := range d.revisionValues() {
		text := d.text[value.start:value.end]
		digits, _, _ := strings.Cut(strings.TrimSpace(text), "-")
		if n, err := strconv.ParseInt(digits, 10, 31); err == nil && text == revisionValue(owner, int(n)) {
			highest = max(highest, int(n))
		}
	}
	return highest
}

// SetRevision writes the revision on each revision line, or on a new one at the top of the block.
func SetRevision(content []byte, owner string, revision int) ([]byte, error) {
	d, err := openWithBlock(content)
	if err != nil {
		return nil, err
	}
	var edits []edit
	for _, value := range d.revisionValues() {
		edits = append(edits, edit{value, revisionValue(owner, revision)})
	}
	if len(edits) == 0 {
		edits = append(edits, insert(d.block.start, d.indent+revisionLabel+revisionValue(owner, revision)+"\n"))
	}
	return verified(d.apply(edits...), owner, d.read(owner))
}
