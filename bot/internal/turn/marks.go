package turn

import (
	"context"
	"maps"
	"slices"

	"tickler/bot/internal/dialog"
	"tickler/bot/internal/marks"
)

func (h *Handler) addMarks(ctx context.Context, s *dialog.Snapshot) (err error) {
	if s.MarksLostUntil, err = h.Courier.Marks.LostUntil(ctx); err == nil {
		s.Marks, err = h.marksFor(ctx, *s)
	}
	return err
}

// marksFor loads the marks that a snapshot's reminders may have.
func (h *Handler) marksFor(ctx context.Context, s dialog.Snapshot) ([]marks.Mark, error) {
	if s.InGroup() {
		return h.Courier.Marks.InRoom(ctx, s.Room.Token)
	}
	owners := slices.Collect(maps.Keys(s.Owners))
	for _, d := range s.Deliveries {
		if !slices.Contains(owners, d.Firing.Owner) {
			owners = append(owners, d.Firing.Owner)
		}
	}
	return h.Courier.Marks.OfOwners(ctx, owners)
}
