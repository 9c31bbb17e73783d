// Package daemon runs the bot as a service: it signs in, serves health,
// metrics and the webhook, and keeps systemd informed.
package daemon

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"golang.org/x/sync/errgroup"

	"tickler/bot"
	"tickler/bot/internal/profile"
	"tickler/bot/internal/signin"
	"tickler/config"
	"tickler/nextcloud"
)

var errStarting = errors.New("not signed in to Nextcloud yet")

// Run serves until ctx ends, and then returns nil. It writes its log to out.
// A refused password gives [nextcloud.ErrUnauthorized].
func Run(ctx context.Context, c config.Config, out io.Writer) error {
	s := &service{config: c, log: newLog(c.Log, out), metrics: prometheus.NewRegistry()}
	s.metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))

	group, running := errgroup.WithContext(ctx)
	if c.Listen != "" {
		listener, err := listen(ctx, "TICKLER_LISTEN", c.Listen)
		if err != nil {
			return err
		}
		group.Go(func() error { return s.serve(running, listener, s.routes()) })
	}
	group.Go(func() error { return s.feedWatchdog(running) })
	group.Go(func() error { return s.runBot(running) })
	if err := group.Wait(); err != nil && (ctx.Err() == nil || !errors.Is(err, context.Canceled)) {
		return err
	}
	s.log.Info("stopped")
	return nil
}

func newLog(settings config.Log, out io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: settings.Level}
	if settings.Format == config.LogJSON {
		return slog.New(slog.NewJSONHandler(out, options))
	}
	return slog.New(slog.NewTextHandler(out, options))
}

type service struct {
	config  config.Config
	log     *slog.Logger
	metrics *prometheus.Registry
	bot     atomic.Pointer[healthChecks] // nil until it is open
}

type healthChecks struct{ healthy, ready func() error }

func (s *service) runBot(ctx context.Context) error {
	client, err := signin.Connect(ctx, s.config, countRequests(nextcloud.NewTransport(), s.metrics), func(err error) {
		s.log.Warn("waiting for Nextcloud", "error", err)
		// An outage can last for days, and must not hold up the machine's boot.
		s.notify("READY=1\nSTATUS=Waiting for Nextcloud")
	})
	if err != nil {
		return err
	}
	b, err := bot.Open(ctx, bot.Options{Config: s.config, Client: client, Log: s.log, Metrics: s.metrics})
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	// The port stays closed until now, so that nobody's message waits for a bot that cannot answer.
	if calls := b.Webhook(); calls != nil {
		listener, err := listen(ctx, "TICKLER_WEBHOOK_LISTEN", s.config.Webhook.Listen)
		if err != nil {
			return errors.Join(err, b.Close())
		}
		group.Go(func() error { return s.serve(ctx, listener, calls) })
	}
	s.bot.Store(&healthChecks{b.Healthy, b.Ready})
	s.log.Info("running", "url", s.config.Nextcloud.URL, "user", client.Self(), "data_dir", s.config.DataDir, "zone", s.config.Zone.String())
	s.notify("READY=1\nSTATUS=Running")
	group.Go(func() error { return b.Run(ctx) })
	if err := profile.Complete(ctx, client); err != nil && ctx.Err() == nil {
		s.log.Info("cannot set the account's avatar or status line", "error", err)
	}
	return errors.Join(group.Wait(), b.Close())
}

// healthy is nil while Nextcloud is awaited: a restart would not bring it back.
func (s *service) healthy() error {
	if b := s.bot.Load(); b != nil {
		return b.healthy()
	}
	return nil
}

func (s *service) ready() error {
	if b := s.bot.Load(); b != nil {
		return b.ready()
	}
	return errStarting
}
