package scheduler_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"tickler/scheduler"
)

var listsStart = time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)

// listsFile has one job with lists of these lengths. Each skipped date is one that it would fire on.
func listsFile(crons, skips, mentions, targets int) []byte {
	list := func(length int, item func(int) string) string {
		items := make([]string, length)
		for i := range items {
			items[i] = item(i)
		}
		return `["` + strings.Join(items, `","`) + `"]`
	}
	return fmt.Appendf(nil, "```toml\n[[jobs]]\nname = 'lists'\ncron = %s\nskip = %s\nprompt = 'Send this exact message: %sReminder: x'\ntarget = %s\n```\n",
		list(crons, func(i int) string { return fmt.Sprintf("%d %d * * *", i%60, i/60%24) }),
		list(skips, func(i int) string { return listsStart.AddDate(0, 0, i).Format(time.DateOnly) }),
		strings.Repeat("@ann ", mentions), list(targets, func(int) string { return "talk" }))
}

func TestEachListHasALimit(t *testing.T) {
	checked := scheduler.Check(listsFile(1000, 1000, 1000, 1000), listsStart, time.UTC)
	if len(checked.Problems) > 0 || !checked.Jobs[0].Next[0].Equal(listsStart.AddDate(0, 0, 1000)) {
		t.Errorf("at the limits: %+v", checked.Problems)
	}
	for want, file := range map[string][]byte{
		"4 cron: the list has more than the limit of 1,000":   listsFile(1001, 1, 1, 1),
		"5 skip: the list has more than the limit of 1,000":   listsFile(1, 1001, 1, 1),
		"6 prompt: it mentions more than the limit of 1,000":  listsFile(1, 1, 1001, 1),
		"7 target: the list has more than the limit of 1,000": listsFile(1, 1, 1, 1001),
		"4 cron: the list has more":                           listsFile(30_000, 30_000, 1, 1),
		"4 cron: the text is longer than the limit of 4,000":  []byte(strings.Replace(string(listsFile(1, 1, 1, 1)), `["0`, `["`+strings.Repeat("0,", 2000)+"0", 1)),
	} {
		checked := scheduler.Check(file, listsStart, time.UTC)
		if p := checked.Problems; len(checked.Jobs) > 0 || len(p) != 1 || !strings.HasPrefix(fmt.Sprint(p[0].Line, " ", p[0].Message), want) {
			t.Errorf("got %+v, want %q", p, want)
		}
	}
}

// BenchmarkLists checks a job with lists of 100 and of 1,000 items, and refuses one with 30,000.
func BenchmarkLists(b *testing.B) {
	run := func(name string, length int, file []byte) {
		b.Run(fmt.Sprint(name, "=", length), func(b *testing.B) {
			for b.Loop() {
				if checked := scheduler.Check(file, listsStart, time.UTC); checked.OK() != (length <= 1000) {
					b.Fatal(checked.Problems)
				}
			}
		})
	}
	for _, n := range []int{100, 1000} {
		run("cron", n, listsFile(n, 1, 1, 1))
		run("skip", n, listsFile(1, n, 1, 1))
		run("mentions", n, listsFile(1, 1, n, 1))
		run("target", n, listsFile(1, 1, 1, n))
		run("all", n, listsFile(n, n, n, n))
	}
	run("refused", 30_000, listsFile(30_000, 30_000, 1, 1))
}
