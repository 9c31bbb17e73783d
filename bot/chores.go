package bot

import (
	"context"
	"encoding/json"
	"errors"
	"path"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/dialog"
	"tickler/bot/internal/language"
	"tickler/bot/internal/tasks"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
	"tickler/scheduler/outbox"
)

// The outbox also retries the work on files other than CRON.md.
const (
	tasksKind outbox.Kind = "tasks"
	shareKind outbox.Kind = "share"
	// tasksPatience is as long as the scheduler keeps trying an edit.
	tasksPatience = 24 * time.Hour
)

// chore is the payload of both kinds.
type chore struct {
	Turn     string        `json:"turn"`
	Language language.Code `json:"language"`
	// Asked says that the user is waiting for the link.
	Asked bool `json:"asked,omitempty"`
}

func tasksItem(t dialog.Turn) outbox.Item { return choreItem(tasksKind, t) }
func shareItem(t dialog.Turn) outbox.Item { return choreItem(shareKind, t) }

func choreItem(kind outbox.Kind, t dialog.Turn) outbox.Item {
	payload, _ := json.Marshal(chore{t.Key, t.Language, !t.Writes()}) // strings and a bool
	return outbox.Item{Key: t.Key + "/" + string(kind), Kind: kind, Lane: string(t.User), Owner: string(t.User), Payload: payload}
}

// saveTasks makes a turn's edits of TODO.md.
func (b *Bot) saveTasks(ctx context.Context, a *outbox.Attempt) (outbox.Result, error) {
	var c chore
	if err := json.Unmarshal(a.Payload, &c); err != nil {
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

func (b *Bot) updateTasks(ctx context.Context, user nextcloud.UserID, code language.Code, edits []tasks.Edit) error {
	_, err := b.folders.files.Update(ctx, b.folders.of(user)+todoName, tasks.MaxBytes, func(file nextcloud.File) ([]byte, error) {
		if !file.Exists {
			file.Content = tasks.New(string(code))
		}
		return tasks.Apply(file.Content, edits)
	})
	return err
}

// showFolder completes a user's folder, shares it, and tells them where it is.
func (b *Bot) showFolder(ctx context.Context, a *outbox.Attempt) (outbox.Result, error) {
	var c chore
	if err := json.Unmarshal(a.Payload, &c); err != nil {
		return outbox.Result{}, err
	}
	user, voice := nextcloud.UserID(a.Owner), wording.Voice{Language: c.Language}
	post := deliver.Post{Key: a.Key, User: user, Silent: !c.Asked}
	target, link, err := b.shareFolder(ctx, user, c.Language)
	switch {
	case err == nil:
		post.Text = voice.Say(wording.Folder, nextcloud.Escape(path.Base(target)), link)
	case lasting(err), errors.Is(err, nextcloud.ErrNotFound) && a.Tries >= 10:
		b.log.Error("cannot share a folder", "user", user, "error", err)
		post.Text = voice.Say(wording.NotShared)
	case c.Asked && a.Tries == 2:
		post.Key, post.Text = a.Key+"/delayed", voice.Say(wording.ShareDelayed)
		return outbox.Result{}, errors.Join(err, b.courier.Say(ctx, post))
	default:
		return outbox.Result{}, err
	}
	return outbox.Result{Outcome: outbox.Done}, b.courier.Say(ctx, post)
}

func (b *Bot) shareFolder(ctx context.Context, user nextcloud.UserID, code language.Code) (target, link string, err error) {
	folder, owner := b.folders.of(user), scheduler.Owner(user)
	if err := b.updateTasks(ctx, user, code, nil); err != nil && !errors.Is(err, nextcloud.ErrTooLarge) {
		return "", "", err
	}
	cron, err := b.folders.Read(ctx, owner, scheduler.MaxBytes)
	if err != nil && !errors.Is(err, scheduler.ErrTooLarge) {
		return "", "", err
	}
	if err == nil && !cron.Exists {
		edit := scheduler.Edit{Key: "create/" + time.Now().String(), Owner: owner, At: time.Now()}
		if b.scheduler.Settings(owner).Language == "" {
			edit.Settings.Language = string(code)
		}
		b.scheduler.Submit(edit)
		return "", "", errors.New("CRON.md is being made")
	}
	share, err := b.client.Share(ctx, folder, user)
	if err != nil {
		return "", "", err
	}
	link, err = b.client.FileLink(ctx, folder+cronName)
	return share.Target, link, err
}
