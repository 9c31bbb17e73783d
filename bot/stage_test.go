package bot

import (
	"context"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"tickler/bot/internal/mailsink"
	"tickler/config"
	"tickler/nextcloud"
	"tickler/nextcloud/standin"
	"tickler/scheduler/rule"
)

const botID = "tickler"

// stage is a stand-in server with people, a mail server, and the bot. Its time
// begins on Monday 2027-03-01 at 10:00 in Ho Chi Minh City.
type stage struct {
	t       *testing.T
	server  *standin.Server
	account nextcloud.Account
	faults  *faults
	mail    *mailsink.Sink
	onEmail func(mailsink.Message)
	config  config.Config
	files   []txtar.File
	zone    *time.Location
	opening time.Time
	begun   bool
	bot     *Bot
	stop    func() // nil while the bot is down

	mu    sync.Mutex
	rooms map[string]nextcloud.RoomToken // a group by its name, a one-to-one room by "to <user>"
	shown []event
	added []nextcloud.UserID // the users beyond the first four
	// awaitsGreeting marks the groups that were made with the bot in them, until it has greeted them.
	awaitsGreeting map[nextcloud.RoomToken]bool
}

func newStage(t *testing.T) *stage {
	zone, _ := rule.LoadZone("Asia/Ho_Chi_Minh")
	s := &stage{
		t: t, server: standin.New(standin.Options{}), zone: zone, rooms: map[string]nextcloud.RoomToken{},
		opening: time.Date(2027, 3, 1, 10, 0, 0, 0, zone), awaitsGreeting: map[nextcloud.RoomToken]bool{},
	}
	s.account = s.server.AddUser(standin.User{ID: botID})
	s.server.AddUser(standin.User{ID: "linh", Name: "Linh", Zone: "Asia/Ho_Chi_Minh", Email: "linh@example.org"})
	s.server.AddUser(standin.User{ID: "jo", Name: "Jo", Zone: "Europe/Berlin"})
	s.server.AddUser(standin.User{ID: "bob", Name: "Bob"})
	s.server.AddUser(standin.User{ID: "mai tran", Name: "Mai Tran"})
	s.faults = &faults{next: s.server.Transport()}
	s.mail = mailsink.New(func(m mailsink.Message) { s.onEmail(m) })
	s.config = config.Config{BotDir: "tickler", DataDir: t.TempDir(), Zone: zone, SMTP: s.mail.Settings()}
	return s
}

// begin starts the bot the first time that it is needed, so that a test can set the scene before.
func (s *stage) begin() {
	if !s.begun {
		s.begun = true
		time.Sleep(time.Until(s.opening.Add(-30 * time.Second)))
		s.start()
		time.Sleep(time.Until(s.opening))
	}
}

func (s *stage) start() {
	ctx, cancel := context.WithCancel(s.t.Context())
	client, err := nextcloud.New(s.account, http.RoundTripper(s.faults))
	s.must(err)
	_, err = client.SignIn(ctx)
	s.must(err)
	b, err := Open(ctx, Options{Config: s.config, Client: client, Log: slog.New(slog.NewTextHandler(s.t.Output(), nil))})
	s.must(err)
	if b.courier.Mail != nil {
		b.courier.Mail.Dial = s.mail.Dial
	}
	s.bot = b
	ended := make(chan error)
	go func() { ended <- b.Run(ctx) }()
	s.stop = func() {
		cancel()
		s.stop = nil
		s.must(<-ended)
		s.must(b.Close())
	}
}

func (s *stage) close() {
	if s.stop != nil {
		s.stop()
	}
	s.mail.Close()
}

func (s *stage) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *stage) private(user nextcloud.UserID) nextcloud.RoomToken {
	s.mu.Lock()
	defer s.mu.Unlock()
	name := "to " + string(user)
	if s.rooms[name] == "" {
		s.rooms[name] = s.server.OneToOne(user, botID)
	}
	return s.rooms[name]
}

// nameOf also knows the one-to-one rooms that the bot has opened.
func (s *stage) nameOf(room nextcloud.RoomToken) (name string, isGroup bool) {
	s.mu.Lock()
	for name, token := range s.rooms {
		if token == room && !strings.HasPrefix(name, "to ") {
			s.mu.Unlock()
			return "in " + name, true
		}
	}
	users := append([]nextcloud.UserID{"linh", "jo", "mai tran", "bob"}, s.added...)
	s.mu.Unlock()
	for _, user := range users {
		if s.private(user) == room {
			return "to " + string(user), false
		}
	}
	return string(room), false
}

func (s *stage) path(user nextcloud.UserID, name string) string {
	return "Users/" + string(user) + "/" + s.config.BotDir + "/config/" + name
}
