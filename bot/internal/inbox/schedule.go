package inbox

import (
	"context"
	"maps"
	"time"

	"github.com/jpillora/backoff"

	"tickler/bot/internal/rooms"
	"tickler/nextcloud"
)

// retryRead starts below the time between polls, so that one failure costs no more than a poll.
var retryRead = &backoff.Backoff{Min: activePoll / 2, Max: time.Minute}

// reader says when one room is to be read. Inbox.mu guards it.
type reader struct {
	talkedAt  time.Time // when someone last wrote to the bot there
	writtenAt time.Time // when anyone last wrote there, as far as it has been read
	readAt    time.Time // when a poll last started a read of it
	retryAt   time.Time
	failures  int  // of reads in a row
	missed    bool // a woken read has failed, and the list may not show what it was for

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

// readChanged starts the reads that are due after a poll.
func (in *Inbox) readChanged(ctx context.Context) {
	in.mu.Lock()
	defer in.mu.Unlock()
	maps.DeleteFunc(in.readers, func(token nextcloud.RoomToken, r *reader) bool {
		_, known := in.rooms.Room(token)
		return !known && r.woken == 0
	})
	now := time.Now()
	var unchanged []rooms.Progress
	for _, room := range in.rooms.All() {
		switch r := in.reader(room.Token); {
		case r.urgent, r.retryAt.After(now):
		case room.Behind(), r.missed && room.Readable():
			in.startRead(ctx, room.Token, in.urgent, &r.urgent)
		case r.background:
		case room.Unread():
			in.startRead(ctx, room.Token, in.background, &r.background)
		case room.Readable():
			unchanged = append(unchanged, room)
		}
	}
	for _, token := range in.dueRechecks(unchanged, now) {
		in.startRead(ctx, token, in.rechecks, &in.reader(token).background)
	}
}

// startRead reads a room once it has a place in a pool, and keeps started set until then. The caller holds mu.
func (in *Inbox) startRead(ctx context.Context, token nextcloud.RoomToken, pool slots, started *bool) {
	r := in.reader(token)
	missed := r.missed
	*started, r.readAt, r.missed = true, time.Now(), false
	in.reads.Go(func() {
		err := holding(ctx, func() error { return in.read(ctx, token, r) }, pool, r.lock)
		in.mu.Lock()
		defer in.mu.Unlock()
		*started = false
		if err == nil || ctx.Err() != nil {
			r.failures = 0
			return
		}
		in.log.Warn("cannot read a room", "room", token, "error", err)
		r.retryAt = time.Now().Add(retryRead.ForAttempt(float64(r.failures)))
		r.failures++
		r.missed = r.missed || missed
	})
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

func (in *Inbox) serve(ctx context.Context, request *rooms.ReadRequest) (err error) {
	in.mu.Lock()
	r := in.reader(request.Room)
	r.woken++
	in.mu.Unlock()
	defer func() {
		in.mu.Lock()
		defer in.mu.Unlock()
		r.woken--
		r.missed = r.missed || err != nil
	}()
	return holding(ctx, func() error {
		request.Start()
		if _, known := in.rooms.Room(request.Room); !known { // a user's first message makes the room
			if _, err := in.rooms.Refresh(ctx, time.Now().Add(in.client.ClockOffset()-rooms.Overlap)); err != nil {
				return err
			}
		}
		return in.read(ctx, request.Room, r)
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
