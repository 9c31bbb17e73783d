package cronfile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"

	"tickler/scheduler/internal/problem"
)

// istotaKeys mean something to Istota alone, and are not typos of our keys.
var istotaKeys = []string{"model", "effort", "type"}

// synonyms are what people write when they guess at a key.
var synonyms = map[string]string{
	"tz": "timezone", "zone": "timezone", "lang": "language", "interval": "every",
	"schedule": "cron", "time": "cron", "date": "at", "when": "cron",
	"text": "prompt", "message": "prompt", "active": "enabled", "except": "skip", "conversation_token": "room", "output_target": "target",
	"from": "start", "startdate": "start", "end": "until", "enddate": "until", "expires": "until", "count": "until",
	// These need another value too.
	"disabled": "enabled = false", "paused": "enabled = false", "repeat": "once = true",
	"lunar": `calendar = "lunar"`, "email": `target = "email"`,
}

// underscored maps each key that has an underscore from its spelling without.
var underscored = func() map[string]string {
	byLetters := map[string]string{}
	for _, name := range slices.Concat(jobKeys.names(), settingKeys.names(), slices.Collect(maps.Keys(synonyms))) {
		if strings.Contains(name, "_") {
			byLetters[strings.ReplaceAll(name, "_", "")] = name
		}
	}
	return byLetters
}()

// canonical returns a key in its standard spelling: Paused-Until becomes paused_until.
func canonical(spelled string) string {
	if jobKeys.has(spelled) {
		return spelled
	}
	letters := squeeze(spelled, func(r rune) bool { return r == '_' || r == '-' })
	return cmp.Or(underscored[letters], letters)
}

// suggest returns the key, or the line, that an unknown one looks like a typo of, if any.
func (ks keys[T]) suggest(unknown string) string {
	if key, _, _ := strings.Cut(synonyms[unknown], " "); ks.has(key) {
		return synonyms[unknown]
	}
	if !slices.Contains(istotaKeys, unknown) {
		for _, k := range ks {
			if withinTypos(unknown, k.name, 1+len(k.name)/8) {
				return k.name
			}
		}
	}
	return ""
}

// typoWarning returns a warning if p's unknown key looks like one of ks.
func (ks keys[T]) typoWarning(p pair) error {
	if suggestion := ks.suggest(p.key); suggestion != "" {
		return warning{problem.KeyTypo(problem.Quote(p.spelled), problem.Words(suggestion))}
	}
	return nil
}

// withinTypos reports whether so many typos turn a into b. A typo is a letter that
// is missing, extra, wrong or swapped with the next.
func withinTypos(a, b string, typos int) bool {
	return max(len(a)-len(b), len(b)-len(a)) <= typos && edlib.OSADamerauLevenshteinDistance(a, b) <= typos
}
