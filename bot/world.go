package bot

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/outbox"
	"tickler/bot/internal/tasks"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// filePatience is how long an answer waits for a file to be read.
const filePatience = 10 * time.Second

// world answers the dialog's questions about one message.
type world struct {
	*Bot
	ctx     context.Context
	room    nextcloud.Room
	user    nextcloud.UserID
	unread  error
	members func() []nextcloud.Participant
	recent  func() []deliver.Delivery
	// err voids the decision, which is then made again later.
	err error
}

func (b *Bot) worldOf(ctx context.Context, room nextcloud.Room, user nextcloud.UserID) *world {
	w := &world{Bot: b, ctx: ctx, room: room, user: user}
	w.members, w.recent = sync.OnceValue(w.readMembers), sync.OnceValue(w.readDeliveries)
	ctx, cancel := context.WithTimeout(ctx, filePatience)
	defer cancel()
	w.unread = b.scheduler.Load(ctx, scheduler.Owner(user))
	return w
}

func (w *world) Now() time.Time                   { return time.Now() }
func (w *world) Room() nextcloud.Room             { return w.room }
func (w *world) Members() []nextcloud.Participant { return w.members() }
func (w *world) Deliveries() []deliver.Delivery   { return w.recent() }
func (w *world) Unread() error                    { return w.unread }
func (w *world) Sending(s deliver.Subject) bool   { return w.courier.Sending(s) }
func (w *world) Nagging(s deliver.Subject) bool   { return w.courier.Nagging(s) }

func (w *world) OtherRoom(token nextcloud.RoomToken) (nextcloud.Room, bool) {
	return w.rooms.Room(token)
}

func (w *world) Jobs(owner scheduler.Owner) []scheduler.Entry { return w.scheduler.Jobs(owner) }

func (w *world) Settings() scheduler.Settings { return w.scheduler.Settings(scheduler.Owner(w.user)) }

func (w *world) Zone(owner scheduler.Owner) *time.Location {
	return w.people.Zone(w.ctx, nextcloud.UserID(owner))
}

func (w *world) MayExecute(owner scheduler.Owner) bool { return w.courier.MayExecute(owner) }

func (w *world) NoEmail() wording.Phrase {
	if w.courier.Mail == nil {
		return wording.NoMailServer
	}
	// If the server does not say, the delivery will find out.
	if address, err := w.people.Address(w.ctx, w.user); err == nil && address == "" {
		return wording.NoAddress
	}
	return ""
}

func (w *world) Tasks() ([]tasks.Task, error) {
	ctx, cancel := context.WithTimeout(w.ctx, filePatience)
	defer cancel()
	file, err := w.folders.files.Read(ctx, w.folders.of(w.user)+todoName, tasks.MaxBytes)
	if err != nil {
		return nil, err
	}
	all, err := tasks.Parse(file.Content)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", tasks.ErrUnreadable, err)
	}
	return all, nil
}

func (w *world) readMembers() []nextcloud.Participant {
	if w.room.Type == nextcloud.OneToOne {
		return nil
	}
	members, err := w.client.Participants(w.ctx, w.room.Token)
	w.err = cmp.Or(w.err, err)
	return members
}

func (w *world) readDeliveries() []deliver.Delivery {
	var records []outbox.Record
	var err error
	if w.room.Type == nextcloud.OneToOne {
		records, err = w.outbox.OfOwner(w.ctx, string(w.user))
	} else {
		records, err = w.outbox.OfLane(w.ctx, string(w.room.Token))
	}
	w.err = cmp.Or(w.err, err)
	return deliver.Deliveries(records)
}
