package rooms

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"tickler/nextcloud"
)

const (
	// cacheMembersFor lets a burst of reminders share one request for each room.
	cacheMembersFor = 30 * time.Second
	// trustAbsenceFor is how long a list can show that someone is not in a room. Joining
	// posts a message, so that holds only while the room has no new one.
	trustAbsenceFor   = time.Hour
	maxMemberRequests = 4
)

type memberList struct {
	members     []nextcloud.Participant
	asked       time.Time
	lastMessage nextcloud.MessageID
}

// Group is a room that is no one-to-one chat, with its members.
type Group struct {
	nextcloud.Room
	Members []nextcloud.Participant
}

// Member finds a user, a user group or a team.
func (g Group) Member(id nextcloud.UserID) (nextcloud.Participant, bool) {
	i := slices.IndexFunc(g.Members, func(m nextcloud.Participant) bool { return m.User == id })
	if i < 0 {
		return nextcloud.Participant{}, false
	}
	return g.Members[i], true
}

func (g Group) lacksOneOf(users []nextcloud.UserID) bool {
	return slices.ContainsFunc(users, func(user nextcloud.UserID) bool { _, in := g.Member(user); return !in })
}

// Members returns the users, user groups and teams in a room, from an answer that is no older than since.
func (d *Directory) Members(ctx context.Context, token nextcloud.RoomToken, since time.Time) ([]nextcloud.Participant, error) {
	room, _ := d.Progress(token)
	if cached := d.cachedMembers(token); time.Since(cached.asked) <= cacheMembersFor && !cached.asked.Before(since) {
		return cached.members, nil
	}
	asked := time.Now()
	members, err := d.client.ParticipantsAndGroups(ctx, token)
	if err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.members[token] = memberList{members, asked, room.newest()}
	return members, nil
}

func (d *Directory) cachedMembers(token nextcloud.RoomToken) memberList {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.members[token]
}

// Groups returns those that pick accepts and that all the users are in, by name. Their members are
// as by Members. With an error it returns the groups that it could read.
func (d *Directory) Groups(ctx context.Context, since time.Time, pick func(nextcloud.Room) bool, users ...nextcloud.UserID) ([]Group, error) {
	var groups []Group
	for _, p := range d.All() {
		if p.Type != nextcloud.Group && p.Type != nextcloud.Public || p.Lobby || !pick(p.Room) {
			continue
		}
		cached := d.cachedMembers(p.Token)
		unchanged := p.newest() != 0 && p.newest() == cached.lastMessage && time.Since(cached.asked) < trustAbsenceFor
		if !unchanged || !(Group{Members: cached.members}).lacksOneOf(users) {
			groups = append(groups, Group{Room: p.Room})
		}
	}
	var requests errgroup.Group
	requests.SetLimit(maxMemberRequests)
	for i := range groups {
		requests.Go(func() (err error) {
			groups[i].Members, err = d.Members(ctx, groups[i].Token, since)
			if IsShutOut(err) {
				return nil
			}
			return err
		})
	}
	err := requests.Wait()
	slices.SortFunc(groups, func(a, b Group) int {
		return cmp.Or(cmp.Compare(a.DisplayName, b.DisplayName), cmp.Compare(a.Token, b.Token))
	})
	return slices.DeleteFunc(groups, func(g Group) bool { return g.lacksOneOf(users) }), err
}
