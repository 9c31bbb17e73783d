package deliver

import (
	"context"
	"errors"
	"slices"
	"time"

	"tickler/bot/internal/outbox"
	"tickler/nextcloud"
)

// Talk does not deduplicate, and may store a post well after its client has
// hung up. So a post whose outcome is unknown is looked for before it is sent
// again, and a duplicate that turns up later is deleted.
const (
	firstLookUp = 2 * time.Second
	resendAfter = 30 * time.Second
)

var dedupeAfter = []time.Duration{time.Minute, 15 * time.Minute}

// checkUnconfirmed looks for a post that may have arrived. It reports false if
// the post is to be sent again.
func (c *Courier) checkUnconfirmed(ctx context.Context, a attempt, room nextcloud.RoomToken) (outbox.Result, bool, error) {
	asked := time.Now()
	if a.MaybeSentAt.After(asked) { // the clock was set back
		a.MaybeSentAt = asked
	}
	waited := asked.Sub(a.MaybeSentAt)
	left := resendAfter - waited
	s := search{room: room, reference: a.Key, since: a.earliestSend(), depth: untilFound, maxAge: -left}
	if left > 0 {
		s.depth, s.maxAge = latestPage, waited
	}
	copies, err := c.findPosts(ctx, s)
	if err != nil {
		return outbox.Result{}, false, err
	}
	if len(copies) > 0 {
		return c.posted(a, room, copies[len(copies)-1], a.Tries > 1 && a.wasTried() || len(copies) > 1), true, nil
	}
	if left > 0 {
		return outbox.Result{Pause: left, Note: a.Note}, true, nil
	}
	return c.mergeIntoLaterRun(ctx, a)
}

// mergeIntoLaterRun merges a run that never arrived into the next of its series, if that is waiting.
func (c *Courier) mergeIntoLaterRun(ctx context.Context, a attempt) (outbox.Result, bool, error) {
	if !a.isRun() {
		return outbox.Result{}, false, nil
	}
	waiting, err := c.Outbox.WaitingIn(ctx, a.Kind, a.Lane)
	for _, later := range waiting {
		if later.Topic == a.Topic && later.Key != a.Key && later.MaybeSentAt.IsZero() {
			return outbox.Result{Outcome: outbox.Merged, Into: later.Key}, true, nil
		}
	}
	return outbox.Result{}, false, err
}

// isRun reports whether an attempt is one that the next run of its job may stand for.
func (a attempt) isRun() bool { return a.Firing != nil && a.Topic != "" && a.Nag == 0 }

// StartOver is for an old copy of the database. An open run is forgotten together with its post, so that
// it is looked for in Talk when it fires again, and gets its deadline back.
func (c *Courier) StartOver(ctx context.Context) error {
	return c.Outbox.DropWaiting(ctx, talkKind, deadlineKind)
}

// lastUnrecordedSend is the latest that a process with another database may have sent a post,
// which can then still be on its way. Any time before the wait for that is as good as another.
func (c *Courier) lastUnrecordedSend() time.Time {
	beforeStart := c.Started.Round(0).Add(-time.Millisecond) // as times are stored
	return slices.MaxFunc([]time.Time{beforeStart, time.Now().Add(-resendAfter)}, time.Time.Compare)
}

// wasTried reports whether the item may have been sent since it was added. One that is only
// recovered gets no search for duplicates: after a restore there would be thousands.
func (a attempt) wasTried() bool { return !a.MaybeSentAt.Before(a.Added) }

// earliestSend is the earliest that the item may have been posted.
func (a attempt) earliestSend() time.Time {
	first := a.Added
	if a.Firing != nil && a.Firing.Recovered {
		first = a.Firing.At
	}
	if !a.MaybeSentAt.IsZero() && a.MaybeSentAt.Before(first) {
		return a.MaybeSentAt
	}
	return first
}

// IsPost reports whether a message is the bot's, and not another's or typed by hand in its account.
func (c *Courier) IsPost(m nextcloud.Message) bool {
	return m.Actor.Type == nextcloud.Users && m.Actor.ID == c.Client.Self() && len(m.Reference) == len(key())
}

// IsUnknown reports whether the outbox has no record of having sent a post.
func (c *Courier) IsUnknown(ctx context.Context, post nextcloud.Message) (bool, error) {
	if forgotten, err := c.Outbox.WasForgotten(ctx, post.Reference); forgotten || err != nil {
		return false, err
	}
	r, _, err := c.Outbox.Find(ctx, post.Reference)
	return r.Outcome == outbox.Waiting && r.MaybeSentAt.IsZero(), err
}

func dedupeItems(a attempt, room nextcloud.RoomToken) (items []outbox.Item) {
	for _, after := range dedupeAfter {
		items = append(items, outbox.Item{
			Key: key(a.Key, after.String()), Kind: dedupeKind, Lane: string(room), Owner: a.Owner,
			Payload: payload{Room: room, Reference: a.Key}.encode(), NotBefore: time.Now().Add(after), MaybeSentAt: a.earliestSend(),
		})
	}
	return items
}

// deleteDuplicates deletes every copy of a post but the first.
func (c *Courier) deleteDuplicates(ctx context.Context, a attempt) (outbox.Result, error) {
	copies, err := c.findPosts(ctx, search{
		room: a.Room, reference: a.Reference, since: a.MaybeSentAt, depth: exhaustive, maxAge: time.Since(a.NotBefore),
	})
	for i := 0; err == nil && i < len(copies)-1; i++ {
		c.Log.Warn("deleting a post that was stored twice", "room", a.Room, "message", copies[i])
		if err = c.Client.DeleteMessage(ctx, a.Room, copies[i]); errors.Is(err, nextcloud.ErrRejected) {
			err = nil // deleted already, or too old
		}
	}
	if errors.Is(err, nextcloud.ErrNotFound) || errors.Is(err, nextcloud.ErrForbidden) {
		return outbox.Result{Outcome: outbox.Failed, Note: err.Error()}, nil
	}
	return outbox.Result{Outcome: outbox.Done}, err
}
