package deliver

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/jpillora/backoff"

	"tickler/bot/internal/outbox"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
)

const (
	// readFirstFor is how long a reminder waits for its room to be read. One that
	// is late anyway waits longer: it may have been cancelled while the bot was down.
	readFirstFor     = 2 * time.Second
	lateReadFirstFor = time.Minute
	// maxRejections is how often a refused text is tried: Talk answers 400 to its own faults too.
	maxRejections = 2
)

var retryRejected = &backoff.Backoff{Min: 5 * time.Second, Max: time.Hour}

// roomError is why a room cannot take a post, which then goes to its owner.
type roomError struct{ reason wording.Message }

func (u roomError) Error() string { return wording.Voice{}.Render(u.reason) }

// post sends an item to Talk, or finds that an earlier attempt has.
func (c *Courier) post(ctx context.Context, a attempt) (outbox.Result, error) {
	if _, known := c.Rooms.Room(a.Room); !known && a.Room != "" && a.Firing != nil {
		return c.toNamedRoom(ctx, a)
	}
	room, err := c.roomOf(ctx, a)
	if err != nil {
		return c.handlePostError(ctx, a, err)
	}
	if postKey, opens := strings.CutPrefix(a.Key, openFirst); opens {
		return c.redirect(a, postKey, a.payload), nil
	}
	if a.Emoji != "" {
		return c.react(ctx, a)
	}
	// This comes before the look-up, which would else be repeated after each pause.
	if pause := a.pauseForReading(); pause > 0 && a.Kind != nagKind && c.Rooms.Behind(room.Token) {
		return outbox.Result{Pause: pause, Note: a.Note}, nil
	}
	if !a.MaybeSentAt.IsZero() {
		if result, handled, err := c.checkUnconfirmed(ctx, a, room.Token); err != nil {
			return c.handlePostError(ctx, a, err)
		} else if handled {
			return result, nil
		}
	}

	if a.isRun() && c.Outbox.HasEarlier(a.Key) { // that run is unconfirmed, and must not come after this one
		return outbox.Result{Pause: time.Second, Note: a.Note}, nil
	}

	if a.Kind == nagKind && a.Firing == nil { // what was said may have made a nudge needless
		if err := c.Rooms.WakeAndWait(ctx, room.Token); err != nil {
			return c.handlePostError(ctx, a, err)
		}
	}
	a.PostedIn = cmp.Or(a.PostedIn, room.Token)
	if needed, err := c.isNeeded(ctx, a); !needed {
		return outbox.Result{Outcome: outbox.Withdrawn}, err
	}
	if a.Done, err = c.doneAhead(ctx, a); err != nil {
		return outbox.Result{}, err
	}
	text, newcomers, err := c.compose(ctx, a, room)
	if err != nil {
		return c.handlePostError(ctx, a, err)
	}
	result, err := c.send(ctx, a, room.Token, text)
	for _, user := range newcomers {
		if result.Outcome == outbox.Done {
			_ = c.People.MarkIntroduced(ctx, user) // at worst they are told again
		}
	}
	return result, err
}

// pauseForReading is 0 if an attempt is not to wait for unread messages, or no longer.
func (a attempt) pauseForReading() time.Duration {
	if a.Firing == nil {
		return 0
	}
	limit := readFirstFor
	if a.Added.Sub(a.Firing.At) >= lateAfter {
		limit = lateReadFirstFor
	}
	if waited := time.Since(a.Added).Abs(); waited < limit {
		return max(waited/4, 100*time.Millisecond)
	}
	return 0
}

func (c *Courier) send(ctx context.Context, a attempt, room nextcloud.RoomToken, text string) (outbox.Result, error) {
	maybeSentAt, resending := a.MaybeSentAt, a.wasTried()
	if err := a.Mark(ctx); err != nil {
		return outbox.Result{}, err
	}
	id, err := c.Rooms.Post(ctx, room, nextcloud.Post{Text: text, Reference: a.Key, ReplyTo: a.ReplyTo, Silent: a.Silent})
	switch {
	case err == nil:
		return c.posted(a, room, id, resending), nil
	case nextcloud.MayHaveActed(err):
		a.MaybeSentAt = time.Now()
		return outbox.Result{Pause: firstLookUp, Note: err.Error()}, nil
	case errors.Is(err, nextcloud.ErrRejected):
		// Talk may fail after it has stored the message.
		copies, lookErr := c.findPosts(ctx, search{room: room, reference: a.Key, since: a.MaybeSentAt, depth: untilFound})
		if lookErr != nil {
			return outbox.Result{}, lookErr
		}
		if len(copies) > 0 {
			return c.posted(a, room, copies[len(copies)-1], resending), nil
		}
	}
	a.MaybeSentAt = maybeSentAt
	return c.handlePostError(ctx, a, err)
}

