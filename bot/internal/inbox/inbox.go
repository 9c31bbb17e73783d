// Package inbox follows the bot's rooms and hands over each new message, in
// order within its room and at least once. It never hands over one from before
// the bot joined, and holds no request open.
package inbox

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"sync"
	"time"

	"tickler/nextcloud"
)

const (
	quietPoll  = 2 * time.Second
	activePoll = 400 * time.Millisecond
	activeFor  = 45 * time.Second
	// A message that the server is slow to store carries an earlier time.
	overlap = 30 * time.Second
	// Only the full list shows that a room is gone.
	fullListEvery = 3 * time.Minute
	// A room that was talked in is read again after firstLook, and then twice as late each time.
	firstLook, lastLook = 10 * time.Second, 2 * time.Minute
	// readers is how many rooms are read at once.
	readers = 16
)

// Handler takes one message. After an error it is given that message again.
type Handler func(context.Context, nextcloud.Room, nextcloud.Message) error

// Inbox is safe for concurrent use.
type Inbox struct {
	client  *nextcloud.Client
	cursors cursors
	handle  Handler
	log     *slog.Logger

	listed chan struct{} // closed once every room has a stored cursor
	// Rooms that end with the bot's own post are read one at a time, so that a
	// burst of reminders does not crowd out the people who are writing.
	eager, lazy chan struct{}

	mu       sync.Mutex
	rooms    map[nextcloud.RoomToken]*room
	private  map[nextcloud.UserID]nextcloud.RoomToken
	talkedAt time.Time
	pollErr  error
}

// Open migrates the inbox's table and loads its cursors.
func Open(ctx context.Context, db *sql.DB, client *nextcloud.Client, handle Handler, log *slog.Logger) (*Inbox, error) {
	in := &Inbox{
		client: client, cursors: cursors{db}, handle: handle, log: log,
		listed: make(chan struct{}), eager: make(chan struct{}, readers), lazy: make(chan struct{}, 1),
		rooms: map[nextcloud.RoomToken]*room{}, private: map[nextcloud.UserID]nextcloud.RoomToken{},
		pollErr: errors.New("the rooms have not been listed yet"),
	}
	stored, err := in.cursors.load(ctx)
	for _, c := range stored {
		in.rooms[c.room] = newRoom(c)
	}
	return in, err
}

// Run polls until ctx ends.
func (in *Inbox) Run(ctx context.Context) {
	var reading sync.WaitGroup
	defer reading.Wait()
	var since, fullAt time.Time
	for {
		started := time.Now()
		if started.Sub(fullAt) >= fullListEvery {
			since = time.Time{}
		}
		asOf, err := in.poll(ctx, since)
		if ctx.Err() != nil {
			return
		}
		if err == nil {
			if fullAt.IsZero() {
				close(in.listed)
			}
			if since.IsZero() {
				fullAt = started
			}
			since = asOf.Add(-overlap)
			in.startReading(ctx, &reading)
		}
		select {
		case <-time.After(in.pace(err) - time.Since(started)):
		case <-ctx.Done():
			return
		}
	}
}

// pace notes how a poll went, and returns the time from its start to the next.
func (in *Inbox) pace(err error) time.Duration {
	in.mu.Lock()
	defer in.mu.Unlock()
	if err != nil && (in.pollErr == nil || in.pollErr.Error() != err.Error()) {
		in.log.Warn("cannot list the rooms", "error", err)
	}
	in.pollErr = err
	if err == nil && time.Since(in.talkedAt) < activeFor {
		return activePoll
	}
	return quietPoll
}

// Err is why the last poll failed, if it did.
func (in *Inbox) Err() error {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.pollErr
}

// Talking quickens the polls for a while, because a follow-up is likely.
func (in *Inbox) Talking(token nextcloud.RoomToken) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.talkedAt = time.Now()
	if r := in.rooms[token]; r != nil {
		r.talkedAt, r.lookAt = in.talkedAt, in.talkedAt.Add(firstLook)
	}
}

// Listed is closed once the rooms are known. Nothing may be posted before: a
// post moves the read marker, which a new database takes as its cursor.
func (in *Inbox) Listed() <-chan struct{} { return in.listed }

// Room returns a room that the bot is in.
func (in *Inbox) Room(token nextcloud.RoomToken) (nextcloud.Room, bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if r := in.rooms[token]; r != nil {
		return r.Room, true
	}
	return nextcloud.Room{}, false
}

// Private returns the one-to-one room with a user, if there is one already.
func (in *Inbox) Private(user nextcloud.UserID) (nextcloud.RoomToken, bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	r := in.rooms[in.private[user]]
	if r == nil || r.Type != nextcloud.OneToOne {
		return "", false
	}
	return r.Token, true
}

// OpenPrivate asks the server for the one-to-one room with a user.
func (in *Inbox) OpenPrivate(ctx context.Context, user nextcloud.UserID) (nextcloud.RoomToken, error) {
	opened, err := in.client.OpenOneToOne(ctx, user)
	if errors.Is(err, nextcloud.ErrNotFound) {
		in.mu.Lock()
		defer in.mu.Unlock()
		delete(in.private, user)
	}
	if err != nil {
		return "", err
	}
	return opened.Token, in.learn(ctx, []nextcloud.Room{opened}, time.Time{})
}

// Posted tells the inbox of the bot's own message.
func (in *Inbox) Posted(token nextcloud.RoomToken, id nextcloud.MessageID) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if r := in.rooms[token]; r != nil {
		r.posted = id
	}
}

// Behind reports whether a room is known to have unread messages from others.
func (in *Inbox) Behind(token nextcloud.RoomToken) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	r := in.rooms[token]
	return r != nil && r.behind()
}

// MarkRead moves a room's read marker to a message, unless it is past that.
func (in *Inbox) MarkRead(ctx context.Context, token nextcloud.RoomToken, id nextcloud.MessageID) error {
	in.mu.Lock()
	r := in.rooms[token]
	past := r == nil || max(r.LastRead, r.posted) >= id
	in.mu.Unlock()
	if past {
		return nil
	}
	return in.client.MarkRead(ctx, token, id)
}

// Idle reports whether every message that is known of has been handled.
func (in *Inbox) Idle() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, r := range in.rooms {
		if r.behind() && r.backoff == 0 {
			return false
		}
	}
	return in.pollErr == nil
}
