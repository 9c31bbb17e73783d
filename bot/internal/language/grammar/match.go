package grammar

import (
	"slices"
	"strconv"

	"tickler/bot/internal/language/token"
)

const (
	// mostSteps bounds one match, so that a scan is linear in the message.
	mostSteps = 20_000
	// deepestLook is how far a look ahead may itself look ahead. A deeper one is
	// taken to hold.
	deepestLook = 2
	// tooLarge is the value of a number that is longer than any time needs.
	tooLarge = 1_000_000
)

// Matcher matches a Grammar's rules against one message.
type Matcher struct {
	tokens []token.Token
	looked []looked

	// The match under way. It tries every way through the rule, and keeps the longest.
	frames []frame
	facts  []Fact
	value  int
	steps  int
	depth  int
	end    int
	best   []Fact
}

// looked is what the vocabulary says of a token.
type looked struct {
	id     int
	number int32
	// loose says that the token may stand for the same letters with diacritics.
	loose bool
}

// frame is a group that has been entered.
type frame struct {
	group        *node
	up           int // the frame around it
	start, value int
	round        int
}

// Where a match ends up, in place of a frame.
const (
	wholeRule = -1
	lookAhead = -2
)

// Matcher looks each token up, once. Typed diacritics win: a word with them is
// only itself, and so is a bare word of the vocabulary among words that have them.
func (g *Grammar) Matcher(tokens []token.Token) *Matcher {
	accented := slices.ContainsFunc(tokens, func(t token.Token) bool { return t.Marks.Accented() })
	m := &Matcher{tokens: tokens, looked: make([]looked, len(tokens)+2)}
	m.looked[len(tokens)].id, m.looked[len(tokens)+1].id = endID, endID
	for i, t := range tokens {
		if t.Kind == token.Digits {
			n, _ := strconv.Atoi(t.Key) // too long a number comes back as the largest
			m.looked[i] = looked{id: digitsID, number: int32(min(n, tooLarge))}
		} else if e := g.lookUp(t.Key); e != nil {
			m.looked[i] = looked{id: e.id, loose: t.Marks == 0 && (!accented || !e.bare)}
		}
	}
	return m
}

// Knows says whether a token is a word of the vocabulary.
func (m *Matcher) Knows(at int) bool { return m.looked[at].id >= firstWordID }

// Match finds the longest match of a rule at a position; of equals, the first
// written. It never ends inside a run of letters and digits such as "5kg".
// Without a match, end is at.
func (m *Matcher) Match(r Rule, at int) (end int, facts []Fact) {
	if r.node == nil || !m.mayStart(r.node, at) {
		return at, nil
	}
	if m.frames == nil {
		m.frames, m.facts, m.best = make([]frame, 0, 12), make([]Fact, 0, 8), make([]Fact, 0, 8)
	}
	m.end, m.steps, m.best = at, 0, m.best[:0]
	m.run(r.node, at, wholeRule)
	if m.end == at {
		return at, nil
	}
	return m.end, slices.Clone(m.best)
}

// InsideWord says whether a position is inside a run of letters and digits.
func (m *Matcher) InsideWord(at int) bool {
	return at > 0 && at < len(m.tokens) && m.tokens[at].Glued && m.tokens[at].Alphanumeric() && m.tokens[at-1].Alphanumeric()
}

func (m *Matcher) mayStart(n *node, at int) bool {
	return n.allows(m.looked[at].id, m.looked[at+1].id)
}

// run matches the chain from n, and then whatever follows in the frames from up.
// It reports that the search can stop.
func (m *Matcher) run(n *node, at, up int) bool {
	if n == nil {
		return m.leave(at, up)
	}
	return m.mayStart(n, at) && m.take(n, at, up)
}

// take is run for a node that may start here.
func (m *Matcher) take(n *node, at, up int) bool {
	if m.steps++; m.steps > mostSteps {
		return true
	}
	switch n.kind {
	case words:
		return m.isOneOf(n.words, at) && m.run(n.next, at+1, up) || n.least == 0 && m.run(n.next, at, up)
	case digits:
		if n.width != 0 && len(m.tokens[at].Key) != n.width {
			return false
		}
		return m.runWith(m.value+int(m.looked[at].number), nil, n.next, at+1, up)
	case test:
		length := n.test(m.tokens[at:])
		return length > 0 && m.run(n.next, at+length, up)
	case position:
		return n.holds(m.tokens, at) && m.run(n.next, at, up)
	case facts:
		return m.runWith(m.value, n.facts, n.next, at, up)
	case ahead, notAhead:
		return (m.depth == deepestLook || m.sees(n.choices[0], at) == (n.kind == ahead)) && m.run(n.next, at, up)
	default:
		return m.enter(n, at, up, 1) || n.least == 0 && m.run(n.next, at, up)
	}
}

// runWith is run with another value and more facts, both undone afterwards.
func (m *Matcher) runWith(value int, more []Fact, n *node, at, up int) bool {
	before, count := m.value, len(m.facts)
	m.value, m.facts = value, append(m.facts, more...)
	stop := m.run(n, at, up)
	m.value, m.facts = before, m.facts[:count]
	return stop
}

func (m *Matcher) isOneOf(words []word, at int) bool {
	got := m.looked[at]
	for _, w := range words {
		if w.id == got.id && (w.marks == m.tokens[at].Marks || got.loose && !w.strict) {
			return true
		}
	}
	return false
}

func (m *Matcher) sees(n *node, at int) bool {
	m.depth++
	seen := m.run(n, at, lookAhead)
	m.depth--
	return seen
}

func (m *Matcher) enter(g *node, at, up, round int) (stop bool) {
	depth, here := len(m.frames), up
	if g.next != nil || g.most > 1 || !g.yieldsNothing() { // else there is nothing to come back for
		here = depth
		m.frames = append(m.frames, frame{group: g, up: up, start: at, value: m.value, round: round})
	}
	if g.index != nil {
		for i := range g.index.row(m.looked[at].id).all {
			if stop = m.mayStart(g.choices[i], at) && m.take(g.choices[i], at, here); stop {
				break
			}
		}
	} else {
		for _, choice := range g.choices {
			if stop = m.mayStart(choice, at) && m.take(choice, at, here); stop {
				break
			}
		}
	}
	m.frames = m.frames[:depth]
	return stop
}

// leave goes on after the end of a chain.
func (m *Matcher) leave(at, up int) bool {
	switch up {
	case lookAhead:
		return true
	case wholeRule:
		if at > m.end && !m.InsideWord(at) {
			m.end, m.best = at, append(m.best[:0], m.facts...)
		}
		return false
	}
	f := m.frames[up]
	g := f.group
	value := m.value - f.value + g.adds
	switch {
	case g.high != 0 && (value < g.low || value > g.high):
		return false
	case g.capture != "":
		return m.runWith(f.value, []Fact{{Tag: g.capture, Value: value, From: f.start, To: at}}, g.next, at, f.up)
	case f.round < g.most && at > f.start && m.enter(g, at, f.up, f.round+1):
		return true
	}
	return m.runWith(f.value+value, nil, g.next, at, f.up)
}