// posted is the result for a post that is in the room.
func (c *Courier) posted(a attempt, room nextcloud.RoomToken, id nextcloud.MessageID, resent bool) outbox.Result {
	a.Post, a.PostedIn = id, room
	result := outbox.Result{Outcome: outbox.Done, Then: slices.Concat(c.nextNag(a), firstDeadline(a), buttonsItem(a))}
	if resent {
		result.Then = append(result.Then, dedupeItems(a, room)...)
	}
	return result
}

// handlePostError decides what becomes of an item that could not be posted.
func (c *Courier) handlePostError(ctx context.Context, a attempt, err error) (outbox.Result, error) {
	var refusal roomError
	switch denial, denied := errors.AsType[*Denial](err); {
	case errors.Is(err, errEmptyAgenda):
		return outbox.Result{Outcome: outbox.Withdrawn}, nil
	case denied && (denial.Reason == Refused || denial.Reason == Skipped):
		return c.refused(ctx, a, denial), nil
	case denied:
		refusal.reason = denial.explanation()
	case errors.Is(err, nextcloud.ErrRejected) && (a.Tries+1 < maxRejections || a.Plain):
		return outbox.Result{Pause: retryRejected.ForAttempt(float64(a.Tries)), Note: err.Error()}, nil
	case errors.Is(err, nextcloud.ErrRejected):
		refusal.reason, a.Plain = wording.TextRejected, true
	case errors.Is(err, nextcloud.ErrNotFound):
		refusal.reason = wording.NotBothInRoom
	case errors.Is(err, nextcloud.ErrForbidden), errors.Is(err, nextcloud.ErrLobby):
		refusal.reason = wording.BotMayNotPost
	case !errors.As(err, &refusal):
		return outbox.Result{}, err
	}

	p, rejected := a.payload, refusal.reason.ID == wording.TextRejected.ID
	switch {
	case a.Owner == "", a.Emoji != "", a.Firing == nil && a.Kind == nagKind: // for a guest, or only a reaction or a nudge
		return outbox.Result{Outcome: outbox.Failed, Note: err.Error()}, nil
	case rejected:
	case a.To != "" && a.Room != "":
		p.Room = ""
		return c.redirect(a, key(a.Key, "privately"), p), nil
	case a.recipient() != a.owner():
		refusal.reason, p.To = wording.CannotReach(wording.Title(a.To)), ""
		if p.Missing != nil { // it was worded for the other person
			p.Text = c.notDone(ctx, attempt{a.Attempt, p})
		}
	case a.Room == "":
		// There is nowhere else to go, unless the server now names another room.
		if _, openErr := c.Rooms.OpenPrivate(ctx, a.owner()); errors.Is(openErr, nextcloud.ErrNotFound) {
			return outbox.Result{}, errNoRoom
		}
		return outbox.Result{}, err
	}
	p.Room, p.ReplyTo, p.Explanation = "", 0, c.voice(ctx, attempt{a.Attempt, p}).Render(refusal.reason)
	return outbox.Result{Outcome: outbox.Failed, Note: refusal.Error(), Then: []outbox.Item{c.fallback(a, p)}}, nil
}

func (c *Courier) roomOf(ctx context.Context, a attempt) (_ nextcloud.Room, err error) {
	token := a.Room
	if token == "" && a.recipient() != a.owner() {
		token, err = c.addresseesRoom(ctx, a)
	} else if token == "" {
		token, err = c.privateRoom(ctx, a.owner())
	}
	if err != nil {
		return nextcloud.Room{}, err
	}
	room, known := c.Rooms.Room(token)
	if !known {
		return room, roomError{wording.NotBothInRoom}
	}
	return room, nil
}

func (c *Courier) privateRoom(ctx context.Context, user nextcloud.UserID) (nextcloud.RoomToken, error) {
	if token, ok := c.Rooms.Private(user); ok {
		return token, nil
	}
	token, err := c.Rooms.OpenPrivate(ctx, user)
	if errors.Is(err, nextcloud.ErrNotFound) {
		return "", errNoRoom
	}
	return token, err
}

func (c *Courier) react(ctx context.Context, a attempt) (outbox.Result, error) {
	// Unlike a post, a reaction leaves the read marker, from which a new database would go on.
	err := c.Rooms.MarkRead(ctx, a.Room, a.ReplyTo)
	if err == nil {
		err = c.Client.React(ctx, a.Room, a.ReplyTo, a.Emoji)
	}
	if errors.Is(err, nextcloud.ErrNotFound) || errors.Is(err, nextcloud.ErrForbidden) || errors.Is(err, nextcloud.ErrRejected) {
		return outbox.Result{Outcome: outbox.Failed, Note: err.Error()}, nil
	}
	return outbox.Result{Outcome: outbox.Done}, err
}
