package nextcloud_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"tickler/nextcloud"
	"tickler/nextcloud/standin"
)

func TestContractSignIn(t *testing.T) {
	contract(t, func(w *world) {
		shouting := w.bot.account
		shouting.User = strings.ToUpper(shouting.User)
		equal(w, "user id", w.signIn(shouting).Self(), w.bot.Self())
		server := must(w.bot.SignIn(w.Context()))
		equal(w, "versions known", server.Version != "" && server.TalkVersion != "", true)
		equal(w, "clocks agree", w.bot.ClockOffset().Abs() < 5*time.Second, true)
		equal(w, "app password", w.bot.account.HasAppPassword(), true)

		wrong := w.bot.account
		wrong.Password = "not the password"
		refused(w, "wrong password", errOf(must(nextcloud.New(wrong, w.transport)).SignIn(w.Context())), nextcloud.ErrUnauthorized)

		login := must(nextcloud.StartLogin(w.Context(), wrong.URL, w.transport))
		equal(w, "login page", strings.Contains(login.URL, "/login/v2/flow/"), true)
	})
}

func TestContractProfiles(t *testing.T) {
	contract(t, func(w *world) {
		if strings.HasPrefix(must(w.bot.SignIn(w.Context())).Version, "31.") {
			equal(w, "zone without the route", must(w.bot.Zone(w.Context(), w.ann.Self())), "")
		} else {
			equal(w, "zone", must(w.bot.Zone(w.Context(), w.ann.Self())), "Asia/Tokyo")
		}
		equal(w, "no zone", must(w.bot.Zone(w.Context(), w.binh.Self())), "")
		equal(w, "email", must(w.bot.Email(w.Context(), w.ann.Self())), "ann@example.org")
		equal(w, "no email", must(w.bot.Email(w.Context(), w.binh.Self())), "")
	})
}

func TestContractOneToOne(t *testing.T) {
	contract(t, func(w *world) {
		room := must(w.bot.OpenOneToOne(w.Context(), w.binh.Self()))
		equal(w, "type", room.Type, nextcloud.OneToOne)
		equal(w, "name", room.Name, string(w.binh.Self()))
		equal(w, "from the other side", must(w.binh.OpenOneToOne(w.Context(), w.bot.Self())).Token, room.Token)
		id := w.say(w.bot, room.Token, "hello")
		equal(w, "notified without a mention", w.notified(w.binh, room.Token, id), true)
		equal(w, "participants", len(must(w.bot.Participants(w.Context(), room.Token))), 2)
		refused(w, "unknown user", errOf(w.bot.OpenOneToOne(w.Context(), "nobody at all")), nextcloud.ErrNotFound)
		refused(w, "self", errOf(w.bot.OpenOneToOne(w.Context(), w.bot.Self())), nextcloud.ErrForbidden)
	})
}

func TestContractRoomList(t *testing.T) {
	contract(t, func(w *world) {
		token := w.group()
		id := w.say(w.ann, token, "hello")
		room := w.room(token)
		equal(w, "room", room, nextcloud.Room{
			Token: token, Type: nextcloud.Group, Name: "Team", DisplayName: "Team", MayPost: true,
			LastMessage: id, LastRead: room.LastRead, LastActivity: w.from(token, id)[0].Time,
		})

		time.Sleep(2 * time.Second)
		all, asOf, err := w.bot.Rooms(w.Context(), never)
		check(err)
		for _, kind := range []nextcloud.RoomType{nextcloud.Changelog, nextcloud.NoteToSelf} {
			equal(w, fmt.Sprint("has type ", kind), slices.ContainsFunc(all, func(r nextcloud.Room) bool { return r.Type == kind }), true)
		}
		notes := all[slices.IndexFunc(all, func(r nextcloud.Room) bool { return r.Type == nextcloud.NoteToSelf })]
		equal(w, "whoever makes a room has read its first message", notes.LastRead, notes.LastMessage)
		listed := func() bool {
			rooms, _, err := w.bot.Rooms(w.Context(), asOf)
			check(err)
			return slices.ContainsFunc(rooms, func(r nextcloud.Room) bool { return r.Token == token })
		}
		w.edit(token, id, "hello again")
		check(w.binh.React(w.Context(), token, id, "👍"))
		check(w.ann.DeleteMessage(w.Context(), token, id))
		equal(w, "listed after an edit, a reaction and a deletion", listed(), false)
		w.say(w.ann, token, "news")
		equal(w, "listed after a message", listed(), true)
	})
}

