package outbox

import (
	"slices"
	"time"
)

// ticket is what the board knows of a waiting item. Its payload stays on disk.
type ticket struct {
	Item
	seq     int
	lane    *lane
	running bool
}

type lane struct {
	tickets  []*ticket // the urgent first, then by age
	busy     bool
	failures int
	resumes  time.Time
}

// board holds the waiting items and decides which goes next. It does no I/O.
type board struct {
	seq     int
	tickets map[string]*ticket
	lanes   map[Kind]map[string]*lane
	topics  map[string][]*ticket
	groups  map[string]int // how many items a Closing one waits for
}

func newBoard() *board {
	return &board{
		tickets: map[string]*ticket{},
		lanes:   map[Kind]map[string]*lane{},
		topics:  map[string][]*ticket{},
		groups:  map[string]int{},
	}
}

func (b *board) add(it Item) {
	if b.lanes[it.Kind] == nil {
		b.lanes[it.Kind] = map[string]*lane{}
	}
	l := b.lanes[it.Kind][it.Lane]
	if l == nil {
		l = &lane{}
		b.lanes[it.Kind][it.Lane] = l
	}
	b.seq++
	it.Payload = nil
	t := &ticket{Item: it, seq: b.seq, lane: l}
	place := len(l.tickets)
	if it.Urgent {
		for place > 0 && !l.tickets[place-1].Urgent {
			place--
		}
		l.resumes = time.Time{} // someone is waiting, so it is worth a try
	}
	l.tickets = slices.Insert(l.tickets, place, t)
	b.tickets[it.Key] = t
	if it.Topic != "" {
		b.topics[it.Topic] = append(b.topics[it.Topic], t)
	}
	if it.Group != "" && !it.Closing {
		b.groups[it.Group]++
	}
}

func (b *board) remove(key string) {
	t := b.tickets[key]
	if t == nil {
		return
	}
	isIt := func(other *ticket) bool { return other == t }
	delete(b.tickets, key)
	t.lane.tickets = slices.DeleteFunc(t.lane.tickets, isIt)
	b.tidy(t)
	if b.topics[t.Topic] = slices.DeleteFunc(b.topics[t.Topic], isIt); len(b.topics[t.Topic]) == 0 {
		delete(b.topics, t.Topic)
	}
	if t.Group != "" && !t.Closing {
		if b.groups[t.Group]--; b.groups[t.Group] == 0 {
			delete(b.groups, t.Group)
		}
	}
}

func (b *board) tidy(t *ticket) {
	if len(t.lane.tickets) == 0 && !t.lane.busy {
		delete(b.lanes[t.Kind], t.Lane)
	}
}

// replaceable returns the items that a new one of this topic takes the place of.
func (b *board) replaceable(topic string) []*ticket {
	return slices.DeleteFunc(slices.Clone(b.topics[topic]), func(t *ticket) bool { return t.running || !t.Doubt.IsZero() })
}

// take starts the next item of a kind. If none is ready, it tells how long to
// wait at most.
func (b *board) take(kind Kind, now time.Time) (next *ticket, wait time.Duration) {
	wait = time.Minute
	for _, l := range b.lanes[kind] {
		if l.busy {
			continue
		}
		if l.resumes.After(now) {
			wait = min(wait, l.resumes.Sub(now))
			continue
		}
		for _, t := range l.tickets {
			if t.Closing && b.groups[t.Group] > 0 {
				continue
			}
			if t.NotBefore.After(now) {
				wait = min(wait, t.NotBefore.Sub(now))
				continue
			}
			if next == nil || t.ahead(next) {
				next = t
			}
			break
		}
	}
	if next != nil {
		next.running, next.lane.busy = true, true
	}
	return next, wait
}

func (t *ticket) ahead(other *ticket) bool {
	if t.Urgent != other.Urgent {
		return t.Urgent
	}
	return t.seq < other.seq
}

// release ends an attempt. After a failure the lane rests for twice as long as
// the last time, up to limit.
func (b *board) release(t *ticket, failed bool, now time.Time, limit time.Duration) {
	l := t.lane
	t.running, l.busy = false, false
	if failed {
		l.resumes = now.Add(min(time.Second<<min(l.failures, 20), limit))
		l.failures++
	} else {
		l.failures = 0
	}
	b.tidy(t)
}
