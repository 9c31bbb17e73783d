package grammar

import (
	"math/bits"

	"tickler/bot/internal/parse/token"
)

const (
	// mostSteps bounds one match, so that a scan is linear in the message.
	mostSteps = 20_000
	// mostRepeats bounds * and +.
	mostRepeats = 32
	// deepestLook is how far a look ahead may itself look ahead. A deeper one is
	// taken to hold, unless it looks for a word that the message lacks.
	deepestLook = 2
)

// search is a match under way. It tries every way through the rule, and keeps the longest.
type search struct {
	frames []frame
	// found is what the way that is being tried has found, and best what the longest has.
	found, best  []finding
	start, end   int32
	steps, depth int
	// fits, if set, says which matches count.
	fits func(end int, facts []Fact) bool
	// tracing says that each choice which is passed through is a finding too.
	tracing bool
}

// way is how far one way through a rule has come. It is a value, so going back undoes nothing.
type way struct {
	at    int32
	frame int32 // of the group that it is in
	value int32
	found int32 // how many findings are its own
}

// Where a way ends up, in place of a frame.
const (
	wholeRule = -1
	lookAhead = -2
)

// frame is a call that has been entered.
type frame struct {
	node, round int32
	// before is the way that entered it.
	before way
}

// finding is a node of facts that was passed, or one that captured a value from some tokens.
type finding struct{ node, value, from, to int32 }

// longest searches some choices of a rule, and reports whether any matches.
func (m *Matcher) longest(r Rule, some uint64, at int32, fits func(int, []Fact) bool) bool {
	m.start, m.end, m.steps, m.fits = at, at, 0, fits
	m.try(r.choices, some, way{at: at, frame: wholeRule})
	return m.end > at
}

// allowed has a bit for each of a group's choices that may start here, at its place in their block.
func (m *Matcher) allowed(choices stretch, at int32) uint64 {
	b := uint32(choices.from) / blockSize
	next := &m.looked[at].blocks[b]
	return (next.alone | next.first&m.looked[at+1].blocks[b].second) & m.met[b] & choices.bits()
}

// try runs some choices of a group, in the order in which they were written.
// Like run, it reports that the search can stop.
func (m *Matcher) try(choices stretch, some uint64, w way) (stop bool) {
	for depth := len(m.frames); some != 0 && !stop; some &= some - 1 {
		stop = m.run(m.startOf(choices, some), w)
		m.frames = m.frames[:depth]
	}
	return stop
}

// startOf is the first node of the first of some choices.
func (m *Matcher) startOf(choices stretch, some uint64) int32 {
	return m.choices[int(choices.from)&^(blockSize-1)+bits.TrailingZeros64(some)].start
}

// run matches the nodes from one on, and then whatever follows the calls that the way is in.
// It calls itself only where the way forks.
func (m *Matcher) run(id int32, w way) bool {
	if m.steps++; m.steps > mostSteps {
		return true
	}
	for ; ; id++ {
		switch n := &m.nodes[id]; n.kind {
		case call:
			some := m.allowed(n.stretch, w.at)
			if !n.optional && some&(some-1) == 0 {
				if some == 0 {
					return false
				}
				id, w = m.startOf(n.stretch, some)-1, m.enter(id, 1, w)
			} else if stop := some != 0 && m.try(n.stretch, some, m.enter(id, 1, w)); stop || !n.optional {
				return stop
			}
		case ahead, notAhead:
			if !m.holds(n, w) {
				return false
			}
		case position:
			if !m.isAt(n.detail, int(w.at)) {
				return false
			}
		case facts:
			w = m.find(w, finding{node: id})
		case end:
			if m.tracing && w.frame != lookAhead {
				w = m.trace(id, w)
			}
			if w.frame < 0 {
				return m.finish(w)
			}
			f := m.frames[w.frame]
			id, w.frame = f.node, f.before.frame
			if n = &m.nodes[id]; n.yield != 0 {
				var ok bool
				if w, ok = m.yield(id, f.before, w); !ok {
					return false
				}
			} else if n.repeats && f.round < mostRepeats && w.at > f.before.at {
				if some := m.allowed(n.stretch, w.at); some != 0 && m.try(n.stretch, some, m.enter(id, f.round+1, w)) {
					return true
				}
			}
		default:
			next, ok := m.take(n, w)
			if ok && n.yield != 0 {
				next, ok = m.yield(id, w, next)
			}
			switch {
			case n.optional:
				if ok && m.run(id+1, next) {
					return true
				}
			case ok:
				w = next
			default:
				return false
			}
		}
	}
}

