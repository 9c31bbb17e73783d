package inbox

import (
	"context"
	"runtime/debug"
	"slices"
	"time"

	"tickler/nextcloud"
)

const (
	// lookBack is how far a room without a cursor is read.
	lookBack = 24 * time.Hour
	// fullPage is the least that the server returns when more is to come.
	fullPage = 100
)

// read handles what is past a room's cursor, page by page.
func (in *Inbox) read(ctx context.Context, token nextcloud.RoomToken, r *reader) (err error) {
	progress, known := in.rooms.Progress(token)
	if !known {
		return nil
	}
	room, at, recent := progress.Room, progress.Cursor, &r.tail
	serverNow := time.Now().Add(in.client.ClockOffset())

	for from, more := recent.start(at.After), true; more; from = at.After {
		if at.Fresh {
			if from, err = in.findStart(ctx, room, at.After, serverNow.Add(-lookBack)); err != nil {
				return err
			}
			at.After, at.Fresh = from, false
		}
		pageAfter := in.client.NewestAfter
		if from < room.LastMessage { // not the room's end, so nothing hides
			pageAfter = in.client.MessagesAfter
		}
		page, next, err := pageAfter(ctx, token, from)
		if err != nil {
			return err
		}
		in.noteRead(r, page)
		heard, absent := in.whilePresent(room, page)
		if err := in.handleAll(ctx, room, recent.unseen(heard)); err != nil {
			return err
		}
		if next != from {
			*recent = tailOf(from, page, serverNow)
		}
		more = next > at.After && next < room.LastMessage || len(page) >= fullPage
		if next == at.After { // the listed message is hidden from the bot
			next = max(next, room.LastMessage)
		}
		at.After, at.Fresh, recent.cursor = next, absent, next
		if err := in.rooms.Advance(ctx, at, serverNow); err != nil {
			return err
		}
	}
	return nil
}

func (in *Inbox) handleAll(ctx context.Context, r nextcloud.Room, messages []nextcloud.Message) error {
	for _, m := range messages {
		if err := in.handleSafely(ctx, r, m); err != nil {
			return err
		}
	}
	return nil
}

// handleSafely passes over a message that makes the handler panic. It would
// otherwise come again at each start, and stop everyone's reminders.
func (in *Inbox) handleSafely(ctx context.Context, r nextcloud.Room, m nextcloud.Message) error {
	defer func() {
		if cause := recover(); cause != nil {
			in.log.Error("a message goes unanswered because of a bug", "room", r.Token, "message", m.ID, "panic", cause, "stack", string(debug.Stack()))
		}
	}()
	return in.handle(ctx, r, m)
}

// findStart walks back from a room's end to the read marker, the bot's joining
// or oldest, whichever comes first.
func (in *Inbox) findStart(ctx context.Context, r nextcloud.Room, marker nextcloud.MessageID, oldest time.Time) (nextcloud.MessageID, error) {
	for m, err := range in.rooms.History(ctx, r.Token, marker) {
		if err != nil || m.Time.Before(oldest) {
			return m.ID, err
		}
		if in.rooms.IsBotMembershipEvent(nextcloud.UserAdded, r, m) {
			return m.ID - 1, nil // the bot greets the room
		}
	}
	return marker, nil
}

// whilePresent returns the part of a page since the bot last joined. If the
// page ends with the bot out of the room, its joining is yet to be found.
func (in *Inbox) whilePresent(r nextcloud.Room, page []nextcloud.Message) (heard []nextcloud.Message, absent bool) {
	for i, m := range slices.Backward(page) {
		switch {
		case in.rooms.IsBotMembershipEvent(nextcloud.UserAdded, r, m):
			return page[i:], false
		case in.rooms.IsBotMembershipEvent(nextcloud.UserRemoved, r, m):
			return nil, true
		}
	}
	return page, false
}
