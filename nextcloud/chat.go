package nextcloud

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
)

// The most messages in a page, and in a look at a room's end.
const pageSize, endSize = 100, 10

// MessagesAfter returns one page of messages, oldest first, without waiting or
// marking anything as read. Go on from the cursor, which moves past expired
// messages even if the page is empty. It equals after when there is no more.
// The order is by time, so ids, and the cursor, may now and then step back.
func (c *Client) MessagesAfter(ctx context.Context, room RoomToken, after MessageID) (msgs []Message, cursor MessageID, err error) {
	msgs, cursor, err = c.page(ctx, room, after, "1", pageSize)
	return msgs, cmp.Or(cursor, after), err
}

// NewestAfter is MessagesAfter for a cursor that may be at the room's end. From
// there Talk answers "nothing new" out of a cache for 30 s, whatever reactions have
// come. This misses none: it is ErrUnavailable while too many are hidden.
func (c *Client) NewestAfter(ctx context.Context, room RoomToken, after MessageID) (msgs []Message, cursor MessageID, err error) {
	msgs, oldest, err := c.page(ctx, room, 0, "0", endSize)
	if err != nil {
		return nil, after, err
	}
	switch i := slices.IndexFunc(msgs, func(m Message) bool { return m.ID == after }); {
	case i >= 0:
		msgs = msgs[:i]
	case oldest <= after: // that message has expired
		msgs = slices.DeleteFunc(msgs, func(m Message) bool { return m.ID < after })
	default:
		if msgs, cursor, err = c.MessagesAfter(ctx, room, after); err == nil && cursor == after {
			err = unsure(ErrUnavailable, "the server does not show the newest reactions yet")
		}
		return msgs, cursor, err
	}
	if len(msgs) == 0 {
		return nil, after, nil
	}
	slices.Reverse(msgs)
	return msgs, msgs[len(msgs)-1].ID, nil
}

// MessagesBefore returns one page of history, newest first; for 0, the latest.
// Go on from the cursor, which is 0 when there is no more.
func (c *Client) MessagesBefore(ctx context.Context, room RoomToken, before MessageID) (msgs []Message, cursor MessageID, err error) {
	return c.page(ctx, room, before, "0", pageSize)
}

func (c *Client) page(ctx context.Context, room RoomToken, from MessageID, intoFuture string, limit int) ([]Message, MessageID, error) {
	path, err := room.under("/v1/chat")
	if err != nil {
		return nil, 0, err
	}
	list, a, err := ocs[[]wireMessage](ctx, c, http.MethodGet, path, url.Values{
		"lookIntoFuture": {intoFuture}, "lastKnownMessageId": {from.decimal()}, "limit": {strconv.Itoa(limit)}, "timeout": {"0"},
		"setReadMarker": {"0"}, "markNotificationsAsRead": {"0"}, "noStatusUpdate": {"1"},
	})
	if err != nil {
		return nil, 0, err
	}
	var msgs []Message
	var cursor MessageID
	for i := range list {
		msgs, cursor = append(msgs, list[i].message(room)), list[i].ID
	}
	if given, err := strconv.ParseInt(a.header.Get("X-Chat-Last-Given"), 10, 64); err == nil {
		cursor = MessageID(given)
	}
	return msgs, cursor, nil
}

// Post is a message to send.
type Post struct {
	Text      string    // notifies nobody if it has a {word} in braces: see Escape
	Reference string    // echoed, up to 64 bytes; the server does not deduplicate by it
	ReplyTo   MessageID // dropped if that message cannot be replied to
	Silent    bool      // notifies nobody, even if mentioned
}

// Post sends a message once; after an error, ask MayHaveActed. The id is 0 if
// the server does not tell it. Posting moves the account's read marker.
func (c *Client) Post(ctx context.Context, room RoomToken, p Post) (MessageID, error) {
	path, err := room.under("/v1/chat")
	if err != nil {
		return 0, err
	}
	form := url.Values{"message": {p.Text}, "referenceId": {p.Reference}, "replyTo": {p.ReplyTo.decimal()}}
	if p.Silent {
		form.Set("silent", "1")
	}
	posted, a, err := ocs[object[struct{ ID MessageID }]](ctx, c, http.MethodPost, path, form)
	if p.ReplyTo != 0 && a.status == http.StatusBadRequest && a.mentions("reply-to") {
		p.ReplyTo = 0
		return c.Post(ctx, room, p)
	}
	return posted.value.ID, err
}

// DeleteMessage deletes one of the account's messages. One that is too old or
// already deleted is ErrRejected.
func (c *Client) DeleteMessage(ctx context.Context, room RoomToken, id MessageID) error {
	return c.inRoom(ctx, http.MethodDelete, "/v1/chat", room, id.decimal(), nil)
}

// React adds a reaction. Adding it again changes nothing.
func (c *Client) React(ctx context.Context, room RoomToken, id MessageID, emoji string) error {
	return c.inRoom(ctx, http.MethodPost, "/v1/reaction", room, id.decimal(), url.Values{"reaction": {emoji}})
}

// MarkRead moves the account's read marker, forwards or back.
func (c *Client) MarkRead(ctx context.Context, room RoomToken, id MessageID) error {
	return c.inRoom(ctx, http.MethodPost, "/v1/chat", room, "read", url.Values{"lastReadMessage": {id.decimal()}})
}

func (c *Client) inRoom(ctx context.Context, method, route string, room RoomToken, item string, form url.Values) error {
	path, err := room.under(route)
	if err != nil {
		return err
	}
	return c.command(ctx, method, path+"/"+item, form)
}

// MessageLink is the address of a message in the browser.
func (c *Client) MessageLink(room RoomToken, id MessageID) string {
	return c.RoomLink(room) + "#message_" + id.decimal()
}
