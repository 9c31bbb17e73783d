package bot

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"tickler/bot/internal/signin"
	"tickler/config"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// userData is what the parts hold about each user, apart from the files.
type userData struct{ *Bot }

func (d userData) Rooms(ctx context.Context, user nextcloud.UserID) ([]nextcloud.RoomToken, error) {
	return d.turns.Store.Rooms(ctx, user)
}

func (d userData) Resume(ctx context.Context, user nextcloud.UserID) error {
	return d.outbox.Resume(ctx, string(user))
}

// Forget ends with the outbox, since each of the others can add to that.
func (d userData) Forget(ctx context.Context, user nextcloud.UserID) error {
	d.turns.People.Forget(user)
	if err := d.scheduler.Forget(ctx, scheduler.Owner(user)); err != nil {
		return err
	}
	if err := d.turns.Forget(ctx, user); err != nil {
		return err
	}
	if err := d.courier.Marks.Forget(ctx, user); err != nil {
		return err
	}
	return d.outbox.Forget(ctx, string(user))
}

// Forget removes all that the bot holds about a user, on the server and in the data
// folder, and writes what it did. It needs the daemon to be stopped. After an error
// it can be called again. A nil transport means [nextcloud.NewTransport].
func Forget(ctx context.Context, settings config.Config, transport http.RoundTripper, user string, out io.Writer) (err error) {
	path := filepath.Join(settings.DataDir, databaseName)
	switch _, err := os.Stat(path); {
	case user == "" || strings.Contains(user, "/"):
		return fmt.Errorf("%q is not a user id", user)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("there is no database at %s: use the settings and the system account that the bot runs with", path)
	case running(settings.DataDir):
		return fmt.Errorf("%w: stop it first, and start it again afterwards; nothing was removed", ErrRunning)
	}
	client, err := signin.NewClient(settings.Nextcloud, transport)
	if err == nil {
		_, err = client.SignIn(ctx)
	}
	if err != nil {
		return fmt.Errorf("cannot sign in to %s, so nothing was removed: %w", settings.Nextcloud.URL, err)
	}
	b, err := Open(ctx, Options{Config: settings, Client: client, Log: slog.New(slog.NewTextHandler(out, nil))})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.Close()) }()

	// The files go first: without the database they would bring the jobs back.
	erased, err := b.accounts.Files.Erase(ctx, nextcloud.UserID(user))
	for _, e := range erased {
		if e.Shares > 0 {
			fmt.Fprintf(out, "Stopped sharing %s.\n", e.Path)
		}
		fmt.Fprintf(out, "Deleted %s.\n", e.Path)
	}
	if err != nil {
		return fmt.Errorf("cannot delete the files; run this again: %w", err)
	}
	inCalendar, err := b.mirror.Clear(ctx, nextcloud.UserID(user))
	if err != nil {
		return fmt.Errorf("cannot clear their calendar; run this again: %w", err)
	} else if inCalendar {
		fmt.Fprintln(out, "Took their reminders out of the calendar.")
	}
	rows, err := b.eraseRows(ctx, nextcloud.UserID(user))
	switch {
	case err != nil:
		return fmt.Errorf("cannot clear %s; run this again: %w", path, err)
	case rows == 0 && len(erased) == 0 && !inCalendar:
		return fmt.Errorf("the bot has no data about user %q; ids are case-sensitive", user)
	}
	fmt.Fprintf(out, "Removed their jobs, deliveries, \"done\" marks, conversations and undo records from the database (rows: %d), and rewrote its file.\n", rows)
	fmt.Fprintln(out, "Not touched: messages in Talk, other people's reminders that name them, the settings, logs and backups.")
	if _, err := os.Stat(path + ".corrupt"); err == nil {
		fmt.Fprintf(out, "%s.corrupt may still contain their data. Delete it if you do not need it.\n", path)
	}
	return nil
}

// eraseRows returns how many rows it has removed or emptied.
func (b *Bot) eraseRows(ctx context.Context, user nextcloud.UserID) (int, error) {
	var before, after int
	err := errors.Join(
		b.db.QueryRowContext(ctx, "SELECT total_changes()").Scan(&before),
		userData{b}.Forget(ctx, user),
		b.accounts.Forget(ctx, user),
		b.mirror.Forget(ctx, user),
		b.db.QueryRowContext(ctx, "SELECT total_changes()").Scan(&after),
	)
	if err != nil {
		return 0, err
	}
	// Deleted rows stay in free pages and in the write-ahead log until these are rewritten.
	_, err = b.db.ExecContext(ctx, "VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
	return after - before, err
}
