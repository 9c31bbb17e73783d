package rooms

import (
	"context"
	"database/sql"

	"tickler/nextcloud"
	"tickler/scheduler/database"
)

const (
	// migration is the name under which released databases have the table.
	migration = "inbox"
	schema    = `CREATE TABLE cursors (room TEXT PRIMARY KEY, after INTEGER NOT NULL, fresh INTEGER NOT NULL)`
)

// Cursor is the last message of a room that has been handled.
type Cursor struct {
	Room  nextcloud.RoomToken
	After nextcloud.MessageID
	// Fresh says that After is only the read marker, which may lie far back.
	Fresh bool
}

type cursors struct{ db *sql.DB }

func (t cursors) load(ctx context.Context) ([]Cursor, error) {
	if err := database.Migrate(ctx, t.db, migration, schema); err != nil {
		return nil, err
	}
	return database.Select(ctx, t.db, func(c *Cursor) []any { return []any{&c.Room, &c.After, &c.Fresh} },
		`SELECT room, after, fresh FROM cursors`)
}

func (t cursors) save(ctx context.Context, all ...Cursor) error {
	if len(all) == 0 {
		return nil
	}
	return database.Transact(ctx, t.db, func(tx *sql.Tx) error {
		for _, c := range all {
			if _, err := tx.ExecContext(ctx, `REPLACE INTO cursors VALUES (?, ?, ?)`, c.Room, c.After, c.Fresh); err != nil {
				return err
			}
		}
		return nil
	})
}

func (t cursors) delete(ctx context.Context, room nextcloud.RoomToken) error {
	_, err := t.db.ExecContext(ctx, `DELETE FROM cursors WHERE room = ?`, room)
	return err
}
