package cronfile

import (
	"strconv"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/unicode/norm"

	"tickler/scheduler/internal/problem"
	"tickler/scheduler/rule"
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

func parseZone(name string) (string, error) {
	if _, err := rule.LoadZone(name); err != nil {
		return "", problem.UnknownZone(problem.Quote(name))
	}
	return name, nil
}

func parseDuration(text string) (time.Duration, error) {
	span, err := rule.ParseSpan(text)
	return span.Duration(), err
}
