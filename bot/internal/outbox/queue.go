package outbox

import (
	"slices"
	"strings"
	"time"

	"github.com/jpillora/backoff"
)

// entry is what the queue knows of a waiting item. Its payload stays on disk.
type entry struct {
	Item
	seq     int
	running bool
	turn    *turn
}

// turn is an owner's place in the line for the workers of one kind. The lowest goes next.
type turn struct{ place, entries int }

type turnKey struct {
	kind  Kind
	owner string
}

type lane struct {
	entries  []*entry
	busy     bool
	failures int
	retryAt  time.Time
}

// group keeps its Closing entries out of their lanes while it has other
// members, so that take never has to look at them.
type group struct {
	members int
	closing []*entry
}

// queue holds the waiting items and decides which goes next. It does no I/O.
type queue struct {
	seq     int
	entries map[string]*entry
	lanes   map[Kind]map[string]*lane
	topics  map[string][]*entry
	groups  map[string]*group
	turns   map[turnKey]*turn
}

func newQueue() *queue {
	return &queue{
		entries: map[string]*entry{},
		lanes:   map[Kind]map[string]*lane{},
		topics:  map[string][]*entry{},
		groups:  map[string]*group{},
		turns:   map[turnKey]*turn{},
	}
}

func (q *queue) add(it Item) {
	q.seq++
	it.Payload = nil
	owner := turnKey{it.Kind, it.Owner}
	if q.turns[owner] == nil {
		q.turns[owner] = &turn{place: q.seq}
	}
	e := &entry{Item: it, seq: q.seq, turn: q.turns[owner]}
	e.turn.entries++
	q.entries[e.Key] = e
	if e.Topic != "" {
		q.topics[wholeOf(e.Topic)] = append(q.topics[wholeOf(e.Topic)], e)
	}
	if e.Group != "" {
		q.join(e)
	}
	if !e.Closing || e.Group == "" || q.groups[e.Group].members == 0 {
		q.enqueue(e)
	}
}

func (q *queue) remove(key string) {
	e := q.entries[key]
	if e == nil {
		return
	}
	delete(q.entries, key)
	if e.turn.entries--; e.turn.entries == 0 {
		delete(q.turns, turnKey{e.Kind, e.Owner})
	}
	whole := wholeOf(e.Topic)
	if q.topics[whole] = without(q.topics[whole], e); len(q.topics[whole]) == 0 {
		delete(q.topics, whole)
	}
	if e.Group != "" {
		q.leave(e)
	}
	q.dequeue(e)
}

func (q *queue) join(e *entry) {
	g := q.groups[e.Group]
	if g == nil {
		g = &group{}
		q.groups[e.Group] = g
	}
	if e.Closing {
		g.closing = append(g.closing, e)
	} else if g.members++; g.members == 1 {
		for _, closing := range g.closing {
			q.dequeue(closing)
		}
	}
}

func (q *queue) leave(e *entry) {
	g := q.groups[e.Group]
	if e.Closing {
		g.closing = without(g.closing, e)
	} else if g.members--; g.members == 0 {
		for _, closing := range g.closing {
			q.enqueue(closing)
		}
	}
	if g.members == 0 && len(g.closing) == 0 {
		delete(q.groups, e.Group)
	}
}

func (q *queue) enqueue(e *entry) {
	if q.lanes[e.Kind] == nil {
		q.lanes[e.Kind] = map[string]*lane{}
	}
	l := q.lanes[e.Kind][e.Lane]
	if l == nil {
		l = &lane{}
		q.lanes[e.Kind][e.Lane] = l
	}
	l.entries = append(l.entries, e)
	if e.Urgent {
		l.retryAt = time.Time{} // someone is waiting, so it is worth a try
	}
}

func (q *queue) dequeue(e *entry) {
	if l := q.lanes[e.Kind][e.Lane]; l != nil {
		l.entries = without(l.entries, e)
		q.dropIdleLane(e)
	}
}

// dropIdleLane forgets an entry's lane once it is out of use.
func (q *queue) dropIdleLane(e *entry) {
	if l := q.lanes[e.Kind][e.Lane]; len(l.entries) == 0 && !l.busy {
		delete(q.lanes[e.Kind], e.Lane)
	}
}

func without(entries []*entry, e *entry) []*entry {
	return slices.DeleteFunc(entries, func(other *entry) bool { return other == e })
}

// replaceable returns the items that a new one of this topic takes the place of.
func (q *queue) replaceable(topic string) []*entry {
	return slices.DeleteFunc(q.within(topic), func(e *entry) bool { return e.Topic != topic || e.running || !e.MaybeSentAt.IsZero() })
}

// within returns the items of a topic and of its parts, in a new slice.
func (q *queue) within(topic string) []*entry {
	whole := wholeOf(topic)
	return slices.DeleteFunc(slices.Clone(q.topics[whole]), func(e *entry) bool { return topic != whole && e.Topic != topic })
}

func wholeOf(topic string) string {
	whole, _, _ := strings.Cut(topic, PartOf)
	return whole
}

// take starts the next item of a kind, and sends its owner to the back of the line.
// If none is ready, it tells how long to wait at most.
func (q *queue) take(kind Kind, now time.Time) (next *entry, wait time.Duration) {
	wait = time.Minute
	for _, l := range q.lanes[kind] {
		if l.busy {
			continue
		}
		if l.retryAt.After(now) {
			wait = min(wait, l.retryAt.Sub(now))
			continue
		}
		for _, e := range l.entries {
			if e.NotBefore.After(now) {
				wait = min(wait, e.NotBefore.Sub(now))
			} else if next == nil || e.goesBefore(next) {
				next = e
			}
		}
	}
	if next != nil {
		next.running, q.lanes[kind][next.Lane].busy = true, true
		q.seq++
		next.turn.place = q.seq
	}
	return next, wait
}

// goesBefore lets owners take turns. Urgent items go by age, since they answer a conversation.
func (e *entry) goesBefore(other *entry) bool {
	switch {
	case e.Urgent != other.Urgent:
		return e.Urgent
	case !e.Urgent && e.turn != other.turn:
		return e.turn.place < other.turn.place
	}
	return e.seq < other.seq
}

// release ends an attempt. After a failure the lane waits for twice as long as
// the last time, up to limit.
func (q *queue) release(e *entry, failed bool, now time.Time, limit time.Duration) {
	l := q.lanes[e.Kind][e.Lane]
	e.running, l.busy = false, false
	if failed {
		retry := backoff.Backoff{Min: time.Second, Max: limit}
		l.retryAt = now.Add(retry.ForAttempt(float64(l.failures)))
		l.failures++
	} else {
		l.failures = 0
	}
	q.dropIdleLane(e)
}
