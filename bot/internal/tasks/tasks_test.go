package tasks

import (
	"bytes"
	"errors"
	"flag"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"tickler/bot/internal/locale"
	"tickler/scheduler/textfile"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

type splice func([]byte, string) ([]byte, error)

func TestParse(t *testing.T) {
	got, err := Parse([]byte(strings.Join([]string{
		"# Tasks", "- [ ] Dash", "* [x] Star", "  + [X]  Two   spaces ", "12. [ ] Numbered", "\t1) [\u00a0]\u00a0From a phone",
		`- [ ] 2 \* 3 in C:\temp`, "- [ ]", "- [ ]   ", "- [x](a-link)", "-[ ] No list", "Prose - [ ] too", "``` `inline` ```",
		"````md", "- [ ] Code", "```", "- [ ] Still code", "````", "- ~~~", "  - [ ] Code in a list", "  ~~~", "- [ ] Last",
	}, "\n")))
	want := []Task{{"Dash", false}, {"Star", true}, {"Two spaces", true}, {"Numbered", false}, {"From a phone", false}, {`2 * 3 in C:\temp`, false}, {"Last", false}}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v (error %v), want %v", got, err, want)
	}
}

func TestTasksAsTextSavesThem(t *testing.T) {
	for source, want := range map[string]string{
		"Read <https://example.org/a_>":                  "Read https://example.org/a_",
		"**Pay** the *rent* __now__ ~~or~~ `a*b`":        "Pay the rent now or a*b",
		"See [the plan](https://example.org/p (title))":  "See the plan",
		"Ask @[Mai Tran](mention://user/mai%20tran) why": "Ask @Mai Tran why",
		"Call Ann  \n  about **the\n  lease**":           "Call Ann about the lease",
		"Call Ann\\\n  today":                            "Call Ann today",
		"Shop\n  - milk":                                 "Shop",
		"Shop\n\n  A note":                               "Shop",
		"Shop\nProse":                                    "Shop",
		`\[urgent\] R&amp;D <b> 2 * 3 # 1.`:              "[urgent] R&D <b> 2 * 3 # 1.",
		"# 1 fan":                                        "# 1 fan",
	} {
		if got, err := Parse([]byte("- [ ] " + source + "\n")); err != nil || !slices.Equal(got, []Task{{Text: want}}) {
			t.Errorf("%q: got %v (error %v), want %q", source, got, err, want)
		}
	}
}

func TestNewFileHasNoTasks(t *testing.T) {
	for _, language := range locale.All() {
		if got, err := Parse(language.TasksGuide()); err != nil || got != nil {
			t.Errorf("%s: the guide has tasks %v, error %v", language.Code, got, err)
		}
	}
}

func TestEdits(t *testing.T) {
	for _, row := range []struct {
		name               string
		edit               splice
		text, before, want string
	}{
		{"add to nothing", Add, "a", "", "- [ ] a\n"},
		{"add below the open ones", Add, "b", "- [ ] a\n  note\n\n  more\n\n## Done\n- [x] b\n", "- [ ] a\n  note\n\n  more\n- [ ] b\n\n## Done\n- [x] b\n"},
		{"add what is open", Add, " a\n", "* [ ] a", "* [ ] a"},
		{"add above an unclosed fence", Add, "a", "Notes\n```\ncode\n", "Notes\n- [ ] a\n```\ncode\n"},
		{"add markup as text", Add, "*a*\n- [ ] <b> __c__ &lt;", "", `- [ ] \*a\* - \[ \] \<b> \_\_c\_\_ \&lt;` + "\n"},
		{"add a link as it is", Add, "https://example.org/a_b?c=1&d=2", "", "- [ ] https://example.org/a_b?c=1&d=2\n"},
		{"tick duplicates", Tick, "a", "- [ ] a\n- [ ] ab\n 2. [ ]  a \n", "- [x] a\n- [ ] ab\n 2. [x]  a \n"},
		{"tick as shown", Tick, "a b", "- [ ] **a**  \n  b\n", "- [x] **a**  \n  b\n"},
		{"remove all its lines", Remove, "a b", "- [ ] a  \n  b\n  - c\n- [ ] d\n  e\n", "  - c\n- [ ] d\n  e\n"},
		{"tick nothing", Tick, "b", "- [ ] a\n", "- [ ] a\n"},
		{"untick one duplicate", Untick, "a", "- [x] a\n- [X] a\n", "- [x] a\n- [ ] a\n"},
		{"remove the open duplicates", Remove, "a", "- [ ] a\n- [x] a\n- [ ] a", "- [x] a"},
	} {
		content := []byte(row.before)
		for range 2 {
			var err error
			if content, err = row.edit(content, row.text); err != nil || string(content) != row.want {
				t.Errorf("%s: got %q (error %v), want %q", row.name, content, err, row.want)
			}
		}
	}
}

