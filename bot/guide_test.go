package bot

import (
	"maps"
	"os"
	"regexp"
	"slices"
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
	"tickler/nextcloud/standin"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// plainSpaces lets a page have ordinary spaces where French replies have no-break ones.
var plainSpaces = strings.NewReplacer("\u00a0", " ").Replace

func page(t *testing.T, name string) string {
	text, err := os.ReadFile("../" + name)
	if err != nil {
		t.Fatal(err)
	}
	return plainSpaces(string(text))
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

// A guide is the user guide of one language. Its examples are said on Monday 2027-03-01 at 10:00.
type guide struct {
	text     string
	language locale.Code
	reader   nextcloud.UserID
	now      time.Time
}

func guideName(code locale.Code) string {
	if code == locale.English {
		return "using.md"
	}
	return "using." + string(code) + ".md"
}

// eachGuide runs a test on the guide of each language.
func eachGuide(t *testing.T, test func(*testing.T, guide)) {
	for _, l := range locale.All() {
		t.Run(string(l.Code), func(t *testing.T) {
			t.Parallel()
			test(t, readGuide(t, l.Code))
		})
	}
}

func readGuide(t *testing.T, code locale.Code) guide {
	text := page(t, "docs/"+guideName(code))
	scene := regexp.MustCompile(`<!-- The tests play this page as (\w+) in (\S+)\. -->`).FindStringSubmatch(text)
	if scene == nil {
		t.Fatal("no comment says who plays the page, as in using.md")
	}
	zone, err := rule.LoadZone(scene[2])
	if err != nil {
		t.Fatal(err)
	}
	return guide{text, code, nextcloud.UserID(scene[1]), time.Date(2027, 3, 1, 10, 0, 0, 0, zone)}
}

// converse plays the text blocks of a page as one conversation. "..." is ten minutes, and an indented line goes on with the bot's message.
func (s *stage) converse(text string) {
	var user string
	var want []string
	for _, block := range regexp.MustCompile("(?s)```text\n(.*?)\n```").FindAllStringSubmatch(text, -1) {
		for line := range strings.SplitSeq(block[1], "\n") {
			who, words, _ := strings.Cut(line, " ")
			switch words = strings.TrimSpace(words); who {
			case botID:
				want = append(want, words)
			case "":
				want[len(want)-1] += "\n" + words
			case "...":
				time.Sleep(10 * time.Minute)
			default:
				user = who
				s.speak(user + "> " + words)
			}
		}
	}
	got := wording.Each(s.said(s.private(nextcloud.UserID(user))), plainSpaces)
	if diff := cmp.Diff(want, got); diff != "" || len(want) == 0 {
		s.t.Errorf("-want +got:\n%s", diff)
	}
}

func TestTheReadmesConversationHappens(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage(t)
		defer s.close()
		s.server.Group("team", "linh", "bob", botID)
		s.converse(page(t, "README.md"))
	})
}

func TestTheGuidesConversationsHappen(t *testing.T) {
	eachGuide(t, func(t *testing.T, g guide) {
		synctest.Test(t, func(t *testing.T) {
			s := newStage(t)
			defer s.close()
			s.opening = g.now
			s.server.AddUser(standin.User{ID: g.reader, Zone: g.now.Location().String(), Language: string(g.language)})
			s.server.Group("team", g.reader, "bob", botID)
			s.converse(g.text)
		})
	})
}

// preview is a private chat with a user who has chosen a language, and has no assistant.
func preview(now time.Time, language locale.Code) *turn.Preview {
	p := turn.NewPreview(now)
	p.World.Room.Type, p.World.Settings.Language = nextcloud.OneToOne, string(language)
	for id := range p.World.Owners {
		p.World.Owners[id] = dialog.Owner{Zone: now.Location()}
	}
	return p
}

func replyOf(d dialog.Decision) string {
	d.Voice.Plain = true
	return plainSpaces(d.Voice.Render(wording.Lines(d.Reply...)))
}

var inBackticks = regexp.MustCompile("`([^`]+)`")

// A row such as "| `message` → `message` | words |" says that the last answer has those words.
func TestTheGuidesMessagesGetTheirAnswers(t *testing.T) {
	eachGuide(t, func(t *testing.T, g guide) {
		rows := regexp.MustCompile("(?m)^\\| (`[^|]+`) \\| ([^|`]+) \\|$").FindAllStringSubmatch(g.text, -1)
		if len(rows) < 20 {
			t.Fatalf("found only %d examples", len(rows))
		}
		for _, row := range rows {
			p, reply := preview(g.now, g.language), ""
			for _, message := range inBackticks.FindAllStringSubmatch(row[1], -1) {
				reply = replyOf(p.Say(dialog.Message{Text: message[1]}))
			}
			if !strings.Contains(reply, row[2]) {
				t.Errorf("%s got %q, want %q in it", row[1], reply, row[2])
			}
		}
	})
}

// A row such as "| words | `command`, `command` |" has ways to say one command.
func (g guide) commands(t *testing.T) []intent.Action {
	shown := map[intent.Action]bool{}
	for _, row := range regexp.MustCompile("(?m)^\\| [^|`]+ \\| (`[^|]+`) \\|$").FindAllStringSubmatch(g.text, -1) {
		actions := wording.Each(inBackticks.FindAllStringSubmatch(row[1], -1), func(example []string) intent.Action {
			return preview(g.now, g.language).Say(dialog.Message{Text: example[1]}).Request.Action
		})
		if shown[actions[0]] = true; len(slices.Compact(slices.Clone(actions))) > 1 || slices.Contains([]intent.Action{intent.Other, intent.Ask, intent.Task}, actions[0]) {
			t.Errorf("%s are read as %s", row[1], actions)
		}
	}
	return slices.Sorted(maps.Keys(shown))
}

func TestEachGuideShowsTheSameCommands(t *testing.T) {
	want := readGuide(t, locale.English).commands(t)
	if !slices.Contains(want, intent.Help) {
		t.Fatalf("found only the commands %s", want)
	}
	eachGuide(t, func(t *testing.T, g guide) {
		if got := g.commands(t); !slices.Equal(got, want) {
			t.Errorf("it shows %s, want %s", got, want)
		}
	})
}

func TestEachGuideLinksToTheOthersAndToHowToCorrectIt(t *testing.T) {
	eachGuide(t, func(t *testing.T, g guide) {
		targets := []string{"contributing.md#correcting-a-translation"}
		for _, other := range locale.All() {
			if other.Code != g.language {
				targets = append(targets, guideName(other.Code))
			}
		}
		for _, target := range targets {
			if !strings.Contains(g.text, "]("+target+")") {
				t.Errorf("no link to %s", target)
			}
		}
	})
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
