package inbox

import (
	"context"
	"time"

	"tickler/nextcloud"
)

// room is a conversation and how far it has been read. Inbox.mu guards it.
type room struct {
	nextcloud.Room
	cursor   cursor
	posted   nextcloud.MessageID // the bot's latest
	learnt   time.Time           // when the server last listed it
	readAt   time.Time           // by the server's clock
	talkedAt time.Time           // when someone last wrote to the bot there
	lookAt   time.Time           // when to read it again for that, or zero
	retryAt  time.Time
	backoff  time.Duration

	eager, lazy bool          // whether a read of that sort is waiting or under way
	reading     chan struct{} // a lock
	tail        tail          // guarded by reading alone
}

func newRoom(c cursor) *room {
	return &room{Room: nextcloud.Room{Token: c.room}, cursor: c, reading: make(chan struct{}, 1)}
}

// unread reports whether the room list shows anything past the cursor.
func (r *room) unread() bool {
	switch {
	case r.Lobby, r.Type != nextcloud.OneToOne && r.Type != nextcloud.Group && r.Type != nextcloud.Public:
		return false
	case r.LastMessage == 0: // the server does not tell
		return !r.LastActivity.Before(r.readAt.Add(-2 * time.Second))
	default:
		return r.LastMessage > r.cursor.after
	}
}

// takeSecondLook reports whether the room is to be read though the list shows
// nothing new: it does not show edits, which mostly follow a message soon.
func (r *room) takeSecondLook(now time.Time) bool {
	if r.lookAt.IsZero() || now.Before(r.lookAt) {
		return false
	}
	since := now.Sub(r.talkedAt)
	if r.lookAt = now.Add(since); since > lastLook {
		r.lookAt = time.Time{}
	}
	return true
}

// behind reports whether someone else wrote last, and may be waiting for an answer.
func (r *room) behind() bool {
	return r.unread() && (r.LastMessage == 0 || r.LastMessage > r.posted)
}

func (in *Inbox) poll(ctx context.Context, since time.Time) (asOf time.Time, err error) {
	var fullSince time.Time
	if since.IsZero() {
		fullSince = time.Now()
	}
	listed, asOf, err := in.client.Rooms(ctx, since)
	if err != nil {
		return asOf, err
	}
	return asOf, in.learn(ctx, listed, fullSince)
}

// learn takes in rooms from the server. For a full list, fullSince is when it
// was asked for: a room that has not been seen since then is gone.
func (in *Inbox) learn(ctx context.Context, listed []nextcloud.Room, fullSince time.Time) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	var fresh []cursor
	for _, l := range listed {
		if in.rooms[l.Token] == nil {
			fresh = append(fresh, cursor{room: l.Token, after: max(l.LastRead, 0), fresh: l.LastMessage != l.LastRead})
		}
	}
	if err := in.cursors.save(ctx, fresh...); err != nil {
		return err
	}
	for _, c := range fresh {
		in.rooms[c.room] = newRoom(c)
	}
	now := time.Now()
	for _, l := range listed {
		r := in.rooms[l.Token]
		r.Room, r.learnt = l, now
		if l.Type == nextcloud.OneToOne {
			in.private[nextcloud.UserID(l.Name)] = l.Token
		}
	}
	for token, r := range in.rooms {
		if r.learnt.Before(fullSince) {
			if err := in.cursors.forget(ctx, token); err != nil {
				return err
			}
			delete(in.rooms, token)
		}
	}
	return nil
}
