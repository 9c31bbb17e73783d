package parse

import (
	"strings"

	"tickler/bot/internal/parse/token"
)

// withElisions cuts each word in two that is an elision typed without its apostrophe, as
// "dappeler" is for "d'appeler". It reports whether there is any.
func (l *language) withElisions(text string, tokens []token.Token) ([]token.Token, bool) {
	if len(l.Elisions) == 0 {
		return tokens, false
	}
	var cut []token.Token
	rest := 0
	for at := range tokens {
		if pair, ok := l.cutElision(text, tokens[at]); ok {
			cut, rest = append(append(cut, tokens[rest:at]...), pair...), at+1
		}
	}
	if cut == nil {
		return tokens, false
	}
	return append(cut, tokens[rest:]...), true
}

// cutElision returns the two words that the rule Elision reads in one. A word in capitals is left whole: "CEST".
func (l *language) cutElision(text string, t token.Token) ([]token.Token, bool) {
	typed := text[t.Start:t.End]
	for _, elided := range l.Elisions {
		n := len(elided)
		if t.Kind != token.Word || len(typed) <= n || !strings.EqualFold(typed[:n], elided) || typed == strings.ToUpper(typed) {
			continue
		}
		first, second := t, token.Token{Kind: token.Word, Start: t.Start + n, End: t.End}
		first.End, first.Capital = second.Start, false
		first.Key, first.Marks = token.Fold(typed[:n])
		second.Key, second.Marks = token.Fold(typed[n:])
		pair := []token.Token{first, second}
		matcher := l.grammar.Matcher(pair)
		end, _ := matcher.Match(l.rules.elision, 0)
		if matcher.Release(); end == len(pair) {
			return pair, true
		}
	}
	return nil, false
}
