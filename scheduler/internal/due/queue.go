// Package due keeps keys in the order of their times, one time to a key.
package due

import (
	"container/heap"
	"time"
)

// Queue is empty as its zero value. It is not safe for concurrent use.
type Queue[K comparable] struct{ order order[K] }

// Set gives a key a time, in place of any that it had.
func (q *Queue[K]) Set(key K, at time.Time) {
	q.Remove(key)
	if q.order.index == nil {
		q.order.index = map[K]int{}
	}
	heap.Push(&q.order, item[K]{key, at})
}

// Remove takes a key out, if it is there.
func (q *Queue[K]) Remove(key K) {
	if i, found := q.order.index[key]; found {
		heap.Remove(&q.order, i)
	}
}

// First returns the earliest time, if there is any.
func (q *Queue[K]) First() (time.Time, bool) {
	if len(q.order.items) == 0 {
		return time.Time{}, false
	}
	return q.order.items[0].at, true
}

// Take removes and returns the keys whose time has come, earliest first.
func (q *Queue[K]) Take(now time.Time) (keys []K) {
	for at, found := q.First(); found && !at.After(now); at, found = q.First() {
		keys = append(keys, heap.Pop(&q.order).(item[K]).key)
	}
	return keys
}

type item[K comparable] struct {
	key K
	at  time.Time
}

// order implements heap.Interface.
type order[K comparable] struct {
	items []item[K]
	index map[K]int
}

func (o *order[K]) Len() int           { return len(o.items) }
func (o *order[K]) Less(i, j int) bool { return o.items[i].at.Before(o.items[j].at) }

func (o *order[K]) Swap(i, j int) {
	o.items[i], o.items[j] = o.items[j], o.items[i]
	o.index[o.items[i].key], o.index[o.items[j].key] = i, j
}

func (o *order[K]) Push(x any) {
	added := x.(item[K])
	o.index[added.key], o.items = len(o.items), append(o.items, added)
}

func (o *order[K]) Pop() any {
	last := o.items[len(o.items)-1]
	o.items = o.items[:len(o.items)-1]
	delete(o.index, last.key)
	return last
}
