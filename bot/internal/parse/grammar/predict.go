package grammar

import (
	"fmt"
	"slices"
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

func (s set) has(n int) bool { return n>>6 < len(s) && s[n>>6]&(1<<(n&63)) != 0 }

func (s *set) add(n int) {
	for len(*s) <= n/64 {
		*s = append(*s, 0)
	}
	(*s)[n/64] |= 1 << (n % 64)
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

// index is the openings of up to 64 choices, turned round: for each id, a bit for
// each choice that allows it.
type index []struct{ alone, first, second uint64 }

func newIndex(choices []*node, ids int) index {
	x := make(index, ids)
	for i, choice := range choices {
		for id := range x {
			if choice.empty || choice.alone.has(id) {
				x[id].alone |= 1 << i
			}
			if choice.first.has(id) {
				x[id].first |= 1 << i
			}
			if choice.second.has(id) {
				x[id].second |= 1 << i
			}
		}
	}
	return x
}

func (x index) allowed(first, second int) uint64 {
	return x[first].alone | x[first].first&x[second].second
}

// predictor finds the openings of a grammar's nodes.
type predictor struct {
	ids         int
	everything  set
	uses        []int // of each word, by the rules
	doing, done map[*node]bool
	// groups are keyed by their first choice, which all calls of a rule share.
	groups map[*node]predicted
}

type predicted struct {
	opening
	needs   needs
	indexes []index
}

func (g *Grammar) predict(nodes []*node) error {
	p := predictor{ids: firstWordID + len(g.words), doing: map[*node]bool{}, done: map[*node]bool{}, groups: map[*node]predicted{}}
	for id := range p.ids {
		if id != endID {
			p.everything.add(id)
		}
	}
	p.uses = make([]int, p.ids)
	for _, n := range nodes {
		for _, w := range n.words {
			p.uses[w.id]++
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
		n.empty, n.needs = n.least == 0, needsOf(n, p.uses)
	case typos:
		n.alone.add(unknownID)
		for _, w := range n.words {
			n.alone.add(w.id)
		}
	case digits:
		n.alone.add(digitsID)
	case test:
		if n.alone = p.everything; !n.test.Single {
			n.first, n.second = p.everything, p.everything
		}
	case group:
		all, err := p.choices(n.choices)
		if err != nil {
			return err
		}
		if n.opening, n.own, n.indexes = all.opening, all.opening, all.indexes; n.most > 1 {
			n.opening = n.or(n.then(n.opening))
		}
		n.empty, n.needs = n.empty || n.least == 0, all.needs
	default:
		n.empty = true
	}
	if n.least == 0 {
		n.needs = needs{}
	}
	if n.next != nil {
		if err := p.chain(n.next); err != nil {
			return err
		}
		n.opening, n.needs = n.then(n.next.opening), n.needs.then(n.next.needs)
	}
	p.done[n] = true
	return nil
}

func (p *predictor) choices(choices []*node) (predicted, error) {
	const fewestIndexed = 5
	all, known := p.groups[choices[0]]
	if known {
		return all, nil
	}
	for i, choice := range choices {
		if err := p.chain(choice); err != nil {
			return all, err
		}
		if all.needs = all.needs.or(choice.needs); i == 0 {
			all.needs = choice.needs
		}
		all.opening = all.or(choice.opening)
	}
	if len(choices) >= fewestIndexed {
		for some := range slices.Chunk(choices, 64) {
			all.indexes = append(all.indexes, newIndex(some, p.ids))
		}
	}
	p.groups[choices[0]] = all
	return all, nil
}
