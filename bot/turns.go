package bot

import (
	"context"
	"errors"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/dialog"
	"tickler/scheduler"
)

// nudgeAfter is when the bot says that a request is still waiting for an answer.
const nudgeAfter = 15 * time.Minute

// start hands a committed turn's write to whoever makes it. They call saved or failed.
func (b *Bot) start(ctx context.Context, t dialog.Turn) error {
	if t.Writes() {
		b.speakers.startSaving(t.User, t.Key)
	}
	if t.Edit != nil { // first, or ending a delivery could remove the entry that is being moved
		b.scheduler.Submit(*t.Edit)
	}
	if err := errors.Join(b.recall(ctx, t), b.nudge(ctx, t)); err != nil {
		return err
	}
	switch {
	case t.Edit != nil:
		return nil
	case len(t.Tasks) > 0:
		return b.outbox.Add(ctx, tasksItem(t))
	}
	return b.saved(ctx, t)
}

func (b *Bot) recall(ctx context.Context, t dialog.Turn) (err error) {
	for _, subject := range t.Recall {
		err = errors.Join(err, b.courier.Recall(ctx, subject))
	}
	return err
}

// quiet waits for the write: a snooze that cannot be saved must not end the nagging.
func (b *Bot) quiet(ctx context.Context, t dialog.Turn) (err error) {
	for _, subject := range t.Quiet {
		err = errors.Join(err, b.courier.StopNagging(ctx, subject))
	}
	return err
}

func (b *Bot) nudge(ctx context.Context, t dialog.Turn) error {
	topic := "nudge/" + string(t.Room) + "/" + string(t.User)
	switch {
	case t.Answered:
		return b.outbox.Withdraw(ctx, topic)
	case t.Nudge != "":
		post := reply(t, "nudge", t.Nudge)
		post.Topic, post.At = topic, time.Now().Add(nudgeAfter)
		return b.courier.Say(ctx, post)
	}
	return nil
}

// saved does all that had to wait for a turn's write, and ends the turn.
func (b *Bot) saved(ctx context.Context, t dialog.Turn) error {
	var posts []deliver.Post
	if t.Reply != "" {
		posts = append(posts, reply(t, "reply", t.ReplyAt(time.Now())))
	}
	if t.Private != "" {
		posts = append(posts, deliver.Post{Key: t.Key + "/private", User: t.User, Text: t.Private})
	}
	if t.Nod {
		posts = append(posts, deliver.Post{Key: t.Key + "/nod", User: t.User, Room: t.Room, ReplyTo: t.Message, Emoji: "👍"})
	}
	if err := errors.Join(b.quiet(ctx, t), b.courier.Say(ctx, posts...)); err != nil {
		return err
	}
	if t.Alert != nil {
		if err := b.courier.Due(ctx, []scheduler.Firing{*t.Alert}); err != nil {
			return err
		}
	}
	if t.ShowFolder {
		if err := b.outbox.Add(ctx, shareItem(t)); err != nil {
			return err
		}
	}
	return b.finish(ctx, t)
}

// failed says that a turn's write has failed, for good or for now.
func (b *Bot) failed(ctx context.Context, t dialog.Turn, cause error, final bool) error {
	b.log.Warn("not saved", "user", t.User, "room", t.Room, "message", t.Message, "final", final, "error", cause)
	part := "not-yet"
	if final {
		part = "reply" // so that a turn is either confirmed or given up, never both
	}
	post := reply(t, part, dialog.NotSaved(t, cause, final))
	post.ReplyTo = t.Message
	if err := b.courier.Say(ctx, post); err != nil {
		return err
	}
	if final {
		return b.finish(ctx, t)
	}
	b.speakers.stopSaving(t.User, t.Key, false)
	return nil
}

func (b *Bot) finish(ctx context.Context, t dialog.Turn) error {
	defer b.speakers.stopSaving(t.User, t.Key, true)
	return b.store.Finish(ctx, t.Key)
}

// reply is a post in a turn's room. It quotes the message wherever it could be unclear which is meant.
func reply(t dialog.Turn, part, text string) deliver.Post {
	post := deliver.Post{Key: t.Key + "/" + part, User: t.User, Room: t.Room, Text: text, About: t.About}
	if t.Group || time.Since(t.At) > time.Minute {
		post.ReplyTo = t.Message
	}
	return post
}

// resumeTurns must come before the scheduler runs: a job whose cancelling is waiting must not fire.
func (b *Bot) resumeTurns(ctx context.Context) error {
	turns, err := b.store.Unfinished(ctx)
	for i := 0; err == nil && i < len(turns); i++ {
		err = b.start(ctx, turns[i])
	}
	return err
}

// resumeTurn is for a message that comes again, because starting its turn may have failed.
func (b *Bot) resumeTurn(ctx context.Context, key string) error {
	t, unfinished, err := b.store.Turn(ctx, key)
	if !unfinished {
		return err
	}
	return b.start(ctx, t)
}
