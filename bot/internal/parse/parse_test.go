package parse_test

import (
	"strings"
	"testing"
	"time"

	"tickler/bot/internal/dialog"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/locale"
	"tickler/bot/internal/parse"
	"tickler/bot/internal/turn"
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
		{"remind me tomorrow to call Ann", 9 * time.Hour, "3pm", `remind "Call Ann" 03-04T15:00`},
		{"remind me tomorrow to call Ann", 9 * time.Hour, "in 10 minutes", `remind "Call Ann" 03-04T07:10`},
		{"remind me tomorrow to call Ann", 20 * time.Hour, "3pm", `ask "Call Ann" ?past`},
		{"remind me friday to call Ann", 25 * time.Hour, "3pm", `remind 03-05T15:00`},
		{"remind me in 30 minutes", 10 * time.Minute, "tea", `remind "Tea" 03-03T22:30`},
		{"the film started at 9:50", 10 * time.Minute, "remind me 90 minutes in", `remind "Film" 03-03T23:20`},
		{"the film started at 9:50", 13 * time.Hour, "remind me 90 minutes in", `ask ?mark`},
	} {
		chat := turn.NewPreview(start)
		chat.Say(dialog.Message{Text: c.first})
		chat.World.Now = start.Add(c.later)
		if got := describe(t, chat.Say(dialog.Message{Text: c.second}).Request, chat.World.Now); got != c.want {
			t.Errorf("%q, and %v later %q:\n got %s\nwant %s", c.first, c.later, c.second, got, c.want)
		}
	}
}

func TestWhatTheBotNeedsToKnow(t *testing.T) {
	now := at(t, "2027-03-03T10:20", "America/Chicago")
	type facts struct {
		language                       locale.Code
		needsZone, twelveHour, waiting bool
	}
	for text, want := range map[string]facts{
		"remind me in 10 minutes to stir":      {locale.English, false, false, false},
		"remind me every 2 hours to stir":      {locale.English, false, false, false},
		"remind me at 3pm to stir":             {locale.English, true, true, false},
		"remind me at 15:00 UTC to stir":       {locale.English, false, false, false},
		"remind me at 15:00 to buy bánh mì":    {locale.English, true, false, false},
		"remind me tomorrow to stir":           {locale.English, true, false, true},
		"remind me to stir":                    {locale.English, false, false, false},
		"nhac toi 15h hop":                     {"vi", true, false, false},
		"15h họp":                              {"vi", true, false, false},
		"nhắc tôi 3pm review the pull request": {"vi", true, true, false},
		"15:00":      {"", true, false, false},
		"café 17:00": {"", true, false, false},
		"ban 17:00":  {"", true, false, false},
		"2":          {},
		"ok":         {},
	} {
		req := understand(text, now)
		if got := (facts{req.Language, req.NeedsZone, req.TwelveHour, req.Action == intent.Ask}); got != want {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func TestAVeryLongMessageIsRefused(t *testing.T) {
	now := at(t, "2027-03-03T10:20", "UTC")
	req := understand("remind me at 5pm to "+strings.Repeat("x", 32_000), now)
	if req.Action != intent.Ask || req.Question.Reason != when.TooLong {
		t.Errorf("got %s, %+v", req.Action, req.Question)
	}
	title := strings.Repeat("Đi chợ ", 570) + "x"
	if req = understand("nhắc tôi 17h "+title, now); req.Title != title {
		t.Errorf("a title of 3,991 characters came back with %d bytes of %d", len(req.Title), len(title))
	}
}

func TestAnOpenQuestionStaysSmall(t *testing.T) {
	chat := turn.NewPreview(at(t, "2027-03-03T10:20", "UTC"))
	chat.Say(dialog.Message{Text: "remind me to call Ann tomorrow"})
	for range 50 {
		chat.Say(dialog.Message{Text: "friday"})
	}
	kept := len(chat.State.Pending.Held[0].Said)
	req := chat.Say(dialog.Message{Text: "3pm"}).Request
	if got, want := describe(t, req, chat.World.Now), `remind "Call Ann" 03-05T15:00`; got != want || kept > 8 {
		t.Errorf("got %s from %d messages, want %s", got, kept, want)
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
		got := parse.Read(text, parse.Situation{Asked: true}).Zone
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		} else if _, err := rule.LoadZone(got); got != "" && err != nil {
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
		if got := parse.Read(c.words, parse.Situation{Asked: true}).Answer.Name.Matches(c.title); got != c.want {
			t.Errorf("Matches(%q, %q) = %v", c.words, c.title, got)
		}
	}
}
