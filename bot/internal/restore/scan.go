package restore

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"tickler/nextcloud"
)

const (
	maxPages = 20
	maxScans = 4
	// giveUpAfter keeps one room that cannot be read from stopping everyone's reminders.
	giveUpAfter = 30 * time.Second
)

// backlog is the part of a room that lies past its cursor.
type backlog struct {
	room nextcloud.Room
	// messages are all but the bot's posts, newest first.
	messages       []nextcloud.Message
	posts          []nextcloud.Message
	hasUnknownPost bool
}

// scan reads the backlogs. It keeps those that it has, for the next try.
type scan struct {
	*Checker
	started time.Time

	mu   sync.Mutex
	read map[nextcloud.RoomToken]backlog
}

// run returns the backlogs if they show that the database is old, and else none.
func (s *scan) run(ctx context.Context) ([]backlog, error) {
	listed, _, err := s.Client.Rooms(ctx, time.Time{})
	if err != nil {
		s.started = time.Now()
		return nil, err
	}
	// A post moves the read marker, so after an ordinary stop there is hardly a room to read.
	backlogs, err := s.readRooms(ctx, listed, func(room nextcloud.Room) nextcloud.MessageID { return room.LastRead })
	if !slices.ContainsFunc(backlogs, func(b backlog) bool { return b.hasUnknownPost }) {
		return nil, err
	}
	return s.readRooms(ctx, listed, func(room nextcloud.Room) nextcloud.MessageID { return room.LastMessage })
}

// readRooms adds the rooms in which some message lies past the cursor.
func (s *scan) readRooms(ctx context.Context, listed []nextcloud.Room, message func(nextcloud.Room) nextcloud.MessageID) ([]backlog, error) {
	listed = slices.DeleteFunc(slices.Clone(listed), func(room nextcloud.Room) bool {
		_, done := s.read[room.Token]
		p, _ := s.Rooms.Progress(room.Token)
		return done || message(room) <= p.Cursor.After
	})
	var reads errgroup.Group
	reads.SetLimit(maxScans)
	for _, room := range listed {
		reads.Go(func() error {
			b, err := s.backlogOf(ctx, room)
			if errors.Is(err, nextcloud.ErrNotFound) || errors.Is(err, nextcloud.ErrForbidden) || errors.Is(err, nextcloud.ErrLobby) {
				return nil
			} else if err != nil {
				return err
			}
			s.mu.Lock()
			defer s.mu.Unlock()
			s.read[room.Token] = b
			return nil
		})
	}
	if err := reads.Wait(); err != nil && (time.Since(s.started) < giveUpAfter || ctx.Err() != nil) {
		return nil, err
	}
	return slices.Collect(maps.Values(s.read)), nil
}

// backlogOf walks back from a room's end to its cursor or to the bot's joining, and for a day past its last post at most.
func (c *Checker) backlogOf(ctx context.Context, room nextcloud.Room) (b backlog, err error) {
	p, _ := c.Rooms.Progress(room.Token)
	b.room = room
	var before nextcloud.MessageID
	for range maxPages {
		var page []nextcloud.Message
		if page, before, err = c.Client.MessagesBefore(ctx, room.Token, before); err != nil {
			return b, err
		}
		for _, m := range page {
			joined := m.System == nextcloud.UserAdded && nextcloud.UserID(m.Parameters["user"].ID) == c.Client.Self()
			if m.ID <= p.Cursor.After || joined || len(b.posts) > 0 && b.posts[0].Time.Sub(m.Time) > noticeWithin {
				return b, nil
			}
			if err := c.add(ctx, &b, m); err != nil {
				return b, err
			}
		}
		if before == 0 {
			break
		}
	}
	return b, nil
}

func (c *Checker) add(ctx context.Context, b *backlog, m nextcloud.Message) (err error) {
	if !c.Courier.IsPost(m) {
		b.messages = append(b.messages, m)
	} else if b.posts = append(b.posts, m); !b.hasUnknownPost {
		b.hasUnknownPost, err = c.Courier.IsUnknown(ctx, m)
	}
	return err
}

// until returns the messages up to a time, and the cursor that lies past them.
func (b backlog) until(end time.Time) ([]nextcloud.Message, nextcloud.MessageID) {
	messages := slices.DeleteFunc(slices.Clone(b.messages), func(m nextcloud.Message) bool { return m.Time.After(end) })
	cursor := b.room.LastRead
	for _, m := range messages {
		cursor = max(cursor, m.ID)
	}
	return messages, cursor
}
