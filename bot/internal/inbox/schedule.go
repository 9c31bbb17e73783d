package inbox

import (
	"context"
	"maps"
	"time"

	"github.com/jpillora/backoff"

	"tickler/bot/internal/rooms"
	"tickler/nextcloud"
)

// A room that was talked in is read again after firstRecheck, and then twice as late each time.
const firstRecheck, lastRecheck = 10 * time.Second, 2 * time.Minute

// retryRead starts below the time between polls, so that one failure costs no more than a poll.
var retryRead = &backoff.Backoff{Min: activePoll / 2, Max: time.Minute}

// reader says when one room is to be read. Inbox.mu guards it.
type reader struct {
	talkedAt  time.Time // when someone last wrote to the bot there
	recheckAt time.Time // when to read it again for that, or zero
	retryAt   time.Time
	failures  int // of reads in a row

	urgent, background bool // whether a read of that sort is waiting or under way
	woken              int  // how many such reads were asked for by a wake

	lock slots // held during a read
	tail tail  // guarded by lock alone
}

// reader returns that of a room. The caller holds mu.
func (in *Inbox) reader(token nextcloud.RoomToken) *reader {
	if in.readers[token] == nil {
		in.readers[token] = &reader{lock: make(slots, 1)}
	}
	return in.readers[token]
}

// takeRecheck reports whether the room is to be read though the list shows
// nothing new: it does not show edits, which mostly follow a message soon.
func (r *reader) takeRecheck(now time.Time) bool {
	if r.recheckAt.IsZero() || now.Before(r.recheckAt) {
		return false
	}
	since := now.Sub(r.talkedAt)
	if r.recheckAt = now.Add(since); since > lastRecheck {
		r.recheckAt = time.Time{}
	}
	return true
}

// readChanged starts the reads that are due after a poll.
func (in *Inbox) readChanged(ctx context.Context) {
	in.mu.Lock()
	defer in.mu.Unlock()
	maps.DeleteFunc(in.readers, func(token nextcloud.RoomToken, r *reader) bool {
		_, known := in.rooms.Room(token)
		return !known && r.woken == 0
	})
	now := time.Now()
	for _, room := range in.rooms.All() {
		r := in.reader(room.Token)
		if r.urgent || r.retryAt.After(now) || !room.Unread() && !r.takeRecheck(now) {
			continue
		}
		pool, started := in.background, &r.background
		if room.Behind() {
			pool, started = in.urgent, &r.urgent
		}
		if *started {
			continue
		}
		*started = true
		in.reads.Go(func() {
			err := holding(ctx, func() error { return in.read(ctx, room.Token, &r.tail) }, pool, r.lock)
			in.mu.Lock()
			defer in.mu.Unlock()
			*started = false
			if err == nil || ctx.Err() != nil {
				r.failures = 0
				return
			}
			in.log.Warn("cannot read a room", "room", room.Token, "error", err)
			r.retryAt = time.Now().Add(retryRead.ForAttempt(float64(r.failures)))
			r.failures++
		})
	}
}

// readWoken reads each room that is woken, apart from the polls, until ctx ends.
func (in *Inbox) readWoken(ctx context.Context) {
	select {
	case <-in.rooms.Listed(): // a stored cursor alone does not say what sort of room it is
	case <-ctx.Done():
	}
	for ctx.Err() == nil {
		for _, request := range in.rooms.NextRequests(ctx) {
			in.reads.Go(func() {
				err := in.serve(ctx, request)
				if err != nil && ctx.Err() == nil {
					in.log.Warn("cannot read a room", "room", request.Room, "error", err)
				}
				request.Finish(err)
			})
		}
	}
}

func (in *Inbox) serve(ctx context.Context, request *rooms.ReadRequest) error {
	in.mu.Lock()
	r := in.reader(request.Room)
	r.woken++
	in.mu.Unlock()
	defer func() {
		in.mu.Lock()
		defer in.mu.Unlock()
		r.woken--
	}()
	return holding(ctx, func() error {
		request.Start()
		if _, known := in.rooms.Room(request.Room); !known { // a user's first message makes the room
			if _, err := in.rooms.Refresh(ctx, time.Now().Add(in.client.ClockOffset()-overlap)); err != nil {
				return err
			}
		}
		return in.read(ctx, request.Room, &r.tail)
	}, in.woken, r.lock)
}

// slots is a semaphore.
type slots chan struct{}

// holding runs work once it has a place in each semaphore.
func holding(ctx context.Context, work func() error, semaphores ...slots) error {
	for _, s := range semaphores {
		select {
		case s <- struct{}{}:
			defer func() { <-s }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return work()
}
