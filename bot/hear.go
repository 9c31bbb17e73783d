package bot

import (
	"context"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/dialog"
	"tickler/bot/internal/parse"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
)

// orderFor is how long an answer waits for the confirmations that should come before it.
const orderFor = 5 * time.Second

// hear takes one message from the inbox, perhaps not for the first time.
func (b *Bot) hear(ctx context.Context, room nextcloud.Room, m nextcloud.Message) error {
	h, ok := dialog.Hear(room, m, b.client.Self(), b.client.MessageLink)
	if !ok {
		return nil
	}
	if m.Actor.Type != nextcloud.Users || !b.people.Allowed(h.User) {
		return b.turnAway(ctx, room, m.Actor, h)
	}
	state, err := b.store.State(ctx, h.User, room.Token)
	if err != nil {
		return err
	}
	switch had, same := state.Had(h); {
	case h.Edited && had && !same:
		return b.remark(ctx, room, h, "edited/"+dialog.TurnKey(room.Token, h.ID), wording.EditIgnored)
	case had:
		return b.resumeTurn(ctx, dialog.TurnKey(room.Token, h.ID))
	case h.Edited, !h.Addressed && !h.Reaction && !state.Expects(h):
		return nil
	case !b.speakers.admit(h.User, h.At):
		return b.remark(ctx, room, h, "flood/"+string(h.User)+"/"+string(room.Token)+h.At.UTC().Format("/2006-01-02T15:04"), wording.TooFast)
	}
	b.inbox.Talking(room.Token)
	return b.answer(ctx, room, h, state)
}

// answer decides on a message, commits the decision, and then carries it out.
func (b *Bot) answer(ctx context.Context, room nextcloud.Room, h dialog.Heard, state dialog.State) (err error) {
	if h.Reference != "" {
		if h.About, err = b.courier.About(ctx, h.Reference); err != nil {
			return err
		}
	}
	release, err := b.speakers.hold(ctx, h.User)
	if err != nil {
		return err
	}
	defer release()

	saving := b.speakers.saving(h.User)
	decision, err := b.decide(ctx, room, h, state)
	if err == nil && saving && !decision.Turn.Writes() && decision.Turn.Responds() {
		waitUntil(ctx, orderFor, func() bool { return !b.speakers.saving(h.User) })
		decision, err = b.decide(ctx, room, h, state)
	}
	if err != nil {
		return err
	}
	if err := b.store.Commit(ctx, decision); err != nil {
		return err
	}
	attributes := []any{"user", h.User, "room", room.Token, "message", h.ID, "writes", decision.Turn.Writes()}
	if b.logText {
		attributes = append(attributes, "text", h.Text)
	}
	b.log.Info("answering", attributes...)
	return b.start(ctx, decision.Turn)
}

func (b *Bot) decide(ctx context.Context, room nextcloud.Room, h dialog.Heard, state dialog.State) (dialog.Decision, error) {
	person, err := b.store.Person(ctx, h.User)
	if err != nil {
		return dialog.Decision{}, err
	}
	w := b.worldOf(ctx, room, h.User)
	decision := dialog.Decide(h, state, person, w)
	if w.err != nil {
		return decision, w.err
	}
	return decision, ctx.Err() // what was looked up during a shutdown is not to be trusted
}

// turnAway tells a guest once, and a user who may not use the bot once a day.
func (b *Bot) turnAway(ctx context.Context, room nextcloud.Room, actor nextcloud.Actor, h dialog.Heard) error {
	if !h.Addressed || h.Edited {
		return nil
	}
	key := "away/" + string(room.Token) + "/" + string(actor.Type) + "/" + string(actor.ID)
	if actor.Type == nextcloud.Users {
		return b.remark(ctx, room, h, key+h.At.UTC().Format("/2006-01-02"), wording.NotAllowed)
	}
	if h.User = ""; !b.speakers.admit(h.User, h.At) { // all guests share one allowance
		return nil
	}
	return b.remark(ctx, room, h, key, wording.NoGuests)
}

// remark replies without a turn, once for a key.
func (b *Bot) remark(ctx context.Context, room nextcloud.Room, h dialog.Heard, key string, phrase wording.Phrase) error {
	req, _ := parse.Understand(h.Text, parse.Situation{Now: h.At}, parse.Memory{})
	text := wording.Voice{Language: req.Language}.Say(phrase)
	return b.courier.Say(ctx, deliver.Post{Key: key, User: h.User, Room: room.Token, ReplyTo: h.ID, Text: text})
}
