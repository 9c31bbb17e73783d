package webhook

import (
	"context"
	"database/sql"

	"tickler/nextcloud"
	"tickler/scheduler/database"
)

const schema = `CREATE TABLE webhook_rooms (room TEXT PRIMARY KEY, bot INTEGER NOT NULL)`

// advisedOnly stands for a group whose moderator has been told how to enable the webhook.
const advisedOnly nextcloud.BotID = 0

// table holds the rooms that have been tended to, and which webhook the bot has enabled in each.
type table struct {
	db   *sql.DB
	bots map[nextcloud.RoomToken]nextcloud.BotID
}

func openTable(ctx context.Context, db *sql.DB) (table, error) {
	t := table{db, map[nextcloud.RoomToken]nextcloud.BotID{}}
	if err := database.Migrate(ctx, db, "webhook", schema); err != nil {
		return t, err
	}
	type row struct {
		room nextcloud.RoomToken
		bot  nextcloud.BotID
	}
	rows, err := database.Select(ctx, db, func(r *row) []any { return []any{&r.room, &r.bot} }, `SELECT room, bot FROM webhook_rooms`)
	for _, r := range rows {
		t.bots[r.room] = r.bot
	}
	return t, err
}

func (t table) set(ctx context.Context, room nextcloud.RoomToken, bot nextcloud.BotID) error {
	_, err := t.db.ExecContext(ctx, `REPLACE INTO webhook_rooms VALUES (?, ?)`, room, bot)
	if err == nil {
		t.bots[room] = bot
	}
	return err
}

func (t table) keepOnly(ctx context.Context, keep func(nextcloud.RoomToken) bool) error {
	for room := range t.bots {
		if keep(room) {
			continue
		}
		if _, err := t.db.ExecContext(ctx, `DELETE FROM webhook_rooms WHERE room = ?`, room); err != nil {
			return err
		}
		delete(t.bots, room)
	}
	return nil
}
