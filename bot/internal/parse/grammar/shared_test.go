package grammar_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tickler/bot/internal/parse/grammar"
	"tickler/bot/internal/parse/token"
)

func compile(shared, own string) (*grammar.Grammar, error) {
	return grammar.Compile([]grammar.Source{{Name: "shared", Text: shared}}, []grammar.Source{{Name: "own", Text: own}}, nil)
}

// trace shows each step by which the rule Top reads a text from a position.
func trace(t *testing.T, shared, own, text string, at int) (steps []string) {
	t.Helper()
	g, err := compile(shared, own)
	if err != nil {
		t.Fatal(err)
	}
	top, _ := g.Rule("Top")
	words := strings.Fields(text)
	for _, s := range g.Matcher(token.Split(text)).Trace(top, at) {
		steps = append(steps, fmt.Sprintf("%s %s %s", s.Rule, s.Where, words[s.From:s.To]))
	}
	return steps
}

func TestTraceNamesTheRulesOfTheLongestMatch(t *testing.T) {
	const rules = `Top = Colour
  | Colour Fruit (and Fruit)?
  | Colour Fruit Colour sauce
  | Size? &Fruit plum jam
Colour = red
  | green
Fruit = pear | plum
Size = big`
	for _, c := range []struct {
		name, text string
		at         int
		want       []string
	}{
		{"the line of the choice", "green", 0, []string{"Colour own:6 [green]", "Top own:1 [green]"}},
		{"not a shorter way, or brackets", "red pear and plum", 0,
			[]string{"Colour own:5 [red]", "Fruit own:7 [pear]", "Fruit own:7 [plum]", "Top own:2 [red pear and plum]"}},
		{"not a way that fails later", "red pear green", 0, []string{"Colour own:5 [red]", "Fruit own:7 [pear]", "Top own:2 [red pear]"}},
		{"not what is left out, or only looked at", "plum jam", 0, []string{"Top own:4 [plum jam]"}},
		{"from a position", "a red one", 1, []string{"Colour own:5 [red]", "Top own:1 [red]"}},
		{"no match", "blue", 0, nil},
	} {
		if diff := cmp.Diff(c.want, trace(t, "", rules, c.text, c.at)); diff != "" {
			t.Errorf("%s: -want +got:\n%s", c.name, diff)
		}
	}
}

func TestALanguageReplacesOrExtendsASharedRule(t *testing.T) {
	const shared = "Top = Half\nHalf = am"
	for _, c := range []struct {
		name, own, text string
		want            []string
	}{
		{"inherited", "", "am", []string{"Half shared:2 [am]", "Top shared:1 [am]"}},
		{"replaced, also where a shared rule uses it", "Half = early", "early", []string{"Half own:1 [early]", "Top shared:1 [early]"}},
		{"replaced, so the shared choice is gone", "Half = early", "am", nil},
		{"extended", "Half = Shared | early", "early", []string{"Half own:1 [early]", "Top shared:1 [early]"}},
		{"extended, so the shared choice stays", "Half = Shared | early", "am", []string{"Half shared:2 [am]", "Half own:1 [am]", "Top shared:1 [am]"}},
		{"narrowed", "Half = Shared !monday", "am monday", nil},
	} {
		if diff := cmp.Diff(c.want, trace(t, shared, c.own, c.text, 0)); diff != "" {
			t.Errorf("%s: -want +got:\n%s", c.name, diff)
		}
	}
}

func TestThereMustBeASharedRuleToExtend(t *testing.T) {
	const want = "own:1: no rule is named Half"
	if _, err := compile("Top = am", "Half = Shared | early"); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
