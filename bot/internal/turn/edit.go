package turn

import (
	"context"

	"tickler/bot/internal/dialog"
	"tickler/nextcloud"
)

// maxSinceEdited is how many messages are searched for the bot's answer to an edited one.
const maxSinceEdited = 2000

// mayHaveAnswered reports whether the bot may have acted on an edited message of
// which it knows nothing, as with a new or restored database. In a group the edit may
// be what addresses the bot, and only the chat tells: each answer there is a reply.
func (h *Handler) mayHaveAnswered(ctx context.Context, room nextcloud.Room, m dialog.Message) (bool, error) {
	if room.Type == nextcloud.OneToOne {
		return true, nil
	}
	read := 0
	for post, err := range h.Rooms.History(ctx, room.Token, 0) {
		if err != nil || post.ID == m.ID || post.Time.Before(m.Sent) {
			return false, err
		}
		if read++; read == maxSinceEdited || h.Courier.IsPost(post) && post.Parent != nil && post.Parent.ID == m.ID {
			return true, nil
		}
	}
	return false, nil
}
