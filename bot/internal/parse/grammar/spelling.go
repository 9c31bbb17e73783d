package grammar

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"

	"tickler/bot/internal/parse/token"
)

// noteMisspelt collects the words of the rule Misspelt: long ones that no other
// word is one typo away from.
func (g *Grammar) noteMisspelt() {
	rule, _ := g.Rule("Misspelt")
	for _, w := range g.wordsOf(rule.choices) {
		g.misspelt = append(g.misspelt, g.vocabulary[w.id].key)
	}
	slices.Sort(g.misspelt)
	g.misspelt = slices.Compact(g.misspelt)
}

// wordsOf lists those that are a whole choice.
func (g *Grammar) wordsOf(choices stretch) (all []word) {
	for _, c := range g.choices[choices.from:choices.to] {
		switch n := g.nodes[c.start]; {
		case g.nodes[c.start+1].kind != end:
		case n.kind == words:
			all = append(all, g.words[n.from:n.to]...)
		case n.kind == call:
			all = append(all, g.wordsOf(n.stretch)...)
		}
	}
	return all
}

// lookUp finds a word in the vocabulary, or the one that it is a typo for. The id is 0 if there is none.
func (g *Grammar) lookUp(key string) (id int32, typo bool) {
	if id := g.ids[key]; id != 0 || len(key) < 5 {
		return id, false
	}
	if drawn := strings.TrimRight(key, key[len(key)-1:]); len(key)-len(drawn) > 2 { // "plsss"
		return g.ids[key[:len(drawn)+1]], true
	}
	meant := ""
	for _, right := range g.misspelt {
		if !withinTypos(key, right, 1) {
			continue
		}
		if !strings.HasPrefix(right, meant) {
			return 0, false // "thuesday" may be either day
		}
		meant = cmp.Or(meant, right)
	}
	return g.ids[meant], true
}

// isTypoFor says that a token is one of the words with the wrong diacritics, or an
// unknown word that is one typo away from one, or two from a long one.
func (m *Matcher) isTypoFor(words []word, at int32) bool {
	const long = 7
	id := m.looked[at].id
	if id == endID {
		return false
	}
	t := &m.tokens[at]
	return t.Kind == token.Word && t.Key != "" && slices.ContainsFunc(words, func(w word) bool {
		if id != unknownID {
			return id == w.id && t.Marks.Accented() && t.Marks != w.marks
		}
		key, most := m.vocabulary[w.id].key, 1
		if len(key) >= long && len(t.Key) >= long-1 {
			most = 2
		}
		return withinTypos(t.Key, key, most)
	})
}

// withinTypos says whether so many typos can make one word of the other. A typo is
// a letter added, lost, changed, or swapped with its neighbour, but never the first.
func withinTypos(a, b string, typos int) bool {
	// The first tests spare nearly every unknown word the cost of the last.
	return a[0] == b[0] && max(len(a)-len(b), len(b)-len(a)) <= typos &&
		bits.OnesCount32(letters(a)^letters(b)) <= 2*typos && edlib.OSADamerauLevenshteinDistance(a, b) <= typos
}

// letters has a bit for each of a to z that a word has.
func letters(word string) (set uint32) {
	for i := range len(word) {
		if c := word[i]; 'a' <= c && c <= 'z' {
			set |= 1 << (c - 'a')
		}
	}
	return set
}
