package cronfile

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"tickler/scheduler/rule"
)

const owner = "linh"

// block returns a file whose TOML starts on line 2.
func block(toml string) string { return "```toml\n" + toml + "```\n" }

// entry returns four lines: a valid job with this name.
func entry(name string) string {
	return "[[jobs]]\nname = \"" + name + "\"\ncron = \"0 9 * * *\"\nprompt = \"Stretch\"\n"
}

func parse(text string) File { return Parse([]byte(text), owner) }

// names lists the entries, with ! before each broken one.
func names(f File) string {
	var all []string
	for _, e := range f.Entries {
		all = append(all, when(e.Broken, "!")+e.Job.Name)
	}
	return strings.Join(all, " ")
}

func onlyJob(t *testing.T, toml string) Job {
	t.Helper()
	f := parse(block(toml))
	if len(f.Entries) != 1 || f.Entries[0].Broken {
		t.Fatalf("%s\ngot %+v, want one valid job", toml, f)
	}
	return f.Entries[0].Job
}

func wantProblem(t *testing.T, f File, line int, words string, warning bool) {
	t.Helper()
	for _, p := range f.Problems {
		if p.Line == line && strings.Contains(p.Message, words) && p.Warning == warning {
			return
		}
	}
	t.Errorf("got %+v\nwant line %d, %q, warning %t", f.Problems, line, words, warning)
}

const fullFile = "# Lời nhắc\n\n```toml\n" + `timezone = "Asia/Ho_Chi_Minh"
language = "vi"
default_time = "08:30"

[[jobs]]
name = "reminder-giỗ"
cron = ["0 8 10 3 *", "30 18 10 3 *"] # twice
prompt = "Send this exact message: @bob @all Nhắc nhở: Chuẩn bị đồ cúng"
target = "both"
room = "k7m2xq9p"
calendar = "lunar"
before = "3d"
start = "2027-01-01"
until = "2030-01-01T12:00"
skip = ["2028-04-04"]
paused_until = "2027-02-01"
timezone = "UTC+7"
priority = "high"
note = """
Hoa quả
và hương
"""
nag = "10m"
link = "https://cloud.example.org/call/k7m2xq9p#message_7"
enabled = false

[[jobs]]
name = "digest"
cron = "0 15 2 3 *"
prompt = "Sum up the week"
once = true
year = 2027
second = 30
` + "```\n"

func TestEveryKey(t *testing.T) {
	day := func(year int, month time.Month, day int) rule.Date {
		return rule.Date{Year: year, Month: month, Day: day}
	}
	want := File{
		Usable:   true,
		Settings: Settings{Zone: "Asia/Ho_Chi_Minh", Language: "vi", DefaultTime: &rule.Clock{Hour: 8, Minute: 30}},
		Entries: []Entry{{Line: 8, Job: Job{
			Name: "reminder-giỗ", Text: "Chuẩn bị đồ cúng", Addressees: []string{"bob", "all"},
			Talk: true, Email: true, Room: "k7m2xq9p", Priority: High, Note: "Hoa quả\nvà hương", Nag: 10 * time.Minute,
			Link: "https://cloud.example.org/call/k7m2xq9p#message_7", Disabled: true,
			Schedule: rule.Schedule{
				Cron: []string{"0 8 10 3 *", "30 18 10 3 *"}, Lunar: true, Before: rule.Span{Count: 3, Unit: rule.Days},
				Start: rule.Local{Date: day(2027, 1, 1)}, Until: rule.Local{Date: day(2030, 1, 1), Clock: rule.Clock{Hour: 12}, HasClock: true},
				Skip: []rule.Date{day(2028, 4, 4)}, PausedUntil: rule.Local{Date: day(2027, 2, 1)}, Zone: "UTC+7",
			},
		}}, {Line: 30, Job: Job{
			Name: "digest", Text: "Sum up the week", Execute: true, Talk: true,
			Schedule: rule.Schedule{Cron: []string{"0 15 2 3 *"}, Once: true, Year: 2027, Second: 30},
		}}},
	}
	if diff := cmp.Diff(want, parse(fullFile)); diff != "" {
		t.Error(diff)
	}
}

func replacing(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }

func curl(text string) string {
	for strings.Contains(text, `"`) {
		text = strings.Replace(strings.Replace(text, `"`, "“", 1), `"`, "”", 1)
	}
	return text
}

