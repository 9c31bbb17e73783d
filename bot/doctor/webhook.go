package doctor

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"tickler/bot/internal/webhook"
	"tickler/nextcloud"
)

// webhook has Nextcloud make a call. The running bot takes it, or else doctor listens in its place.
func (c *checker) webhook(ctx context.Context, client *nextcloud.Client) {
	settings := c.Config.Webhook
	if settings.Secret == "" {
		c.skip("webhook", "not set up: the bot asks for new messages every two seconds")
		return
	}
	taker := "the running bot"
	listener, listenErr := new(net.ListenConfig).Listen(ctx, "tcp", settings.Listen)
	if listenErr == nil {
		server := &http.Server{Handler: webhook.NewReceiver(settings.Secret, func(nextcloud.RoomToken) {}), ReadTimeout: 5 * time.Second}
		go server.Serve(listener) //nolint:errcheck // a failure shows as a call that does not arrive
		defer server.Close()
		taker = "doctor"
	}
	if _, err := webhook.AskCalls(ctx, settings); errors.Is(err, webhook.ErrOtherSecret) {
		c.fail("webhook", fmt.Errorf("%s: %w", settings.Listen, err), "restart the bot, so that it reads TICKLER_WEBHOOK_SECRET again")
		return
	} else if err != nil {
		c.fail("webhook", errors.Join(listenErr, err), "set TICKLER_WEBHOOK_LISTEN to a free port on an address of this machine")
		return
	}

	prober := webhook.Prober{Client: client, Calls: func() int64 {
		calls, _ := webhook.AskCalls(ctx, settings) // without an answer, no call counts
		return calls
	}}
	switch id, err := prober.Probe(ctx); {
	case err == nil:
		c.pass("webhook", fmt.Sprintf("Nextcloud made a test call, and %s received it on %s", taker, settings.Listen))
	case errors.Is(err, webhook.ErrNotInstalled):
		c.fail("webhook", err, "on the Nextcloud server, put the secret into the variable (`read -rs TICKLER_WEBHOOK_SECRET`, then paste it), and run:")
		c.command(webhook.InstallCommand(client.Self(), settings.URL))
	case errors.Is(err, webhook.ErrSwitchedOff):
		c.fail("webhook", err, "on the Nextcloud server, run:")
		c.command(fmt.Sprintf("occ talk:bot:state %d 1", id))
	case errors.Is(err, webhook.ErrNoCall):
		c.fail("webhook", err, fmt.Sprintf("check that Nextcloud can reach %s, and that this leads to %s. If the URL or the secret has changed, install it again:",
			settings.URL, settings.Listen))
		c.command(fmt.Sprint("occ talk:bot:uninstall ", id))
		c.command(webhook.InstallCommand(client.Self(), settings.URL))
	default:
		c.fail("webhook", err, "check that Talk is recent enough to have bots, and that proxies pass DELETE requests")
	}
}

// command prints a line to copy, with its spaces as they are.
func (c *checker) command(line string) { fmt.Fprintf(c.out, "%20s %s\n", "", line) }
