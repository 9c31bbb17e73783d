package bot

import (
	"context"
	"errors"
	"path"
	"time"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/outbox"
	"tickler/bot/internal/parse"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// showFolder completes a user's folder, shares it, and tells them where it is.
func (b *Bot) showFolder(ctx context.Context, a *outbox.Attempt) (outbox.Result, error) {
	var c chore
	if err := a.Decode(&c); err != nil {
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

func (b *Bot) shareFolder(ctx context.Context, user nextcloud.UserID, code parse.Code) (target, link string, err error) {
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
