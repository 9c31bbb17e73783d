package bot

import (
	"context"
	"errors"
	"time"

	"tickler/bot/internal/locale"
	"tickler/bot/internal/outbox"
	"tickler/bot/internal/parse"
	"tickler/bot/internal/tasks"
	"tickler/nextcloud"
)

// tasksPatience is as long as the scheduler keeps trying an edit.
const tasksPatience = 24 * time.Hour

// saveTasks makes a turn's edits of TODO.md.
func (b *Bot) saveTasks(ctx context.Context, a *outbox.Attempt) (outbox.Result, error) {
	var c chore
	if err := a.Decode(&c); err != nil {
		return outbox.Result{}, err
	}
	t, unfinished, err := b.store.Turn(ctx, c.Turn)
	if !unfinished {
		return outbox.Result{Outcome: outbox.Done}, err
	}
	cause := b.updateTasks(ctx, t.User, t.Language, t.Tasks)
	switch {
	case cause == nil:
		return outbox.Result{Outcome: outbox.Done}, b.saved(ctx, t)
	case ctx.Err() != nil:
		return outbox.Result{}, cause
	case lasting(cause), errors.Is(cause, tasks.ErrUnreadable), a.Tries > 0 && time.Since(a.Added) > tasksPatience:
		return outbox.Result{Outcome: outbox.Failed, Note: cause.Error()}, b.failed(ctx, t, cause, true)
	}
	return outbox.Result{}, errors.Join(cause, b.failed(ctx, t, cause, false))
}

func (b *Bot) updateTasks(ctx context.Context, user nextcloud.UserID, code parse.Code, edits []tasks.Edit) error {
	_, err := b.folders.files.Update(ctx, b.folders.of(user)+todoName, tasks.MaxBytes, func(file nextcloud.File) ([]byte, error) {
		if !file.Exists {
			file.Content = locale.Get(locale.Code(code)).TasksGuide()
		}
		return tasks.Apply(file.Content, edits)
	})
	return err
}
