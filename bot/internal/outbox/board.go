package outbox

import (
	"slices"
	"sort"
	"time"
)

// ticket is what the board knows of a waiting item. Its payload stays on disk.
type ticket struct {
	Item
	seq     int
	running bool
}

type lane struct {
	tickets  []*ticket // the urgent first, then by age
	busy     bool
	failures int
	resumes  time.Time
}

// group keeps its Closing tickets out of their lanes while it has other
// members, so that take never has to look at them.
type group struct {
	members int
	closing []*ticket
}

// board holds the waiting items and decides which goes next. It does no I/O.
type board struct {
	seq     int
	tickets map[string]*ticket
	lanes   map[Kind]map[string]*lane
	topics  map[string][]*ticket
	groups  map[string]*group
}

func newBoard() *board {
	return &board{
		tickets: map[string]*ticket{},
		lanes:   map[Kind]map[string]*lane{},
		topics:  map[string][]*ticket{},
		groups:  map[string]*group{},
	}
}

func (b *board) add(it Item) {
	b.seq++
	it.Payload = nil
	t := &ticket{Item: it, seq: b.seq}
	b.tickets[t.Key] = t
	if t.Topic != "" {
		b.topics[t.Topic] = append(b.topics[t.Topic], t)
	}
	if t.Group != "" {
		b.join(t)
	}
	if !t.Closing || t.Group == "" || b.groups[t.Group].members == 0 {
		b.enqueue(t)
	}
}

func (b *board) remove(key string) {
	t := b.tickets[key]
	if t == nil {
		return
	}
	delete(b.tickets, key)
	if b.topics[t.Topic] = without(b.topics[t.Topic], t); len(b.topics[t.Topic]) == 0 {
		delete(b.topics, t.Topic)
	}
	if t.Group != "" {
		b.leave(t)
	}
	b.dequeue(t)
}

func (b *board) join(t *ticket) {
	g := b.groups[t.Group]
	if g == nil {
		g = &group{}
		b.groups[t.Group] = g
	}
	if t.Closing {
		g.closing = append(g.closing, t)
	} else if g.members++; g.members == 1 {
		for _, closing := range g.closing {
			b.dequeue(closing)
		}
	}
}

func (b *board) leave(t *ticket) {
	g := b.groups[t.Group]
	if t.Closing {
		g.closing = without(g.closing, t)
	} else if g.members--; g.members == 0 {
		for _, closing := range g.closing {
			b.enqueue(closing)
		}
	}
	if g.members == 0 && len(g.closing) == 0 {
		delete(b.groups, t.Group)
	}
}

func (b *board) enqueue(t *ticket) {
	if b.lanes[t.Kind] == nil {
		b.lanes[t.Kind] = map[string]*lane{}
	}
	l := b.lanes[t.Kind][t.Lane]
	if l == nil {
		l = &lane{}
		b.lanes[t.Kind][t.Lane] = l
	}
	place := sort.Search(len(l.tickets), func(i int) bool { return t.ahead(l.tickets[i]) })
	l.tickets = slices.Insert(l.tickets, place, t)
	if t.Urgent {
		l.resumes = time.Time{} // someone is waiting, so it is worth a try
	}
}

func (b *board) dequeue(t *ticket) {
	if l := b.lanes[t.Kind][t.Lane]; l != nil {
		l.tickets = without(l.tickets, t)
		b.tidy(t)
	}
}

// tidy forgets a ticket's lane once it is out of use.
func (b *board) tidy(t *ticket) {
	if l := b.lanes[t.Kind][t.Lane]; len(l.tickets) == 0 && !l.busy {
		delete(b.lanes[t.Kind], t.Lane)
	}
}

func without(tickets []*ticket, t *ticket) []*ticket {
	return slices.DeleteFunc(tickets, func(other *ticket) bool { return other == t })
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
		next.running, b.lanes[kind][next.Lane].busy = true, true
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
	l := b.lanes[t.Kind][t.Lane]
	t.running, l.busy = false, false
	if failed {
		l.resumes = now.Add(min(time.Second<<min(l.failures, 20), limit))
		l.failures++
	} else {
		l.failures = 0
	}
	b.tidy(t)
}
