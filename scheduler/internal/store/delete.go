package store

import (
	"context"
	"database/sql"

	"tickler/scheduler/database"
	"tickler/scheduler/internal/ledger"
)

// Delete removes an owner's book.
func Delete(ctx context.Context, db *sql.DB, owner ledger.Owner) error {
	return database.Transact(ctx, db, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM scheduler_jobs WHERE owner = ?; DELETE FROM scheduler_owners WHERE owner = ?`, string(owner), string(owner))
		return err
	})
}
