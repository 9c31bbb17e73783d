package zone

import (
	"strings"
	"testing"
	_ "time/tzdata"

	"tickler/bot/internal/parse/token"
	"tickler/scheduler/rule"
)

func TestEveryZoneLoadsAndIsFoundByItsName(t *testing.T) {
	for line := range strings.Lines(placesFile) {
		name, _, _ := strings.Cut(strings.TrimSpace(line), ":")
		if strings.HasPrefix(name, "#") {
			continue
		}
		tokens := token.Split(name)
		if found, length := Find(tokens); found != name || length != len(tokens) {
			t.Errorf("%s: found %q in %d of %d tokens", name, found, length, len(tokens))
		}
		if _, err := rule.LoadZone(name); err != nil {
			t.Error(err)
		}
	}
}

func TestANameKeepsEachOfItsSpellings(t *testing.T) {
	var names Names
	names.Add("Zürich", "CH-ZH")
	names.Add("Zúrich", "CH-ZH")
	for text, want := range map[string]string{"Zürich": "CH-ZH", "Zúrich": "CH-ZH", "Zurich": "CH-ZH", "Zùrich": ""} {
		if got, _ := names.Find(token.Split(text)); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
