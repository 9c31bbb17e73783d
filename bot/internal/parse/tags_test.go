package parse

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"testing"

	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/when"
)

// A misspelt tag in a grammar would be ignored without a sign.
func TestEveryTagIsRead(t *testing.T) {
	read := slices.Concat(constantsOf(t, "tags.go"), constantsOf(t, "request.go"))
	for _, f := range defaultFields {
		read = append(read, f.Holds)
	}
	for _, tongue := range tongues() {
		for _, tag := range tongue.Tags() {
			if !when.Means(tag) && !slices.Contains(read, tag) {
				t.Errorf("%s: nothing reads the tag %q", tongue.code, tag)
			}
		}
	}
}

func constantsOf(t *testing.T, name string) (values []grammar.Tag) {
	file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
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
