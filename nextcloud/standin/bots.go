package standin

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"

	"tickler/nextcloud"
)

// bot is a webhook with the features "webhook" and "reaction".
type bot struct {
	name, secret string
	receiver     http.Handler
	enabledIn    map[*room]bool
}

// InstallBot does what `occ talk:bot:install` does, with a handler in place of the URL.
// Each call runs on the goroutine that caused it, since the real server makes the sender wait too.
func (s *Server) InstallBot(name, secret string, receiver http.Handler) nextcloud.BotID {
	defer s.lock()()
	id := nextcloud.BotID(s.nextID())
	s.bots[id] = &bot{name, secret, receiver, map[*room]bool{}}
	return id
}

// UninstallBot removes a bot from the server and from every room.
func (s *Server) UninstallBot(id nextcloud.BotID) {
	defer s.lock()()
	delete(s.bots, id)
}

// SetBotEnabled does what a moderator does in a room's settings.
func (s *Server) SetBotEnabled(token nextcloud.RoomToken, id nextcloud.BotID, on bool) {
	defer s.lock()()
	s.switchBot(s.room(token), must(s.bots[id], id), on)
}

func (s *Server) routeBots() {
	s.ocs("GET", talkAPI+"/v4/room/note-to-self", s.noteToSelf)
	s.inRoom("GET", "/v1/bot/{token}", moderates, s.listBots)
	s.inRoom("POST", "/v1/bot/{token}/{id}", moderates, s.setBot)
	s.inRoom("DELETE", "/v1/bot/{token}/{id}", moderates, s.setBot)
}

func (s *Server) noteToSelf(c call) (int, any) {
	s.welcome(c.user)
	for _, r := range c.user.rooms {
		if r.kind == nextcloud.NoteToSelf {
			return http.StatusOK, r.wire(r.members[0])
		}
	}
	r := s.newRoom(nextcloud.NoteToSelf, "Note to self", c.user)
	return http.StatusOK, r.wire(r.members[0])
}

func (s *Server) listBots(_ call, r *room, _ *member) (int, any) {
	list := []object{}
	for _, id := range slices.Sorted(maps.Keys(s.bots)) {
		list = append(list, object{"id": id, "name": s.bots[id].name, "state": bit(s.bots[id].enabledIn[r])})
	}
	return http.StatusOK, list
}

func (s *Server) setBot(c call, r *room, _ *member) (int, any) {
	b, on := s.bots[nextcloud.BotID(c.number("id"))], c.Method == http.MethodPost
	if b == nil {
		return http.StatusBadRequest, object{"error": "bot"}
	}
	status := createdOrOK(on && !b.enabledIn[r])
	s.switchBot(r, b, on)
	return status, object{}
}

func (s *Server) switchBot(r *room, b *bot, on bool) {
	if !on {
		s.queueCall(b, object{"type": "Leave", "object": r.collection()})
	} else if !b.enabledIn[r] {
		s.queueCall(b, object{"type": "Join", "object": r.collection()})
	}
	b.enabledIn[r] = on
}

// callBots tells a room's bots of a message, unless a bot wrote it.
func (s *Server) callBots(r *room, m *message) {
	event := "Activity"
	switch m.System {
	case "":
		event = "Create"
	case nextcloud.Reaction:
		event = "Like"
	}
	for _, b := range s.bots {
		if b.enabledIn[r] && m.Actor.Type != nextcloud.Bots {
			s.queueCall(b, object{"type": event, "object": object{"type": "Note", "id": m.ID, "content": m.Text}, "target": r.collection()})
		}
	}
}

func (r *room) collection() object {
	return object{"type": "Collection", "id": r.token, "name": r.name}
}

// queueCall has a call made once the server is unlocked. It is never repeated, whatever the answer.
func (s *Server) queueCall(b *bot, event object) {
	body, _ := json.Marshal(event) // strings and numbers
	random, mac := rand.Text(), hmac.New(sha256.New, []byte(b.secret))
	mac.Write(append([]byte(random), body...))
	r := httptest.NewRequestWithContext(context.Background(), http.MethodPost, "/", bytes.NewReader(body))
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("X-Nextcloud-Talk-Random", random)
	r.Header.Set("X-Nextcloud-Talk-Signature", hex.EncodeToString(mac.Sum(nil)))
	s.afterUnlock = append(s.afterUnlock, func() { b.receiver.ServeHTTP(httptest.NewRecorder(), r) })
}
