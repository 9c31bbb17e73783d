package cronfile

import (
	"strings"
	"unicode"
)

func nextLine(text string, at int) int {
	if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(text)
}

// isBlank is true for spaces, also the no-break and invisible ones that come with
// pasted text, but not for LF.
func isBlank(r rune) bool {
	return r != '\n' && unicode.IsSpace(r) || r == '\u200B' || r == '\uFEFF'
}

func skipBlanks(text string, at int) int {
	for i, r := range text[at:] {
		if !isBlank(r) {
			return at + i
		}
	}
	return len(text)
}

func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return r == '\n' || isBlank(r) })
}

// endsLine reports whether only blanks and a comment follow on the line.
func endsLine(text string, at int) bool {
	at = skipBlanks(text, at)
	return at == len(text) || text[at] == '\n' || text[at] == '#'
}

// isPlain reports whether text has only ASCII letters, digits and the extras.
func isPlain(text, extras string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune(extras, r)
	})
}

// when returns text if the condition holds, or else nothing.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// squeeze returns text in lower case, without blanks and without what drop is true for.
func squeeze(text string, drop func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		if isBlank(r) || drop(r) {
			return -1
		}
		return r
	}, strings.ToLower(text))
}
