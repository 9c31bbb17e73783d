package config

import (
	"errors"
	"fmt"
	"net"
	"net/mail"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/mattn/go-shellwords"

	"tickler/scheduler/rule"
)

// A setting has one name in the file and one in the environment.
type setting struct {
	key, variable string
	kind          kind
	set           func(*Config, value) error
}

type kind int

const (
	plain  kind = iota
	secret      // also has a _FILE form, and no error quotes it
	list        // the file may give an array
)

// settings are applied in this order. The account comes first.
var settings = []setting{
	{"nextcloud.url", "NEXTCLOUD_URL", plain, func(c *Config, v value) error { return v.webAddress(&c.Nextcloud.URL) }},
	{"nextcloud.user", "NEXTCLOUD_USER", plain, func(c *Config, v value) error { return assign(&c.Nextcloud.User, v) }},
	{"nextcloud.app_password", "NEXTCLOUD_APP_PASSWORD", secret, func(c *Config, v value) error { return assign(&c.Nextcloud.AppPassword, v) }},
	{"nextcloud.mount_path", "NEXTCLOUD_MOUNT_PATH", plain, func(c *Config, v value) error { return v.path(&c.Nextcloud.MountPath) }},
	{"bot_dir", "TICKLER_BOT_DIR", plain, setBotDir},
	{"data_dir", "TICKLER_DATA_DIR", plain, func(c *Config, v value) error { return v.path(&c.DataDir) }},
	{"timezone", "TICKLER_TIMEZONE", plain, setZone},
	{"users", "TICKLER_USERS", list, func(c *Config, v value) error { return v.userIDs(&c.Users) }},
	{"listen", "TICKLER_LISTEN", plain, setListen},
	{"smtp.url", "TICKLER_SMTP_URL", secret, setSMTP},
	{"smtp.password", "TICKLER_SMTP_PASSWORD", secret, func(c *Config, v value) error { return assign(&c.SMTP.Password, v) }},
	{"smtp.from", "TICKLER_SMTP_FROM", plain, setSender},
	{"assistant.command", "TICKLER_ASSISTANT_COMMAND", list, setCommand},
	{"assistant.url", "TICKLER_ASSISTANT_URL", plain, func(c *Config, v value) error { return v.webAddress(&c.Assistant.URL) }},
	{"assistant.model", "TICKLER_ASSISTANT_MODEL", plain, func(c *Config, v value) error { return assign(&c.Assistant.Model, v) }},
	{"assistant.api_key", "TICKLER_ASSISTANT_API_KEY", secret, func(c *Config, v value) error { return assign(&c.Assistant.APIKey, v) }},
	{"assistant.timeout", "TICKLER_ASSISTANT_TIMEOUT", plain, setTimeout},
	{"assistant.users", "TICKLER_ASSISTANT_USERS", list, setAssistantUsers},
	{"log.format", "TICKLER_LOG_FORMAT", plain, setLogFormat},
	{"log.level", "TICKLER_LOG_LEVEL", plain, setLogLevel},
	{"log.reminder_text", "TICKLER_LOG_REMINDER_TEXT", plain, setReminderText},
	{"webhook.secret", "TICKLER_WEBHOOK_SECRET", secret, setWebhookSecret},
	{"webhook.listen", "TICKLER_WEBHOOK_LISTEN", plain, setWebhookListen},
	{"webhook.url", "TICKLER_WEBHOOK_URL", plain, func(c *Config, v value) error { return v.webAddress(&c.Webhook.URL) }},
}

// value is what one source says of one setting.
type value struct {
	origin string   // names it in an error
	text   string   // or
	items  []string // of an array
	dir    string   // where a relative path starts
	home   string   // what ~ stands for
}

func assign[T ~string](to *T, v value) error {
	if strings.ContainsFunc(v.text, unicode.IsControl) {
		return errors.New("it contains a line break or another control character (in the file, a backslash needs 'single quotes')")
	}
	*to = T(v.text)
	return nil
}

func (v value) path(to *string) error {
	if err := assign(to, v); err != nil {
		return err
	}
	if strings.HasPrefix(*to, "$") {
		return errors.New("variables are not expanded in it: write the path out, or start it with ~/")
	}
	if rest, ok := strings.CutPrefix(*to+"/", "~/"); ok {
		if v.home == "" {
			return errors.New("there is no home folder for ~ to stand for")
		}
		*to = filepath.Join(v.home, rest)
	} else if !filepath.IsAbs(*to) {
		*to = filepath.Join(v.dir, *to)
	}
	var err error
	*to, err = filepath.Abs(*to)
	return err
}

// webAddress never quotes the value: people put passwords into URLs.
func (v value) webAddress(to *string) error {
	u, err := url.Parse(v.text)
	switch {
	case err != nil, u.Scheme != "http" && u.Scheme != "https", u.Hostname() == "":
		return errors.New("it must be a web address that starts with https:// or http://")
	case u.User != nil:
		return errors.New("it must not contain a user or password: they have settings of their own")
	case u.RawQuery != "" || u.Fragment != "":
		return errors.New("it must end before the ? or #")
	}
	*to = strings.TrimRight(u.String(), "/?")
	return nil
}

func (v value) userIDs(to *[]string) error {
	ids := slices.Clone(v.items)
	if ids == nil {
		ids = strings.Split(v.text, ",")
	}
	for i, id := range ids {
		ids[i] = strings.TrimSpace(id)
		if strings.ContainsAny(id, "\";*[]/\n") {
			return fmt.Errorf("%q is not a user id: separate ids with commas, as in alice,bob", id)
		}
	}
	if *to = slices.DeleteFunc(ids, func(id string) bool { return id == "" }); len(*to) == 0 {
		return errors.New("it names nobody: list user ids, or leave it out")
	}
	return nil
}

