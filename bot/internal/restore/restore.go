// Package restore finds out that the database is an old copy, as after a restored
// backup, and makes the bot go on from what the server shows. The sign is a post
// of the bot's that the outbox knows nothing of.
package restore

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/goaux/timer"
	"github.com/jpillora/backoff"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/outbox"
	"tickler/bot/internal/rooms"
	"tickler/bot/internal/turn"
	"tickler/nextcloud"
	"tickler/scheduler"
)

const (
	// inFlight is how long before the last post a reminder may still have been on its way,
	// and how long after it a message may have been acted on without an answer.
	inFlight = 5 * time.Minute
	// noticeWithin is how long before the last post a message with no answer is still worth a notice.
	noticeWithin = 24 * time.Hour
)

// retry starts short, because nothing else runs meanwhile.
var retry = &backoff.Backoff{Min: 100 * time.Millisecond, Max: time.Second}

// Checker holds the parts that remember something.
type Checker struct {
	Rooms     *rooms.Directory
	Outbox    *outbox.Outbox
	Courier   *deliver.Courier
	Turns     *turn.Handler
	Scheduler *scheduler.Scheduler
	Log       *slog.Logger
}

// Check returns once the database can be trusted, or ctx has ended.
func (c *Checker) Check(ctx context.Context) {
	if len(c.Rooms.All()) == 0 { // a new database remembers nothing wrong
		return
	}
	s := scan{Checker: c, started: time.Now(), read: map[nextcloud.RoomToken]backlog{}}
	for failures := 0; ; failures++ {
		err := s.run(ctx)
		if err != nil && failures == 0 && ctx.Err() == nil {
			c.Log.Warn("cannot check the database against the chat; trying again", "error", err)
		}
		if err == nil || timer.Sleep(ctx, retry.ForAttempt(float64(failures))) != nil {
			return
		}
	}
}

// repair moves the cursors last, and all at once: until then, a crash leaves the sign for the next start.
func (c *Checker) repair(ctx context.Context, backlogs []backlog) error {
	var lastPost time.Time
	posted := map[string]bool{}
	for _, b := range backlogs {
		for _, m := range b.posts {
			if posted[m.Reference] = true; m.Time.After(lastPost) {
				lastPost = m.Time
			}
		}
	}
	c.Log.Warn("the data folder is older than the chat, as after a restored backup; going on from the files and the chat", "last_post", lastPost)

	if err := c.Courier.StartOver(ctx); err != nil {
		return fmt.Errorf("drop the old deliveries: %w", err)
	}
	if err := c.Courier.Marks.NoteLoss(ctx); err != nil {
		return fmt.Errorf("record that a \"done\" may have been lost: %w", err)
	}
	if err := c.Scheduler.StartOver(ctx, lastPost.Add(-inFlight)); err != nil {
		return fmt.Errorf("drop the old jobs: %w", err)
	}
	past := turn.Past{Posted: posted, Since: lastPost.Add(-noticeWithin)}
	if err := c.Turns.StartOver(ctx, past); err != nil {
		return fmt.Errorf("drop the old conversations: %w", err)
	}
	var cursors []rooms.Cursor
	for _, b := range backlogs {
		messages, end := b.until(lastPost.Add(inFlight))
		if err := c.Turns.Skip(ctx, b.room, messages, past); err != nil {
			return fmt.Errorf("skip the old messages: %w", err)
		}
		p, known := c.Rooms.Progress(b.room.Token)
		cursors = append(cursors, rooms.Cursor{Room: b.room.Token, After: max(end, p.Cursor.After), Fresh: !known || p.Cursor.Fresh})
	}
	return c.Rooms.Skip(ctx, cursors...)
}
