package accounts

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jpillora/backoff"

	"tickler/nextcloud"
)

const passEvery = time.Minute

var retry = &backoff.Backoff{Min: time.Minute, Max: time.Hour}

// HasFolder says that a user has files, which need a mark. It does not block.
func (a *Accounts) HasFolder(user nextcloud.UserID) {
	a.with(user, func(e *entry) {
		if !e.hasFolder {
			e.hasFolder = true
			a.wake()
		}
	})
}

func (a *Accounts) wake() {
	select {
	case a.changed <- struct{}{}:
	default:
	}
}

// Run learns who owns each folder while they are still there, and writes the
// marks, until ctx ends. Once that is done it makes no requests.
func (a *Accounts) Run(ctx context.Context) {
	for upkeep := map[nextcloud.UserID]*progress{}; ; {
		select {
		case <-a.changed:
		case <-time.After(passEvery):
		case <-ctx.Done():
			return
		}
		a.mu.Lock()
		users := slices.Collect(maps.Keys(a.byUser))
		a.mu.Unlock()
		var failure error
		for _, user := range users {
			if upkeep[user] == nil {
				upkeep[user] = &progress{}
			}
			if err := a.keepUp(ctx, user, upkeep[user]); err != nil {
				failure = err
			}
		}
		if failure != nil && ctx.Err() == nil {
			a.Log.Warn("cannot record who owns a folder", "error", failure)
		}
	}
}

// progress is what Run remembers of a user.
type progress struct {
	markRead bool // since the owner was deleted
	failures int
	retryAt  time.Time
}

func (a *Accounts) keepUp(ctx context.Context, user nextcloud.UserID, p *progress) (err error) {
	if time.Now().Before(p.retryAt) {
		return nil
	}
	defer func() {
		if err == nil {
			p.failures = 0
			return
		}
		p.retryAt = time.Now().Add(retry.ForAttempt(float64(p.failures)))
		p.failures++
	}()
	acc, err := a.update(ctx, user, a.refresh)
	if err != nil {
		return err
	}
	if a.isFormer(acc.Room) && !p.markRead {
		passedOn, err := a.folderPassedOn(ctx, user)
		if err != nil {
			return err
		} else if passedOn {
			return a.replace(ctx, user)
		}
		p.markRead = true
	}
	if a.peek(user).hasFolder && acc.Room != "" && !acc.marked {
		return a.writeMark(ctx, user)
	}
	return nil
}

// refresh identifies an owner, and looks at their contact card if that is wanted.
func (a *Accounts) refresh(ctx context.Context, acc *account) error {
	// A room that could not be opened is tried again only for a message or a delivery.
	if _, exists := a.Rooms.Private(acc.user); exists || acc.openAt.IsZero() {
		if err := a.identify(ctx, acc); err != nil {
			return err
		}
	}
	if !a.peek(acc.user).askSoon || a.isFormer(acc.Room) {
		return nil
	}
	if err := a.ask(ctx, acc); err != nil {
		return err
	}
	a.with(acc.user, func(e *entry) { e.askSoon = false })
	return nil
}

// writeMark writes outside the user's lock, so that a slow write holds up no message or delivery.
func (a *Accounts) writeMark(ctx context.Context, user nextcloud.UserID) error {
	if err := a.writing.acquire(ctx); err != nil {
		return err
	}
	defer a.writing.release()
	m := a.peek(user).mark
	if m.Room == "" {
		return nil // the data was set aside meanwhile
	}
	if err := a.Files.writeMark(ctx, user, m); err != nil {
		return err
	}
	_, err := a.update(ctx, user, func(_ context.Context, acc *account) error {
		acc.marked = acc.mark == m
		return nil
	})
	return err
}