func TestContractParticipants(t *testing.T) {
	contract(t, func(w *world) {
		room, moderators := w.group(), map[nextcloud.UserID]bool{}
		for _, p := range must(w.bot.Participants(w.Context(), room)) {
			moderators[p.User] = p.Moderator
			equal(w, "named and may post", p.DisplayName != "" && p.MayPost, true)
		}
		equal(w, "moderators", moderators, map[nextcloud.UserID]bool{w.ann.Self(): true, w.bot.Self(): false, w.binh.Self(): false})
		equal(w, "told of being added", slices.ContainsFunc(w.from(room, 1), func(m nextcloud.Message) bool {
			return m.System == nextcloud.UserAdded && m.Parameters["user"].ID == string(w.bot.Self()) && m.Actor.ID == w.ann.Self()
		}), true)
	})
}

func TestContractPaging(t *testing.T) {
	contract(t, func(w *world) {
		room := w.group()
		var sent []nextcloud.MessageID
		for i := range 105 {
			sent = append(sent, w.say(w.ann, room, fmt.Sprint(i)))
		}
		comments := func(msgs []nextcloud.Message) (ids []nextcloud.MessageID) {
			for _, m := range msgs {
				if m.Kind == nextcloud.Comment {
					ids = append(ids, m.ID)
				}
			}
			return ids
		}
		unread := w.room(room).LastRead

		var forwards, backwards []nextcloud.MessageID
		for after := nextcloud.MessageID(0); ; {
			msgs, cursor, err := w.bot.MessagesAfter(w.Context(), room, after)
			check(err)
			if cursor == after {
				break
			}
			forwards, after = append(forwards, comments(msgs)...), cursor
		}
		for before := nextcloud.MessageID(0); ; {
			msgs, cursor, err := w.bot.MessagesBefore(w.Context(), room, before)
			check(err)
			if backwards, before = append(backwards, comments(msgs)...), cursor; cursor == 0 {
				break
			}
		}
		slices.Reverse(backwards)
		equal(w, "forwards", forwards, sent)
		equal(w, "backwards", backwards, sent)

		equal(w, "marker after reading", w.room(room).LastRead, unread)
		own := w.say(w.bot, room, "mine")
		equal(w, "marker after posting", w.room(room).LastRead, own)
		check(w.bot.MarkRead(w.Context(), room, sent[3]))
		equal(w, "marker set back", w.room(room).LastRead, sent[3])
	})
}

