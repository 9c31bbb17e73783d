package tasks

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tickler/bot/internal/markdown"
	"tickler/scheduler/textfile"
)

const (
	space  = `[\t\p{Zs}]` // phones type no-break spaces
	bullet = `(?:[-*+]|\d{1,9}[.)])` + space + `+`
)

var (
	taskStart  = regexp.MustCompile(`^` + space + `*` + bullet + `\[(` + space + `|[xX])\]` + space)
	fenceStart = regexp.MustCompile(`^` + space + `*(?:` + bullet + ")?(?:(`{3,})[^`]*$|(~{3,}))")

	// nextLine is an indented line that starts no block of its own, and blockStart one that does.
	nextLine   = regexp.MustCompile(`^[ \t]+[^\s\p{Zs}]`)
	blockStart = regexp.MustCompile(`^` + space + `*(?:` + bullet + `|[-*+]$|>|#{1,6} |\||:::)`)

	errUnreadable = errors.New("TODO.md would not read back the same in its encoding; save it as UTF-8")
)

// file is a TODO.md cut into lines.
type file struct {
	lines  []line
	form   textfile.Form
	ending string
	// endsInFence says that the last code block is never closed.
	endsInFence bool
}

type line struct {
	text, ending string
	// fenced marks the lines of a code block after the one that opens it.
	fenced, opensFence bool
	task               Task
	// continues marks the further lines of a task's text.
	continues bool
}

func (l line) isTask() bool { return l.task.Text != "" }

// mark puts a sign into a task's box.
func (l *line) mark(sign string) {
	at := taskStart.FindStringSubmatchIndex(l.text)
	l.text = l.text[:at[2]] + sign + l.text[at[3]:]
}

func read(content []byte) (*file, error) {
	if len(content) > MaxBytes {
		return nil, ErrTooLarge
	}
	text, form, err := textfile.Decode(content)
	if err != nil {
		return nil, fmt.Errorf("TODO.md: %w", err)
	}
	f := &file{form: form, ending: textfile.LineEnding(text)}
	fence := ""
	for text != "" {
		var l line
		var more []line
		l.text, l.ending, text = cutLine(text)
		if l.fenced = fence != ""; l.fenced {
			if bare := strings.TrimSpace(l.text); strings.HasPrefix(bare, fence) && strings.Trim(bare, fence[:1]) == "" {
				fence = ""
			}
		} else if start := taskStart.FindStringSubmatch(l.text); start != nil {
			var source string
			source, more, text = cutTask(l.text[len(start[0]):], text)
			l.task = Task{Text: Clean(markdown.Inline(source)), Done: strings.EqualFold(start[1], "x")}
		} else if start := fenceStart.FindStringSubmatch(l.text); start != nil {
			fence, l.opensFence = start[1]+start[2], true
		}
		f.lines = append(append(f.lines, l), more...)
	}
	f.endsInFence = fence != ""
	return f, nil
}

// cutTask takes the further lines of a task off the text that follows its first, and returns its whole source.
func cutTask(first, text string) (source string, more []line, rest string) {
	sources := []string{first}
	for {
		l := line{continues: true}
		l.text, l.ending, rest = cutLine(text)
		if !nextLine.MatchString(l.text) || blockStart.MatchString(l.text) || fenceStart.MatchString(l.text) {
			return strings.Join(sources, "\n"), more, text
		}
		sources, more, text = append(sources, l.text), append(more, l), rest
	}
}

func cutLine(text string) (first, ending, rest string) {
	at := strings.IndexAny(text, "\r\n")
	if at < 0 {
		return text, "", ""
	}
	end := at + 1
	if strings.HasPrefix(text[at:], "\r\n") {
		end++
	}
	return text[:at], text[at:end], text[end:]
}

func (f *file) bytes() ([]byte, error) {
	var text strings.Builder
	for _, l := range f.lines {
		text.WriteString(l.text)
		text.WriteString(l.ending)
	}
	content := f.form.Encode(text.String())
	if len(content) > MaxBytes {
		return nil, ErrTooLarge
	}
	// UTF-16 without a byte order mark is known only by its share of ASCII.
	if back, _, err := textfile.Decode(content); err != nil || back != text.String() {
		return nil, errUnreadable
	}
	return content, nil
}

// last returns the place of the last line of a kind, or -1.
func (f *file) last(is func(line) bool) int {
	for i, l := range slices.Backward(f.lines) {
		if is(l) {
			return i
		}
	}
	return -1
}

// placeForTask returns the place below the last open task and all that is indented
// under it; with none, the end. It is never inside a code block.
func (f *file) placeForTask() int {
	end := len(f.lines)
	if f.endsInFence {
		end = f.last(func(l line) bool { return l.opensFence })
	}
	place := 1 + f.last(func(l line) bool { return l.isTask() && !l.task.Done })
	if place == 0 {
		return end
	}
	for i := place; i < end; i++ {
		switch l := f.lines[i]; {
		case l.fenced:
		case strings.TrimSpace(l.text) == "":
			continue
		case l.text[0] != ' ' && l.text[0] != '\t':
			return place
		}
		place = i + 1
	}
	return place
}

// insert adds a line. A file with no final line break stays so.
func (f *file) insert(place int, text string) {
	added := line{text: text, ending: f.ending}
	if place > 0 && f.lines[place-1].ending == "" {
		f.lines[place-1].ending, added.ending = f.ending, ""
	}
	f.lines = slices.Insert(f.lines, place, added)
}

// remove takes out the tasks of a kind, with their further lines. A file with no final line break stays so.
func (f *file) remove(is func(line) bool) {
	unended := len(f.lines) > 0 && f.lines[len(f.lines)-1].ending == ""
	var kept []line
	removing := false
	for _, l := range f.lines {
		if removing = is(l) || removing && l.continues; !removing {
			kept = append(kept, l)
		}
	}
	if f.lines = kept; unended && len(f.lines) > 0 {
		f.lines[len(f.lines)-1].ending = ""
	}
}
