package bot

import (
	"context"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/dialog"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// listener is the bot as the scheduler sees it.
type listener struct{ *Bot }

func (l listener) Due(ctx context.Context, firings []scheduler.Firing) error {
	return l.courier.Due(ctx, firings)
}

func (l listener) Edited(ctx context.Context, o scheduler.Outcome) error {
	t, unfinished, err := l.store.Turn(ctx, o.Edit.Key)
	switch {
	case !unfinished:
		return err
	case o.Err != nil:
		return l.failed(ctx, t, o.Err, o.Final)
	case len(t.Tasks) > 0:
		return l.outbox.Add(ctx, tasksItem(t))
	}
	return l.saved(ctx, t)
}

func (l listener) Changed(ctx context.Context, r scheduler.Report) error {
	user := nextcloud.UserID(r.Owner)
	if len(r.Undo) > 0 {
		if err := l.offerUndo(ctx, user, &dialog.Undo{Owner: r.Owner, At: time.Now(), Changes: r.Undo}); err != nil {
			return err
		}
	}
	text, silent := dialog.Notice(l.people.Voice(ctx, user, l.people.Zone(ctx, user)), r, l.courier.MayExecute(r.Owner))
	return l.courier.Say(ctx, deliver.Post{Key: "report/" + string(user) + "/" + r.Key, User: user, Text: text, Silent: silent})
}

func (l listener) offerUndo(ctx context.Context, user nextcloud.UserID, undo *dialog.Undo) error {
	release, err := l.speakers.hold(ctx, user)
	if err != nil {
		return err
	}
	defer release()
	person, err := l.store.Person(ctx, user)
	if err != nil {
		return err
	}
	person.Undo = undo
	return l.store.SavePerson(ctx, user, person)
}
