package grammar

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"

	"tickler/bot/internal/parse/token"
)

// opening is the first two tokens that a chain can have. With it, nearly all
// choices are ruled out untried.
type opening struct {
	// alone are the tokens that can be all of it. In a longer match, first and second
	// are those that can stand in these places.
	alone, first, second set
	// empty says that it can take no token at all.
	empty bool
}

func (o *opening) allows(first, second *memberships) bool {
	return o.empty || first.in(o.alone) || first.in(o.first) && second.in(o.second)
}

// rows are the openings of a group's choices, if it has several, side by side.
// A choice that can be empty has all tokens as alone.
type rows struct{ alone, first, second row }

// allowed has a bit for each of the 64 choices from the nth on.
func (r rows) allowed(nth int, first, second *memberships) uint64 {
	skip := row(nth / 8)
	return first.from(r.alone+skip) | first.from(r.first+skip)&second.from(r.second+skip)
}

// needs are words of which a chain cannot match without one. They rule out the choices
// that an opening cannot, because those start with any word or with a common one.
type needs struct {
	// words is none if the chain needs no word in particular.
	words set
	// weight guesses how likely a message is to have one of them.
	weight int32
}

func (n needs) orRarer(other needs) needs {
	if n.words == none || other.words != none && other.weight <= n.weight {
		return other
	}
	return n
}

// need is the place of such words in the row of all that some choice needs. The first stands for no need.
type need uint32

// prediction is what can be known of a chain before it is tried.
type prediction struct {
	opening
	needs needs
}

// predictor finds the predictions of a grammar's nodes.
type predictor struct {
	*sets
	// ofKind has the tokens of each kind; everything has them all, and anything also the end of the message.
	ofKind               [endID]set
	everything, anything set
	// uses counts the rules that have each word. A word that many have is taken for a common one.
	uses   []int32
	bodies []*body
	// needed are the sets that some choice needs, and places say where each stands among them.
	needed []set
	places map[set]need
}

// progress is how far a predictor has come with a node or a body.
type progress uint8

const (
	untouched progress = iota
	underWay
	predicted
)

func (g *Grammar) predict(nodes []*node) error {
	ids := firstWordID + len(g.words)
	p := predictor{sets: newSets(ids), uses: make([]int32, ids), needed: []set{none}, places: map[set]need{none: 0}}
	var members [endID][]int
	for key, e := range g.words {
		kind := token.Sign
		if strings.ContainsFunc(key, unicode.IsLetter) {
			kind = token.Word
		}
		members[kind] = append(members[kind], e.id)
	}
	for kind, known := range members {
		p.ofKind[kind] = p.of(append(known, kind)...)
	}
	p.everything = p.union(p.ofKind[:]...)
	p.anything = p.union(p.everything, p.of(endID))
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
	for _, b := range p.bodies {
		for i := range b.choices {
			b.choices[i].needs = p.needOf(b.choices[i].start)
		}
	}
	g.needed, g.neededCount = p.row(p.needed), len(p.needed)
	p.byHash = nil
	g.table = table{p.sets, make([]atomic.Pointer[memberships], ids)}
	return nil
}

// chain predicts a node together with those that follow it.
func (p *predictor) chain(n *node) error {
	if n.progress == predicted {
		return nil
	}
	switch n.kind {
	case words:
		n.alone = p.ofWords(n.words)
		n.among, n.needs.words = n.alone, n.alone
		for _, w := range n.words {
			n.needs.weight += p.uses[w.id]
		}
	case typos:
		n.alone = p.union(p.of(unknownID), p.ofWords(n.words))
	case digits:
		n.alone = p.of(digitsID)
	case test:
		for _, kind := range n.test.Kinds {
			n.alone = p.union(n.alone, p.ofKind[kind])
		}
		if n.alone = cmp.Or(n.alone, p.everything); !n.test.Single {
			n.first, n.second = n.alone, p.everything
		}
	case group:
		if err := p.choices(n); err != nil {
			return err
		}
		if n.prediction = n.body.prediction; n.most > 1 {
			n.opening = p.or(n.opening, p.then(n.opening, n.opening))
		}
	default:
		n.empty = true
	}
	if n.least == 0 {
		n.empty, n.needs = true, needs{}
	}
	if n.next != nil {
		if err := p.chain(n.next); err != nil {
			return err
		}
		n.opening = p.then(n.opening, n.next.opening)
		n.needs = n.needs.orRarer(n.next.needs)
	}
	n.progress = predicted
	return nil
}

// choices predicts a group by itself.
func (p *predictor) choices(n *node) error {
	b := n.body
	switch b.progress {
	case predicted:
		return nil
	case underWay:
		return fmt.Errorf("%s: the rule contains itself", n.where)
	default:
		b.progress = underWay
	}
	var alone, first, second, needed []set
	for _, one := range b.choices {
		c := one.start
		if err := p.chain(c); err != nil {
			return err
		}
		alone, first, second, needed = append(alone, c.alone), append(first, c.first), append(second, c.second), append(needed, c.needs.words)
		b.empty, b.needs.weight = b.empty || c.empty, b.needs.weight+c.needs.weight
	}
	b.alone, b.first, b.second = p.union(alone...), p.union(first...), p.union(second...)
	if !slices.Contains(needed, none) {
		b.needs.words = p.union(needed...)
	}
	p.bodies = append(p.bodies, b)
	if b.progress = predicted; len(b.choices) == 1 {
		return nil
	}
	for i, c := range b.choices {
		if c.start.empty {
			alone[i] = p.anything
		}
	}
	b.rows = rows{p.row(alone), p.row(first), p.row(second)}
	return nil
}

// needOf also counts what a choice looks ahead for. Those rules may contain it, so all must be predicted first.
func (p *predictor) needOf(start *node) need {
	rarest := start.needs
	if !start.empty && rarest.words == p.union(start.alone, start.first) {
		rarest = needs{} // its opening tests the same
	}
	for n := start; n != nil; n = n.next {
		if n.kind == ahead {
			rarest = rarest.orRarer(n.body.choices[0].start.needs)
		}
	}
	words := rarest.words
	if _, listed := p.places[words]; !listed {
		p.places[words], p.needed = need(len(p.needed)), append(p.needed, words)
	}
	return p.places[words]
}

func (p *predictor) ofWords(words []word) set {
	ids := make([]int, 0, 32)
	for _, w := range words {
		ids = append(ids, w.id)
	}
	return p.of(ids...)
}

// or is the opening of a choice between two.
func (p *predictor) or(a, b opening) opening {
	return opening{p.union(a.alone, b.alone), p.union(a.first, b.first), p.union(a.second, b.second), a.empty || b.empty}
}

// then is the opening of a sequence of two.
func (p *predictor) then(start, rest opening) opening {
	joined := opening{first: start.first, second: start.second}
	if start.alone != none && (rest.alone != none || rest.first != none) {
		joined.first, joined.second = p.union(start.first, start.alone), p.union(start.second, rest.alone, rest.first)
	}
	if rest.empty {
		joined.alone = start.alone
	}
	if start.empty {
		return p.or(joined, rest)
	}
	return joined
}
