// Package outbox is a durable queue of keyed work. An item is taken once per
// key, tried until its handler finishes it, and remembered for a while after.
// Items of one lane go one at a time, and each owner's in order. Owners take
// turns. It knows nothing of reminders.
package outbox

import (
	"context"
	"encoding/json"
	"errors"
	"time"
)

// Kind selects the handler of an item.
type Kind string

// PartOf joins a topic and a part of it. Items replace each other only within their part, but
// Withdraw and HasTopic of the whole topic take in all its parts.
const PartOf = "#"

// Item is one piece of work.
type Item struct {
	// Key is unique: adding an item whose key is known does nothing.
	Key  string
	Kind Kind
	// Lane is the destination, within the kind.
	Lane string
	// Owner is whose history the item belongs to.
	Owner   string
	Payload json.RawMessage

	// Urgent items go ahead of the others.
	Urgent    bool
	NotBefore time.Time

	// Topic makes the item replace a waiting one of the same topic, unless that
	// may have been sent. Count is how many it stands for, those included.
	Topic string
	Count int

	// A Closing item waits for all the other items of its Group.
	Group   string
	Closing bool

	// MaybeSentAt is when the work was last tried with an unknown outcome, or zero.
	MaybeSentAt time.Time
}

// Outcome is how an item ended.
type Outcome string

// The outcomes.
const (
	Waiting   Outcome = ""
	Done      Outcome = "done"
	Failed    Outcome = "failed"
	Withdrawn Outcome = "withdrawn"
	Merged    Outcome = "merged"
)

// Record is an item with what has become of it.
type Record struct {
	Item
	Added, Finished time.Time
	Tries           int
	Outcome         Outcome
	// Note is the last error, or the handler's remark on the outcome.
	Note string
}

// Result is what a handler made of an attempt.
type Result struct {
	// Outcome Waiting has the item tried again after Pause, while its lane goes on.
	Outcome Outcome
	Pause   time.Duration
	Note    string
	// Then is added, and the items keyed by Merged end, in the same commit.
	Then   []Item
	Merged []string
	// Into is the key of a waiting item of the same lane, which takes over this one's Count.
	Into string

	setAside bool
}

// Handler does the work of one kind. If it returns an error other than
// ErrFault, the item's whole lane backs off and then tries again.
type Handler struct {
	Do         func(context.Context, *Attempt) (Result, error)
	Workers    int
	MaxBackoff time.Duration
}

// ErrWithdrawn is returned by Mark for an item that is no longer wanted.
var ErrWithdrawn = errors.New("the delivery was called off")

// Attempt is one try at an item. A change to its MaybeSentAt is kept for the next.
type Attempt struct {
	Record
	table table
}

// Mark records on disk that the work is about to be done, so that an attempt
// after a crash has MaybeSentAt set.
func (a *Attempt) Mark(ctx context.Context) error {
	now := time.Now()
	if err := a.table.mark(ctx, a.Key, now); err != nil {
		return err
	}
	a.MaybeSentAt = now
	return nil
}
