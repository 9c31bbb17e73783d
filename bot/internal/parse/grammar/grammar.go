// Package grammar matches rules against tokens. A rule is words, numbers and
// other rules in sequence or as choices, and a match yields facts. The package
// knows no language and nothing of time; docs/languages.md has its notation.
// The work of one match is bounded, whatever the input.
package grammar

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"sync/atomic"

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
	// Takes says how many of the tokens it takes; 0 is no match. Without it, the test takes one.
	Takes func(tokens []token.Token) int
	// Single says that it never takes more than one, so that the next can rule a choice out.
	Single bool
	// Kinds are those that its first token can have. None stands for all.
	Kinds []token.Kind
}

// Source is a file of rules.
type Source struct{ Name, Text string }

// Grammar is a compiled set of rules. It is safe for concurrent use.
//
// Its parts lie in a few slices and name each other by index. That keeps them small
// and close together, and the garbage collector has few pointers to follow.
type Grammar struct {
	nodes   []node
	choices []choice
	groups  []group
	words   []word
	yields  []yield
	facts   []Fact
	tests   []Test
	files   []string

	// rules and ids find a group and an entry of the vocabulary by name.
	rules      map[string]int32
	ids        map[string]int32
	vocabulary []entry
	tags       map[string]Tag
	// misspelt are the words that are recognised with one typo.
	misspelt []string

	// These predict which choices can match: see predict.go.
	shapes []shape
	uses   []use
	// blank has the roles that hold for any token.
	blank table
	// needless has a bit for each choice that needs no word.
	needless []uint64
	tables   []atomic.Pointer[table]
}

// stretch is a part of one of a Grammar's slices.
type stretch struct{ from, to int32 }

// store appends some items to all of their kind.
func store[T any](all *[]T, some ...T) stretch {
	*all = append(*all, some...)
	return stretch{int32(len(*all) - len(some)), int32(len(*all))}
}

// entry is a word of the vocabulary, without its diacritics.
type entry struct {
	key  string
	kind token.Kind
	// bare says that the rules also have the word with no diacritic.
	bare bool
	// allMarks are those of all its spellings.
	allMarks token.Marks
	usedBy   users
}

// A token that is not in the vocabulary has its token.Kind as its id. These ids follow.
const (
	digitsID    = int32(token.Digits)
	endID       = int32(token.Address) + 1 // after the last token
	unknownID   = endID + 1                // a word that may be a typo
	firstWordID = endID + 2                // of the vocabulary
)

// word is one spelling of an entry.
type word struct {
	id    int32
	marks token.Marks
	// strict says that the diacritics must be typed.
	strict bool
}

type kind uint8

const (
	// These take tokens.
	words kind = iota
	typos
	digits
	test
	// These have a group.
	call // of a rule, or of the choices in brackets
	ahead
	notAhead
	// These take nothing.
	position
	facts
	end // of a choice
)

func (k kind) takesTokens() bool { return k <= test }
func (k kind) hasGroup() bool    { return call <= k && k <= notAhead }

// node is one item of a choice. The next item is the next node.
type node struct {
	kind              kind
	optional, repeats bool
	// detail is the sign of a position, the width of digits (0 for any), or a bit for each token.Kind of a test.
	detail uint8
	// yield is 0 if it has none.
	yield int32
	// stretch is its words, its facts, its test or the choices of its group.
	// Until Compile links the node, from is the group itself.
	stretch
}

// group is the choices of a rule, or those in brackets.
type group struct {
	stretch
	name   string // of the rule, if it is one
	usedBy users
}

// choice is a sequence of nodes, up to one of the kind end.
type choice struct {
	start, group int32
	where        place
}

// yield is what a node does with its value.
type yield struct {
	adds      int32 // to the value
	low, high int32 // bounds of the value, if high is not 0
	capture   Tag
}

// place is a line of a file.
type place struct{ file, line int32 }

func (g *Grammar) describe(p place) string { return fmt.Sprintf("%s:%d", g.files[p.file], p.line) }

// Compile reads the rules that all languages share, and then one language's own.
// An own rule replaces the shared one of its name, which it can still use as Shared.
func Compile(shared, own []Source, tests map[string]Test) (*Grammar, error) {
	g := &Grammar{rules: map[string]int32{}, ids: map[string]int32{}, tags: map[string]Tag{}, yields: make([]yield, 1)}
	for id := range firstWordID {
		g.vocabulary = append(g.vocabulary, entry{kind: token.Kind(id)})
	}
	g.vocabulary[unknownID].kind = token.Word
	g.reserve(slices.Concat(shared, own))
	for _, sources := range [][]Source{shared, own} {
		if err := g.read(sources, tests); err != nil {
			return nil, err
		}
	}
	if err := g.link(); err != nil {
		return nil, err
	}
	if err := g.measure(); err != nil {
		return nil, err
	}
	g.tables = make([]atomic.Pointer[table], len(g.vocabulary))
	g.noteMisspelt()
	return g, nil
}

// reserve makes room for about as much as the sources hold, which spares most of the copying as they are read.
func (g *Grammar) reserve(sources []Source) {
	size := 0
	for _, s := range sources {
		size += len(s.Text)
	}
	g.nodes, g.words, g.uses = make([]node, 0, size/10), make([]word, 0, size/16), make([]use, 0, size/10)
	g.choices, g.groups = make([]choice, 0, size/31), make([]group, 0, size/57)
}

// link gives each call the choices of its group, and notes what each choice uses.
func (g *Grammar) link() (missing error) {
	for id, one := range g.groups {
		for c := one.from; c < one.to; c++ {
			g.choices[c].group = int32(id)
			missing = errors.Join(missing, g.linkChoice(c))
		}
	}
	return missing
}

func (g *Grammar) linkChoice(c int32) (missing error) {
	for id := g.choices[c].start; g.nodes[id].kind != end; id++ {
		n := &g.nodes[id]
		if !n.kind.hasGroup() {
			g.noteWords(n, c)
			continue
		}
		called := &g.groups[n.from]
		if n.stretch = called.stretch; n.from == n.to {
			missing = errors.Join(missing, fmt.Errorf("%s: no rule is named %s", g.describe(g.choices[c].where), called.name))
		}
		g.noteUse(&called.usedBy, c)
	}
	return missing
}

// Words yields the key of each word of the vocabulary, with the diacritics of all its spellings.
func (g *Grammar) Words() iter.Seq2[string, token.Marks] {
	return func(yield func(string, token.Marks) bool) {
		for _, e := range g.vocabulary[firstWordID:] {
			if !yield(e.key, e.allMarks) {
				return
			}
		}
	}
}

// Tags lists the tags that the rules can yield.
func (g *Grammar) Tags() []Tag { return slices.Sorted(maps.Values(g.tags)) }

// Rule is a named rule of a Grammar. The zero Rule matches nothing.
type Rule struct{ choices stretch }

// Rule finds a rule by name.
func (g *Grammar) Rule(name string) (Rule, bool) {
	id, ok := g.rules[name]
	if !ok {
		return Rule{}, false
	}
	return Rule{g.groups[id].stretch}, true
}
