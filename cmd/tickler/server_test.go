package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"tickler/nextcloud"
	"tickler/nextcloud/standin"
)

// setUpHome keeps scripts away from the settings and data of the machine's own tickler.
func setUpHome(env *testscript.Env) error {
	env.Setenv("XDG_CONFIG_HOME", filepath.Join(env.WorkDir, "config"))
	env.Setenv("XDG_STATE_HOME", filepath.Join(env.WorkDir, "state"))
	env.Values[servers{}] = new(servers)
	return nil
}

type servers struct{ latest *standin.Server }

func latestServer(ts *testscript.TestScript) *standin.Server {
	return ts.Value(servers{}).(*servers).latest
}

var serverCommands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	// nextcloud [without-talk] starts a server at $URL that has alice, and the account
	// bot with the password hunter2. It grants every login to bot.
	"nextcloud": func(ts *testscript.TestScript, _ bool, args []string) {
		server := standin.New(standin.Options{WithoutTalk: slices.Contains(args, "without-talk")})
		server.AddUser(standin.User{ID: "bot", Password: "hunter2"})
		server.AddUser(standin.User{ID: "alice"})
		web := httptest.NewServer(grantingLogins(server))
		ts.Defer(web.Close)
		ts.Value(servers{}).(*servers).latest = server
		ts.Setenv("URL", web.URL)
	},
	// say TEXT has alice write to the bot.
	"say": func(ts *testscript.TestScript, _ bool, args []string) {
		latestServer(ts).Say(alicesRoom(ts), "alice", args[0])
	},
	// await PATTERN waits for the bot to write that to alice.
	"await": func(ts *testscript.TestScript, _ bool, args []string) {
		matches := func(m standin.Message) bool {
			return m.Actor.ID == "bot" && regexp.MustCompile(args[0]).MatchString(m.Text)
		}
		for end := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
			messages := latestServer(ts).Messages(alicesRoom(ts))
			if slices.ContainsFunc(messages, matches) {
				return
			}
			if time.Now().After(end) {
				ts.Fatalf("the room has only %+v", messages)
			}
		}
	},
}

func alicesRoom(ts *testscript.TestScript) nextcloud.RoomToken {
	return latestServer(ts).OneToOne("alice", "bot")
}

func grantingLogins(server *standin.Server) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/index.php/login/v2" {
			server.ServeHTTP(w, r)
			return
		}
		answer := httptest.NewRecorder()
		server.ServeHTTP(answer, r)
		var flow struct{ Login string }
		if json.Unmarshal(answer.Body.Bytes(), &flow) == nil {
			server.GrantLogin(flow.Login, "bot")
		}
		_, _ = answer.Body.WriteTo(w)
	}
}
