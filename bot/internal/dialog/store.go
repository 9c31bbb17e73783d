package dialog

import (
	"context"
	"database/sql"
	"time"

	"tickler/nextcloud"
	"tickler/scheduler/database"
)

const schema = `
CREATE TABLE conversations (user TEXT, room TEXT, state TEXT NOT NULL, updated INTEGER NOT NULL, PRIMARY KEY (user, room));
CREATE TABLE people (user TEXT PRIMARY KEY, person TEXT NOT NULL);
CREATE TABLE turns (seq INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, turn TEXT NOT NULL);`

// conversationLife is how long a list's numbers outlast the last message.
const conversationLife = 90 * 24 * time.Hour

// Store keeps conversations, and the turns that are not finished.
type Store struct{ db *sql.DB }

// OpenStore migrates the tables, and forgets conversations that ended long ago.
func OpenStore(ctx context.Context, db *sql.DB) (Store, error) {
	if err := database.Migrate(ctx, db, "dialog", schema); err != nil {
		return Store{}, err
	}
	_, err := db.ExecContext(ctx, `DELETE FROM conversations WHERE updated < ?`, time.Now().Add(-conversationLife).UnixMilli())
	return Store{db}, err
}

// State is zero for a new conversation.
func (s Store) State(ctx context.Context, user nextcloud.UserID, room nextcloud.RoomToken) (State, error) {
	state, _, err := first[State](ctx, s.db, `SELECT state FROM conversations WHERE user = ? AND room = ?`, user, room)
	return state, err
}

// Person is zero for a new user.
func (s Store) Person(ctx context.Context, user nextcloud.UserID) (Person, error) {
	person, _, err := first[Person](ctx, s.db, `SELECT person FROM people WHERE user = ?`, user)
	return person, err
}

// SavePerson is for what changes outside a conversation.
func (s Store) SavePerson(ctx context.Context, user nextcloud.UserID, p Person) error {
	_, err := s.db.ExecContext(ctx, `REPLACE INTO people VALUES (?, ?)`, user, database.JSON[Person]{V: &p})
	return err
}

// Commit stores a decision whole. Its message is never decided on again.
func (s Store) Commit(ctx context.Context, d Decision) error {
	t := d.Turn
	return database.Transact(ctx, s.db, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `REPLACE INTO conversations VALUES (?, ?, ?, ?)`,
			t.User, t.Room, database.JSON[State]{V: &d.State}, time.Now().UnixMilli()); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `REPLACE INTO people VALUES (?, ?)`, t.User, database.JSON[Person]{V: &d.Person}); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO turns (key, turn) VALUES (?, ?)`, t.Key, database.JSON[Turn]{V: &t})
		return err
	})
}

// Turn returns an unfinished turn.
func (s Store) Turn(ctx context.Context, key string) (Turn, bool, error) {
	return first[Turn](ctx, s.db, `SELECT turn FROM turns WHERE key = ?`, key)
}

// Unfinished returns all such turns, oldest first.
func (s Store) Unfinished(ctx context.Context) ([]Turn, error) {
	return all[Turn](ctx, s.db, `SELECT turn FROM turns ORDER BY seq`)
}

// Finish forgets a turn.
func (s Store) Finish(ctx context.Context, key string) error {
	_, err := s.db.ExecContext(ctx, `DELETE FROM turns WHERE key = ?`, key)
	return err
}

func all[T any](ctx context.Context, db *sql.DB, query string, args ...any) ([]T, error) {
	return database.Select(ctx, db, func(v *T) []any { return []any{database.JSON[T]{V: v}} }, query, args...)
}

func first[T any](ctx context.Context, db *sql.DB, query string, args ...any) (v T, found bool, err error) {
	rows, err := all[T](ctx, db, query, args...)
	if len(rows) == 0 {
		return v, false, err
	}
	return rows[0], true, nil
}