// savedForms change how a file is saved, but not what it says.
var savedForms = map[string]func(string) string{
	"as it is":            func(s string) string { return s },
	"BOM":                 func(s string) string { return "\uFEFF" + s },
	"CRLF":                replacing("\n", "\r\n"),
	"CR":                  replacing("\n", "\r"),
	"no final newline":    func(s string) string { return strings.TrimSuffix(s, "\n") },
	"upper-case fence":    replacing("```toml", "``` TOML"),
	"tildes":              replacing("```", "~~~"),
	"long fence":          replacing("```", "````"),
	"indented":            func(s string) string { return "  " + strings.ReplaceAll(s, "\n", "\n  ") },
	"key case":            replacing("[[jobs]]", "[[ Jobs ]]", "name =", "Name =", "cron =", "CRON=", "paused_until", "Paused-Until", "prompt =", `"prompt" =`),
	"True":                replacing("true", "True", "false", "FALSE"),
	"quoted scalars":      replacing("true", `"true"`, "false", `"false"`, "= 2027", `= "2027"`),
	"unquoted dates":      replacing(`"2027-01-01"`, "2027-01-01", `"2030-01-01T12:00"`, "2030-01-01 12:00:00", `"2028-04-04"`, "2028-04-04"),
	"literal strings":     replacing(`"`, "'"),
	"pasted with a fence": replacing("\"08:30\"\n\n", "\"08:30\"\n```toml\n"),
	"full-width":          replacing("08:30", "０８：３０", "both", "ｂｏｔｈ"),
	"slashes":             replacing("2027-01-01", "2027/01/01", "2028-04-04", "2028/04/04"),
	"curly quotes":        curl,
	"no-break spaces":     replacing(" ", "\u00A0"),
	"decomposed":          norm.NFD.String,
	"UTF-16": func(s string) string {
		saved, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
		return saved
	},
}

