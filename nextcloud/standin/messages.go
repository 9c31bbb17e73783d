package standin

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"tickler/nextcloud"
)

// Message is a chat message as the server keeps it.
type Message struct {
	ID        nextcloud.MessageID
	Room      nextcloud.RoomToken
	Time      time.Time // by the server's clock, not rounded
	Actor     nextcloud.Actor
	Text      string // as typed
	Reference string
	Silent    bool
	ReplyTo   nextcloud.MessageID   // or the target of a system message
	System    nextcloud.SystemEvent // "" for what people wrote
	Deleted   bool
	Notified  []nextcloud.UserID
	Reactions map[string][]nextcloud.UserID // by emoji
}

type message struct {
	Message
	rendered   string // with placeholders
	parameters map[string]nextcloud.Parameter
	editor     nextcloud.UserID
	expired    bool
	// topmost is the first of the messages that it replies to, directly or not.
	topmost      nextcloud.MessageID
	startsThread bool
}

func (m *message) root() nextcloud.MessageID { return cmp.Or(m.topmost, m.ID) }

// Say posts a user's text. Mentions are typed as @id or @"id".
func (s *Server) Say(token nextcloud.RoomToken, id nextcloud.UserID, text string) nextcloud.MessageID {
	return s.Post(token, nextcloud.Actor{Type: nextcloud.Users, ID: id}, nextcloud.Post{Text: text})
}

// Post posts as a user, a guest or a bot. A user's Name is filled in.
func (s *Server) Post(token nextcloud.RoomToken, as nextcloud.Actor, p nextcloud.Post) nextcloud.MessageID {
	defer s.lock()()
	r := s.room(token)
	if as.Type == nextcloud.Users {
		as = s.user(as.ID).actor()
	}
	if p.ReplyTo != 0 {
		must(r.message(p.ReplyTo), p.ReplyTo)
	}
	return s.post(r, as, p).ID
}

// Attach posts a file or a voice message, for the key "file", or a poll or a
// location, for "object". Its text is only that placeholder.
func (s *Server) Attach(token nextcloud.RoomToken, by nextcloud.UserID, key, name string) nextcloud.MessageID {
	defer s.lock()()
	m := s.post(s.room(token), s.user(by).actor(), nextcloud.Post{Text: "{" + key + "}"})
	m.parameters["actor"] = userParameter(m.Actor)
	m.parameters[key] = nextcloud.Parameter{Type: map[string]string{"file": "file", "object": "talk-poll"}[key], ID: "1", Name: name}
	return m.ID
}

// StartThread makes a thread of a message and its replies. A post in the
// thread is a reply to that message.
func (s *Server) StartThread(token nextcloud.RoomToken, root nextcloud.MessageID) {
	defer s.lock()()
	must(s.room(token).message(root), root).startsThread = true
}

// Edit replaces a message's text. It keeps its author, whoever edits it.
func (s *Server) Edit(token nextcloud.RoomToken, id nextcloud.MessageID, by nextcloud.UserID, text string) {
	defer s.lock()()
	r := s.room(token)
	m := must(r.message(id), id)
	m.Text, m.editor = text, by
	s.render(r, m)
	s.annotate(r, m, s.user(by), nextcloud.MessageEdited, "{actor} edited a message")
}

// React adds a user's reaction to a message.
func (s *Server) React(token nextcloud.RoomToken, id nextcloud.MessageID, by nextcloud.UserID, emoji string) {
	defer s.lock()()
	r := s.room(token)
	s.react(r, must(r.message(id), id), s.user(by), emoji)
}

// DeleteMessage deletes a message, which leaves a stub.
func (s *Server) DeleteMessage(token nextcloud.RoomToken, id nextcloud.MessageID, by nextcloud.UserID) {
	defer s.lock()()
	r := s.room(token)
	s.deleteMessage(r, must(r.message(id), id), s.user(by))
}

// Expire hides a message from clients, as a room's message expiry does.
func (s *Server) Expire(token nextcloud.RoomToken, id nextcloud.MessageID) {
	defer s.lock()()
	must(s.room(token).message(id), id).expired = true
}

// Messages lists what was written in a room, oldest first, without system messages.
func (s *Server) Messages(token nextcloud.RoomToken) []Message {
	defer s.lock()()
	var written []Message
	for _, m := range s.room(token).messages {
		if m.System == "" {
			written = append(written, m.Message)
		}
	}
	return written
}

