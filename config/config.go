// Package config reads the operator's settings from a TOML file and the
// environment, and checks them once. A mistake is named, never ignored, and no
// error holds a secret.
package config

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"time"
)

// Config is every setting, checked.
type Config struct {
	Nextcloud      Nextcloud
	BotDir         string            // the name in Users/<id>/<name>/config/CRON.md
	DataDir        string            // holds the database
	Zone           *time.Location    // the guess for a user whose zone is not known
	Users          []string          // who may use the bot; empty is everyone
	AssistantUsers []string          // who may use execute mode; empty is nobody
	Emails         map[string]string // by user id, in place of the profile's address
	SMTP           SMTP
	Assistant      Assistant
	Listen         string // the address for health and metrics; empty is off
	Log            Log
	Webhook        Webhook
}

// Nextcloud is the bot's account.
type Nextcloud struct {
	URL         string // without a final slash
	User        string
	AppPassword Secret
	MountPath   string // the bot's files as a local folder; empty is WebDAV
}

// Validate reports what is missing for signing in. [Load] does not ask for it,
// because some commands work without an account.
func (n Nextcloud) Validate() error {
	var missing []string
	for i, value := range []string{n.URL, n.User, n.AppPassword.Reveal()} {
		if value == "" {
			missing = append(missing, settings[i].variable)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("no account is set up: run `tickler login URL`, or set %s", strings.Join(missing, ", "))
	}
	return nil
}

// SMTP is the server that takes the bot's emails. Host is empty if there is none.
type SMTP struct {
	Host     string
	Port     int
	Security Security
	User     string // empty for no authentication
	Password Secret
	From     string
}

// Security is how an SMTP connection is protected.
type Security int

// The kinds of [Security].
const (
	StartTLS    Security = iota // smtp://, refusing a server that does not offer it
	ImplicitTLS                 // smtps://
	Insecure                    // smtp+insecure://
)

// Assistant is execute mode's back end: a command, an endpoint, or neither.
type Assistant struct {
	Command []string // the program and its arguments
	URL     string   // the base of an OpenAI-compatible API
	Model   string
	APIKey  Secret
	Timeout time.Duration // for one run; zero is five minutes
}

// Webhook is where Talk tells the bot that a room has changed. It is off if Secret is empty.
type Webhook struct {
	Secret Secret // signs the calls
	Listen string // the address that takes them
	URL    string // that address as Nextcloud reaches it
}

// Log is what goes into the log, and in which form.
type Log struct {
	Format       LogFormat
	Level        slog.Level
	ReminderText bool // whether users' text may be logged
}

// LogFormat is the form of a log line.
type LogFormat string

// The kinds of [LogFormat].
const (
	LogText LogFormat = "text"
	LogJSON LogFormat = "json"
)

// Secret is a password or key. Printing, logging or encoding it gives a mask.
type Secret string

const mask = "[hidden]"

// Reveal returns the secret itself.
func (s Secret) Reveal() string { return string(s) }

// Format masks the secret for every fmt verb.
func (Secret) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, mask) }

// MarshalText masks the secret for slog, JSON and TOML.
func (Secret) MarshalText() ([]byte, error) { return []byte(mask), nil }

// Mask returns text with the secret taken out, for quoting another program.
func (s Secret) Mask(text string) string {
	if s == "" {
		return text
	}
	return strings.ReplaceAll(text, string(s), mask)
}

// checkTogether finds settings that are each valid, but do not fit one another.
func (c Config) checkTogether() error {
	a, w := c.Assistant, c.Webhook
	switch {
	case c.DataDir == "":
		return errors.New("there is no home folder to keep the database in: set TICKLER_DATA_DIR")
	case c.SMTP.Host != "" && c.SMTP.From == "":
		return errors.New("TICKLER_SMTP_URL (smtp.url) needs TICKLER_SMTP_FROM (smtp.from), the sender's address")
	case c.SMTP.Password != "" && c.SMTP.User == "":
		return errors.New("an SMTP password needs a user in TICKLER_SMTP_URL (smtp.url), as in smtp://user@host")
	case len(a.Command) > 0 && a.URL != "":
		return errors.New("set TICKLER_ASSISTANT_COMMAND (assistant.command) or TICKLER_ASSISTANT_URL (assistant.url), not both")
	case a.URL != "" && a.Model == "":
		return errors.New("TICKLER_ASSISTANT_URL (assistant.url) needs TICKLER_ASSISTANT_MODEL (assistant.model)")
	case w.Secret == "" && w.Listen+w.URL != "":
		return errors.New("the webhook needs TICKLER_WEBHOOK_SECRET (webhook.secret): make one with `openssl rand -hex 32`")
	case w.Secret != "" && w.Listen == "":
		return errors.New("the webhook needs TICKLER_WEBHOOK_LISTEN (webhook.listen), the address that takes its calls, such as 127.0.0.1:8081")
	case w.Secret != "" && w.Listen == c.Listen:
		return errors.New("TICKLER_WEBHOOK_LISTEN (webhook.listen) must differ from TICKLER_LISTEN (listen), which is to stay private")
	case w.Secret != "" && w.URL == "":
		return errors.New("a webhook that listens on every address needs TICKLER_WEBHOOK_URL (webhook.url), the one that Nextcloud is to call")
	}
	return nil
}
