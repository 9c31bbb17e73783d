package parse

import (
	"strings"
	"testing"

	"tickler/bot/internal/intent"
	"time"
)

func TestEveryTokenHasExactlyOneRole(t *testing.T) {
	for text, want := range map[string]string{
		"please remind me at 5pm to call Ann by email":  "politeness request schedule politeness title option",
		"remind me at 5pm to mow unless it rains":       "request schedule politeness title leftover",
		"skip the gym tomorrow":                         "request politeness name schedule",
		"rename 2 to Dentist":                           "request title",
		"nhắc tôi 9h sáng mai tưới cây nhé":             "request schedule title politeness",
		"remind me at 5pm to call Ann, note: extension": "request schedule politeness title politeness option",
	} {
		r := read(new(intent.Message), text, Situation{Now: time.Date(2027, 3, 3, 10, 0, 0, 0, time.UTC), explains: true})
		var roles []string
		next := 0
		for _, p := range r.roles() {
			if p.from != next || p.isEmpty() {
				t.Errorf("%q: a part starts at token %d, want %d", text, p.from, next)
			}
			roles, next = append(roles, string(p.role)), p.to
		}
		if got := strings.Join(roles, " "); got != want || next != len(r.tokens) {
			t.Errorf("%q: got %q for %d of %d tokens, want %q", text, got, next, len(r.tokens), want)
		}
	}
}
