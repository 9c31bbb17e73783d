package cronfile

import (
	"slices"
	"strings"

	"tickler/scheduler/internal/problem"
)

// istotaKeys mean something to Istota alone, and are no slips of ours.
var istotaKeys = []string{"model", "effort", "type"}

// synonyms are what people write when they guess at a key.
var synonyms = map[string]string{
	"tz": "timezone", "zone": "timezone", "lang": "language", "interval": "every",
	"schedule": "cron", "time": "cron", "date": "cron", "at": "cron", "when": "cron",
	"text": "prompt", "message": "prompt", "active": "enabled", "except": "skip", "conversation_token": "room", "output_target": "target",
	"from": "start", "startdate": "start", "end": "until", "enddate": "until", "expires": "until", "count": "until",
	// These need another value too.
	"disabled": "enabled = false", "paused": "enabled = false", "repeat": "once = true",
	"lunar": `calendar = "lunar"`, "email": `target = "email"`,
}

// canonical returns a key as we spell it: Paused-Until is paused_until.
func canonical(spelled string) string {
	if jobKeys.has(spelled) {
		return spelled
	}
	squeezed := strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || isBlank(r) {
			return -1
		}
		return r
	}, strings.ToLower(spelled))
	for _, name := range []string{"paused_until", "default_time", "prompt_file", "conversation_token", "output_target"} {
		if squeezed == strings.ReplaceAll(name, "_", "") {
			return name
		}
	}
	return squeezed
}

// meant returns the key, or the line, that an unknown one looks like a slip of, if any.
func (ks keys[T]) meant(unknown string) string {
	if key, _, _ := strings.Cut(synonyms[unknown], " "); ks.has(key) {
		return synonyms[unknown]
	}
	if !slices.Contains(istotaKeys, unknown) {
		for _, k := range ks {
			if within(unknown, k.name, 1+len(k.name)/8) {
				return k.name
			}
		}
	}
	return ""
}

// slip returns a warning if p's unknown key looks like one of ks.
func (ks keys[T]) slip(p pair) error {
	if meant := ks.meant(p.key); meant != "" {
		return warning{problem.KeyTypo(problem.Quote(p.spelled), problem.Words(meant))}
	}
	return nil
}

// within reports whether so many slips turn a into b. A slip is a letter that is
// missing, extra, wrong or swapped with the next.
func within(a, b string, slips int) bool {
	if max(len(a)-len(b), len(b)-len(a)) > slips {
		return false
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" {
		return true
	}
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return slips > 0 && (within(a[1:], b, slips-1) || within(a, b[1:], slips-1) ||
		within(a[1:], b[1:], slips-1) || swapped && within(a[2:], b[2:], slips-1))
}
