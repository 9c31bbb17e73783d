package rooms

import (
	"context"
	"errors"
	"iter"
	"time"

	"github.com/goaux/timer"

	"tickler/nextcloud"
)

// retryPageAfter is the pause before a page's second try, which saves a long walk from starting over.
const retryPageAfter = 100 * time.Millisecond

// History walks back from a room's end to just past a message, and fetches each page
// when it is needed. An error ends it.
func (d *Directory) History(ctx context.Context, token nextcloud.RoomToken, after nextcloud.MessageID) iter.Seq2[nextcloud.Message, error] {
	return func(yield func(nextcloud.Message, error) bool) {
		for before := nextcloud.MessageID(0); ; {
			page, next, err := d.client.MessagesBefore(ctx, token, before)
			if errors.Is(err, nextcloud.ErrUnavailable) && timer.Sleep(ctx, retryPageAfter) == nil {
				page, next, err = d.client.MessagesBefore(ctx, token, before)
			}
			if err != nil {
				yield(nextcloud.Message{}, err)
				return
			}
			for _, m := range page {
				if m.ID <= after || !yield(m, nil) {
					return
				}
			}
			if before = next; before <= after {
				return
			}
		}
	}
}

// IsBotMembershipEvent reports whether a message says that the bot was added to a group, or removed.
func (d *Directory) IsBotMembershipEvent(event nextcloud.SystemEvent, r nextcloud.Room, m nextcloud.Message) bool {
	return r.Type != nextcloud.OneToOne && m.System == event && nextcloud.UserID(m.Parameters["user"].ID) == d.client.Self()
}
