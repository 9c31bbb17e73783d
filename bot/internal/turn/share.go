package turn

import (
	"context"
	"encoding/json"
	"errors"
	"path"
	"time"

	"github.com/goaux/timer"

	"tickler/bot/internal/deliver"
	"tickler/bot/internal/locale"
	"tickler/bot/internal/outbox"
	"tickler/bot/internal/users"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

const shareKind outbox.Kind = "share"

// shareRequest is the payload of that kind.
type shareRequest struct {
	Language locale.Code `json:"language"`
	// Asked says that the user is waiting for the link.
	Asked bool `json:"asked,omitempty"`
}

// queueShare has a user's folder shown to them when they ask, and after their first save.
func (h *Handler) queueShare(ctx context.Context, t Turn) error {
	request, key := shareRequest{t.Language, !t.Writes()}, t.Key
	if request.Asked {
		h.Scheduler.MarkEditing(scheduler.Owner(t.User))
	} else {
		key = "welcome/" + string(t.User) // several turns may be decided before the first is saved
	}
	payload, _ := json.Marshal(request) // a string and a bool
	if err := h.Outbox.Add(ctx, userItem(shareKind, key, t.User, payload)); err != nil {
		return err
	}
	return h.Store.markWelcomed(ctx, t.User)
}

// showFolder completes a user's folder, shares it, and tells them where it is.
func (h *Handler) showFolder(ctx context.Context, a *outbox.Attempt) (outbox.Result, error) {
	var c shareRequest
	if err := a.Decode(&c); err != nil {
		return outbox.Result{}, err
	}
	user, voice := nextcloud.UserID(a.Owner), wording.Voice{Language: c.Language}
	post := deliver.Post{Key: a.Key, User: user, Silent: !c.Asked}
	target, link, err := h.shareFolder(ctx, user, c.Language)
	switch {
	case err == nil:
		post.Text = voice.Render(wording.Lines(wording.Folder(wording.UserText(path.Base(target)), wording.Raw(link)),
			wording.If(c.Asked, wording.AcceptShare))) // few servers make users accept a share
	case users.IsPermanent(err), errors.Is(err, nextcloud.ErrNotFound) && a.Tries >= 10:
		h.Log.Error("cannot share a folder", "user", user, "error", err)
		post.Text = voice.Render(wording.NotShared)
	case c.Asked && a.Tries == 2:
		post.Key, post.Text = a.Key+"/delayed", voice.Render(wording.ShareDelayed)
		return outbox.Result{}, errors.Join(err, h.Courier.Say(ctx, post))
	default:
		return outbox.Result{}, err
	}
	return outbox.Result{Outcome: outbox.Done}, h.Courier.Say(ctx, post)
}

// renewEvery is well within the shortest life that a share can be renewed for.
const renewEvery = 6 * time.Hour

// KeepShares renews the shares of users' folders that would expire, until ctx ends.
func (h *Handler) KeepShares(ctx context.Context) {
	for pause := time.Minute; timer.Sleep(ctx, pause) == nil; pause = renewEvery {
		if err := h.Client.RenewShares(ctx, h.Folders.Root()); err != nil && ctx.Err() == nil {
			h.Log.Warn("cannot renew the shares of users' folders", "error", err)
		}
	}
}

func (h *Handler) shareFolder(ctx context.Context, user nextcloud.UserID, code locale.Code) (target, link string, err error) {
	folder, owner := h.Folders.Of(user), scheduler.Owner(user)
	if _, _, err := h.updateTasks(ctx, user, code, nil); err != nil && !errors.Is(err, nextcloud.ErrTooLarge) {
		return "", "", err
	}
	cron, err := h.Folders.Read(ctx, owner, scheduler.MaxBytes)
	if err != nil && !errors.Is(err, scheduler.ErrTooLarge) {
		return "", "", err
	}
	if err == nil && !cron.Exists {
		edit := scheduler.Edit{Key: "create/" + time.Now().String(), Owner: owner, At: time.Now()}
		if h.Scheduler.Settings(owner).Language == "" {
			edit.Settings.Language = string(code)
		}
		h.Scheduler.Submit(edit)
		return "", "", errors.New("CRON.md is being made")
	}
	share, err := h.Client.Share(ctx, folder, user)
	if err != nil {
		return "", "", err
	}
	link, err = h.Client.FileLink(ctx, h.Folders.LinkPath(user))
	return share.Target, link, err
}
