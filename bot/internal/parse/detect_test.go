package parse_test

import (
	"testing"

	"tickler/bot/internal/locale"
	"tickler/bot/internal/parse"
)

func TestAMessageShowsItsLanguageOnlyWhereThatIsClear(t *testing.T) {
	now := at(t, "2027-03-03T10:20", "Europe/Berlin")
	for _, c := range []struct {
		text      string
		own, want locale.Code
	}{
		{"rappelle-moi demain à 14h30 de sortir le chien", "vi", "fr"},
		{"14h30 mai nhac toi di hop", "fr", "vi"},
		{"erinnere mich morgen um 9 an das team meeting", "en", "de"},
		{"remind me at 5pm to acheter du pain pour la maison", "fr", "en"},
		{"2 Stunden Timer", "en", "de"},
		{"j'ai arrêté le yoga", "en", "fr"},
		{"¿y la cena?", "en", "es"},
		{"14h30", "fr", ""},
		{"ok", "de", ""},
		{"timer", "de", ""},
		{"car", "en", ""},
	} {
		if got := parse.Read(c.text, parse.Situation{Now: now, Language: c.own}).Draft.Language; got != c.want {
			t.Errorf("%q from a user of %s: got %q, want %q", c.text, c.own, got, c.want)
		}
	}
}

func TestAnUnclearMessageIsReadInTheUsersLanguage(t *testing.T) {
	// French knows the word, as "because", and German does not.
	explained := parse.Explain("car", parse.Situation{Now: at(t, "2027-03-03T10:20", "Europe/Berlin"), Language: "de"})
	if want := "Language: de (not clearly)\n"; explained[:len(want)] != want {
		t.Errorf("got %s", explained)
	}
}
