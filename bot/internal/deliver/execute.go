package deliver

import (
	"context"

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
func (c *Courier) execute(ctx context.Context, a attempt) (outbox.Result, error) {
	v, f := c.voice(ctx, a), a.Firing
	switch {
	case !a.MaybeSentAt.IsZero():
		return c.notExecuted(a, v, wording.RunInterrupted, "the run was interrupted"), nil
	case f.Recovered:
		return c.notExecuted(a, v, wording.RunOverdue, "it was overdue, and may have run already"), nil
	case !c.MayExecute(f.Owner):
		return c.answered(a, a.payload), nil
	}
	room, err := c.roomForPrompt(ctx, a)
	if err != nil {
		return outbox.Result{}, err
	}
	zone := c.People.Zone(ctx, a.owner()).String()
	if err := a.Mark(ctx); err != nil {
		return outbox.Result{}, err
	}
	answer, err := c.Assistant.Run(ctx, assistant.Prompt{Text: f.Job.Text, User: a.Owner, Room: string(room), Zone: zone})
	switch {
	case ctx.Err() != nil:
		return outbox.Result{}, ctx.Err()
	case err != nil:
		return c.notExecuted(a, v, wording.UserText(err.Error()), err.Error()), nil
	}
	p := a.payload
	p.Answer = answer
	return c.answered(a, p), nil
}

// roomForPrompt is the job's room only if its owner may post there.
func (c *Courier) roomForPrompt(ctx context.Context, a attempt) (nextcloud.RoomToken, error) {
	if room, known := c.Rooms.Room(a.Room); known {
		if _, err := c.audience(ctx, a, room); err == nil {
			return room.Token, nil
		}
	}
	return c.privateRoom(ctx, a.owner())
}

func (c *Courier) answered(a attempt, p payload) outbox.Result {
	then := c.destinations(p)
	for i := range then {
		then[i].Group, then[i].Count = a.Group, a.Count
	}
	return outbox.Result{Outcome: outbox.Done, Then: then}
}

func (c *Courier) notExecuted(a attempt, v wording.Voice, reason wording.Text, note string) outbox.Result {
	text := nextcloud.Mention(a.owner()) + " " + v.Render(wording.RunFailed(wording.Title(a.Firing.Job.Text), reason))
	return outbox.Result{Outcome: outbox.Failed, Note: note, Then: []outbox.Item{c.fallback(a, payload{Text: text})}}
}
