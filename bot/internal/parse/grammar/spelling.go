package grammar

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"

	"tickler/bot/internal/parse/token"
)

// noteMisspelt collects the words of the rule Misspelt: long ones that no other
// word is one typo away from.
func (g *Grammar) noteMisspelt() {
	rule := g.rules["Misspelt"]
	if rule == nil {
		return
	}
	for key, e := range g.words {
		if g.table.sets.holds(rule.alone, e.id) {
			g.misspelt = append(g.misspelt, key)
		}
	}
	slices.Sort(g.misspelt)
}

// lookUp finds a word in the vocabulary, or the one that it is a typo for.
func (g *Grammar) lookUp(key string) *entry {
	if e := g.words[key]; e != nil || len(key) < 5 {
		return e
	}
	if drawn := strings.TrimRight(key, key[len(key)-1:]); len(key)-len(drawn) > 2 { // "plsss"
		return g.words[key[:len(drawn)+1]]
	}
	meant := ""
	for _, right := range g.misspelt {
		if !withinTypos(key, right, 1) {
			continue
		}
		if !strings.HasPrefix(right, meant) {
			return nil // "thuesday" may be either day
		}
		meant = cmp.Or(meant, right)
	}
	return g.words[meant]
}

// isTypoFor says that a token is one of the words with the wrong diacritics, or an
// unknown word that is one typo away from one, or two from a long one.
func (s *search) isTypoFor(words []word, at int) bool {
	const long = 7
	t, id := s.tokens[at], int(s.looked[at].id)
	return t.Kind == token.Word && t.Key != "" && slices.ContainsFunc(words, func(w word) bool {
		if id != unknownID {
			return id == w.id && t.Marks.Accented() && t.Marks != w.marks
		}
		most := 1
		if len(w.key) >= long && len(t.Key) >= long-1 {
			most = 2
		}
		return withinTypos(t.Key, w.key, most)
	})
}

// withinTypos says whether so many typos can make one word of the other. A typo is
// a letter added, lost, changed, or swapped with its neighbour, but never the first.
func withinTypos(a, b string, typos int) bool {
	// The first two tests spare nearly every unknown word the cost of the third.
	return a[0] == b[0] && max(len(a)-len(b), len(b)-len(a)) <= typos && edlib.OSADamerauLevenshteinDistance(a, b) <= typos
}
