package turn

import (
	"context"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/dialog"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// Changed tells an owner what their saves by hand have changed, and records what undo could restore.
func (h *Handler) Changed(ctx context.Context, r scheduler.Report) error {
	user := nextcloud.UserID(r.Owner)
	key := "report/" + string(user) + "/" + r.Key
	if len(r.Undo) > 0 {
		record := dialog.Record{Owner: r.Owner, At: time.Now(), Changes: dialog.Reversed(r.Undo)}
		if err := addRecord(ctx, h.Store.db, key, user, record); err != nil {
			return err
		}
	}
	voice := h.People.Voice(ctx, user, h.People.Zone(ctx, user))
	text, silent := wording.Report(r, voice.Now.Location().String(), h.Courier.MayExecute(r.Owner))
	return h.Courier.Say(ctx, deliver.Post{Key: key, User: user, Text: voice.Render(text), Silent: silent})
}
