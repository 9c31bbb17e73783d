package deliver

import (
	"context"
	"maps"
	"time"

	"tickler/nextcloud"
)

const (
	// clockSlack covers the difference of the clocks. With a larger one, nothing fires.
	clockSlack = 6 * time.Minute
	// A look-up reads a page of messages at least, and maxLookUp at most.
	pageSize  = 100
	maxLookUp = 200 * pageSize
	// keepLookUpFor lets the unconfirmed posts of a room share one. After a restore there are many.
	keepLookUpFor = time.Minute
)

// searchDepth is how much of a room is read. In a busy one that takes many requests,
// and on a failing server they would crowd out the posts.
type searchDepth int

const (
	latestPage searchDepth = iota // the latest page alone
	untilFound
	exhaustive
)

// search asks for the bot's posts with a reference since a time.
type search struct {
	room      nextcloud.RoomToken
	reference string
	since     time.Time
	depth     searchDepth
	// maxAge is how old a look-up may be that answers it. With 0, it gets its own.
	maxAge time.Duration
}

// lookUp is what one walk back through a room has shown.
type lookUp struct {
	began time.Time
	posts map[string][]nextcloud.MessageID // by reference, newest first
	// If it is complete, it has all posts since that time.
	complete bool
	since    time.Time
}

func (l lookUp) answers(s search) bool {
	return s.depth == latestPage || s.depth == untilFound && len(l.posts[s.reference]) > 0 || l.complete && !s.since.Before(l.since)
}

// findPosts returns the posts that a search finds, newest first.
func (c *Courier) findPosts(ctx context.Context, s search) ([]nextcloud.MessageID, error) {
	c.mu.Lock()
	maps.DeleteFunc(c.lookUps, func(_ nextcloud.RoomToken, l lookUp) bool { return time.Since(l.began) > keepLookUpFor })
	l, kept := c.lookUps[s.room]
	c.mu.Unlock()
	if kept && s.maxAge > 0 && time.Since(l.began) <= s.maxAge && l.answers(s) {
		return l.posts[s.reference], nil
	}
	l, err := c.lookUp(ctx, s)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lookUps == nil {
		c.lookUps = map[nextcloud.RoomToken]lookUp{}
	}
	c.lookUps[s.room] = l
	return l.posts[s.reference], nil
}

func (c *Courier) lookUp(ctx context.Context, s search) (lookUp, error) {
	l := lookUp{began: time.Now(), posts: map[string][]nextcloud.MessageID{}, since: s.since}
	oldest, read := s.since.Add(min(c.Client.ClockOffset(), 0)-clockSlack), 0
	for m, err := range c.Rooms.History(ctx, s.room, 0) {
		if err != nil {
			return l, err
		}
		if m.Time.Before(oldest) {
			break
		}
		if c.IsPost(m) {
			l.posts[m.Reference] = append(l.posts[m.Reference], m.ID)
		}
		if read++; read == maxLookUp || read%pageSize == 0 && l.answers(s) {
			return l, nil
		}
	}
	l.complete = true
	return l, nil
}
