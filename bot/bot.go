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
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"tickler/bot/internal/accounts"
	"tickler/bot/internal/assistant"
	"tickler/bot/internal/deliver"
	"tickler/bot/internal/inbox"
	"tickler/bot/internal/mail"
	"tickler/bot/internal/marks"
	"tickler/bot/internal/mirror"
	"tickler/bot/internal/outbox"
	"tickler/bot/internal/quota"
	"tickler/bot/internal/restore"
	"tickler/bot/internal/rooms"
	"tickler/bot/internal/turn"
	"tickler/bot/internal/users"
	"tickler/bot/internal/wait"
	"tickler/bot/internal/webhook"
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
	log *slog.Logger
	// logText allows users' words into the log.
	logText bool

	lock *os.File
	db   *sql.DB

	accounts  *accounts.Accounts
	inbox     *inbox.Inbox
	turns     *turn.Handler
	scheduler *scheduler.Scheduler
	outbox    *outbox.Outbox
	courier   *deliver.Courier
	mirror    *mirror.Mirror
	restores  *restore.Checker
	webhook   *webhook.Service // nil without a secret
	opened    time.Time
	dataDir   string
	mountErr  atomic.Pointer[error]
}

// Open takes the data folder, and loads what is in it.
func Open(ctx context.Context, o Options) (*Bot, error) {
	b := &Bot{log: o.Log, logText: o.Config.Log.ReminderText, opened: time.Now(), dataDir: o.Config.DataDir}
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

// assemble joins the parts. The scheduler comes last, since it needs those that need it.
func (b *Bot) assemble(ctx context.Context, o Options) error {
	folders := users.Folders{Files: o.Client.Files(), BotDir: o.Config.BotDir}
	if path := o.Config.Nextcloud.MountPath; path != "" {
		folders.Files, folders.Mounted = o.Client.Mount(path), true
	}
	store, err := turn.OpenStore(ctx, b.db)
	if err != nil {
		return err
	}
	if b.outbox, err = outbox.Open(ctx, b.db, b.log); err != nil {
		return err
	}
	marked, err := marks.Open(ctx, b.db)
	if err != nil {
		return err
	}
	directory, err := rooms.Open(ctx, b.db, o.Client)
	if err != nil {
		return err
	}
	b.accounts, err = accounts.Open(ctx, accounts.Options{
		DB: b.db, Client: o.Client, Rooms: directory, Files: accounts.Files{Client: o.Client, Folders: folders}, Data: userData{b}, Log: b.log,
	})
	if err != nil {
		return err
	}
	people := &users.People{Config: o.Config, Client: o.Client, Rooms: directory, Memory: store}
	folders.Accounts, folders.Allowed = b.accounts, people.Allowed
	b.courier = &deliver.Courier{
		Client: o.Client, Rooms: directory, Outbox: b.outbox, Marks: marked, People: people, Accounts: b.accounts, Log: b.log,
		Mail: mail.New(o.Config.SMTP), Assistant: assistant.New(o.Config.Assistant), Started: b.opened,
	}
	b.turns = &turn.Handler{
		Client: o.Client, Store: store, Rooms: directory, People: people, Accounts: b.accounts, Folders: folders,
		Outbox: b.outbox, Courier: b.courier, Log: b.log, LogText: b.logText,
	}
	b.inbox = inbox.New(o.Client, directory, b.turns.Handle, b.log)
	b.mirror, err = mirror.Open(ctx, mirror.Options{DB: b.db, Client: o.Client, Accounts: b.accounts, People: people, Courier: b.courier, Log: b.log})
	if err != nil {
		return err
	}
	b.scheduler, err = scheduler.New(ctx, scheduler.Options{
		DB: b.db, Files: folders, Listener: listener{b.courier, b.turns, b.mirror}, Log: b.log, ClockOffset: o.Client.ClockOffset,
		Allowed: func(owner scheduler.Owner) bool {
			return people.Allowed(nextcloud.UserID(owner)) && !b.accounts.IsReplacing(nextcloud.UserID(owner))
		},
		GuessZone: people.GuessZone, Updated: b.mirror.Updated,
	})
	if err != nil {
		return err
	}
	people.Scheduler, b.courier.Scheduler, b.turns.Scheduler, b.mirror.Scheduler = b.scheduler, b.scheduler, b.scheduler, b.scheduler
	b.restores = &restore.Checker{
		Rooms: directory, Outbox: b.outbox, Courier: b.courier, Turns: b.turns, Scheduler: b.scheduler, Log: b.log,
	}
	b.courier.Agenda = b.turns.Agenda
	b.inbox.AfterGap = b.restores.Check
	if secret := o.Config.Webhook.Secret; secret != "" {
		b.webhook, err = webhook.Open(ctx, webhook.Options{
			Secret: secret, DB: b.db, Client: o.Client, Rooms: directory, People: people, Courier: b.courier, Log: b.log,
		})
	}
	b.turns.Talking, b.courier.Observe = b.talking, b.measure(o.Metrics)
	return err
}

func (b *Bot) talking(room nextcloud.RoomToken, user nextcloud.UserID) {
	b.inbox.Talking(room)
	if b.webhook != nil {
		b.webhook.Talking(room, user)
	}
}

// Webhook takes Talk's calls, at any path. It is nil if the settings have no secret for it.
func (b *Bot) Webhook() http.Handler {
	if b.webhook == nil {
		return nil
	}
	return b.webhook.Receiver
}

// listener hears the scheduler: Due goes to the courier, and Edited and Changed to the turns.
type listener struct {
	*deliver.Courier
	*turn.Handler
	mirror *mirror.Mirror
}

func (l listener) Edited(ctx context.Context, outcome scheduler.Outcome) error {
	l.mirror.Edited(outcome)
	return l.Handler.Edited(ctx, outcome)
}

// Run serves until ctx ends. It outlasts outages, and then returns nil.
func (b *Bot) Run(ctx context.Context) error {
	b.restores.Check(ctx)
	if err := b.turns.Resume(ctx); err != nil && ctx.Err() == nil {
		return fmt.Errorf("resume the unfinished answers: %w", err)
	}
	handlers := b.courier.Handlers()
	for kind, h := range b.turns.Handlers() {
		handlers[kind] = b.courier.UnlessDeleted(h)
	}

	ctx, stop := context.WithCancel(ctx)
	var parts sync.WaitGroup
	defer parts.Wait()
	defer stop()
	parts.Go(func() { b.inbox.Run(ctx) })
	parts.Go(func() { b.turns.KeepShares(ctx) })
	parts.Go(func() { b.outbox.Run(ctx, handlers, b.turns.ReportFault) })
	parts.Go(func() { b.accounts.Run(ctx) })
	parts.Go(func() { b.mirror.Run(ctx) })
	parts.Go(func() { quota.Watch(ctx, b.turns.Client, b.dataDir, b.log) })
	if b.webhook != nil {
		parts.Go(func() { b.webhook.Run(ctx) })
	}
	if b.turns.Folders.Mounted {
		parts.Go(func() { b.watchMount(ctx) })
	}
	wait.Until(ctx, catchUpFor, b.inbox.Idle)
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
		return fmt.Errorf("it has not looked for due reminders for %s", still.Round(time.Second))
	}
	return nil
}

// Ready reports an error if Nextcloud or its mount cannot be reached, or reminders are held back.
func (b *Bot) Ready() error {
	return errors.Join(b.inbox.Err(), *b.mountErr.Load(), b.scheduler.Held())
}

// Idle reports whether all that the bot has read is answered, and all that is due is sent.
func (b *Bot) Idle() bool { return b.inbox.Idle() && b.turns.Idle() && b.outbox.Depth() == 0 }
