package intent

import (
	"testing"

	"tickler/bot/internal/parse/token"
)

func TestAPartOfACompoundNamesItOnlyWhereNounsAreJoined(t *testing.T) {
	for _, c := range []struct {
		word, title     string
		compounds, want bool
	}{
		{"zahnarzt", "Zahnarzttermin", true, true},
		{"Zahnarzttermin", "Zahnarzt", true, true},
		{"Salbe", "Augensalbe", true, true},
		{"Arzt", "Zahnarzttermin", true, false},
		{"Eis", "Eisenbahn", true, false},
		{"Post", "Poster", true, false},
		{"paper", "Paperwork", false, false},
		{"giessen", "Blumen gießen", false, true},
	} {
		name := Name{Text: c.word, Words: []NameWord{{token.Split(c.word)[0], Specific}}, Compounds: c.compounds}
		if got := name.Matches(c.title); got != c.want {
			t.Errorf("%q names %q: got %v", c.word, c.title, got)
		}
	}
}
