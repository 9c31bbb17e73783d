package cronfile

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pelletier/go-toml/v2"
	"pgregory.net/rapid"

	"tickler/scheduler/rule"
	"tickler/scheduler/textfile"
)

// TestMain seeds the property tests; -rapid.seed tries other cases. It also bounds the fuzzer's
// shrinking, which otherwise spends up to a minute on each file that reaches new code.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.steps", "10"), flag.Set("test.fuzzminimizetime", "10x")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func pick[T any](t *rapid.T, label string, among ...T) T {
	return rapid.SampledFrom(among).Draw(t, label)
}

var anyText = rapid.Custom(func(t *rapid.T) string {
	awkward := rapid.SampledFrom([]string{"```", "\n```\n", `\`, `"`, `"""`, "'''", "“", "”", "@bob ", "Reminder: ", "Nhắc nhở:", ourPrefix,
		"\n[[jobs]]\n", " ", "\u00A0", "\r", "\n", "#", "e\u0301", "\u0303", "\x00", "\uFEFF", `\u0060`, "🌱"})
	return strings.Join(rapid.SliceOfN(rapid.OneOf(awkward, rapid.StringN(0, 5, -1)), 0, 5).Draw(t, "parts"), "")
})

var anyJob = rapid.Custom(func(t *rapid.T) Job {
	day := rule.Date{Year: 2027, Month: 3, Day: 2}
	nine, week := rule.Local{Date: day, Clock: rule.Clock{Hour: 9}, HasClock: true}, rule.Span{Count: 1, Unit: rule.Weeks}
	job := Job{
		Name: pick(t, "name", "reminder-1", "reminder-tea", "digest", "x"+anyText.Draw(t, "odd name")),
		Schedule: pick(t, "schedule",
			rule.Schedule{Cron: []string{"0 9 2 3 *"}},
			rule.Schedule{Cron: []string{"0 9 2 3 *"}, Once: true, Year: 2027, Second: 5, Zone: "UTC"},
			rule.Schedule{Cron: []string{"0 9 1 * *", "0 9 15 * *"}, Lunar: true, Before: rule.Span{Count: 1, Unit: rule.Days}},
			rule.Schedule{Every: rule.Span{Count: 2, Unit: rule.Weeks}, Start: rule.Local{Date: day, HasClock: true}, Skip: []rule.Date{day}},
			rule.Schedule{At: []rule.Local{nine, {Date: day.AddDays(400), HasClock: true}}, Once: true, Warnings: []rule.Lead{{}, {HasClock: true}}},
			rule.Schedule{
				Cron: []string{"0 9 L-1 * *"}, Working: true, Weeks: rule.SetOf(1, 53), Cycle: rule.Cycle{On: week, Off: week}, Shift: rule.Later, Holidays: "VN",
				Except: rule.Except{Ranges: []rule.Range{{From: day, Until: day}}, Times: []rule.Local{nine}, Weekdays: 3, Months: 6, Holidays: true},
				Moves:  []rule.Move{{From: nine, To: nine}},
			},
			rule.Schedule{Cron: []string{"0 9 * * *"}, Weeks: rule.EvenWeeks, AfterDone: week, Done: nine, TurnLengths: []rule.Span{week}}),
		Turns:      pick(t, "turns", []string{"a", "", anyText.Draw(t, "turn")}, []string{"@bob"}, nil, nil),
		Rota:       rapid.Bool().Draw(t, "rota"),
		Tell:       pick(t, "tell", nil, []string{"mai tran", "a@example.org"}),
		Text:       anyText.Draw(t, "text"),
		Addressees: pick(t, "to", nil, []string{"bob"}, []string{owner, "mai tran", "group/staff"}, []string{"a@example.org", "o'neil"}),
		Execute:    rapid.Bool().Draw(t, "execute"),
		Talk:       rapid.Bool().Draw(t, "talk"),
		Email:      rapid.Bool().Draw(t, "email"),
		Room:       pick(t, "room", "", "k7m2xq9p"),
		Priority:   pick(t, "priority", Low, Medium, High),
		Note:       anyText.Draw(t, "note"),
		Nag:        pick(t, "nag", 0, 90*time.Second, 24*time.Hour),
		Disabled:   rapid.Bool().Draw(t, "disabled"),
	}
	job.Rota = job.Rota || job.Schedule.TurnLengths != nil
	return job
})

// anyFile is a file as someone may have typed and saved it. Each line that no
// splice of a job may touch has the word "keep".
var anyFile = rapid.Custom(func(t *rapid.T) []byte {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{
		"\n", "# keep this\n", "[keep]\nkeep = 1\n", entry("reminder-a"), entry("b") + "# keep inside\nmine = [\n 1,\n]\n",
		"[[jobs]]\nname = 'reminder-7'\ncron = '0 9 2 3 *'\nprompt = '''\nSend this exact message:\n@linh Hi\n'''\ntarget = 'talk:r1'\n",
		"[[jobs]]\nname = \"no-cron\"\nprompt = \"x\"\n", "[[jobs]]\nname = \"open\"\nprompt = \"\"\"x\n", "[[job]]\ncron = [\n",
	}), 0, 5).Draw(t, "pieces")
	top := pick(t, "top", "", "language = 'vi' # keep\n", "jobs = []\n",
		"jobs = [\n  {name = 'i', cron = '@daily', prompt = 'x', note = 'n'}, # keep\n  {once = true, name = 'j', cron = '@daily', prompt = 'y'},\n]\n")
	forms := []string{"as it is", "BOM", "CRLF", "CR", "no final newline", "tildes", "indented", "no-break spaces", "UTF-16"}
	return []byte(savedForms[pick(t, "form", forms...)]("keep above\n" + block(top+strings.Join(pieces, "")) + "keep below\n"))
})

func TestAnyJobReadsBackAndLeavesNoTrace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, job := anyFile.Draw(t, "file"), anyJob.Draw(t, "job")
		after, err := Add(before, owner, job)
		if err != nil {
			t.Fatal(err)
		}
		entries := Parse(after, owner).Entries
		if got := entries[len(entries)-1].Job; !got.Equal(job) {
			t.Fatalf("got %+v", got)
		}
		if again, err := Remove(after, len(entries)-1); err != nil || !bytes.Equal(again, before) {
			t.Fatalf("got %q, %v\nwant %q", again, err, before)
		}
	})
}

func TestWhatWeWriteIsStrictTOML(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		job := anyJob.Draw(t, "job")
		content, err := Add(nil, owner, job)
		if err != nil {
			t.Fatal(err)
		}
		// Istota ends the block at the next three backticks, wherever they are.
		inside, _, _ := strings.Cut(strings.TrimPrefix(string(content), "```toml"), "```")
		var got struct {
			Jobs []struct{ Prompt, Note string }
		}
		if err := toml.Unmarshal([]byte(inside), &got); err != nil || !strings.HasSuffix(got.Jobs[0].Prompt, job.Text) || got.Jobs[0].Note != job.Note {
			t.Fatalf("got %+v, %v from %s", got, err, content)
		}
	})
}

// untouched returns the bytes that a splice of the entry at an index must keep:
// those of every other entry, and every line marked "keep".
func untouched(t *rapid.T, content []byte, index int) (parts []string, form textfile.Form) {
	d, err := open(content)
	if err != nil {
		t.Fatal(err)
	}
	for i, job := range d.jobs {
		if end := job.header.end; i != index {
			for _, p := range job.pairs {
				end = max(end, p.end)
			}
			parts = append(parts, d.saved[job.header.start:end])
		}
	}
	for _, start := range d.lines {
		line := d.saved[start:nextLine(d.text, start)]
		if at := strings.Index(line, "keep"); at >= 0 {
			parts = append(parts, line[at:])
		}
	}
	return parts, d.form
}

func TestAnySequenceOfEditsKeepsTheRest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		content := anyFile.Draw(t, "file")
		model := Parse(content, owner).Entries
		splice := func(t *rapid.T, indexBefore, indexAfter int) func([]byte, error) {
			return func(after []byte, err error) {
				if err != nil {
					t.Fatalf("%v in\n%s", err, content)
				}
				want, wantForm := untouched(t, content, indexBefore)
				if got, form := untouched(t, after, indexAfter); !slices.Equal(got, want) || form != wantForm {
					t.Fatalf("%q\nbecame\n%q", content, after)
				}
				content = after
			}
		}
		anyIndex := func(t *rapid.T) int {
			if len(model) == 0 {
				t.Skip()
			}
			return rapid.IntRange(0, len(model)-1).Draw(t, "index")
		}
		t.Repeat(map[string]func(*rapid.T){
			"add": func(t *rapid.T) {
				job := anyJob.Draw(t, "job")
				splice(t, -1, len(model))(Add(content, owner, job))
				model = append(model, Entry{Job: job})
			},
			"replace": func(t *rapid.T) {
				i, job := anyIndex(t), anyJob.Draw(t, "job")
				splice(t, i, i)(Replace(content, owner, map[int]Job{i: job}))
				model[i] = Entry{Job: job}
			},
			"remove": func(t *rapid.T) {
				i := anyIndex(t)
				splice(t, i, -1)(Remove(content, i))
				model = slices.Delete(model, i, i+1)
			},
			"set": func(t *rapid.T) {
				splice(t, -1, -1)(Set(content, Settings{Zone: pick(t, "zone", "UTC", "Europe/Berlin")}))
			},
			"": func(t *rapid.T) {
				got := Parse(content, owner).Entries
				if !slices.EqualFunc(got, model, func(a, b Entry) bool { return a.Broken == b.Broken && a.Job.Equal(b.Job) }) {
					t.Fatalf("got %+v\nwant %+v", got, model)
				}
			},
		})
	})
}
