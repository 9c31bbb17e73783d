package parse

import (
	"strings"
	"sync"

	"tickler/bot/internal/locale"
	"tickler/bot/internal/parse/token"
	"tickler/bot/internal/parse/zone"
	"tickler/scheduler/rule"
)

// regionNames are those of all languages, since people mix them, and the codes of the parts of a country.
var regionNames = sync.OnceValue(func() *zone.Names {
	names := &zone.Names{}
	for _, region := range rule.Regions() {
		if code := string(region); strings.Contains(code, "-") {
			names.Add(code, code)
		}
		for _, l := range locale.All() {
			for _, name := range l.Regions[string(region)] {
				names.Add(name, string(region))
			}
		}
	}
	return names
})

// regionAt is the code of the region that the tokens name, or else their text.
func (r *parser) regionAt(s span) string {
	if code, length := regionNames().Find(r.tokens[s.from:s.to]); length > 0 && s.from+length == s.to {
		return code
	}
	return r.words(s)
}

// regionAnswer reads the answer to the question whose holidays are meant: "I'm in Bavaria,
// Germany". It is the user's words if they name no known region, and empty if they are no answer.
func (r *parser) regionAnswer() string {
	var region string
	for _, f := range r.match(r.rules.regionAnswer, 0).facts {
		if f.Tag != tagRegion {
			continue
		}
		switch next := r.regionAt(span{f.From, f.To}); {
		case strings.HasPrefix(region, next+"-"):
		case region == "", strings.HasPrefix(next, region+"-"):
			region = next
		case next != region:
			return tidy(r.text) // "Paris, Texas" is not in France
		}
	}
	return region
}

func regionLength(tokens []token.Token) int {
	_, length := regionNames().Find(tokens)
	return length
}
