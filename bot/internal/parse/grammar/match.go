package grammar

import (
	"slices"
	"strconv"
	"sync"

	"tickler/bot/internal/parse/token"
)

// tooLarge is the value of a number that is longer than any time needs.
const tooLarge = 1_000_000

// Matcher matches a Grammar's rules against one message, one at a time.
type Matcher struct {
	*Grammar
	tokens []token.Token
	// looked has two more than the tokens, which stand for the end.
	looked []looked
	// met has a bit for each choice whose needs the message meets.
	met []uint64
	search
}

// looked is what the vocabulary says of a token.
type looked struct {
	blocks []block
	id     int32
	number int32
	marks  token.Marks
	kind   token.Kind
	// loose says that the token may stand for the same letters with diacritics.
	loose bool
	// known says that it is a word of the vocabulary, with its accents or none, or else a typo for one.
	known, typo bool
}

// Matcher looks each token up, once. Typed diacritics win: a word with them is
// only itself, and so is a bare word of the vocabulary among words that have them.
func (g *Grammar) Matcher(tokens []token.Token) *Matcher {
	accented := slices.ContainsFunc(tokens, func(t token.Token) bool { return t.Marks.Accented() })
	m := spare.Get().(*Matcher)
	m.Grammar, m.tokens = g, tokens
	m.met = append(m.met[:0], g.needless...)
	m.looked = append(m.looked[:0], make([]looked, len(tokens)+2)...)
	met := m.met
	for i := range m.looked {
		l := &m.looked[i]
		if l.id, l.kind = endID, token.Kind(endID); i < len(tokens) {
			g.look(l, &tokens[i], accented)
		}
		t := g.tableOf(l.id)
		l.blocks = t.blocks
		for _, n := range t.needs {
			met[n.block] |= n.choices
		}
	}
	return m
}

// spare are the Matchers that have been released.
var spare = sync.Pool{New: func() any {
	return &Matcher{search: search{frames: make([]frame, 0, 16), found: make([]finding, 0, 8), best: make([]finding, 0, 8)}}
}}

// Release lets another message have the Matcher's memory. It must not be used again; its facts can.
func (m *Matcher) Release() {
	m.Grammar, m.tokens, m.fits = nil, nil, nil
	spare.Put(m)
}

func (g *Grammar) look(l *looked, t *token.Token, accented bool) {
	l.id, l.kind, l.marks = int32(t.Kind), t.Kind, t.Marks
	if t.Kind == token.Digits {
		n, _ := strconv.Atoi(t.Key) // too long a number comes back as the largest
		l.number = int32(min(n, tooLarge))
	} else if id, typo := g.lookUp(t.Key); id != 0 {
		e := &g.vocabulary[id]
		l.id, l.loose, l.known, l.typo = id, t.Marks == 0 && (!accented || !e.bare), e.allMarks.Spell(t.Marks), typo
	} else if t.Kind == token.Word {
		l.id = unknownID
	}
}

// Knows says whether a token is a word of the vocabulary, or a typo for one.
func (m *Matcher) Knows(at int) bool { return m.looked[at].known }

// IsTypo says whether a token is read as a word that it is not.
func (m *Matcher) IsTypo(at int) bool { return m.looked[at].typo }

// Match finds the longest match of a rule at a position; of equals, the first
// written. It never ends inside a run of letters and digits such as "5kg".
// Without a match, end is at.
func (m *Matcher) Match(r Rule, at int) (end int, facts []Fact) { return m.MatchIf(r, at, nil) }

// MatchIf is Match among the matches that fit.
func (m *Matcher) MatchIf(r Rule, at int, fits func(end int, facts []Fact) bool) (end int, facts []Fact) {
	if some := m.allowed(r.choices, int32(at)); some != 0 && m.longest(r, some, int32(at), fits) {
		return int(m.end), m.factsOf(m.best)
	}
	return at, nil
}

// factsOf spells out what a match has found.
func (m *Matcher) factsOf(found []finding) []Fact {
	count := 0
	for _, f := range found {
		if n := &m.nodes[f.node]; n.kind == facts {
			count += int(n.to - n.from)
		} else {
			count++
		}
	}
	all := make([]Fact, 0, count)
	for _, f := range found {
		if n := &m.nodes[f.node]; n.kind == facts {
			all = append(all, m.facts[n.from:n.to]...)
		} else {
			all = append(all, Fact{m.yields[n.yield].capture, int(f.value), int(f.from), int(f.to)})
		}
	}
	return all
}

// InsideWord says whether a position is inside a run of letters and digits.
func (m *Matcher) InsideWord(at int) bool {
	return at > 0 && at < len(m.tokens) && m.tokens[at].Glued && m.tokens[at].Alphanumeric() && m.tokens[at-1].Alphanumeric()
}
