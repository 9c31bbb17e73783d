// Package bot turns chat messages into edits of CRON.md, and what the scheduler
// reports into posts. It confirms only what is saved, and answers each message
// once, through crashes.
package bot

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"tickler/bot/internal/assistant"
	"tickler/bot/internal/deliver"
	"tickler/bot/internal/dialog"
	"tickler/bot/internal/inbox"
	"tickler/bot/internal/mail"
	"tickler/bot/internal/outbox"
	"tickler/bot/internal/rooms"
	"tickler/config"
	"tickler/nextcloud"
	"tickler/scheduler"
)

const (
	// catchUpFor is how long firing waits at start-up for the chat that came
	// meanwhile, which may cancel what is overdue.
	catchUpFor = time.Second
	// stalledAfter is how long the firing loop may be still.
	stalledAfter = time.Minute
)

// Options are what a Bot works with.
type Options struct {
	Config config.Config
	// Client must be signed in.
	Client *nextcloud.Client
	Log    *slog.Logger
	// Metrics may be nil.
	Metrics prometheus.Registerer
}

// Bot serves one Nextcloud.
type Bot struct {
	client *nextcloud.Client
	log    *slog.Logger
	// logText allows users' words into the log.
	logText bool

	lock *os.File
	db   *sql.DB

	folders   folders
	people    *people
	store     dialog.Store
	rooms     *rooms.Directory
	inbox     *inbox.Inbox
	scheduler *scheduler.Scheduler
	outbox    *outbox.Outbox
	courier   *deliver.Courier
	speakers  speakers
	opened    time.Time
	mounted   bool
	mountErr  atomic.Pointer[error]
}

// Open takes the data folder, and loads what is in it.
func Open(ctx context.Context, o Options) (*Bot, error) {
	b := &Bot{client: o.Client, log: o.Log, logText: o.Config.Log.ReminderText, opened: time.Now()}
	b.mountErr.Store(new(error))
	err := b.openData(ctx, o.Config.DataDir)
	if err == nil {
		err = b.assemble(ctx, o)
	}
	if err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

func (b *Bot) assemble(ctx context.Context, o Options) (err error) {
	b.folders = folders{files: b.client.Files(), botDir: o.Config.BotDir}
	if path := o.Config.Nextcloud.MountPath; path != "" {
		b.folders.files, b.mounted = nextcloud.Mount(path), true
	}
	if b.store, err = dialog.OpenStore(ctx, b.db); err != nil {
		return err
	}
	if b.outbox, err = outbox.Open(ctx, b.db, b.log); err != nil {
		return err
	}
	if b.rooms, err = rooms.Open(ctx, b.db, b.client); err != nil {
		return err
	}
	b.inbox = inbox.New(b.client, b.rooms, b.hear, b.log)
	b.people = &people{config: o.Config, client: b.client, store: b.store, rooms: b.rooms}
	b.scheduler, err = scheduler.New(ctx, scheduler.Options{
		DB: b.db, Files: b.folders, Listener: listener{b}, Log: b.log, ClockOffset: b.client.ClockOffset,
		Allowed:   func(owner scheduler.Owner) bool { return b.people.Allowed(nextcloud.UserID(owner)) },
		GuessZone: b.people.guessZone,
	})
	if err != nil {
		return err
	}
	b.people.scheduler = b.scheduler
	b.courier = &deliver.Courier{
		Client: b.client, Rooms: b.rooms, Outbox: b.outbox, Scheduler: b.scheduler, People: b.people, Log: b.log,
		Mail: mail.New(o.Config.SMTP), Assistant: assistant.New(o.Config.Assistant), Observe: b.measure(o.Metrics),
	}
	return nil
}

// Run serves until ctx ends. It outlasts outages, and then returns nil.
func (b *Bot) Run(ctx context.Context) error {
	if err := b.resumeTurns(ctx); err != nil && ctx.Err() == nil {
		return fmt.Errorf("resume the unfinished answers: %w", err)
	}
	handlers := b.courier.Handlers()
	handlers[tasksKind] = outbox.Handler{Do: b.saveTasks, Workers: 4, MaxBackoff: 30 * time.Second}
	handlers[shareKind] = outbox.Handler{Do: b.showFolder, Workers: 1, MaxBackoff: 2 * time.Minute}

	ctx, stop := context.WithCancel(ctx)
	var parts sync.WaitGroup
	defer parts.Wait()
	defer stop()
	parts.Go(func() { b.inbox.Run(ctx) })
	parts.Go(func() { b.outbox.Run(ctx, handlers, b.reportFault) })
	if b.mounted {
		parts.Go(func() { b.watchMount(ctx) })
	}
	waitUntil(ctx, catchUpFor, b.inbox.Idle)
	return b.scheduler.Run(ctx)
}

// Close gives up the data folder. Run must have returned.
func (b *Bot) Close() (err error) {
	if b.db != nil {
		err = b.db.Close()
	}
	if b.lock != nil {
		err = errors.Join(err, unlock(b.lock))
	}
	return err
}

// Healthy reports an error if reminders have stopped firing.
func (b *Bot) Healthy() error {
	if still := min(time.Since(b.scheduler.Pulse()), time.Since(b.opened)); still > stalledAfter {
		return fmt.Errorf("the scheduler has not moved for %s", still.Round(time.Second))
	}
	return nil
}

// Ready reports an error if Nextcloud or its mount cannot be reached, or reminders are held back.
func (b *Bot) Ready() error {
	return errors.Join(b.inbox.Err(), *b.mountErr.Load(), b.scheduler.Held())
}

// Idle reports whether all that the bot has read is answered, and all that is due is sent.
func (b *Bot) Idle() bool { return b.inbox.Idle() && !b.speakers.anySaving() && b.outbox.Depth() == 0 }

// waitUntil gives up after patience.
func waitUntil(ctx context.Context, patience time.Duration, holds func() bool) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for !holds() && ctx.Err() == nil {
		time.Sleep(10 * time.Millisecond)
	}
}
