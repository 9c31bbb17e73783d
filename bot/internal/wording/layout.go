package wording

import (
	"slices"
	"strconv"
	"strings"
)

// A list stops at maxLines or maxListBytes, which leaves room in a message.
const (
	maxLines     = 100
	maxListBytes = 20_000
)

// Joined is texts with a separator between them. It leaves out those that are nil or empty.
type Joined struct {
	Separator string
	Parts     []Text
}

func (j Joined) render(v Voice) string {
	return strings.Join(slices.DeleteFunc(v.renderAll(j.Parts), func(s string) bool { return s == "" }), j.Separator)
}

// If is nil unless a condition holds.
func If(holds bool, text Text) Text {
	if !holds {
		return nil
	}
	return text
}

// Spaced puts texts on one line.
func Spaced(parts ...Text) Text { return Joined{" ", parts} }

// Lines puts each text on a line of its own.
func Lines(parts ...Text) Text { return Joined{"\n", parts} }

// Aside puts a remark in brackets after a text.
func Aside(text, remark Text) Text { return Joined{"", []Text{text, Raw(" ("), remark, Raw(")")}} }

// Dashed puts a dash between a time and what comes then.
func Dashed(time, what Text) Text { return Joined{" – ", []Text{time, what}} }

// Marker is what each line of a List starts with.
type Marker int

// The markers.
const (
	NoMarker Marker = iota
	Dashes
	Numbers
)

// List is as many lines as a message has room for, and then how many more there are.
type List struct {
	Marker Marker
	Items  []Text
}

func (l List) render(v Voice) string {
	lines := l.Shown(v)
	if more := len(l.Items) - len(lines); more > 0 {
		lines = append(lines, "", v.Render(AndMore(Count(more))))
	}
	return strings.Join(lines, "\n")
}

// Shown returns the lines that there is room for.
func (l List) Shown(v Voice) (lines []string) {
	for size := 0; len(lines) < min(len(l.Items), maxLines) && size < maxListBytes; {
		marker := [...]string{NoMarker: "", Dashes: "- ", Numbers: strconv.Itoa(len(lines)+1) + ". "}[l.Marker]
		line := marker + v.Render(l.Items[len(lines)])
		lines, size = append(lines, line), size+len(line)
	}
	return lines
}
