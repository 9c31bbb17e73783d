package inbox

import (
	"time"

	"tickler/bot/internal/rooms"
)

// The inbox takes nobody's word that the webhook works. It compares the calls with the
// messages that it reads, and spares requests only while the two agree.
const (
	// trustCallsFor is a little longer than the time between the webhook's test calls.
	trustCallsFor = 6 * time.Minute
	// callSlack allows for a message's time, which is in whole seconds by another clock.
	callSlack = 3 * time.Second

	// While the calls cover all that goes on, polls and slow rechecks are this many times rarer.
	relaxedPace = 3
	// A room that calls is rechecked this many times less often, only in case a call was lost.
	calledRecheckPace = 10
)

// calls reports whether a room's latest message came with a call.
func (r *reader) calls(room rooms.Progress) bool {
	return !room.CalledAt.IsZero() && r.writtenAt.Sub(room.CalledAt) < callSlack
}

// callsArrive reports whether a call has come lately, and none has been missed since. The caller holds mu.
func (in *Inbox) callsArrive() bool {
	last := in.rooms.CalledAt()
	if time.Since(last) >= trustCallsFor {
		return false
	}
	for _, room := range in.rooms.All() {
		if !room.CalledAt.IsZero() && in.reader(room.Token).writtenAt.Sub(last) >= callSlack {
			return false
		}
	}
	return true
}

// pace says how much the polls matter.
type pace int

const (
	relaxed pace = iota // only rooms that call are in use
	normal
	active // someone is talking to the bot, and no call will tell of their follow-up
)

// pace is that for now. The caller holds mu.
func (in *Inbox) pace() pace {
	callsArrive, p := in.callsArrive(), normal
	if callsArrive {
		p = relaxed
	}
	for token, r := range in.readers {
		talking := time.Since(r.talkedAt) < activeFor
		if !talking && time.Since(r.writtenAt) >= quickFor {
			continue
		}
		if room, _ := in.rooms.Progress(token); callsArrive && r.calls(room) {
			continue
		}
		if p = normal; talking {
			return active
		}
	}
	return p
}

// maySkipPoll reports whether the calls make the next poll needless.
func (in *Inbox) maySkipPoll() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.pollErr == nil && in.pace() == relaxed
}
