package marks

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"time"

	"tickler/nextcloud"
	"tickler/scheduler"
	"tickler/scheduler/database"
)

var schema = []string{`
CREATE TABLE marks (
	owner TEXT NOT NULL,
	job TEXT NOT NULL,
	run INTEGER NOT NULL,
	user TEXT NOT NULL,
	at INTEGER NOT NULL,
	room TEXT NOT NULL,
	mark TEXT NOT NULL,
	PRIMARY KEY (owner, job, run, user, at)
);
CREATE INDEX marks_at ON marks (at);`, `
CREATE TABLE marks_lost (until INTEGER NOT NULL);`,
}

const (
	// keepFor is as long as deliveries are remembered.
	keepFor = 30 * 24 * time.Hour
	// maxListed bounds what one message loads.
	maxListed = 1000
)

// Store is safe for concurrent use.
type Store struct{ db *sql.DB }

// Open migrates the table, and drops the marks that are too old.
func Open(ctx context.Context, db *sql.DB) (Store, error) {
	if err := database.Migrate(ctx, db, "marks", schema...); err != nil {
		return Store{}, err
	}
	return Store{db}, Store{db}.prune(ctx)
}

func (s Store) prune(ctx context.Context) error {
	_, err := s.db.ExecContext(ctx, `DELETE FROM marks WHERE at < ?`, time.Now().Add(-keepFor).UnixMilli())
	return err
}

// Add stores a mark. Adding it again changes nothing.
func (s Store) Add(ctx context.Context, m Mark) error {
	_, err := s.db.ExecContext(ctx, `INSERT OR IGNORE INTO marks VALUES (?, ?, ?, ?, ?, ?, ?)`,
		m.Run.Owner, m.Run.ID, m.Run.At.UnixMilli(), m.By, m.At.UnixMilli(), m.Run.Job.Room, database.JSON[Mark]{V: &m})
	if err != nil {
		return err
	}
	return s.prune(ctx)
}

// Covering returns the marks that cover a run, newest first.
func (s Store) Covering(ctx context.Context, run scheduler.Firing) ([]Mark, error) {
	hasWarnings := len(run.Job.Schedule.Leads()) > 1
	all, err := s.list(ctx, `owner = ? AND job = ? AND (run >= ? OR ?)`, run.Owner, run.ID, run.At.UnixMilli(), hasWarnings)
	return slices.DeleteFunc(all, func(m Mark) bool { return !m.Covers(run) }), err
}

// InRoom returns the latest marks on a room's reminders, newest first.
func (s Store) InRoom(ctx context.Context, room nextcloud.RoomToken) ([]Mark, error) {
	return s.list(ctx, `room = ?`, room)
}

// OfOwners returns the latest marks on some owners' reminders, newest first.
func (s Store) OfOwners(ctx context.Context, owners []scheduler.Owner) ([]Mark, error) {
	return s.list(ctx, `owner IN (SELECT value FROM json_each(?))`, database.JSON[[]scheduler.Owner]{V: &owners})
}

// list leaves out a row that cannot be decoded, which would otherwise stop every answer.
func (s Store) list(ctx context.Context, where string, args ...any) (all []Mark, err error) {
	rows, err := database.Select(ctx, s.db, func(row *[]byte) []any { return []any{row} },
		`SELECT mark FROM marks WHERE `+where+` AND at >= ? ORDER BY at DESC LIMIT ?`, append(args, time.Now().Add(-keepFor).UnixMilli(), maxListed)...)
	for _, row := range rows {
		if m := (Mark{}); json.Unmarshal(row, &m) == nil {
			all = append(all, m)
		}
	}
	return all, err
}

// Forget deletes the marks on a user's reminders, and those that they made on others'.
func (s Store) Forget(ctx context.Context, user nextcloud.UserID) error {
	_, err := s.db.ExecContext(ctx, `DELETE FROM marks WHERE owner = ?1 OR user = ?1`, user)
	return err
}

// NoteLoss records that marks from before now may be missing, as after a restored backup.
func (s Store) NoteLoss(ctx context.Context) error {
	_, err := s.db.ExecContext(ctx, `INSERT INTO marks_lost VALUES (?)`, time.Now().UnixMilli())
	return err
}

// LostUntil is the time of the last NoteLoss, or zero.
func (s Store) LostUntil(ctx context.Context) (until time.Time, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT coalesce(max(until), 0) FROM marks_lost`).Scan(database.Time{V: &until})
	return until, err
}
