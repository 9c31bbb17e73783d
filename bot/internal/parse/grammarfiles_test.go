package parse

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"tickler/bot/internal/locale"
)

const widestLine = 120

var (
	definition = regexp.MustCompile(`^(\pL+) *=`)
	// An example is quoted in a comment line of its own. Square brackets mark the part that the rule reads.
	exampleLine = regexp.MustCompile(`^\s*// ["“]`)
	example     = regexp.MustCompile(`"([^"]+)"|“([^”]+)”`)
)

// TestGrammarFiles holds each rule to short lines, and to examples that it reads.
func TestGrammarFiles(t *testing.T) {
	for _, l := range languages() {
		checkFolder(t, l, string(l.Code), l.Files)
		if l.Code == locale.English { // the shared examples are in English
			checkFolder(t, l, locale.SharedFolder, locale.Shared())
		}
	}
}

func checkFolder(t *testing.T, l *language, folder string, files fs.FS) {
	all, err := sources(folder, files)
	if err != nil || len(all) == 0 {
		t.Fatal(folder, "has no grammar: ", err)
	}
	for _, source := range all {
		var rule string
		var examples []string
		for i, line := range strings.Split(source.Text, "\n") {
			fail := func(why string) { t.Errorf("%s:%d: %s", source.Name, i+1, why) }
			if utf8.RuneCountInString(line) > widestLine {
				fail("the line is too long")
			}
			if exampleLine.MatchString(line) {
				for _, m := range example.FindAllStringSubmatch(line, -1) {
					examples = append(examples, m[1]+m[2])
				}
			}
			if m := definition.FindStringSubmatch(line); m != nil {
				if rule = m[1]; len(examples) == 0 {
					fail(rule + " has no example")
				}
			} else if !strings.HasPrefix(strings.TrimSpace(line), "|") {
				continue
			}
			for _, text := range examples {
				if got, want := readExample(l, rule, text); got != want {
					fail(rule + ` reads "` + got + `" of the example "` + text + `"`)
				}
			}
			examples = nil
		}
	}
}

func readExample(l *language, name, text string) (got, want string) {
	text = strings.ReplaceAll(text, `\n`, "\n")
	start, end := 0, len(text)
	if open, shut := strings.Index(text, "["), strings.LastIndex(text, "]"); open >= 0 && shut > open {
		text, start, end = text[:open]+text[open+1:shut]+text[shut+1:], open, shut-1
	}
	r := l.parser(text)
	at := 0
	for at < len(r.tokens) && r.tokens[at].Start < start {
		at++
	}
	rule, _ := l.grammar.Rule(name)
	return r.words(r.match(rule, at).span), text[start:end]
}
