// Package doctor tries each thing that the bot needs, and says how to fix what
// fails. It takes away what it makes, and prints no secret.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"tickler/bot/internal/assistant"
	"tickler/bot/internal/mail"
	"tickler/config"
	"tickler/nextcloud"
)

// Options say what to examine.
type Options struct {
	Config config.Config
	// ShareWith gets a folder for a moment. If empty, it is someone who uses the bot.
	ShareWith nextcloud.UserID
	Transport http.RoundTripper // nil for the network
}

// Run prints each finding as it is made, and reports whether nothing failed.
func Run(ctx context.Context, options Options, out io.Writer) bool {
	c := &checker{Options: options, out: out}
	c.dataFolder()
	c.nextcloud(ctx)
	c.email(ctx)
	c.assistant(ctx)
	if c.failed {
		fmt.Fprintln(out, "\nFix what is marked FAIL, and run `tickler doctor` again.")
	} else {
		fmt.Fprintln(out, "\nReady for `tickler run`.")
	}
	return !c.failed
}

type checker struct {
	Options
	out    io.Writer
	failed bool
}

func (c *checker) print(mark, topic, finding string) {
	fmt.Fprintf(c.out, "%-5s %-12s %s\n", mark, topic, strings.Join(strings.Fields(finding), " "))
}

func (c *checker) pass(topic, finding string) { c.print("ok", topic, finding) }
func (c *checker) skip(topic, reason string)  { c.print("-", topic, reason) }

func (c *checker) warn(topic, finding, fix string) {
	c.print("WARN", topic, finding)
	c.print("", "", "→ "+fix)
}

func (c *checker) fail(topic string, err error, fix string) {
	c.failed = true
	c.print("FAIL", topic, err.Error())
	c.print("", "", "→ "+fix)
}

// dataFolder does not make the folder: doctor may run as another user than the bot.
func (c *checker) dataFolder() {
	for dir := c.Config.DataDir; ; dir = filepath.Dir(dir) {
		probe, err := os.CreateTemp(dir, ".doctor-*")
		if errors.Is(err, fs.ErrNotExist) && dir != filepath.Dir(dir) {
			continue
		}
		if err == nil {
			_, err = probe.WriteString("probe")
			err = errors.Join(err, probe.Close(), os.Remove(probe.Name()))
		}
		if err != nil {
			c.fail("data folder", err, "set TICKLER_DATA_DIR to a folder on a local disk that this user may write to")
		} else {
			c.pass("data folder", c.Config.DataDir)
		}
		return
	}
}

func (c *checker) email(ctx context.Context) {
	server := c.Config.SMTP
	sender := mail.New(server)
	if sender == nil {
		c.skip("email", "not set up")
	} else if err := sender.Check(ctx); err != nil {
		c.fail("email", err, "check the host, port, user and password of TICKLER_SMTP_URL: smtp:// is STARTTLS (587), smtps:// is TLS (465)")
	} else {
		c.pass("email", fmt.Sprintf("%s, port %d (nothing was sent)", server.Host, server.Port))
	}
}

func (c *checker) assistant(ctx context.Context) {
	backEnd := assistant.New(c.Config.Assistant)
	if backEnd == nil {
		c.skip("assistant", "not set up")
		return
	}
	switch err := backEnd.Check(ctx); {
	case err != nil && c.Config.Assistant.URL != "":
		c.fail("assistant", err, "check TICKLER_ASSISTANT_URL (it usually ends in /v1), _MODEL and _API_KEY")
	case err != nil:
		c.fail("assistant", err, "try it by hand as the bot's user, where its own errors show: echo hello | env -i PATH=\"$PATH\" HOME=\"$HOME\" COMMAND")
	case len(c.Config.AssistantUsers) == 0:
		c.warn("assistant", "it answers, but nobody may use it", "list user ids in TICKLER_ASSISTANT_USERS")
	default:
		c.pass("assistant", "it answered a test prompt")
	}
}
