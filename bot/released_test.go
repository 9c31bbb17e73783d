package bot

import (
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"tickler/config"
	"tickler/nextcloud"
)

// releasedDir holds what each format's first version stored: see its README.md.
const releasedDir = "testdata/released"

var usersFiles = []string{"CRON.md", "TODO.md"}

func (s *stage) useRelease(verb string, args []string) bool {
	switch verb {
	case "rooms": // made before the bot runs, they get the same tokens each time
		s.private("linh")
		s.rooms["team"] = s.server.Group("team", "linh", "bob", botID)
	case "keep":
		s.keep(filepath.Join(releasedDir, args[0]))
	case "restore":
		s.restore(filepath.Join(releasedDir, args[0]))
	default:
		return false
	}
	return true
}

// keep stops the bot, and copies what it has stored for linh into a new folder.
func (s *stage) keep(dir string) {
	s.stop()
	s.must(os.Mkdir(dir, 0o755))
	s.copyFile(filepath.Join(s.config.DataDir, databaseName), filepath.Join(dir, databaseName))
	for _, name := range usersFiles {
		content, _ := s.server.ReadFile(botID, s.path("linh", name))
		s.must(os.WriteFile(filepath.Join(dir, name), content, 0o644))
	}
}

func (s *stage) restore(dir string) {
	s.copyFile(filepath.Join(dir, databaseName), filepath.Join(s.config.DataDir, databaseName))
	for _, name := range usersFiles {
		content, err := os.ReadFile(filepath.Join(dir, name))
		s.must(err)
		s.must(s.server.WriteFile(botID, s.path("linh", name), content))
	}
	s.server.Share(botID, "Users/linh/"+s.config.BotDir, "linh")
	// New messages must have higher ids than those that the database has seen.
	elsewhere := s.server.Group("elsewhere", "jo")
	for id := nextcloud.MessageID(0); id < 1000; {
		id = s.server.Say(elsewhere, "jo", "hello")
	}
}

func (s *stage) copyFile(from, to string) {
	content, err := os.ReadFile(from)
	s.must(err)
	s.must(os.WriteFile(to, content, 0o644))
}

func TestTheReleasedConfigFilesOpenWhole(t *testing.T) {
	opens := func(format string, want config.Config) {
		got, err := config.Load(filepath.Join(releasedDir, format, "config.toml"), nil)
		if diff := cmp.Diff(want, got, cmp.Transformer("name", (*time.Location).String)); err != nil || diff != "" {
			t.Errorf("format %s: %v, -want +got:\n%s", format, err, diff)
		}
	}
	berlin, _ := time.LoadLocation("Europe/Berlin")
	want := config.Config{
		Nextcloud: config.Nextcloud{URL: "https://cloud.example.org", User: "tickler", AppPassword: "first", MountPath: "/mnt/tickler"},
		BotDir:    "istota", DataDir: "/var/lib/tickler", Zone: berlin, Listen: "127.0.0.1:8080",
		Users: []string{"linh", "mai tran"}, AssistantUsers: []string{"linh"}, Emails: map[string]string{"mai tran": "mai@example.org"},
		SMTP: config.SMTP{
			Host: "mail.example.org", Port: 587, Security: config.StartTLS, User: "tickler", Password: "second", From: "Tickler <tickler@example.org>",
		},
		Assistant: config.Assistant{URL: "https://models.example.org/v1", Model: "small", APIKey: "third", Timeout: 90 * time.Second},
		Log:       config.Log{Format: config.LogJSON, Level: slog.LevelDebug, ReminderText: true},
	}
	opens("1", want)
	want.Webhook = config.Webhook{Secret: "fourth-fourth-fourth-fourth-fourth-fourth", Listen: ":8081", URL: "https://cloud.example.org/tickler-webhook"}
	opens("2", want)
}
