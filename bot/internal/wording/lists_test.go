package wording

import (
	"strings"
	"testing"
)

func TestAndOr(t *testing.T) {
	for _, row := range []struct{ items, enAnd, viAnd, enOr, viOr string }{
		{},
		{"a", "a", "a", "a", "a"},
		{"a b", "a and b", "a và b", "a or b", "a hay b"},
		{"a b c {{.Last}}", "a, b, c and {{.Last}}", "a, b, c và {{.Last}}", "a, b, c or {{.Last}}", "a, b, c hay {{.Last}}"},
	} {
		items := Each(strings.Fields(row.items), func(s string) Text { return Raw(s) })
		wantInBoth(t, func(v Voice) string { return v.Render(And(items)) }, row.enAnd, row.viAnd)
		wantInBoth(t, func(v Voice) string { return v.Render(Or(items)) }, row.enOr, row.viOr)
	}
}
