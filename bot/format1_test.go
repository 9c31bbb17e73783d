package bot

import (
	"io/fs"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"
)

// storeFormat1 stops the bot, with the rows of a folder of testdata/format1.txtar in its database.
func (s *stage) storeFormat1(folder, cron string) {
	archive, err := txtar.ParseFile("testdata/format1.txtar")
	s.must(err)
	files, err := txtar.FS(archive)
	s.must(err)
	room := string(s.private("linh"))
	read := func(name string) string {
		content, _ := fs.ReadFile(files, name)
		return strings.ReplaceAll(string(content), "room0011", room)
	}
	if cron != "" {
		s.must(s.server.WriteFile(botID, s.path("linh", "CRON.md"), []byte(read(cron))))
	}
	// New messages must have higher ids than those in the rows.
	elsewhere := s.server.Group("elsewhere", "jo")
	for range 100 {
		s.server.Say(elsewhere, "jo", "hello")
	}
	time.Sleep(2 * time.Minute)
	_, err = s.bot.db.ExecContext(s.t.Context(), `INSERT INTO conversations VALUES ('linh', ?, ?, ?); INSERT INTO people VALUES ('linh', ?)`,
		room, read(folder+"/state"), time.Now().UnixMilli(), read(folder+"/person"))
	s.must(err)
	if turn := read(folder + "/turn"); turn != "" {
		_, err = s.bot.db.ExecContext(s.t.Context(), `INSERT INTO turns (key, turn) VALUES (?, ?)`, room+"/52", turn)
		s.must(err)
	}
	s.stop()
}

func TestAConversationOfTheFirstFormatCarriesOn(t *testing.T) {
	for name, c := range map[string]struct{ folder, cron, said, want string }{
		"the zone, with a correction": {"zone", "", "yes", "I'll remind you tomorrow, Tue 2 Mar, at 4:00 PM: Ring the vet"},
		"another zone than offered":   {"zone", "", "Tokyo", "I'll remind you tomorrow, Tue 2 Mar, at 4:00 PM: Ring the vet"},
		"the zone, for a change":      {"zone-change", "vet.md", "yes", "Changed: Mon 1 Mar, 5:00 PM – Ring the vet"},
		"the zone, and which one":     {"zone-and-which", "", "yes", "at 3:00 PM: Ring the vet"},
		"which one":                   {"which", "plants.md", "2", "Cancelled: Mon 1 Mar, 19:00 – Water the cactus"},
		"cancel all":                  {"cancel-all", "plants.md", "yes", "Cancelled all 2"},
		"cancel all, declined":        {"cancel-all", "plants.md", "no", "I changed nothing"},
		"a title":                     {"untitled", "untitled.md", "the vet", "at 5:00 PM: The vet"},
		"a task's time":               {"task", "plants.md", "at 16:00", "at 16:00: Lentils"},
		"a half-answered request":     {"detail", "plants.md", "pm", "on Fri 5 Mar at 6:00 PM: Ring the vet"},
		"a half-answered change":      {"change", "plants.md", "20:00", "Changed: Mon 1 Mar, 20:00 – Water the cactus"},
		"undoing a cancel":            {"undo", "no-fern.md", "undo", "Restored: Mon 1 Mar, 18:00 – Water the fern"},
		"undoing a new reminder":      {"untitled", "untitled.md", "undo", "Cancelled: Mon 1 Mar, 5:00 PM"},
		"undoing a task":              {"task", "plants.md", "undo", "Removed from your tasks: Lentils"},
		"undoing a setting":           {"undo-setting", "tokyo.md", "undo", "Undone.\nTime zone: Asia/Ho"},
	} {
		t.Run(name, func(t *testing.T) {
			trial(t, func(s *stage) {
				s.storeFormat1(c.folder, c.cron)
				s.start()
				time.Sleep(time.Minute)
				s.restart() // the second start finds the rows upgraded
				s.say("linh", c.said)
				s.once("linh", c.want)
				s.never("linh", faultNotice)
			})
		})
	}
}

func TestAnUnfinishedTurnOfTheFirstFormatSaysTomorrowOnlyUntilMidnight(t *testing.T) {
	for down, want := range map[time.Duration]string{
		time.Hour:      "I'll remind you tomorrow, Tue 2 Mar, at 3:00 PM: Ring the vet",
		15 * time.Hour: "I'll remind you on Tue 2 Mar at 3:00 PM: Ring the vet",
	} {
		trialInTurn(t, func(s *stage) {
			s.storeFormat1("turn", "plants.md")
			time.Sleep(down)
			s.start()
			time.Sleep(time.Minute)
			s.once("linh", want)
			if got := s.entries("linh"); got != 3 {
				s.t.Errorf("%d entries, want the two that were there and the turn's", got)
			}
			s.isIdle()
		})
	}
}
