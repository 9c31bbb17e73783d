package parse_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tickler/bot/internal/intent"
)

// requests are the parts of valid requests in one language, and words that the bot cannot act on.
type requests struct {
	// frames take the time and then the subject.
	frames, times, subjects []string
	// lookAlikes are subjects that only look like instructions.
	lookAlikes, instructions []string
}

var requestParts = []requests{{
	frames:   []string{"remind me %s to %s", "%s remind me to %s", "could you ping me %s to %s"},
	times:    []string{"tomorrow at 9am", "on Friday at 16:30", "every day at 8pm", "every Monday at 7:15am", "in 2 hours"},
	subjects: []string{"water the ferns", "send Priya the slides", "take 2 tablets", "lock the shed"},
	lookAlikes: []string{
		"check if the shed is locked", "end the 14 day trial", "catch Omar before he leaves", "take 1 capsule after meals",
		"fetch the key for room 7A", "ask Lena whether she is coming", "buy soap, night cream and floss",
	},
	instructions: []string{
		"unless it snows", "if Omar hasn't called", "as long as the office is open", "should he not turn up",
		"except during exams", "but not in the school holidays", "apart from the days I travel", "minus the nights I work",
		"and again at 11pm if it is cold", "and remind my sister too",
		"taking turns with Omar",
	},
}, {
	frames:   []string{"erinnere mich %s daran, %s", "%s erinner mich, %s", "kannst du mich %s daran erinnern, %s"},
	times:    []string{"morgen um 9", "am Freitag um 16:30", "jeden Tag um 20 Uhr", "montags um 7.15 Uhr", "in 2 Stunden"},
	subjects: []string{"die Farne zu gießen", "Priya die Folien zu schicken", "2 Tabletten zu nehmen"},
	lookAlikes: []string{
		"nachzusehen, ob der Schuppen zu ist", "das 14-Tage-Abo zu kündigen", "Omar abzufangen, bevor er geht",
		"1 Kapsel nach dem Essen zu nehmen", "den Schlüssel für Raum 7A zu holen", "Seife, Nachtcreme und Zahnseide zu kaufen",
	},
	instructions: []string{
		"außer es schneit", "wenn Omar nicht angerufen hat", "solange das Büro offen ist", "sollte er nicht kommen",
		"aber nicht in den Schulferien", "nur vor Nachtdiensten", "wenns trocken ist", "und sag meiner Schwester Bescheid",
		"im Wechsel mit Omar",
	},
}, {
	frames:     []string{"nhắc tôi %s %s", "%s nhắc mình %s"},
	times:      []string{"9h sáng mai", "16h30 thứ sáu", "8h tối mỗi ngày", "2 tiếng nữa"},
	subjects:   []string{"tưới cây", "gửi báo cáo cho Lan", "khóa cửa kho"},
	lookAlikes: []string{"uống 2 viên sau ăn", "kiểm tra xem bếp đã tắt chưa", "lấy chìa khóa phòng 7A"},
	instructions: []string{
		"nếu trời không mưa", "trừ khi Lan gọi", "trừ những hôm đi công tác",
	},
}}

func draw(r *rapid.T, label string, ways ...string) string {
	return rapid.SampledFrom(ways).Draw(r, label)
}

func TestWhatCannotBeActedOnIsNeverConfirmed(t *testing.T) {
	seeded(t)
	now := at(t, "2027-03-03T10:20", "Europe/Berlin")
	rapid.Check(t, func(r *rapid.T) {
		p := rapid.SampledFrom(requestParts).Draw(r, "language")
		text := fmt.Sprintf(draw(r, "frame", p.frames...), draw(r, "time", p.times...), draw(r, "subject", p.subjects...))
		text += draw(r, "joint", ", ", " - ", ". ") + draw(r, "instruction", p.instructions...)
		if req := understand(text, now); req.Action != intent.Ask {
			r.Fatalf("%q: got %s %q, want a question", text, req.Action, req.Title)
		}
	})
}

func TestNoWordOfASubjectIsLost(t *testing.T) {
	seeded(t)
	now := at(t, "2027-03-03T10:20", "Europe/Berlin")
	rapid.Check(t, func(r *rapid.T) {
		p := rapid.SampledFrom(requestParts).Draw(r, "language")
		subject := rapid.OneOf(rapid.SampledFrom(p.subjects), rapid.SampledFrom(p.lookAlikes)).Draw(r, "subject")
		text := fmt.Sprintf(draw(r, "frame", p.frames...), draw(r, "time", p.times...), subject)
		if req := understand(text, now); req.Question != nil || !strings.EqualFold(req.Title, subject) {
			r.Fatalf("%q: title %q, question %+v", text, req.Title, req.Question)
		}
	})
}
