// Package grammar matches rules against tokens. A rule is words, numbers and
// other rules in sequence or as choices, and a match yields facts. The package
// knows no language and nothing of time; docs/languages.md has its notation.
// The work of one match is bounded, whatever the input.
package grammar

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"tickler/bot/internal/parse/token"
)

// Tag names a fact.
type Tag string

// Fact is one thing that a match found out.
type Fact struct {
	Tag   Tag
	Value int
	// From and To are the tokens that it was captured from.
	From, To int
}

// Test is a rule written in Go.
type Test struct {
	// Takes says how many of the tokens it takes; 0 is no match.
	Takes func(tokens []token.Token) int
	// Single says that it never takes more than one, so that the next can rule a choice out.
	Single bool
	// Kinds are those that its first token can have. None stands for all.
	Kinds []token.Kind
}

// Source is a file of rules.
type Source struct{ Name, Text string }

// Grammar is a compiled set of rules. It is safe for concurrent use.
type Grammar struct {
	rules map[string]*node
	tests map[string]Test
	words map[string]*entry
	tags  map[Tag]bool
	// misspelt are the words that are recognised with one typo.
	misspelt []string
	table    table
	// needed are the sets of words that choices need.
	needed      row
	neededCount int
}

// entry is a word of the vocabulary, without its diacritics.
type entry struct {
	id int
	// bare says that the rules also have the word with no diacritic.
	bare bool
	// marks are those of all its spellings.
	marks token.Marks
}

// spells says that a token has no accent that the word never has.
func (e *entry) spells(t *token.Token) bool { return !(t.Marks &^ e.marks).Accented() }

// A token that is not in the vocabulary has its token.Kind as its id. Those of the vocabulary follow.
const (
	unknownID   = int(token.Word)
	digitsID    = int(token.Digits)
	endID       = int(token.Address) + 1 // after the last token
	firstWordID = endID + 1
)

type kind uint8

const (
	words kind = iota
	typos
	digits
	test
	position
	facts
	group // choices: in brackets, or a rule's
	call
	callShared
	ahead
	notAhead
)

// node is one item of a rule. A sequence is a chain of nodes. What every step of a search reads comes first.
type node struct {
	// prediction is that of the chain from here.
	prediction
	kind        kind
	least, most uint8 // repeats of a group
	width       uint8 // of digits; 0 for any
	progress    progress
	next        *node

	choices []choice
	rows    rows
	// own is the prediction of a group's choices, without what follows it.
	own       prediction
	adds      int // to the value
	low, high int // bounds of the value, if high is not 0
	capture   Tag

	words []word
	facts []Fact
	test  Test
	holds func(tokens []token.Token, at int) bool

	name  string // of the rule that it is, or calls
	rule  *node  // that it calls
	where place
}

// choice is one of a group's. Most are ruled out without a look at their nodes.
type choice struct {
	needs need
	start *node
}

// place is a line of a file.
type place struct {
	source *Source
	line   int
}

func (p place) String() string { return fmt.Sprintf("%s:%d", p.source.Name, p.line) }

// yieldsNothing says that a group does nothing with its value.
func (n *node) yieldsNothing() bool { return n.adds == 0 && n.high == 0 && n.capture == "" }

type word struct {
	key   string
	id    int
	marks token.Marks
	// strict says that the diacritics must be typed.
	strict bool
}

// Compile reads the rules that all languages share, and then one language's own.
// An own rule replaces the shared one of its name, which it can still use as Shared.
func Compile(shared, own []Source, tests map[string]Test) (*Grammar, error) {
	g := &Grammar{tests: tests, words: map[string]*entry{}, tags: map[Tag]bool{}}
	sharedRules, nodes, err := g.readAll(shared)
	if err != nil {
		return nil, err
	}
	ownRules, ownNodes, err := g.readAll(own)
	if err != nil {
		return nil, err
	}
	g.rules, nodes = maps.Clone(sharedRules), append(nodes, ownNodes...)
	maps.Copy(g.rules, ownRules)
	var missing []error
	for _, n := range nodes {
		rule := g.rules[n.name]
		if n.kind == callShared {
			rule = sharedRules[n.name]
		}
		switch {
		case n.kind != call && n.kind != callShared:
		case rule == nil:
			missing = append(missing, fmt.Errorf("%s: no rule is named %s", n.where, n.name))
		default:
			n.kind, n.rule, n.choices = group, rule, rule.choices
		}
	}
	if missing != nil {
		return nil, errors.Join(missing...)
	}
	if err := g.predict(slices.AppendSeq(nodes, maps.Values(g.rules))); err != nil {
		return nil, err
	}
	g.noteMisspelt()
	return g, nil
}

// Knows says whether a token is a word of the vocabulary.
func (g *Grammar) Knows(t *token.Token) bool {
	e := g.words[t.Key]
	return e != nil && e.spells(t)
}

// Tags lists the tags that the rules can yield.
func (g *Grammar) Tags() []Tag { return slices.Sorted(maps.Keys(g.tags)) }

// Rule is a named rule of a Grammar.
type Rule struct{ node *node }

// Rule finds a rule by name.
func (g *Grammar) Rule(name string) (Rule, bool) { return Rule{g.rules[name]}, g.rules[name] != nil }
