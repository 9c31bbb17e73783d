package nextcloud_test

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"image"
	"image/png"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"tickler/nextcloud"
	"tickler/nextcloud/standin"
)

const botName = "contract webhook"

// webhook returns a function that lists the calls since it was last asked, each as its type and room.
func (w *world) webhook() (calls func() []string) {
	address, secret, _ := strings.Cut(os.Getenv("TICKLER_TEST_WEBHOOK"), " ")
	taken := make(chan string, 100)
	receiver := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, mac := must(io.ReadAll(r.Body)), hmac.New(sha256.New, []byte(secret))
		mac.Write(append([]byte(r.Header.Get("X-Nextcloud-Talk-Random")), body...))
		equal(w, "the signature", r.Header.Get("X-Nextcloud-Talk-Signature"), hex.EncodeToString(mac.Sum(nil)))
		var call struct {
			Type           string
			Target, Object struct{ ID json.RawMessage }
		}
		check(json.Unmarshal(body, &call))
		if call.Target.ID == nil {
			call.Target = call.Object
		}
		taken <- call.Type + " " + strings.Trim(string(call.Target.ID), `"`)
	})
	w.either(func(s *standin.Server) { s.InstallBot(botName, secret, receiver) }, func() {
		if address == "" {
			w.Skip("TICKLER_TEST_WEBHOOK names no webhook")
		}
		server := &httptest.Server{Listener: must(new(net.ListenConfig).Listen(w.Context(), "tcp", address)), Config: &http.Server{Handler: receiver}}
		server.Start()
		w.Cleanup(server.Close)
	})
	return func() (calls []string) {
		for len(taken) > 0 {
			calls = append(calls, <-taken)
		}
		return calls
	}
}

func (w *world) botIn(as person, room nextcloud.RoomToken) nextcloud.Bot {
	bots := must(as.Bots(w.Context(), room))
	return bots[slices.IndexFunc(bots, func(b nextcloud.Bot) bool { return b.Name == botName })]
}

func TestContractAWebhookIsCalledBeforeTheSenderIsAnswered(t *testing.T) {
	contract(t, func(w *world) {
		calls, room := w.webhook(), w.group()
		called := func(what string, types ...string) {
			w.Helper()
			for i := range types {
				types[i] += " " + string(room)
			}
			equal(w, what, calls(), types)
		}
		bot := w.botIn(w.ann, room)
		w.say(w.ann, room, "before")
		called("before it is enabled")
		refused(w, "listing as a member", errOf(w.bot.Bots(w.Context(), room)), nextcloud.ErrForbidden)
		refused(w, "enabling as a member", w.bot.SetBotEnabled(w.Context(), room, bot.ID, true), nextcloud.ErrForbidden)
		refused(w, "enabling an unknown one", w.ann.SetBotEnabled(w.Context(), room, 1<<30, true), nextcloud.ErrRejected)

		check(w.ann.SetBotEnabled(w.Context(), room, bot.ID, true))
		check(w.ann.SetBotEnabled(w.Context(), room, bot.ID, true))
		called("enabling twice", "Join")
		equal(w, "enabled before and after", []bool{bot.Enabled, w.botIn(w.ann, room).Enabled}, []bool{false, true})
		id := w.say(w.ann, room, "first")
		own := w.say(w.bot, room, "the account's own")
		called("two messages", "Create", "Create")
		w.edit(room, id, "second")
		called("an edit", "Activity")
		check(w.ann.React(w.Context(), room, own, "✅"))
		called("a reaction", "Like")
		check(w.ann.SetBotEnabled(w.Context(), room, bot.ID, false))
		w.say(w.ann, room, "after")
		called("disabling", "Leave")
	})
}

func TestContractAnAccountSwitchesAWebhookInItsOwnRooms(t *testing.T) {
	contract(t, func(w *world) {
		calls, own := w.webhook(), must(w.bot.NoteToSelf(w.Context()))
		equal(w, "the type", w.room(own).Type, nextcloud.NoteToSelf)
		private := must(w.ann.OpenOneToOne(w.Context(), w.bot.Self())).Token
		w.say(w.ann, private, "hello")
		for _, room := range []nextcloud.RoomToken{own, private} {
			before := w.room(room)
			for _, on := range []bool{true, false} {
				check(w.bot.SetBotEnabled(w.Context(), room, w.botIn(w.bot, room).ID, on))
			}
			equal(w, "the calls", calls(), []string{"Join " + string(room), "Leave " + string(room)})
			equal(w, "a moderator", before.Moderator, true)
			equal(w, "the last message", w.room(room).LastMessage, before.LastMessage)
		}
	})
}

func TestContractAvatarAndStatusMessage(t *testing.T) {
	contract(t, func(w *world) {
		w.either(func(*standin.Server) {}, func() {
			w.Cleanup(func() {
				w.request(w.bot, "DELETE", "/index.php/avatar/", "", "OCS-APIRequest", "true")
				w.ocs(w.bot, "DELETE", "/apps/user_status/api/v1/user_status/message", "")
			})
		})
		has := func() []bool {
			return []bool{must(w.bot.HasAvatar(w.Context())), must(w.bot.HasStatusMessage(w.Context()))}
		}
		picture := func(width int) []byte {
			var file bytes.Buffer
			check(png.Encode(&file, image.NewGray(image.Rect(0, 0, width, 64))))
			return file.Bytes()
		}
		is(w, "not square", w.bot.SetAvatar(w.Context(), picture(65)), nextcloud.ErrRejected)
		is(w, "too long", w.bot.SetStatusMessage(w.Context(), "⏰", strings.Repeat("ä", 81)), nextcloud.ErrRejected)
		equal(w, "at first", has(), []bool{false, false})
		check(w.bot.SetAvatar(w.Context(), picture(64)))
		check(w.bot.SetStatusMessage(w.Context(), "⏰", strings.Repeat("ä", 80)))
		equal(w, "once set", has(), []bool{true, true})

		w.either(func(*standin.Server) {}, func() {
			w.ocs(w.bot, "PUT", "/cloud/users/"+string(w.bot.Self()), "key=language&value=en")
		})
		equal(w, "the language", must(w.bot.Language(w.Context(), w.bot.Self())), "en")
	})
}
