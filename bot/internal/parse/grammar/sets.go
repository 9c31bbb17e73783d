package grammar

import (
	"encoding/binary"
	"slices"
	"sync/atomic"
)

// set is the number of a set of token ids. Many nodes share each, so a node stays small.
type set uint32

// none is the empty set.
const none set = 0

// sets numbers the sets of one grammar.
type sets struct {
	// members has a bit for each id.
	members [][]uint64
	// byHash lets equal sets share a number.
	byHash  map[uint64]set
	scratch []uint64
	// rows are lists of sets, one after the other. A token is tested against 64 of a row at once.
	rows []set
}

func newSets(ids int) *sets {
	s := &sets{byHash: map[uint64]set{}, scratch: make([]uint64, ids/64+1)}
	s.of()
	return s
}

func (s *sets) of(ids ...int) set {
	clear(s.scratch)
	for _, id := range ids {
		s.scratch[id/64] |= 1 << (id % 64)
	}
	return s.number()
}

func (s *sets) union(all ...set) set {
	last := slices.Max(all)
	if !slices.ContainsFunc(all, func(one set) bool { return one != none && one != last }) {
		return last
	}
	scratch := s.scratch
	copy(scratch, s.members[last])
	for _, one := range all {
		if one == none || one == last {
			continue
		}
		for i, some := range s.members[one][:len(scratch)] {
			scratch[i] |= some
		}
	}
	return s.number()
}

// number is that of the set in scratch.
func (s *sets) number() set {
	var hash uint64
	for _, some := range s.scratch {
		hash = (hash ^ hash>>32 ^ some) * 0x9e3779b97f4a7c15
	}
	number, known := s.byHash[hash]
	if !known || !slices.Equal(s.members[number], s.scratch) {
		number = set(len(s.members))
		s.members, s.byHash[hash] = append(s.members, slices.Clone(s.scratch)), number
	}
	return number
}

func (s *sets) holds(one set, id int) bool { return s.members[one][id/64]&(1<<(id%64)) != 0 }

// row is the byte at which a list of sets starts in memberships.rows.
type row uint32

func (s *sets) row(all []set) row {
	start := row(len(s.rows) / 8)
	s.rows = append(append(s.rows, all...), make([]set, -len(all)&7)...)
	return start
}

// memberships says which sets hold some token: by their numbers, and by their places in the rows.
type memberships struct{ sets, rows []byte }

func (m *memberships) in(s set) bool { return m.sets[s/8]&(1<<(s%8)) != 0 }

// from has a bit for each of the first 64 sets of a row. Those past its end are another's.
func (m *memberships) from(r row) uint64 { return binary.LittleEndian.Uint64(m.rows[r : r+8]) }

// table turns the sets round, so that all the tests of one token read the same few bytes.
// It is filled as words come up, since most of them never do.
type table struct {
	sets *sets
	byID []atomic.Pointer[memberships]
}

func (t *table) of(id int) *memberships {
	if known := t.byID[id].Load(); known != nil {
		return known
	}
	m := &memberships{make([]byte, len(t.sets.members)/8+1), make([]byte, len(t.sets.rows)/8+8)}
	for number := range t.sets.members {
		if t.sets.holds(set(number), id) {
			m.sets[number/8] |= 1 << (number % 8)
		}
	}
	for place, one := range t.sets.rows {
		if m.in(one) {
			m.rows[place/8] |= 1 << (place % 8)
		}
	}
	t.byID[id].Store(m)
	return m
}
