package outbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"time"
)

// ErrFault marks an error that no retry can fix, such as a bug. A panic in a
// handler counts as one. The item is set aside: it ends as Failed, and so do
// the Closing items of its group, which would take its work for done.
var ErrFault = errors.New("a fault in the bot")

// FaultHook is told of an item before it is set aside. After an error the item
// is tried again, so the hook may hear of it twice.
type FaultHook func(context.Context, Record) error

// Decode reads the JSON payload into v. Its error is an ErrFault.
func (it Item) Decode(v any) error {
	if err := json.Unmarshal(it.Payload, v); err != nil {
		return fmt.Errorf("%w: its record in the database cannot be read: %w", ErrFault, err)
	}
	return nil
}

// recovering turns a panic of work into an ErrFault.
func (o *Outbox) recovering(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			o.log.Error("a delivery has hit a bug", "panic", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("%w: panic: %v", ErrFault, cause)
		}
	}()
	return work()
}

// reportFault returns the result of an item that is set aside. A hook that has
// a fault of its own does not keep the item.
func (o *Outbox) reportFault(ctx context.Context, r Record, fault error, hook FaultHook) (Result, error) {
	o.log.Error("giving up on a delivery", "key", r.Key, "kind", r.Kind, "owner", r.Owner, "error", fault)
	r.Outcome, r.Note, r.Finished = Failed, fault.Error(), time.Now()
	if err := o.recovering(func() error { return hook(ctx, r) }); err != nil && !errors.Is(err, ErrFault) {
		return Result{}, err
	}
	return Result{Outcome: Failed, Note: r.Note, setAside: true}, nil
}

// failClosing ends the Closing items that wait for an entry.
func (c *change) failClosing(ctx context.Context, e *entry) error {
	if e.Group == "" || e.Closing {
		return nil
	}
	for _, closing := range c.queue.groups[e.Group].closing {
		if _, err := c.finish(ctx, closing.Key, Failed, "a delivery that it waited for has hit a bug"); err != nil {
			return err
		}
	}
	return nil
}
