package bot

import (
	"context"
	"errors"
	"fmt"

	"tickler/nextcloud"
	"tickler/scheduler"
)

const (
	usersDir = "Users"
	cronName = "/config/CRON.md"
	todoName = "/config/TODO.md"
)

// folders knows where each user's files are. It is the scheduler's Files.
type folders struct {
	files  nextcloud.Files
	botDir string
}

// of is the folder that is shared with a user. The client refuses a path that leaves it.
func (f folders) of(user nextcloud.UserID) string {
	return usersDir + "/" + string(user) + "/" + f.botDir
}

func (f folders) Read(ctx context.Context, owner scheduler.Owner, limit int64) (scheduler.File, error) {
	file, err := f.files.Read(ctx, f.of(nextcloud.UserID(owner))+cronName, limit)
	return scheduler.File(file), forScheduler(err)
}

func (f folders) Update(ctx context.Context, owner scheduler.Owner, limit int64, change func(scheduler.File) ([]byte, error)) (scheduler.File, error) {
	file, err := f.files.Update(ctx, f.of(nextcloud.UserID(owner))+cronName, limit, func(file nextcloud.File) ([]byte, error) {
		return change(scheduler.File(file))
	})
	return scheduler.File(file), forScheduler(err)
}

func (f folders) Watch(ctx context.Context, changed func(scheduler.Owner)) error {
	return f.files.Watch(ctx, usersDir, f.botDir+cronName, func(child string) { changed(scheduler.Owner(child)) })
}

func forScheduler(err error) error {
	switch {
	case errors.Is(err, nextcloud.ErrTooLarge):
		return fmt.Errorf("%w: %w", scheduler.ErrTooLarge, err)
	case lasting(err):
		return fmt.Errorf("%w: %w", scheduler.ErrRefused, err)
	}
	return err
}

// lasting reports whether a file operation has surely failed, and would again.
func lasting(err error) bool {
	return !nextcloud.MayHaveActed(err) && (errors.Is(err, nextcloud.ErrForbidden) || errors.Is(err, nextcloud.ErrForeign) ||
		errors.Is(err, nextcloud.ErrRejected) || errors.Is(err, nextcloud.ErrTooLarge))
}
