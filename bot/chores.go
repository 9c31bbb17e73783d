package bot

import (
	"context"
	"encoding/json"
	"strings"

	"tickler/bot/internal/dialog"
	"tickler/bot/internal/outbox"
	"tickler/bot/internal/parse"
	"tickler/nextcloud"
)

// The outbox also retries the work on files other than CRON.md.
const (
	tasksKind outbox.Kind = "tasks"
	shareKind outbox.Kind = "share"
)

// chore is the payload of both kinds.
type chore struct {
	Turn     string     `json:"turn"`
	Language parse.Code `json:"language"`
	// Asked says that the user is waiting for the link.
	Asked bool `json:"asked,omitempty"`
}

func tasksItem(t dialog.Turn) outbox.Item { return choreItem(tasksKind, t) }
func shareItem(t dialog.Turn) outbox.Item { return choreItem(shareKind, t) }

func choreItem(kind outbox.Kind, t dialog.Turn) outbox.Item {
	payload, _ := json.Marshal(chore{t.Key, t.Language, !t.Writes()}) // strings and a bool
	return outbox.Item{Key: t.Key + "/" + string(kind), Kind: kind, Lane: string(t.User), Owner: string(t.User), Payload: payload}
}

// reportFault tells the owner of an item that is set aside, and ends the turn that waits for it.
func (b *Bot) reportFault(ctx context.Context, r outbox.Record) error {
	if err := b.courier.ReportFault(ctx, r); err != nil || r.Kind != tasksKind {
		return err
	}
	// The payload may be what is broken, so the turn is taken from the key.
	return b.finish(ctx, dialog.Turn{Key: strings.TrimSuffix(r.Key, "/"+string(tasksKind)), User: nextcloud.UserID(r.Owner)})
}
