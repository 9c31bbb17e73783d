package users

import (
	"context"
	"sync"
	"time"

	"tickler/nextcloud"
)

const (
	// The server allows few looks at profiles, so an answer is kept for a while.
	keepFor       = time.Hour
	retryAfter    = 20 * time.Second
	lookupTimeout = 5 * time.Second
)

// A cache keeps one thing that the server says about each user.
type cache[T any] struct {
	mu      sync.Mutex
	entries map[nextcloud.UserID]cached[T]
}

type cached[T any] struct {
	value T
	// err says that the server has never answered.
	err   error
	until time.Time
}

// get asks the server if it must. While that fails, the last answer stands.
func (c *cache[T]) get(ctx context.Context, user nextcloud.UserID, ask func(context.Context, nextcloud.UserID) (T, error)) (T, error) {
	c.mu.Lock()
	last, known := c.entries[user]
	c.mu.Unlock()
	if known && time.Now().Before(last.until) {
		return last.value, last.err
	}

	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	next := cached[T]{until: time.Now().Add(keepFor)}
	if next.value, next.err = ask(ctx, user); next.err != nil {
		if known {
			next = last
		}
		next.until = time.Now().Add(retryAfter)
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries = map[nextcloud.UserID]cached[T]{}
	}
	c.entries[user] = next
	return next.value, next.err
}

func (c *cache[T]) forget(user nextcloud.UserID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.entries, user)
}
