// Package users knows what each user may do, where they are, how to speak to
// them, and where their files are.
package users

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"tickler/bot/internal/dialog"
	"tickler/bot/internal/locale"
	"tickler/bot/internal/rooms"
	"tickler/bot/internal/wording"
	"tickler/config"
	"tickler/nextcloud"
	"tickler/scheduler"
	"tickler/scheduler/rule"
)

const (
	// The server allows few looks at profiles, so a guess is kept for a while.
	guessFor     = time.Hour
	guessAgain   = 20 * time.Second
	guessTimeout = 5 * time.Second
)

// Memory is what the conversation remembers of each user.
type Memory interface {
	Person(context.Context, nextcloud.UserID) (dialog.Person, error)
	SaveIntroduced(ctx context.Context, user nextcloud.UserID, ownChat nextcloud.RoomToken) error
}

// People is safe for concurrent use.
type People struct {
	Config    config.Config
	Client    *nextcloud.Client
	Rooms     *rooms.Directory
	Scheduler *scheduler.Scheduler
	Memory

	mu      sync.Mutex
	guesses map[nextcloud.UserID]guess
}

type guess struct {
	zone      *time.Location
	inProfile bool
	until     time.Time
	// err says that the profile could not be read, so zone is the server setting.
	err error
}

func (p *People) Allowed(user nextcloud.UserID) bool { return MayUse(p.Config, string(user)) }

func MayUse(settings config.Config, user string) bool {
	return len(settings.Users) == 0 || slices.Contains(settings.Users, user)
}

func (p *People) MayExecute(user nextcloud.UserID) bool {
	return slices.Contains(p.Config.AssistantUsers, string(user))
}

func (p *People) Address(ctx context.Context, user nextcloud.UserID) (string, error) {
	if address := p.Config.Emails[string(user)]; address != "" {
		return address, nil
	}
	return p.Client.Email(ctx, user)
}

// Zone is for users who are known to exist.
func (p *People) Zone(ctx context.Context, user nextcloud.UserID) *time.Location {
	if zone, ok := confirmedZone(p.Scheduler.Settings(scheduler.Owner(user))); ok {
		return zone
	}
	return p.profileZone(ctx, user).zone
}

func (p *People) Voice(ctx context.Context, user nextcloud.UserID, fallback *time.Location) wording.Voice {
	person, _ := p.Person(ctx, user) // without it, only the style of the clock is lost
	settings := p.Scheduler.Settings(scheduler.Owner(user))
	zone, ok := confirmedZone(settings)
	if !ok {
		zone = fallback
	}
	return person.Voice(settings, time.Now().In(zone))
}

func (p *People) Language(ctx context.Context, user nextcloud.UserID) locale.Code {
	person, _ := p.Person(ctx, user)
	return cmp.Or(locale.Code(p.Scheduler.Settings(scheduler.Owner(user)).Language), person.Language)
}

func (p *People) Introduced(ctx context.Context, user nextcloud.UserID) bool {
	person, _ := p.Person(ctx, user)
	room, _ := p.Rooms.Room(person.OwnChat)
	return person.Introduced && room.Type != nextcloud.FormerOneToOne
}

func (p *People) MarkIntroduced(ctx context.Context, user nextcloud.UserID) error {
	ownChat, _ := p.Rooms.Private(user)
	return p.SaveIntroduced(ctx, user, ownChat)
}

// OwnZone is the zone that a user has confirmed, or with lookUp that of their profile. It is nil if there is none.
func (p *People) OwnZone(ctx context.Context, user nextcloud.UserID, lookUp bool) *time.Location {
	if zone, ok := confirmedZone(p.Scheduler.Settings(scheduler.Owner(user))); ok {
		return zone
	}
	if lookUp {
		if g := p.profileZone(ctx, user); g.inProfile {
			return g.zone
		}
	}
	return nil
}

func confirmedZone(s scheduler.Settings) (*time.Location, bool) {
	if s.Zone == "" {
		return nil, false
	}
	zone, err := rule.LoadZone(s.Zone)
	return zone, err == nil
}

// GuessZone is for the owner of any folder. It makes sure that they exist,
// because the server takes a look at nobody's profile for a break-in attempt.
func (p *People) GuessZone(ctx context.Context, owner scheduler.Owner) (*time.Location, error) {
	user := nextcloud.UserID(owner)
	if _, known := p.Rooms.Private(user); !known {
		if _, err := p.Rooms.OpenPrivate(ctx, user); errors.Is(err, nextcloud.ErrNotFound) || IsPermanent(err) {
			return p.Config.Zone, nil
		} else if err != nil {
			return nil, err
		}
	}
	g := p.profileZone(ctx, user)
	return g.zone, g.err
}

// Forget drops the guess at a user's zone.
func (p *People) Forget(user nextcloud.UserID) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.guesses, user)
}

func (p *People) profileZone(ctx context.Context, user nextcloud.UserID) guess {
	p.mu.Lock()
	last, known := p.guesses[user]
	p.mu.Unlock()
	if known && time.Now().Before(last.until) {
		return last
	}

	ctx, cancel := context.WithTimeout(ctx, guessTimeout)
	defer cancel()
	next := guess{zone: p.Config.Zone, until: time.Now().Add(guessFor)}
	if name, err := p.Client.Zone(ctx, user); err != nil {
		if next.err = err; known {
			next = last
		}
		next.until = time.Now().Add(guessAgain)
	} else if zone, ok := confirmedZone(scheduler.Settings{Zone: name}); ok {
		next.zone, next.inProfile = zone, true
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	if p.guesses == nil {
		p.guesses = map[nextcloud.UserID]guess{}
	}
	p.guesses[user] = next
	return next
}
