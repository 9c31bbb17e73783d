package when

import (
	"testing"
	"time"

	"tickler/scheduler/rule"
)

// Each schedule stands for one that was worked out wrongly, or rightly, from what was said.
func TestAResultIsHeldToWhatWasAsked(t *testing.T) {
	now := time.Date(2027, 3, 1, 6, 0, 0, 0, time.UTC) // a Monday
	date := func(n int) rule.Date { return rule.DateOf(now).AddDays(n - 1) }
	cron := func(expression string, lastDay int) rule.Schedule {
		return rule.Schedule{Cron: []string{expression}, Until: rule.Local{Date: date(lastDay)}}
	}
	hour := func(h int) point { return point{clock: clockOf(rule.Clock{Hour: h})} }
	var noSundays, notThe3rd, quiet, fiveTimes, course Spec
	noSundays.repeat.except = []point{{day: day{saidOn: date(1), weekdays: weekday(0)}}}
	notThe3rd.repeat.except = []point{{day: dayOf(date(3))}}
	quiet.repeat.quiet = &[2]point{hour(22), hour(7)}
	fiveTimes.repeat.count = 5
	course.repeat.perPeriod, course.repeat.step, course.repeat.duration = 2, oneDay, length{days: 3}

	for name, c := range map[string]struct {
		said   Spec
		result rule.Schedule
		want   Reason
	}{
		"no run on that weekday":     {noSundays, cron("0 9 * * 1-6", 9), ""},
		"a run on that weekday":      {noSundays, cron("0 9 * * *", 9), Excluded},
		"no run on that date":        {notThe3rd, cron("0 9 * * *", 2), ""},
		"a run on that date":         {notThe3rd, cron("0 9 * * *", 9), Excluded},
		"runs at the window's edges": {quiet, cron("0 7,22 * * *", 9), ""},
		"a run inside the window":    {quiet, cron("0 3,12 * * *", 9), Excluded},
		"five of five":               {fiveTimes, cron("0 9 * * *", 5), ""},
		"six of five":                {fiveTimes, cron("0 9 * * *", 6), WrongCount},
		"every dose":                 {course, cron("0 9,21 * * *", 3), ""},
		"doses short":                {course, cron("0 9,21 * * *", 2), WrongCount},
	} {
		r := resolver{Spec: c.said, Setting: Setting{Now: now}, result: Result{Schedule: c.result}}
		var got Reason
		if doubt := r.checkResult(); doubt != nil {
			got = doubt.Reason
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
