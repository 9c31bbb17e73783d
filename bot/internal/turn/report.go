package turn

import (
	"context"
	"slices"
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
	text, silent := wording.Report(r, voice.Now.Location().String(), h.Courier.MayExecute(r.Owner), h.unreachable(ctx, user, slices.Concat(r.Added, r.Changed)))
	return h.Courier.Say(ctx, deliver.Post{Key: key, User: user, Text: voice.Render(text), Silent: silent})
}

// unreachable says which of some jobs have a room or an addressee that cannot work. If the server does not tell, the delivery will.
func (h *Handler) unreachable(ctx context.Context, user nextcloud.UserID, entries []scheduler.Entry) (warnings []wording.Text) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	entries = slices.DeleteFunc(entries, func(e scheduler.Entry) bool { return !e.Job.Talk || e.Next.IsZero() })
	all, names := false, map[string]bool{}
	for _, e := range entries {
		all, names[e.Job.Room] = all || deliver.IsDirect(e.Job) || len(e.Job.Tell) > 0, true
	}
	delete(names, "")
	groups, err := h.Rooms.Groups(ctx, time.Now(), func(room nextcloud.Room) bool {
		for name := range names {
			if deliver.IsNamed(room, name) {
				return true
			}
		}
		return all
	}, user)
	if err != nil {
		return nil
	}
	rights := h.Courier.RightsIn(user, groups...)
	ownChat, _ := h.Rooms.Private(user)
	for _, e := range entries {
		for _, denial := range rights.Check(e, ownChat) {
			warnings = append(warnings, wording.WillNotArrive(wording.Title(e.Job.Text), denial.Text(wording.Title(denial.Name))))
		}
	}
	return warnings
}
