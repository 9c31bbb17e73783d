package outbox

import (
	"context"
	"errors"
)

const forgottenPrefix = "forgotten/"

var errRunning = errors.New("a delivery is under way")

// Resume ends the pauses that handlers have asked for, for all of an owner's items.
func (o *Outbox) Resume(ctx context.Context, owner string) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	waiting, err := o.table.records(ctx, "owner = ? AND outcome = ''", owner)
	for _, r := range waiting {
		if e := o.queue.entries[r.Key]; e != nil {
			e.NotBefore = r.NotBefore
		}
	}
	o.notify()
	return err
}

// Forget deletes all of an owner's items, waiting or ended, so that their keys can be added again.
// It first waits for those that are being tried. Of one that was marked, it keeps what WasForgotten needs.
func (o *Outbox) Forget(ctx context.Context, owner string) error {
	for {
		var changed <-chan struct{}
		err := o.commit(ctx, func(c *change) error {
			changed = o.changed
			for key, e := range c.queue.entries {
				if e.Owner == owner && e.running {
					return errRunning
				} else if e.Owner == owner {
					c.ended = append(c.ended, key)
				}
			}
			_, err := c.tx.ExecContext(ctx, `UPDATE OR REPLACE outbox SET key = ? || key, owner = '', lane = '', payload = x'',
				topic = '', grp = '', note = '', outcome = ?, finished = doubt WHERE owner = ? AND doubt != 0;
				DELETE FROM outbox WHERE owner = ?`, forgottenPrefix, Withdrawn, owner, owner)
			return err
		})
		if !errors.Is(err, errRunning) {
			return err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// WasForgotten reports whether Forget has deleted an item whose work may have been done.
func (j Journal) WasForgotten(ctx context.Context, key string) (bool, error) {
	_, found, err := j.Find(ctx, forgottenPrefix+key)
	return found, err
}
