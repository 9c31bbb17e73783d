// Package demo runs the real bot against an embedded Nextcloud and mail server
// on loopback, with a chat in the terminal. It leaves nothing behind.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/goaux/timer"
	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/errgroup"

	"tickler/bot"
	"tickler/bot/internal/mailsink"
	"tickler/config"
	"tickler/nextcloud"
	"tickler/nextcloud/standin"
)

const (
	botID    nextcloud.UserID = "tickler"
	userID   nextcloud.UserID = "you"
	botDir                    = "tickler"
	cronPath                  = "Users/" + string(userID) + "/" + botDir + "/config/CRON.md"

	answerTimeout = time.Minute
)

const welcome = `This is the real bot, on a pretend Nextcloud. Your time zone is %s. Try:

  remind me in 10 seconds to stretch
  remind me every weekday at 9am to check the build
  nhắc tôi 8h sáng mai gọi mẹ
  list
  help

Your reminders are in this file, which you can edit while the demo runs:

  %s

Ctrl-D ends the demo and deletes the file.
`

// A zone in the file counts as confirmed, so the bot does not ask for it.
const firstFile = "# Reminders\n\nSave a change here, and the bot says what it understood.\n\n```toml\ntimezone = %q\n\n" +
	"# To try it, remove the # from the next four lines.\n" +
	"# [[jobs]]\n# name = \"reminder-water\"\n# cron = \"* * * * *\"\n# prompt = \"Drink some water\"\n```\n"

// Run chats until the input or ctx ends. If in and out are a terminal, lines
// can be edited. Otherwise each line is answered before the next is read.
func Run(ctx context.Context, zone *time.Location, in io.Reader, out io.Writer) (err error) {
	dir, err := os.MkdirTemp("", "tickler-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	screen, err := openScreen(in, out)
	if err != nil {
		return err
	}
	defer screen.close()

	sink := mailsink.New(screen.showEmail)
	defer sink.Close()
	settings := config.Config{BotDir: botDir, DataDir: filepath.Join(dir, "data"), Zone: zone}
	if settings.SMTP, err = sink.Listen(ctx); err != nil {
		return err
	}

	server := standin.New(standin.Options{Dir: dir})
	web := httptest.NewServer(server)
	defer web.Close()
	client, err := populate(ctx, server, web.URL, zone)
	if err != nil {
		return err
	}
	settings.Nextcloud = config.Nextcloud{URL: web.URL, User: string(botID)}

	log := slog.New(slog.NewTextHandler(screen, &slog.HandlerOptions{Level: slog.LevelError}))
	b, err := bot.Open(ctx, bot.Options{Config: settings, Client: client, Log: log, Metrics: prometheus.NewRegistry()})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.Close()) }()

	c := &chat{server: server, room: server.OneToOne(userID, botID), bot: b, screen: screen, file: filepath.Join(dir, string(botID), cronPath)}
	fmt.Fprintf(screen, welcome+"\n", zone, c.file)
	return c.run(ctx)
}

// populate makes the two accounts and the file, and signs the bot in.
func populate(ctx context.Context, server *standin.Server, url string, zone *time.Location) (*nextcloud.Client, error) {
	server.AddUser(standin.User{ID: userID, Zone: zone.String(), Email: "you@example.org"})
	account := server.AddUser(standin.User{ID: botID})
	account.URL = url
	if err := server.WriteFile(botID, cronPath, fmt.Appendf(nil, firstFile, zone)); err != nil {
		return nil, err
	}
	client, err := nextcloud.New(account, nil)
	if err == nil {
		_, err = client.SignIn(ctx)
	}
	return client, err
}

// fileLink leads to a web page that the stand-in lacks, so the file's path is shown in its place.
var fileLink = regexp.MustCompile(`http://\S+/index\.php/f/\d+`)

type chat struct {
	server *standin.Server
	room   nextcloud.RoomToken
	bot    *bot.Bot
	screen *screen
	file   string
	latest atomic.Int64 // the id of the bot's last message or reaction
}

func (c *chat) run(ctx context.Context) error {
	c.server.OnMessage(func(m standin.Message) {
		if m.Actor.ID == botID && (m.System == "" || m.System == nextcloud.Reaction) {
			c.screen.show(string(botID), fileLink.ReplaceAllLiteralString(render(m.Text), c.file))
			c.latest.Store(int64(m.ID))
		}
	})
	ctx, stop := context.WithCancel(ctx)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return c.bot.Run(ctx) })
	group.Go(func() error {
		defer stop()
		return c.converse(ctx)
	})
	if err := group.Wait(); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

func (c *chat) converse(ctx context.Context) error {
	for {
		line, err := c.screen.readLine(ctx)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		said := c.server.Say(c.room, userID, line)
		if c.screen.terminal == nil {
			if err := c.awaitAnswer(ctx, said); err != nil {
				return err
			}
		}
	}
}

func (c *chat) awaitAnswer(ctx context.Context, to nextcloud.MessageID) error {
	ctx, cancel := context.WithTimeoutCause(ctx, answerTimeout, errors.New("the bot did not answer within a minute"))
	defer cancel()
	for c.latest.Load() < int64(to) || !c.bot.Idle() {
		if err := timer.SleepCause(ctx, 20*time.Millisecond); err != nil {
			return err
		}
	}
	return nil
}
