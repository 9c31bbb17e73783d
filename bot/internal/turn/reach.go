package turn

import (
	"context"
	"errors"
	"slices"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/dialog"
	"tickler/bot/internal/rooms"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// This file adds to a snapshot what lies beyond its room: the speaker's other groups, the
// people in them, and what others have set for the speaker.

// maxProfiles bounds the zones that one message has looked up. The server allows few.
const maxProfiles = 5

func (h *Handler) addReach(ctx context.Context, s *dialog.Snapshot, user nextcloud.UserID, needs dialog.Reach) error {
	asking, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	var others map[scheduler.Owner][]scheduler.Entry
	var jobs []scheduler.Job
	if !s.InGroup() && needs.Existing {
		others = h.Scheduler.Mentioning(string(user), deliver.Everyone)
		others[scheduler.Owner(user)] = h.Scheduler.Jobs(scheduler.Owner(user))
		for _, entries := range others {
			for _, e := range entries {
				jobs = append(jobs, e.Job)
			}
		}
		delete(others, scheduler.Owner(user))
	}

	var since time.Time
	if needs.AllGroups || len(needs.Names)+len(needs.Rooms) > 0 {
		since = time.Now()
	}
	all := needs.AllGroups || !s.InGroup() && len(needs.Names) > 0 ||
		slices.ContainsFunc(jobs, func(job scheduler.Job) bool { return deliver.IsDirect(job) || len(job.Tell) > 0 })
	for _, job := range jobs {
		if job.Room != "" && !slices.Contains(needs.Rooms, job.Room) {
			needs.Rooms = append(needs.Rooms, job.Room)
		}
	}
	var groups []rooms.Group
	if all || len(needs.Rooms) > 0 {
		groups, s.RightsErr = h.Rooms.Groups(asking, since, func(room nextcloud.Room) bool {
			return room.Token != s.Room.Token && (all || slices.ContainsFunc(needs.Rooms, func(name string) bool { return deliver.IsNamed(room, name) }))
		}, user)
	}
	if s.InGroup() {
		groups = append(groups, rooms.Group{Room: s.Room, Members: s.Members})
	}
	s.Rights = h.Courier.RightsIn(user, groups...)

	s.Zones = map[nextcloud.UserID]*time.Location{}
	named := s.Named(needs.Names)
	for _, m := range s.Rights.Contacts() {
		s.Zones[m.User] = h.People.OwnZone(asking, m.User, len(named) <= maxProfiles && slices.Contains(named, m.User))
		if owner := scheduler.Owner(m.User); others[owner] != nil && h.People.Allowed(m.User) && !h.Accounts.IsDeleted(m.User) {
			s.Owners[owner] = h.owner(ctx, owner, others[owner])
		}
	}
	if s.InGroup() || !needs.Existing {
		return nil
	}
	return h.addDeliveries(ctx, s, user)
}

// addDeliveries adds the reminders that others have sent to the speaker: in their own chat, or by name in a group.
func (h *Handler) addDeliveries(ctx context.Context, s *dialog.Snapshot, user nextcloud.UserID) (err error) {
	lanes := []string{string(s.Room.Token)}
	for _, g := range s.Rights.Groups {
		lanes = append(lanes, string(g.Token))
	}
	for _, lane := range lanes {
		records, laneErr := h.Outbox.OfLane(ctx, lane)
		err = errors.Join(err, laneErr)
		for _, d := range deliver.Deliveries(records) {
			owner := d.Firing.Owner
			if owner == scheduler.Owner(user) || !d.InTalk() || !slices.Contains(d.Firing.Job.Addressees, string(user)) {
				continue
			}
			if _, known := s.Owners[owner]; !known {
				s.Owners[owner] = h.owner(ctx, owner, nil)
			}
			s.Deliveries = append(s.Deliveries, d)
		}
	}
	if len(s.Owners) > 1 {
		slices.SortStableFunc(s.Deliveries, func(a, b deliver.Delivery) int { return b.Firing.At.Compare(a.Firing.At) })
	}
	return err
}

// namedRooms finds the groups that an owner's jobs give by name.
func (h *Handler) namedRooms(ctx context.Context, owner scheduler.Owner, entries []scheduler.Entry) map[string]nextcloud.RoomToken {
	tokens := map[string]nextcloud.RoomToken{}
	for _, e := range entries {
		_, isToken := h.Rooms.Room(nextcloud.RoomToken(e.Job.Room))
		if _, tried := tokens[e.Job.Room]; !isToken && !tried && e.Job.Room != "" {
			tokens[e.Job.Room], _ = h.Courier.RoomNamed(ctx, nextcloud.UserID(owner), e.Job.Room, time.Time{})
		}
	}
	return tokens
}
