package rooms

import (
	"context"
	"time"

	"tickler/nextcloud"
)

// Called records that Talk has called the webhook about a room, and wakes it. A room that
// is not listed yet is left to the polls, so that no call can make the bot look for one.
func (d *Directory) Called(token nextcloud.RoomToken) {
	d.mu.Lock()
	d.calledAt = time.Now()
	p, known := d.rooms[token]
	// Talk calls about the bot's own post before it answers. Reading each would double the requests of a burst.
	mayBeOwnPost := p.awaitsCall
	if known {
		p.CalledAt, p.awaitsCall = d.calledAt, false
		d.rooms[token] = p
	}
	d.mu.Unlock()
	if p.Readable() && !mayBeOwnPost {
		d.Wake(token)
	}
}

// CalledAt returns when the webhook was last called, about any room.
func (d *Directory) CalledAt() time.Time {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.calledAt
}

// Post sends a message of the bot's, which neither puts its room behind nor wakes it.
func (d *Directory) Post(ctx context.Context, token nextcloud.RoomToken, post nextcloud.Post) (nextcloud.MessageID, error) {
	d.change(token, func(p *Progress) { p.awaitsCall = true })
	id, err := d.client.Post(ctx, token, post)
	var called bool
	d.change(token, func(p *Progress) { called, p.awaitsCall, p.posted = !p.awaitsCall, false, max(p.posted, id) })
	if called && err != nil { // the call may have been about something else
		d.Wake(token)
	}
	return id, err
}

// change does nothing to a room that is not known.
func (d *Directory) change(token nextcloud.RoomToken, edit func(*Progress)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if p, known := d.rooms[token]; known {
		edit(&p)
		d.rooms[token] = p
	}
}
