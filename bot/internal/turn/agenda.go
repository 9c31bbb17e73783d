package turn

import (
	"context"

	"tickler/bot/internal/dialog"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
)

// Agenda is what "what's on today?" would show a user in a room, or nil for an empty day.
func (h *Handler) Agenda(ctx context.Context, room nextcloud.Room, user nextcloud.UserID) (wording.Text, error) {
	s, err := h.snapshot(ctx, room, user)
	if err == nil {
		err = h.addReach(ctx, &s, user, dialog.Reach{Existing: true})
	}
	if err != nil {
		return nil, err
	}
	return dialog.Agenda(user, s), nil
}
