package restore

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"tickler/bot/internal/rooms"
	"tickler/nextcloud"
)

const (
	maxMessages = 2000
	maxScans    = 16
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

// run repairs the database if the backlogs show that it is old. Only then does
// the directory take in the rooms, since a new room's cursor would hide its posts.
func (s *scan) run(ctx context.Context) error {
	listing, err := s.Rooms.List(ctx, time.Time{})
	if err != nil {
		s.started = time.Now()
		return err
	}
	// A post moves the read marker, so after an ordinary stop there is hardly a room to read.
	backlogs, err := s.readRooms(ctx, listing, func(room nextcloud.Room) nextcloud.MessageID { return room.LastRead })
	if slices.ContainsFunc(backlogs, func(b backlog) bool { return b.hasUnknownPost }) {
		if backlogs, err = s.readRooms(ctx, listing, func(room nextcloud.Room) nextcloud.MessageID { return room.LastMessage }); err == nil {
			err = s.repair(ctx, backlogs)
		}
	}
	if err != nil {
		return err
	}
	return s.Rooms.Apply(ctx, listing)
}

// readRooms adds the rooms in which some message lies past the cursor.
func (s *scan) readRooms(ctx context.Context, listing rooms.Listing, message func(nextcloud.Room) nextcloud.MessageID) ([]backlog, error) {
	listed := slices.DeleteFunc(slices.Clone(listing.Rooms), func(room nextcloud.Room) bool {
		_, done := s.read[room.Token]
		p, _ := s.Rooms.Progress(room.Token)
		return done || message(room) <= p.Cursor.After
	})
	var reads errgroup.Group
	reads.SetLimit(maxScans)
	for _, room := range listed {
		reads.Go(func() error {
			b, err := s.backlogOf(ctx, room)
			switch {
			case err == nil:
			case rooms.IsShutOut(err):
				return nil
			case time.Since(s.started) < giveUpAfter, ctx.Err() != nil:
				return err
			default:
				s.Log.Warn("cannot check a room for posts that the database lacks; going on with what was read of it", "room", room.Token, "error", err)
			}
			s.mu.Lock()
			defer s.mu.Unlock()
			s.read[room.Token] = b
			return nil
		})
	}
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	return slices.Collect(maps.Values(s.read)), nil
}

// backlogOf walks back from a room's end to its cursor or to the bot's joining, and for a day past its last post at most.
func (c *Checker) backlogOf(ctx context.Context, room nextcloud.Room) (b backlog, err error) {
	p, _ := c.Rooms.Progress(room.Token)
	b.room = room
	for m, err := range c.Rooms.History(ctx, room.Token, p.Cursor.After) {
		tooFar := len(b.posts)+len(b.messages) == maxMessages || len(b.posts) > 0 && b.posts[0].Time.Sub(m.Time) > noticeWithin
		if err != nil || tooFar || c.Rooms.IsBotMembershipEvent(nextcloud.UserAdded, room, m) {
			return b, err
		}
		if err := c.add(ctx, &b, m); err != nil {
			return b, err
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
