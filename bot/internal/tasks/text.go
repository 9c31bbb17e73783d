package tasks

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// An underscore inside a word and a plain ampersand are no markup. Leaving them
// alone keeps links usable.
var markup = regexp.MustCompile("[\\\\`*\\[\\]<~]|\\b_+|_+\\b|&#?\\w+;")

// Clean returns a text as a task holds it: one line, with single spaces and composed accents.
func Clean(text string) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	})
	return norm.NFC.String(strings.Join(words, " "))
}

// escape makes Markdown show a text as it is.
func escape(text string) string {
	return markup.ReplaceAllStringFunc(text, func(found string) string {
		if found[0] == '_' {
			return strings.Repeat(`\_`, len(found))
		}
		return `\` + found
	})
}
