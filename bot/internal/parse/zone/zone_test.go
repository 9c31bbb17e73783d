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
