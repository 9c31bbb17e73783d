// Package zone knows what people call time zones: their names, cities, countries
// with one zone, and abbreviations.
package zone

import (
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"

	"tickler/bot/internal/parse/token"
)

//go:embed places.txt
var placesFile string

// Names is a tree of the names of places, with one level for each word.
type Names struct {
	value string
	next  map[string]*Names
	// marks are the diacritics of the whole name, in each of its spellings.
	marks []token.Marks
}

var places = sync.OnceValue(func() *Names {
	root := &Names{}
	for line := range strings.Lines(placesFile) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		zone, others, _ := strings.Cut(strings.TrimSpace(line), ": ")
		for _, name := range append(strings.Split(others, ", "), zone, path.Base(zone)) {
			root.Add(name, zone)
		}
	}
	return root
})

// Add gives a name its value.
func (p *Names) Add(name, value string) {
	var marks token.Marks
	for _, t := range token.Split(name) {
		if t.Kind != token.Word {
			continue
		}
		if p.next == nil {
			p.next = map[string]*Names{}
		}
		if p.next[t.Key] == nil {
			p.next[t.Key] = &Names{}
		}
		p, marks = p.next[t.Key], marks|t.Marks
	}
	p.value, p.marks = value, append(p.marks, marks)
}

// Find reads the longest name that the tokens start with. The length is 0 if
// there is none.
func Find(tokens []token.Token) (zone string, length int) { return places().Find(tokens) }

// Find is the package's Find for these names.
func (p *Names) Find(tokens []token.Token) (value string, length int) {
	var marks token.Marks
	for i, t := range tokens {
		if i > 0 && t.IsSign("/_-.") && tokens[i-1].Kind == token.Word {
			continue
		}
		if p = p.next[t.Key]; p == nil {
			break
		}
		if marks |= t.Marks; p.value != "" && (marks == 0 || slices.Contains(p.marks, marks) || i > 0) {
			value, length = p.value, i+1
		}
	}
	return value, length
}
