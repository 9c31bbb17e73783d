package crashtest

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tickler/nextcloud"
)

type wishKind string

const (
	soon      wishKind = "reminders by chat"
	distant   wishKind = "distant reminders"
	cancelled wishKind = "cancelled reminders"
	task      wishKind = "tasks"
	handJob   wishKind = "reminders by hand"
	handNote  wishKind = "comments by hand"
	staleNote wishKind = "comments in a stale save"
)

const distantWords = "remind me in 72 hours to feed "

// wish is one thing that a user has asked for or typed.
type wish struct {
	kind wishKind
	mark mark
	due  time.Time // no earlier than this
	// messages are those that asked for it, and for its cancelling.
	messages []nextcloud.MessageID
}

// user chats and edits at once. Each of the two has wishes of its own.
type user struct {
	t       *testing.T
	client  *nextcloud.Client
	editor  editor
	witness *witness
	lives   *atomic.Int64 // how many of the bot's have ended
	random  *rand.Rand
	bot     nextcloud.UserID
	room    nextcloud.RoomToken
	opening nextcloud.MessageID

	said, typed []wish
}

// meet has a user confirm a time zone, upon which the bot shares their folder.
func meet(t *testing.T, s server, account nextcloud.Account, w *witness, lives *atomic.Int64, random *rand.Rand) *user {
	u := &user{
		t: t, client: signIn(t, account), witness: w, lives: lives, random: random, bot: nextcloud.UserID(s.bot.User),
		editor: editor{account, s.botDir + "/config/", nextcloud.NewTransport()},
	}
	room, err := u.client.OpenOneToOne(t.Context(), u.bot)
	if err != nil {
		t.Fatal(err)
	}
	u.room = room.Token
	u.opening = u.say("my timezone is UTC")
	return u
}

func (u *user) awaitFolder() {
	for began := time.Now(); ; time.Sleep(200 * time.Millisecond) {
		file, err := u.editor.open(u.t.Context(), cronFile)
		if err == nil && file.status == http.StatusOK {
			return
		}
		if time.Since(began) > 2*time.Minute {
			u.t.Fatalf("%s was given no folder: HTTP %d, %v", u.client.Self(), file.status, err)
		}
	}
}

func (u *user) say(text string) nextcloud.MessageID {
	id, err := u.client.Post(u.t.Context(), u.room, nextcloud.Post{Text: text})
	check(u.t, err)
	u.witness.events.Printf("%s says %d: %q", u.client.Self(), id, text)
	return id
}

// act sets so many reminders that fall due, over about a span of time, and does other things between.
func (u *user) act(reminders int, span time.Duration) {
	sittings := min(int(span/(8*time.Second)), reminders/2)
	var editing sync.WaitGroup
	handRandom := rand.New(rand.NewPCG(u.random.Uint64(), 0))
	editing.Go(func() { spread(sittings, span, handRandom, func() { u.sitDown(handRandom) }) })
	spread(reminders-sittings, span, u.random, u.chat)
	editing.Wait()
}

// spread calls do at random moments of a span.
func spread(times int, span time.Duration, random *rand.Rand, do func()) {
	began, offsets := time.Now(), make([]time.Duration, times)
	for i := range offsets {
		offsets[i] = time.Duration(random.Int64N(int64(span)))
	}
	slices.Sort(offsets)
	for _, offset := range offsets {
		time.Sleep(time.Until(began.Add(offset)))
		do()
	}
}

// holdBack lets a bot that is far behind catch up a little. Its answers go ahead
// of its reminders, which would otherwise all be sent when the faults are over.
// Only recent ones count, since those that a restore has cut short never come.
func (u *user) holdBack() {
	const backlog, recent, timeout = 30, 2 * time.Minute, 3 * time.Second
	for began := time.Now(); time.Since(began) < timeout; time.Sleep(100 * time.Millisecond) {
		waiting := 0
		for _, w := range u.said {
			if _, posted := u.witness.saw(w.mark, posting); w.kind == soon && !posted && time.Since(w.due) < recent {
				waiting++
			}
		}
		if waiting < backlog {
			return
		}
	}
}

func (u *user) chat() {
	u.holdBack()
	seconds := 1 + u.random.IntN(8)
	u.ask(soon, time.Duration(seconds)*time.Second, fmt.Sprintf("remind me in %d seconds to feed ", seconds))
	switch u.random.IntN(20) {
	case 0, 1:
		u.ask(distant, 72*time.Hour, distantWords)
	case 2:
		u.ask(task, 0, "add a task: feed ")
	case 3:
		if i := slices.IndexFunc(u.said, func(w wish) bool { return w.kind == distant }); i >= 0 {
			u.said[i].kind = cancelled
			u.said[i].messages = append(u.said[i].messages, u.say("cancel the "+string(u.said[i].mark)+" reminder"))
		}
	}
}

func (u *user) ask(kind wishKind, ahead time.Duration, words string) {
	w := wish{kind: kind, mark: newMark(), due: time.Now().Add(ahead).Truncate(time.Second)}
	w.messages = append(w.messages, u.say(words+string(w.mark)))
	u.said = append(u.said, w)
}

// sitDown types a job and some comments. The saves come within a second, as an
// editor's do, and so share an ETag.
func (u *user) sitDown(random *rand.Rand) {
	job := wish{kind: handJob, mark: newMark(), due: time.Now().Add(time.Duration(8+random.IntN(12)) * time.Second).Truncate(time.Second)}
	u.save(job, job.due.UTC().Format("\n[[jobs]]\ncron = \"4 15 2 1 *\"\nsecond = 5\nyear = 2006\nonce = true\n")+
		fmt.Sprintf("name = \"reminder-hand-%d\"\nprompt = \"Feed %s\"\n", len(u.typed), job.mark))
	for range 1 + random.IntN(3) {
		time.Sleep(time.Duration(random.IntN(200)) * time.Millisecond)
		u.saveNote()
	}
	u.saveStale(random)
}

func (u *user) saveNote() {
	note := wish{kind: handNote, mark: newMark()}
	u.save(note, "# "+string(note.mark)+"\n")
}

// saveStale types a comment into a version that it opened a while ago, and saves it over whatever is there now.
func (u *user) saveStale(random *rand.Rand) {
	lives := u.lives.Load()
	opened, err := u.editor.open(u.t.Context(), cronFile)
	if !check(u.t, err) || opened.status != http.StatusOK {
		return
	}
	time.Sleep(time.Duration(500+random.IntN(3000)) * time.Millisecond)
	if isRolledBack(lives) || isRolledBack(u.lives.Load()) { // a restore loses the record of the chat changes since its backup
		return
	}
	note := wish{kind: staleNote, mark: newMark()}
	saved, err := u.editor.request(u.t.Context(), http.MethodPut, cronFile, typeInto(string(opened.body), "# "+string(note.mark)+"\n"), http.Header{})
	if check(u.t, err) && saved.status/100 == 2 {
		u.typed = append(u.typed, note)
		u.witness.events.Printf("%s saves a stale copy: %s", u.client.Self(), summary(opened.body))
	}
}

func (u *user) save(w wish, lines string) {
	err := u.editor.change(u.t.Context(), cronFile, func(text string) string { return typeInto(text, lines) })
	if check(u.t, err) {
		u.typed = append(u.typed, w)
	}
}

// typeInto adds lines to the end of a file's jobs.
func typeInto(text, lines string) string {
	fence := strings.LastIndex(text, "```")
	return text[:fence] + lines + text[fence:]
}