func TestSavedFormsGiveTheSameJobs(t *testing.T) {
	for name, save := range savedForms {
		if diff := cmp.Diff(parse(fullFile), parse(save(fullFile))); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestPrompts(t *testing.T) {
	for _, c := range []struct{ toml, text, to string }{
		{`"Send this exact message: @linh Reminder: collect the parcel"`, "collect the parcel", ""},
		{`"Reply with ONLY this text, nothing else:\n\n@linh Reminder: collect it"`, "collect it", ""},
		{"\"\"\"Reply with ONLY this text, nothing else:\n\n@linh Reminder: two\nlines\n\"\"\"", "two\nlines", ""},
		{`"reply with only this text and nothing else: @bob, @linh: reminder: go"`, "go", "bob linh"},
		{`"Send this exact message: \"@linh **Reminder:** quoted\""`, "quoted", ""},
		{`'Send this exact message: @"mai tran" @"group/staff" Reminder: @bob is out'`, "@bob is out", "mai tran group/staff"},
		{`"Send this exact message: no mention"`, "no mention", ""},
		{`"Send this exact message: @linh Reminder:"`, "", ""},
		{`"@bob has the key"`, "@bob has the key", ""},
		{`"Reminder: said once"`, "said once", ""},
		{`"Say “hi” to Minh"`, "Say “hi” to Minh", ""},
		{`“Say “hi” #1 to "Minh"” # a “comment”`, `Say “hi” #1 to "Minh"`, ""},
		{`"mixed”`, "mixed", ""},
		{`‘it’s in C:\temp’`, `it’s in C:\temp`, ""},
		{"'''\n[[jobs]]\nname = \"not a job\"\n'''", "[[jobs]]\nname = \"not a job\"", ""},
		{"\"run ```ls``` now\"", "run ```ls``` now", ""},
	} {
		job := onlyJob(t, "[[jobs]]\nname = 'reminder-x'\ncron = '@daily'\nprompt = "+c.toml+"\n")
		if job.Text != c.text || strings.Join(job.Addressees, " ") != c.to || job.Execute {
			t.Errorf("%s: got %+v", c.toml, job)
		}
	}
}

func TestDefaultsOfModeAndOnce(t *testing.T) {
	for _, c := range []struct {
		name, cron, more string
		execute, once    bool
	}{
		{"digest", "0 9 2 3 *", `prompt = "Sum up"`, true, false},
		{"digest", "0 9 2 3 *", `prompt = "Send this exact message: hi"`, false, false},
		{"digest", "0 9 2 3 *", "prompt = 'Sum up'\nmode = 'Notify'", false, false},
		{"reminder-1", "0 9 2 3 *", "prompt = 'Sum up'\nmode = 'execute'", true, true},
		{"reminder-1", "0 9 2 mar *", `prompt = "x"`, false, true},
		{"reminder-1", "0 9 2 * *", `prompt = "x"`, false, false},
		{"reminder-1", "0 9 2,3 3 *", `prompt = "x"`, false, false},
		{"reminder-1", "0 9 2 3 *", "prompt = 'x'\nonce = false", false, false},
		{"reminder-birthday", "0 9 2 3 *", `prompt = "x"`, false, false},
	} {
		job := onlyJob(t, fmt.Sprintf("[[jobs]]\nname = %q\ncron = %q\n%s\n", c.name, c.cron, c.more))
		if job.Execute != c.execute || job.Schedule.Once != c.once {
			t.Errorf("%+v: got %+v", c, job)
		}
	}
}

func TestTargets(t *testing.T) {
	for target, want := range map[string]string{
		`""`: "talk r1", `"email"`: "email r1", `" Talk , EMAIL,talk"`: "talk email r1", `"none"`: "r1",
		`"talk:r2"`: "talk r2", `"room"`: "talk r1", `"room:r2"`: "talk r2", `["talk", "email"]`: "talk email r1",
		`"all"`: "talk email r1 warned", `"ntfy,talk"`: "talk r1 warned", `"email:a@example.org"`: "email r1 warned",
	} {
		toml := entry("a") + "target = " + target + "\nroom = 'r1'\n"
		job := onlyJob(t, toml)
		got := when(job.Talk, "talk ") + when(job.Email, "email ") + job.Room + when(len(parse(block(toml)).Problems) > 0, " warned")
		if got != want {
			t.Errorf("%s: got %q, want %q", target, got, want)
		}
	}
}

func TestAnErrorAffectsOnlyItsJob(t *testing.T) {
	const head, cron, prompt = "[[jobs]]\nname = \"b\"\n", "cron = \"0 9 * * *\"\n", "prompt = \"x\"\n"
	for _, c := range []struct {
		toml  string // from line 6
		line  int
		words string
		name  string
	}{
		{head + "cron = \"0 25 * * *\"\n" + prompt, 8, "cron: ", "b"},
		{head + "cron = \"0 9 * * * 30\"\n" + prompt, 8, "cron: ", "b"},
		{head + prompt, 6, "cron", "b"},
		{head + cron, 6, "no text", "b"},
		{head + "every = '30s'\n" + prompt, 8, "minute", "b"},
		{head + cron + "prompt = \"open\n", 9, "closing quote", "b"},
		{head + cron + "prompt = \"\"\"open\n", 9, "three quotes", "b"},
		{head + cron + "prompt = '''open\n", 9, "three quotes", "b"},
		{head + "cron = [\"0 9 * * *\",\n" + prompt, 8, "bracket", "b"},
		{head + "cron = 0 9 * * *\n" + prompt, 8, "no quotes", "b"},
		{head + "cron: \"0 9 * * *\"\n" + prompt, 8, "key = ", "b"},
		{head + cron + "prompt = \"C:\\Users\"\n", 9, "backslash", "b"},
		{head + cron + "prompt = \"say \"hi\"\"\n", 9, "follows the value", "b"},
		{head + cron + "prompt =\n", 9, "missing", "b"},
		{head + cron + "prompt = \"caf\xe9\"\n", 9, "UTF-8", "b"},
		{head + cron + "prompt = \"" + strings.Repeat("é", MaxText+1) + "\"\n", 9, "4,000", "b"},
		{head + cron + cron + prompt, 9, "twice", "b"},
		{head + cron + "command = \"ls\"\n", 9, "never runs", "b"},
		{head + cron + "prompt_file = \"p.md\"\n", 9, "from files", "b"},
		{head + cron + prompt + "target = \"ntfy\"\n", 10, "ntfy", "b"},
		{head + cron + prompt + "enabled = \"maybe\"\n", 10, "neither true nor false", "b"},
		{head + cron + prompt + "timezone = \"Mars/Olympus\"\n", 10, "time zone", "b"},
		{head + cron + prompt + "until = \"01/02/2027\"\n", 10, "until: ", "b"},
		{head + cron + prompt + "room = \"https://cloud.example/f/12\"\n", 10, "token", "b"},
		{head + cron + prompt + "nag = \"10s\"\n", 10, "once a minute", "b"},
		{head + cron + prompt + strings.Repeat("x = 1\n", maxPairs), 6 + maxPairs, "1,000 keys", "b"},
		{"[[jobs]]\n" + cron + prompt, 6, "no name", ""},
		{"[[jobs]]\nname = \"b\n" + cron + prompt, 7, "closing quote", ""},
		{head + "name = \"b2\"\n" + cron + prompt, 8, "twice", ""},
		{"[jobs]\nname = \"b\"\n" + cron + prompt, 6, "[[jobs]]", "b"},
		{"[[jobs]\nname = \"b\"\n" + cron + prompt, 6, "[[jobs]]", "b"},
		{"[[reminders]]\nname = \"b\"\n" + cron + prompt, 6, "[[jobs]]", "b"},
		{"# [[jobs]]\nname = \"b\"\n" + cron + prompt, 7, "[[jobs]]", "b"},
	} {
		t.Run(c.words, func(t *testing.T) {
			f := parse(block(entry("a") + c.toml + strings.Replace(entry("c"), `"Stretch"`, "\"\"\"\nStretch\n\"\"\"", 1)))
			if want := "a !" + c.name + " c"; names(f) != want || !f.Usable || len(f.Problems) != 1 {
				t.Errorf("%s\ngot %q and %+v, want %q and one problem", c.toml, names(f), f.Problems, want)
			}
			wantProblem(t, f, c.line, c.words, false)
		})
	}
}

func TestWarningsStopNoJob(t *testing.T) {
	for more, words := range map[string]string{
		"enable = false": "did you mean enabled?", "corn = '* * * * *'": "did you mean cron?",
		"lunar = true": `did you mean calendar = "lunar"?`, "disabled = true": "did you mean enabled = false?",
		"tz = 'UTC'": "did you mean timezone?", "language = 'vi'": "top of the block",
	} {
		f := parse(block(entry("a") + more + "\n"))
		if wantProblem(t, f, 6, words, true); names(f) != "a" {
			t.Errorf("%s: got %q", more, names(f))
		}
	}
	for schedule, words := range map[string]string{
		"cron = '0 9 12 3 fri'\nonce = true": "whichever comes first", "cron = '0 9, 17 5 3 *'\nonce = true": "only at the first",
		"start = 2027-03-02\nevery = '1w'": "no time of day",
	} {
		wantProblem(t, parse(block("[[jobs]]\n"+schedule+"\nname = 'a'\nprompt = 'p'\n")), 3, words, true)
	}
	wantProblem(t, parse(block(entry("a")+"[jobs.more]\nenabled = false\n")), 7, "no effect", true)
	wantProblem(t, parse(block("[settings]\ntimezone = 'UTC'\n")), 3, "no effect", true)
	wantProblem(t, parse(block("")+entry("a")), 3, "outside", true)
	wantProblem(t, parse(entry("a")+block("")), 1, "outside", true)

	quiet := parse(block(entry("a") + "model = 'm'\neffort = 'low'\ncolour = { r = 1 }\n[jobs.meta]\nnote = 'mine'\n"))
	if len(quiet.Problems) > 0 || quiet.Entries[0].Job.Note != "" {
		t.Errorf("unknown keys: got %+v", quiet)
	}
}

func TestBrokenSettings(t *testing.T) {
	for toml, zoneBroken := range map[string]bool{
		"timezone = 'Berlinn'": true, "timezone = Europe/Berlin": true, "timezone: 'UTC'": true,
		"language = 'xx'": false, "default_time = '25:00'": false,
	} {
		f := parse(block(toml + "\n" + entry("a")))
		if !f.SettingsBroken || f.ZoneBroken != zoneBroken || f.Settings != (Settings{}) || names(f) != "a" {
			t.Errorf("%s: got %+v", toml, f)
		}
		wantProblem(t, f, 2, toml[:8], !zoneBroken)
	}
}

func TestJobsAsAList(t *testing.T) {
	const a, b = `{name = "a", cron = "@daily", prompt = "x}"}`, `{ name = "b", every = "1x", prompt = “y” }`
	f := parse(block("jobs = [\n  " + a + ", # first\n  " + b + ",\n]\ntimezone = 'UTC'\n"))
	if wantProblem(t, f, 4, "every: ", false); names(f) != "a !b" || f.Settings.Zone != "UTC" {
		t.Errorf("got %+v", f)
	}
	f = parse(block("jobs = [\n  " + a + "\n  " + b + "\n]\n"))
	if wantProblem(t, f, 2, "commas", false); names(f) != "!" {
		t.Errorf("a missing comma: got %q, want one entry without a name", names(f))
	}
}

func TestUnusableFiles(t *testing.T) {
	for words, text := range map[string]string{
		"empty":         " \n",
		"no toml block": "```\n" + entry("a") + "```\n",
		"cut off":       "```toml\n" + entry("a"),
		"zero bytes":    block(entry("a")) + "\x00\x00",
		"1 MiB":         block("") + strings.Repeat(".", MaxBytes),
		"2,000 jobs":    block(strings.Repeat(entry("a"), MaxJobs+1)),
	} {
		if f := parse(text); f.Usable || len(f.Problems) != 1 || !strings.Contains(f.Problems[0].Message, words) {
			t.Errorf("%s: usable %t, %+v", words, f.Usable, f.Problems)
		}
	}
	for _, text := range []string{string(New("en")), string(New("vi")), block("jobs = []\n"), block(strings.Repeat(entry("a"), MaxJobs))} {
		if f := parse(text); !f.Usable || len(f.Problems) > 0 {
			t.Errorf("%.40q: usable %t, %+v", text, f.Usable, f.Problems)
		}
	}
}

func TestAFenceInsideATextCancelsNothing(t *testing.T) {
	f := parse(block(entry("a") + "note = '''\n```\n'''\n" + entry("b")))
	if names(f) != "!" {
		t.Errorf("got %q, want one entry without a name", names(f))
	}
}
