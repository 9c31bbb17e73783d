package cronfile

import (
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/unicode/norm"

	"tickler/scheduler/internal/problem"
)

// value finds the end of the value at an offset, straightens what phones and
// editors did to it, and has go-toml parse that. The end is 0 if none was found.
func (s *scanner) value(text string, start int, inline bool) (v value, end int, err error) {
	s.toml = append(s.toml[:0], "v="...)
	end, err = s.straighten(text, start, inline)
	if s.reach = end; err != nil {
		return v, 0, err
	}
	if !utf8.Valid(s.toml) {
		return v, end, problem.NotUTF8
	}
	s.parser.Reset(norm.NFC.Bytes(s.toml))
	if !s.parser.NextExpression() {
		return v, end, explain(s.parser.Error(), s.toml[len("v="):])
	}
	v = valueOf(s.parser.Expression().Value())
	v.multiline = strings.Contains(text[start:end], "\n")
	return v, end, nil
}

func explain(err error, toml []byte) error {
	switch {
	case len(toml) == 0:
		return problem.NoValue
	case !strings.ContainsRune(`"'[{`, rune(toml[0])):
		return problem.NoQuotes
	case strings.Contains(err.Error(), "escape") || strings.Contains(err.Error(), "hex"):
		return problem.BadEscape
	}
	return problem.BadTOML(problem.Of(err))
}

func valueOf(node *unstable.Node) value {
	v := value{kind: node.Kind, text: string(node.Data)}
	if node.Kind == unstable.Array {
		for items := node.Children(); items.Next(); {
			v.items = append(v.items, value{kind: items.Node().Kind, text: string(items.Node().Data)})
		}
	}
	return v
}

// straighten copies one value to s.toml, and returns how far it got.
func (s *scanner) straighten(text string, at int, inline bool) (int, error) {
	depth, braces := 0, 0
	for at < len(text) {
		r, size := utf8.DecodeRuneInString(text[at:])
		whole := false
		switch {
		case quoteKind(r) != 0:
			end, err := s.quoted(text, at, inline || depth > 0)
			if err != nil {
				return end, err
			}
			at, whole = end, true
		case r == '[' || r == '{' || depth > 0 && strings.ContainsRune("]},=", r):
			switch r {
			case '{':
				depth, braces = depth+1, braces+1
			case '}':
				depth, braces = depth-1, braces-1
			case '[':
				depth++
			case ']':
				depth--
			case '=':
				if braces == 0 { // the next pair has begun
					return strings.LastIndexByte(text[:at], '\n') + 1, problem.BracketNotClosed
				}
			}
			s.toml = append(s.toml, byte(r))
			at, whole = at+size, true
		case depth > 0 && (endsLine(text, at) || isBlank(r)):
			at = skipToToken(text, at)
			s.toml = append(s.toml, ' ')
		case depth > 0:
			at = s.bare(text, at, ",]}=[{#\n")
		case inline:
			return s.bare(text, at, ",}#\n"), nil
		default:
			return s.bare(text, at, "#\n"), nil
		}
		if whole && depth == 0 {
			return at, nil
		}
	}
	if depth > 0 {
		return at, problem.BracketNotClosed
	}
	return at, nil
}

// bare copies a value without quotes, which ends before one of the stops.
func (s *scanner) bare(text string, at int, stops string) int {
	word := text[at:]
	if end := strings.IndexAny(word, stops); end >= 0 {
		word = word[:end]
	}
	word = strings.TrimRightFunc(word, isBlank)
	if strings.EqualFold(word, "true") || strings.EqualFold(word, "false") {
		s.toml = append(s.toml, strings.ToLower(word)...)
	} else {
		s.toml = append(s.toml, withPlainSpaces(word)...)
	}
	return at + len(word)
}

// quoteKind returns the straight quote that r stands for, or 0.
func quoteKind(r rune) rune {
	switch r {
	case '"', '“', '”', '„', '«', '»':
		return '"'
	case '\'', '‘', '’', '‚':
		return '\''
	}
	return 0
}

// quoted copies a string, with straight quotes around it. nested says that a
// comma or bracket may follow it.
func (s *scanner) quoted(text string, at int, nested bool) (int, error) {
	opener, size := utf8.DecodeRuneInString(text[at:])
	kind := quoteKind(opener)
	if body := threeQuotes(text, at, kind, opener == kind); body > 0 {
		return s.multiline(text, at, body, kind)
	}
	at += size
	if opener == kind {
		for i := at; i < len(text) && text[i] != '\n'; i++ {
			if rune(text[i]) == kind {
				s.toml = append(s.toml, withPlainSpaces(text[at-1:i+1])...)
				return i + 1, nil
			}
			if text[i] == '\\' && kind == '"' && !strings.HasPrefix(text[i+1:], "\n") {
				i++
			}
		}
	}
	return s.curly(text, at, kind, nested)
}

// curly copies a string that has a curly quote at either end. Which quote closes
// it shows only by what follows, and by the pairs of quotes inside.
func (s *scanner) curly(text string, start int, kind rune, nested bool) (int, error) {
	s.toml = append(s.toml, '"')
	inner, escaped, previous := 0, false, '"'
	for i, r := range text[start:] {
		_, size := utf8.DecodeRuneInString(text[start+i:])
		end := start + i + size
		switch isQuote := quoteKind(r) == kind; {
		case r == '\n':
			return start, problem.QuoteNotClosed
		case escaped && isQuote:
			r = kind
		case isQuote && inner == 0 && (endsLine(text, end) || nested && endsItem(text, end)):
			s.toml = append(s.toml, '"')
			return end, nil
		case isQuote && inner > 0 && !isBlank(previous):
			inner--
		case isQuote && (i == 0 || isBlank(previous)):
			inner++
		}
		if !escaped && (r == '"' || r == '\\' && kind == '\'') {
			s.toml = append(s.toml, '\\')
		}
		if escaped && r == kind {
			s.toml = append(s.toml, byte(kind))
		} else {
			s.toml = append(s.toml, withPlainSpaces(text[start+i:end])...)
		}
		escaped, previous = !escaped && r == '\\' && kind == '"', r
	}
	return start, problem.QuoteNotClosed
}

func endsItem(text string, at int) bool {
	return strings.ContainsRune(",]}", rune(text[skipBlanks(text, at)]))
}

// threeQuotes returns the end of three quotes of a kind at an offset, or 0.
func threeQuotes(text string, at int, kind rune, straight bool) int {
	for range 3 {
		r, size := utf8.DecodeRuneInString(text[at:])
		if quoteKind(r) != kind || straight && r != kind {
			return 0
		}
		at += size
	}
	return at
}

// multiline copies a string in three quotes, whose body starts at an offset.
func (s *scanner) multiline(text string, start, body int, kind rune) (int, error) {
	quotes := strings.Repeat(string(kind), 3)
	straight := text[start:body] == quotes
	for at := body; at < len(text); at++ {
		if text[at] == '\\' && kind == '"' {
			at++
			continue
		}
		end := threeQuotes(text, at, kind, straight)
		if _, size := utf8.DecodeRuneInString(text[at:]); end == 0 || threeQuotes(text, at+size, kind, straight) > 0 {
			continue // of a longer run, the last three close it
		}
		lines := strings.ReplaceAll(text[body:at], "\r\n", "\n")
		lines = strings.ReplaceAll(lines, "\n"+s.indent, "\n")
		s.toml = append(s.toml, quotes+withPlainSpaces(lines)+quotes...)
		return end, nil
	}
	return len(text), problem.TripleQuoteNotClosed
}

func withPlainSpaces(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\u00A0", " "), "\u202F", " ")
}
