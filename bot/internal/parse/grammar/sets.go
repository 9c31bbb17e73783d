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

// sets gives each set one number.
type sets struct {
	// members has a bit for each id.
	members [][]uint64
	numbers map[string]set
	scratch []uint64
	key     []byte
}

func newSets(ids int) *sets {
	s := &sets{numbers: map[string]set{}, scratch: make([]uint64, ids/64+1)}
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
	clear(s.scratch)
	for _, one := range all {
		for i, some := range s.members[one] {
			s.scratch[i] |= some
		}
	}
	return s.number()
}

// number is that of the set in scratch.
func (s *sets) number() set {
	s.key = s.key[:0]
	for _, some := range s.scratch {
		s.key = binary.AppendUvarint(s.key, some)
	}
	number, known := s.numbers[string(s.key)]
	if !known {
		number = set(len(s.members))
		s.members, s.numbers[string(s.key)] = append(s.members, slices.Clone(s.scratch)), number
	}
	return number
}

// row gives some sets new numbers that follow each other, and returns the first, a multiple of 8.
// A token can then be tested against 64 of them at once.
func (s *sets) row(all []set) set {
	for len(s.members)%8 != 0 {
		s.members = append(s.members, s.members[none])
	}
	start := set(len(s.members))
	for _, one := range all {
		s.members = append(s.members, s.members[one])
	}
	return start
}

func (s *sets) holds(one set, id int) bool { return s.members[one][id/64]&(1<<(id%64)) != 0 }

// memberships has a bit for each set that holds some token, and 64 spare ones at the end.
type memberships []byte

func (m memberships) in(s set) bool { return m[s/8]&(1<<(s%8)) != 0 }

// from is the bits of the 64 sets from a multiple of 8 on.
func (m memberships) from(s set) uint64 { return binary.LittleEndian.Uint64(m[s/8 : s/8+8]) }

// table turns the sets round, so that all the tests of one token read the same few bytes.
// It is filled as words come up, since most of them never do.
type table struct {
	sets *sets
	byID []atomic.Pointer[memberships]
}

func (t *table) of(id int) memberships {
	if known := t.byID[id].Load(); known != nil {
		return *known
	}
	m := make(memberships, len(t.sets.members)/8+9)
	for number := range t.sets.members {
		if t.sets.holds(set(number), id) {
			m[number/8] |= 1 << (number % 8)
		}
	}
	t.byID[id].Store(&m)
	return m
}
