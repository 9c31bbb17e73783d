package when

import (
	"testing"

	"tickler/bot/internal/parse/grammar"
)

func TestEarlySettlesOnlyTheHoursFrom5To7(t *testing.T) {
	const asks = -1
	for _, c := range []struct {
		hour int
		tags []grammar.Tag
		want int
	}{
		{5, nil, asks},
		{4, []grammar.Tag{"early"}, 16},
		{5, []grammar.Tag{"early"}, 5},
		{7, []grammar.Tag{"early"}, 7},
		{7, []grammar.Tag{"early", "evening"}, 19},
	} {
		var b Builder
		b.Add(Fact{Tag: "hour", Value: c.hour})
		for _, tag := range c.tags {
			b.Add(Fact{Tag: tag})
		}
		got, sure := b.Clock()
		if !sure {
			got.Hour = asks
		}
		if got.Hour != c.want {
			t.Errorf("%d %v: got %d, want %d", c.hour, c.tags, got.Hour, c.want)
		}
	}
}
