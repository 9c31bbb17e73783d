// The contract suite, TestContract*, says what the client may expect of a
// server. It runs on the stand-in, on a fake clock, unless these are set:
//
//	TICKLER_TEST_URL    a Nextcloud with Talk, and the notifications and Teams apps
//	TICKLER_TEST_BOT    id:app-password of the account under test
//	TICKLER_TEST_USER   the same for a user with the zone Asia/Tokyo, the address ann@example.org and the language de
//	TICKLER_TEST_OTHER  the same for a user with none of those, best with a space in the id
//	TICKLER_TEST_WEBHOOK  optional: "ADDRESS SECRET" of a Talk bot named "contract webhook", with the
//	                    features webhook and reaction, whose URL leads to that address of this machine
//
// Use accounts made for it. A run makes and deletes rooms, folders and a few
// shares, and fails one login.

package nextcloud_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"go.uber.org/goleak"

	"tickler/nextcloud"
	"tickler/nextcloud/standin"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// person is an account with a client of its own.
type person struct {
	*nextcloud.Client
	account nextcloud.Account
}

// world is a server with three accounts. Its methods do what the client has no
// call for, and what only ann, who owns each group, may do.
type world struct {
	*testing.T
	fake           *standin.Server // nil for a real server
	transport      http.RoundTripper
	bot, ann, binh person
}

// contract runs a test on the server that the environment names.
func contract(t *testing.T, test func(*world)) {
	address := os.Getenv("TICKLER_TEST_URL")
	if address == "" {
		onStandin(t, test)
		return
	}
	transport := &http.Transport{}
	t.Cleanup(transport.CloseIdleConnections)
	w := &world{T: t, transport: transport}
	from := func(variable string) person {
		id, password, _ := strings.Cut(os.Getenv(variable), ":")
		return w.signIn(nextcloud.Account{URL: address, User: id, Password: password})
	}
	w.bot, w.ann, w.binh = from("TICKLER_TEST_BOT"), from("TICKLER_TEST_USER"), from("TICKLER_TEST_OTHER")
	test(w)
}

func onStandin(t *testing.T, test func(*world)) {
	synctest.Test(t, func(t *testing.T) {
		s := standin.New(standin.Options{})
		w := &world{T: t, fake: s, transport: s.Transport()}
		w.bot = w.signIn(s.AddUser(standin.User{ID: "bot", Language: "en"}))
		w.ann = w.signIn(s.AddUser(standin.User{ID: "ann", Zone: "Asia/Tokyo", Email: "ann@example.org", Language: "de"}))
		w.binh = w.signIn(s.AddUser(standin.User{ID: "binh le"}))
		test(w)
	})
}

func (w *world) signIn(a nextcloud.Account) person {
	c := must(nextcloud.New(a, w.transport))
	must(c.SignIn(w.Context()))
	return person{c, a}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

type reply struct {
	status int
	header http.Header
	body   string
}

// request goes around the client. Headers come as names and values in turn.
func (w *world) request(as person, method, path, body string, headers ...string) reply {
	ctx := context.WithoutCancel(w.Context()) // for clean-ups too
	req := must(http.NewRequestWithContext(ctx, method, as.account.URL+path, strings.NewReader(body)))
	req.SetBasicAuth(as.account.User, as.account.Password)
	for pair := range slices.Chunk(headers, 2) {
		req.Header.Set(pair[0], pair[1])
	}
	resp, err := w.transport.RoundTrip(req)
	check(err)
	defer resp.Body.Close()
	return reply{resp.StatusCode, resp.Header, string(must(io.ReadAll(resp.Body)))}
}

func (w *world) dav(as person, method, path, body string, headers ...string) reply {
	u := url.URL{Path: "/remote.php/dav/files/" + string(as.Self()) + "/" + path}
	return w.request(as, method, u.EscapedPath(), body, headers...)
}

func (w *world) ocs(as person, method, path, form string) []byte {
	w.Helper()
	r := w.request(as, method, "/ocs/v2.php"+path, form,
		"OCS-APIRequest", "true", "Accept", "application/json", "Content-Type", "application/x-www-form-urlencoded")
	var envelope struct {
		OCS struct{ Data json.RawMessage }
	}
	if r.status/100 != 2 || json.Unmarshal([]byte(r.body), &envelope) != nil {
		w.Fatalf("%s %s: %d %s", method, path, r.status, r.body)
	}
	return envelope.OCS.Data
}

// inRoom is ann's request about a room.
func (w *world) inRoom(method string, room nextcloud.RoomToken, path, form string) {
	w.Helper()
	w.ocs(w.ann, method, "/apps/spreed/api/v4/room/"+string(room)+path, form)
}

// group makes a room of all three.
func (w *world) group() nextcloud.RoomToken {
	if w.fake != nil {
		return w.fake.Group("Team", w.ann.Self(), w.bot.Self(), w.binh.Self())
	}
	var room struct{ Token nextcloud.RoomToken }
	check(json.Unmarshal(w.ocs(w.ann, "POST", "/apps/spreed/api/v4/room", "roomType=2&roomName=Team"), &room))
	w.Cleanup(func() { w.inRoom("DELETE", room.Token, "", "") })
	for _, p := range []person{w.bot, w.binh} {
		w.inRoom("POST", room.Token, "/participants", "newParticipant="+url.QueryEscape(string(p.Self())))
	}
	return room.Token
}

// either does one thing on the stand-in, or another on a real server.
func (w *world) either(fake func(*standin.Server), live func()) {
	if w.fake != nil {
		fake(w.fake)
	} else {
		live()
	}
}

func (w *world) say(as person, room nextcloud.RoomToken, text string) nextcloud.MessageID {
	return must(as.Post(w.Context(), room, nextcloud.Post{Text: text}))
}

func (w *world) edit(room nextcloud.RoomToken, id nextcloud.MessageID, text string) {
	w.either(func(s *standin.Server) { s.Edit(room, id, w.ann.Self(), text) }, func() {
		w.ocs(w.ann, "PUT", fmt.Sprintf("/apps/spreed/api/v1/chat/%s/%d", room, id), "message="+url.QueryEscape(text))
	})
}

func (w *world) notified(p person, room nextcloud.RoomToken, id nextcloud.MessageID) bool {
	if w.fake != nil {
		return slices.ContainsFunc(w.fake.Messages(room), func(m standin.Message) bool {
			return m.ID == id && slices.Contains(m.Notified, p.Self())
		})
	}
	list := w.ocs(p, "GET", "/apps/notifications/api/v2/notifications", "")
	return strings.Contains(string(list), fmt.Sprintf(`#message_%d"`, id))
}

// room is the bot's view of a room, or the zero Room.
func (w *world) room(token nextcloud.RoomToken) nextcloud.Room {
	rooms, _, err := w.bot.Rooms(w.Context(), never)
	check(err)
	for _, r := range rooms {
		if r.Token == token {
			return r
		}
	}
	return nextcloud.Room{}
}

// from returns a message and those after it, as the bot reads them.
func (w *world) from(room nextcloud.RoomToken, id nextcloud.MessageID) []nextcloud.Message {
	msgs, _, err := w.bot.MessagesAfter(w.Context(), room, id-1)
	check(err)
	return msgs
}

// folder names a new top folder, which is deleted after the test.
func (w *world) folder(owner person) string {
	name := "contract " + rand.Text()[:8]
	w.Cleanup(func() { check(owner.DeleteFile(context.WithoutCancel(w.Context()), name)) })
	return name
}
