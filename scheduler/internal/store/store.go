// Package store keeps each owner's book in SQLite. It writes only the rows that
// have changed, and all of them in one transaction.
package store

import (
	"context"
	"database/sql"
	"fmt"

	"tickler/scheduler/database"
	"tickler/scheduler/internal/ledger"
)

const tables = `
CREATE TABLE scheduler_owners (owner TEXT PRIMARY KEY, head TEXT NOT NULL);
CREATE TABLE scheduler_jobs (
	owner TEXT NOT NULL, id TEXT NOT NULL, job TEXT NOT NULL, position INTEGER NOT NULL,
	since INTEGER NOT NULL, after INTEGER NOT NULL, next INTEGER NOT NULL,
	handing INTEGER NOT NULL, missed INTEGER NOT NULL, state INTEGER NOT NULL, recovered INTEGER NOT NULL,
	PRIMARY KEY (owner, id)
)`

// Migrate creates or upgrades the tables.
func Migrate(ctx context.Context, db *sql.DB) error {
	return database.Migrate(ctx, db, "scheduler", tables)
}

// Load returns every book, in the order of the owners' ids.
func Load(ctx context.Context, db *sql.DB) ([]ledger.Book, error) {
	books, err := database.Select(ctx, db, func(b *ledger.Book) []any {
		b.Head = &ledger.Head{}
		return []any{&b.Owner, database.JSON[ledger.Head]{V: b.Head}}
	}, "SELECT owner, head FROM scheduler_owners ORDER BY owner")
	if err != nil {
		return nil, fmt.Errorf("load the owners: %w", err)
	}
	for i := range books {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		// With a context that can end, the driver spends a goroutine on each row.
		if books[i].Records, err = loadRecords(context.WithoutCancel(ctx), db, books[i].Owner); err != nil {
			return nil, fmt.Errorf("load the jobs of %s: %w", books[i].Owner, err)
		}
	}
	return books, nil
}

func loadRecords(ctx context.Context, db *sql.DB, owner ledger.Owner) ([]*ledger.Record, error) {
	records, err := database.Select(ctx, db, func(row **ledger.Record) []any {
		r := &ledger.Record{}
		*row = r
		return []any{(*string)(&r.ID), (*string)(&r.Job), &r.Position, &r.Since, &r.After, &r.Next, &r.PendingFiring, &r.Missed, &r.State, &r.Recovered}
	}, `SELECT id, job, position, since, after, next, handing, missed, state, recovered
		FROM scheduler_jobs WHERE owner = ? ORDER BY position`, owner)
	for _, r := range records {
		r.Job = ledger.PackJSON(string(r.Job))
		r.ID = r.Job.Share(r.ID)
	}
	return records, err
}

// Update is a book as it is stored (the zero Book if it is not), and as it should be.
type Update struct{ Old, New ledger.Book }

// Save makes all the updates, or none.
func Save(ctx context.Context, db *sql.DB, updates []Update) error {
	ctx = context.WithoutCancel(ctx) // a commit is short, and worth finishing
	return database.Transact(ctx, db, func(tx *sql.Tx) error {
		for _, u := range updates {
			if err := u.save(ctx, tx); err != nil {
				return fmt.Errorf("save the jobs of %s: %w", u.New.Owner, err)
			}
		}
		return nil
	})
}

func (u Update) save(ctx context.Context, tx *sql.Tx) (err error) {
	exec := func(query string, args ...any) {
		if err == nil {
			_, err = tx.ExecContext(ctx, query, args...)
		}
	}
	owner := string(u.New.Owner)
	if u.New.Head != u.Old.Head {
		exec("REPLACE INTO scheduler_owners VALUES (?, ?)", owner, database.JSON[ledger.Head]{V: u.New.Head})
	}
	stale := map[ledger.ID]*ledger.Record{}
	for i, r := range u.Old.Records {
		if !isAt(u.New.Records, i, r) {
			stale[r.ID] = r
		}
	}
	for i, r := range u.New.Records {
		if isAt(u.Old.Records, i, r) {
			continue
		}
		old := stale[r.ID]
		delete(stale, r.ID)
		if old == nil || *old != *r {
			exec(`INSERT INTO scheduler_jobs VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11) ON CONFLICT DO UPDATE SET
				job = ?3, position = ?4, since = ?5, after = ?6, next = ?7, handing = ?8, missed = ?9, state = ?10, recovered = ?11`,
				owner, string(r.ID), r.Job.JSON(), r.Position, r.Since, r.After, r.Next, r.PendingFiring, r.Missed, r.State, r.Recovered)
		}
	}
	for id := range stale {
		exec("DELETE FROM scheduler_jobs WHERE owner = ? AND id = ?", owner, string(id))
	}
	return err
}

func isAt(records []*ledger.Record, i int, r *ledger.Record) bool {
	return i < len(records) && records[i] == r
}
