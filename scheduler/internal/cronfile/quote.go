package cronfile

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// quote writes text as a TOML string on one line, or nothing if it is empty. It
// escapes whatever Markdown would take for a fence or reading would straighten.
func quote(text string) string {
	if text == "" {
		return ""
	}
	quoted := escape(text)
	if strings.Contains(quoted, "'''") { // would close a text left open above
		quoted = strings.ReplaceAll(quoted, "'", `\u0027`)
	}
	if !norm.NFC.IsNormalString(quoted) {
		quoted = ascii(quoted)
	}
	return `"` + quoted + `"`
}

func escape(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch short := strings.IndexRune("\"\\\n\r\t", r); {
		case short >= 0:
			b.WriteString(`\` + `"\nrt`[short:short+1])
		case unicode.IsControl(r) || strings.ContainsRune("`\u00A0\u202F\u2028\u2029", r):
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// ascii escapes all that is not ASCII, which in our TOML occurs only in strings.
func ascii(toml string) string {
	var b strings.Builder
	for _, r := range toml {
		switch {
		case r <= unicode.MaxASCII:
			b.WriteRune(r)
		case r <= 0xFFFF:
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			fmt.Fprintf(&b, `\U%08X`, r)
		}
	}
	return b.String()
}

func quoteList[T any](items []T, text func(T) string) string {
	if len(items) == 0 {
		return ""
	}
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = cmp.Or(quote(text(item)), `""`)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

func quoteOneOrList[T any](items []T, text func(T) string) string {
	if len(items) == 1 {
		return quote(text(items[0]))
	}
	return quoteList(items, text)
}

func verbatim(text string) string { return text }

// quoteSet quotes v, unless it is zero.
func quoteSet[T interface {
	comparable
	fmt.Stringer
}](v T) string {
	if v == *new(T) {
		return ""
	}
	return quote(v.String())
}
