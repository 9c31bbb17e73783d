package outbox

import (
	"context"
	"time"

	"tickler/scheduler/database"
)

// DropWaiting is for an old copy of the database, whose waiting items may have been done since.
// It forgets them with their keys, so that they can be added again. Urgent ones stay, marked as maybe sent just now.
// In their groups it also forgets the ended items of some kinds: those must run again to bring back what followed from them.
func (o *Outbox) DropWaiting(ctx context.Context, runAgain ...Kind) error {
	return o.commit(ctx, func(c *change) error {
		for key, e := range o.queue.entries {
			if !e.Urgent || e.Topic != "" || e.Group != "" {
				c.ended = append(c.ended, key)
			}
		}
		_, err := c.tx.ExecContext(ctx, `DELETE FROM outbox WHERE outcome != '' AND kind IN (SELECT value FROM json_each(?))
				AND grp IN (SELECT grp FROM outbox WHERE outcome = '' AND grp != '');
			DELETE FROM outbox WHERE key IN (SELECT value FROM json_each(?));
			UPDATE outbox SET doubt = ? WHERE outcome = ''`,
			database.JSON[[]Kind]{V: &runAgain}, database.JSON[[]string]{V: &c.ended}, time.Now().UnixMilli())
		return err
	})
}
