package cronfile

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tickler/scheduler/rule"
)

func daily(name, text string) Job {
	return Job{Name: name, Text: text, Talk: true, Schedule: rule.Schedule{Cron: []string{"0 9 * * *"}}}
}

func wantFile(t *testing.T, want string) func([]byte, error) {
	return func(got []byte, err error) {
		t.Helper()
		if diff := cmp.Diff(want, string(got)); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}
}

func TestAddWritesTheUsualEntry(t *testing.T) {
	dentist := Job{Name: "reminder-1803906120", Text: "Call the dentist", Talk: true, Room: "k7m2xq9p",
		Schedule: rule.Schedule{Cron: []string{"0 15 2 3 *"}, Once: true, Year: 2027, Zone: "Europe/Berlin"}}
	digest, mention := daily("reminder-digest", "Sum up"), daily("reminder-code", "```\\")
	digest.Execute, mention.Addressees = true, []string{"mai tran", "bob"}
	wantFile(t, "Notes\n\n"+block(`[[jobs]]
name = "reminder-1803906120"
cron = "0 15 2 3 *"
prompt = "Send this exact message: @alice Reminder: Call the dentist"
target = "talk"
room = "k7m2xq9p"
once = true
year = 2027
timezone = "Europe/Berlin"

[[jobs]]
name = "reminder-digest"
cron = "0 9 * * *"
prompt = "Sum up"
mode = "execute"
target = "talk"

[[jobs]]
name = "reminder-code"
cron = "0 9 * * *"
prompt = "Send this exact message: @\"mai tran\" @bob Reminder: \u0060\u0060\u0060\\"
target = "talk"
`))(Add([]byte("Notes"), "alice", dentist, digest, mention))
}

