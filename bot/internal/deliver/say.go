package deliver

import (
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
}

// Say queues posts, ahead of any backlog of reminders.
func (c *Courier) Say(ctx context.Context, posts ...Post) error {
	items := make([]outbox.Item, len(posts))
	for i, p := range posts {
		items[i] = c.talkItem(key("say", p.Key), p.User, letter{
			Room: p.Room, Text: p.Text, ReplyTo: p.ReplyTo, Silent: p.Silent, About: p.About, Emoji: p.Emoji,
		})
		items[i].Urgent = true
		if p.Topic != "" {
			items[i].Kind, items[i].Topic, items[i].NotBefore = followUpKind, p.Topic, p.At
		}
	}
	return c.Outbox.Add(ctx, items...)
}

func (c *Courier) talkItem(key string, owner nextcloud.UserID, l letter) outbox.Item {
	lane := string(l.Room)
	if lane == "" {
		lane = unopenedLane(owner)
		if private, ok := c.Rooms.Private(owner); ok {
			lane = string(private)
		}
	}
	return outbox.Item{Key: key, Kind: talkKind, Lane: lane, Owner: string(owner), Payload: l.seal()}
}

// unopenedLane stands for a one-to-one room that has no token yet.
func unopenedLane(user nextcloud.UserID) string { return "@" + string(user) }

// instead returns the Talk item that takes over from a parcel.
func (c *Courier) instead(p parcel, l letter) outbox.Item {
	item := c.talkItem(key(p.Key, "instead"), p.owner(), l)
	item.Urgent, item.Group, item.Count = p.Urgent, p.Group, p.Count
	if p.Kind == followUpKind {
		item.Kind, item.Topic = p.Kind, p.Topic
	}
	if l.Firing != nil && l.Firing.Recovered {
		item.Doubt = l.Firing.At
	}
	return item
}
