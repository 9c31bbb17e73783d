package inbox

import (
	"context"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"tickler/nextcloud"
)

// lookBack is how far a room without a cursor is read.
const lookBack = 24 * time.Hour

func (in *Inbox) startReading(ctx context.Context, reading *sync.WaitGroup) {
	in.mu.Lock()
	defer in.mu.Unlock()
	now := time.Now()
	for _, r := range in.rooms {
		if r.eager || r.retryAt.After(now) || !r.unread() && !r.takeSecondLook(now) {
			continue
		}
		turn, started := in.lazy, &r.lazy
		if r.behind() {
			turn, started = in.eager, &r.eager
		}
		if *started {
			continue
		}
		*started = true
		reading.Go(func() {
			err := holding(ctx, turn, func() error { return in.read(ctx, r) })
			in.mu.Lock()
			defer in.mu.Unlock()
			*started = false
			if err == nil || ctx.Err() != nil {
				r.backoff = 0
				return
			}
			in.log.Warn("cannot read a room", "room", r.Token, "error", err)
			r.retryAt = time.Now().Add(r.backoff)
			r.backoff = min(max(2*r.backoff, time.Second), time.Minute)
		})
	}
}

// Read handles what is new in a room now, whatever the room list says: that
// does not show reactions.
func (in *Inbox) Read(ctx context.Context, token nextcloud.RoomToken) error {
	in.mu.Lock()
	r := in.rooms[token]
	in.mu.Unlock()
	if r == nil {
		return nil
	}
	return in.read(ctx, r)
}

func (in *Inbox) read(ctx context.Context, r *room) error {
	return holding(ctx, r.reading, func() (err error) {
		in.mu.Lock()
		listed, at := r.Room, r.cursor
		in.mu.Unlock()
		serverNow := time.Now().Add(in.client.ClockOffset())

		for from, more := r.tail.start(at.after), true; more; from = at.after {
			if at.fresh {
				if from, err = in.findStart(ctx, listed, at.after, serverNow.Add(-lookBack)); err != nil {
					return err
				}
				at.after, at.fresh = from, false
			}
			page, next, err := in.client.MessagesAfter(ctx, listed.Token, from)
			if err != nil {
				return err
			}
			heard, absent := in.whilePresent(listed, page)
			if err := in.handleAll(ctx, listed, r.tail.unseen(heard)); err != nil {
				return err
			}
			if next != from {
				r.tail = tailOf(from, page, serverNow)
			}
			more = next > at.after && next < listed.LastMessage || len(page) >= fullPage
			if next == at.after { // the listed message is hidden from the bot
				next = max(next, listed.LastMessage)
			}
			at.after, at.fresh = next, absent
			if err := in.advance(ctx, r, at, serverNow); err != nil {
				return err
			}
		}
		return nil
	})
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

// fullPage is the least that the server returns when more is to come.
const fullPage = 100

func (in *Inbox) advance(ctx context.Context, r *room, to cursor, serverNow time.Time) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	if to != r.cursor {
		if err := in.cursors.save(ctx, to); err != nil {
			return err
		}
	}
	r.cursor, r.readAt = to, serverNow
	return nil
}

// findStart walks back from a room's end to the read marker, the bot's joining
// or oldest, whichever comes first.
func (in *Inbox) findStart(ctx context.Context, r nextcloud.Room, marker nextcloud.MessageID, oldest time.Time) (nextcloud.MessageID, error) {
	for before := nextcloud.MessageID(0); ; {
		page, next, err := in.client.MessagesBefore(ctx, r.Token, before)
		if err != nil {
			return 0, err
		}
		for _, m := range page {
			if m.ID <= marker || m.Time.Before(oldest) || in.befalls(nextcloud.UserAdded, r, m) {
				return max(m.ID, marker), nil
			}
		}
		if next <= marker {
			return marker, nil
		}
		before = next
	}
}

// whilePresent returns the part of a page since the bot last joined. If the
// page ends with the bot out of the room, its joining is yet to be found.
func (in *Inbox) whilePresent(r nextcloud.Room, page []nextcloud.Message) (heard []nextcloud.Message, absent bool) {
	for i, m := range slices.Backward(page) {
		switch {
		case in.befalls(nextcloud.UserAdded, r, m):
			return page[i:], false
		case in.befalls(nextcloud.UserRemoved, r, m):
			return nil, true
		}
	}
	return page, false
}

// befalls reports whether a message says that the bot was added to a group, or removed.
func (in *Inbox) befalls(event nextcloud.SystemEvent, r nextcloud.Room, m nextcloud.Message) bool {
	return r.Type != nextcloud.OneToOne && m.System == event && nextcloud.UserID(m.Parameters["user"].ID) == in.client.Self()
}

// holding runs work while it has a place in slots.
func holding(ctx context.Context, slots chan struct{}, work func() error) error {
	select {
	case slots <- struct{}{}:
		defer func() { <-slots }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}
