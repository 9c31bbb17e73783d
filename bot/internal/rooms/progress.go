package rooms

import (
	"context"
	"time"

	"tickler/nextcloud"
)

// Progress is a room and how far it has been read.
type Progress struct {
	nextcloud.Room
	Cursor Cursor
	// CalledAt is when the webhook was last called about the room.
	CalledAt time.Time

	awaitsCall bool                // a post of the bot's is under way, and no call has come since it began
	posted     nextcloud.MessageID // the bot's latest message
	listedAt   time.Time           // when the server last listed the room
	readAt     time.Time           // by the server's clock
}

// Readable reports whether the room is one in which people can talk to the bot.
func (p Progress) Readable() bool {
	return !p.Lobby && (p.Type == nextcloud.OneToOne || p.Type == nextcloud.Group || p.Type == nextcloud.Public)
}

// Unread reports whether the room list shows anything past the cursor.
func (p Progress) Unread() bool {
	switch {
	case !p.Readable():
		return false
	case p.LastMessage == 0: // the server does not tell
		return !p.LastActivity.Before(p.readAt.Add(-2 * time.Second))
	default:
		return p.LastMessage > p.Cursor.After
	}
}

// Behind reports whether someone else wrote last, and may be waiting for an answer.
func (p Progress) Behind() bool {
	return p.Unread() && (p.LastMessage == 0 || p.LastMessage > p.posted)
}

// newest is the latest message that is known of. After a call, a room is read ahead of the list.
func (p Progress) newest() nextcloud.MessageID {
	if p.LastMessage == 0 || p.CalledAt.IsZero() {
		return p.LastMessage
	}
	return max(p.LastMessage, p.Cursor.After)
}

// Progress returns that of one room, if the bot is in it.
func (d *Directory) Progress(token nextcloud.RoomToken) (Progress, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	p, known := d.rooms[token]
	return p, known
}

// Behind reports whether a room is known to have unread messages from others.
func (d *Directory) Behind(token nextcloud.RoomToken) bool {
	p, known := d.Progress(token)
	return known && p.Behind()
}

// Advance stores a room's cursor after a read at a time by the server's clock.
func (d *Directory) Advance(ctx context.Context, to Cursor, readAt time.Time) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	p, known := d.rooms[to.Room]
	if !known {
		return nil
	}
	if to != p.Cursor {
		if err := d.cursors.save(ctx, to); err != nil {
			return err
		}
	}
	p.Cursor, p.readAt = to, readAt
	d.rooms[to.Room] = p
	return nil
}

// Skip moves several cursors in one commit, also those of rooms that the directory has yet to take in.
func (d *Directory) Skip(ctx context.Context, to ...Cursor) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.cursors.save(ctx, to...); err != nil {
		return err
	}
	for _, c := range to {
		p := d.rooms[c.Room]
		p.Token, p.Cursor = c.Room, c
		d.rooms[c.Room] = p
	}
	return nil
}

// MarkRead moves a room's read marker on the server to a message, unless it is past that.
func (d *Directory) MarkRead(ctx context.Context, token nextcloud.RoomToken, id nextcloud.MessageID) error {
	if p, known := d.Progress(token); !known || max(p.LastRead, p.posted) >= id {
		return nil
	}
	return d.client.MarkRead(ctx, token, id)
}
