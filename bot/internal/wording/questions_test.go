package wording

import (
	"strings"
	"testing"
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/locale"
	"tickler/bot/internal/parse"
	"tickler/bot/internal/when"
	"tickler/scheduler/rule"
)

func TestEachReasonHasOneQuestionInEachLanguage(t *testing.T) {
	now := time.Date(2027, 3, 3, 10, 20, 0, 0, time.UTC)
	for reason := range timeQuestions {
		doubt := when.Doubt{Reason: reason, Date: rule.DateOf(now), Options: []time.Time{now}, Words: "x"}
		for _, l := range locale.All() {
			text := Voice{Language: l.Code, Now: now}.Render(Question(intent.Question{About: intent.MissingTime, Doubt: doubt}))
			if strings.Count(text, "?") != 1 {
				t.Errorf("%s in %s: %q", reason, l.Code, text)
			}
		}
	}
}

func TestQuestion(t *testing.T) {
	now := time.Date(2027, 3, 3, 10, 20, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"remind me tomorrow to call":          "What time on Thu 4 Mar for “Call”?",
		"remind me tomorrow at 6 to call":     "Do you mean 6:00 AM or 6:00 PM?",
		"remind me on 3/4 at 9am to call":     "Do you mean Thu 4 Mar or Sat 3 Apr?",
		"remind me 25 minutes in to call":     "I don't know when it started. Do you mean 10:25 AM or 10:45 AM?",
		"remind me on blursday at 9am to go":  "I can't tell when “on blursday” is. When should I remind you?",
		"remind me today at 9am to call":      "Wed 3 Mar, 9:00 AM has passed. When should I remind you?",
		"remind me to call":                   "Should I remind you at a certain time?",
		"remind me in 5 minutes":              "What is it for?",
		"add to my tasks":                     "What should I add?",
		"mai nhắc tôi họp":                    "Thứ Năm 4/3, mình nhắc “Họp” lúc mấy giờ?",
		"nhắc tôi giỗ ông 18/9 âm":            "Chủ nhật 17/10 (18/9 âm lịch), mình nhắc “Giỗ ông” lúc mấy giờ?",
		"mai 7h nhắc tôi họp":                 "Ý bạn là 7:00 sáng hay 7:00 tối?",
		"nhắc tôi 8h sáng 12/10 giỗ bà ngoại": "Ngày đó tính theo lịch âm hay dương?",
	} {
		req := intent.NewThread(parse.Read(text, parse.Situation{Now: now}), intent.Context{}).Request()
		if got := (Voice{Language: req.Language, TwelveHour: true, Now: now}).Render(Question(*req.Question)); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}
