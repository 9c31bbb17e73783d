package grammar

import (
	"slices"
	"strings"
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
	for _, right := range g.misspelt {
		if right[0] == key[0] && oneSlipApart(key, right) {
			return g.words[right]
		}
	}
	return nil
}

// oneSlipApart says whether a letter was added, lost, changed, or swapped with
// its neighbour.
func oneSlipApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" {
		return len(a)+len(b) == 1
	}
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] && a[2:] == b[2:]
	return swapped || a[1:] == b[1:] || a[1:] == b || a == b[1:]
}
