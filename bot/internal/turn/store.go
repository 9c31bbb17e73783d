package turn

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"tickler/bot/internal/dialog"
	"tickler/bot/internal/tasks"
	"tickler/nextcloud"
	"tickler/scheduler/database"
)

var schema = []string{`
CREATE TABLE conversations (user TEXT, room TEXT, state TEXT NOT NULL, updated INTEGER NOT NULL, PRIMARY KEY (user, room));
CREATE TABLE people (user TEXT PRIMARY KEY, person TEXT NOT NULL);
CREATE TABLE turns (seq INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, turn TEXT NOT NULL);`, `
CREATE TABLE records (seq INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, user TEXT NOT NULL, at INTEGER NOT NULL, record TEXT NOT NULL);
CREATE INDEX records_user ON records (user, seq);`,
}

// conversationLife is how long a list's numbers outlast the last message.
const conversationLife = 90 * 24 * time.Hour

var errUndecodable = errors.New("a stored value cannot be decoded")

// Store keeps conversations, the turns that are not finished, and the records of what they changed.
type Store struct{ db *sql.DB }

// OpenStore migrates the tables, and forgets what ended long ago.
func OpenStore(ctx context.Context, db *sql.DB) (Store, error) {
	if err := database.Migrate(ctx, db, "dialog", schema...); err != nil {
		return Store{}, err
	}
	if err := upgradeFormat1(ctx, db); err != nil {
		return Store{}, err
	}
	_, err := db.ExecContext(ctx, `DELETE FROM conversations WHERE updated < ?; DELETE FROM records WHERE at < ?`,
		time.Now().Add(-conversationLife).UnixMilli(), time.Now().Add(-dialog.UndoLife).UnixMilli())
	return Store{db}, err
}

// state is zero for a new conversation.
func (s Store) state(ctx context.Context, user nextcloud.UserID, room nextcloud.RoomToken) (dialog.State, error) {
	state, _, err := selectJSON[dialog.State](ctx, s.db, `SELECT state FROM conversations WHERE user = ? AND room = ?`, user, room)
	return state, err
}

func (s Store) forget(ctx context.Context, user nextcloud.UserID, room nextcloud.RoomToken) error {
	_, err := s.db.ExecContext(ctx, `DELETE FROM conversations WHERE user = ? AND room = ?`, user, room)
	return err
}

// startOver keeps of each conversation only which messages have had their turn.
func (s Store) startOver(ctx context.Context) error {
	_, err := s.db.ExecContext(ctx, `UPDATE conversations SET state = json_object('handled', state -> '$.handled') WHERE json_valid(state);
		DELETE FROM records`)
	return err
}

// Person is zero for a new user, and for one whose row cannot be decoded: it holds nothing that cannot be learnt again.
func (s Store) Person(ctx context.Context, user nextcloud.UserID) (dialog.Person, error) {
	person, _, err := selectJSON[dialog.Person](ctx, s.db, `SELECT person FROM people WHERE user = ?`, user)
	if errors.Is(err, errUndecodable) {
		return dialog.Person{}, nil
	}
	return person, err
}

func (s Store) markWelcomed(ctx context.Context, user nextcloud.UserID) error {
	_, err := s.db.ExecContext(ctx, `UPDATE people SET person = json_set(person, '$.welcomed', json('true')) WHERE user = ?`, user)
	return err
}

// SaveIntroduced sets Introduced and OwnChat of a user's Person.
func (s Store) SaveIntroduced(ctx context.Context, user nextcloud.UserID, ownChat nextcloud.RoomToken) error {
	_, err := s.db.ExecContext(ctx, `INSERT INTO people VALUES (?, json_object('introduced', json('true'), 'own_chat', ?))
		ON CONFLICT DO UPDATE SET person = json_patch(person, excluded.person)`, user, ownChat)
	return err
}

// commit stores a decision whole. Its message is never decided on again.
func (s Store) commit(ctx context.Context, t Turn, d dialog.Decision) error {
	return database.Transact(ctx, s.db, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `REPLACE INTO conversations VALUES (?, ?, ?, ?); REPLACE INTO people VALUES (?, ?);
			REPLACE INTO turns (key, turn) VALUES (?, ?)`,
			t.User, t.Room, asJSON(d.State), time.Now().UnixMilli(), t.User, asJSON(d.Person), t.Key, asJSON(t))
		if err != nil || d.Record == nil {
			return err
		}
		return addRecord(ctx, tx, t.Key, t.User, *d.Record)
	})
}

func (s Store) turn(ctx context.Context, key string) (t Turn, unfinished bool, err error) {
	return selectJSON[Turn](ctx, s.db, `SELECT turn FROM turns WHERE key = ?`, key)
}

// unfinished returns the keys of all such turns, oldest first.
func (s Store) unfinished(ctx context.Context) ([]string, error) {
	return database.Select(ctx, s.db, func(key *string) []any { return []any{key} }, `SELECT key FROM turns ORDER BY seq`)
}

func (s Store) finish(ctx context.Context, key string) error {
	_, err := s.db.ExecContext(ctx, `DELETE FROM turns WHERE key = ?`, key)
	return err
}

// execer is a database or a transaction.
type execer interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
}

// addRecord stores what is about to be changed, so that an undo need not wait for
// the write. recordTasks and clearRecord then make it what was changed.
func addRecord(ctx context.Context, db execer, key string, user nextcloud.UserID, r dialog.Record) error {
	_, err := db.ExecContext(ctx, `DELETE FROM records WHERE user = ? AND at < ?; INSERT OR IGNORE INTO records (key, user, at, record) VALUES (?, ?, ?, ?)`,
		user, r.At.Add(-dialog.UndoLife).UnixMilli(), key, user, r.At.UnixMilli(), asJSON(r))
	return err
}

func (s Store) recordTasks(ctx context.Context, key string, made []tasks.Edit) error {
	_, err := s.db.ExecContext(ctx, `UPDATE records SET record = json_replace(record, '$.tasks', json(?)) WHERE key = ?`, asJSON(made), key)
	return err
}

func (s Store) clearRecord(ctx context.Context, key string) error {
	_, err := s.db.ExecContext(ctx, `UPDATE records SET record = json_object('owner', user) WHERE key = ?`, key)
	return err
}

// lastRecord is nil if there is none that can be read.
func (s Store) lastRecord(ctx context.Context, user nextcloud.UserID) (*dialog.Record, error) {
	r, _, err := selectJSON[*dialog.Record](ctx, s.db, `SELECT record FROM records WHERE user = ? ORDER BY seq DESC LIMIT 1`, user)
	if errors.Is(err, errUndecodable) {
		return nil, nil
	}
	return r, err
}

func asJSON[T any](v T) database.JSON[T] { return database.JSON[T]{V: &v} }

// selectJSON decodes the one value that a query finds, if any.
func selectJSON[T any](ctx context.Context, db *sql.DB, query string, args ...any) (v T, found bool, err error) {
	var text []byte
	if err := db.QueryRowContext(ctx, query, args...).Scan(&text); errors.Is(err, sql.ErrNoRows) {
		return v, false, nil
	} else if err != nil {
		return v, false, err
	}
	if err := json.Unmarshal(text, &v); err != nil {
		return v, false, fmt.Errorf("%w: %w", errUndecodable, err)
	}
	return v, true, nil
}
