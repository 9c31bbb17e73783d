package users

import (
	"context"
	"errors"
	"fmt"
	"path"

	"tickler/bot/internal/accounts"
	"tickler/nextcloud"
	"tickler/scheduler"
)

const (
	usersDir = "Users"
	cronName = "/config/CRON.md"
	todoName = "/config/TODO.md"
)

// Folders knows where each user's files are. It is the scheduler's Files.
type Folders struct {
	Files   nextcloud.Files
	BotDir  string
	Mounted bool
	// Accounts and Allowed are needed only by the scheduler's methods.
	Accounts *accounts.Accounts
	Allowed  func(nextcloud.UserID) bool
}

// Root holds all users' folders.
func (Folders) Root() string { return usersDir }

// Of is the folder that is shared with a user. The client refuses a path that leaves it.
func (f Folders) Of(user nextcloud.UserID) string {
	return usersDir + "/" + string(user) + "/" + f.BotDir
}

// CronPath and TasksPath are those of a user's two files.
func (f Folders) CronPath(user nextcloud.UserID) string  { return f.Of(user) + cronName }
func (f Folders) TasksPath(user nextcloud.UserID) string { return f.Of(user) + todoName }

// LinkPath is what a link in chat leads to. On a mount each save gives CRON.md a new id, so there it is its folder.
func (f Folders) LinkPath(user nextcloud.UserID) string {
	if f.Mounted {
		return path.Dir(f.CronPath(user))
	}
	return f.CronPath(user)
}

// Probe reads a file that need not exist, to see whether the folders can be reached.
func (f Folders) Probe(ctx context.Context) error {
	_, err := f.Files.Read(ctx, usersDir+"/.probe", 1)
	return err
}

// HasFiles reports whether either of a user's files exists.
func (f Folders) HasFiles(ctx context.Context, user nextcloud.UserID) (bool, error) {
	for _, path := range []string{f.CronPath(user), f.TasksPath(user)} {
		if file, err := f.Files.Read(ctx, path, scheduler.MaxBytes); err != nil || file.Exists {
			return file.Exists, err
		}
	}
	return false, nil
}

func (f Folders) Read(ctx context.Context, owner scheduler.Owner, limit int64) (scheduler.File, error) {
	if err := f.checkOwner(ctx, owner); err != nil {
		return scheduler.File{}, err
	}
	file, err := f.Files.Read(ctx, f.CronPath(nextcloud.UserID(owner)), limit)
	return scheduler.File(file), forScheduler(err)
}

func (f Folders) Update(ctx context.Context, owner scheduler.Owner, limit int64, change func(scheduler.File) ([]byte, error)) (scheduler.File, error) {
	if err := f.checkOwner(ctx, owner); err != nil {
		return scheduler.File{}, err
	}
	file, err := f.Files.Update(ctx, f.CronPath(nextcloud.UserID(owner)), limit, func(file nextcloud.File) ([]byte, error) {
		return change(scheduler.File(file))
	})
	return scheduler.File(file), forScheduler(err)
}

func (f Folders) Watch(ctx context.Context, changed func(scheduler.Owner)) error {
	return f.Files.Watch(ctx, usersDir, f.BotDir+cronName, func(child string) {
		if user := nextcloud.UserID(child); f.Allowed(user) {
			f.Accounts.HasFolder(user)
		}
		changed(scheduler.Owner(child))
	})
}

// checkOwner keeps a deleted user's jobs from the file under their id, which may be someone else's by now.
func (f Folders) checkOwner(ctx context.Context, owner scheduler.Owner) error {
	standing, err := f.Accounts.Check(ctx, nextcloud.UserID(owner))
	if standing == accounts.Deleted {
		return fmt.Errorf("%w: %s", scheduler.ErrRefused, standing)
	}
	return err
}

func forScheduler(err error) error {
	switch {
	case errors.Is(err, nextcloud.ErrTooLarge):
		return fmt.Errorf("%w: %w", scheduler.ErrTooLarge, err)
	case IsPermanent(err):
		return fmt.Errorf("%w: %w", scheduler.ErrRefused, err)
	}
	return err
}

// IsPermanent reports whether a file operation has surely failed, and would again.
func IsPermanent(err error) bool {
	return !nextcloud.MayHaveActed(err) && (errors.Is(err, nextcloud.ErrForbidden) || errors.Is(err, nextcloud.ErrForeign) ||
		errors.Is(err, nextcloud.ErrRejected) || errors.Is(err, nextcloud.ErrTooLarge))
}
