// The contract suite in package nextcloud holds the stand-in to the real
// server. Here is what that suite cannot or should not do to a real one.

package standin_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"tickler/nextcloud"
	"tickler/nextcloud/standin"
)

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t testing.TB, options standin.Options) (*standin.Server, *nextcloud.Client) {
	s := standin.New(options)
	s.AddUser(standin.User{ID: "ann", Name: "Ann"})
	bot, err := nextcloud.New(s.AddUser(standin.User{ID: "bot"}), s.Transport())
	ok(t, err)
	return s, bot
}

func TestElevenFailedLoginsBlockEveryone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, bot := start(t, standin.Options{})
		for range 11 {
			_, err := bot.SignIn(t.Context())
			ok(t, err)
			stranger, err := nextcloud.New(nextcloud.Account{URL: standin.URL, User: "ann", Password: "wrong"}, s.Transport())
			ok(t, err)
			if _, err := stranger.SignIn(t.Context()); !errors.Is(err, nextcloud.ErrUnauthorized) {
				t.Fatalf("a wrong password gave %v", err)
			}
		}
		if _, err := bot.SignIn(t.Context()); !errors.Is(err, nextcloud.ErrThrottled) {
			t.Errorf("the right password gave %v", err)
		}
		time.Sleep(30 * time.Minute)
		_, err := bot.SignIn(t.Context())
		ok(t, err)
	})
}

func TestSharesAreLimitedAndRenamed(t *testing.T) {
	s, bot := start(t, standin.Options{})
	for i := range 21 {
		dir := fmt.Sprintf("Users/%d/notes", i)
		ok(t, s.WriteFile("bot", dir+"/f.md", []byte(dir)))
		if _, err := bot.Share(t.Context(), dir, "ann"); errors.Is(err, nextcloud.ErrThrottled) != (i == 20) {
			t.Fatalf("share %d gave %v", i+1, err)
		}
	}
	if got, want := s.Shares("bot")[1], (standin.Share{Path: "Users/1/notes", With: "ann", Target: "notes (2)", Permissions: 3}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	ok(t, s.WriteFile("ann", "notes (2)/f.md", []byte("edited")))
	ok(t, s.DeleteFile("ann", "notes (2)"))
	if got, _ := s.ReadFile("bot", "Users/1/notes/f.md"); string(got) != "edited" {
		t.Errorf("the owner reads %q", got)
	}
	ok(t, s.DeleteFile("bot", "Users"))
	if left := s.Shares("bot"); left != nil {
		t.Errorf("shares outlive their folders: %v", left)
	}
}

func TestLifeOfAOneToOneRoom(t *testing.T) {
	s, bot := start(t, standin.Options{})
	token := s.OneToOne("ann", "bot")
	listed := func() (count int, last nextcloud.Room) {
		rooms, _, err := bot.Rooms(t.Context(), time.Time{})
		ok(t, err)
		return len(rooms), rooms[len(rooms)-1]
	}
	if count, _ := listed(); count != 3 {
		t.Errorf("before the first message the bot has %d rooms, want a new account's 3", count)
	}
	id := s.Say(token, "ann", "hello")
	if _, room := listed(); room.Token != token || room.Name != "ann" || room.DisplayName != "Ann" || room.LastMessage != id {
		t.Errorf("after it: %+v", room)
	}
	s.Expire(token, id)
	if msgs, cursor, err := bot.MessagesAfter(t.Context(), token, id-1); msgs != nil || cursor != id {
		t.Errorf("after its expiry: %v, cursor %d, %v", msgs, cursor, err)
	}
	s.DeleteUser("ann")
	_, err := bot.Post(t.Context(), token, nextcloud.Post{Text: "x"})
	if _, room := listed(); room.Type != nextcloud.FormerOneToOne || !errors.Is(err, nextcloud.ErrForbidden) {
		t.Errorf("without ann: %+v, %v", room, err)
	}
	s.DeleteRoom(token)
	if count, _ := listed(); count != 3 {
		t.Errorf("after its deletion the bot has %d rooms", count)
	}
}

func TestListenersMayAct(t *testing.T) {
	s, bot := start(t, standin.Options{})
	room := s.Group("Team", "ann")
	s.AddMember(room, "bot")
	s.OnMessage(func(m standin.Message) {
		if m.Actor.ID == "bot" {
			s.React(room, m.ID, "ann", "👍")
			s.Post(room, nextcloud.Actor{Type: nextcloud.Guests, ID: "f00d", Name: "ann"}, nextcloud.Post{Text: "me too", ReplyTo: m.ID})
		}
	})
	_, err := bot.Post(t.Context(), room, nextcloud.Post{Text: `@"ann" hi`})
	ok(t, err)
	got := s.Messages(room)
	if len(got) != 2 || got[0].Text != `@"ann" hi` || len(got[0].Reactions["👍"]) != 1 ||
		!slices.Equal(got[1].Notified, []nextcloud.UserID{"bot"}) {
		t.Errorf("got %+v", got)
	}
}

func TestFilesOnDisk(t *testing.T) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		_, bot := start(t, standin.Options{Dir: dir})
		const path = "Users/ann/f.md"
		local, changes := filepath.Join(dir, "bot", path), make(chan string, 10)
		appendBot := func() {
			_, err := bot.Files().Update(t.Context(), path, 100, func(f nextcloud.File) ([]byte, error) {
				return append(f.Content, "bot;"...), nil
			})
			ok(t, err)
		}
		appendBot()
		go bot.Files().Watch(t.Context(), "Users", "f.md", func(child string) { changes <- child }) //nolint:errcheck // it ends with the test
		<-changes

		ok(t, os.WriteFile(local, []byte("ann;"), 0o600))
		time.Sleep(6 * time.Second)
		if len(changes) != 1 {
			t.Errorf("a save on disk gave %d changes", len(changes))
		}
		appendBot()
		if got, err := os.ReadFile(local); string(got) != "ann;bot;" {
			t.Errorf("on disk: %q, %v", got, err)
		}
		ok(t, os.Remove(local))
		if file, err := bot.Files().Read(t.Context(), path, 100); file.Exists || err != nil {
			t.Errorf("after its removal: %+v, %v", file, err)
		}
	})
}

// BenchmarkRequests times client and stand-in together, with 1,000 users, rooms and files.
func BenchmarkRequests(b *testing.B) {
	s, bot := start(b, standin.Options{})
	var room nextcloud.RoomToken
	for i := range 1000 {
		id := nextcloud.UserID(fmt.Sprint("u", i))
		s.AddUser(standin.User{ID: id})
		room = s.OneToOne(id, "bot")
		s.Say(room, id, "hello")
		ok(b, s.WriteFile("bot", fmt.Sprintf("Users/%s/f.md", id), []byte("x")))
	}
	for name, request := range map[string]func() error{
		"idle poll": func() error { _, _, err := bot.Rooms(b.Context(), time.Now().Add(time.Hour)); return err },
		"all rooms": func() error { _, _, err := bot.Rooms(b.Context(), time.Time{}); return err },
		"post":      func() error { _, err := bot.Post(b.Context(), room, nextcloud.Post{Text: `@"u7" hi`}); return err },
		"read":      func() error { _, err := bot.Files().Read(b.Context(), "Users/u7/f.md", 100); return err },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				ok(b, request())
			}
		})
	}
}