func setAssistantUsers(c *Config, v value) error {
	if v.text == "" && len(v.items) == 0 { // nobody, as by default
		return nil
	}
	return v.userIDs(&c.AssistantUsers)
}

func setBotDir(c *Config, v value) error {
	if strings.ContainsAny(v.text, `/\`) || v.text == "." || v.text == ".." {
		return fmt.Errorf("%q must be one folder name, not a path", v.text)
	}
	return assign(&c.BotDir, v)
}

func setZone(c *Config, v value) error {
	zone, err := rule.LoadZone(v.text)
	if err != nil {
		return fmt.Errorf("%q is not a time zone: use a name such as Europe/Berlin", v.text)
	}
	c.Zone = zone
	return nil
}

func setListen(c *Config, v value) error {
	if strings.EqualFold(v.text, "off") {
		return nil
	}
	return v.listenAddress(&c.Listen)
}

func (v value) listenAddress(to *string) error {
	_, port, _ := net.SplitHostPort(v.text)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return fmt.Errorf("%q must be an address and a port, such as 127.0.0.1:8080, or :8080 for every address", v.text)
	}
	*to = v.text
	return nil
}

func setWebhookSecret(c *Config, v value) error {
	if len(v.text) < 40 || len(v.text) > 128 {
		return errors.New("it must have 40 to 128 characters, as Talk demands: make one with `openssl rand -hex 32`")
	}
	return assign(&c.Webhook.Secret, v)
}

// setWebhookListen also sets the URL's default, if the address names one host.
func setWebhookListen(c *Config, v value) error {
	if host, _, _ := net.SplitHostPort(v.text); host != "" && !net.ParseIP(host).IsUnspecified() {
		c.Webhook.URL = "http://" + v.text
	}
	return v.listenAddress(&c.Webhook.Listen)
}

var smtpSchemes = map[string]SMTP{
	"smtp":          {Security: StartTLS, Port: 587},
	"smtps":         {Security: ImplicitTLS, Port: 465},
	"smtp+insecure": {Security: Insecure, Port: 25},
}

func setSMTP(c *Config, v value) error {
	u, err := url.Parse(v.text)
	if err != nil || u.Hostname() == "" || strings.Trim(u.Path, "/") != "" || strings.ContainsAny(v.text, "?#") {
		return errors.New("it must look like smtp://user:password@host:587; a password with / ? # % or a space goes into TICKLER_SMTP_PASSWORD (smtp.password)")
	}
	server, ok := smtpSchemes[u.Scheme]
	if !ok {
		return errors.New("it must start with smtp:// (STARTTLS), smtps:// (TLS) or smtp+insecure://")
	}
	if u.Port() != "" {
		port, err := strconv.ParseUint(u.Port(), 10, 16)
		if err != nil || port == 0 {
			return errors.New("its port must be from 1 to 65535")
		}
		server.Port = int(port)
	}
	password, _ := u.User.Password()
	server.Host, server.User, server.Password = u.Hostname(), u.User.Username(), Secret(password)
	c.SMTP = server
	return nil
}

func setSender(c *Config, v value) error {
	_, err := emailAddress(v.text)
	c.SMTP.From = v.text
	return err
}

func emailAddress(text string) (string, error) {
	address, err := mail.ParseAddress(text)
	if err != nil && strings.Contains(text, "://") { // which may hold a password
		return "", errors.New("it must be an email address, not a URL")
	} else if err != nil {
		return "", fmt.Errorf("%q is not an email address", text)
	}
	return address.Address, nil
}

// setCommand never quotes the value: an argument may be a key.
func setCommand(c *Config, v value) error {
	words := v.items
	if words == nil {
		parser := shellwords.Parser{}
		var err error
		if words, err = parser.Parse(v.text); err != nil {
			return errors.New("it has an unclosed quote, or a bracket outside quotes")
		}
		if parser.Position >= 0 {
			return errors.New("no shell runs it, so ; | & < > do not work: put them into a script")
		}
	}
	if len(words) == 0 || words[0] == "" {
		return errors.New("it names no program")
	}
	c.Assistant.Command = words
	if !strings.Contains(words[0], "/") {
		return nil // found through PATH
	}
	v.text = words[0]
	return v.path(&words[0])
}

func setTimeout(c *Config, v value) error {
	timeout, err := time.ParseDuration(v.text)
	if err != nil || timeout <= 0 {
		return fmt.Errorf("%q must be a length of time, such as 90s or 5m", v.text)
	}
	c.Assistant.Timeout = timeout
	return nil
}

func setLogFormat(c *Config, v value) error {
	if c.Log.Format = LogFormat(strings.ToLower(v.text)); c.Log.Format != LogText && c.Log.Format != LogJSON {
		return fmt.Errorf("%q must be text or json", v.text)
	}
	return nil
}

func setLogLevel(c *Config, v value) error {
	if c.Log.Level.UnmarshalText([]byte(v.text)) != nil {
		return fmt.Errorf("%q must be debug, info, warn or error", v.text)
	}
	return nil
}

func setReminderText(c *Config, v value) (err error) {
	if c.Log.ReminderText, err = strconv.ParseBool(v.text); err != nil {
		return fmt.Errorf("%q must be true or false", v.text)
	}
	return nil
}
