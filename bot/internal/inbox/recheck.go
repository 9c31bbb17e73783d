package inbox

import (
	"cmp"
	"slices"
	"time"

	"tickler/bot/internal/rooms"
	"tickler/nextcloud"
)

// The room list shows neither edits nor reactions. So a room is read again after its
// last message: quickly at first, and then less and less often while that can be edited.
const (
	quickFor   = 5 * time.Minute
	quickEvery = 8 * time.Second
	// quickPerSecond bounds the quick rechecks of all rooms together.
	quickPerSecond = 2

	slowFor = 24 * time.Hour
	// slowShare is the part of a room's quiet time that passes between its slow rechecks.
	slowShare = 1.0 / 30
	// Each slow recheck takes the place of a poll: in the slowGap that follows it, polls
	// are slowPoll apart. An idle bot thus makes one request for each quietPoll.
	slowGap  = 6 * quietPoll
	slowPoll = slowGap / 5
)

// slowGap is the least time between two slow rechecks.
func (p pace) slowGap() time.Duration {
	if p == relaxed {
		return relaxedPace * slowGap
	}
	return slowGap
}

// noteRead records when a room was last written in.
func (in *Inbox) noteRead(r *reader, page []nextcloud.Message) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, m := range page {
		if m.System == "" {
			r.writtenAt = m.Time.Add(-in.client.ClockOffset())
		}
	}
}

// dueRechecks picks the rooms to read though the list shows nothing new in them. The caller holds mu.
func (in *Inbox) dueRechecks(unchanged []rooms.Progress, now time.Time) (due []nextcloud.RoomToken) {
	var slow nextcloud.Room
	longestWait, serverNow := slowShare, now.Add(in.client.ClockOffset())
	callsArrive := in.callsArrive()
	for _, room := range unchanged {
		r, quiet := in.reader(room.Token), max(serverNow.Sub(room.LastActivity), quickFor)
		unread, calls := now.Sub(r.readAt), callsArrive && r.calls(room)
		if calls {
			unread /= calledRecheckPace
		}
		if now.Sub(r.writtenAt) < quickFor+quickEvery && !calls {
			if unread >= quickEvery {
				due = append(due, room.Token)
			}
		} else if wait := min(unread, quiet).Seconds() / quiet.Seconds(); quiet < slowFor &&
			// After a start all have waited alike, and the one that was last written in goes first.
			cmp.Or(cmp.Compare(wait, longestWait), cmp.Compare(room.LastMessage, slow.LastMessage)) >= 0 {
			slow, longestWait = room.Room, wait
		}
	}

	// Where people talk to the bot comes first, so that a burst of reminders does not crowd them out.
	rank := func(r *reader) int { return min(int(now.Sub(r.talkedAt)/quickFor), 1) }
	slices.SortFunc(due, func(a, b nextcloud.RoomToken) int {
		first, second := in.reader(a), in.reader(b)
		return cmp.Or(cmp.Compare(rank(first), rank(second)), first.readAt.Compare(second.readAt))
	})
	due = due[:min(len(due), int(in.quickRechecks.TokensAt(now)))]
	in.quickRechecks.AllowN(now, len(due))

	if slow.Token != "" && now.Sub(in.slowRecheckAt) >= in.pace().slowGap() {
		due, in.slowRecheckAt = append(due, slow.Token), now
	}
	return due
}
