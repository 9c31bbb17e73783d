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
	// memberships are the grammar's, by id.
	memberships []memberships
}

// looked is what the vocabulary says of a token.
type looked struct {
	id     int32
	number int32
	// loose says that the token may stand for the same letters with diacritics.
	loose bool
}

// Matcher looks each token up, once. Typed diacritics win: a word with them is
// only itself, and so is a bare word of the vocabulary among words that have them.
func (g *Grammar) Matcher(tokens []token.Token) *Matcher {
	accented := slices.ContainsFunc(tokens, func(t token.Token) bool { return t.Marks.Accented() })
	m := &Matcher{memberships: g.memberships, tokens: tokens, looked: make([]looked, len(tokens)+2)}
	m.looked[len(tokens)].id, m.looked[len(tokens)+1].id = int32(endID), int32(endID)
	for i := range tokens {
		t := &tokens[i]
		if m.looked[i].id = int32(t.Kind); t.Kind == token.Digits {
			n, _ := strconv.Atoi(t.Key) // too long a number comes back as the largest
			m.looked[i].number = int32(min(n, tooLarge))
		} else if e := g.lookUp(t.Key); e != nil {
			m.looked[i] = looked{id: int32(e.id), loose: t.Marks == 0 && (!accented || !e.bare)}
		}
	}
	return m
}

// Knows says whether a token is a word of the vocabulary.
func (m *Matcher) Knows(at int) bool { return int(m.looked[at].id) >= firstWordID }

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
	defer searches.Put(s)
	s.Matcher, s.end, s.steps, s.best, s.fits = *m, at, 0, s.best[:0], fits
	if s.take(r.node, at, wholeRule); s.end == at {
		return at, nil
	}
	return s.end, slices.Clone(s.best)
}

// InsideWord says whether a position is inside a run of letters and digits.
func (m *Matcher) InsideWord(at int) bool {
	return at > 0 && at < len(m.tokens) && m.tokens[at].Glued && m.tokens[at].Alphanumeric() && m.tokens[at-1].Alphanumeric()
}

func (m *Matcher) setsOf(at int) memberships { return m.memberships[m.looked[at].id] }

// pair is the sets that hold each of the next two tokens.
func (m *Matcher) pair(at int) (first, second memberships) {
	return m.setsOf(at), m.setsOf(at + 1)
}

// has reports whether the message, from a position on, may have one of the words. A long one is taken to.
func (m *Matcher) has(words set, at int) bool {
	const longest = 48
	if words == none || len(m.tokens)-at > longest {
		return true
	}
	for i := at; i < len(m.tokens); i++ {
		if m.setsOf(i).in(words) {
			return true
		}
	}
	return false
}
