package turn

import (
	"context"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
)

// greet tells a group how to use the bot, in the language of whoever added it.
func (h *Handler) greet(ctx context.Context, room nextcloud.Room, m nextcloud.Message) error {
	name := wording.UserText("@" + m.Parameters["user"].Name)
	text := h.People.Voice(ctx, m.Actor.ID, time.UTC).Render(wording.HelloGroup(name))
	return h.Courier.Say(ctx, deliver.Post{Key: keyOf(room.Token, m.ID) + "/greeting", Room: room.Token, Text: text, Silent: true})
}