func TestContractPosting(t *testing.T) {
	contract(t, func(w *world) {
		room := w.group()
		post := func(p nextcloud.Post) nextcloud.MessageID { return must(w.bot.Post(w.Context(), room, p)) }
		question := w.say(w.ann, room, "when?")
		answer := nextcloud.Post{Text: " a+b & 50% nhắc \n", Reference: strings.Repeat("r", 70), ReplyTo: question}
		first := post(answer)
		equal(w, "a reply notifies", w.notified(w.ann, room, first), true)
		post(answer)
		msgs := w.from(room, first)
		equal(w, "stored twice", len(msgs), 2)
		got := msgs[0]
		equal(w, "message", got, nextcloud.Message{
			ID: first, Room: room, Time: got.Time, Actor: nextcloud.Actor{Type: nextcloud.Users, ID: w.bot.Self(), Name: got.Actor.Name},
			Text: "a+b & 50% nhắc", Kind: nextcloud.Comment, Reference: strings.Repeat("r", 64), Parent: &w.from(room, question)[0],
		})
		var decoded nextcloud.Message
		check(json.Unmarshal(must(json.Marshal(got)), &decoded))
		equal(w, "after JSON", decoded, got)

		check(w.bot.DeleteMessage(w.Context(), room, first))
		equal(w, "kind", w.from(room, first)[0].Kind, nextcloud.Deleted)
		refused(w, "deleting twice", w.bot.DeleteMessage(w.Context(), room, first), nextcloud.ErrRejected)
		refused(w, "deleting another's", w.bot.DeleteMessage(w.Context(), room, question), nextcloud.ErrForbidden)
		equal(w, "parent of a reply to a deleted message", w.from(room, post(nextcloud.Post{Text: "x", ReplyTo: first}))[0].Parent, nil)

		refused(w, "blank", errOf(w.bot.Post(w.Context(), room, nextcloud.Post{Text: " "})), nextcloud.ErrRejected)
		post(nextcloud.Post{Text: strings.Repeat("é", 32000)})
		refused(w, "too long", errOf(w.bot.Post(w.Context(), room, nextcloud.Post{Text: strings.Repeat("a", 32001)})), nextcloud.ErrRejected)
	})
}

func TestContractEditsAndReactions(t *testing.T) {
	contract(t, func(w *world) {
		room := w.group()
		own, others := w.say(w.ann, room, "one"), w.say(w.binh, room, "two")
		w.edit(room, own, "1")
		w.edit(room, others, "2")
		check(w.bot.React(w.Context(), room, own, "✅"))
		check(w.bot.React(w.Context(), room, own, "✅"))

		msgs := w.from(room, own)
		if len(msgs) != 5 {
			w.Fatalf("got %d messages, want two, two edits and a reaction", len(msgs))
		}
		equal(w, "edited by another", []bool{msgs[0].EditedByOther, msgs[1].EditedByOther}, []bool{false, true})
		equal(w, "author", msgs[1].Actor.ID, w.binh.Self())
		equal(w, "edit", []any{msgs[3].System, msgs[3].Parent.Text}, []any{nextcloud.MessageEdited, "2"})
		equal(w, "reaction", []any{msgs[4].Kind, msgs[4].System, msgs[4].Text, msgs[4].Parent.ID},
			[]any{nextcloud.System, nextcloud.Reaction, "✅", own})
	})
}

func TestContractAReactionHidesFromTheRoomsEnd(t *testing.T) {
	contract(t, func(w *world) {
		room := w.group()
		id := w.say(w.ann, room, "one")
		events := func(msgs []nextcloud.Message, _ nextcloud.MessageID, err error) (all []nextcloud.SystemEvent) {
			check(err)
			for _, m := range msgs {
				all = append(all, m.System)
			}
			return all
		}
		equal(w, "at the end", events(w.ann.MessagesAfter(w.Context(), room, id)), nil)
		equal(w, "newest, at the end", events(w.bot.NewestAfter(w.Context(), room, id)), nil)
		check(w.binh.React(w.Context(), room, id, "✅"))
		if hidden := events(w.bot.MessagesAfter(w.Context(), room, id)); w.fake != nil { // a real server may have no cache
			equal(w, "after a reaction", hidden, nil)
		}
		equal(w, "newest, after a reaction", events(w.bot.NewestAfter(w.Context(), room, id)), []nextcloud.SystemEvent{nextcloud.Reaction})
		w.edit(room, id, "1")
		both := []nextcloud.SystemEvent{nextcloud.Reaction, nextcloud.MessageEdited}
		equal(w, "after an edit", events(w.bot.MessagesAfter(w.Context(), room, id)), both)
		equal(w, "newest, after an edit", events(w.bot.NewestAfter(w.Context(), room, id)), both)
	})
}

