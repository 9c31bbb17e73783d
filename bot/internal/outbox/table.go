package outbox

import (
	"context"
	"database/sql"
	"time"

	"tickler/scheduler/database"
)

const schema = `
CREATE TABLE outbox (
	seq INTEGER PRIMARY KEY,
	key TEXT NOT NULL UNIQUE,
	kind TEXT NOT NULL,
	lane TEXT NOT NULL,
	owner TEXT NOT NULL,
	payload BLOB NOT NULL,
	urgent INTEGER NOT NULL,
	not_before INTEGER NOT NULL,
	topic TEXT NOT NULL,
	count INTEGER NOT NULL,
	grp TEXT NOT NULL,
	closing INTEGER NOT NULL,
	doubt INTEGER NOT NULL,
	added INTEGER NOT NULL,
	finished INTEGER NOT NULL DEFAULT 0,
	tries INTEGER NOT NULL DEFAULT 0,
	outcome TEXT NOT NULL DEFAULT '',
	note TEXT NOT NULL DEFAULT ''
);
CREATE INDEX outbox_waiting ON outbox (seq) WHERE outcome = '';
CREATE INDEX outbox_owner ON outbox (owner, seq);
CREATE INDEX outbox_lane ON outbox (lane, seq);`

// Finished items are kept for keepFor, and at most keepPerOwner of them. Those
// of the last keepAll stay regardless, because their keys may come again.
const (
	keepFor      = 30 * 24 * time.Hour
	keepPerOwner = 300
	keepAll      = 10 * time.Minute
)

type table struct{ db *sql.DB }

func (t table) records(ctx context.Context, where string, args ...any) ([]Record, error) {
	return database.Select(ctx, t.db, func(r *Record) []any {
		return []any{&r.Key, &r.Kind, &r.Lane, &r.Owner, (*[]byte)(&r.Payload), &r.Urgent, database.Time{V: &r.NotBefore},
			&r.Topic, &r.Count, &r.Group, &r.Closing, database.Time{V: &r.MaybeSentAt}, database.Time{V: &r.Added},
			database.Time{V: &r.Finished}, &r.Tries, &r.Outcome, &r.Note}
	}, `SELECT key, kind, lane, owner, payload, urgent, not_before, topic, count, grp, closing, doubt, added,
		finished, tries, outcome, note FROM outbox WHERE `+where, args...)
}

// insert reports whether the key was new.
func insert(ctx context.Context, tx *sql.Tx, it Item, now time.Time) (bool, error) {
	return changes(tx.ExecContext(ctx, `INSERT OR IGNORE INTO outbox
		(key, kind, lane, owner, payload, urgent, not_before, topic, count, grp, closing, doubt, added)
		VALUES (?, ?, ?, ?, coalesce(?, x''), ?, ?, ?, ?, ?, ?, ?, ?)`,
		it.Key, it.Kind, it.Lane, it.Owner, []byte(it.Payload), it.Urgent, database.Time{V: &it.NotBefore},
		it.Topic, it.Count, it.Group, it.Closing, database.Time{V: &it.MaybeSentAt}, now.UnixMilli()))
}

func finish(ctx context.Context, tx *sql.Tx, key string, outcome Outcome, note string) (bool, error) {
	return changes(tx.ExecContext(ctx, `UPDATE outbox SET outcome = ?, note = ?, finished = ? WHERE key = ? AND outcome = ''`,
		outcome, note, time.Now().UnixMilli(), key))
}

func (t table) mark(ctx context.Context, key string, now time.Time) error {
	waiting, err := changes(t.db.ExecContext(ctx, `UPDATE outbox SET doubt = ? WHERE key = ? AND outcome = ''`, now.UnixMilli(), key))
	if err == nil && !waiting {
		return ErrWithdrawn
	}
	return err
}

func (t table) postpone(ctx context.Context, r Record, note string) error {
	_, err := t.db.ExecContext(ctx, `UPDATE outbox SET tries = tries + 1, doubt = ?, note = ? WHERE key = ? AND outcome = ''`,
		database.Time{V: &r.MaybeSentAt}, note, r.Key)
	return err
}

// prune works owner by owner, so that it never holds the database for long.
func (t table) prune(ctx context.Context, now time.Time) error {
	owners, err := database.Select(ctx, t.db, func(owner *string) []any { return []any{owner} }, `SELECT DISTINCT owner FROM outbox`)
	if err != nil {
		return err
	}
	for _, owner := range owners {
		_, err := t.db.ExecContext(ctx, `DELETE FROM outbox WHERE owner = ?1 AND outcome != '' AND (finished < ?2 OR finished < ?3
			AND seq <= (SELECT seq FROM outbox WHERE owner = ?1 ORDER BY seq DESC LIMIT 1 OFFSET ?4))`,
			owner, now.Add(-keepFor).UnixMilli(), now.Add(-keepAll).UnixMilli(), keepPerOwner)
		if err != nil {
			return err
		}
	}
	return nil
}

func changes(result sql.Result, err error) (bool, error) {
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n > 0, err
}

// Journal reads an outbox's items, also while another process works on them.
type Journal struct{ table table }

// NewJournal returns the journal of the outbox in db.
func NewJournal(db *sql.DB) Journal { return Journal{table{db}} }

// Find returns the item with a key, if it is still remembered.
func (j Journal) Find(ctx context.Context, key string) (Record, bool, error) {
	found, err := j.table.records(ctx, "key = ?", key)
	if len(found) == 0 {
		return Record{}, false, err
	}
	return found[0], true, nil
}

// OfOwner returns an owner's latest items, newest first.
func (j Journal) OfOwner(ctx context.Context, owner string) ([]Record, error) {
	return j.table.records(ctx, "owner = ? ORDER BY seq DESC LIMIT ?", owner, keepPerOwner)
}

// OfLane returns a lane's latest items, newest first.
func (j Journal) OfLane(ctx context.Context, lane string) ([]Record, error) {
	return j.table.records(ctx, "lane = ? ORDER BY seq DESC LIMIT ?", lane, keepPerOwner)
}

// WaitingIn returns a lane's items that have not ended, oldest first.
func (j Journal) WaitingIn(ctx context.Context, kind Kind, lane string) ([]Record, error) {
	return j.table.records(ctx, "lane = ? AND kind = ? AND outcome = '' ORDER BY seq", lane, kind)
}

// Waiting returns the items that have not ended, oldest first.
func (j Journal) Waiting(ctx context.Context) ([]Record, error) {
	return j.table.records(ctx, "outcome = '' ORDER BY seq")
}
