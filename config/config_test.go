package config

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
)

const everything = `bot_dir = "istota"
data_dir = "/var/lib/tickler"
timezone = "Asia/Ho_Chi_Minh"
users = ["alice", "mai tran"]
listen = ":8080"

[nextcloud]
url = "https://example.org/cloud/"
user = "tickler"
app_password = "hunter2"
mount_path = "~/mnt"

[smtp]
url = "smtps://bot@example.org:hunter2@mail.example.org"
from = "Nhắc việc <bot@example.org>"

[assistant]
command = "llm -s 'be brief'"
timeout = "90s"
users = "alice, bob"

[log]
format = "json"
level = "debug"
reminder_text = true

[emails]
"mai tran" = "Mai <mai@example.org>"
`

var sameZone = cmp.Comparer(func(a, b *time.Location) bool { return a.String() == b.String() })

func write(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.toml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func load(t *testing.T, content string, environ ...string) Config {
	t.Helper()
	c, err := Load(write(t, content), append([]string{"HOME=/home/bot"}, environ...))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestFileAsPeopleSaveIt(t *testing.T) {
	want := Config{
		Nextcloud: Nextcloud{URL: "https://example.org/cloud", User: "tickler", AppPassword: "hunter2", MountPath: "/home/bot/mnt"},
		BotDir:    "istota", DataDir: "/var/lib/tickler", Zone: HostZone("Asia/Ho_Chi_Minh"), Listen: ":8080",
		Users: []string{"alice", "mai tran"}, AssistantUsers: []string{"alice", "bob"},
		Emails:    map[string]string{"mai tran": "mai@example.org"},
		SMTP:      SMTP{"mail.example.org", 465, ImplicitTLS, "bot@example.org", "hunter2", "Nhắc việc <bot@example.org>"},
		Assistant: Assistant{Command: []string{"llm", "-s", "be brief"}, Timeout: 90 * time.Second},
		Log:       Log{LogJSON, slog.LevelDebug, true},
	}
	notepad := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(everything)) {
		notepad = append(notepad, byte(unit), byte(unit>>8))
	}
	for name, content := range map[string]string{
		"plain":           everything,
		"Windows":         "\ufeff" + strings.ReplaceAll(everything, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(everything, "\n", "\r"),
		"UTF-16":          string(notepad),
		"curly quotes":    strings.NewReplacer(`= "`, "= “", "\"\n", "”\n").Replace(everything),
		"no-break spaces": strings.ReplaceAll(everything, " = ", "\u00a0=\u00a0"),
	} {
		if diff := cmp.Diff(want, load(t, content), sameZone); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestValidValueKeepsItsTypography(t *testing.T) {
	c := load(t, "[nextcloud]\nuser = “bot”\napp_password = \"a“b’c\"")
	if c.Nextcloud.User != "bot" || c.Nextcloud.AppPassword != "a“b’c" {
		t.Errorf("got %q and %q", c.Nextcloud.User, c.Nextcloud.AppPassword.Reveal())
	}
}

func useSystemPath(t *testing.T, path string) {
	usual := systemPath
	t.Cleanup(func() { systemPath = usual })
	systemPath = path
}

func TestDefaultPath(t *testing.T) {
	useSystemPath(t, write(t, ""))
	home := t.TempDir()
	own := home + "/.config/tickler/config.toml"
	got := []string{DefaultPath([]string{"HOME=" + home}), DefaultPath([]string{"XDG_CONFIG_HOME=" + home})}
	if err := SaveAccount(own, account); err != nil {
		t.Fatal(err)
	}
	got = append(got, DefaultPath([]string{"HOME=" + home}))
	if diff := cmp.Diff([]string{systemPath, home + "/tickler/config.toml", own}, got); diff != "" {
		t.Error(diff)
	}
}

func TestDefaults(t *testing.T) {
	home := t.TempDir()
	useSystemPath(t, home+"/absent")
	got, err := Load("", []string{
		"HOME=" + home, "TZ=Europe/Berlin", "TICKLER_USERS=", "TICKLER_TEST_URL=x", "NEXTCLOUD_ADMIN_USER=x",
		"TICKLER_SERVICE_HOST=x", "TICKLER_PORT=tcp://x:80", "TICKLER_PORT_80_TCP_ADDR=x",
	})
	if err != nil {
		t.Fatal(err)
	}
	want := Config{BotDir: "tickler", DataDir: home + "/.local/state/tickler", Zone: HostZone("Europe/Berlin"), Log: Log{Format: LogText}}
	if diff := cmp.Diff(want, got, sameZone); diff != "" {
		t.Error(diff)
	}
	if err := got.Nextcloud.Validate(); err == nil || !strings.HasSuffix(err.Error(), "NEXTCLOUD_URL, NEXTCLOUD_USER, NEXTCLOUD_APP_PASSWORD") {
		t.Errorf("without an account: %v", err)
	}
	if _, err := Load(home+"/absent.toml", nil); err == nil || !strings.Contains(err.Error(), "absent.toml: no such file") {
		t.Errorf("a named file must exist: %v", err)
	}
}

func TestEnvironmentOverridesFile(t *testing.T) {
	c := load(t, everything, "NEXTCLOUD_APP_PASSWORD_FILE="+write(t, "\ufefffrom a file\r\n"), "TICKLER_USERS=bob,",
		"TICKLER_SMTP_URL=smtp+insecure://me@[::1]:2525", "TICKLER_SMTP_PASSWORD=a/b#c")
	got := []any{c.Nextcloud.AppPassword.Reveal(), c.Nextcloud.User, c.Users, c.SMTP}
	want := []any{"from a file", "tickler", []string{"bob"}, SMTP{"::1", 2525, Insecure, "me", "a/b#c", c.SMTP.From}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestPathsStartAtTheFile(t *testing.T) {
	path := write(t, "data_dir = 'data'\nassistant.command = ['./ask', 'a b']")
	c, err := Load(path, nil)
	dir := filepath.Dir(path)
	if err != nil || c.DataDir != dir+"/data" || !cmp.Equal(c.Assistant.Command, []string{dir + "/ask", "a b"}) {
		t.Errorf("got %q, %q, %v", c.DataDir, c.Assistant.Command, err)
	}
}

func TestValuesAsPeopleWriteThem(t *testing.T) {
	c, err := Load(write(t, "data_dir = '~'\nlisten = 'off'\ntimezone = 'europe/berlin'\nassistant.users = []"), []string{"HOME=/home/bot"})
	if err != nil || c.DataDir != "/home/bot" || c.Listen != "" || c.Zone.String() != "Europe/Berlin" || c.AssistantUsers != nil {
		t.Errorf("got %+v, %v", c, err)
	}
}

var webhookSecret = "TICKLER_WEBHOOK_SECRET=" + strings.Repeat("hunter2", 6)

func TestTheWebhooksURLIsItsAddressByDefault(t *testing.T) {
	if got := load(t, "webhook.listen = '[::1]:8081'", webhookSecret).Webhook.URL; got != "http://[::1]:8081" {
		t.Errorf("got %q", got)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for _, test := range []struct{ file, variable, want string }{
		{file: `colour = "red"`, want: "colour is not a setting"},
		{file: `time_zone = "UTC"`, want: "did you mean timezone?"},
		{file: `[smpt]`, want: "smpt is not a setting"},
		{file: `smtp = "smtp://a:hunter2@b"`, want: "smtp must be a table"},
		{file: "[log]\ntimezone = 'UTC'", want: "move timezone above the first table"},
		{file: "\n[nextcloud]\napp_password = hunter2", want: "line 3: this is not TOML"},
		{file: "listen = ':1'\nlisten = ':2'", want: "line 2: this key or table is there twice"},
		{file: `data_dir = "C:\data"`, want: "single quotes"},
		{file: `data_dir = "C:\tickler"`, want: "single quotes"},
		{file: `nextcloud.user = 007`, want: "line 1"},
		{file: `nextcloud.user = 1_000`, want: "nextcloud.user: the value needs quotes"},
		{file: `timezone = ["UTC"]`, want: "takes one value"},
		{file: `users = []`, want: "names nobody"},
		{file: `users = [1]`, want: "each item needs quotes"},
		{file: "[emails]\nmai.tran = 'm@example.org'", want: `emails.mai: write "user id"`},
		{file: "[emails]\napp_password = 'hunter2'", want: "emails.app_password is not an email address"},
		{file: "# caf\xe9", want: "save the file as UTF-8"},
		{file: strings.Repeat("#\n", maxFileBytes), want: "over 1 MiB"},
		{file: "[nextcloud]\napp_password = 'hunter2'\napp_password_file = 'x'", want: "are both set"},
		{variable: "TICKLER_TIME_ZONE=UTC", want: "TICKLER_TIME_ZONE is not a setting (did you mean TICKLER_TIMEZONE?)"},
		{variable: "NEXTCLOUD_USER_FILE=/x", want: "NEXTCLOUD_USER_FILE is not a setting"},
		{variable: "NEXTCLOUD_APP_PASSWORD_FILE=hunter2", want: "NEXTCLOUD_APP_PASSWORD_FILE: cannot read"},
		{variable: "NEXTCLOUD_APP_PASSWORD_FILE=" + os.DevNull, want: "is empty"},
		{variable: "NEXTCLOUD_URL=cloud.example.org", want: "NEXTCLOUD_URL: it must be a web address"},
		{variable: "NEXTCLOUD_URL=https://a:hunter2@example.org", want: "must not contain a user or password"},
		{variable: "TICKLER_BOT_DIR=../x", want: "one folder name"},
		{variable: "TICKLER_TIMEZONE=Local", want: `"Local" is not a time zone`},
		{variable: "TICKLER_USERS=,", want: "names nobody"},
		{variable: "TICKLER_USERS=alice;bob", want: "with commas"},
		{variable: "TICKLER_LISTEN=8080", want: "an address and a port"},
		{variable: "TICKLER_SMTP_URL=smtp://a:hunter2/@b", want: "goes into TICKLER_SMTP_PASSWORD"},
		{variable: "TICKLER_SMTP_URL=smtp://a:12#hunter2@b", want: "goes into TICKLER_SMTP_PASSWORD"},
		{variable: "TICKLER_SMTP_URL=imap://a:hunter2@b", want: "must start with smtp://"},
		{variable: "TICKLER_SMTP_URL=smtp://b:70000", want: "port"},
		{variable: "TICKLER_SMTP_URL=smtp://b", want: "needs TICKLER_SMTP_FROM"},
		{variable: "TICKLER_SMTP_PASSWORD=hunter2", want: "needs a user"},
		{variable: "TICKLER_SMTP_FROM=smtp://a:hunter2@b", want: "not a URL"},
		{file: `data_dir = "$HOME/data"`, want: "not expanded"},
		{variable: "TICKLER_SMTP_FROM=bot", want: "not an email address"},
		{variable: "TICKLER_ASSISTANT_COMMAND=llm hunter2 | tee", want: "no shell runs it"},
		{variable: "TICKLER_ASSISTANT_COMMAND=llm 'hunter2", want: "unclosed quote"},
		{variable: "TICKLER_ASSISTANT_URL=http://localhost/v1", want: "needs TICKLER_ASSISTANT_MODEL"},
		{file: "assistant.command = 'llm'", variable: "TICKLER_ASSISTANT_URL=http://localhost/v1", want: "not both"},
		{variable: "TICKLER_ASSISTANT_TIMEOUT=5", want: "a length of time"},
		{variable: "TICKLER_LOG_FORMAT=xml", want: "text or json"},
		{variable: "TICKLER_LOG_LEVEL=loud", want: "debug, info"},
		{variable: "TICKLER_LOG_REMINDER_TEXT=maybe", want: "true or false"},
		{variable: "TICKLER_WEBHOOK_SECRET=hunter2", want: "40 to 128 characters"},
		{variable: "TICKLER_WEBHOOK_SECRET=" + strings.Repeat("hunter2", 19), want: "40 to 128 characters"},
		{variable: "TICKLER_WEBHOOK_LISTEN=:8081", want: "needs TICKLER_WEBHOOK_SECRET"},
		{variable: "TICKLER_WEBHOOK_URL=https://example.org/hook", want: "needs TICKLER_WEBHOOK_SECRET"},
		{variable: webhookSecret, want: "needs TICKLER_WEBHOOK_LISTEN"},
		{variable: webhookSecret, file: "webhook.listen = '8081'", want: "an address and a port"},
		{variable: webhookSecret, file: "webhook.listen = ':8081'", want: "needs TICKLER_WEBHOOK_URL"},
		{variable: webhookSecret, file: "webhook.listen = '[::]:8081'", want: "needs TICKLER_WEBHOOK_URL"},
		{variable: webhookSecret, file: "listen = 'localhost:80'\nwebhook.listen = 'localhost:80'", want: "must differ"},
		{variable: "HOME=", want: "set TICKLER_DATA_DIR"},
	} {
		_, err := Load(write(t, test.file), []string{"HOME=/home/bot", test.variable})
		if err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.50q %s: got %v, want %q and no secret", test.file, test.variable, err, test.want)
		}
	}
}

func TestSecretsNeverPrint(t *testing.T) {
	c := load(t, everything, "TICKLER_ASSISTANT_API_KEY=hunter2", webhookSecret, "TICKLER_WEBHOOK_LISTEN=localhost:8081")
	var out bytes.Buffer
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%d"} {
		fmt.Fprintf(&out, verb, c)
	}
	slog.New(slog.NewTextHandler(&out, nil)).Info("", "all", c, "one", c.SMTP.Password)
	slog.New(slog.NewJSONHandler(&out, nil)).Info("", "all", c, "one", c.SMTP.Password)
	if err := json.NewEncoder(&out).Encode(c); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(out.String(), "hunter2") || !strings.Contains(out.String(), mask) {
		t.Error(out.String())
	}
}

func TestHostZone(t *testing.T) {
	link := filepath.Join(t.TempDir(), "localtime")
	if err := os.Symlink("../usr/share/zoneinfo/Asia/Tokyo", link); err != nil {
		t.Fatal(err)
	}
	for tz, want := range map[string]string{
		"Europe/Berlin": "Europe/Berlin", ":/usr/share/zoneinfo/posix/Asia/Kolkata": "Asia/Kolkata",
		":" + link: "Asia/Tokyo", "Etc/UTC": "UTC", "nowhere": "UTC",
	} {
		if got := HostZone(tz).String(); got != want {
			t.Errorf("TZ=%s: got %s, want %s", tz, got, want)
		}
	}
}
