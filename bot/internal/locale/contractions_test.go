package locale_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"tickler/bot/internal/locale"
)

func catalogueWith(contractions string) (*locale.Catalogue, error) {
	return locale.LoadCatalogue(&locale.Language{Code: "fr", Files: fstest.MapFS{
		"all.json":          {Data: []byte(`{"Of": "de {{.X}}", "Late": "rappel de {{.X}}", "Inside": "garde {{.X}}", "Last": "à {{.X}}."}`)},
		"contractions.toml": {Data: []byte(contractions)},
	}})
}

func TestAContractionChangesOnlyTheSentencesOwnWords(t *testing.T) {
	catalogue := must(catalogueWith(`contraction = [{words = "de ", before = "[aeé]", becomes = "d'"}]`))
	for _, c := range []struct{ id, value, want string }{
		{"Of", "avril", "d'avril"},
		{"Of", "mai", "de mai"},
		{"Late", "Élise", "rappel d'Élise"},
		{"Of", "Marie de Anne", "de Marie de Anne"},
		{"Last", "3:00 p. m.", "à 3:00 p. m."},
		{"Last", "15h00", "à 15h00."},
		{"Inside", "Anne", "garde Anne"},
	} {
		if got := must(catalogue.Sentence(c.id, map[string]string{"X": c.value})); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestAFaultInAContractionNamesItsFile(t *testing.T) {
	for _, text := range []string{`contraction = [{before = "[a"}]`, `contraction = [{after = "a"}]`} {
		if _, err := catalogueWith(text); err == nil || !strings.Contains(err.Error(), "fr/contractions.toml") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
