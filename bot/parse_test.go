package bot_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/unicode/norm"

	"tickler/bot"
	"tickler/scheduler/rule"
)

// TestParseFollowsTheRules runs the model-labelled examples of testdata/rules.jsonl.
// A wanted list gives alternatives, but for next, where it is how the firings start.
func TestParseFollowsTheRules(t *testing.T) {
	content, err := os.ReadFile("testdata/rules.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		var example struct {
			Text, TZ string
			Now      time.Time
			History  []string
			Want     map[string]json.RawMessage
		}
		if err := json.Unmarshal([]byte(line), &example); err != nil {
			t.Fatal(err)
		}
		zone, err := rule.LoadZone(example.TZ)
		if err != nil {
			t.Fatal(err)
		}
		got, err := bot.Parse(example.Text, example.Now.In(zone), example.History...)
		if err != nil {
			t.Fatal(err)
		}
		for key, want := range example.Want {
			if !parsedHas(got, key, want) {
				shown, _ := json.Marshal(got)
				t.Errorf("%q: want %s %s, got %s", example.Text, key, want, shown)
			}
		}
	}
}

func parsedHas(p bot.Parsed, key string, want json.RawMessage) bool {
	var count int
	var texts []string
	if json.Unmarshal(want, &texts) != nil || texts == nil {
		texts = make([]string, 1)
		if json.Unmarshal(want, &texts[0]) != nil && json.Unmarshal(want, &count) != nil {
			return false
		}
	}
	switch key {
	case "count":
		return len(p.Next) == count
	case "next":
		return len(p.Next) >= len(texts) && slices.EqualFunc(p.Next[:len(texts)], texts, func(t time.Time, want string) bool {
			return strings.HasPrefix(t.Format("2006-01-02T15:04:05-07:00"), want)
		})
	}
	got := map[string]*string{
		"action": &p.Action, "title": p.Title, "recurrence": p.Recurrence, "priority": p.Priority, "note": p.Note,
		"mode": p.Mode, "target": p.Target, "missing": p.Missing, "date": p.Date, "output": &p.Output,
	}[key]
	return slices.ContainsFunc(texts, func(want string) bool { return got == nil && want == "" || got != nil && *got == norm.NFC.String(want) })
}

func TestParseKeepsTheSettingsOfTheHistory(t *testing.T) {
	now := time.Date(2027, 3, 3, 10, 20, 0, 0, time.UTC)
	got, err := bot.Parse("remind me tomorrow to call Ann", now, "my timezone is Tokyo", "my default time is 9am")
	if want := time.Date(2027, 3, 4, 0, 0, 0, 0, time.UTC); err != nil || len(got.Next) != 1 || got.Next[0] != want {
		t.Errorf("got %v, %v, want %v", got.Next, err, want)
	}
}
