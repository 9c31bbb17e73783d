package grammar

import "fmt"

// lengths are how many tokens a match can have.
type lengths uint8

const (
	noToken lengths = 1 << iota
	oneToken
	moreTokens
)

// then are the lengths of a sequence of two.
func (a lengths) then(b lengths) (both lengths) {
	if a&noToken != 0 {
		both |= b
	}
	if b&noToken != 0 {
		both |= a
	}
	if a > noToken && b > noToken {
		both |= moreTokens
	}
	return both
}

// shape is what is known of a node whatever the message.
type shape struct {
	// own are its lengths, and onwards those of the sequence from it to the end of its choice.
	own, onwards lengths
	// needed marks the one node of a choice that has its rarest words, if it cannot match without some.
	needed bool
}

// size is what is known of a node, a sequence or a group.
type size struct {
	lengths lengths
	// odds guess how likely a message is to have a word that it needs. They are 0 if it needs none.
	odds int32
}

// measurer finds the shapes of a grammar's nodes.
type measurer struct {
	*Grammar
	// counts say how often the rules have each word. A word that many have is taken for a common one.
	counts []int32
	// sizes are those of the groups, once they are known, and earlier those of the first pass.
	sizes, earlier []size
	started        []bool
	err            error
}

func (g *Grammar) measure() error {
	m := measurer{Grammar: g, counts: make([]int32, len(g.vocabulary)), sizes: make([]size, len(g.groups))}
	for _, w := range g.words {
		m.counts[w.id]++
	}
	g.shapes = make([]shape, len(g.nodes))
	blocks := len(g.choices)/blockSize + 1
	g.blank = table{blocks: make([]block, blocks), inGroup: make([]roles, len(g.groups))}
	for range 2 { // a rule may look ahead for itself, so what a look needs is known only the second time
		m.earlier, m.sizes, m.started = m.sizes, make([]size, len(g.groups)), make([]bool, len(g.groups))
		g.needless = make([]uint64, blocks)
		for id := range g.groups {
			if !m.started[id] {
				m.group(int32(id), place{})
			}
		}
	}
	return m.err
}

func (m *measurer) group(id int32, calledAt place) size {
	if m.started[id] {
		if m.sizes[id].lengths == 0 && m.err == nil {
			m.err = fmt.Errorf("%s: the rule contains itself", m.describe(calledAt))
		}
		return m.sizes[id]
	}
	m.started[id] = true
	all, allNeed := size{}, true
	for c := m.groups[id].from; c < m.groups[id].to; c++ {
		one, rarest := m.sequence(m.choices[c].start, m.choices[c].where)
		if m.shapes[rarest].needed = one.odds > 0; one.odds == 0 {
			m.needless[c/blockSize] |= 1 << (c % blockSize)
		}
		if one.lengths&noToken != 0 {
			m.blank.add(c, alone)
		}
		all, allNeed = size{all.lengths | one.lengths, all.odds + one.odds}, allNeed && one.odds > 0
	}
	if !allNeed {
		all.odds = 0
	}
	m.sizes[id] = all
	return all
}

// sequence measures the nodes from one on, and finds that with the rarest words.
func (m *measurer) sequence(id int32, where place) (all size, rarest int32) {
	if m.nodes[id].kind == end {
		m.shapes[id].onwards = noToken
		return size{lengths: noToken}, id
	}
	own := m.node(&m.nodes[id], where)
	all, rarest = m.sequence(id+1, where)
	if own.odds > 0 && (all.odds == 0 || own.odds < all.odds) {
		all.odds, rarest = own.odds, id
	}
	all.lengths = own.lengths.then(all.lengths)
	m.shapes[id] = shape{own: own.lengths, onwards: all.lengths}
	return all, rarest
}

func (m *measurer) node(n *node, where place) size {
	s := size{lengths: oneToken}
	switch {
	case n.kind == words:
		for _, w := range m.words[n.from:n.to] {
			s.odds += m.counts[w.id]
		}
	case n.kind == test && !m.tests[n.from].Single:
		s.lengths |= moreTokens
	case n.kind == call:
		if s = m.group(m.choices[n.from].group, where); n.repeats {
			s.lengths |= s.lengths.then(s.lengths)
		}
	case n.kind == ahead:
		s = size{noToken, m.earlier[m.choices[n.from].group].odds}
	case !n.kind.takesTokens() && !n.isEnd():
		s.lengths = noToken
	}
	if n.optional {
		return size{lengths: s.lengths | noToken}
	}
	return s
}

// isEnd says that it is a $. A prediction takes that for a token, of which any number follow a message.
func (n *node) isEnd() bool { return n.kind == position && n.detail == '$' }
