package scheduler_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"tickler/scheduler"
	"tickler/scheduler/rule"
)

// checkTOML checks a block, which starts on line 2, on Monday 2027-03-01 at 10:00 in Berlin.
func checkTOML(t *testing.T, toml string) scheduler.Checked {
	t.Helper()
	berlin, err := rule.LoadZone("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	return scheduler.Check([]byte("```toml\n"+toml+"\n```\n"), time.Date(2027, 3, 1, 10, 0, 0, 0, berlin), berlin)
}

func TestCheckGivesTimesOrTheReasonForNone(t *testing.T) {
	for _, c := range []struct{ top, keys, first, problem string }{
		{"", "cron = '0 8 * * 7'", "2027-03-07T08:00:00+01:00", ""},
		{"timezone = 'UTC+7'", "cron = '0 8 * * 1-5'", "2027-03-02T08:00:00+07:00", ""},
		{"timezone = 'UTC+7'", "cron = '0 2 14 3 *'\ntimezone = 'America/New_York'", "2027-03-14T03:00:00-04:00", ""},
		{"timezone = 'Berlinn'", "cron = '@daily'", "", "time zone"},
		{"timezone = 'Berlinn'", "cron = '@daily'\ntimezone = 'UTC'", "2027-03-02T00:00:00Z", "time zone"},
		{"", "cron = '30 9 1 3 *'\nonce = true", "", "Mon 1 Mar 2027 09:30, is in the past"},
		{"", "cron = '0 9 1 6 *'\nonce = true\nyear = 2026", "", "in the past"},
		{"", "cron = '0 9 5 1 *'\nonce = true", "2028-01-05T09:00:00+01:00", ""},
		{"", "cron = '0 9 5 3 *'\nonce = true\npaused_until = 2027-03-03", "2027-03-05T09:00:00+01:00", ""},
		{"", "cron = '0 9 5 3 *'\nonce = true\npaused_until = 2027-03-09", "", "paused_until"},
		{"", "cron = '0 9 30 2 *'", "", "never"},
		{"", "cron = '@daily'\nuntil = 2027-02-01", "", "has passed"},
		{"", "cron = '30 9 1 3 *'\nonce = true\nenabled = false", "", ""},
	} {
		checked := checkTOML(t, c.top+"\n[[jobs]]\nname = 'a'\nprompt = 'x'\n"+c.keys)
		var first string
		if len(checked.Jobs) > 0 && len(checked.Jobs[0].Next) > 0 {
			first = checked.Jobs[0].Next[0].Format(time.RFC3339)
		}
		listed := c.first != "" || c.problem == ""
		if first != c.first || len(checked.Jobs) == 1 != listed || checked.OK() != (c.problem == "") || !strings.Contains(fmt.Sprint(checked.Problems), c.problem) {
			t.Errorf("%+v: got %+v", c, checked)
		}
	}
}

// The examples in the docs each have a comment with their first firings.
func TestDocumentedJobsFireWhenTheDocsSay(t *testing.T) {
	example := regexp.MustCompile("(?m)^# (2027-.*)\n((?:[^`\n].*\n)+)")
	for _, page := range []string{"../docs/cron-md.md", "../docs/schedules.md", "../docs/istota.md"} {
		text, err := os.ReadFile(page)
		examples := example.FindAllStringSubmatch(string(text), -1)
		if len(examples) == 0 {
			t.Fatalf("%s has no examples: %v", page, err)
		}
		for _, match := range examples {
			checked := checkTOML(t, match[2])
			if len(checked.Problems) > 0 {
				t.Fatalf("%s: %+v", page, checked.Problems)
			}
			var got []string
			for _, run := range checked.Jobs[0].Runs {
				shown := run.At.Format("2006-01-02 15:04")
				if job := checked.Jobs[0].Job; job.Rota {
					shown += " @" + strings.Join(run.Addressees, " @")
				} else if job.TakesTurns() {
					shown += " " + run.Text
				}
				got = append(got, shown)
			}
			if !strings.HasPrefix(strings.Join(got, ", "), match[1]) {
				t.Errorf("%s: %s fires at %v, not %s", page, checked.Jobs[0].Job.Name, got, match[1])
			}
		}
	}
}

func BenchmarkCheck(b *testing.B) {
	now := time.Date(2027, 3, 1, 10, 0, 0, 0, time.UTC)
	schedules := []string{"cron = '%d 15 2 3 *'\nonce = true\nyear = 2027", "cron = '%d 9 * * mon-fri'", "cron = '%d 9 L * *'", "every = '2w'\nstart = '2027-03-02T09:%02d'"}
	for _, count := range []int{200, 2000} {
		content := []byte("```toml\ntimezone = 'Europe/Berlin'\n")
		for i := range count {
			content = fmt.Appendf(content, "\n[[jobs]]\nname = 'reminder-n%d'\nprompt = 'Send this exact message: @alice Reminder: Call the dentist'\n"+
				"target = 'talk'\nroom = 'k7m2xq9p'\n"+schedules[i%len(schedules)]+"\n", i, i%60)
		}
		content = append(content, "```\n"...)
		b.Run(fmt.Sprint(count, "jobs"), func(b *testing.B) {
			for b.Loop() {
				if checked := scheduler.Check(content, now, time.UTC); len(checked.Jobs) != count {
					b.Fatal(checked.Problems[0])
				}
			}
		})
	}
}