func TestContractMentions(t *testing.T) {
	contract(t, func(w *world) {
		room, ann := w.group(), string(w.ann.Self())
		for text, want := range map[string]bool{
			"hi @ID": true, `hi @"ID".`: true, "@ID, hi": true, "`hi @ID there`": true, "x.@all": true, "x-@ID": true,
			"hi @ID.": false, `(@"ID")`: false, `**@"ID"**`: false, `\@ID`: false, "x@ID": false, "@ID {word}": false, "@" + strings.ToUpper(ann): false,
		} {
			text = strings.ReplaceAll(text, "ID", ann)
			equal(w, text+" notifies", w.notified(w.ann, room, w.say(w.bot, room, text)), want)
			equal(w, text+" escaped", w.from(room, w.say(w.bot, room, nextcloud.Escape(text)))[0].Parameters, nil)
		}

		id := w.say(w.bot, room, nextcloud.Mention(w.binh.Self())+" "+nextcloud.Escape("{mention-user1} {a.b}"))
		equal(w, "notified", w.notified(w.binh, room, id), true)
		expanded := w.from(room, id)[0].Expand(func(p nextcloud.Parameter) string { return p.Type + ":" + p.ID })
		equal(w, "expanded", expanded, "user:"+string(w.binh.Self())+" {\u2060mention-user1} {\u2060a.b}")

		silent := must(w.bot.Post(w.Context(), room, nextcloud.Post{Text: nextcloud.Mention(w.ann.Self()), Silent: true}))
		equal(w, "silent notifies", w.notified(w.ann, room, silent), false)

		w.either(func(s *standin.Server) { s.SetOnlyModeratorsMentionAll(room, true) },
			func() { w.inRoom("PUT", room, "/mention-permissions", "mentionPermissions=1") })
		equal(w, "limited", w.room(room).OnlyModeratorsMentionAll, true)
		equal(w, "limited @all notifies", w.notified(w.binh, room, w.say(w.bot, room, "@all")), false)
	})
}

func TestContractClosedRooms(t *testing.T) {
	contract(t, func(w *world) {
		post := func(room nextcloud.RoomToken) error {
			return errOf(w.bot.Post(w.Context(), room, nextcloud.Post{Text: "x"}))
		}
		read := func(room nextcloud.RoomToken) error { return errOfPair(w.bot.MessagesAfter(w.Context(), room, 0)) }

		room := w.group()
		w.either(func(s *standin.Server) { s.SetReadOnly(room, true) }, func() { w.inRoom("PUT", room, "/read-only", "state=1") })
		equal(w, "read-only", w.room(room).ReadOnly, true)
		refused(w, "post when read-only", post(room), nextcloud.ErrForbidden)
		is(w, "read when read-only", read(room), nil)

		room = w.group()
		w.either(func(s *standin.Server) { s.SetLobby(room, true) }, func() { w.inRoom("PUT", room, "/webinar/lobby", "state=1") })
		equal(w, "lobby", w.room(room).Lobby, true)
		refused(w, "post in the lobby", post(room), nextcloud.ErrLobby)
		refused(w, "read in the lobby", read(room), nextcloud.ErrLobby)

		room = w.group()
		w.either(func(s *standin.Server) { s.SetMayPost(room, w.bot.Self(), false) },
			func() { w.inRoom("PUT", room, "/permissions/default", "permissions=3") })
		equal(w, "may post", w.room(room).MayPost, false)
		refused(w, "post without permission", post(room), nextcloud.ErrForbidden)

		w.either(func(s *standin.Server) { s.RemoveMember(room, w.bot.Self()) },
			func() { w.ocs(w.bot, "DELETE", "/apps/spreed/api/v4/room/"+string(room)+"/participants/self", "") })
		equal(w, "listed after removal", w.room(room), nextcloud.Room{})
		refused(w, "post after removal", post(room), nextcloud.ErrNotFound)
		refused(w, "read after removal", read(room), nextcloud.ErrNotFound)
		refused(w, "participants after removal", errOf(w.bot.Participants(w.Context(), room)), nextcloud.ErrNotFound)
	})
}
