package grammar

import (
	"slices"
	"strconv"

	"tickler/bot/internal/parse/token"
)

// tooLarge is the value of a number that is longer than any time needs.
const tooLarge = 1_000_000

// Matcher matches a Grammar's rules against one message.
type Matcher struct {
	tokens []token.Token
	looked []looked
	// met has a bit for each needed set that holds one of the tokens.
	met []uint64
}

// looked is what the vocabulary says of a token.
type looked struct {
	sets   *memberships
	id     int32
	number int32
	// loose says that the token may stand for the same letters with diacritics.
	loose bool
	// plain says that neither it nor the vocabulary has it with any diacritic.
	plain bool
	// known says that it is a word of the vocabulary, with its accents or none.
	known bool
}

// Matcher looks each token up, once. Typed diacritics win: a word with them is
// only itself, and so is a bare word of the vocabulary among words that have them.
func (g *Grammar) Matcher(tokens []token.Token) *Matcher {
	accented := slices.ContainsFunc(tokens, func(t token.Token) bool { return t.Marks.Accented() })
	m := &Matcher{tokens: tokens, looked: make([]looked, len(tokens)+2)}
	m.looked[len(tokens)].id, m.looked[len(tokens)+1].id = int32(endID), int32(endID)
	for i := range tokens {
		t := &tokens[i]
		if m.looked[i].id = int32(t.Kind); t.Kind == token.Digits {
			n, _ := strconv.Atoi(t.Key) // too long a number comes back as the largest
			m.looked[i].number = int32(min(n, tooLarge))
		} else if e := g.lookUp(t.Key); e != nil {
			m.looked[i] = looked{id: int32(e.id), loose: t.Marks == 0 && (!accented || !e.bare), plain: t.Marks|e.allMarks == 0, known: e.spells(t)}
		}
	}
	met := make([]uint64, g.neededCount/64+1)
	for i := range m.looked {
		sets := g.table.of(int(m.looked[i].id))
		for j := range met {
			met[j] |= sets.from(g.needed + row(8*j))
		}
		m.looked[i].sets = sets
	}
	met[0] |= 1
	m.met = met
	return m
}

// Knows says whether a token is a word of the vocabulary, or a typo for one.
func (m *Matcher) Knows(at int) bool { return m.looked[at].known }

// Match finds the longest match of a rule at a position; of equals, the first
// written. It never ends inside a run of letters and digits such as "5kg".
// Without a match, end is at.
func (m *Matcher) Match(r Rule, at int) (end int, facts []Fact) { return m.MatchIf(r, at, nil) }

// MatchIf is Match among the matches that fit.
func (m *Matcher) MatchIf(r Rule, at int, fits func(end int, facts []Fact) bool) (end int, facts []Fact) {
	if r.node == nil || !r.node.allows(m.pair(at)) {
		return at, nil
	}
	s := searches.Get().(*search)
	s.Matcher, s.end, s.steps, s.best, s.fits = *m, at, 0, s.best[:0], fits
	s.take(r.node, at, wholeRule)
	if end = s.end; end > at {
		facts = slices.Clone(s.best)
	}
	searches.Put(s) // not deferred: a panic leaves it with this message's facts
	return end, facts
}

// InsideWord says whether a position is inside a run of letters and digits.
func (m *Matcher) InsideWord(at int) bool {
	return at > 0 && at < len(m.tokens) && m.tokens[at].Glued && m.tokens[at].Alphanumeric() && m.tokens[at-1].Alphanumeric()
}

// pair is the sets that hold each of the next two tokens.
func (m *Matcher) pair(at int) (first, second *memberships) {
	return m.looked[at].sets, m.looked[at+1].sets
}

// meets says that the message has a word that a choice needs.
func (m *Matcher) meets(needs need) bool { return m.met[needs/64]&(1<<(needs%64)) != 0 }
