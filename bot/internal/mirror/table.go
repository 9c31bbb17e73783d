package mirror

import (
	"context"
	"database/sql"
	"time"

	"tickler/nextcloud"
	"tickler/scheduler/database"
)

const schema = `CREATE TABLE mirrors (
	user TEXT PRIMARY KEY, active INTEGER NOT NULL, calendar TEXT NOT NULL, told_at INTEGER NOT NULL, passed_over TEXT NOT NULL
)`

// row is what outlasts a restart. Without it, the server's calendars tell nearly as much.
type row struct {
	user nextcloud.UserID
	// active says that the server may hold something of the user's.
	active bool
	// calendar is the one in use.
	calendar nextcloud.CalendarID
	// toldAt is when the user was told to share a calendar, while the bot waits for that.
	toldAt time.Time
	// passedOver are those that were shared before then, for some other purpose.
	passedOver []nextcloud.CalendarID
}

func (r row) isWaiting() bool { return !r.toldAt.IsZero() }

func loadRows(ctx context.Context, db *sql.DB) ([]row, error) {
	if err := database.Migrate(ctx, db, "mirror", schema); err != nil {
		return nil, err
	}
	return database.Select(ctx, db, (*row).columns, `SELECT user, active, calendar, told_at, passed_over FROM mirrors`)
}

func (r *row) columns() []any {
	return []any{&r.user, &r.active, &r.calendar, database.Time{V: &r.toldAt}, database.JSON[[]nextcloud.CalendarID]{V: &r.passedOver}}
}

func (m *Mirror) save(ctx context.Context, u *state, r row) error {
	r.user = u.user
	_, err := m.DB.ExecContext(ctx, `REPLACE INTO mirrors VALUES (?, ?, ?, ?, ?)`, r.columns()...)
	if err == nil {
		u.row, u.stored = r, true
	}
	return err
}

// Forget drops a user's row. Run must not be under way.
func (m *Mirror) Forget(ctx context.Context, user nextcloud.UserID) error {
	_, err := m.DB.ExecContext(ctx, `DELETE FROM mirrors WHERE user = ?`, user)
	return err
}
