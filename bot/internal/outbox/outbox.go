package outbox

import (
	"context"
	"database/sql"
	"log/slog"
	"slices"
	"sync"
	"time"

	"tickler/scheduler/database"
)

// Outbox is safe for concurrent use.
type Outbox struct {
	Journal
	log *slog.Logger

	mu      sync.Mutex // held across a commit, so that the queue mirrors the table
	queue   *queue
	changed chan struct{} // closed and replaced when the queue changes
}

// Open migrates the outbox's table and loads the waiting items.
func Open(ctx context.Context, db *sql.DB, log *slog.Logger) (*Outbox, error) {
	if err := database.Migrate(ctx, db, "outbox", schema); err != nil {
		return nil, err
	}
	o := &Outbox{Journal: NewJournal(db), log: log, queue: newQueue(), changed: make(chan struct{})}
	waiting, err := o.Waiting(ctx)
	for _, r := range waiting {
		o.queue.add(r.Item)
	}
	return o, err
}

// Add stores items in one commit, except those whose key is known.
func (o *Outbox) Add(ctx context.Context, items ...Item) error {
	if len(items) == 0 {
		return nil
	}
	return o.commit(ctx, func(c *change) error { return c.add(ctx, items) })
}

// Withdraw ends the waiting items of a topic. One that is being tried learns
// of it from Mark.
func (o *Outbox) Withdraw(ctx context.Context, topic string) error {
	if !o.HasTopic(topic) {
		return nil
	}
	return o.commit(ctx, func(c *change) error {
		for _, e := range o.queue.within(topic) {
			if _, err := c.finish(ctx, e.Key, Withdrawn, ""); err != nil {
				return err
			}
		}
		return nil
	})
}

// HasTopic reports whether an item of a topic is waiting.
func (o *Outbox) HasTopic(topic string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return len(o.queue.within(topic)) > 0
}

// HasEarlier reports whether an item came after a waiting one of its topic, which it could not replace.
func (o *Outbox) HasEarlier(key string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	e := o.queue.entries[key]
	return e != nil && slices.ContainsFunc(o.queue.within(e.Topic), func(other *entry) bool { return other.Topic == e.Topic && other.seq < e.seq })
}

// FirstDue is the earliest NotBefore of a topic's waiting items, or zero.
func (o *Outbox) FirstDue(topic string) (first time.Time) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, e := range o.queue.within(topic) {
		if first.IsZero() || e.NotBefore.Before(first) {
			first = e.NotBefore
		}
	}
	return first
}

// Depth counts the items whose time has come and that have not ended.
func (o *Outbox) Depth() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	depth, now := 0, time.Now()
	for _, e := range o.queue.entries {
		if !e.Closing && !e.NotBefore.After(now) {
			depth++
		}
	}
	return depth
}

// change is a transaction, with what the queue must do once it has committed.
type change struct {
	tx     *sql.Tx
	queue  *queue
	added  []Item
	ended  []string
	counts map[string]int // to add, by key
}

func (o *Outbox) commit(ctx context.Context, work func(*change) error) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	c := &change{queue: o.queue, counts: map[string]int{}}
	err := database.Transact(ctx, o.table.db, func(tx *sql.Tx) error {
		c.tx = tx
		return work(c)
	})
	if err != nil {
		return err
	}
	for _, it := range c.added {
		o.queue.add(it)
	}
	for key, count := range c.counts {
		if e := o.queue.entries[key]; e != nil {
			e.Count += count
		}
	}
	for _, key := range c.ended {
		o.queue.remove(key)
	}
	o.notify()
	return nil
}

func (o *Outbox) notify() {
	close(o.changed)
	o.changed = make(chan struct{})
}

func (c *change) add(ctx context.Context, items []Item) error {
	now := time.Now()
	for _, it := range items {
		replaced := c.queue.replaceable(it.Topic)
		it.Count = max(it.Count, 1)
		for _, old := range replaced {
			it.Count += old.Count
		}
		isNew, err := insert(ctx, c.tx, it, now)
		if err != nil {
			return err
		}
		if !isNew {
			continue
		}
		c.added = append(c.added, it)
		for _, old := range replaced {
			if _, err := c.finish(ctx, old.Key, Merged, ""); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *change) addCount(ctx context.Context, key string, count int) error {
	c.counts[key] += count
	_, err := c.tx.ExecContext(ctx, `UPDATE outbox SET count = count + ? WHERE key = ?`, count, key)
	return err
}

// finish reports whether the item was still waiting.
func (c *change) finish(ctx context.Context, key string, outcome Outcome, note string) (bool, error) {
	c.ended = append(c.ended, key)
	return finish(ctx, c.tx, key, outcome, note)
}
