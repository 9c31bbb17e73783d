package turn

import (
	"context"
	"database/sql"
	"time"

	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler/database"
)

// holdGroupFor is how long a group's later messages wait for one whose author cannot be identified.
const holdGroupFor = time.Minute

// identify makes sure that what is stored under the author's id is theirs. If it reports
// false without an error, the message has been dealt with.
func (h *Handler) identify(ctx context.Context, room nextcloud.Room, m heard, key string) (bool, error) {
	err := h.Accounts.Heard(ctx, m.User, m.At, m.Addressed)
	if err == nil || ctx.Err() != nil || room.Type == nextcloud.OneToOne || time.Since(m.At) < holdGroupFor {
		return err == nil, err
	}
	h.Log.Warn("cannot check who wrote a message", "room", room.Token, "message", m.ID, "error", err)
	if !m.Addressed {
		return false, nil
	}
	return false, h.notify(ctx, room, m, key+"/reply", wording.CannotIdentify)
}

// Rooms returns where a user has a conversation.
func (s Store) Rooms(ctx context.Context, user nextcloud.UserID) ([]nextcloud.RoomToken, error) {
	return database.Select(ctx, s.db, func(room *nextcloud.RoomToken) []any { return []any{room} }, `SELECT room FROM conversations WHERE user = ?`, user)
}

// Forget drops a user's conversations, unfinished turns and records. It also empties
// the records of what moderators did to their jobs, or an undo would bring those back.
func (h *Handler) Forget(ctx context.Context, user nextcloud.UserID) error {
	err := database.Transact(ctx, h.Store.db, func(tx *sql.Tx) error {
		for _, statement := range []string{
			`DELETE FROM conversations WHERE user = ?`,
			`DELETE FROM people WHERE user = ?`,
			`DELETE FROM turns WHERE iif(json_valid(turn), turn ->> 'user', NULL) = ?`,
			`DELETE FROM records WHERE user = ?`,
			`UPDATE records SET record = json_object('owner', user) WHERE iif(json_valid(record), record ->> 'owner', NULL) = ?`,
		} {
			if _, err := tx.ExecContext(ctx, statement, user); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		h.gates.forget(user)
	}
	return err
}

func (all *userGates) forget(user nextcloud.UserID) {
	all.with(user, func(g *gate) {
		for turn := range g.unsaved {
			delete(all.byTurn, turn)
		}
		clear(g.saving)
		clear(g.unsaved)
	})
}
