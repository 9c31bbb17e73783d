package ledger

import (
	"cmp"
	"slices"

	"tickler/scheduler/internal/cronfile"
)

// matchKey gives the same key to jobs that are alike in some way.
type matchKey func(cronfile.Job) Packed

func byName(j cronfile.Job) Packed { return Packed(j.Name) }

func byNameAndSchedule(j cronfile.Job) Packed {
	return pack(cronfile.Job{Name: j.Name, Schedule: j.Schedule})
}

func byNameAndText(j cronfile.Job) Packed { return pack(cronfile.Job{Name: j.Name, Text: j.Text}) }

func byScheduleAndText(j cronfile.Job) Packed {
	return pack(cronfile.Job{Schedule: j.Schedule, Text: j.Text})
}

// matching says which entry of a file stands for which job.
type matching struct {
	entryOf map[*slot]int
	slotOf  []*slot // by entry; nil for a new one
}

// match pairs the overlay's jobs with a version's entries, the most alike first.
func (o *overlay) match(v Version) matching {
	m := matching{make(map[*slot]int, len(o.slots)), make([]*slot, len(v.Entries))}
	// Of equal copies, the one that is missing is the one that was to change or go.
	slots := slices.Clone(o.slots)
	changing := func(s *slot) int { return count(len(s.steps) > 0 || s.delivered()) }
	slices.SortStableFunc(slots, func(a, b *slot) int { return cmp.Compare(changing(a), changing(b)) })

	exact := m.free(v, false, func(i int) Packed { return v.jobs[i] })
	for _, s := range slots {
		if len(s.steps) == 0 && s.base != nil {
			m.take(s, exact, s.base.Job)
		} else {
			m.takeAlike(s, exact, pack)
		}
	}
	pass := func(broken bool, keyOf matchKey) {
		if slots = slices.DeleteFunc(slots, m.has); len(slots) == 0 {
			return
		}
		free := m.free(v, broken, func(i int) Packed { return keyOf(v.Entries[i].Job) })
		if broken {
			for _, name := range o.book.BrokenNames {
				free[Packed(name)] = free[Packed(name)][count(len(free[Packed(name)]) > 0):]
			}
		}
		for _, s := range slots {
			m.takeAlike(s, free, keyOf)
		}
	}
	pass(false, byNameAndSchedule)
	// An entry that only resembles a job to be added is no proof that it was.
	slots = slices.DeleteFunc(slots, func(s *slot) bool { return s.base == nil })
	pass(false, byNameAndText)
	pass(false, byName)
	pass(true, byName)
	pass(false, byScheduleAndText)
	return m
}

func (m matching) has(s *slot) bool {
	_, found := m.entryOf[s]
	return found
}

// free lists the good or the broken entries that stand for no job yet, by a key.
func (m matching) free(v Version, broken bool, key func(int) Packed) map[Packed][]int {
	free := map[Packed][]int{}
	for i, e := range v.Entries {
		if m.slotOf[i] == nil && e.Broken == broken {
			k := key(i)
			free[k] = append(free[k], i)
		}
	}
	return free
}

func (m matching) take(s *slot, free map[Packed][]int, key Packed) bool {
	indexes := free[key]
	if len(indexes) == 0 {
		return false
	}
	m.entryOf[s], m.slotOf[indexes[0]], free[key] = indexes[0], s, indexes[1:]
	return true
}

func (m matching) takeAlike(s *slot, free map[Packed][]int, keyOf matchKey) {
	for _, job := range s.versions() {
		if m.take(s, free, keyOf(job)) {
			return
		}
	}
}
