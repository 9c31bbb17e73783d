package grammar

import (
	"fmt"
	"math/bits"
)

// opening is the first two tokens that a chain can have. With it, nearly all
// choices are ruled out untried.
type opening struct {
	// empty says that it can take no token at all.
	empty bool
	// alone are the ids that can be all of it. In a longer match, first and second
	// are those that can stand in these places.
	alone, first, second set
}

func (o *opening) allows(first, second int) bool {
	return o.empty || o.alone.has(first) || o.first.has(first) && o.second.has(second)
}

// or is the opening of a choice between two.
func (o opening) or(other opening) opening {
	return opening{o.empty || other.empty, union(o.alone, other.alone), union(o.first, other.first), union(o.second, other.second)}
}

// then is the opening of a sequence of two.
func (o opening) then(rest opening) opening {
	joined := opening{first: o.first, second: o.second}
	if starts := union(rest.alone, rest.first); o.alone != nil && starts != nil {
		joined.first, joined.second = union(o.first, o.alone), union(o.second, starts)
	}
	if rest.empty {
		joined.alone = o.alone
	}
	if o.empty {
		return joined.or(rest)
	}
	return joined
}

// set is a set of small numbers. It is never changed once it is shared.
type set []uint64

func (s set) has(n int) bool { return n/64 < len(s) && s[n/64]&(1<<(n%64)) != 0 }

func (s *set) add(n int) {
	for len(*s) <= n/64 {
		*s = append(*s, 0)
	}
	(*s)[n/64] |= 1 << (n % 64)
}

func (s set) all(yield func(int) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(i*64 + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}

// union shares its result with an argument where it can.
func union(a, b set) set {
	if len(a) < len(b) {
		a, b = b, a
	}
	for i := range b {
		if b[i]&^a[i] != 0 {
			both := append(set(nil), a...)
			for j := range b {
				both[j] |= b[j]
			}
			return both
		}
	}
	return a
}

// index holds, for each id, the choices of a group that can start with it.
type index struct {
	width int // of a row, in words
	rows  set
}

func (x *index) row(id int) set { return x.rows[id*x.width : (id+1)*x.width] }

// predictor finds the openings of a grammar's nodes.
type predictor struct {
	everything  set
	doing, done map[*node]bool
	// groups are keyed by their first choice, which all calls of a rule share.
	groups map[*node]predicted
}

type predicted struct {
	opening
	index *index
}

func (g *Grammar) predict(nodes []*node) error {
	p := predictor{doing: map[*node]bool{}, done: map[*node]bool{}, groups: map[*node]predicted{}}
	for id := range firstWordID + len(g.words) {
		if id != endID {
			p.everything.add(id)
		}
	}
	for _, n := range nodes {
		if err := p.chain(n); err != nil {
			return err
		}
	}
	return nil
}

func (p *predictor) chain(n *node) error {
	if p.done[n] {
		return nil
	}
	if p.doing[n] {
		return fmt.Errorf("%s: the rule contains itself", n.where)
	}
	p.doing[n] = true
	switch n.kind {
	case words:
		for _, w := range n.words {
			n.alone.add(w.id)
		}
		n.empty = n.least == 0
	case digits:
		n.alone.add(digitsID)
	case test:
		n.opening = opening{alone: p.everything, first: p.everything, second: p.everything}
	case group:
		all, err := p.choices(n.choices)
		if err != nil {
			return err
		}
		if n.opening, n.index = all.opening, all.index; n.most > 1 {
			n.opening = n.or(n.then(n.opening))
		}
		n.empty = n.empty || n.least == 0
	default:
		n.empty = true
	}
	if n.next != nil {
		if err := p.chain(n.next); err != nil {
			return err
		}
		n.opening = n.then(n.next.opening)
	}
	p.done[n] = true
	return nil
}

func (p *predictor) choices(choices []*node) (predicted, error) {
	const fewestIndexed = 8
	all, known := p.groups[choices[0]]
	if known {
		return all, nil
	}
	if len(choices) >= fewestIndexed {
		width := (len(choices) + 63) / 64
		all.index = &index{width, make(set, width*64*len(p.everything))}
	}
	for i, choice := range choices {
		if err := p.chain(choice); err != nil {
			return all, err
		}
		all.opening = all.or(choice.opening)
		if starts := union(choice.alone, choice.first); all.index != nil {
			if choice.empty {
				starts = union(p.everything, set{1 << endID})
			}
			for id := range starts.all {
				all.index.row(id)[i/64] |= 1 << (i % 64)
			}
		}
	}
	p.groups[choices[0]] = all
	return all, nil
}
