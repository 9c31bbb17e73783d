package cronfile

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/unicode/norm"

	"tickler/scheduler/internal/problem"
)

// value is what stands after an `=`. A key reads it by its text, so quotes around
// a number, a date or true make no difference.
type value struct {
	kind      unstable.Kind
	text      string
	items     []value
	multiline bool
}

func (v value) single() (string, error) {
	if v.kind == unstable.Array || v.kind == unstable.InlineTable {
		return "", problem.NotSingleValue
	}
	return v.text, nil
}

// freeText returns a text without the line break before its closing quotes.
func (v value) freeText() (string, error) {
	if v.multiline {
		v.text = trim(v.text)
	}
	return v.single()
}

// parseValue reads a value with parse, which sees full-width letters and digits as plain
// ones. An empty value is the zero T, as if it were left out.
func parseValue[T any](v value, parse func(string) (T, error)) (result T, err error) {
	text, err := v.single()
	if text = trim(text); text == "" {
		return result, err
	}
	return parse(norm.NFKC.String(text))
}

// list takes a single value as a list of one.
func (v value) list() []value {
	if v.kind != unstable.Array {
		return []value{v}
	}
	return v.items
}

// listOf reads each item of a list with parse, and passes over the empty ones.
func listOf[T any](v value, parse func(string) (T, error)) ([]T, error) {
	var list []T
	for _, item := range v.list() {
		if item.kind == unstable.String && trim(item.text) == "" {
			continue
		}
		parsed, err := parseValue(item, parse)
		if err != nil {
			return nil, err
		}
		list = append(list, parsed)
	}
	return list, nil
}

func (v value) boolean() (bool, error) {
	switch strings.ToLower(trim(v.text)) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, problem.NotBoolean(problem.Quote(v.text))
}

func parseNumber(text string) (int, error) {
	n, err := strconv.Atoi(strings.TrimSuffix(strings.ReplaceAll(text, "_", ""), ".0"))
	if err != nil {
		return 0, problem.NotNumber(problem.Quote(text))
	}
	return n, nil
}

// oneOf returns a parser of these words, in any letter case.
func oneOf(words ...string) func(string) (string, error) {
	return func(text string) (string, error) {
		var choices []problem.Text
		for _, word := range words {
			if strings.EqualFold(text, word) {
				return word, nil
			}
			choices = append(choices, problem.Quote(word))
		}
		return "", problem.UnknownValue(problem.Quote(text), problem.Or(choices...))
	}
}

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

// when returns text if the condition holds, or else nothing.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
