package nextcloud_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"tickler/nextcloud"
	"tickler/nextcloud/standin"
)

func TestContractThreads(t *testing.T) {
	contract(t, func(w *world) {
		if strings.HasPrefix(must(w.bot.SignIn(w.Context())).Version, "31.") {
			w.Skip("threads came with Talk 22")
		}
		room := w.group()
		reply := func(as person, to nextcloud.MessageID) nextcloud.Message {
			return w.from(room, must(as.Post(w.Context(), room, nextcloud.Post{Text: "reply", ReplyTo: to})))[0]
		}
		root := w.say(w.ann, room, "root")
		equal(w, "thread of a plain reply", reply(w.binh, root).Thread, 0)

		w.either(func(s *standin.Server) { s.StartThread(room, root) },
			func() { w.ocs(w.ann, "POST", fmt.Sprintf("/apps/spreed/api/v1/chat/%s/threads/%d", room, root), "") })
		post := reply(w.binh, root)
		equal(w, "thread and parent", []nextcloud.MessageID{post.Thread, post.Parent.ID}, []nextcloud.MessageID{root, root})
		equal(w, "thread of a reply to that post", reply(w.bot, post.ID).Thread, root)
	})
}

func TestContractPoll(t *testing.T) {
	contract(t, func(w *world) {
		room := w.group()
		before := w.say(w.ann, room, "vote")
		w.either(func(s *standin.Server) { s.Attach(room, w.ann.Self(), "object", "Friday?") }, func() {
			w.ocs(w.ann, "POST", "/apps/spreed/api/v1/poll/"+string(room), "question=Friday%3F&options[]=yes&options[]=no&resultMode=0&maxVotes=1")
		})
		poll := w.from(room, before)[1]
		equal(w, "poll", []any{poll.Kind, poll.System, poll.Text, poll.Parameters["object"].Name},
			[]any{nextcloud.Comment, nextcloud.SystemEvent(""), "{object}", "Friday?"})
	})
}

// team adds a team of ann and binh to a room, and returns its id. It needs the Teams app.
func (w *world) team(room nextcloud.RoomToken) string {
	if w.fake != nil {
		w.fake.AddUserGroup(room, "team/x1", "Design team", w.ann.Self(), w.binh.Self())
		return "x1"
	}
	var team struct{ ID string }
	check(json.Unmarshal(w.ocs(w.ann, "POST", "/apps/circles/circles", "name=Design+team"), &team))
	w.Cleanup(func() { w.ocs(w.ann, "DELETE", "/apps/circles/circles/"+team.ID, "") })
	w.ocs(w.ann, "POST", "/apps/circles/circles/"+team.ID+"/members", "type=1&userId="+url.QueryEscape(string(w.binh.Self())))
	w.inRoom("POST", room, "/participants", "source=circles&newParticipant="+team.ID)
	return team.ID
}

func TestContractTeams(t *testing.T) {
	contract(t, func(w *world) {
		room := w.group()
		id := w.team(room)
		isTeam := func(p nextcloud.Participant) bool {
			return string(p.User) == "team/"+id && p.DisplayName == "Design team"
		}
		equal(w, "among the users", slices.ContainsFunc(must(w.bot.Participants(w.Context(), room)), isTeam), false)
		equal(w, "among the groups", slices.ContainsFunc(must(w.bot.ParticipantsAndGroups(w.Context(), room)), isTeam), true)

		w.either(func(s *standin.Server) { s.SetOnlyModeratorsMentionAll(room, true) },
			func() { w.inRoom("PUT", room, "/mention-permissions", "mentionPermissions=1") })
		mention := w.say(w.bot, room, `@"team/`+id+`"`)
		equal(w, "parameter", w.from(room, mention)[0].Parameters["mention-team1"], nextcloud.Parameter{Type: "circle", ID: id, Name: "Design team"})
		equal(w, "notified though @all is limited", w.notified(w.binh, room, mention), true)
		other := w.group()
		equal(w, "notified in a room without the team", w.notified(w.binh, other, w.say(w.bot, other, `@"team/`+id+`"`)), false)
	})
}

func TestContractWaitingInTheLobby(t *testing.T) {
	contract(t, func(w *world) {
		token := w.group()
		w.either(func(s *standin.Server) { s.SetLobby(token, true) }, func() { w.inRoom("PUT", token, "/webinar/lobby", "state=1") })
		rooms, _, err := w.ann.Rooms(w.Context(), never)
		check(err)
		room := rooms[slices.IndexFunc(rooms, func(r nextcloud.Room) bool { return r.Token == token })]
		for _, p := range must(w.ann.Participants(w.Context(), token)) {
			equal(w, string(p.User)+" waits", p.WaitsIn(room), p.User != w.ann.Self())
		}
		equal(w, "notified", w.notified(w.binh, token, w.say(w.ann, token, nextcloud.Mention(w.binh.Self()))), false)
	})
}
