package turn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/dialog"
	"tickler/bot/internal/outbox"
	"tickler/bot/internal/tasks"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// readTimeout is how long an answer waits for each thing that it asks the server.
const readTimeout = 10 * time.Second

// snapshot gathers what any decision needs.
func (h *Handler) snapshot(ctx context.Context, room nextcloud.Room, user nextcloud.UserID) (s dialog.Snapshot, err error) {
	speaker := scheduler.Owner(user)
	loading, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	s = dialog.Snapshot{Room: room, LoadErr: h.Scheduler.Load(loading, speaker), Settings: h.Scheduler.Settings(speaker)}
	s.Owners = map[scheduler.Owner]dialog.Owner{speaker: h.owner(ctx, speaker, h.Scheduler.Jobs(speaker))}
	s.Now = time.Now().In(s.Owners[speaker].Zone)

	var records []outbox.Record
	var personErr, recordErr, membersErr error
	s.Person, personErr = h.Store.Person(ctx, user)
	s.Person = h.People.WithNextcloudLanguage(ctx, user, s.Person, s.Settings)
	s.LastRecord, recordErr = h.Store.lastRecord(ctx, user)
	if s.InGroup() {
		s.Members, membersErr = h.Rooms.Members(ctx, room.Token, time.Now())
		records, err = h.Outbox.OfLane(ctx, string(room.Token))
	} else {
		records, err = h.Outbox.OfOwner(ctx, string(user))
	}
	s.Deliveries = deliver.Deliveries(records)
	for _, member := range s.Members {
		owner := scheduler.Owner(member.User)
		jobs := h.Scheduler.Jobs(owner)
		if owner != speaker && !h.Accounts.IsDeleted(member.User) && slices.ContainsFunc(jobs, func(e scheduler.Entry) bool { return deliver.IsNamed(room, e.Job.Room) }) {
			s.Owners[owner] = h.owner(ctx, owner, jobs)
		}
	}
	return s, errors.Join(err, personErr, recordErr, membersErr)
}

func (h *Handler) owner(ctx context.Context, id scheduler.Owner, entries []scheduler.Entry) dialog.Owner {
	o := dialog.Owner{Zone: h.People.Zone(ctx, nextcloud.UserID(id)), MayExecute: h.Courier.MayExecute(id), Jobs: make([]dialog.Job, len(entries))}
	o.Name, o.Voice, o.Rooms = h.Courier.NameOf(nextcloud.UserID(id)), h.People.Voice(ctx, nextcloud.UserID(id), o.Zone), h.namedRooms(ctx, id, entries)
	for i, e := range entries {
		subject := deliver.Subject{Owner: id, ID: e.ID}
		o.Jobs[i] = dialog.Job{Entry: e, Sending: h.Courier.Sending(subject), Nagging: h.Courier.Nagging(subject), Deadline: h.Courier.Deadline(subject)}
	}
	return o
}

// complete adds what only some messages need.
func (h *Handler) complete(ctx context.Context, s *dialog.Snapshot, user nextcloud.UserID, needs dialog.Needs) {
	if needs.Tasks {
		s.Tasks, s.TasksErr = h.readTasks(ctx, user)
	}
	if needs.Email {
		s.NoEmail = h.whyNoEmail(ctx, user)
	}
}

func (h *Handler) readTasks(ctx context.Context, user nextcloud.UserID) ([]tasks.Task, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	file, err := h.Folders.Files.Read(ctx, h.Folders.TasksPath(user), tasks.MaxBytes)
	if err != nil {
		return nil, err
	}
	all, err := tasks.Parse(file.Content)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", tasks.ErrUnreadable, err)
	}
	return all, nil
}

func (h *Handler) whyNoEmail(ctx context.Context, user nextcloud.UserID) wording.Text {
	if h.Courier.Mail == nil {
		return wording.NoMailServer
	}
	address, err := h.People.Address(ctx, user) // if the server does not say, the delivery will find out
	return wording.If(err == nil && address == "", wording.NoAddress)
}