func asUTF16(text string) string {
	var content []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		content = append(content, byte(unit), byte(unit>>8))
	}
	return string(content)
}

var savedAs = map[string]func(string) string{
	"UTF-8":            strings.Clone,
	"BOM":              func(text string) string { return "\uFEFF" + text },
	"UTF-16":           func(text string) string { return asUTF16("\uFEFF" + text) },
	"CRLF":             strings.NewReplacer("\n", "\r\n").Replace,
	"CR":               strings.NewReplacer("\n", "\r").Replace,
	"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
	"decomposed":       norm.NFD.String,
}

func TestFilesKeepTheirForm(t *testing.T) {
	for name, save := range savedAs {
		ticked, err := Tick([]byte(save("- [ ] Mua sữa\n- [ ] Gọi mẹ\n")), "Mua sữa")
		got, addErr := Add(ticked, "Vote")
		if want := save("- [x] Mua sữa\n- [ ] Gọi mẹ\n- [ ] Vote\n"); err != nil || addErr != nil || string(got) != want {
			t.Errorf("%s: got %q (errors %v, %v), want %q", name, got, err, addErr, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, row := range []struct {
		content, text string
		want          error
	}{
		{"", " \n\x00", ErrNoText},
		{strings.Repeat(" ", MaxBytes+1), "a", ErrTooLarge},
		{"", strings.Repeat("a", MaxBytes), ErrTooLarge},
		{"- [ ] caf\xe9\n", "a", textfile.ErrNotUTF8},
		{asUTF16("# Tasks\n"), strings.Repeat("買", 500), errUnreadable},
	} {
		if got, err := Add([]byte(row.content), row.text); !errors.Is(err, row.want) || got != nil {
			t.Errorf("adding %.20q to %.20q: error = %v, want %v", row.text, row.content, err, row.want)
		}
	}
}

func drawFile(t *rapid.T) []byte {
	lines := rapid.SliceOf(rapid.SampledFrom([]string{
		"", "# Tasks", "  a note", "```", "  ```", "~~~", "- [ ] a", "- [x] a", "  * [ ] b", "1. [X] b", "- [ ] sữa", "- [ ]",
	})).Draw(t, "lines")
	form := rapid.SampledFrom(slices.Sorted(maps.Keys(savedAs))).Draw(t, "form")
	return []byte(savedAs[form](strings.Join(lines, "\n") + "\n"))
}

func mustEdit(t *rapid.T, edit splice, content []byte, text string) []byte {
	edited, err := edit(content, text)
	if err != nil {
		t.Fatal(err)
	}
	return edited
}

func without(t *rapid.T, content []byte, text string) (others []Task, open int) {
	tasks, err := Parse(content)
	if err != nil {
		t.Fatal(err)
	}
	for _, task := range tasks {
		if task.Text != text {
			others = append(others, task)
		} else if !task.Done {
			open++
		}
	}
	return others, open
}

func TestAnyTextReadsBackAndComesOutAgain(t *testing.T) {
	pieces := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{`\`, "```", "\n- [x] ", "_", "&amp;", "<", "\u0338", "\xff", "\r", "$1"}))
	rapid.Check(t, func(t *rapid.T) {
		before := drawFile(t)
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), "") + "z"
		after := mustEdit(t, Add, before, text)
		othersBefore, _ := without(t, before, Clean(text))
		if others, open := without(t, after, Clean(text)); open != 1 || !slices.Equal(others, othersBefore) {
			t.Fatalf("%q became %q", before, after)
		}
		if back := mustEdit(t, Remove, after, text); !bytes.Equal(back, before) {
			t.Fatalf("%q came back as %q", before, back)
		}
	})
}

func TestEditsAreIdempotentAndLeaveOtherTasks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, text := drawFile(t), rapid.SampledFrom([]string{"a", "b", "sữa", "new"}).Draw(t, "text")
		want, _ := without(t, before, text)
		for _, edit := range []splice{Add, Tick, Untick, Remove} {
			once := mustEdit(t, edit, before, text)
			if others, _ := without(t, once, text); !slices.Equal(others, want) || !bytes.Equal(mustEdit(t, edit, once, text), once) {
				t.Fatalf("%q became %q", before, once)
			}
		}
	})
}
