package nextcloud

import (
	"regexp"
	"strconv"
	"time"
)

// MessageID numbers a message. Ids grow across the whole server, with gaps.
type MessageID int64

func (id MessageID) decimal() string { return strconv.FormatInt(int64(id), 10) }

// ActorType tells who wrote a message. Only for Users is the id a UserID.
type ActorType string

// The types of actor. There are others, such as users of another server.
const (
	Users  ActorType = "users"
	Guests ActorType = "guests"
	Bots   ActorType = "bots"
)

// Actor is a message's author. Anyone can choose any Name.
type Actor struct {
	Type ActorType
	ID   UserID
	Name string
}

// MessageKind tells what people wrote from what the server did.
type MessageKind string

// The kinds of message. There are others, such as voice messages.
const (
	Comment MessageKind = "comment"
	System  MessageKind = "system"
	Deleted MessageKind = "comment_deleted"
)

// SystemEvent is what a System message reports.
type SystemEvent string

// Some of the system events.
const (
	ConversationCreated SystemEvent = "conversation_created"
	UserAdded           SystemEvent = "user_added"      // Parameters["user"] is who
	UserRemoved         SystemEvent = "user_removed"    // likewise
	Reaction            SystemEvent = "reaction"        // Text is the emoji, Parent its target
	MessageEdited       SystemEvent = "message_edited"  // Parent is the new state
	MessageDeleted      SystemEvent = "message_deleted" // likewise
)

// Parameter is what a placeholder stands for. Type is "user", "call" (everyone),
// "user-group", "circle" (a team), "file" and so on.
// A user of another server has a Server.
type Parameter struct{ Type, ID, Name, Server string }

// Message is a chat message. It survives a round trip through encoding/json.
type Message struct {
	ID            MessageID
	Room          RoomToken
	Time          time.Time
	Actor         Actor
	Text          string // with placeholders such as {mention-user1}
	Parameters    map[string]Parameter
	Kind          MessageKind
	System        SystemEvent
	Reference     string // anyone can send any
	Parent        *Message
	Thread        MessageID // the root of its thread, or 0; that root is the Parent of a post that replies to nothing
	EditedByOther bool      // the words may not be the Actor's
}

var placeholder = regexp.MustCompile(`\{[\w-]+\}`)

// Expand returns the text with each known placeholder replaced. Other braces,
// and whatever replace returns, stay as they are.
func (m Message) Expand(replace func(Parameter) string) string {
	return placeholder.ReplaceAllStringFunc(m.Text, func(match string) string {
		if p, ok := m.Parameters[match[1:len(match)-1]]; ok {
			return replace(p)
		}
		return match
	})
}

type wireParameter struct{ Type, ID, Name, Server scalar }

type wireMessage struct {
	ID                           MessageID
	Timestamp                    int64
	ActorType, LastEditActorType ActorType
	ActorID, LastEditActorID     scalar
	ActorDisplayName, Message    scalar
	MessageParameters            object[map[string]object[wireParameter]]
	MessageType                  MessageKind
	SystemMessage                SystemEvent
	ReferenceID                  scalar
	Parent                       object[*wireMessage]
	Deleted, IsThread            bool
	ThreadID                     MessageID // also set for a plain chain of replies
}

func (w *wireMessage) message(room RoomToken) Message {
	m := Message{
		ID: w.ID, Room: room, Time: time.Unix(w.Timestamp, 0).UTC(),
		Actor: Actor{w.ActorType, UserID(w.ActorID), string(w.ActorDisplayName)},
		Text:  string(w.Message), Kind: w.MessageType, System: w.SystemMessage, Reference: string(w.ReferenceID),
		EditedByOther: w.LastEditActorID != "" && (w.LastEditActorID != w.ActorID || w.LastEditActorType != w.ActorType),
	}
	if w.Deleted && m.Kind == "" { // a parent of which only the id is left
		m.Kind = Deleted
	}
	if w.IsThread {
		m.Thread = w.ThreadID
	}
	for key, parameter := range w.MessageParameters.value {
		if m.Parameters == nil {
			m.Parameters = map[string]Parameter{}
		}
		p := parameter.value
		m.Parameters[key] = Parameter{string(p.Type), string(p.ID), string(p.Name), string(p.Server)}
	}
	if w.Parent.value != nil {
		m.Parent = new(w.Parent.value.message(room))
	}
	return m
}
