package bot

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"tickler/scheduler/database"
)

const (
	databaseName = "tickler.db"
	lockName     = "lock"
)

// ErrRunning says that another process has the data folder.
var ErrRunning = errors.New("another tickler is running on this data folder")

func (b *Bot) openData(ctx context.Context, dir string) (err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("make the data folder: %w", err)
	}
	if b.lock, err = os.OpenFile(filepath.Join(dir, lockName), os.O_CREATE|os.O_RDWR, 0o600); err != nil {
		return fmt.Errorf("lock the data folder: %w", err)
	}
	if err := syscall.Flock(int(b.lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return fmt.Errorf("%w: %s", ErrRunning, dir)
	} else if err != nil {
		return fmt.Errorf("lock the data folder: %w", err)
	}

	path := filepath.Join(dir, databaseName)
	b.db, err = database.Open(ctx, path)
	if !errors.Is(err, database.ErrCorrupt) {
		return err
	}
	// CRON.md holds the reminders, so starting afresh serves people better than stopping.
	b.log.Error("starting with a new database", "kept_as", path+".corrupt", "error", err)
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := os.Rename(path+suffix, path+".corrupt"+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("set the corrupt database aside: %w", err)
		}
	}
	b.db, err = database.Open(ctx, path)
	return err
}

// running reports whether a process has the data folder.
func running(dir string) bool {
	lock, err := os.Open(filepath.Join(dir, lockName))
	if err != nil {
		return false
	}
	defer lock.Close()
	return errors.Is(syscall.Flock(int(lock.Fd()), syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

// unlock does not leave it to Close, because a child that is being started shares the file.
func unlock(lock *os.File) error {
	return errors.Join(syscall.Flock(int(lock.Fd()), syscall.LOCK_UN), lock.Close())
}
