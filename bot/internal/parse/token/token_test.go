package token_test

import (
	"strings"
	"testing"

	"tickler/bot/internal/parse/token"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"2h30, ok":                         "2|h|30|,|ok",
		"May’s 5'":                         "May’s|5|'",
		"to\u0302\u0301i\u00a0nay\u200bx":  "to\u0302\u0301i|nay|x",
		`@bob. @"mai tran" @5pm`:           `@bob|.|@"mai tran"|@|5|pm`,
		`say "at 5" or “at 6” to 5" "open`: `say|"at 5"|or|“at 6”|to|5|"|"|open`,
		"https://a.example/9pm, a@b.org":   "https://a.example/9pm|,|a@b.org",
		"a\n\xffb":                         "a|\n|\xff|b",
	} {
		var got []string
		for _, piece := range token.Split(text) {
			got = append(got, text[piece.Start:piece.End])
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestFoldTellsDiacriticsApart(t *testing.T) {
	seen := map[token.Marks]string{}
	for word := range strings.FieldsSeq("doi đoi đôi Đổi dời dối dội dõi dòi") {
		key, marks := token.Fold(word)
		if key != "doi" || seen[marks] != "" {
			t.Errorf("%s: key %q, marks as in %q", word, key, seen[marks])
		}
		seen[marks] = word
	}
}
