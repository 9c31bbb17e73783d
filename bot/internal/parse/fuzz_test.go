package parse_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"tickler/bot/internal/dialog"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/turn"
	"tickler/bot/internal/when"
	"tickler/bot/internal/wording"
	"tickler/scheduler/rule"
)

// FuzzUnderstand holds any two messages to the package's promise: a request or a
// question, and every schedule one that can be stored and fires in the future.
func FuzzUnderstand(f *testing.F) {
	for i, said := range examples(f) {
		if first, second, _ := strings.Cut(said, " ⏎ "); i%8 == 0 {
			f.Add(first, second, uint32(i)*7919)
		}
	}
	f.Add("remind me \xff\x00 at 5 \xc3", "\u202e\u0301", uint32(0))
	start := at(f, "2027-01-01T00:00", "America/New_York")
	f.Fuzz(func(t *testing.T, first, second string, minutes uint32) {
		checkAll(t, start.Add(time.Duration(minutes%1_000_000)*time.Minute), first, second)
	})
}

// Random bytes seldom get far into the rules. Pieces of real messages do.
func TestShuffledMessagesKeepThePromise(t *testing.T) {
	seeded(t)
	all, start := examples(t), at(t, "2027-01-01T00:00", "America/New_York")
	piece := rapid.Custom(func(r *rapid.T) string {
		words := strings.Fields(all[rapid.Uint32().Draw(r, "example")*2654435761%uint32(len(all))])
		from := rapid.IntRange(0, len(words)-1).Draw(r, "from")
		return strings.Join(words[from:len(words)-rapid.IntRange(0, len(words)-from-1).Draw(r, "cut")], " ")
	})
	message := rapid.Map(rapid.SliceOfN(piece, 1, 3), func(pieces []string) string { return strings.Join(pieces, " ") })
	rapid.Check(t, func(r *rapid.T) {
		now := start.Add(time.Duration(rapid.IntRange(0, 1_000_000).Draw(r, "now")) * time.Minute)
		checkAll(r, now, rapid.SliceOfN(message, 1, 3).Draw(r, "messages")...)
	})
}

func examples(t testing.TB) (all []string) {
	files, _ := filepath.Glob("testdata/*.txt")
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(content)) {
			if said, _, ok := strings.Cut(line, " → "); ok {
				all = append(all, said)
			}
		}
	}
	return all
}

func checkAll(t rapid.TB, now time.Time, messages ...string) {
	chat := turn.NewPreview(now)
	for _, text := range messages {
		d := chat.Say(dialog.Message{Text: text})
		checkPromise(t, d.Request, when.Setting{Now: d.Voice.Now})
		if !d.Responds() {
			t.Errorf("%q gets no answer", text)
		}
		d.Voice.Render(wording.Lines(d.Reply...)) // panics if a sentence lacks a value
	}
}

func checkPromise(t rapid.TB, req intent.Request, situation when.Setting) {
	schedules := []rule.Schedule{req.Schedule}
	if req.Retimes {
		next := situation.Now.Add(30 * time.Hour)
		for _, old := range []rule.Schedule{rule.At(next), {Cron: []string{"0 9 * * 1"}}, {Every: rule.Span{Count: 3, Unit: rule.Days}}} {
			if s, question := req.Retime(old, next, situation); question == nil {
				schedules = append(schedules, s)
			}
		}
	}
	for i, s := range schedules {
		timed := i > 0 || req.Action == intent.Remind || req.Action == intent.Schedule
		if (timed || !s.Equal(rule.Schedule{})) && len(firings(t, s, situation.Now, 1)) == 0 {
			t.Errorf("%+v never fires", s)
		}
	}
	switch {
	case req.Action == "":
		t.Error("no action")
	case req.Action == intent.Ask && req.Question == nil:
		t.Error("asks nothing")
	case !utf8.ValidString(req.Title + req.Note):
		t.Errorf("not UTF-8: %q, %q", req.Title, req.Note)
	case !json.Valid([]byte(req.JSON(situation.Now))):
		t.Errorf("not JSON: %s", req.JSON(situation.Now))
	}
}
