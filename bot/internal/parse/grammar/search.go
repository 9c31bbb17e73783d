package grammar

import (
	"math/bits"
	"sync"

	"tickler/bot/internal/parse/token"
)

const (
	// mostSteps bounds one match, so that a scan is linear in the message.
	mostSteps = 20_000
	// deepestLook is how far a look ahead may itself look ahead. A deeper one is
	// taken to hold.
	deepestLook = 2
)

// search is a match under way. It tries every way through the rule, and keeps the longest.
type search struct {
	Matcher
	frames []frame
	facts  []Fact
	value  int
	steps  int
	depth  int
	end    int
	best   []Fact
	// fits, if set, says which matches count.
	fits func(end int, facts []Fact) bool
	// trace is nil unless the rules that read the words are wanted.
	trace *trace
}

var searches = sync.Pool{New: func() any { return new(search) }}

// frame is a group that has been entered.
type frame struct {
	group        *node
	up           int // the frame around it
	start, value int
	round        int
	choice       *node // the one being tried; kept only for a trace
}

// Where a match ends up, in place of a frame.
const (
	wholeRule = -1
	lookAhead = -2
)

// run matches the chain from n, and then whatever follows in the frames from up.
// It reports that the search can stop.
func (s *search) run(n *node, at, up int) bool {
	if n == nil {
		return s.leave(at, up)
	}
	return n.allows(s.pair(at)) && s.take(n, at, up)
}

// take is run for a node that may start here.
func (s *search) take(n *node, at, up int) bool {
	if s.steps++; s.steps > mostSteps {
		return true
	}
	switch n.kind {
	case words:
		return s.isOneOf(n, at) && s.run(n.next, at+1, up) || n.least == 0 && s.run(n.next, at, up)
	case typos:
		return s.isTypoFor(n.words, at) && s.run(n.next, at+1, up)
	case digits:
		if n.width != 0 && len(s.tokens[at].Key) != int(n.width) {
			return false
		}
		return s.runWith(s.value+int(s.looked[at].number), nil, n.next, at+1, up)
	case test:
		length := n.test.Takes(s.tokens[at:])
		return length > 0 && s.run(n.next, at+length, up)
	case position:
		return s.isAt(n.sign, at) && s.run(n.next, at, up)
	case facts:
		return s.runWith(s.value, n.yield.facts, n.next, at, up)
	case ahead, notAhead:
		return (s.depth == deepestLook || s.sees(n.body.choices[0].start, at) == (n.kind == ahead)) && s.run(n.next, at, up)
	default:
		if n.least > 0 {
			return s.enter(n, at, up, 1)
		}
		return n.body.allows(s.pair(at)) && s.enter(n, at, up, 1) || s.run(n.next, at, up)
	}
}

// runWith is run with another value and more facts, both undone afterwards.
func (s *search) runWith(value int, more []Fact, n *node, at, up int) bool {
	before, count := s.value, len(s.facts)
	s.value, s.facts = value, append(s.facts, more...)
	stop := s.run(n, at, up)
	s.value, s.facts = before, s.facts[:count]
	return stop
}

func (s *search) isOneOf(n *node, at int) bool {
	got := &s.looked[at]
	if in := got.sets.in(n.among); !in || got.plain {
		return in
	}
	marks := s.tokens[at].Marks
	for _, w := range n.words {
		if w.id == int(got.id) && (w.marks == marks || !w.strict && (got.loose || w.marks == marks|token.Apostrophe)) {
			return true
		}
	}
	return false
}

// isAt tests one of the positions.
func (s *search) isAt(sign byte, at int) bool {
	switch sign {
	case '~':
		return at < len(s.tokens) && s.tokens[at].Glued
	case '$':
		return at == len(s.tokens)
	case '^':
		return at == 0
	default:
		return at == 0 || s.tokens[at-1].Kind == token.Sign
	}
}

func (s *search) sees(n *node, at int) bool {
	s.depth++
	seen := s.run(n, at, lookAhead)
	s.depth--
	return seen
}

func (s *search) enter(g *node, at, up, round int) (stop bool) {
	depth, here := len(s.frames), up
	if g.next != nil || g.most > 1 || g.yield != nil || s.trace != nil { // else there is nothing to come back for
		here = depth
		s.frames = append(s.frames, frame{group: g, up: up, start: at, value: s.value, round: round})
	}
	stop = s.choose(g.body, at, here)
	s.frames = s.frames[:depth]
	return stop
}

// choose tries the choices of a group, in the order in which they were written.
func (s *search) choose(g *body, at, up int) bool {
	first, second := s.pair(at)
	if len(g.choices) == 1 {
		return g.allows(first, second) && s.try(g.choices[0], at, up)
	}
	for from := 0; from < len(g.choices); from += 64 {
		for left := g.rows.allowed(from, first, second); left != 0; left &= left - 1 {
			i := from + bits.TrailingZeros64(left)
			if i >= len(g.choices) {
				break
			}
			if s.try(g.choices[i], at, up) {
				return true
			}
		}
	}
	return false
}

func (s *search) try(c choice, at, up int) bool {
	if s.trace != nil {
		s.frames[up].choice = c.start
	}
	return s.meets(c.needs) && s.take(c.start, at, up)
}

// leave goes on after the end of a chain.
func (s *search) leave(at, up int) bool {
	switch up {
	case lookAhead:
		return true
	case wholeRule:
		if at > s.end && !s.InsideWord(at) && (s.fits == nil || s.fits(at, s.facts)) {
			s.end, s.best = at, append(s.best[:0], s.facts...)
			s.trace.keep()
		}
		return false
	}
	f := s.frames[up]
	if s.trace == nil || f.group.body.name == "" || at == f.start {
		return s.close(f, at)
	}
	s.trace.push(Step{Rule: f.group.body.name, Where: f.choice.where.String(), From: f.start, To: at})
	defer s.trace.pop()
	return s.close(f, at)
}

// close checks and captures the value of a group that ends here, and goes on after it.
func (s *search) close(f frame, at int) bool {
	g := f.group
	y := g.yield
	if y == nil {
		return f.round < int(g.most) && at > f.start && s.enter(g, at, f.up, f.round+1) || s.run(g.next, at, f.up)
	}
	switch value := s.value - f.value + y.adds; {
	case y.high != 0 && (value < y.low || value > y.high):
		return false
	case y.capture != "":
		return s.runWith(f.value, []Fact{{Tag: y.capture, Value: value, From: f.start, To: at}}, g.next, at, f.up)
	default:
		return s.runWith(f.value+value, nil, g.next, at, f.up)
	}
}
