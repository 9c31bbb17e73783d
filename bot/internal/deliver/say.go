package deliver

import (
	"cmp"
	"context"
	"time"

	"tickler/bot/internal/outbox"
	"tickler/nextcloud"
)

// Post is something that the bot has to say, already in words.
type Post struct {
	// Key makes saying it twice harmless.
	Key  string
	User nextcloud.UserID
	// Room is empty for the user's one-to-one room.
	Room    nextcloud.RoomToken
	Text    string
	ReplyTo nextcloud.MessageID
	Silent  bool
	About   *Subject
	// Emoji, in place of Text, reacts to ReplyTo.
	Emoji string
	// A post with a Topic waits until At, and the outbox can withdraw it.
	Topic string
	At    time.Time
	// Recovered says that the bot may have posted under this key with another database.
	Recovered bool
}

// Reference is the referenceId of the Post with a key.
func Reference(postKey string) string { return key("say", postKey) }

// Say queues posts, ahead of any backlog of reminders.
func (c *Courier) Say(ctx context.Context, posts ...Post) error {
	items := make([]outbox.Item, len(posts))
	for i, post := range posts {
		items[i] = c.talkItem(Reference(post.Key), post.User, payload{
			Room: post.Room, Text: post.Text, ReplyTo: post.ReplyTo, Silent: post.Silent, About: post.About, Emoji: post.Emoji,
		})
		items[i].Urgent = true
		if post.Recovered {
			items[i].MaybeSentAt = c.lastUnrecordedSend()
		}
		if post.Topic != "" {
			items[i].Kind, items[i].Topic, items[i].NotBefore = nagKind, post.Topic, post.At
		}
	}
	return c.Outbox.Add(ctx, items...)
}

func (c *Courier) talkItem(key string, owner nextcloud.UserID, p payload) outbox.Item {
	lane := string(p.Room)
	if lane == "" {
		lane = unopenedLane(cmp.Or(p.To, owner))
		if private, ok := c.Rooms.Private(cmp.Or(p.To, owner)); ok {
			lane = string(private)
		} else if p.To != "" && p.To != owner {
			key = openFirst + key
		}
	}
	return outbox.Item{Key: key, Kind: talkKind, Lane: lane, Owner: string(owner), Payload: p.encode()}
}

// unopenedLane stands for a one-to-one room that has no token yet.
func unopenedLane(user nextcloud.UserID) string { return "@" + string(user) }

// fallback returns the Talk item that is sent in place of one that cannot be.
func (c *Courier) fallback(a attempt, p payload) outbox.Item {
	item := c.talkItem(key(a.Key, "instead"), a.owner(), p)
	item.Urgent, item.Group, item.Count = a.Urgent, a.Group, a.Count
	if a.Kind == nagKind {
		item.Kind, item.Topic = a.Kind, a.Topic
	}
	if p.Firing != nil && p.Firing.Recovered {
		item.MaybeSentAt = c.lastUnrecordedSend()
	}
	return item
}
