package grammar_test

import (
	"fmt"
	"strings"
	"testing"

	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/parse/token"
)

// match shows what the rule Top takes from the start of a text, and its facts.
func match(t *testing.T, rules, text string) string {
	t.Helper()
	g, err := grammar.Compile(nil, []grammar.Source{{Name: "test", Text: rules}}, map[string]grammar.Test{
		"Any": {Takes: func(tokens []token.Token) int { return min(len(tokens), 1) }, Single: true},
	})
	if err != nil {
		t.Fatal(err)
	}
	tokens := token.Split(text)
	top, _ := g.Rule("Top")
	end, facts := g.Matcher(tokens).Match(top, 0)
	if end == 0 {
		return ""
	}
	result := text[:tokens[end-1].End]
	for _, f := range facts {
		result += fmt.Sprintf(" %s=%d", f.Tag, f.Value)
	}
	return result
}

func TestAShorterMatchCountsWhereTheLongestDoesNotFit(t *testing.T) {
	g, err := grammar.Compile(nil, []grammar.Source{{Name: "test", Text: "Top = a b {long} | a {short}"}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	top, _ := g.Rule("Top")
	end, facts := g.Matcher(token.Split("a b")).MatchIf(top, 0, func(_ int, facts []grammar.Fact) bool { return facts[0].Tag != "long" })
	if end != 1 || facts[0].Tag != "short" {
		t.Errorf("it ends at %d with %v", end, facts)
	}
}

// The next message may be someone else's.
func TestAReleasedMatcherLeavesNothingToTheNext(t *testing.T) {
	g, err := grammar.Compile(nil, []grammar.Source{{Name: "test", Text: "Top = a {one} | b {two}"}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	top, _ := g.Rule("Top")
	first := g.Matcher(token.Split("a"))
	_, kept := first.Match(top, 0)
	first.Release()
	next := g.Matcher(token.Split("c b"))
	if _, facts := next.Match(top, 1); next.Knows(0) || facts[0].Tag != "two" || kept[0].Tag != "one" {
		t.Errorf("knows c: %v; facts %v, and before that %v", next.Knows(0), facts, kept)
	}
}

func TestNotation(t *testing.T) {
	for _, c := range [][3]string{
		{"Top = a | a b", "a b c", "a b"},
		{"Top = a {one} | a {two}", "a", "a one=0"},
		{"Top = a\n  | b // c\n  | d", "d", "d"},
		{"Top = a? a/b+ c*", "a b a d", "a b a"},
		{"Top = #[1-12]:hour", "13", ""},
		{"Top = #:hour ~\":\"~ ##:minute", "9:05", "9:05 hour=9 minute=5"},
		{"Top = # ~\":\"", "9 :", ""},
		{"Top = ##", "9", ""},
		{"Top = #", "5kg", ""},
		{"Top = (twenty=20 One?):n {m=-1}\nOne = one=1", "twenty one", "twenty one n=21 m=-1"},
		{"Top = a &b | a !b c", "a b", "a"},
		{"Top = ^ a \",\" % b $", "a, b", "a, b"},
		{"Top = a $", "a b", ""},
		{"Top = a $ $ b?", "a", "a"},
		{"Top = a=2[1-3]:n? b", "a b", "a b n=2"},
		{"Top = a=2[5-6]:n? b", "a b", ""},
		{"Top = (a=2+):n", "a a", "a a n=4"},
		{"Top = a &Top | b", "a a b", "a"},
		{"Top = a Any* z", "a 1 2 z 3 z 4", "a 1 2 z 3 z"},
		{"Top = tối", "toi", "toi"},
		{"Top = tối", "tôi", ""},
		{"Top = tối!", "toi", ""},
		{"Top = hủy", "HUỶ", "HUỶ"},
		{"Top = sáu giờ\nOther = sau", "sau giờ", ""},
		{"Top = sáu giờ\nOther = sau", "sau gio", "sau gio"},
		{"Top = wed", "we'd", ""},
		{"Top = what's", "whats", "whats"},
		{"Top = what's", "whats café", "whats"},
		{"Top = Misspelt\nMisspelt = tomorrow", "tomrorow", "tomrorow"},
		{"Top = Misspelt\nMisspelt = tomorrow", "tmrorow", ""},
		{"Top = Misspelt\nMisspelt = tuesday/thursday", "thuesday", ""},
		{"Top = …ar/ir+", "llamar oír ya", "llamar oír"},
		{"Top = …ar", "ar", ""},
		{"Top = ≈next/tomorrow", "nxet", "nxet"},
		{"Top = ≈next/tomorrow", "tmrorow", "tmrorow"},
		{"Top = ≈next", "next", ""},
		{"Top = ≈next", "neck", ""},
		{"Top = ≈next\nOther = nest", "nest", ""},
		{"Top = ≈tuần", "tuàn", "tuàn"},
		{"Top = pls", "plssss", "plssss"},
	} {
		if got := match(t, c[0], c[1]); got != c[2] {
			t.Errorf("%q on %q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

// There are 3^32 ways through this rule, and the test ends.
func TestAMatchIsBounded(t *testing.T) {
	if got := match(t, "Top = (a | a | a)* z", strings.Repeat("a ", 100)); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestAFaultNamesItsLine(t *testing.T) {
	for rules, want := range map[string]string{
		"Top = a\nTop = b":    "test:2: Top is defined at test:1 already",
		"Top = a\n| (b":       "test:2: want )",
		"Top = Missing":       "test:1: no rule is named Missing",
		"Top = a Top?":        "test:1: the rule contains itself",
		"Top = a |":           "test:1: a choice is empty",
		"a b c":               "test:1: want Name = choices",
		"Top = #[1-]":         "test:1: want a number at ]",
		"Top = {unterminated": "test:1: want a tag at ",
	} {
		if _, err := grammar.Compile(nil, []grammar.Source{{Name: "test", Text: rules}}, nil); err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", rules, err, want)
		}
	}
}

func TestAChoiceThatNeedsAMissingWordUsesUpNoSteps(t *testing.T) {
	if got := match(t, "Top = Any* Any* Any* Any* z | a {short}", strings.Repeat("a ", 30)); got != "a short=0" {
		t.Errorf("got %q", got)
	}
}

func TestAChoiceAlsoNeedsWhatItLooksAheadFor(t *testing.T) {
	if got := match(t, "Top = Any* Any* Any* Any* &(y | z) | a {short}", strings.Repeat("a ", 30)); got != "a short=0" {
		t.Errorf("got %q", got)
	}
}

func TestTheDeepestLookHoldsIfTheMessageHasItsWord(t *testing.T) {
	const rules = "Top = a !Near\nNear = b &Far\nFar = c &z"
	for text, want := range map[string]string{"a b c z": "", "a b c d z": "", "a b c d": "a"} {
		if got := match(t, rules, text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// Choices are tested 64 at a time.
func TestEachOfManyChoicesMatchesAndTheFirstWins(t *testing.T) {
	word := func(i int) string { return string([]rune{'a' + rune(i/26), 'a' + rune(i%26)}) }
	var choices []string
	for i := range 150 {
		choices = append(choices, fmt.Sprintf("%s/%s {n=%d}", word(i), word(i+1), i))
	}
	rules := "Other = x | y\nTop = " + strings.Join(choices, "\n| ")
	for i := range 150 {
		if got, want := match(t, rules, word(i+1)), fmt.Sprintf("%s n=%d", word(i+1), i); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestANeededWordIsFoundAmongManyOthers(t *testing.T) {
	var words []string
	for i := range 40 {
		words = append(words, "w"+strings.Repeat("x", i%2)+string(rune('a'+i/2)))
	}
	if got := match(t, "Top = Any z\nOther = "+strings.Join(words, "/"), "a z "+strings.Join(words, " ")); got != "a z" {
		t.Errorf("got %q", got)
	}
}
