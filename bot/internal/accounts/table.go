package accounts

import (
	"context"
	"database/sql"
	"time"

	"tickler/nextcloud"
	"tickler/scheduler/database"
)

const schema = `CREATE TABLE accounts (
	user TEXT PRIMARY KEY, room TEXT NOT NULL, marked INTEGER NOT NULL, seen INTEGER NOT NULL, disabled_at INTEGER NOT NULL
)`

// row is the part of an account that outlasts a restart.
type row struct {
	user nextcloud.UserID
	mark
	// marked says that the file has that mark.
	marked bool
	// disabledAt is when the card was first missed, or zero.
	disabledAt time.Time
}

func (r *row) setMark(m mark) { r.mark, r.marked = m, r.marked && m == r.mark }

type table struct{ db *sql.DB }

func (t table) load(ctx context.Context) ([]row, error) {
	if err := database.Migrate(ctx, t.db, "accounts", schema); err != nil {
		return nil, err
	}
	return database.Select(ctx, t.db, func(r *row) []any {
		return []any{&r.user, &r.Room, &r.marked, &r.Seen, database.Time{V: &r.disabledAt}}
	}, `SELECT user, room, marked, seen, disabled_at FROM accounts`)
}

// save keeps no row that says nothing.
func (t table) save(ctx context.Context, r row) (err error) {
	if r == (row{user: r.user}) {
		_, err = t.db.ExecContext(ctx, `DELETE FROM accounts WHERE user = ?`, r.user)
	} else {
		_, err = t.db.ExecContext(ctx, `REPLACE INTO accounts VALUES (?, ?, ?, ?, ?)`, r.user, r.Room, r.marked, r.Seen, database.Time{V: &r.disabledAt})
	}
	return err
}
