package deliver

import (
	"context"
	"errors"
	"time"

	"tickler/bot/internal/outbox"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
)

const (
	// readFirstFor is how long a reminder waits for its room to be read. One that
	// is late anyway waits longer: it may have been cancelled while the bot was down.
	readFirstFor     = 2 * time.Second
	lateReadFirstFor = time.Minute
	// rejections is how often a text is offered: Talk answers 400 to its own faults too.
	rejections = 2
)

var errUserGone = errors.New("the user no longer exists")

// unusable is why a room cannot take a letter, which then goes to its owner.
type unusable struct{ reason wording.Phrase }

func (u unusable) Error() string { return string(u.reason) }

// post sends a letter to Talk, or finds that an earlier attempt has.
func (c *Courier) post(ctx context.Context, p parcel) (outbox.Result, error) {
	select {
	case <-c.Rooms.Listed():
	case <-time.After(readFirstFor):
		return outbox.Result{Note: "the server has not answered yet"}, nil
	}
	room, err := c.roomOf(ctx, p)
	if err != nil {
		return c.divert(ctx, p, err)
	}
	if p.Emoji != "" {
		return c.react(ctx, p)
	}
	resending := !p.Doubt.IsZero()
	if resending {
		if result, settled, err := c.settleDoubt(ctx, p, room.Token); err != nil {
			return c.divert(ctx, p, err)
		} else if settled {
			return result, nil
		}
	}

	if p.Kind == followUpKind { // what was said or reacted may have made it needless
		if err := c.Rooms.WakeAndWait(ctx, room.Token); err != nil {
			return c.divert(ctx, p, err)
		}
	} else if pause := p.pauseForReading(); pause > 0 && c.Rooms.Behind(room.Token) {
		return outbox.Result{Pause: pause}, nil
	}
	if p.Nag > 0 && !c.refresh(p.Firing) {
		return outbox.Result{Outcome: outbox.Withdrawn}, nil
	}
	text, err := c.compose(ctx, p, room)
	if err != nil {
		return c.divert(ctx, p, err)
	}
	return c.send(ctx, p, room.Token, text, resending)
}

// pauseForReading is 0 if a parcel is not to wait for unread messages, or no longer.
func (p parcel) pauseForReading() time.Duration {
	if p.Firing == nil {
		return 0
	}
	patience := readFirstFor
	if p.Added.Sub(p.Firing.At) >= lateAfter {
		patience = lateReadFirstFor
	}
	if waited := time.Since(p.Added).Abs(); waited < patience {
		return max(waited/4, 100*time.Millisecond)
	}
	return 0
}

func (c *Courier) send(ctx context.Context, p parcel, room nextcloud.RoomToken, text string, resending bool) (outbox.Result, error) {
	doubt := p.Doubt
	if err := p.Mark(ctx); err != nil {
		return outbox.Result{}, err
	}
	id, err := c.Client.Post(ctx, room, nextcloud.Post{Text: text, Reference: p.Key, ReplyTo: p.ReplyTo, Silent: p.Silent})
	switch {
	case err == nil:
		c.Rooms.Posted(room, id)
		return c.posted(p, room, resending), nil
	case nextcloud.MayHaveActed(err):
		p.Doubt = time.Now()
		return outbox.Result{Pause: firstLookUp, Note: err.Error()}, nil
	case errors.Is(err, nextcloud.ErrRejected):
		// Talk may fail after it has stored the message.
		copies, lookErr := c.copies(ctx, room, p.Key, p.Doubt, untilFound)
		if lookErr != nil {
			return outbox.Result{}, lookErr
		}
		if len(copies) > 0 {
			return c.posted(p, room, resending), nil
		}
	}
	p.Doubt = doubt
	return c.divert(ctx, p, err)
}

// posted ends a letter that is in the room.
func (c *Courier) posted(p parcel, room nextcloud.RoomToken, resent bool) outbox.Result {
	result := outbox.Result{Outcome: outbox.Done, Then: c.nextNag(p)}
	if resent {
		result.Then = append(result.Then, sweeps(p, room)...)
	}
	return result
}

// divert decides what becomes of a letter that could not be posted.
func (c *Courier) divert(ctx context.Context, p parcel, err error) (outbox.Result, error) {
	var refusal unusable
	switch {
	case errors.Is(err, errUserGone):
		return c.suspend(p, err.Error()), nil
	case errors.Is(err, nextcloud.ErrRejected) && (p.Tries+1 < rejections || p.Plain):
		return outbox.Result{Pause: min(5*time.Second<<min(p.Tries, 10), time.Hour), Note: err.Error()}, nil
	case errors.Is(err, nextcloud.ErrRejected):
		refusal.reason, p.Plain = wording.TextRejected, true
	case errors.Is(err, nextcloud.ErrNotFound):
		refusal.reason = wording.BotNotInRoom
	case errors.Is(err, nextcloud.ErrForbidden), errors.Is(err, nextcloud.ErrLobby):
		refusal.reason = wording.BotMayNotPost
	case !errors.As(err, &refusal):
		return outbox.Result{}, err
	}

	switch {
	case p.Owner == "", p.Emoji != "", p.Firing == nil && p.Kind == followUpKind: // for a guest, or a mere nod or nudge
		return outbox.Result{Outcome: outbox.Failed, Note: err.Error()}, nil
	case p.Room == "" && refusal.reason != wording.TextRejected:
		// There is nowhere else to go, unless the server now names another room.
		if _, openErr := c.Rooms.OpenPrivate(ctx, p.owner()); errors.Is(openErr, nextcloud.ErrNotFound) {
			return c.suspend(p, errUserGone.Error()), nil
		}
		return outbox.Result{}, err
	}
	l := p.letter
	l.Room, l.ReplyTo, l.Excuse = "", 0, c.voice(ctx, p).Say(refusal.reason)
	return outbox.Result{Outcome: outbox.Failed, Note: refusal.Error(), Then: []outbox.Item{c.instead(p, l)}}, nil
}

func (c *Courier) roomOf(ctx context.Context, p parcel) (nextcloud.Room, error) {
	token := p.Room
	if token == "" {
		var err error
		if token, err = c.privateRoom(ctx, p.owner()); err != nil {
			return nextcloud.Room{}, err
		}
	}
	room, known := c.Rooms.Room(token)
	if !known {
		return room, unusable{wording.BotNotInRoom}
	}
	return room, nil
}

// privateRoom also shows that the user exists.
func (c *Courier) privateRoom(ctx context.Context, user nextcloud.UserID) (nextcloud.RoomToken, error) {
	if token, ok := c.Rooms.Private(user); ok {
		return token, nil
	}
	token, err := c.Rooms.OpenPrivate(ctx, user)
	if errors.Is(err, nextcloud.ErrNotFound) {
		return "", errUserGone
	}
	return token, err
}

func (c *Courier) react(ctx context.Context, p parcel) (outbox.Result, error) {
	// Unlike a post, a reaction leaves the read marker, from which a new database would go on.
	err := c.Rooms.MarkRead(ctx, p.Room, p.ReplyTo)
	if err == nil {
		err = c.Client.React(ctx, p.Room, p.ReplyTo, p.Emoji)
	}
	if errors.Is(err, nextcloud.ErrNotFound) || errors.Is(err, nextcloud.ErrForbidden) || errors.Is(err, nextcloud.ErrRejected) {
		return outbox.Result{Outcome: outbox.Failed, Note: err.Error()}, nil
	}
	return outbox.Result{Outcome: outbox.Done}, err
}
