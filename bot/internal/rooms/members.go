package rooms

import (
	"context"
	"maps"
	"time"

	"tickler/nextcloud"
)

// cacheMembersFor lets a burst of reminders share one request for each room.
const cacheMembersFor = 30 * time.Second

type memberList struct {
	members []nextcloud.Participant
	asked   time.Time
}

// Members returns the users, user groups and teams in a room, from an answer that is no older than since.
func (d *Directory) Members(ctx context.Context, token nextcloud.RoomToken, since time.Time) ([]nextcloud.Participant, error) {
	d.mu.Lock()
	maps.DeleteFunc(d.members, func(_ nextcloud.RoomToken, l memberList) bool { return time.Since(l.asked) > cacheMembersFor })
	cached, ok := d.members[token]
	d.mu.Unlock()
	if ok && !cached.asked.Before(since) {
		return cached.members, nil
	}
	asked := time.Now()
	members, err := d.client.ParticipantsAndGroups(ctx, token)
	if err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.members[token] = memberList{members, asked}
	return members, nil
}
