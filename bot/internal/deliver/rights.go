package deliver

import (
	"context"
	"slices"
	"strings"
	"time"

	"tickler/bot/internal/wording"
	"tickler/nextcloud"
)

const (
	// Everyone is the addressee that stands for the whole room.
	Everyone = "all"
	// maxMentions bounds the names that stand in for an @all that the bot may not write.
	maxMentions = 200
)

// audience is whom a reminder mentions, and who is named as having set it.
type audience struct {
	mentions []string
	from     string
}

// IsCrowd reports whether an addressee stands for more than one user.
func IsCrowd(addressee string) bool {
	return addressee == Everyone || strings.Contains(addressee, "/")
}

func (c *Courier) audience(ctx context.Context, a attempt, room nextcloud.Room) (audience, error) {
	owner := a.owner()
	if room.Type == nextcloud.OneToOne {
		if nextcloud.UserID(room.Name) != owner {
			return audience{}, roomError{wording.OwnerNotInRoom}
		}
		return audience{mentions: []string{nextcloud.Mention(owner)}}, nil
	}
	// The members must be those of a moment when the item was already due.
	due := slices.MaxFunc([]time.Time{a.Added, a.NotBefore}, time.Time.Compare)
	members, err := c.Rooms.Members(ctx, room.Token, due)
	if err != nil {
		return audience{}, err
	}
	return admit(owner, a.Firing.Job.Addressees, room, members, c.Client.Self())
}

// admit grants a reminder what its owner could do in a group by hand.
func admit(owner nextcloud.UserID, addressees []string, room nextcloud.Room, members []nextcloud.Participant, bot nextcloud.UserID) (audience, error) {
	find := func(user nextcloud.UserID) int {
		return slices.IndexFunc(members, func(m nextcloud.Participant) bool { return m.User == user })
	}
	at := find(owner)
	if at < 0 {
		return audience{}, roomError{wording.OwnerNotInRoom}
	}
	if !members[at].MayPost || room.ReadOnly {
		return audience{}, roomError{wording.OwnerMayNotPost}
	}

	var mentions []string
	for _, a := range addressees {
		switch {
		case !IsCrowd(a):
			if find(nextcloud.UserID(a)) >= 0 {
				mentions = append(mentions, nextcloud.Mention(nextcloud.UserID(a)))
			}
		case room.OnlyModeratorsMentionAll && !members[at].Moderator:
		case a != Everyone:
			mentions = append(mentions, mentionGroup(a)...)
		case room.OnlyModeratorsMentionAll && !room.Moderator:
			for _, m := range members[:min(len(members), maxMentions)] {
				if m.User != bot {
					mentions = append(mentions, nextcloud.Mention(m.User))
				}
			}
		default:
			mentions = append(mentions, "@all")
		}
	}
	if own := []string{nextcloud.Mention(owner)}; len(mentions) == 0 || slices.Equal(mentions, own) {
		return audience{mentions: own}, nil
	}
	return audience{mentions: mentions, from: members[at].DisplayName}, nil
}

// mentionGroup writes "group/staff" or "team/x" as a mention, if it can be one.
func mentionGroup(addressee string) []string {
	kind, id, _ := strings.Cut(addressee, "/")
	if kind != "group" && kind != "team" || nextcloud.Mention(nextcloud.UserID(id)) != `@"`+id+`"` {
		return nil
	}
	return []string{`@"` + addressee + `"`}
}