// OnMessage adds a function to call for each new message, system messages
// included. It runs on the goroutine that posted, and may use the server.
func (s *Server) OnMessage(listen func(Message)) {
	defer s.lock()()
	s.listeners = append(s.listeners, listen)
}

// position is where the message with an id is, or would be.
func (r *room) position(id nextcloud.MessageID) (int, bool) {
	return slices.BinarySearchFunc(r.messages, id, func(m *message, id nextcloud.MessageID) int { return cmp.Compare(m.ID, id) })
}

func (r *room) message(id nextcloud.MessageID) *message {
	if i, found := r.position(id); found {
		return r.messages[i]
	}
	return nil
}

func (m *message) replyable() bool { return m != nil && m.System == "" && !m.Deleted && !m.expired }

func (s *Server) store(r *room, m *message) *message {
	m.ID, m.Room, m.Time = nextcloud.MessageID(s.nextID()), r.token, time.Now().Add(s.skew)
	if parent := r.message(m.ReplyTo); parent != nil {
		m.topmost = parent.root()
	}
	if m.System != nextcloud.Reaction {
		r.cachedUntil = time.Time{}
	}
	r.messages = append(r.messages, m)
	for _, listen := range s.listeners {
		stored := m.Message
		s.afterUnlock = append(s.afterUnlock, func() { listen(stored) })
	}
	s.callBots(r, m)
	return m
}

func (s *Server) post(r *room, as nextcloud.Actor, p nextcloud.Post) *message {
	if r.kind == nextcloud.OneToOne {
		s.join(r, r.pair[0]).moderator = true
		s.join(r, r.pair[1]).moderator = true
	}
	m := &message{Message: Message{
		Actor: as, Text: strings.Trim(p.Text, " \t\n\r\x00\v"), Reference: p.Reference[:min(len(p.Reference), 64)],
		Silent: p.Silent, ReplyTo: p.ReplyTo,
	}}
	s.render(r, m)
	m.Notified = r.notified(m)
	r.last = s.store(r, m)
	if author := r.memberActing(as); author != nil {
		author.lastRead = m.ID // past whatever they have not read
	}
	return m
}

// report adds a system message about the room, and perhaps about a user.
func (s *Server) report(r *room, by nextcloud.Actor, event nextcloud.SystemEvent, text string, about *user) {
	m := systemMessage(by, event, text)
	if about != nil {
		m.parameters["user"] = userParameter(about.actor())
	}
	r.last = s.store(r, m)
}

// annotate adds a system message about another message. The room list does not show it.
func (s *Server) annotate(r *room, target *message, by *user, event nextcloud.SystemEvent, text string) {
	m := systemMessage(by.actor(), event, text)
	m.ReplyTo = target.ID
	s.store(r, m)
}

func systemMessage(by nextcloud.Actor, event nextcloud.SystemEvent, text string) *message {
	m := &message{Message: Message{Actor: by, System: event, Text: text}, rendered: text}
	if event != nextcloud.Reaction {
		m.parameters = map[string]nextcloud.Parameter{"actor": userParameter(by)}
	}
	return m
}

func userParameter(a nextcloud.Actor) nextcloud.Parameter {
	return nextcloud.Parameter{Type: "user", ID: string(a.ID), Name: a.Name}
}

func (s *Server) react(r *room, m *message, by *user, emoji string) (added bool) {
	if slices.Contains(m.Reactions[emoji], by.ID) {
		return false
	}
	// A new map, because callers may hold the old one.
	reactions := map[string][]nextcloud.UserID{}
	maps.Copy(reactions, m.Reactions)
	reactions[emoji] = append(slices.Clip(reactions[emoji]), by.ID)
	m.Reactions = reactions
	s.annotate(r, m, by, nextcloud.Reaction, emoji)
	return true
}

func (s *Server) deleteMessage(r *room, m *message, by *user) {
	m.Deleted, m.rendered, m.Reactions = true, "Message deleted by {actor}", nil
	m.parameters = map[string]nextcloud.Parameter{"actor": userParameter(by.actor())}
	s.annotate(r, m, by, nextcloud.MessageDeleted, "{actor} deleted a message")
}

func (r *room) memberActing(as nextcloud.Actor) *member {
	for _, m := range r.members {
		if m.is(as) {
			return m
		}
	}
	return nil
}

func (u *user) is(a nextcloud.Actor) bool { return a.Type == nextcloud.Users && a.ID == u.ID }