// enter notes where to come back to from a call, unless nothing is left to do there.
func (m *Matcher) enter(id, round int32, w way) way {
	if n := &m.nodes[id]; n.yield != 0 || n.repeats || m.nodes[id+1].kind != end || m.tracing {
		m.frames = append(m.frames, frame{id, round, w})
		w.frame = int32(len(m.frames) - 1)
	}
	return w
}

// holds tests a look ahead.
func (m *Matcher) holds(n *node, w way) bool {
	if m.depth == deepestLook {
		return n.kind == notAhead || m.met[n.from/blockSize]&n.bits() != 0
	}
	w.frame = lookAhead
	m.depth++
	seen := m.try(n.stretch, m.allowed(n.stretch, w.at), w)
	m.depth--
	return seen == (n.kind == ahead)
}

// take moves past the tokens of a node that has some.
func (m *Matcher) take(n *node, w way) (_ way, ok bool) {
	got := &m.looked[w.at]
	switch n.kind {
	case words:
		ok = got.isOneOf(m.words[n.from:n.to])
	case typos:
		ok = m.isTypoFor(m.words[n.from:n.to], w.at)
	case digits:
		ok = got.id == digitsID && (n.detail == 0 || len(m.tokens[w.at].Key) == int(n.detail))
		w.value += got.number
	default:
		if ok = n.admits(got.kind); ok && m.tests[n.from].Takes != nil {
			length := int32(m.tests[n.from].Takes(m.tokens[w.at:]))
			w.at += length
			return w, length > 0
		}
	}
	w.at++
	return w, ok
}

func (l *looked) isOneOf(words []word) bool {
	for _, w := range words {
		if w.id == l.id && (w.marks == l.marks || !w.strict && (l.loose || w.marks == l.marks|token.Apostrophe)) {
			return true
		}
	}
	return false
}

// admits says that a test can start with a token of this kind.
func (n *node) admits(kind token.Kind) bool { return n.detail>>kind&1 != 0 }

// isAt tests one of the positions.
func (m *Matcher) isAt(sign byte, at int) bool {
	switch sign {
	case '~':
		return at < len(m.tokens) && m.tokens[at].Glued
	case '$':
		return at == len(m.tokens)
	case '^':
		return at == 0
	default:
		return at == 0 || m.tokens[at-1].Kind == token.Sign
	}
}

// yield checks and captures the value of a node, given the way before it and after.
func (m *Matcher) yield(id int32, before, w way) (way, bool) {
	y := &m.yields[m.nodes[id].yield]
	w.value += y.adds
	value := w.value - before.value
	if y.high != 0 && (value < y.low || value > y.high) {
		return w, false
	}
	if y.capture != "" {
		w.value = before.value
		w = m.find(w, finding{id, value, before.at, w.at})
	}
	return w, true
}

func (m *Matcher) find(w way, f finding) way {
	m.found = m.found[:w.found]
	m.found = append(m.found, f)
	w.found++
	return w
}

// finish keeps a way through the whole rule, if it is the best so far. One way is enough for a look ahead.
func (m *Matcher) finish(w way) (stop bool) {
	if w.frame == lookAhead {
		return true
	}
	found := m.found[:w.found]
	if w.at > m.end && !m.InsideWord(int(w.at)) && (m.fits == nil || m.fits(int(w.at), m.factsOf(found))) {
		m.end, m.best = w.at, append(m.best[:0], found...)
	}
	return false
}
