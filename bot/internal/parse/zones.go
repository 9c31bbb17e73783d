package parse

import (
	"slices"
	"strings"

	"tickler/bot/internal/parse/token"
	"tickler/bot/internal/parse/zone"
	"tickler/scheduler/rule"
)

// findZone reads a whole message that names a zone: by its name, a city, a country
// with one zone or an offset, also inside "no, I'm in Hanoi", in any language.
// The result loads with rule.LoadZone.
func findZone(text string, tokens []token.Token) (name string, ok bool) {
	if len(text) > 200 {
		return "", false
	}
	for r := range parsersOf(text, tokens) {
		var names []string
		for _, f := range r.match(r.rules.zoneAnswer, 0).facts {
			if f.Tag == tagZone {
				name, ok = r.zoneAt(span{f.From, f.To})
				names = append(names, name)
			}
		}
		if ok && len(slices.Compact(names)) == 1 { // "Paris, Texas" is not in France
			return name, true
		}
	}
	// A zone that the list of places leaves out, such as "US/Eastern".
	if text = strings.TrimSpace(text); strings.Contains(text, "/") {
		if loaded, err := rule.LoadZone(text); err == nil {
			return loaded.String(), true
		}
	}
	return "", false
}

// zoneAt is the zone that the tokens name, or else their text.
func (r *parser) zoneAt(s span) (string, bool) {
	if name, length := zone.Find(r.tokens[s.from:s.to]); length > 0 && s.from+length == s.to {
		return name, true
	}
	if last := r.tokens[s.to-1]; last.Kind == token.Digits {
		if loaded, err := rule.LoadZone(strings.ReplaceAll(r.words(s), " ", "")); err == nil {
			return loaded.String(), true
		}
	}
	return r.words(s), false
}
