package grammar

import (
	"cmp"
	"slices"
	"strings"

	"tickler/bot/internal/parse/token"
)

// noteMisspelt collects the words of the rule Misspelt: long ones that no other
// word is one slip away from.
func (g *Grammar) noteMisspelt() {
	rule := g.rules["Misspelt"]
	if rule == nil {
		return
	}
	for key, e := range g.words {
		if rule.alone.has(e.id) {
			g.misspelt = append(g.misspelt, key)
		}
	}
	slices.Sort(g.misspelt)
}

// lookUp finds a word in the vocabulary, or the one that it is a slip for.
func (g *Grammar) lookUp(key string) *entry {
	if e := g.words[key]; e != nil || len(key) < 5 {
		return e
	}
	if drawn := strings.TrimRight(key, key[len(key)-1:]); len(key)-len(drawn) > 2 { // "plsss"
		return g.words[key[:len(drawn)+1]]
	}
	meant := ""
	for _, right := range g.misspelt {
		if right[0] != key[0] || !withinSlips(key, right, 1) {
			continue
		}
		if !strings.HasPrefix(right, meant) {
			return nil // "thuesday" may be either day
		}
		meant = cmp.Or(meant, right)
	}
	return g.words[meant]
}

// isSlipFor says that a token is one of the words with the wrong diacritics, or an
// unknown word that is one slip away from one, or two from a long one.
func (s *search) isSlipFor(words []word, at int) bool {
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
		return t.Key[0] == w.key[0] && withinSlips(t.Key, w.key, most)
	})
}

// withinSlips says whether so many slips can make one word of the other. A slip is
// a letter added, lost, changed, or swapped with its neighbour.
func withinSlips(a, b string, slips int) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" || slips == 0 {
		return len(a)+len(b) <= slips
	}
	slips--
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return swapped && withinSlips(a[2:], b[2:], slips) ||
		withinSlips(a[1:], b[1:], slips) || withinSlips(a[1:], b, slips) || withinSlips(a, b[1:], slips)
}
