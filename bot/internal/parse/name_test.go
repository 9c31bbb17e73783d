package parse_test

import (
	"testing"

	"tickler/bot/internal/locale"
	"tickler/bot/internal/parse"
)

func TestOnlyTheUsersLanguagesBendAName(t *testing.T) {
	now := at(t, "2027-03-03T10:20", "Europe/Berlin")
	for _, c := range []struct {
		saved       locale.Code
		text, title string
		want        bool
	}{
		{"en", "cancel the plane one", "Plan the trip", false},
		{"en", "cancel the den one", "Tidy the den", true},
		{"de", "delete den Zahnarzt", "Zahnarzt", true},
		{"en", "lösche die Tabletten", "Tablette nehmen", true},
		{"de", "lösche die Backups", "Backup prüfen", true},
	} {
		name := parse.Read(c.text, parse.Situation{Now: now, Language: c.saved}).Draft.Ref.Name
		if got := name.Matches(c.title); got != c.want {
			t.Errorf("%q from a user of %s names %q: got %v", c.text, c.saved, c.title, got)
		}
	}
}
