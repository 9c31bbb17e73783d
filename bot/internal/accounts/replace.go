package accounts

import (
	"context"
	"fmt"

	"tickler/nextcloud"
)

// replace sets a deleted user's data aside, so that the new holder of their id starts
// empty. The owner counts as deleted until the last step, so it can be run again after any.
func (a *Accounts) replace(ctx context.Context, user nextcloud.UserID) error {
	if err := a.writing.acquire(ctx); err != nil {
		return err
	}
	defer a.writing.release()
	if !a.IsDeleted(user) {
		return nil // another message came first
	}
	a.with(user, func(e *entry) { e.replacing = true })

	passedOn, err := a.folderPassedOn(ctx, user)
	if err == nil {
		err = a.Data.Forget(ctx, user)
	}
	var keptAs string
	if err == nil && !passedOn {
		keptAs, err = a.Files.setAside(ctx, user)
	}
	if err == nil {
		err = a.Forget(ctx, user)
	}
	if err != nil {
		return fmt.Errorf("set aside the data of the deleted user %s: %w", user, err)
	}
	a.Log.Warn("someone new has the id of a deleted user, and starts empty", "user", user, "old_folder", keptAs)
	_, err = a.update(ctx, user, a.identify)
	return err
}

// folderPassedOn reports whether a deleted owner's folder is already the new holder's,
// as it is when an old copy of the database is put back.
func (a *Accounts) folderPassedOn(ctx context.Context, user nextcloud.UserID) (bool, error) {
	m, err := a.Files.readMark(ctx, user)
	return m.Room != "" && !a.isFormer(m.Room), err
}

// Forget drops what is known of the holder of an id.
func (a *Accounts) Forget(ctx context.Context, user nextcloud.UserID) error {
	_, err := a.update(ctx, user, func(_ context.Context, acc *account) error {
		*acc = account{row: row{user: user}}
		return nil
	})
	if err == nil {
		a.with(user, func(e *entry) { e.replacing = false })
	}
	return err
}
