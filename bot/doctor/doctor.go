// Package doctor tries each thing that the bot needs, and says how to mend what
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
	e := &exam{Options: options, out: out}
	e.dataFolder()
	e.nextcloud(ctx)
	e.email(ctx)
	e.assistant(ctx)
	if e.failed {
		fmt.Fprintln(out, "\nMend what is marked FAIL, and run `tickler doctor` again.")
	} else {
		fmt.Fprintln(out, "\nReady for `tickler run`.")
	}
	return !e.failed
}

type exam struct {
	Options
	out    io.Writer
	failed bool
}

func (e *exam) print(mark, topic, finding string) {
	fmt.Fprintf(e.out, "%-5s %-12s %s\n", mark, topic, strings.Join(strings.Fields(finding), " "))
}

func (e *exam) pass(topic, finding string) { e.print("ok", topic, finding) }
func (e *exam) skip(topic, reason string)  { e.print("-", topic, reason) }

func (e *exam) warn(topic, finding, mend string) {
	e.print("WARN", topic, finding)
	e.print("", "", "→ "+mend)
}

func (e *exam) fail(topic string, err error, mend string) {
	e.failed = true
	e.print("FAIL", topic, err.Error())
	e.print("", "", "→ "+mend)
}

// dataFolder does not make the folder: doctor may run as another user than the bot.
func (e *exam) dataFolder() {
	for dir := e.Config.DataDir; ; dir = filepath.Dir(dir) {
		probe, err := os.CreateTemp(dir, ".doctor-*")
		if errors.Is(err, fs.ErrNotExist) && dir != filepath.Dir(dir) {
			continue
		}
		if err == nil {
			_, err = probe.WriteString("probe")
			err = errors.Join(err, probe.Close(), os.Remove(probe.Name()))
		}
		if err != nil {
			e.fail("data folder", err, "set TICKLER_DATA_DIR to a folder on a local disk that this user may write to")
		} else {
			e.pass("data folder", e.Config.DataDir)
		}
		return
	}
}

func (e *exam) email(ctx context.Context) {
	server := e.Config.SMTP
	sender := mail.New(server)
	if sender == nil {
		e.skip("email", "not set up")
	} else if err := sender.Check(ctx); err != nil {
		e.fail("email", err, "check the host, port, user and password of TICKLER_SMTP_URL: smtp:// is STARTTLS (587), smtps:// is TLS (465)")
	} else {
		e.pass("email", fmt.Sprintf("%s, port %d (nothing was sent)", server.Host, server.Port))
	}
}

func (e *exam) assistant(ctx context.Context) {
	backEnd := assistant.New(e.Config.Assistant)
	if backEnd == nil {
		e.skip("assistant", "not set up")
		return
	}
	switch err := backEnd.Check(ctx); {
	case err != nil && e.Config.Assistant.URL != "":
		e.fail("assistant", err, "check TICKLER_ASSISTANT_URL (it usually ends in /v1), _MODEL and _API_KEY")
	case err != nil:
		e.fail("assistant", err, "try it by hand as the bot's user, where its own errors show: echo hello | env -i PATH=\"$PATH\" HOME=\"$HOME\" COMMAND")
	case len(e.Config.AssistantUsers) == 0:
		e.warn("assistant", "it answers, but nobody may use it", "list user ids in TICKLER_ASSISTANT_USERS")
	default:
		e.pass("assistant", "it answered a test prompt")
	}
}
