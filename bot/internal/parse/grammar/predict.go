package grammar

import "slices"

// Nearly all choices are ruled out untried: by the next two tokens, or because the message
// lacks a word that they need. For that, each word has a table of its roles in every choice.

// roles are those that a word can have in a match.
type roles uint8

const (
	alone  roles = 1 << iota // it is all of the match
	first                    // of several tokens
	second                   // of several tokens
	needed                   // it is one of those without which there is no match
)

// then are the roles in a sequence of two, given those in each and their lengths.
func then(a roles, ofA lengths, b roles, ofB lengths) roles {
	both := a&(first|second) | (a|b)&needed
	if a&alone != 0 && ofB&noToken != 0 {
		both |= alone
	}
	if a&alone != 0 && ofB > noToken {
		both |= first
	}
	if ofA&oneToken != 0 && b&(alone|first) != 0 {
		both |= second
	}
	if ofA&noToken != 0 {
		both |= b
	}
	return both
}

// blockSize is how many choices are tested at once. Those of a group are in one block.
const blockSize = 64

// block has the roles of a word in those choices, with a bit for each choice.
type block struct{ alone, first, second uint64 }

// bits are those of a group's choices in their block.
func (s stretch) bits() uint64 { return (1<<uint32(s.to-s.from) - 1) << (uint32(s.from) % blockSize) }

// need has the choices of a block that need a word.
type need struct {
	block   int
	choices uint64
}

// table has the roles of a word.
type table struct {
	blocks []block
	needs  []need
	// inGroup is kept only for a kind of token, whose words start from its table.
	inGroup []roles
}

func (t *table) add(choice int32, r roles) {
	b, bit := &t.blocks[choice/blockSize], choice%blockSize
	b.alone |= uint64(r&alone/alone) << bit
	b.first |= uint64(r&first/first) << bit
	b.second |= uint64(r&second/second) << bit
}

// users is a list of the choices that take a word or call a group: the number of its last use, from 1.
type users int32

type use struct {
	choice  int32
	earlier users
}

func (g *Grammar) noteUse(list *users, choice int32) {
	*list = users(store(&g.uses, use{choice, *list}).to)
}

// noteWords adds a choice to the users of all that one of its nodes can take.
func (g *Grammar) noteWords(n *node, choice int32) {
	note := func(id int32) { g.noteUse(&g.vocabulary[id].usedBy, choice) }
	switch {
	case n.kind == typos:
		note(unknownID)
		fallthrough
	case n.kind == words:
		for _, w := range g.words[n.from:n.to] {
			note(w.id)
		}
	case n.kind == digits:
		note(digitsID)
	case n.kind == test:
		for kind := range endID {
			note(kind)
		}
	case n.isEnd():
		note(endID)
	}
}

// tableOf makes a word's table when it first comes up, since most never do.
func (g *Grammar) tableOf(id int32) *table {
	if known := g.tables[id].Load(); known != nil {
		return known
	}
	start, isWord := &g.blank, id > endID
	if isWord {
		start = g.tableOf(int32(g.vocabulary[id].kind))
	}
	p := predictor{g, &table{blocks: slices.Clone(start.blocks), inGroup: slices.Clone(start.inGroup)}, id, make([]uint64, len(start.blocks))}
	if p.update(g.vocabulary[id].usedBy); isWord {
		p.inGroup = nil
	}
	for b, choices := range p.neededBy {
		if choices != 0 {
			p.needs = append(p.needs, need{b, choices})
		}
	}
	g.tables[id].Store(p.table)
	return p.table
}

// predictor fills the table of one word.
type predictor struct {
	*Grammar
	*table
	id int32
	// neededBy has a bit for each choice that needs it.
	neededBy []uint64
}

// update finds the word's roles in some choices, and in all that call their groups if those gain one.
func (p *predictor) update(list users) {
	for ; list != 0; list = p.uses[list-1].earlier {
		id := p.uses[list-1].choice
		c := p.choices[id]
		r := p.inSequence(c.start)
		if r&needed != 0 {
			p.neededBy[id/blockSize] |= 1 << (id % blockSize)
		}
		if p.add(id, r); r&^p.inGroup[c.group] != 0 {
			p.inGroup[c.group] |= r
			p.update(p.groups[c.group].usedBy)
		}
	}
}

func (p *predictor) inSequence(id int32) roles {
	if p.nodes[id].kind == end {
		return 0
	}
	r, s := p.inNode(&p.nodes[id]), p.shapes[id]
	if !s.needed {
		r &^= needed
	}
	return then(r, s.own, p.inSequence(id+1), p.shapes[id+1].onwards)
}

func (p *predictor) inNode(n *node) (r roles) {
	takes := false
	switch n.kind {
	case call:
		if r = p.inGroup[p.choices[n.from].group]; n.repeats {
			r |= then(r, oneToken, r, oneToken)
		}
		return r
	case ahead:
		return p.inGroup[p.choices[n.from].group] & needed
	case words, typos:
		takes = n.kind == typos && p.id == unknownID || slices.ContainsFunc(p.words[n.from:n.to], func(w word) bool { return w.id == p.id })
	case digits:
		takes = p.id == digitsID
	case position:
		takes = n.isEnd() && p.id == endID
	case test:
		if takes = n.admits(p.vocabulary[p.id].kind); !p.tests[n.from].Single {
			if r = second; takes {
				r |= first
			}
		}
	}
	if takes {
		r |= alone | needed
	}
	return r
}
