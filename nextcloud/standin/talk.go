package standin

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"tickler/nextcloud"
)

const (
	talkAPI       = "/apps/spreed/api"
	maxCharacters = 32000
)

// access is what a route needs beyond membership.
type access int

const (
	anyMember access = iota
	moderates
	pastLobby
	mayWrite
)

func (s *Server) routeTalk() {
	s.ocs("GET", talkAPI+"/v4/room", s.listRooms)
	s.ocs("POST", talkAPI+"/v4/room", s.openRoom)
	s.inRoom("GET", "/v4/room/{token}/participants", pastLobby, listParticipants)
	s.inRoom("GET", "/v1/chat/{token}", pastLobby, s.readChat)
	s.inRoom("POST", "/v1/chat/{token}", mayWrite, s.postChat)
	s.inRoom("POST", "/v1/chat/{token}/read", anyMember, s.markRead)
	s.inRoom("DELETE", "/v1/chat/{token}/{id}", mayWrite, s.deleteChat)
	s.inRoom("POST", "/v1/reaction/{token}/{id}", mayWrite, s.postReaction)
	s.inRoom("GET", "/v1/reaction/{token}/{id}", pastLobby, s.listReactions)
}

func (s *Server) inRoom(method, path string, needs access, handle func(call, *room, *member) (int, any)) {
	s.ocs(method, talkAPI+path, func(c call) (int, any) {
		r := s.rooms[nextcloud.RoomToken(c.PathValue("token"))]
		if r == nil || r.member(c.user) == nil {
			return http.StatusNotFound, nil
		}
		m := r.member(c.user)
		switch {
		case needs == mayWrite && (r.readOnly || !m.mayPost()), needs == moderates && !m.moderator:
			return http.StatusForbidden, nil
		case needs >= pastLobby && r.shutsOut(m):
			return http.StatusPreconditionFailed, nil
		}
		return handle(c, r, m)
	})
}

func (s *Server) listRooms(c call) (int, any) {
	s.welcome(c.user)
	c.header.Set("X-Nextcloud-Talk-Modified-Before", strconv.FormatInt(s.now().Unix(), 10))
	since, rooms := c.number("modifiedSince"), []object{}
	for _, r := range c.user.rooms {
		if m := r.member(c.user); r.last.Time.Unix() >= since || m.changed.Unix() >= since {
			rooms = append(rooms, r.wire(m))
		}
	}
	return http.StatusOK, rooms
}

func (s *Server) openRoom(c call) (int, any) {
	other := s.findUser(c.FormValue("invite"))
	switch {
	case c.number("roomType") != int64(nextcloud.OneToOne):
		return http.StatusBadRequest, object{"error": "type"}
	case other == nil:
		return http.StatusNotFound, object{"error": "invite"}
	case other == c.user:
		return http.StatusForbidden, object{"error": "invite"}
	}
	r, created := s.oneToOne(c.user, other)
	return createdOrOK(created), r.wire(r.member(c.user))
}

func createdOrOK(created bool) int {
	if created {
		return http.StatusCreated
	}
	return http.StatusOK
}

func listParticipants(_ call, r *room, _ *member) (int, any) {
	var list []object
	for _, m := range r.members {
		role, permissions := m.rights()
		list = append(list, object{
			"actorType": nextcloud.Users, "actorId": m.ID, "displayName": m.Name,
			"participantType": role, "permissions": permissions,
		})
	}
	for _, g := range r.groups {
		list = append(list, object{"actorType": g.actorType, "actorId": g.ID, "displayName": g.Name, "participantType": 3, "permissions": 246})
	}
	return http.StatusOK, list
}

// readChat never waits, whatever the timeout.
func (s *Server) readChat(c call, r *room, m *member) (int, any) {
	from, limit := nextcloud.MessageID(c.number("lastKnownMessageId")), int(min(cmp.Or(c.number("limit"), 100), 200))
	var page []*message
	if c.flag("lookIntoFuture") {
		start, _ := r.position(from + 1)
		page = r.messages[start:min(start+limit, len(r.messages))]
		if from == r.cachedEnd && s.now().Before(r.cachedUntil) {
			page = nil
		} else if len(page) == 0 {
			r.cachedEnd, r.cachedUntil = from, s.now().Add(30*time.Second)
		}
		if c.FormValue("setReadMarker") != "0" {
			m.lastRead = max(m.lastRead, from)
		}
	} else {
		end, _ := r.position(cmp.Or(from, nextcloud.MessageID(s.serial+1)))
		page = slices.Clone(r.messages[max(end-limit, 0):end])
		slices.Reverse(page)
	}
	if len(page) == 0 {
		return http.StatusNotModified, nil
	}
	c.header.Set("X-Chat-Last-Given", strconv.FormatInt(int64(page[len(page)-1].ID), 10))
	visible := []object{}
	for _, message := range page {
		if !message.expired {
			visible = append(visible, r.wireWithParent(message))
		}
	}
	return http.StatusOK, visible
}

func (s *Server) postChat(c call, r *room, m *member) (int, any) {
	p := nextcloud.Post{
		Text: c.FormValue("message"), Reference: c.FormValue("referenceId"),
		ReplyTo: nextcloud.MessageID(c.number("replyTo")), Silent: c.flag("silent"),
	}
	switch {
	case strings.TrimSpace(p.Text) == "":
		return http.StatusBadRequest, object{"error": "message"}
	case p.ReplyTo != 0 && !r.message(p.ReplyTo).replyable():
		return http.StatusBadRequest, object{"error": "reply-to"}
	case utf8.RuneCountInString(p.Text) > maxCharacters:
		return http.StatusRequestEntityTooLarge, object{"error": "message"}
	}
	return http.StatusCreated, r.wireWithParent(s.post(r, m.actor(), p))
}

func (s *Server) markRead(c call, r *room, m *member) (int, any) {
	m.lastRead, m.changed = nextcloud.MessageID(c.number("lastReadMessage")), s.now()
	return http.StatusOK, r.wire(m)
}

func (s *Server) deleteChat(c call, r *room, m *member) (int, any) {
	target := r.message(nextcloud.MessageID(c.number("id")))
	switch {
	case target == nil:
		return http.StatusNotFound, object{"error": "message"}
	case !m.is(target.Actor) && (!m.moderator || r.kind == nextcloud.OneToOne):
		return http.StatusForbidden, object{"error": "permission"}
	case !target.replyable():
		return http.StatusMethodNotAllowed, object{"error": "message"}
	}
	s.deleteMessage(r, target, m.user)
	return http.StatusOK, r.wireWithParent(r.messages[len(r.messages)-1])
}

func (s *Server) postReaction(c call, r *room, m *member) (int, any) {
	target := r.message(nextcloud.MessageID(c.number("id")))
	switch {
	case target == nil:
		return http.StatusNotFound, nil
	case !target.replyable() || c.FormValue("reaction") == "":
		return http.StatusBadRequest, nil
	}
	return createdOrOK(s.react(r, target, m.user, c.FormValue("reaction"))), object{}
}

func (s *Server) listReactions(c call, r *room, _ *member) (int, any) {
	target := r.message(nextcloud.MessageID(c.number("id")))
	if !target.replyable() {
		return http.StatusNotFound, nil
	}
	all := map[string][]object{}
	for emoji, users := range target.Reactions {
		for _, id := range users {
			all[emoji] = append(all[emoji], object{"actorType": nextcloud.Users, "actorId": id})
		}
	}
	return http.StatusOK, all
}
