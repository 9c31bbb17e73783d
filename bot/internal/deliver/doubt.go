package deliver

import (
	"context"
	"errors"
	"time"

	"tickler/bot/internal/outbox"
	"tickler/nextcloud"
)

// Talk does not deduplicate, and may store a post well after its client has
// hung up. So a post whose outcome is unknown is looked for before it is sent
// again, and its room is swept for a late twin afterwards.
const (
	firstLookUp = 2 * time.Second
	resendAfter = 30 * time.Second
	// clockSlack covers the difference of the clocks, past which firing holds.
	clockSlack = 6 * time.Minute
	maxPages   = 200
)

var sweepAfter = []time.Duration{time.Minute, 15 * time.Minute}

// settleDoubt reports false if the letter is to be sent again.
func (c *Courier) settleDoubt(ctx context.Context, p parcel, room nextcloud.RoomToken) (outbox.Result, bool, error) {
	asked := time.Now()
	if p.Doubt.After(asked) { // the clock was set back
		p.Doubt = asked
	}
	left, how := resendAfter-asked.Sub(p.Doubt), untilFound
	if left > 0 {
		how = glance
	}
	copies, err := c.copies(ctx, room, p.Key, p.Doubt, how)
	if err != nil {
		return outbox.Result{}, false, err
	}
	if len(copies) > 0 {
		return c.posted(p, room, p.Tries > 1 || len(copies) > 1), true, nil
	}
	if left > 0 {
		return outbox.Result{Pause: left, Note: p.Note}, true, nil
	}
	return c.yieldToLaterRun(ctx, p)
}

// yieldToLaterRun folds a run that never arrived into the next of its series, if that is waiting.
func (c *Courier) yieldToLaterRun(ctx context.Context, p parcel) (outbox.Result, bool, error) {
	if p.Firing == nil || p.Topic == "" || p.Nag > 0 {
		return outbox.Result{}, false, nil
	}
	waiting, err := c.Outbox.WaitingIn(ctx, p.Kind, p.Lane)
	for _, r := range waiting {
		if later := r.Item; later.Topic == p.Topic && later.Key != p.Key && later.Doubt.IsZero() {
			// Being of the same topic, it replaces the waiting item and adds that one's count.
			later.Key, later.Count = key(later.Key, p.Key), p.Count
			return outbox.Result{Outcome: outbox.Merged, Then: []outbox.Item{later}}, true, nil
		}
	}
	return outbox.Result{}, false, err
}

// firstDoubt is the earliest that the letter may have been posted.
func (p parcel) firstDoubt() time.Time {
	first := p.Added
	if p.Firing != nil && p.Firing.Recovered {
		first = p.Firing.At
	}
	if !p.Doubt.IsZero() && p.Doubt.Before(first) {
		return p.Doubt
	}
	return first
}

// search is how much of a room is read. In a busy one that takes many requests,
// and on a failing server they would crowd out the posts.
type search int

const (
	glance search = iota // the latest page alone
	untilFound
	exhaustive
)

// copies returns the bot's posts with a reference since a time, newest first.
func (c *Courier) copies(ctx context.Context, room nextcloud.RoomToken, reference string, since time.Time, how search) (ids []nextcloud.MessageID, err error) {
	since = since.Add(min(c.Client.ClockOffset(), 0) - clockSlack)
	var before nextcloud.MessageID
	for range maxPages {
		var page []nextcloud.Message
		if page, before, err = c.Client.MessagesBefore(ctx, room, before); err != nil {
			return nil, err
		}
		for _, m := range page {
			if m.Time.Before(since) {
				return ids, nil
			}
			if m.Reference == reference && m.Actor.Type == nextcloud.Users && m.Actor.ID == c.Client.Self() {
				ids = append(ids, m.ID)
			}
		}
		if before == 0 || how == glance || how == untilFound && len(ids) > 0 {
			break
		}
	}
	return ids, nil
}

func sweeps(p parcel, room nextcloud.RoomToken) (items []outbox.Item) {
	for _, after := range sweepAfter {
		items = append(items, outbox.Item{
			Key: key(p.Key, after.String()), Kind: sweepKind, Lane: string(room), Owner: p.Owner,
			Payload: letter{Room: room, Reference: p.Key}.seal(), NotBefore: time.Now().Add(after), Doubt: p.firstDoubt(),
		})
	}
	return items
}

// sweep deletes every copy of a post but the first.
func (c *Courier) sweep(ctx context.Context, p parcel) (outbox.Result, error) {
	copies, err := c.copies(ctx, p.Room, p.Reference, p.Doubt, exhaustive)
	for i := 0; err == nil && i < len(copies)-1; i++ {
		c.Log.Warn("deleting a post that was stored twice", "room", p.Room, "message", copies[i])
		if err = c.Client.DeleteMessage(ctx, p.Room, copies[i]); errors.Is(err, nextcloud.ErrRejected) {
			err = nil // deleted already, or too old
		}
	}
	if errors.Is(err, nextcloud.ErrNotFound) || errors.Is(err, nextcloud.ErrForbidden) {
		return outbox.Result{Outcome: outbox.Failed, Note: err.Error()}, nil
	}
	return outbox.Result{Outcome: outbox.Done}, err
}
