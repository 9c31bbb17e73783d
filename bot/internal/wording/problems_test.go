package wording

import (
	"encoding/json"
	"testing"
	"time"

	"tickler/scheduler"
)

func TestProblemText(t *testing.T) {
	now := time.Date(2027, 3, 1, 10, 0, 0, 0, time.UTC)
	for _, c := range []struct{ toml, en, vi string }{
		{"cron = '0 9 * 13 *'",
			`cron: "13" is not a valid month; write 1 to 12, or jan to dec`,
			`cron: tháng "13" không hợp lệ; hãy viết từ 1 đến 12, hoặc từ jan đến dec`},
		{"cron = '@daily'\nmode = 'ask @all **now**'",
			"mode: \"ask @\u2060all \\*\\*now\\*\\*\" is not known; write \"notify\", \"execute\" or \"agenda\"",
			"mode: \"ask @\u2060all \\*\\*now\\*\\*\" không hợp lệ; hãy viết \"notify\", \"execute\" hoặc \"agenda\""},
		{"cron = '30 9 1 3 *'\nonce = true\ntimezone = 'Asia/Tokyo'",
			"its time, Mon 1 Mar, 09:30, is in the past, so it will not be sent; give it a later time or year, or remove it",
			"thời điểm nhắc (thứ Hai 1/3, 09:30) đã qua nên mục này sẽ không chạy; hãy đặt giờ hoặc năm muộn hơn, hoặc xóa nó đi"},
	} {
		problems := scheduler.Check([]byte("```toml\n[[jobs]]\nname = 'a'\nprompt = 'b'\n"+c.toml+"\n```\n"), now, time.UTC).Problems
		if len(problems) != 1 {
			t.Fatalf("%s: got %+v, want one problem", c.toml, problems)
		}
		for v, want := range map[Voice]string{{Language: "en", Now: now}: c.en, {Language: "vi", Now: now}: c.vi} {
			if got := v.Render(ProblemText(problems[0])); got != want {
				t.Errorf("%s in %s:\n got %s\nwant %s", c.toml, v.Language, got, want)
			}
		}
	}
}

func TestAStoredProblemThatCannotBeTranslatedKeepsItsMessage(t *testing.T) {
	for name, stored := range map[string]string{
		"no code":             `{"message":"ask @all"}`,
		"an unknown code":     `{"message":"ask @all","detail":{"code":"ProblemOfAnotherVersion"}}`,
		"an argument missing": `{"message":"ask @all","detail":{"code":"ProblemCronHour"}}`,
	} {
		var p scheduler.Problem
		if err := json.Unmarshal([]byte(stored), &p); err != nil {
			t.Fatal(err)
		}
		if got := (Voice{Language: "vi"}).Render(ProblemText(p)); got != "ask @\u2060all" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
