// Package markdown gives the words that a reader sees in Markdown, without its marks. It is pure.
package markdown

import (
	"bufio"
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	render "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// longest is the size beyond which a text keeps its marks: parsing can take quadratic time.
const longest = 2000

var (
	// Neither knows HTML, which Talk and Text show as typed.
	paragraphs = newParser(parser.NewParagraphParser())
	documents  = newParser(parser.NewListParser(), parser.NewListItemParser(), parser.NewATXHeadingParser(),
		parser.NewFencedCodeBlockParser(), parser.NewBlockquoteParser(), parser.NewParagraphParser())

	escaped = regexp.MustCompile(`\\([[:punct:]])`)
)

func newParser(blocks ...parser.BlockParser) parser.Parser {
	inlines := []parser.InlineParser{
		parser.NewCodeSpanParser(), parser.NewLinkParser(), parser.NewAutoLinkParser(), parser.NewEmphasisParser(), extension.NewStrikethroughParser(),
	}
	return parser.NewParser(parser.WithBlockParsers(inOrder(blocks)...), parser.WithInlineParsers(inOrder(inlines)...))
}

func inOrder[T any](parsers []T) (list []util.PrioritizedValue) {
	for i, p := range parsers {
		list = append(list, util.Prioritized(p, i))
	}
	return list
}

// Plain is a whole message as it is shown, with a line for each block.
func Plain(source string) string { return shown(documents, source) }

// Inline is the same for the inside of a paragraph, where no sign starts a heading or a list.
func Inline(source string) string {
	if !strings.ContainsAny(source, "\\`*_~[<&") {
		return source
	}
	return shown(paragraphs, source)
}

func shown(p parser.Parser, markdown string) string {
	if len(markdown) > longest {
		return escaped.ReplaceAllString(markdown, "$1")
	}
	source := []byte(markdown)
	var out strings.Builder
	_ = ast.Walk(p.Parse(text.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) { // it returns no error
		if entering {
			out.WriteString(words(n, source))
		} else if n.Kind() == ast.KindParagraph || n.Kind() == ast.KindTextBlock || n.Kind() == ast.KindHeading {
			out.WriteByte('\n')
		}
		return ast.WalkContinue, nil
	})
	return strings.TrimSpace(out.String())
}

// words are a node's own, without those of its children.
func words(node ast.Node, source []byte) string {
	switch n := node.(type) {
	case *ast.AutoLink:
		return string(n.Label(source))
	case *ast.FencedCodeBlock:
		return string(n.Lines().Value(source))
	case *ast.ListItem:
		return "• "
	case *ast.Text:
		value := string(n.Value(source))
		if !n.IsRaw() {
			value = unescape(value)
		}
		if n.SoftLineBreak() || n.HardLineBreak() {
			value += "\n"
		}
		return value
	}
	return ""
}

// unescape resolves backslashes and entities in one pass, which goldmark does only on the way to HTML.
func unescape(value string) string {
	var out strings.Builder
	w := bufio.NewWriterSize(&out, len(value))
	render.DefaultWriter.Write(w, []byte(value))
	_ = w.Flush() // a Builder takes anything
	return html.UnescapeString(out.String())
}
