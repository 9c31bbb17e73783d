package bot

import (
	"encoding/json"

	"tickler/bot/internal/dialog"
	"tickler/bot/internal/outbox"
	"tickler/bot/internal/parse"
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