func TestAddFixesOrRefuses(t *testing.T) {
	job := daily("b", "Cà phê")
	for before, want := range map[string]string{
		"":                                     "b",
		"~~~toml\n" + entry("a") + "note = \"": "!a b",
		"caf\xe9\n" + block(entry("a")):        "a b",
	} {
		got, err := Add([]byte(before), owner, job)
		if f := parse(string(got)); err != nil || !f.Usable || names(f) != want || !strings.HasPrefix(string(got), strings.TrimSuffix(before, "```\n")) {
			t.Errorf("%q: got %q, %v", before, got, err)
		}
		if strings.Contains(before, "\xe9") && strings.Contains(string(got), "à") {
			t.Errorf("UTF-8 was mixed into a Latin-1 file: %q", got)
		}
	}
	for words, before := range map[string]string{
		"2,000 jobs": block(strings.Repeat(entry("a"), MaxJobs)),
		"1 MiB":      block("") + strings.Repeat(".", MaxBytes-20),
		"zero bytes": "\x00\x00",
	} {
		if _, err := Add([]byte(before), owner, job); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
	if _, err := Add(nil, owner, daily("b", strings.Repeat("x", MaxText+1))); err == nil || !strings.Contains(err.Error(), "4,000") {
		t.Errorf("a long text: got %v", err)
	}
}

func TestReplaceTouchesOnlyWhatDiffers(t *testing.T) {
	const before = `[[jobs]] # mine
  Name="reminder-1"
  CRON = '0 9 2 3 *'   # early
  prompt = "Stretch"
  colour = "red"
  target = "talk:r1,ntfy"
  priority = "low" # for now
`
	for name, c := range map[string]struct {
		change func(*Job)
		want   []string // pairs of old and new
	}{
		"nothing":  {func(*Job) {}, nil},
		"time":     {func(j *Job) { j.Schedule.Cron = []string{"0 10 2 3 *"} }, []string{`'0 9 2 3 *'`, `"0 10 2 3 *"`}},
		"text":     {func(j *Job) { j.Text = "Run" }, []string{"Stretch", "Send this exact message: @linh Reminder: Run"}},
		"pause":    {func(j *Job) { j.Disabled = true }, []string{"now\n", "now\n  enabled = false\n"}},
		"priority": {func(j *Job) { j.Priority = Medium }, []string{"  priority = \"low\" # for now\n", ""}},
		"room":     {func(j *Job) { j.Room = "r2" }, []string{"talk:r1,ntfy", "talk", "now\n", "now\n  room = \"r2\"\n"}},
		"name, on which two defaults hang": {func(j *Job) { j.Name = "yoga" },
			[]string{"reminder-1", "yoga", "Stretch", "Send this exact message: @linh Reminder: Stretch", "now\n", "now\n  once = true\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			job := onlyJob(t, before)
			c.change(&job)
			wantFile(t, block(replacing(c.want...)(before)))(Replace([]byte(block(before)), owner, map[int]Job{0: job}))
		})
	}
}

func TestReplaceFixesABrokenEntry(t *testing.T) {
	const before = "[jobs]\nname = \"reminder-a\"\ncron = \"0 25 * * *\" # nine\nprompt = \"Stretch\"\noops\nand more\ncommand = \"ls\"\n"
	want := replacing("[jobs]", "[[jobs]]", "cron", "cron = \"0 9 * * *\"\n# cron", "oops", "# oops", "and", "# and", "command", "# command")(before)
	wantFile(t, block(want))(Replace([]byte(block(before)), owner, map[int]Job{0: daily("reminder-a", "Stretch")}))
}

func TestReplaceKeepsWhatItWouldOverwrite(t *testing.T) {
	const head = "[[jobs]]\nname = \"reminder-a\"\n"
	const cron, prompt = "cron = \"0 9 * * *\"\n", "prompt = \"Send this exact message: @linh Reminder: Stretch\"\n"
	for before, want := range map[string]string{
		"cron = '0 99 * * *'\nprompt = 'New words'\n": cron + "# cron = '0 99 * * *'\n" + prompt + "# prompt = 'New words'\n",
		"cron = [\n# why\n'0 8 * * *']\n" + prompt:    cron + "# cron = [\n# # why\n# '0 8 * * *']\n" + prompt,
	} {
		wantFile(t, block(head+want))(Replace([]byte(block(head+before)), owner, map[int]Job{0: daily("reminder-a", "Stretch")}))
	}
}

func TestRemoveKeepsCommentsAndCopies(t *testing.T) {
	before := block("# above\n" + entry("a") + "# inside\nnote = '''\n# text\n'''\n[jobs.meta]\nx = 1\n\n# below\n" + entry("a"))
	wantFile(t, block("# above\n# inside\n\n# below\n"+entry("a")))(Remove([]byte(before), 0))
	if _, err := Remove([]byte(before), 2); err == nil {
		t.Error("an entry that is not there was removed")
	}
}

func TestSet(t *testing.T) {
	berlin := Settings{Zone: "Europe/Berlin"}
	for before, want := range map[string]string{
		"":                                 "timezone = \"Europe/Berlin\"\n",
		entry("a"):                         "timezone = \"Europe/Berlin\"\n\n" + entry("a"),
		"TimeZone = 'UTC' # home\n":        "TimeZone = \"Europe/Berlin\" # home\n",
		"timezone: Berlin\n":               "timezone = \"Europe/Berlin\"\n# timezone: Berlin\n",
		"language = 'vi'\n\n" + entry("a"): "language = 'vi'\ntimezone = \"Europe/Berlin\"\n\n" + entry("a"),
	} {
		wantFile(t, block(want))(Set([]byte(block(before)), berlin))
	}
	if _, err := Set(nil, Settings{Language: "xx"}); err == nil {
		t.Error("an unknown language was set")
	}
}

func TestReplaceChangesSeveralEntriesAtOnce(t *testing.T) {
	a, b, c := daily("reminder-a", "A"), daily("reminder-b", "B"), daily("reminder-c", "C")
	before, err := Add(nil, owner, a, b, c)
	if err != nil {
		t.Fatal(err)
	}
	a.Disabled, c.Text = true, "See"
	want, err := Add(nil, owner, a, b, c)
	if err != nil {
		t.Fatal(err)
	}
	wantFile(t, string(want))(Replace(before, owner, map[int]Job{0: a, 2: c}))
}
