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
	key string
	id  int
	// bare says that the rules also have the word with no diacritic.
	bare bool
	// allMarks are those of all its spellings.
	allMarks token.Marks
}

// spells says that a token has no accent that the word never has.
func (e *entry) spells(t *token.Token) bool { return !(t.Marks &^ e.allMarks).Accented() }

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
	ahead
	notAhead
)

// node is one item of a rule. A sequence is a chain of nodes. There are many, so what only some need is behind a pointer.
type node struct {
	// prediction is that of the chain from here.
	prediction
	kind        kind
	least, most uint8 // repeats of a group
	width       uint8 // of digits; 0 for any
	sign        byte  // of a position
	progress    progress
	next        *node

	body  *body
	yield *yield
	words []word
	test  *Test
	where place
	// among is the set of the words.
	among set
}

// body is the choices of a group. All the uses of a rule share one.
type body struct {
	// prediction is that of the choices, without what follows the group.
	prediction
	rows     rows
	progress progress
	choices  []choice
	name     string // of the rule, if it is one
}

// choice is one of a group's. Most are ruled out without a look at their nodes.
type choice struct {
	needs need
	start *node
}

// yield is what a group does with its value, or the facts that a node stands for.
type yield struct {
	adds      int // to the value
	low, high int // bounds of the value, if high is not 0
	capture   Tag
	facts     []Fact
}

// place is a line of a file.
type place struct {
	source *Source
	line   int32
}

func (p place) String() string { return fmt.Sprintf("%s:%d", p.source.Name, p.line) }

// word is one spelling of an entry.
type word struct {
	*entry
	marks token.Marks
	// strict says that the diacritics must be typed.
	strict bool
}

// Compile reads the rules that all languages share, and then one language's own.
// An own rule replaces the shared one of its name, which it can still use as Shared.
func Compile(shared, own []Source, tests map[string]Test) (*Grammar, error) {
	g := &Grammar{tests: tests, words: map[string]*entry{}, tags: map[Tag]bool{}}
	sharedPart, err := g.readAll(shared)
	if err != nil {
		return nil, err
	}
	ownPart, err := g.readAll(own)
	if err != nil {
		return nil, err
	}
	g.rules = maps.Clone(sharedPart.rules)
	maps.Copy(g.rules, ownPart.rules)
	var missing []error
	for _, c := range append(sharedPart.calls, ownPart.calls...) {
		rule := g.rules[c.name]
		if c.shared {
			rule = sharedPart.rules[c.name]
		}
		if rule == nil {
			missing = append(missing, fmt.Errorf("%s: no rule is named %s", c.where, c.name))
			continue
		}
		c.body = rule.body
	}
	if missing != nil {
		return nil, errors.Join(missing...)
	}
	if err := g.predict(append(sharedPart.nodes, ownPart.nodes...)); err != nil {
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
