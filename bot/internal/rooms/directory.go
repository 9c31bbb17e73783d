// Package rooms is the directory of the bot's rooms: which there are, who is in
// them, and how far each has been read. Reading and delivery share it, and do
// not know each other. Every room that it knows has a stored cursor.
package rooms

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"tickler/nextcloud"
)

// Overlap is how far a listing reaches back before the last: a message that the server is slow to store carries an earlier time.
const Overlap = 30 * time.Second

// IsShutOut reports whether an error says that a room or a post is no longer there for the bot.
func IsShutOut(err error) bool {
	return errors.Is(err, nextcloud.ErrNotFound) || errors.Is(err, nextcloud.ErrForbidden) || errors.Is(err, nextcloud.ErrLobby)
}

// Directory is safe for concurrent use.
type Directory struct {
	client  *nextcloud.Client
	cursors cursors

	listed     chan struct{}
	markListed func()

	mu          sync.Mutex
	refreshedAt time.Time
	outage      struct{ from, until time.Time } // the last long time between two refreshes
	asOf        time.Time
	calledAt    time.Time
	rooms       map[nextcloud.RoomToken]Progress
	private     map[nextcloud.UserID]nextcloud.RoomToken
	members     map[nextcloud.RoomToken]memberList

	requests map[nextcloud.RoomToken]*ReadRequest // those whose read has not started
	queue    []*ReadRequest                       // those that the poller has not taken
	queued   chan struct{}                        // signals that the queue has grown
}

// Open migrates the table of cursors and loads it.
func Open(ctx context.Context, db *sql.DB, client *nextcloud.Client) (*Directory, error) {
	d := &Directory{
		client: client, cursors: cursors{db}, listed: make(chan struct{}), queued: make(chan struct{}, 1),
		rooms:    map[nextcloud.RoomToken]Progress{},
		private:  map[nextcloud.UserID]nextcloud.RoomToken{},
		members:  map[nextcloud.RoomToken]memberList{},
		requests: map[nextcloud.RoomToken]*ReadRequest{},
	}
	d.markListed = sync.OnceFunc(func() { close(d.listed) })
	stored, err := d.cursors.load(ctx)
	for _, c := range stored {
		d.rooms[c.Room] = Progress{Room: nextcloud.Room{Token: c.Room}, Cursor: c}
	}
	return d, err
}

// Listed is closed once every room has a stored cursor. Nothing may be posted
// before: a post moves the read marker, which a new database takes as its cursor.
func (d *Directory) Listed() <-chan struct{} { return d.listed }

// All returns every room, in no order.
func (d *Directory) All() []Progress {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.AppendSeq(make([]Progress, 0, len(d.rooms)), maps.Values(d.rooms))
}

// Room returns a room that the bot is in.
func (d *Directory) Room(token nextcloud.RoomToken) (nextcloud.Room, bool) {
	p, known := d.Progress(token)
	return p.Room, known
}

// Private returns the one-to-one room with a user, if there is one already.
func (d *Directory) Private(user nextcloud.UserID) (nextcloud.RoomToken, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if p, known := d.rooms[d.private[user]]; known && p.Type == nextcloud.OneToOne {
		return p.Token, true
	}
	return "", false
}

// OpenPrivate asks the server for the one-to-one room with a user.
func (d *Directory) OpenPrivate(ctx context.Context, user nextcloud.UserID) (nextcloud.RoomToken, error) {
	room, err := d.client.OpenOneToOne(ctx, user)
	d.mu.Lock()
	defer d.mu.Unlock()
	if errors.Is(err, nextcloud.ErrNotFound) {
		delete(d.private, user)
	}
	if err != nil {
		return "", err
	}
	return room.Token, d.update(ctx, room)
}

// Listing is the server's answer to which rooms have changed.
type Listing struct {
	Rooms []nextcloud.Room

	asked, asOf time.Time
	full        bool
}

// List asks the server for the rooms that have changed since a time, or for all of them with the zero time.
func (d *Directory) List(ctx context.Context, since time.Time) (l Listing, err error) {
	l.asked, l.full = time.Now(), since.IsZero()
	l.Rooms, l.asOf, err = d.client.Rooms(ctx, since)
	return l, err
}

// Apply takes in a listing. After a full one, it forgets the rooms that are gone.
func (d *Directory) Apply(ctx context.Context, l Listing) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.update(ctx, l.Rooms...); err != nil {
		return err
	}
	if !d.refreshedAt.IsZero() && l.asked.Sub(d.refreshedAt) > time.Minute {
		d.outage.from, d.outage.until = d.refreshedAt, l.asked
	}
	if d.refreshedAt, d.asOf = l.asked, l.asOf; !l.full {
		return nil
	}
	for token, p := range d.rooms {
		if p.listedAt.Before(l.asked) {
			if err := d.cursors.delete(ctx, token); err != nil {
				return err
			}
			delete(d.rooms, token)
			delete(d.members, token)
		}
	}
	d.markListed()
	return nil
}

// Refresh is List and then Apply. It returns the server's time of the answer.
func (d *Directory) Refresh(ctx context.Context, since time.Time) (asOf time.Time, err error) {
	l, err := d.List(ctx, since)
	if err != nil {
		return l.asOf, err
	}
	return l.asOf, d.Apply(ctx, l)
}

// CatchUp has the directory show what had changed by a time, and asks the server only if it must.
func (d *Directory) CatchUp(ctx context.Context, by time.Time) (err error) {
	if d.RefreshedAt().Before(by) {
		_, err = d.Refresh(ctx, d.AsOf().Add(-Overlap))
	}
	return err
}

// RefreshedAt returns when the last listing that was applied was asked for.
func (d *Directory) RefreshedAt() time.Time {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.refreshedAt
}

// AsOf returns the server's time of that listing.
func (d *Directory) AsOf() time.Time {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.asOf
}

// OutageSince is how much of the time since t the server's last outage took, as far as this process saw it.
func (d *Directory) OutageSince(t time.Time) time.Duration {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.outage.until.After(t) {
		return 0
	}
	return min(d.outage.until.Sub(d.outage.from), d.outage.until.Sub(t))
}

// update takes in rooms from the server. A new one starts at its read marker.
// The caller holds mu.
func (d *Directory) update(ctx context.Context, listed ...nextcloud.Room) error {
	var added []Cursor
	for _, room := range listed {
		if _, known := d.rooms[room.Token]; !known {
			added = append(added, Cursor{Room: room.Token, After: max(room.LastRead, 0), Fresh: room.LastMessage != room.LastRead})
		}
	}
	if err := d.cursors.save(ctx, added...); err != nil {
		return err
	}
	for _, c := range added {
		d.rooms[c.Room] = Progress{Cursor: c}
	}
	now := time.Now()
	for _, room := range listed {
		p := d.rooms[room.Token]
		p.Room, p.listedAt = room, now
		d.rooms[room.Token] = p
		if room.Type == nextcloud.OneToOne {
			d.private[nextcloud.UserID(room.Name)] = room.Token
		}
	}
	return nil
}
