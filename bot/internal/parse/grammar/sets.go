package grammar

import (
	"encoding/binary"
	"math/bits"
	"slices"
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

// memberships has a bit for each set that holds some token.
type memberships []uint64

func (m memberships) in(s set) bool { return m[s/64]&(1<<(s%64)) != 0 }

// table turns the sets round, so that all the tests of one token read the same few bytes.
func (s *sets) table(ids int) []memberships {
	width := len(s.members)/64 + 1
	table, all := make([]memberships, ids), make(memberships, ids*width)
	for id := range table {
		table[id] = all[id*width:][:width]
	}
	for number, members := range s.members {
		for i, left := range members {
			for ; left != 0; left &= left - 1 {
				table[i*64+bits.TrailingZeros64(left)][number/64] |= 1 << (number % 64)
			}
		}
	}
	return table
}
