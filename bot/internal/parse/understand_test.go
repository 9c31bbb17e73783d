package parse_test

import (
	"strings"
	"testing"
	"time"

	"tickler/bot/internal/parse"
	"tickler/bot/internal/when"
	"tickler/scheduler/rule"
)

func TestAnAnswerThatComesLater(t *testing.T) {
	start := at(t, "2027-03-03T22:00", "America/Chicago")
	for _, c := range []struct {
		first  string
		later  time.Duration
		second string
		want   string
	}{
		{"remind me tomorrow to call Ann", 9 * time.Hour, "3pm", `remind "Call Ann" 03-04T15:00 answers`},
		{"remind me tomorrow to call Ann", 9 * time.Hour, "in 10 minutes", `remind "Call Ann" 03-04T07:10 answers`},
		{"remind me tomorrow to call Ann", 20 * time.Hour, "3pm", `ask "Call Ann" ?past answers`},
		{"remind me friday to call Ann", 25 * time.Hour, "3pm", `remind 03-05T15:00`},
		{"remind me in 30 minutes", 10 * time.Minute, "tea", `remind "Tea" 03-03T22:30 completes`},
		{"the film started at 9:50", 10 * time.Minute, "remind me 90 minutes in", `remind "Film" 03-03T23:20`},
		{"the film started at 9:50", 13 * time.Hour, "remind me 90 minutes in", `ask ?mark`},
	} {
		_, memory := parse.Understand(c.first, parse.Situation{Now: start}, parse.Memory{})
		now := start.Add(c.later)
		req, _ := parse.Understand(c.second, parse.Situation{Now: now}, memory)
		if got := describe(t, req, now); got != c.want {
			t.Errorf("%q, and %v later %q:\n got %s\nwant %s", c.first, c.later, c.second, got, c.want)
		}
	}
}

func TestWhatTheBotNeedsToKnow(t *testing.T) {
	now := at(t, "2027-03-03T10:20", "America/Chicago")
	type facts struct {
		language                       parse.Code
		needsZone, twelveHour, waiting bool
	}
	for text, want := range map[string]facts{
		"remind me in 10 minutes to stir":      {parse.English, false, false, false},
		"remind me every 2 hours to stir":      {parse.English, false, false, false},
		"remind me at 3pm to stir":             {parse.English, true, true, false},
		"remind me at 15:00 UTC to stir":       {parse.English, false, false, false},
		"remind me at 15:00 to buy bánh mì":    {parse.English, true, false, false},
		"remind me tomorrow to stir":           {parse.English, true, false, true},
		"remind me to stir":                    {parse.English, false, false, false},
		"nhac toi 15h hop":                     {parse.Vietnamese, true, false, false},
		"15h họp":                              {parse.Vietnamese, true, false, false},
		"nhắc tôi 3pm review the pull request": {parse.Vietnamese, true, true, false},
		"15:00": {"", true, false, false},
		"2":     {},
		"ok":    {},
	} {
		req, memory := parse.Understand(text, parse.Situation{Now: now}, parse.Memory{})
		if got := (facts{req.Language, req.NeedsZone, req.TwelveHour, memory.Waiting()}); got != want {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func TestAVeryLongMessageIsRefused(t *testing.T) {
	situation := parse.Situation{Now: at(t, "2027-03-03T10:20", "UTC")}
	req, _ := parse.Understand("remind me at 5pm to "+strings.Repeat("x", 32_000), situation, parse.Memory{})
	if req.Action != parse.Ask || req.Question.Reason != when.TooLong {
		t.Errorf("got %s, %+v", req.Action, req.Question)
	}
	title := strings.Repeat("Đi chợ ", 570) + "x"
	if req, _ = parse.Understand("nhắc tôi 17h "+title, situation, parse.Memory{}); req.Title != title {
		t.Errorf("a title of 3,991 characters came back with %d bytes of %d", len(req.Title), len(title))
	}
}

func TestMemoryStaysSmall(t *testing.T) {
	situation := parse.Situation{Now: at(t, "2027-03-03T10:20", "UTC")}
	_, memory := parse.Understand("remind me to call Ann tomorrow", situation, parse.Memory{})
	for range 50 {
		_, memory = parse.Understand("friday", situation, memory)
	}
	req, _ := parse.Understand("3pm", situation, memory)
	if got, want := describe(t, req, situation.Now), `remind "Call Ann" 03-05T15:00 answers`; got != want || len(memory.Said) > 8 {
		t.Errorf("got %s from %d messages, want %s", got, len(memory.Said), want)
	}
}

func TestFindZone(t *testing.T) {
	for text, want := range map[string]string{
		"Europe/Berlin": "Europe/Berlin", "america/new_york": "America/New_York", "Asia/Saigon": "Asia/Saigon",
		"no, I'm in Hanoi": "Asia/Ho_Chi_Minh", "mình ở Sài Gòn": "Asia/Ho_Chi_Minh", "khong, toi o ha noi": "Asia/Ho_Chi_Minh",
		"TP.HCM": "Asia/Ho_Chi_Minh", "giờ Việt Nam nhé": "Asia/Ho_Chi_Minh", "Japan": "Asia/Tokyo", "São Paulo": "America/Sao_Paulo",
		"Austin, Texas": "America/Chicago", "pacific time": "America/Los_Angeles", "CET": "Europe/Berlin", "London, UK": "Europe/London",
		"UTC": "UTC", "GMT+7": "UTC+7", "utc -3:30": "UTC-3:30", "+07:00": "UTC+7",
		"USA": "", "Australia": "", "yes": "", "y": "", "Narnia": "", "": "", "call Paris at 5": "", "UTC+99": "", "../etc/passwd": "",
		"Paris, Texas": "",
	} {
		got, ok := parse.FindZone(text, time.Time{})
		if got != want || ok != (want != "") {
			t.Errorf("%q: got %q, %v, want %q", text, got, ok, want)
		} else if _, err := rule.LoadZone(got); ok && err != nil {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestMatches(t *testing.T) {
	for _, c := range []struct {
		words, title string
		want         bool
	}{
		{"dentist", "Call the Dentist", true},
		{"the dentist thing", "Dentist at 5", true},
		{"plant watering", "Water the plants", true},
		{"kids pickup", "Pick up the kids", true},
		{"uong thuoc", "Uống thuốc", true},
		{"uống thuốc", "Uong thuoc", true},
		{"bán", "Gọi bạn", false},
		{"call mom", "Call the dentist", false},
		{"den", "Call the dentist", false},
		{"the", "Call the dentist", false},
		{"", "Call the dentist", false},
	} {
		if got := parse.Matches(c.words, c.title); got != c.want {
			t.Errorf("Matches(%q, %q) = %v", c.words, c.title, got)
		}
	}
}
