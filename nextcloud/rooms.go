package nextcloud

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"time"
)

// RoomToken names a Talk conversation.
type RoomToken string

var roomToken = regexp.MustCompile(`^[a-z0-9]{4,30}$`)

// under returns the room's path below one of Talk's routes.
func (t RoomToken) under(route string) (string, error) {
	if !roomToken.MatchString(string(t)) {
		return "", refused(ErrNotFound, "a room token is 4 to 30 small letters and digits")
	}
	return talkAPI + route + "/" + string(t), nil
}

// RoomType tells what kind of conversation a room is.
type RoomType int

// The types of room.
const (
	OneToOne RoomType = iota + 1
	Group
	Public
	Changelog
	FormerOneToOne // the other user was deleted
	NoteToSelf
)

// Room is a conversation as the account sees it.
type Room struct {
	Token                    RoomToken
	Type                     RoomType
	Name                     string // in a one-to-one room, the other user's id
	DisplayName              string
	LastMessage              MessageID // 0 if the server does not tell
	LastRead                 MessageID
	LastActivity             time.Time
	ReadOnly                 bool // locked for everyone
	Lobby                    bool // the account waits in the lobby
	LobbyOn                  bool // see Participant.WaitsIn
	OnlyModeratorsMentionAll bool
	Moderator, MayPost       bool // the account's own rights
}

// rights are a member's role and permissions on the wire.
type rights struct{ ParticipantType, Permissions int }

func (r rights) moderator() bool    { return r.ParticipantType == 1 || r.ParticipantType == 2 }
func (r rights) ignoresLobby() bool { return r.Permissions&8 != 0 }
func (r rights) mayPost() bool      { return r.Permissions&128 != 0 }

type wireRoom struct {
	rights
	Token                                    RoomToken
	Type                                     RoomType
	Name, DisplayName                        string
	LastMessage                              object[struct{ ID MessageID }]
	LastReadMessage                          MessageID
	LastActivity                             int64
	ReadOnly, LobbyState, MentionPermissions int
}

func (w wireRoom) room() Room {
	return Room{
		Token: w.Token, Type: w.Type, Name: w.Name, DisplayName: w.DisplayName,
		LastMessage: w.LastMessage.value.ID, LastRead: w.LastReadMessage,
		LastActivity:             time.Unix(w.LastActivity, 0).UTC(),
		ReadOnly:                 w.ReadOnly != 0,
		Lobby:                    w.LobbyState != 0 && !w.moderator() && !w.ignoresLobby(),
		LobbyOn:                  w.LobbyState != 0,
		OnlyModeratorsMentionAll: w.MentionPermissions != 0,
		Moderator:                w.moderator(), MayPost: w.mayPost(),
	}
}

// Rooms lists the account's rooms that changed since a time, or all of them
// for the zero time. asOf is the server's time to ask from next. Edits,
// deletions, reactions and the account's removal do not count as changes.
func (c *Client) Rooms(ctx context.Context, since time.Time) (rooms []Room, asOf time.Time, err error) {
	query := url.Values{"noStatusUpdate": {"1"}}
	if since.Unix() > 0 {
		query.Set("modifiedSince", strconv.FormatInt(since.Unix(), 10))
	}
	list, a, err := ocs[[]wireRoom](ctx, c, http.MethodGet, talkAPI+"/v4/room", query)
	if err != nil {
		return nil, time.Time{}, err
	}
	if list == nil {
		return nil, time.Time{}, unsure(ErrUnavailable, "the answer lists no rooms")
	}
	for _, w := range list {
		rooms = append(rooms, w.room())
	}
	if unix, err := strconv.ParseInt(a.header.Get("X-Nextcloud-Talk-Modified-Before"), 10, 64); err == nil {
		return rooms, time.Unix(unix, 0).UTC(), nil
	}
	return rooms, a.time("Date"), nil
}

// OpenOneToOne finds or creates the room with a user. An unknown user is
// ErrNotFound, and the account itself ErrForbidden.
func (c *Client) OpenOneToOne(ctx context.Context, with UserID) (Room, error) {
	form := url.Values{"roomType": {"1"}, "invite": {string(with)}}
	w, _, err := ocs[wireRoom](ctx, c, http.MethodPost, talkAPI+"/v4/room", form)
	if err != nil {
		return Room{}, err
	}
	if w.Token == "" {
		return Room{}, unsure(ErrUnavailable, "the answer names no room")
	}
	return w.room(), nil
}

// Participant is a user of this server in a room.
type Participant struct {
	User               UserID
	DisplayName        string
	Moderator, MayPost bool
	IgnoresLobby       bool // without being a moderator
}

// WaitsIn reports whether the room's lobby keeps its chat from the participant.
func (p Participant) WaitsIn(r Room) bool { return r.LobbyOn && !p.Moderator && !p.IgnoresLobby }

// Participants lists a room's users, without guests, groups and remote users.
// Until its first message, a one-to-one room holds only whoever opened it.
func (c *Client) Participants(ctx context.Context, room RoomToken) ([]Participant, error) {
	return c.participants(ctx, room, map[ActorType]UserID{Users: ""})
}

// ParticipantsAndGroups also lists the user groups and teams that were added to
// a room. Their User is as in a mention: "group/ID" or "team/ID".
func (c *Client) ParticipantsAndGroups(ctx context.Context, room RoomToken) ([]Participant, error) {
	return c.participants(ctx, room, map[ActorType]UserID{Users: "", "groups": "group/", "circles": "team/"})
}

// participants lists those of the types that have a prefix for their ids.
func (c *Client) participants(ctx context.Context, room RoomToken, prefixes map[ActorType]UserID) ([]Participant, error) {
	path, err := room.under("/v4/room")
	if err != nil {
		return nil, err
	}
	list, _, err := ocs[[]struct {
		rights
		ActorType   ActorType
		ActorID     UserID
		DisplayName string
	}](ctx, c, http.MethodGet, path+"/participants", nil)
	if err != nil {
		return nil, err
	}
	var users []Participant
	for _, p := range list {
		if prefix, wanted := prefixes[p.ActorType]; wanted {
			users = append(users, Participant{prefix + p.ActorID, p.DisplayName, p.moderator(), p.mayPost(), p.ignoresLobby() && !p.moderator()})
		}
	}
	return users, nil
}

// RoomLink is the address of a room in the browser.
func (c *Client) RoomLink(room RoomToken) string {
	return c.base + "/index.php/call/" + url.PathEscape(string(room))
}
