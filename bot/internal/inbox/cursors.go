package inbox

import (
	"context"
	"database/sql"

	"tickler/nextcloud"
	"tickler/scheduler/database"
)

const schema = `CREATE TABLE cursors (room TEXT PRIMARY KEY, after INTEGER NOT NULL, fresh INTEGER NOT NULL)`

// cursor is the last message of a room that has been handled.
type cursor struct {
	room  nextcloud.RoomToken
	after nextcloud.MessageID
	// fresh says that after is only the read marker, which may lie far back.
	fresh bool
}

type cursors struct{ db *sql.DB }

func (t cursors) load(ctx context.Context) ([]cursor, error) {
	if err := database.Migrate(ctx, t.db, "inbox", schema); err != nil {
		return nil, err
	}
	return database.Select(ctx, t.db, func(c *cursor) []any { return []any{&c.room, &c.after, &c.fresh} },
		`SELECT room, after, fresh FROM cursors`)
}

func (t cursors) save(ctx context.Context, all ...cursor) error {
	if len(all) == 0 {
		return nil
	}
	return database.Transact(ctx, t.db, func(tx *sql.Tx) error {
		for _, c := range all {
			if _, err := tx.ExecContext(ctx, `REPLACE INTO cursors VALUES (?, ?, ?)`, c.room, c.after, c.fresh); err != nil {
				return err
			}
		}
		return nil
	})
}

func (t cursors) forget(ctx context.Context, room nextcloud.RoomToken) error {
	_, err := t.db.ExecContext(ctx, `DELETE FROM cursors WHERE room = ?`, room)
	return err
}
