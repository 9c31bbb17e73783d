package bot

import (
	"slices"
	"strings"
	"time"

	"tickler/nextcloud"
	"tickler/nextcloud/standin"
)

// useTalk carries out the directions for users, teams, threads, the lobby and attachments.
func (s *stage) useTalk(verb string, args []string) bool {
	if len(args) == 0 {
		return false
	}
	room := s.rooms[args[0]]
	switch verb {
	case "user":
		language := strings.ReplaceAll(strings.Join(args[2:], ""), " ", "_")
		s.server.AddUser(standin.User{ID: nextcloud.UserID(args[0]), Name: args[1], Language: language})
		s.mu.Lock()
		defer s.mu.Unlock()
		s.added = append(s.added, nextcloud.UserID(args[0]))
	case "crowd":
		var users []nextcloud.UserID
		for _, id := range args[3:] {
			users = append(users, nextcloud.UserID(id))
		}
		s.server.AddUserGroup(room, args[1], args[2], users...)
	case "moderator":
		s.server.SetModerator(room, nextcloud.UserID(args[1]), true)
	case "lobby":
		s.server.SetLobby(room, true)
	case "thread":
		messages := s.server.Messages(room)
		root := slices.IndexFunc(messages, func(m standin.Message) bool { return strings.Contains(m.Text, args[1]) })
		if root < 0 {
			s.t.Fatalf("no message has %q, after:\n%s", args[1], s.takeShown())
		}
		s.server.StartThread(room, messages[root].ID)
	case "attach":
		s.server.Attach(room, nextcloud.UserID(args[1]), args[2], args[3])
		time.Sleep(time.Minute)
	default:
		return false
	}
	return true
}
