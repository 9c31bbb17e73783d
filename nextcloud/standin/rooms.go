package standin

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"tickler/nextcloud"
)

type room struct {
	token                    nextcloud.RoomToken
	kind                     nextcloud.RoomType
	name                     string
	pair                     [2]*user // of a one-to-one room, members or not
	members                  []*member
	groups                   map[string]*userGroup // by "group/ID" or "team/ID"
	messages                 []*message            // oldest first
	last                     *message              // edits, deletions and reactions do not count
	readOnly, lobby          bool
	onlyModeratorsMentionAll bool
	// A read from cachedEnd finds nothing until cachedUntil, or until a message that is no reaction.
	cachedEnd   nextcloud.MessageID
	cachedUntil time.Time
}

// userGroup is a user group or a team in a room.
type userGroup struct {
	nextcloud.Parameter
	actorType nextcloud.ActorType
	users     []nextcloud.UserID
}

type member struct {
	*user
	moderator, muted bool
	lastRead         nextcloud.MessageID
	changed          time.Time
}

// OneToOne finds or creates the room of two users. The second one sees it only
// after its first message.
func (s *Server) OneToOne(opener, other nextcloud.UserID) nextcloud.RoomToken {
	defer s.lock()()
	r, _ := s.oneToOne(s.user(opener), s.user(other))
	return r.token
}

// Group creates a room in which the owner is a moderator, and adds the members.
func (s *Server) Group(name string, owner nextcloud.UserID, members ...nextcloud.UserID) nextcloud.RoomToken {
	defer s.lock()()
	r := s.newRoom(nextcloud.Group, name, s.user(owner))
	for _, id := range members {
		s.addMember(r, s.user(id))
	}
	return r.token
}

// DeleteRoom deletes a room. Its members see that only in their full lists.
func (s *Server) DeleteRoom(token nextcloud.RoomToken) {
	defer s.lock()()
	for r := s.room(token); len(r.members) > 0; {
		r.leave(r.members[0].user)
	}
	delete(s.rooms, token)
}

// AddMember has the room's first member add a user.
func (s *Server) AddMember(token nextcloud.RoomToken, id nextcloud.UserID) {
	defer s.lock()()
	s.addMember(s.room(token), s.user(id))
}

// AddUserGroup adds a user group, "group/ID", or a team, "team/ID", and its users.
func (s *Server) AddUserGroup(token nextcloud.RoomToken, mentionID, name string, users ...nextcloud.UserID) {
	defer s.lock()()
	kind, id, _ := strings.Cut(mentionID, "/")
	r, g := s.room(token), &userGroup{nextcloud.Parameter{Type: "user-group", ID: id, Name: name}, "groups", users}
	if kind == "team" {
		g.Type, g.actorType = "circle", "circles"
	}
	r.groups[mentionID] = g
	for _, id := range users {
		s.addMember(r, s.user(id))
	}
}

// RemoveMember has the room's first member remove a user.
func (s *Server) RemoveMember(token nextcloud.RoomToken, id nextcloud.UserID) {
	defer s.lock()()
	r, u := s.room(token), s.user(id)
	must(r.member(u), id)
	s.report(r, r.members[0].actor(), nextcloud.UserRemoved, "{actor} removed {user}", u)
	r.leave(u)
}

// SetModerator promotes or demotes a member.
func (s *Server) SetModerator(token nextcloud.RoomToken, id nextcloud.UserID, on bool) {
	defer s.lock()()
	m := must(s.room(token).member(s.user(id)), id)
	m.moderator, m.changed = on, s.now()
}

// SetMayPost gives or takes a member's chat permission. Moderators always have it.
func (s *Server) SetMayPost(token nextcloud.RoomToken, id nextcloud.UserID, on bool) {
	defer s.lock()()
	m := must(s.room(token).member(s.user(id)), id)
	m.muted, m.changed = !on, s.now()
}

