package turn

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"tickler/bot/internal/locale"
	"tickler/bot/internal/outbox"
	"tickler/bot/internal/tasks"
	"tickler/bot/internal/users"
	"tickler/nextcloud"
)

const tasksKind outbox.Kind = "tasks"

// tasksRequest is the payload of that kind.
type tasksRequest struct {
	Turn string `json:"turn"`
}

// tasksTimeout is as long as the scheduler keeps trying an edit.
const tasksTimeout = 24 * time.Hour

func (h *Handler) queueTasks(ctx context.Context, t Turn) error {
	payload, _ := json.Marshal(tasksRequest{t.Key}) // a string
	return h.Outbox.Add(ctx, userItem(tasksKind, t.Key, t.User, payload))
}

// saveTasks makes a turn's edits of TODO.md, and records which of them changed it.
func (h *Handler) saveTasks(ctx context.Context, a *outbox.Attempt) (outbox.Result, error) {
	var request tasksRequest
	if err := a.Decode(&request); err != nil {
		return outbox.Result{}, err
	}
	result := outbox.Result{Outcome: outbox.Done}
	err := h.withTurn(ctx, request.Turn, func(ctx context.Context, t Turn) error {
		content, made, cause := h.updateTasks(ctx, t.User, t.Language, t.Tasks)
		switch {
		case cause == nil:
			return errors.Join(h.Store.recordTasks(ctx, t.Key, made), h.watchTasks(ctx, t, content), h.saved(ctx, t))
		case ctx.Err() != nil:
			return cause
		case users.IsPermanent(cause), errors.Is(cause, tasks.ErrUnreadable), a.Tries > 0 && time.Since(a.Added) > tasksTimeout:
			result = outbox.Result{Outcome: outbox.Failed, Note: cause.Error()}
			return h.failed(ctx, t, cause, true)
		}
		return errors.Join(cause, h.failed(ctx, t, cause, false))
	})
	return result, err
}

// updateTasks returns the file, and the edits that it knows to have changed it.
func (h *Handler) updateTasks(ctx context.Context, user nextcloud.UserID, code locale.Code, edits []tasks.Edit) (_ []byte, made []tasks.Edit, _ error) {
	file, err := h.Folders.Files.Update(ctx, h.Folders.TasksPath(user), tasks.MaxBytes, func(file nextcloud.File) ([]byte, error) {
		if !file.Exists {
			file.Content = locale.Get(code).TasksGuide()
		}
		content, effective, err := tasks.Apply(file.Content, edits)
		if len(effective) > 0 { // else this call reads back what an earlier one wrote
			made = effective
		}
		return content, err
	})
	return file.Content, made, err
}
