package deliver

import (
	"context"
	"errors"

	"tickler/bot/internal/assistant"
	"tickler/bot/internal/outbox"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// MayExecute reports whether an owner's prompts go to an assistant, or come as reminders.
func (c *Courier) MayExecute(owner scheduler.Owner) bool {
	return c.Assistant != nil && c.People.MayExecute(nextcloud.UserID(owner))
}

// execute gives a prompt to the assistant, never twice: a run may have effects.
func (c *Courier) execute(ctx context.Context, p parcel) (outbox.Result, error) {
	v, f := c.voice(ctx, p), p.Firing
	switch {
	case !p.Doubt.IsZero():
		return c.notExecuted(p, v, v.Say(wording.RunInterrupted), "the run was interrupted"), nil
	case f.Recovered:
		return c.notExecuted(p, v, v.Say(wording.RunOverdue), "it was overdue, and may have run already"), nil
	case !c.MayExecute(f.Owner):
		return c.answered(p, p.letter), nil
	}
	room, err := c.roomForPrompt(ctx, p)
	if errors.Is(err, errUserGone) {
		return c.suspend(p, err.Error()), nil
	} else if err != nil {
		return outbox.Result{}, err
	}
	zone := c.People.Zone(ctx, p.owner()).String()
	if err := p.Mark(ctx); err != nil {
		return outbox.Result{}, err
	}
	answer, err := c.Assistant.Run(ctx, assistant.Prompt{Text: f.Job.Text, User: p.Owner, Room: string(room), Zone: zone})
	switch {
	case ctx.Err() != nil:
		return outbox.Result{}, ctx.Err()
	case err != nil:
		return c.notExecuted(p, v, nextcloud.Escape(err.Error()), err.Error()), nil
	}
	l := p.letter
	l.Answer = answer
	return c.answered(p, l), nil
}

// roomForPrompt is the job's room only if its owner may post there.
func (c *Courier) roomForPrompt(ctx context.Context, p parcel) (nextcloud.RoomToken, error) {
	select {
	case <-c.Rooms.Listed():
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if room, known := c.Rooms.Room(p.Room); known {
		if _, err := c.audience(ctx, p, room); err == nil {
			return room.Token, nil
		}
	}
	return c.privateRoom(ctx, p.owner())
}

func (c *Courier) answered(p parcel, l letter) outbox.Result {
	then := c.destinations(l)
	for i := range then {
		then[i].Group, then[i].Count = p.Group, p.Count
	}
	return outbox.Result{Outcome: outbox.Done, Then: then}
}

func (c *Courier) notExecuted(p parcel, v wording.Voice, reason, note string) outbox.Result {
	text := nextcloud.Mention(p.owner()) + " " + v.Say(wording.RunFailed, v.Title(p.Firing.Job.Text), reason)
	return outbox.Result{Outcome: outbox.Failed, Note: note, Then: []outbox.Item{c.instead(p, letter{Text: text})}}
}
