package bot

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"tickler/bot/internal/mailsink"
	"tickler/nextcloud"
	"tickler/nextcloud/standin"
)

var update = flag.Bool("update", false, "write what the bot says into the transcripts")

// TestTranscripts plays testdata/chats/*.txtar against the whole bot, on a fake
// clock. testdata/chats/README.md describes the notation.
func TestTranscripts(t *testing.T) {
	paths, _ := filepath.Glob("testdata/chats/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no transcripts")
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			var got string
			synctest.Test(t, func(t *testing.T) { got = play(t, archive) })
			if *update {
				archive.Comment = []byte(got)
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if diff := cmp.Diff(strings.Split(string(archive.Comment), "\n"), strings.Split(got, "\n")); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

// play carries out a transcript's own lines, and returns them with what followed each.
func play(t *testing.T, archive *txtar.Archive) string {
	s := newStage(t)
	defer s.close()
	s.files = archive.Files
	s.server.OnMessage(s.showPost)
	s.onEmail = s.showEmail

	var out strings.Builder
	for line := range strings.Lines(string(archive.Comment)) {
		if strings.HasPrefix(line, " ") {
			continue
		}
		out.WriteString(line)
		switch line = strings.TrimSpace(line); {
		case line == "", strings.HasPrefix(line, "#"):
		case strings.HasPrefix(line, "!"):
			s.direct(strings.Fields(line[1:]))
		default:
			s.speak(line)
		}
		synctest.Wait()
		out.WriteString(s.takeShown())
	}
	return out.String()
}

var speech = regexp.MustCompile(`^(.+?)(?: in (\w+))?( replies| reacts| edits| deletes)?(?: to "(.+?)")?> (.*)$`)

// speak has someone write, and lets a minute pass.
func (s *stage) speak(line string) {
	parts := speech.FindStringSubmatch(line)
	if parts == nil {
		s.t.Fatalf("not a line of a transcript: %s", line)
	}
	user, verb, text := nextcloud.UserID(parts[1]), parts[3], strings.ReplaceAll(parts[5], "⏎", "\n")
	room := s.rooms[parts[2]]
	if parts[2] == "" {
		room = s.private(user)
	}
	s.begin()

	var target nextcloud.MessageID
	for _, m := range s.server.Messages(room) {
		if (verb == " edits" || verb == " deletes") && m.Actor.ID == botID {
			continue
		}
		if parts[4] != "" && strings.Contains(m.Text, parts[4]) || parts[4] == "" && m.Actor.ID == botID && !m.Silent {
			target = m.ID
		}
	}
	actor := nextcloud.Actor{Type: nextcloud.Users, ID: user}
	if kind, name, ok := strings.Cut(parts[1], ":"); ok {
		actor = nextcloud.Actor{Type: nextcloud.ActorType(kind), ID: nextcloud.UserID(name), Name: name}
	}
	switch verb {
	case " reacts":
		s.server.React(room, target, user, text)
	case " edits":
		s.server.Edit(room, target, user, text)
	case " deletes":
		s.server.DeleteMessage(room, target, user)
	case " replies":
		s.server.Post(room, actor, nextcloud.Post{Text: text, ReplyTo: target})
	default:
		s.server.Post(room, actor, nextcloud.Post{Text: text})
	}
	time.Sleep(time.Minute)
}

const deletion = "(deletes a post)"

func (s *stage) showPost(m standin.Message) {
	if m.Actor.ID != botID || m.System != "" && m.System != nextcloud.Reaction && m.System != nextcloud.MessageDeleted {
		return
	}
	if m.System == nextcloud.Reaction && s.showButton(m) {
		return
	}
	if s.isFirstGreeting(m) {
		return
	}
	var marks []string
	switch {
	case m.System == nextcloud.MessageDeleted:
		m.Text = deletion
	case m.System == nextcloud.Reaction:
		marks = append(marks, "reaction")
	case m.ReplyTo != 0:
		marks = append(marks, "reply")
	}
	if m.Silent {
		marks = append(marks, "silent")
	}
	where, isGroup := s.nameOf(m.Room)
	if isGroup && len(m.Notified) > 0 {
		marks = append(marks, "notifies "+strings.Trim(fmt.Sprintf("%q", m.Notified), "[]"))
	}
	if len(marks) > 0 {
		where += " (" + strings.Join(marks, ", ") + ")"
	}
	s.showAs(m.ID, where, m.Text)
}

// showButton puts the bot's reaction to its own post at the end of that, if it is yet to be shown.
func (s *stage) showButton(m standin.Message) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.shown, func(e event) bool { return e.post == m.ReplyTo })
	if i >= 0 {
		s.shown[i].text += " [" + m.Text + "]"
	}
	return i >= 0
}

// isFirstGreeting reports whether a post greets a group that had the bot from its start. Transcripts leave that out.
func (s *stage) isFirstGreeting(m standin.Message) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	hidden := m.Silent && s.awaitsGreeting[m.Room]
	if hidden {
		delete(s.awaitsGreeting, m.Room)
	}
	return hidden
}

func (s *stage) showEmail(m mailsink.Message) {
	s.show("email to "+m.To, "Subject: "+m.Subject+"\n"+strings.TrimSpace(strings.ReplaceAll(m.Body, "\r\n", "\n")))
}

var (
	serialInLink = regexp.MustCompile(`(#message_|/f/)\d+`)
	invisible    = strings.NewReplacer("\u2060", "␣", "\u200A", "␣")
	isReminder   = regexp.MustCompile(`^@.* (Reminder|Nhắc nhở): `)
)

// event is something that a transcript shows.
type event struct {
	minute      time.Time
	where, text string
	post        nextcloud.MessageID
}

// order settles what may happen in either order: within a minute and a place,
// answers come first as they were sent, then reminders, then the rest.
func (e event) order() string {
	place, _, _ := strings.Cut(e.where, " (")
	switch {
	case isReminder.MatchString(e.text):
		return place + " 1" + e.text
	case strings.Contains(e.where, "silent"), strings.HasPrefix(e.text, "@"), e.text == deletion:
		return place + " 2" + e.text
	}
	return place + " 0"
}

func (s *stage) show(where, text string) { s.showAs(0, where, text) }

func (s *stage) showAs(post nextcloud.MessageID, where, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shown = append(s.shown, event{time.Now().Truncate(time.Minute), where, text, post})
}

// takeShown returns the new lines of the transcript. What differs from run to run is given a name.
func (s *stage) takeShown() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	slices.SortStableFunc(s.shown, func(a, b event) int {
		if byTime := a.minute.Compare(b.minute); byTime != 0 {
			return byTime
		}
		return strings.Compare(a.order(), b.order())
	})
	var out strings.Builder
	for _, e := range s.shown {
		text := serialInLink.ReplaceAllString(invisible.Replace(e.text), "${1}N")
		for name, token := range s.rooms {
			text = strings.ReplaceAll(text, string(token), strings.ReplaceAll(name, " ", "_"))
		}
		head := fmt.Sprintf("  %s %s: ", e.minute.In(s.zone).Format("15:04"), e.where)
		for line := range strings.Lines(text) {
			out.WriteString(strings.TrimRight(head+line, " \n") + "\n")
			head = "      | "
		}
	}
	s.shown = nil
	return out.String()
}
