package deliver

import (
	"context"
	"regexp"
	"slices"
	"strings"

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

// IsGroup reports whether an addressee is a user group or a team that Talk can mention.
var IsGroup = regexp.MustCompile(`^(?:group|team)/[\w\-@.' /:]+$`).MatchString

func (c *Courier) audience(ctx context.Context, a attempt, room nextcloud.Room) (audience, error) {
	owner := a.owner()
	if room.Type == nextcloud.OneToOne {
		if nextcloud.UserID(room.Name) != owner {
			return audience{}, roomError{wording.OwnerNotInRoom}
		}
		return audience{mentions: []string{nextcloud.Mention(owner)}}, nil
	}
	// The members must be those of a moment when the item was already due.
	members, err := c.Rooms.Members(ctx, room.Token, a.due())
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
	if members[at].WaitsIn(room) {
		return audience{}, roomError{wording.OwnerInLobby}
	}

	var mentions []string
	notifies := false
	for _, a := range addressees {
		switch i := find(nextcloud.UserID(a)); {
		case IsGroup(a): // Talk notifies only a group that is in the room
			mentions, notifies = append(mentions, `@"`+a+`"`), notifies || i >= 0
		case a != Everyone:
			if i >= 0 {
				mentions, notifies = append(mentions, nextcloud.Mention(members[i].User)), notifies || !members[i].WaitsIn(room)
			}
		case room.OnlyModeratorsMentionAll && !members[at].Moderator:
		case room.OnlyModeratorsMentionAll && !room.Moderator:
			for _, m := range members[:min(len(members), maxMentions)] {
				if m.User != bot && !IsCrowd(string(m.User)) {
					mentions, notifies = append(mentions, nextcloud.Mention(m.User)), true
				}
			}
		default:
			mentions, notifies = append(mentions, "@all"), true
		}
	}
	own := nextcloud.Mention(owner)
	if !notifies {
		mentions = append(mentions, own)
	}
	if slices.Equal(mentions, []string{own}) {
		return audience{mentions: mentions}, nil
	}
	return audience{mentions: mentions, from: members[at].DisplayName}, nil
}
