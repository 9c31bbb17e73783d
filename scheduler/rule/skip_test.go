package rule

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestSkipLeavesOutJustItsDays(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from, s := drawMoment(t), Schedule{Lunar: rapid.Bool().Draw(t, "lunar")}
		for range rapid.IntRange(1, 3).Draw(t, "patterns") {
			p := must(ParseCron(drawExtendedCron(t)))
			p.Minutes, p.Hours = SetOf(p.Minutes.lowest()), SetOf(12)
			s.Cron = append(s.Cron, p.String())
		}
		plain, err := New(s, from.Location(), from)
		if err != nil {
			t.Skip(err)
		}
		all := plain.Upcoming(from, 60)
		for _, at := range all {
			if rapid.IntRange(0, 4).Draw(t, "skip") > 0 {
				s.Skip = append(s.Skip, DateOf(at))
			}
		}
		want := slices.DeleteFunc(all, func(at time.Time) bool { return slices.Contains(s.Skip, DateOf(at)) })
		if got := must(New(s, from.Location(), from)).Upcoming(from, len(want)); !slices.EqualFunc(got, want, time.Time.Equal) {
			t.Fatalf("%+v after %v:\n got %v\nwant %v", s, from, got, want)
		}
	})
}

// A stored job may be past the limits of a file. Pattern by pattern, this one takes minutes.
func TestLongListsAreNotMultiplied(t *testing.T) {
	const length = 30_000
	first := Date{2027, time.March, 1} // a Monday
	s := Schedule{Cron: slices.Repeat([]string{"0 9 * * mon"}, length)}
	for week := range length {
		s.Skip = append(s.Skip, first.AddDays(7*week))
	}
	got, _ := must(New(s, time.UTC, first.midnight())).Next(first.midnight())
	if want := first.AddDays(7 * length).midnight().Add(9 * time.Hour); !got.Equal(want) {
		t.Errorf("it fires at %v, want %v", got, want)
	}
}

func TestAMovedOccurrenceTakesItsWarningsAlong(t *testing.T) {
	s := Schedule{Cron: []string{"0 19 * * thu"}, Moves: []Move{must(ParseMove("2027-03-11 19:00 -> 2027-03-12 17:00"))}}
	from := time.Date(2027, time.March, 4, 0, 0, 0, 0, time.UTC)
	r := must(New(s.WithLeads(must(ParseLead("1w")), Lead{}), time.UTC, from))
	var got []string
	for _, at := range r.Upcoming(from, 4) {
		got = append(got, at.Format("2 15h for ")+r.Occurrence(at).Format("2"))
	}
	// The warning for the 18th stays at the time that the moved occurrence has left.
	if want := []string{"4 19h for 4", "5 17h for 12", "11 19h for 18", "12 17h for 12"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
