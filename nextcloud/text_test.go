package nextcloud_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"tickler/nextcloud"
)

func TestEscapeLeavesProseAlone(t *testing.T) {
	for _, text := range []string{
		"", "call Mom (again), it's 5.30 - don't forget!", "nhắc tôi: họp lúc 9h & ăn trưa", "2 * 3 < 7 > 1, ~5 min",
		"mail first_last@example.org", "meet @ noon", "fix #12 in my_file [urgent] a|b", `C:\Users\ann`, "#12 first", "-5 degrees", "3.5 kg",
		"see https://example.org/_a_/~b/~c?x=1&copy;=2#top.", "https://example.org/@ann", "R&D {a, b}",
	} {
		equal(t, "Escape", nextcloud.Escape(text), text)
	}
}

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		`@all and @"mai tran" x.@bob`: `@°all and @°"mai tran" x.@°bob`,
		"ends in @":                   "ends in @°",
		"{mention-user1}":             "{°mention-user1}",
		"**b** _i_ ~~s~~ `c`":         "\\*\\*b\\*\\* \\_i\\_ \\~\\~s\\~\\~ \\`c\\`",
		"![a](https://example.org/x)": `!\[a](https://example.org/x)`,
		"<b>&amp;":                    `\<b>\&amp;`,
		`a\*b\`:                       `a\\\*b\\`,
		"# h\n> q\n - l\n1. n\n===":   "\\# h\n\\> q\n \\- l\n1\\. n\n\\===",
		"a|b\n:-|-":                   "a\\|b\n:-\\|-",
		"https://example.org/-@all":   "https://example.org/-%40all",
		"_https://example.org_":       `\_https://example.org\_`,
	} {
		equal(t, text, nextcloud.Escape(text), strings.ReplaceAll(want, "°", "\u2060"))
	}
}

func FuzzEscape(f *testing.F) {
	for _, seed := range []string{"@all", "@@all", "a'@b", "\\\\@x `@y`", "http://a/.@b {mention-call1}", "\v@a\r# b"} {
		f.Add(seed)
	}
	fires := regexp.MustCompile(`(^|[\s\v\-@.'])@["\w\-@.']|\{mention-\w+\}`)
	escaped := regexp.MustCompile(`\\([[:punct:]])`)
	same := strings.NewReplacer("\u2060", "", "%40", "@")
	f.Fuzz(func(t *testing.T, text string) {
		got := nextcloud.Escape(text)
		if fires.MatchString(got) {
			t.Errorf("%q gives %q, which can mention someone", text, got)
		}
		if utf8.ValidString(text) {
			equal(t, "as shown", same.Replace(escaped.ReplaceAllString(got, "$1")), same.Replace(text))
		}
	})
}

func TestMention(t *testing.T) {
	for id, want := range map[nextcloud.UserID]string{
		"mai tran": `@"mai tran"`, "o'neil@example.org": `@"o'neil@example.org"`,
		"all": "@\u2060all", `x" @all "`: "@\u2060x\" @\u2060all \"", "group/staff": "@\u2060group/staff",
	} {
		equal(t, string(id), nextcloud.Mention(id), want)
	}
}

func TestExpandMakesOnePass(t *testing.T) {
	m := nextcloud.Message{Text: "{a} {b} {c} {{a}}", Parameters: map[string]nextcloud.Parameter{"a": {Name: "{b}"}, "b": {Name: "B"}}}
	equal(t, "Expand", m.Expand(func(p nextcloud.Parameter) string { return p.Name }), "{b} B {c} {{b}}")
}
