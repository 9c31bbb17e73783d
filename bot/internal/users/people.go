// Package users knows what each user may do, where they are, how to speak to
// them, and where their files are.
package users

import (
	"cmp"
	"context"
	"errors"
	"slices"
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

	zones     cache[*time.Location]
	languages cache[locale.Code]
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
	zone, _ := p.profileZone(ctx, user)
	return cmp.Or(zone, p.Config.Zone)
}

// WithNextcloudLanguage looks that up for a person who has no other.
func (p *People) WithNextcloudLanguage(ctx context.Context, user nextcloud.UserID, person dialog.Person, settings scheduler.Settings) dialog.Person {
	if user != "" && person.OwnLanguage(settings) == "" {
		person.NextcloudLanguage, _ = p.languages.get(ctx, user, func(ctx context.Context, user nextcloud.UserID) (locale.Code, error) {
			name, err := p.Client.Language(ctx, user)
			return locale.Match(name), err
		})
	}
	return person
}

func (p *People) preferences(ctx context.Context, user nextcloud.UserID) (dialog.Person, scheduler.Settings) {
	person, _ := p.Person(ctx, user) // without it, only the style of the clock is lost
	settings := p.Scheduler.Settings(scheduler.Owner(user))
	return p.WithNextcloudLanguage(ctx, user, person, settings), settings
}

func (p *People) Voice(ctx context.Context, user nextcloud.UserID, fallback *time.Location) wording.Voice {
	person, settings := p.preferences(ctx, user)
	zone, ok := confirmedZone(settings)
	if !ok {
		zone = fallback
	}
	return person.Voice(settings, time.Now().In(zone))
}

func (p *People) Language(ctx context.Context, user nextcloud.UserID) locale.Code {
	person, settings := p.preferences(ctx, user)
	return person.OwnLanguage(settings)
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
	if !lookUp {
		return nil
	}
	zone, _ := p.profileZone(ctx, user)
	return zone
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
	zone, err := p.profileZone(ctx, user)
	return cmp.Or(zone, p.Config.Zone), err
}

// Forget drops what the server has said about a user.
func (p *People) Forget(user nextcloud.UserID) {
	p.zones.forget(user)
	p.languages.forget(user)
}

// profileZone is nil if the profile has none, or cannot be read.
func (p *People) profileZone(ctx context.Context, user nextcloud.UserID) (*time.Location, error) {
	return p.zones.get(ctx, user, func(ctx context.Context, user nextcloud.UserID) (*time.Location, error) {
		name, err := p.Client.Zone(ctx, user)
		if zone, ok := confirmedZone(scheduler.Settings{Zone: name}); ok {
			return zone, nil
		}
		return nil, err
	})
}
