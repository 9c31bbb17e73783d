package dialog_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"tickler/scheduler/rule"
)

const (
	course     = `cron = "0 9 * * *"; until = "2027-03-20"`
	everyThird = `every = "3d"; start = "2027-03-02 09:00"`
)

func TestAnExtensionThatWouldEndASeriesSoonerAsks(t *testing.T) {
	for text, asks := range map[string]bool{
		"extend bins until 10 March":             true,
		"verlängere Bins bis 10. März":           true,
		"extiende bins hasta el 10 de marzo":     true,
		"prolonge bins jusqu'au 10 mars":         true,
		"kéo dài bins đến ngày 10 tháng 3":       true,
		"extend bins until 25 March":             false,
		"bins can stop on 10 March":              false,
		"keep bins going until 10 March instead": false,
	} {
		s := group("ann", typed(t, course))
		d := s.say(text)
		if got := outcome(d); strings.HasPrefix(got, "AskFewerRuns | - ") != asks {
			t.Errorf("%q: %s", text, got)
			continue
		}
		if asks {
			d = s.say("yes")
		}
		if until := s.apply(t, d)[0].Schedule.Until.Date; until.Day != 10 && until.Day != 25 {
			t.Errorf("%q: it ends on %v", text, until)
		}
	}
}

func TestAChangeTakesAllThatItSays(t *testing.T) {
	for _, c := range []struct {
		keys, text string
		// has and lacks are runs, in UTC.
		has, lacks string
	}{
		{course, "change bins to starting 10 March at 11am", "03-10 11:00", "03-10 09:00"},
		{course, "change bins to 11am Tokyo time", "03-02 02:00", "03-02 11:00"},
		{course, "extend bins until 25 March except Sundays", "03-25 09:00", "03-21 09:00"},
		{course, "extend bins by 3 days at 7pm", "03-23 19:00", "03-23 09:00"},
		{course, "pause bins until 5 March at 5pm Tokyo time", "03-05 09:00", "03-04 09:00"},
		{everyThird, "change bins to 11am Tokyo time", "03-02 02:00", "03-02 11:00"},
		{everyThird, "move bins to 11am starting 10 March", "03-10 11:00", "03-11 11:00"},
	} {
		s := group("ann", typed(t, c.keys))
		d := s.say(c.text)
		if strings.HasPrefix(outcome(d), "AskFewerRuns") {
			d = s.say("yes")
		}
		var runs []string
		for _, run := range upcoming(t, s.apply(t, d)[0].Schedule) {
			runs = append(runs, run.UTC().Format("01-02 15:04"))
		}
		if !slices.Contains(runs, c.has) || slices.Contains(runs, c.lacks) {
			t.Errorf("%q of %s: %v", c.text, c.keys, runs)
		}
	}
}

func TestAChangeThatCannotBeTakenWholeAsks(t *testing.T) {
	for _, c := range []struct{ keys, text, want string }{
		{course, "move bins to 11am except Saturdays", "AskExcluded"},
		{course, "move bins to Friday, not Monday", "AskFewerRuns"},
		{course, "move bins to 11am Tokyo time on Mondays", "AskUnstorable"},
		{`cron = "0 9,21 * * *"`, "change bins to 11am Tokyo time", "AskUnstorable"},
		{`cron = "0 9,13,21 * * *"`, "change bins to between 10am and 4pm", "AskUnstorable"},
		{`cron = "0 9-17/2 1 * *"`, "change bins to between 10am and 4pm", "AskUnstorable"},
		{`cron = "0 9-17/2 * * *"`, "change bins from 10am to 4pm", "AskUnstorable"},
		{`cron = "30 9,23 * * 1-5"`, "move bins an hour later", "AskUnstorable"},
	} {
		if got := outcome(group("ann", typed(t, c.keys)).say(c.text)); !strings.HasPrefix(got, c.want+" | - ") {
			t.Errorf("%q of %s: got %s, want %s", c.text, c.keys, got, c.want)
		}
	}
}

func TestAChangeKeepsEveryTimeOfAList(t *testing.T) {
	const listed = 200
	var times []string
	for i := range listed {
		times = append(times, monday.AddDate(0, 0, i+1).Format(`"2006-01-02 09:00"`))
	}
	for text, want := range map[string]int{
		"move bins to 11am":                                listed,
		"also remind me about bins on 5 March at 5pm":      listed + 1,
		"also remind me about bins on 5 March 2030 at 9am": listed + 1,
	} {
		s, got := group("ann", typed(t, "at = ["+strings.Join(times, ", ")+"]")), 0
		for _, job := range s.apply(t, s.say(text)) {
			got += len(upcoming(t, job.Schedule))
		}
		if got != want {
			t.Errorf("%q leaves %d times, want %d", text, got, want)
		}
	}
}

func upcoming(t *testing.T, s rule.Schedule) []time.Time {
	t.Helper()
	stored, err := rule.New(s, time.UTC, monday)
	if err != nil {
		t.Fatal(err)
	}
	return stored.Upcoming(monday, 1000)
}
