package parse

import (
	"testing"

	"tickler/bot/internal/parse/token"
)

// bestOf does not scan a language whose highest score is too low, so none may score more.
func TestNoLanguageScoresMoreThanItsHighest(t *testing.T) {
	for _, text := range []string{
		"remind me tomorrow at 5pm", "remind Mai", "remind zork at 5", "cancel all reminders", "17:30", "skip tomorrow",
		"erinnere mich morgen um acht", "rappelle-moi demain", "recuérdame mañana", "nhắc tôi 9h sáng mai",
	} {
		tokens := token.Split(text)
		for _, c := range candidates(text, tokens) {
			if got, most := c.scan(text, tokens).score, c.highestScore(len(tokens)); got > most {
				t.Errorf("%q scores %d in %s, where %d is the highest", text, got, c.Code, most)
			}
		}
	}
}
