package bot

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/tools/txtar"

	"tickler/config"
	"tickler/nextcloud"
	"tickler/scheduler/rule"
)

// direct carries out a line of a transcript that starts with "!". In its words, "_" stands for a space.
func (s *stage) direct(words []string) {
	for i := range words {
		if !strings.Contains(words[i], "/") {
			words[i] = strings.ReplaceAll(words[i], "_", " ")
		}
	}
	verb, args := words[0], words[1:]
	if !s.setScene(verb, args) && !s.passTime(verb, args) && !s.useRelease(verb, args) && !s.changeRoom(verb, args) && !s.useTalk(verb, args) &&
		!s.useCalendar(verb, args) && !s.touchFile(verb, args) {
		s.t.Fatalf("unknown direction: %s", verb)
	}
}

func (s *stage) setScene(verb string, args []string) bool {
	switch verb {
	case "begin":
		s.opening = s.moment(args)
	case "users":
		s.config.Users = args
	case "botdir":
		s.config.BotDir = args[0]
	case "no-smtp":
		s.config.SMTP = config.SMTP{}
	case "assistant":
		s.config.AssistantUsers, s.config.Assistant.Command = args[:1], args[1:]
	case "fault":
		s.begin()
		s.faults.set(fault{args[0], args[1], args[2]})
	case "heal":
		s.faults.set()
	case "smtp":
		var codes []int
		for _, arg := range args {
			code, err := strconv.Atoi(arg)
			s.must(err)
			codes = append(codes, code)
		}
		s.mail.Refuse(codes...)
	case "disable", "enable":
		s.server.SetEnabled(nextcloud.UserID(args[0]), verb == "enable")
	case "address-book":
		s.server.SetAddressBook(args[0] == "on")
	case "new-user":
		s.addNewHolder(nextcloud.UserID(args[0]))
	case "delete-user":
		s.server.DeleteUser(nextcloud.UserID(args[0]))
	default:
		return false
	}
	return true
}

func (s *stage) passTime(verb string, args []string) bool {
	switch verb {
	case "wait":
		s.begin()
		d, err := time.ParseDuration(args[0])
		s.must(err)
		time.Sleep(d)
	case "until":
		s.begin()
		time.Sleep(time.Until(s.moment(args)) + time.Minute)
	case "jump": // spares the polls of a long quiet time
		s.begin()
		s.stop()
		time.Sleep(time.Until(s.moment(args)) - time.Minute)
		s.start()
		time.Sleep(2 * time.Minute)
	case "stop":
		s.begin()
		s.stop()
	case "start":
		time.Sleep(time.Until(s.moment(args)))
		s.start()
		time.Sleep(time.Minute)
	case "start-faulty": // the faults end soon after
		time.Sleep(time.Until(s.moment(args)))
		s.start()
		time.Sleep(10 * time.Second)
		s.faults.set()
		time.Sleep(50 * time.Second)
	case "delete-database":
		s.must(os.RemoveAll(s.config.DataDir))
	default:
		return false
	}
	return true
}

// moment reads "15:04", on the present day, or "2006-01-02 15:04".
func (s *stage) moment(args []string) time.Time {
	if len(args) == 1 {
		args = []string{rule.DateOf(time.Now().In(s.zone)).String(), args[0]}
	}
	t, err := time.ParseInLocation("2006-01-02 15:04", strings.Join(args, " "), s.zone)
	s.must(err)
	if t.Before(time.Now()) {
		s.t.Fatalf("%s has passed: it is %s", t, time.Now().In(s.zone))
	}
	return t
}

func (s *stage) changeRoom(verb string, args []string) bool {
	if len(args) == 0 {
		return false
	}
	room := s.rooms[args[0]]
	var users []nextcloud.UserID
	for _, arg := range args[1:] {
		users = append(users, nextcloud.UserID(arg))
	}
	switch verb {
	case "group":
		s.begin()
		room = s.server.Group(args[0], users[0], users[1:]...)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.rooms[args[0]], s.awaitsGreeting[room] = room, slices.Contains(users, botID)
	case "join":
		s.server.AddMember(room, users[0])
	case "leave":
		s.server.RemoveMember(room, users[0])
	case "mute":
		s.server.SetMayPost(room, users[0], false)
	case "restrict-all":
		s.server.SetOnlyModeratorsMentionAll(room, true)
	default:
		return false
	}
	return true
}

var revisionLine = regexp.MustCompile(`# tickler revision .*\n?`)

func (s *stage) archived(name string) string {
	return string(s.files[slices.IndexFunc(s.files, func(f txtar.File) bool { return f.Name == name })].Data)
}

// overwrite saves a file as it was opened, with files of the archive typed at the end of it or of its block.
func (s *stage) overwrite(user nextcloud.UserID, name string, typed []string) {
	text, fence := strings.CutSuffix(s.archived("open "+name), "```\n")
	for _, part := range typed {
		text += s.archived(part)
	}
	if fence {
		text += "```\n"
	}
	s.must(s.server.WriteFile(botID, s.path(user, name), []byte(text)))
	time.Sleep(time.Minute)
}

func (s *stage) touchFile(verb string, args []string) bool {
	user := nextcloud.UserID(args[0])
	cron := s.path(user, "CRON.md")
	switch verb {
	case "known": // has confirmed a zone, and been shown the folder
		s.opening = s.opening.Add(-time.Minute)
		words := "> my timezone is "
		if len(args) > 1 {
			words = map[string]string{
				"de": "> meine Zeitzone ist ", "es": "> mi zona horaria es ", "fr": "> mon fuseau horaire est ", "vi": "> múi giờ của tôi là ",
			}[args[1]]
		}
		s.speak(string(user) + words + s.zone.String())
		s.opening = s.opening.Add(time.Minute)
		s.takeShown()
	case "save":
		s.begin()
		content := s.archived(args[1])
		for name, token := range s.rooms {
			content = strings.ReplaceAll(content, "$"+strings.TrimPrefix(name, "to "), string(token))
		}
		if strings.HasPrefix(args[1], "TODO") {
			cron = s.path(user, "TODO.md")
		}
		s.must(s.server.WriteFile(botID, cron, []byte(content)))
		time.Sleep(time.Minute)
	case "open":
		content, _ := s.server.ReadFile(botID, s.path(user, args[1]))
		s.files = append([]txtar.File{{Name: "open " + args[1], Data: content}}, s.files...)
	case "overwrite":
		s.overwrite(user, args[1], args[2:])
	case "jobs":
		content, _ := s.server.ReadFile(botID, cron)
		_, block, _ := strings.Cut(string(content), "```toml\n")
		block, _, _ = strings.Cut(block, "\n```")
		s.show("CRON.md", "\n"+strings.Trim(revisionLine.ReplaceAllString(block, ""), "\n"))
	case "file":
		content, _ := s.server.ReadFile(user, s.config.BotDir+"/config/"+args[1])
		s.show(args[1], "\n"+string(content))
	case "status":
		var out strings.Builder
		s.must(Status(s.t.Context(), s.config, strings.TrimPrefix(string(user), "*"), &out))
		s.show("status", "\n"+out.String())
	case "lock", "unlock":
		s.server.LockFile(botID, s.path(user, args[1]), verb == "lock")
	default:
		return false
	}
	return true
}
