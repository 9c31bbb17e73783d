package wording

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"
	"strings"
	"testing"
)

func TestEveryPhraseIsTranslatedWithAllItsWords(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "replies_en.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	var phrases []string
	for node := range ast.Preorder(file) {
		if literal, ok := node.(*ast.BasicLit); ok {
			phrase, _ := strconv.Unquote(literal.Value)
			phrases = append(phrases, phrase)
		}
	}
	for code, table := range translations {
		if len(table) != len(phrases) {
			t.Errorf("%s has %d phrases of %d", code, len(table), len(phrases))
		}
		for _, phrase := range phrases {
			if got := table[Phrase(phrase)]; got == "" || strings.Count(got, "%") != strings.Count(phrase, "%") {
				t.Errorf("%s: %q is %q", code, phrase, got)
			}
		}
	}
}
