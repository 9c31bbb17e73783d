// Package zone knows what people call time zones: their names, cities, countries
// with one zone, and abbreviations.
package zone

import (
	_ "embed"
	"path"
	"strings"
	"sync"

	"tickler/bot/internal/parse/token"
)

//go:embed places.txt
var placesFile string

// place is a node in the tree of names, which has one level for each word.
type place struct {
	zone string
	next map[string]*place
	// marks are the diacritics that the whole name may have.
	marks token.Marks
}

var places = sync.OnceValue(func() *place {
	root := &place{}
	for line := range strings.Lines(placesFile) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		zone, others, _ := strings.Cut(strings.TrimSpace(line), ": ")
		for _, name := range append(strings.Split(others, ", "), zone, path.Base(zone)) {
			root.add(name, zone)
		}
	}
	return root
})

func (p *place) add(name, zone string) {
	var marks token.Marks
	for _, t := range token.Split(name) {
		if t.Kind != token.Word {
			continue
		}
		if p.next == nil {
			p.next = map[string]*place{}
		}
		if p.next[t.Key] == nil {
			p.next[t.Key] = &place{}
		}
		p, marks = p.next[t.Key], marks|t.Marks
	}
	p.zone, p.marks = zone, p.marks|marks
}

// Find reads the longest name that the tokens start with. The length is 0 if
// there is none.
func Find(tokens []token.Token) (zone string, length int) {
	p, marks := places(), token.Marks(0)
	for i, t := range tokens {
		if i > 0 && t.IsSign("/_-.") && tokens[i-1].Kind == token.Word {
			continue
		}
		if p = p.next[t.Key]; p == nil {
			break
		}
		if marks |= t.Marks; p.zone != "" && (marks == 0 || marks == p.marks || i > 0) {
			zone, length = p.zone, i+1
		}
	}
	return zone, length
}
