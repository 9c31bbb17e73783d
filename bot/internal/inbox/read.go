package inbox

import (
	"context"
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
		if !r.unread() || r.eager || r.retryAt.After(now) {
			continue
		}
		turn, started := in.lazy, &r.lazy
		if r.LastMessage == 0 || r.LastMessage > r.posted {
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
	return holding(ctx, r.reading, func() error {
		in.mu.Lock()
		listed, at := r.Room, r.cursor
		in.mu.Unlock()
		serverNow := time.Now().Add(in.client.ClockOffset())

		if at.fresh {
			start, err := in.findStart(ctx, listed, at.after, serverNow.Add(-lookBack))
			if err != nil {
				return err
			}
			at.after, at.fresh = start, false
		}
		for more := true; more; {
			page, next, err := in.client.MessagesAfter(ctx, listed.Token, at.after)
			if err != nil {
				return err
			}
			for _, m := range in.sinceJoining(listed, page) {
				if err := in.handle(ctx, listed, m); err != nil {
					return err
				}
			}
			more = next > at.after && next < listed.LastMessage || len(page) >= fullPage
			if next == at.after { // the listed message is hidden from the bot
				next = max(next, listed.LastMessage)
			}
			at.after = next
			if err := in.advance(ctx, r, at, serverNow); err != nil {
				return err
			}
		}
		return nil
	})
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
			if m.ID <= marker || m.Time.Before(oldest) || in.joins(r, m) {
				return max(m.ID, marker), nil
			}
		}
		if next <= marker {
			return marker, nil
		}
		before = next
	}
}

func (in *Inbox) sinceJoining(r nextcloud.Room, page []nextcloud.Message) []nextcloud.Message {
	for i, m := range slices.Backward(page) {
		if in.joins(r, m) {
			return page[i:]
		}
	}
	return page
}

func (in *Inbox) joins(r nextcloud.Room, m nextcloud.Message) bool {
	return r.Type != nextcloud.OneToOne && m.System == nextcloud.UserAdded &&
		nextcloud.UserID(m.Parameters["user"].ID) == in.client.Self()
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
