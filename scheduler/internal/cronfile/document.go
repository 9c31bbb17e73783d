package cronfile

import (
	"errors"
	"slices"
	"strings"

	"tickler/scheduler/internal/problem"
	"tickler/scheduler/textfile"
)

// span is a range of bytes in a document's text.
type span struct{ start, end int }

// document is a file's text, and where its block and tables lie.
type document struct {
	form    textfile.Form
	notUTF8 bool   // some bytes are not UTF-8
	saved   string // as it was saved
	text    string // the same with each lone CR as LF, so offsets are the same in both
	lines   []int  // where each line starts

	fence  string // what opened the block; empty if there is none
	indent string // of the opening fence
	block  span   // the lines between the fences
	closed bool

	top    table   // the settings
	jobs   []table // one for each Entry
	others []table // tables that are neither
	list   int     // just inside the bracket of `jobs = [`, or 0
}

func open(content []byte) (*document, error) {
	if len(content) > MaxBytes {
		return nil, problem.FileTooLarge
	}
	text, form, err := textfile.Decode(content)
	if err != nil && !errors.Is(err, textfile.ErrNotUTF8) {
		return nil, err
	}
	d := &document{form: form, notUTF8: err != nil, saved: text, text: withoutLoneCR(text)}
	d.lines = make([]int, 1, strings.Count(d.text, "\n")+1)
	for line := range strings.Lines(d.text) {
		if strings.HasSuffix(line, "\n") {
			d.lines = append(d.lines, d.lines[len(d.lines)-1]+len(line))
		}
	}
	d.findBlock()
	d.cutTables()
	if len(d.jobs) > MaxJobs {
		return nil, problem.TooManyJobs
	}
	return d, nil
}

func withoutLoneCR(text string) string {
	if !strings.Contains(text, "\r") {
		return text
	}
	return strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text)
}

func (d *document) findBlock() {
	at := 0
	for line := range strings.Lines(d.text) {
		at += len(line)
		fence, info := cutFence(line)
		switch {
		case fence == "":
		case d.fence == "" && isTOML(info):
			d.fence, d.indent = fence, line[:skipBlanks(line, 0)]
			d.block = span{at, len(d.text)}
		case d.fence != "" && info == "" && strings.HasPrefix(fence, d.fence):
			d.block.end, d.closed = at-len(line), true
			return
		}
	}
}

// cutFence splits a line such as "```toml" into its fence and the rest.
func cutFence(line string) (fence, info string) {
	line = line[skipBlanks(line, 0):]
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return "", ""
	}
	rest := strings.TrimLeft(line, line[:1])
	return line[:len(line)-len(rest)], trim(rest)
}

func isTOML(info string) bool {
	rest, found := strings.CutPrefix(strings.ToLower(info), "toml")
	return found && (rest == "" || skipBlanks(rest, 0) > 0) && !strings.Contains(rest, "`")
}

// lineOf returns the number of the line that holds an offset.
func (d *document) lineOf(offset int) int {
	number, _ := slices.BinarySearch(d.lines, offset+1)
	return number
}

// lineAt returns the line that holds an offset, with its line break.
func (d *document) lineAt(offset int) span {
	return span{d.lines[d.lineOf(offset)-1], nextLine(d.text, offset)}
}

// strayJob returns where the first job header in a part of the text is. The guide's examples do not count.
func (d *document) strayJob(part span) (int, bool) {
	text := d.text[:part.end]
	at := nextJobHeader(text, part.start)
	for at < part.end && startsWithExample(text[at:]) {
		at = nextJobHeader(text, nextLine(text, at))
	}
	return at, at < part.end
}
