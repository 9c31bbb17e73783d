package deliver

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"time"

	"tickler/nextcloud"
)

var messageLink = regexp.MustCompile(`/call/(\w+)#message_(\d+)$`)

// wasRepliedTo reports whether a reply has made a reminder needless. Where that cannot be known, the reminder comes.
func (c *Courier) wasRepliedTo(ctx context.Context, a attempt) (bool, error) {
	link := messageLink.FindStringSubmatch(a.Firing.Job.Link)
	if !a.Firing.Job.UnlessReplied || link == nil {
		return false, nil
	}
	room := nextcloud.RoomToken(link[1])
	id, _ := strconv.ParseInt(link[2], 10, 64) // one that is too large is no message
	// Anyone can type a link into their file, and must not learn by it what is written in another's room.
	if _, known := c.Rooms.Room(room); !known {
		return false, nil
	}
	members, err := c.Rooms.Members(ctx, room, a.due())
	if !slices.ContainsFunc(members, func(m nextcloud.Participant) bool { return m.User == a.owner() }) {
		return false, unlessShutOut(err)
	}
	var messages []nextcloud.Message
	for m, err := range c.Rooms.History(ctx, room, nextcloud.MessageID(id)-1) {
		if err != nil {
			return false, unlessShutOut(err)
		}
		if messages = append(messages, m); len(messages) == maxLookUp {
			break
		}
	}
	e, _ := c.entryOf(*a.Firing)
	return hasReply(messages, nextcloud.MessageID(id), a.owner(), c.Client.Self(), e.Since), nil
}

// hasReply looks through messages, newest first, for one since a time by anyone but the owner
// that is in a message's thread, or replies to it or to a reply. Talk with the bot does not count.
func hasReply(messages []nextcloud.Message, to nextcloud.MessageID, owner, bot nextcloud.UserID, since time.Time) bool {
	chain, thread := map[nextcloud.MessageID]bool{to: true}, to
	for _, m := range slices.Backward(messages) {
		isBy := func(user nextcloud.UserID) bool { return m.Actor.Type == nextcloud.Users && m.Actor.ID == user }
		toBot := m.Parent != nil && m.Parent.Actor.ID == bot && m.Parent.ID != to
		switch {
		case m.ID == to && m.Thread != 0:
			thread = m.Thread
		case m.ID == to, m.System != "", m.Kind == nextcloud.Deleted, m.Actor.Type == nextcloud.Bots, isBy(bot), toBot:
		case m.Thread == thread || m.Parent != nil && chain[m.Parent.ID]:
			if chain[m.ID] = true; !isBy(owner) && !m.Time.Before(since) {
				return true
			}
		}
	}
	return false
}
