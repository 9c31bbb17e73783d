package bot

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"tickler/bot/internal/dialog"
	"tickler/bot/internal/rooms"
	"tickler/bot/internal/wording"
	"tickler/config"
	"tickler/nextcloud"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

const (
	// The server allows few looks at profiles, so a guess is kept for a while.
	guessFor      = time.Hour
	guessAgain    = 20 * time.Second
	guessPatience = 5 * time.Second
)

// people knows what each user may do, where they are, and how to speak to them.
type people struct {
	config    config.Config
	client    *nextcloud.Client
	store     dialog.Store
	rooms     *rooms.Directory
	scheduler *scheduler.Scheduler

	mu      sync.Mutex
	guesses map[nextcloud.UserID]guess
}

type guess struct {
	zone  *time.Location
	until time.Time
	// err says that the profile could not be read, so zone is the server setting.
	err error
}

func (p *people) Allowed(user nextcloud.UserID) bool { return mayUse(p.config, string(user)) }

func mayUse(settings config.Config, user string) bool {
	return len(settings.Users) == 0 || slices.Contains(settings.Users, user)
}

func (p *people) MayExecute(user nextcloud.UserID) bool {
	return slices.Contains(p.config.AssistantUsers, string(user))
}

func (p *people) Address(ctx context.Context, user nextcloud.UserID) (string, error) {
	if address := p.config.Emails[string(user)]; address != "" {
		return address, nil
	}
	return p.client.Email(ctx, user)
}

// Zone is for users who are known to exist.
func (p *people) Zone(ctx context.Context, user nextcloud.UserID) *time.Location {
	if zone, ok := confirmedZone(p.scheduler.Settings(scheduler.Owner(user))); ok {
		return zone
	}
	return p.profileZone(ctx, user).zone
}

func (p *people) Voice(ctx context.Context, user nextcloud.UserID, fallback *time.Location) wording.Voice {
	person, _ := p.store.Person(ctx, user) // without it, only the style of the clock is lost
	settings := p.scheduler.Settings(scheduler.Owner(user))
	zone, ok := confirmedZone(settings)
	if !ok {
		zone = fallback
	}
	return person.Voice(settings, time.Now().In(zone))
}

func confirmedZone(s scheduler.Settings) (*time.Location, bool) {
	if s.Zone == "" {
		return nil, false
	}
	zone, err := rule.LoadZone(s.Zone)
	return zone, err == nil
}

// guessZone is for the owner of any folder. It makes sure that they exist,
// because the server takes a look at nobody's profile for a break-in attempt.
func (p *people) guessZone(ctx context.Context, owner scheduler.Owner) (*time.Location, error) {
	user := nextcloud.UserID(owner)
	if _, known := p.rooms.Private(user); !known {
		if _, err := p.rooms.OpenPrivate(ctx, user); errors.Is(err, nextcloud.ErrNotFound) || lasting(err) {
			return p.config.Zone, nil
		} else if err != nil {
			return nil, err
		}
	}
	g := p.profileZone(ctx, user)
	return g.zone, g.err
}

func (p *people) profileZone(ctx context.Context, user nextcloud.UserID) guess {
	p.mu.Lock()
	last, known := p.guesses[user]
	p.mu.Unlock()
	if known && time.Now().Before(last.until) {
		return last
	}

	ctx, cancel := context.WithTimeout(ctx, guessPatience)
	defer cancel()
	next := guess{zone: p.config.Zone, until: time.Now().Add(guessFor)}
	if name, err := p.client.Zone(ctx, user); err != nil {
		if next.err = err; known {
			next = last
		}
		next.until = time.Now().Add(guessAgain)
	} else if zone, ok := confirmedZone(scheduler.Settings{Zone: name}); ok {
		next.zone = zone
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	if p.guesses == nil {
		p.guesses = map[nextcloud.UserID]guess{}
	}
	p.guesses[user] = next
	return next
}
