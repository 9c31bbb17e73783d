// Package database opens the SQLite file that holds what has happened. Each
// package owns its tables and brings its own migrations.
package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"

	"github.com/mattn/go-sqlite3"
)

// Reasons why a database cannot be used.
var (
	ErrNewer   = errors.New("the database was written by a newer version of tickler")
	ErrCorrupt = errors.New("the database is corrupt")
)

// Open opens or creates the database at path. A commit is on disk when it returns.
func Open(ctx context.Context, path string) (*sql.DB, error) {
	// SQLite would make it readable to all, and gives its journals the same mode.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
		_ = file.Close() // nothing was written
	}
	db, err := open(path, "_journal_mode=WAL&_synchronous=FULL&_txlock=immediate&_stmt_cache_size=64")
	if err != nil {
		return nil, err
	}
	if err := prepare(ctx, db); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), db.Close())
	}
	return db, nil
}

// OpenReadOnly opens a database that a running daemon may be using.
func OpenReadOnly(path string) (*sql.DB, error) {
	return open(path, "mode=ro")
}

func open(path, options string) (*sql.DB, error) {
	name := url.URL{Scheme: "file", OmitHost: true, Path: path, RawQuery: options + "&_busy_timeout=5000"}
	db, err := sql.Open("sqlite3", name.String())
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	// SQLite has one writer anyway, and waiting in Go is fairer than its busy loop.
	db.SetMaxOpenConns(1)
	return db, nil
}

func prepare(ctx context.Context, db *sql.DB) error {
	var verdict string
	err := db.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict)
	var failure sqlite3.Error
	switch {
	case errors.As(err, &failure) && (failure.Code == sqlite3.ErrCorrupt || failure.Code == sqlite3.ErrNotADB):
		return fmt.Errorf("%w: %w", ErrCorrupt, err)
	case err != nil:
		return err
	case verdict != "ok":
		return fmt.Errorf("%w: %s", ErrCorrupt, verdict)
	}
	_, err = db.ExecContext(ctx, "CREATE TABLE IF NOT EXISTS versions (part TEXT PRIMARY KEY, version INTEGER NOT NULL)")
	return err
}

// Migrate runs the steps that part's tables have not had yet. A released step
// is never changed: append another.
func Migrate(ctx context.Context, db *sql.DB, part string, steps ...string) error {
	return Transact(ctx, db, func(tx *sql.Tx) error {
		var version int
		err := tx.QueryRowContext(ctx, "SELECT coalesce(max(version), 0) FROM versions WHERE part = ?", part).Scan(&version)
		if err != nil || version == len(steps) {
			return err
		}
		if version > len(steps) {
			return fmt.Errorf("%w: its %s tables are at version %d, and this one knows %d", ErrNewer, part, version, len(steps))
		}
		for _, step := range steps[version:] {
			if _, err := tx.ExecContext(ctx, step); err != nil {
				return fmt.Errorf("migrate the %s tables: %w", part, err)
			}
		}
		_, err = tx.ExecContext(ctx, "REPLACE INTO versions VALUES (?, ?)", part, len(steps))
		return err
	})
}

// Transact commits what work does, or nothing if it fails.
func Transact(ctx context.Context, db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // the cause is the error that matters
		return err
	}
	return tx.Commit()
}

// Select runs a query and scans each row into the fields that columns points at.
func Select[T any](ctx context.Context, db *sql.DB, columns func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }() // rows.Err reports what went wrong
	var all []T
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}
