package markdown

import (
	"strings"
	"testing"
)

func TestPlain(t *testing.T) {
	long := strings.Repeat("a", longest)
	for source, want := range map[string]string{
		"# Plan\n\n**Ship** `a_b*` by [Friday](https://example.org)\nor not": "Plan\nShip a_b* by Friday\nor not",
		"> quoted\n\n- one\n- two\n\n```go\nx := *p\n```":                    "quoted\n• one\n• two\nx := *p",
		`<b>my_file</b> \* \&amp; &lt; {mention-user1}`:                      "<b>my_file</b> * &amp; < {mention-user1}",
		`**a** \*` + long: "**a** *" + long,
	} {
		if got := Plain(source); got != want {
			t.Errorf("%.80q: got %.80q, want %.80q", source, got, want)
		}
	}
}
