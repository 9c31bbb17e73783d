package locale_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tickler/bot"
	"tickler/config"
	"tickler/nextcloud"
	"tickler/nextcloud/standin"
)

const cronPath = "Users/ana/tickler/config/CRON.md"

// chat is ana's room with the whole bot, from Monday 2027-03-01 10:00 in Lisbon.
type chat struct {
	t      *testing.T
	server *standin.Server
	room   nextcloud.RoomToken
	read   int
}

func startChat(t *testing.T) *chat {
	time.Sleep(time.Until(time.Date(2027, 3, 1, 9, 59, 0, 0, time.UTC)))
	server := standin.New(standin.Options{})
	server.AddUser(standin.User{ID: "ana", Name: "Ana", Zone: "Europe/Lisbon"})
	client := must(nextcloud.New(server.AddUser(standin.User{ID: "tickler"}), server.Transport()))
	must(client.SignIn(t.Context()))
	b := must(bot.Open(t.Context(), bot.Options{
		Config: config.Config{BotDir: "tickler", DataDir: t.TempDir(), Zone: time.UTC}, Client: client, Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
	}))
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- b.Run(ctx) }()
	t.Cleanup(func() {
		stop()
		if err := errors.Join(<-ended, b.Close()); err != nil {
			t.Error(err)
		}
	})
	c := &chat{t: t, server: server, room: server.OneToOne("ana", "tickler")}
	time.Sleep(time.Minute)
	return c
}

func (c *chat) say(text string, want ...string) {
	c.t.Helper()
	c.server.Say(c.room, "ana", text)
	c.hear(want...)
}

// hear lets a minute pass, in which the bot must write some texts.
func (c *chat) hear(want ...string) {
	c.t.Helper()
	time.Sleep(time.Minute)
	var posts strings.Builder
	all := c.server.Messages(c.room)
	for _, m := range all[c.read:] {
		if m.Actor.ID == "tickler" {
			posts.WriteString(m.Text + "\n")
		}
	}
	c.read = len(all)
	c.contains(posts.String(), want...)
}

func (c *chat) file(path string) string {
	content, _ := c.server.ReadFile("tickler", path)
	return string(content)
}

func (c *chat) contains(got string, want ...string) {
	c.t.Helper()
	for _, text := range want {
		if !strings.Contains(got, text) {
			c.t.Errorf("got\n%s\nwant %q in it", got, text)
		}
	}
}

func TestALanguageIsAddedByAFolderAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := startChat(t)

		// The elided "d'" is a word of its own, and leaves the title.
		c.say("bonvolu piku min am 10:03 d'akvumi la ĝardenon", "Ĉu en Lisbono (10h00)?")
		c.say("jes", "Mi pikos vin hodiaŭ (‹‹Mon› ‹1› ‹Mar››) am 10h03: Akvumi la ĝardenon\n", "‹Your reminders and tasks are in Files")
		c.contains(c.file(cronPath), "# Memoraĵoj\n", `language = "art"`)
		c.contains(c.file("Users/ana/tickler/config/TODO.md"), "# Taskoj\n")
		time.Sleep(time.Minute) // to the very instant at which it is due
		c.hear("Memoraĵo: Akvumi la ĝardenon\n")

		// Words in its quotation marks are not read as a time.
		c.say("piku min post 2 horoj pri «post 5 minutoj»", "am 12h04: Post 5 minutoj\n")
		// Under the shared rule, "3 am" would be a second time.
		c.say("piku min pri ĉambro 3 am 15:30", "am 15h30: Ĉambro 3\n")
		c.say("listigu", "12h04› – Post 5 minutoj\n2. ", "15h30› – Ĉambro 3\n")
		c.say("forigu ĉion", "Cancel all 2? Say yes or no.›")
		c.say("jes", "2 forigitaj.")

		// Its label is taken off a prompt, and a problem is told in it.
		typed := strings.Replace(c.file(cronPath), "\n```\n", `
[[jobs]]
name = "reminder-teo"
cron = "0 16 * * *"
prompt = "Memoraĵo: Teo"

[[jobs]]
name = "reminder-kafo"
cron = "0 25 * * *"
prompt = "Kafo"
`+"```\n", 1)
		if err := c.server.WriteFile("tickler", cronPath, []byte(typed)); err != nil {
			t.Fatal(err)
		}
		c.hear("16h00› – Teo (", `"25" ne estas horo; skribu 0 ĝis 23`)
	})
}

// A message that is refused is not parsed, so only its letters can show its language.
func TestALanguagesLettersShowIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := startChat(t)
		c.room = c.server.Group("klubo", "ana", "tickler")
		time.Sleep(time.Minute)
		c.server.Post(c.room, nextcloud.Actor{Type: "guests", ID: "gasto"}, nextcloud.Post{Text: "@tickler ĉu?"})
		c.hear("‹Sorry, I only work for people who are signed in")
	})
}
