package dialog_test

import "testing"

func TestAMessageIsHeldAgainstWhatExists(t *testing.T) {
	for text, want := range map[string]string{
		"no fern tonight":                           "Skipped NextTime | ~Water fern | -",
		"the fern is at 17:00 now":                  "Changed | ~Water fern | -",
		"should I skip the fern tonight?":           "- | - | -", // it is listed
		"remind me about the fern at 17:00 instead": "Changed | ~Water fern | -",
		"the fern is not growing today":             "AskMeant | - | confirm",
		"cancel my order of the fern":               "AskMeant | - | confirm",
		"turn off notifications at night":           "NoQuietHours | - | -",
		"fern tomorrow 17:00":                       "AskSecond | - | confirm",
		"the fern is at a friend's, pause":          "Paused SayResume | ~Water fern | -",
		"order pizza at 17:00, no onions":           "WillRemind | +Order pizza, no onions | -",
		"um 17 Uhr Abo verlängern":                  "WillRemind | +Abo verlängern | -",
		"Fern um 17 Uhr nehmen":                     "AskSecond | - | confirm",
		"collect fern soil at 17:00":                "WillRemind | +Collect fern soil | -",
	} {
		if got := outcome(private(fern, daily("Stretch", 9)).say(text)); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestAChangeAsksBeforeItDropsRunsThatItDidNotName(t *testing.T) {
	for text, want := range map[string]string{
		"move the fern to 17:00":              "Changed | ~Water fern | -",
		"move the fern to every Friday":       "Changed | ~Water fern | -",
		"move the fern to Friday":             "AskFewerRuns | - | confirm",
		"move the fern to 17:00 from March 5": "AskFewerRuns | - | confirm",
	} {
		if got := outcome(private(fern).say(text)); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestAnAttachmentLeavesTheQuestionOpen(t *testing.T) {
	for _, q := range []question{detail, zone, which, confirm} {
		for _, text := range []string{"{file}", "{object}", q.answer} {
			s := q.ask(t, private(fern, cactus))
			m := s.message(text, nil)
			m.Attachment = true
			if got, want := outcome(s.decide(m)), "OnlyText | - | "+string(q.kind); got != want {
				t.Errorf("%q after %q: got %s, want %s", text, q.request, got, want)
			}
			if d := s.say(q.answer); len(writes(d)) == 0 {
				t.Errorf("%q then does nothing: %s", q.answer, outcome(d))
			}
		}
	}
}