// SetReadOnly locks or unlocks a room.
func (s *Server) SetReadOnly(token nextcloud.RoomToken, on bool) {
	s.configure(token, func(r *room) { r.readOnly = on })
}

// SetLobby shuts out everyone but the moderators, or lets them back in.
func (s *Server) SetLobby(token nextcloud.RoomToken, on bool) {
	s.configure(token, func(r *room) { r.lobby = on })
}

// SetOnlyModeratorsMentionAll limits @all to moderators, or lifts that limit.
func (s *Server) SetOnlyModeratorsMentionAll(token nextcloud.RoomToken, on bool) {
	s.configure(token, func(r *room) { r.onlyModeratorsMentionAll = on })
}

func (s *Server) configure(token nextcloud.RoomToken, change func(*room)) {
	defer s.lock()()
	r := s.room(token)
	change(r)
	for _, m := range r.members {
		m.changed = s.now()
	}
}

func (s *Server) room(token nextcloud.RoomToken) *room { return must(s.rooms[token], token) }

func (s *Server) newRoom(kind nextcloud.RoomType, name string, owner *user) *room {
	r := &room{token: nextcloud.RoomToken(fmt.Sprintf("room%04d", s.nextID())), kind: kind, name: name, groups: map[string]*userGroup{}}
	s.rooms[r.token] = r
	s.join(r, owner).moderator = true
	s.report(r, owner.actor(), nextcloud.ConversationCreated, "{actor} created the conversation", nil)
	r.members[0].lastRead = r.last.ID
	return r
}

func (s *Server) oneToOne(opener, other *user) (r *room, created bool) {
	for _, r := range slices.Concat(other.rooms, opener.rooms) {
		if r.pair == [2]*user{opener, other} || r.pair == [2]*user{other, opener} {
			s.join(r, opener).moderator = true
			return r, false
		}
	}
	r = s.newRoom(nextcloud.OneToOne, "", opener)
	r.pair = [2]*user{opener, other}
	return r, true
}

// welcome makes the three rooms that a new account finds in its first list.
func (s *Server) welcome(u *user) {
	if u.welcomed {
		return
	}
	u.welcomed = true
	changelog := s.newRoom(nextcloud.Changelog, "Talk updates", u)
	changelog.readOnly, changelog.members[0].moderator = true, false
	s.post(changelog, nextcloud.Actor{Type: nextcloud.Bots, ID: "changelog"}, nextcloud.Post{Text: "What is new in Talk"})
	s.newRoom(nextcloud.NoteToSelf, "Note to self", u)
	sample := s.newRoom(nextcloud.Group, "Let's get started!", u)
	s.post(sample, nextcloud.Actor{Type: nextcloud.Bots, ID: "sample"}, nextcloud.Post{Text: "Hello " + nextcloud.Mention(u.ID)})
}

func (s *Server) addMember(r *room, u *user) {
	if r.member(u) == nil {
		s.join(r, u)
		s.report(r, r.members[0].actor(), nextcloud.UserAdded, "{actor} added {user}", u)
	}
}

func (s *Server) join(r *room, u *user) *member {
	m := r.member(u)
	if m == nil {
		m = &member{user: u, changed: s.now()}
		if r.last != nil && r.kind != nextcloud.OneToOne {
			m.lastRead = r.last.ID
		}
		r.members, u.rooms = append(r.members, m), append(u.rooms, r)
	}
	return m
}

func (r *room) leave(u *user) {
	r.members = slices.DeleteFunc(r.members, func(m *member) bool { return m.user == u })
	u.rooms = slices.DeleteFunc(u.rooms, func(other *room) bool { return other == r })
}

func (r *room) member(u *user) *member {
	for _, m := range r.members {
		if m.user == u {
			return m
		}
	}
	return nil
}

func (m *member) mayPost() bool { return m.moderator || !m.muted }

func (r *room) shutsOut(m *member) bool { return r.lobby && !m.moderator }
