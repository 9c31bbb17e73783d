package turn

import (
	"context"
	"errors"
	"log/slog"
	"runtime/debug"
	"time"

	"tickler/bot/internal/accounts"
	"tickler/bot/internal/deliver"
	"tickler/bot/internal/dialog"
	"tickler/bot/internal/intent"
	"tickler/bot/internal/outbox"
	"tickler/bot/internal/rooms"
	"tickler/bot/internal/users"
	"tickler/bot/internal/wait"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// orderFor is how long an answer waits for the confirmations that should come before it.
const orderFor = 5 * time.Second

// Handler answers messages. It is safe for concurrent use.
type Handler struct {
	Client    *nextcloud.Client
	Store     Store
	Rooms     *rooms.Directory
	People    *users.People
	Accounts  *accounts.Accounts
	Folders   users.Folders
	Scheduler *scheduler.Scheduler
	Outbox    *outbox.Outbox
	Courier   *deliver.Courier
	// Talking hears of each room in which someone is talking to the bot.
	Talking func(nextcloud.RoomToken, nextcloud.UserID)
	Log     *slog.Logger
	// LogText allows users' words into the log.
	LogText bool

	gates userGates
}

// Handle takes one message, perhaps not for the first time. One that is refused is not parsed.
func (h *Handler) Handle(ctx context.Context, room nextcloud.Room, posted nextcloud.Message) (err error) {
	if h.Rooms.IsBotMembershipEvent(nextcloud.UserAdded, room, posted) {
		return h.greet(ctx, room, posted)
	}
	m, ok := hear(room, posted, h.Client.Self(), h.Client.MessageLink)
	if !ok {
		return nil
	}
	key := keyOf(room.Token, m.TurnID())
	defer func() {
		if cause := recover(); cause != nil {
			h.Log.Error("cannot answer a message", "room", room.Token, "message", m.ID, "panic", cause, "stack", string(debug.Stack()))
			err = h.notify(ctx, room, m, key+"/reply", wording.InternalError)
		}
	}()
	if posted.Actor.Type != nextcloud.Users || !h.People.Allowed(m.User) {
		return h.refuse(ctx, room, posted.Actor, m)
	}
	if ok, err := h.identify(ctx, room, m, key); !ok {
		return err
	}
	state, err := h.Store.state(ctx, m.User, room.Token)
	if errors.Is(err, errUndecodable) {
		h.Log.Error("cannot read a stored conversation; starting it anew", "user", m.User, "room", room.Token, "error", err)
		state, err = dialog.State{}, errors.Join(h.notify(ctx, room, m, "forgotten/"+key, wording.InternalError), h.Store.forget(ctx, m.User, room.Token))
	}
	if m.Edit != 0 {
		m.Message = state.WithExchange(m.Message)
	}
	switch {
	case err != nil:
		return err
	case state.Had(m.Message): // starting its turn may have failed
		return h.withTurn(ctx, key, h.start)
	case m.Edit != 0 && !m.Addressed && m.Exchange == nil:
		return nil
	case m.Edit == 0 && !m.Addressed && m.reference == "" && !m.Reaction && !state.Expects(m.Message):
		return nil
	case !h.gates.admit(m.User, m.At):
		return h.notify(ctx, room, m, "flood/"+string(m.User)+"/"+string(room.Token)+m.At.UTC().Format("/2006-01-02T15:04"), wording.TooFast)
	}
	h.Talking(room.Token, m.User)
	if m.reference != "" && !state.AskedInThreadOf(m.Message) {
		if m.About, err = h.Courier.About(ctx, m.reference); err != nil {
			return err
		}
	}
	if m.Edit != 0 && m.Exchange == nil {
		if m.Answered, err = h.mayHaveAnswered(ctx, room, m.Message); err != nil {
			return err
		}
	}
	return h.answer(ctx, room, m.Message, state)
}

// answer decides on a message, commits the decision, and starts to apply it.
func (h *Handler) answer(ctx context.Context, room nextcloud.Room, m dialog.Message, state dialog.State) error {
	unlock, err := h.gates.lock(ctx, m.User)
	if err != nil {
		return err
	}
	defer unlock()

	saving := h.gates.saving(m.User)
	d, t, err := h.decide(ctx, room, m, state)
	// What is said of earlier messages comes first, and an undo needs their record.
	if err == nil && saving && (!d.Writes() && d.Responds() || d.Request.Action == intent.Undo) {
		wait.Until(ctx, orderFor, func() bool { return !h.gates.saving(m.User) })
		d, t, err = h.decide(ctx, room, m, state)
	}
	if err != nil {
		return err
	}
	if err := h.Store.commit(ctx, t, d); err != nil {
		return err
	}
	attributes := []any{"user", m.User, "room", room.Token, "message", m.ID, "writes", t.Writes()}
	if h.LogText {
		attributes = append(attributes, "text", m.Text)
	}
	h.Log.Info("answering", attributes...)
	h.track(t)
	return h.withTurn(ctx, t.Key, h.start)
}

// decide interprets a message, takes a snapshot, and puts the decision into words.
// If a bug stops that, the decision is to say so.
func (h *Handler) decide(ctx context.Context, room nextcloud.Room, m dialog.Message, state dialog.State) (d dialog.Decision, t Turn, err error) {
	recovered, err := h.mayHaveActed(ctx, m) // first, since it may read the file
	if err != nil {
		return d, t, err
	}
	s, err := h.snapshot(ctx, room, m.User)
	if err != nil {
		return d, t, err
	}
	defer func() {
		if cause := recover(); cause != nil {
			h.Log.Error("cannot answer a message", "room", room.Token, "message", m.ID, "panic", cause, "stack", string(debug.Stack()))
			d = dialog.Failed(m, state, s)
			t = newTurn(room, m, d)
		}
	}()
	m, state.Pending = interpret(m, state.Pending, s)
	h.complete(ctx, &s, m.User, dialog.NeedsOf(m, state.Pending))
	if err := h.addReach(ctx, &s, m.User, dialog.ReachOf(m, state.Pending, s.InGroup())); err != nil {
		return d, t, err
	}
	if err = h.addMarks(ctx, &s); err != nil {
		return d, t, err
	}
	if d = dialog.Decide(m, state, s); recovered {
		d = h.unlessRepeated(d, m, state, s)
	}
	t = newTurn(room, m, d)
	t.Recovered = recovered
	return d, t, ctx.Err() // what was looked up during a shutdown is not to be trusted
}

// Idle reports whether no turn is in its first attempt at saving.
func (h *Handler) Idle() bool { return !h.gates.anySaving() }
