package deliver

import (
	"context"
	"slices"
	"time"

	"tickler/bot/internal/accounts"
	"tickler/bot/internal/outbox"
	"tickler/nextcloud"
)

// suspension is why nothing is delivered for an owner.
type suspension accounts.Standing

func (s suspension) Error() string { return string(s) }

const (
	errNotAllowed suspension = "the user may not use the bot"
	// errNoRoom is for an owner with whom no one-to-one room can be opened.
	errNoRoom suspension = "the server does not know the user"
)

// The pauses of a suspended reminder. Only a disabled owner can come back unannounced.
const (
	minSuspension         = 30 * time.Second
	maxDisabledSuspension = 32 * time.Minute
	maxSuspension         = 24 * time.Hour
)

// checkOwner returns a suspension if an item is not to go out in its owner's name now.
func (c *Courier) checkOwner(ctx context.Context, a attempt) (err error) {
	var standing accounts.Standing
	switch room, _ := c.Rooms.Room(a.Room); {
	case a.Owner == "", a.Firing == nil && a.Room != "": // an answer stays in the room where it was asked for
		return nil
	case a.Firing != nil && !c.People.Allowed(a.owner()):
		return errNotAllowed
	case a.Firing == nil, a.Kind == cleanupKind:
		standing, err = c.Accounts.Check(ctx, a.owner())
	case a.Kind != emailKind && a.Kind != assistantKind && a.recipient() == a.owner() && (a.Room == "" || room.Type == nextcloud.OneToOne):
		// Nobody else sees it, so it need not wait for a request.
		standing, err = c.Accounts.CheckEnabled(ctx, a.owner(), time.Time{})
	default:
		standing, err = c.Accounts.CheckEnabled(ctx, a.owner(), a.due())
	}
	if err != nil || standing == accounts.Present {
		return err
	}
	return suspension(standing)
}

// UnlessDeleted wraps the handler of another package's work on an owner's files. That of a
// deleted owner waits to be forgotten: it could share their folder with the id's new holder.
func (c *Courier) UnlessDeleted(h outbox.Handler) outbox.Handler {
	do := h.Do
	h.Do = func(ctx context.Context, a *outbox.Attempt) (outbox.Result, error) {
		switch standing, err := c.Accounts.Check(ctx, nextcloud.UserID(a.Owner)); {
		case err != nil:
			return outbox.Result{}, err
		case standing == accounts.Deleted:
			return outbox.Result{Pause: maxSuspension, Note: string(standing)}, nil
		}
		return do(ctx, a)
	}
	return h
}

// due is when the item was first ready.
func (a attempt) due() time.Time {
	return slices.MaxFunc([]time.Time{a.Added, a.NotBefore}, time.Time.Compare)
}

// suspend keeps a reminder, in case its owner comes back. The pause grows to an eighth of the
// wait so far. An owner's pauses end together, to share one request, and off the full minute,
// because the next run of a series cannot take the place of one that is being tried.
func (c *Courier) suspend(a attempt, reason suspension) outbox.Result {
	if a.Note != string(reason) {
		c.Log.Warn("suspended", "owner", a.Owner, "reason", string(reason))
	}
	if a.Firing == nil {
		return outbox.Result{Outcome: outbox.Failed, Note: string(reason)}
	}
	step, limit := minSuspension, maxSuspension
	if reason == suspension(accounts.Disabled) {
		limit = maxDisabledSuspension
	}
	for step < limit && 16*step <= time.Since(a.due()) {
		step *= 2
	}
	const offset = minSuspension / 2
	return outbox.Result{Pause: time.Until(time.Now().Add(-offset).Truncate(step).Add(step + offset)), Note: string(reason)}
}
