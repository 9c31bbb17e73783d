package bot

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"tickler/bot/internal/dialog"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/locale"
	"tickler/bot/internal/turn"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

func page(t *testing.T, name string) string {
	text, err := os.ReadFile("../" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// said returns the lines that the bot has posted aloud in a room, as Talk shows them.
func (s *stage) said(room nextcloud.RoomToken) (lines []string) {
	for _, m := range s.server.Messages(room) {
		if m.Actor.ID == botID && !m.Silent {
			lines = append(lines, regexp.MustCompile(`^@"(\w+)"`).ReplaceAllString(m.Text, "@$1"))
		}
	}
	return lines
}

func TestTheManualsConversationsHappen(t *testing.T) {
	for _, name := range []string{"README.md", "docs/using.md"} {
		_, block, _ := strings.Cut(page(t, name), "```text\n")
		block, _, _ = strings.Cut(block, "\n```")
		user, _, _ := strings.Cut(block, " ")
		synctest.Test(t, func(t *testing.T) {
			s := newStage(t)
			defer s.close()
			var want []string
			for line := range strings.SplitSeq(block, "\n") {
				switch who, text, _ := strings.Cut(line, " "); who {
				case botID:
					want = append(want, strings.TrimSpace(text))
				case "...":
					time.Sleep(10 * time.Minute)
				default:
					s.speak(user + "> " + strings.TrimSpace(text))
				}
			}
			if diff := cmp.Diff(want, s.said(s.private(nextcloud.UserID(user)))); diff != "" || len(want) == 0 {
				t.Errorf("%s: -want +got:\n%s", name, diff)
			}
		})
	}
}

func TestTheGuidesMessagesGetTheirAnswers(t *testing.T) {
	rows := regexp.MustCompile("(?m)^\\| `([^`]+)` \\| ([^|`]+) \\|$").FindAllStringSubmatch(page(t, "docs/using.md"), -1)
	if len(rows) < 10 {
		t.Fatalf("found only %d examples", len(rows))
	}
	for _, row := range rows {
		synctest.Test(t, func(t *testing.T) {
			s := newStage(t)
			defer s.close()
			s.direct([]string{"known", "linh"})
			s.speak("linh> " + row[1])
			if said := s.said(s.private("linh")); !strings.Contains(said[len(said)-1], row[2]) {
				t.Errorf("%q got %q, want %q in it", row[1], said[len(said)-1], row[2])
			}
		})
	}
}

func TestTheExampleInANewFileSurvivesCopying(t *testing.T) {
	for _, l := range locale.All() {
		guide := page(t, "config/locales/"+string(l.Code)+"/CRON.md")
		example := regexp.MustCompile(`(?m)(?:^    .*\n\n?)+`).FindString(guide)
		jobs := strings.Count(example, "[[jobs]]")
		if jobs < 2 {
			t.Errorf("%s shows no one-off beside its repeat", l.Code)
		}
		shown := strings.ReplaceAll(example, "    ", "")
		fenced := strings.Replace(guide, example, "```\n"+shown+"```\n", 1) // as Text saves it
		for _, c := range []struct {
			file           string
			jobs, problems int
		}{
			{guide, 0, 0},
			{strings.Replace(guide, "```toml\n", "```toml\n"+example, 1), jobs, 0},
			{strings.Replace(fenced, "```toml\n", "```toml\n"+shown, 1), jobs, 0},
			{strings.Replace(guide, "0 9 ", "0 8 ", 1), 0, 1}, // changed where it stands
		} {
			if got := scheduler.Check([]byte(c.file), time.Date(2027, 3, 1, 10, 0, 0, 0, time.UTC), time.UTC); len(got.Jobs) != c.jobs || len(got.Problems) != c.problems {
				t.Errorf("got %+v, want %d jobs and %d problems, from:\n%s", got, c.jobs, c.problems, c.file)
			}
		}
	}
}

func understood(text string) intent.Request {
	return turn.NewPreview(time.Date(2027, 3, 1, 10, 0, 0, 0, time.UTC)).Say(dialog.Message{Text: text}).Request
}

func TestTheGuidesCommandsMeanTheSameInEachLanguage(t *testing.T) {
	_, table, _ := strings.Cut(page(t, "docs/using.md"), "| English | Vietnamese | Does |\n|---|---|---|\n")
	table, _, _ = strings.Cut(table, "\n\n")
	for row := range strings.SplitSeq(table, "\n") {
		examples := regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(row, -1)
		want := understood(examples[0][1]).Action
		for _, example := range examples {
			if got := understood(example[1]).Action; got != want || got == intent.Other || got == intent.Ask || got == intent.Task {
				t.Errorf("%q is read as %s, and %q as %s", example[1], got, examples[0][1], want)
			}
		}
	}
}

func TestWhatHelpSuggestsIsUnderstood(t *testing.T) {
	for _, l := range locale.All() {
		for _, phrase := range []wording.Text{wording.Help, wording.Hello, wording.NotUnderstood, wording.NothingSet, wording.NoTasks,
			wording.JustRemindMe, wording.NothingToSnooze, wording.SayResume, wording.SayUndo, wording.EditIgnored, wording.DoneOrSnooze} {
			for _, example := range regexp.MustCompile(`"([^"]+)"`).FindAllStringSubmatch(wording.Voice{Language: l.Code}.Render(phrase), -1) {
				if got := understood(example[1]).Action; got == intent.Other || got == intent.Ask {
					t.Errorf("%q is read as %s", example[1], got)
				}
			}
		}
	}
}
