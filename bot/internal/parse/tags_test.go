package parse

import (
	"go/ast"
	goparser "go/parser"
	"go/token"
	"slices"
	"strconv"
	"testing"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/when"
)

// A misspelt tag in a grammar would be ignored without a sign.
func TestEveryTagIsRead(t *testing.T) {
	read := slices.Concat(constantsOf(t, "tags.go"), constantsOf(t, "../intent/request.go"))
	for _, f := range intent.DefaultFields {
		read = append(read, grammar.Tag(f.Holds))
	}
	for _, l := range languages() {
		read = append(read, grammar.Tag(l.Code))
	}
	for _, l := range languages() {
		for _, tag := range l.grammar.Tags() {
			if !when.Means(tag) && !slices.Contains(read, tag) {
				t.Errorf("%s: nothing reads the tag %q", l.Code, tag)
			}
		}
	}
}

func constantsOf(t *testing.T, name string) (values []grammar.Tag) {
	file, err := goparser.ParseFile(token.NewFileSet(), name, nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	for node := range ast.Preorder(file) {
		if literal, ok := node.(*ast.BasicLit); ok {
			value, _ := strconv.Unquote(literal.Value)
			values = append(values, grammar.Tag(value))
		}
	}
	return values
}
