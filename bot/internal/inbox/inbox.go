// Package inbox polls the bot's rooms and hands over each new message, in order
// within its room and at least once. It never hands over one from before the
// bot joined, and holds no request open. A webhook only makes it read sooner and poll less.
package inbox

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/goaux/timer"
	"golang.org/x/time/rate"

	"tickler/bot/internal/rooms"
	"tickler/nextcloud"
)

const (
	quietPoll  = 2 * time.Second
	activePoll = 400 * time.Millisecond
	activeFor  = 45 * time.Second
	// Only the full list shows that a room is gone.
	fullListEvery = 3 * time.Minute
	// longGap is a time between polls in which the machine may have been rolled back to a snapshot.
	longGap = time.Minute
	// maxReads is how many rooms are read at once for the same reason.
	maxReads = 16
)

// Handler takes one message. After an error it is given that message again.
type Handler func(context.Context, nextcloud.Room, nextcloud.Message) error

// Inbox is safe for concurrent use.
type Inbox struct {
	// AfterGap runs before the rooms are read again after a long time without a poll.
	AfterGap func(context.Context)

	client *nextcloud.Client
	rooms  *rooms.Directory
	handle Handler
	log    *slog.Logger

	// Rooms that end with the bot's own post are read one at a time, in the
	// background, so that a burst of reminders does not crowd out the people who
	// are writing.
	urgent, background, woken, rechecks slots
	reads                               sync.WaitGroup

	mu      sync.Mutex
	readers map[nextcloud.RoomToken]*reader
	pollErr error

	quickRechecks *rate.Limiter
	slowRecheckAt time.Time // of the last one
}

// New returns an inbox that keeps a directory up to date, and reads its rooms.
func New(client *nextcloud.Client, directory *rooms.Directory, handle Handler, log *slog.Logger) *Inbox {
	return &Inbox{
		client: client, rooms: directory, handle: handle, log: log, AfterGap: func(context.Context) {},
		urgent: make(slots, maxReads), background: make(slots, 1), woken: make(slots, maxReads),
		rechecks: make(slots, 2), quickRechecks: rate.NewLimiter(quickPerSecond, quickPerSecond*int(quietPoll/time.Second)),
		readers: map[nextcloud.RoomToken]*reader{},
		pollErr: errors.New("the rooms have not been listed yet"),
	}
}

// Run polls until ctx ends. If the directory has just listed all rooms, that counts as the first poll.
func (in *Inbox) Run(ctx context.Context) {
	defer in.reads.Wait()
	in.reads.Go(func() { in.readWoken(ctx) })
	var since, fullAt, polledAt time.Time
	for asOf := in.rooms.AsOf(); ; asOf = (time.Time{}) {
		started := time.Now()
		if started.Sub(fullAt) >= fullListEvery {
			since = time.Time{}
		}
		var err error
		if asOf.IsZero() {
			asOf, err = in.rooms.Refresh(ctx, since)
		}
		if ctx.Err() != nil {
			return
		}
		if err == nil {
			if since.IsZero() {
				fullAt = started
			}
			if !polledAt.IsZero() && asOf.Sub(polledAt) > longGap {
				in.AfterGap(ctx)
			}
			since, polledAt = asOf.Add(-rooms.Overlap), asOf
			in.readChanged(ctx)
		}
		if in.awaitPoll(ctx, started, in.recordPoll(err)) != nil {
			return
		}
	}
}

// awaitPoll waits for one pause after a poll's start, or for a few while the calls make polls needless.
func (in *Inbox) awaitPoll(ctx context.Context, started time.Time, pause time.Duration) error {
	for n := 1; ; n++ {
		if err := timer.Sleep(ctx, time.Duration(n)*pause-time.Since(started)); err != nil || n == relaxedPace || !in.maySkipPoll() {
			return err
		}
	}
}

// recordPoll notes how a poll went, and returns the time from its start to the next.
func (in *Inbox) recordPoll(err error) time.Duration {
	in.mu.Lock()
	defer in.mu.Unlock()
	if err != nil && (in.pollErr == nil || in.pollErr.Error() != err.Error()) {
		in.log.Warn("cannot list the rooms", "error", err)
	}
	in.pollErr = err
	p := in.pace()
	if err == nil && p == active {
		return activePoll
	}
	if time.Since(in.slowRecheckAt) < p.slowGap() {
		return slowPoll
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
	in.reader(token).talkedAt = time.Now()
}

// Idle reports whether every message that is known of has been handled, but for
// those in rooms that cannot be read.
func (in *Inbox) Idle() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.pollErr == nil && !slices.ContainsFunc(in.rooms.All(), func(room rooms.Progress) bool {
		return room.Behind() && in.reader(room.Token).failures == 0
	})
}
