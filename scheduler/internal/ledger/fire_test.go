package ledger

import (
	"math/rand/v2"
	"testing"
	"time"

	"tickler/scheduler/rule"
)

func TestRunsAgreesWithCountingOneByOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	start := time.Date(2027, time.March, 1, 0, 0, 0, 0, time.UTC)
	moment := func() time.Time { return start.Add(time.Duration(random.IntN(50*24*60)) * time.Minute) }
	patterns := []rule.Schedule{
		{Cron: []string{"*/10 * * * *"}},
		{Cron: []string{"*/20 1-3 * * 1-5"}},
		{Cron: []string{"0 0,9,23 * * *"}},
		{Cron: []string{"0 9,17 * * *", "0 12 * * mon"}},
		{Cron: []string{"0 * * * 1-5"}, Before: rule.Span{Count: 5, Unit: rule.Hours}},
		{Every: rule.Span{Count: 30, Unit: rule.Minutes}},
		{Every: rule.Span{Count: 7, Unit: rule.Hours}},
	}
	zones := []string{"UTC", "America/New_York", "Australia/Lord_Howe", "America/Santiago"}
	for range 400 {
		s := patterns[random.IntN(len(patterns))]
		s.Zone, s.Skip = zones[random.IntN(len(zones))], []rule.Date{rule.DateOf(moment())}
		if random.IntN(2) == 0 {
			s.Until, s.PausedUntil = rule.LocalOf(moment()), rule.LocalOf(moment())
		}
		timing, err := rule.New(s, nil, start)
		if err != nil {
			t.Fatal(err)
		}
		after, now := moment(), moment().Add(20*24*time.Hour)
		var wantLatest time.Time
		want := 0
		for next, fires := timing.Next(after); fires && !next.After(now); next, fires = timing.Next(next) {
			wantLatest, want = next, want+1
		}
		if latest, got := runs(timing, s, after, now); got != want || !latest.Equal(wantLatest) {
			t.Fatalf("%+v from %v to %v: %d runs until %v, want %d until %v", s, after, now, got, latest, want, wantLatest)
		}
	}
}

func BenchmarkFoldAMonthOfMinutes(b *testing.B) {
	s, since := rule.Schedule{Cron: []string{"* * * * *"}, Zone: "Europe/Berlin"}, time.Unix(1_800_000_000, 0)
	timing, err := rule.New(s, nil, since)
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		runs(timing, s, since, since.AddDate(0, 1, 0))
	}
}
