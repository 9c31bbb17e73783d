package nextcloud_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gmtext "github.com/yuin/goldmark/text"

	"tickler/nextcloud"
)

func TestEscapeLeavesProseAlone(t *testing.T) {
	for _, text := range []string{
		"", "call Mom (again), it's 5.30 - don't forget!", "nhắc tôi: họp lúc 9h & ăn trưa", "2 * 3 < 7 > 1, ~5 min",
		"mail first_last@example.org", "meet @ noon", "fix #12 in my_file [urgent] a|b", `C:\Users\ann`, "#12 first", "-5 degrees", "3.5 kg",
		"see https://example.org/_a_/~b/~c?x=1&copy;=2#top.", "https://example.org/@ann", "R&D {a, b}",
	} {
		equal(t, "Escape", nextcloud.Escape(text), text)
		equal(t, "EscapeInvisibly", nextcloud.EscapeInvisibly(text), text)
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
		"https://example.org/a*b/c_.": "https://example.org/a%2Ab/c%5F.",
		"*https://example.org/a~*":    `\*https://example.org/a%7E\*`,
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
	same := strings.NewReplacer("\u2060", "", "%40", "@", "%5F", "_", "%7E", "~", "%2A", "*")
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

// Whatever the signs, Markdown finds only text and bare links, and the source looks as typed.
func TestEscapeInvisibly(t *testing.T) {
	pieces := []string{
		"*", "**", "_", "__", "~", "~~", "`", "```", "#", "# ", "> ", "- ", "+ ", "1. ", "---", "===", "|", ":-", "[", "]", "(", ")", ":", "[ ] ", "!",
		"<", "<b>", "&amp;", `\`, "\n", " ", "a", "é", ".", "@all", "{file}", " https://example.org/a ",
	}
	reader := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser()
	harmless := []ast.NodeKind{ast.KindDocument, ast.KindParagraph, ast.KindText, ast.KindAutoLink}
	asSeen := strings.NewReplacer("\u2060", "", "\u200A", "", "\u02CB", "`")
	fires := regexp.MustCompile(`(^|[\s\-@.'])@all|\{file\}`)
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		text := ""
		for range 1 + random.IntN(8) {
			text += pieces[random.IntN(len(pieces))]
		}
		if strings.Contains(text, "    ") { // an indented line shows as code
			continue
		}
		got := nextcloud.EscapeInvisibly(text)
		if asSeen.Replace(got) != text || fires.MatchString(got) {
			t.Fatalf("%q gives %q", text, got)
		}
		check(ast.Walk(reader.Parse(gmtext.NewReader([]byte(got))), func(n ast.Node, _ bool) (ast.WalkStatus, error) {
			if !slices.Contains(harmless, n.Kind()) {
				t.Fatalf("%q gives %q, which has %s", text, got, n.Kind())
			}
			return ast.WalkContinue, nil
		}))
	}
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
