package crashtest

import (
	"bytes"
	"fmt"
	"math"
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

// user chats and edits their files at once.
type user struct {
	t       *testing.T
	server  server
	client  *nextcloud.Client
	editor  editor
	witness *witness
	kills   *atomic.Int64 // how often the bot has been killed
	room    nextcloud.RoomToken
	opening nextcloud.MessageID
	// colleague gets the user's reminders for others, and their escalations.
	colleague   nextcloud.UserID
	hasCalendar bool
	warningLead time.Duration

	mu     sync.Mutex
	wishes []wish
}

// meet has the server's nth user confirm a time zone, upon which the bot shares their folder.
func meet(t *testing.T, s server, n int, w *witness, kills *atomic.Int64) *user {
	u := &user{
		t: t, server: s, client: signIn(t, s.users[n]), witness: w, kills: kills,
		editor:    editor{s.users[n], s.botDir + "/config/", nextcloud.NewTransport()},
		colleague: nextcloud.UserID(s.users[(n+1)%len(s.users)].User), hasCalendar: n%2 == 0 && n < 2*maxCalendars,
	}
	room, err := u.client.OpenOneToOne(t.Context(), s.botID())
	if err != nil {
		t.Fatal(err)
	}
	u.room = room.Token
	if u.opening = u.say(confirmZone); u.hasCalendar {
		u.say(showInCalendar)
	}
	return u
}

const confirmZone = "my timezone is UTC"

// awaitFile waits until the user can open their CRON.md, and it has their settings.
func (u *user) awaitFile() {
	for began := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		file, err := u.editor.open(u.t.Context(), cronFile)
		if err == nil && file.status == http.StatusOK && bytes.Contains(file.body, []byte(calendarSetting)) == u.hasCalendar {
			return
		}
		if time.Since(began) > 5*time.Minute {
			u.t.Fatalf("%s has no CRON.md with their settings: HTTP %d, %v", u.client.Self(), file.status, err)
		}
	}
}

// cronPath is that of the user's CRON.md in the bot's requests.
func (u *user) cronPath() string {
	return fmt.Sprintf("/remote.php/dav/files/%s/Users/%s/%s/config/%s", u.server.botID(), u.client.Self(), u.server.botDir, cronFile)
}

func (u *user) say(text string) nextcloud.MessageID {
	id, err := u.client.Post(u.t.Context(), u.room, nextcloud.Post{Text: text})
	check(u.t, err)
	u.witness.events.Printf("%s says %d: %q", u.client.Self(), id, text)
	return id
}

func (u *user) record(w ...wish) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.wishes = append(u.wishes, w...)
}

func (u *user) wishesSoFar() []wish {
	u.mu.Lock()
	defer u.mu.Unlock()
	return slices.Clone(u.wishes)
}

// act sets so many reminders that fall due, over about a span of time, and does other things between.
func (u *user) act(reminders int, span time.Duration, random *rand.Rand) {
	var others sync.WaitGroup
	defer others.Wait()
	// A long run keeps the bot over a minute behind, and a warning that is still unsent gives way to its reminder.
	u.warningLead = min(span, max(span/4, time.Minute)).Truncate(time.Second)

	sittings, handRandom := min(max(int(span/(8*time.Second)), 2), reminders/2), rand.New(rand.NewPCG(random.Uint64(), 0))
	byHand := deck[kind]{cards: []kind{handJob, handEscalated}}
	others.Go(func() {
		spread(sittings, span*3/4, handRandom, func() { u.sitDown(byHand.deal(handRandom), handRandom) })
	})

	byChat := deck[kind]{cards: []kind{plain, plain, plain, plain, warned, forOthers, edited}}
	if span > chatWait { // or the wait would be most of the run
		byChat.cards = append(byChat.cards, escalated)
	}
	asides := deck[func()]{cards: append(slices.Repeat([]func(){func() {}}, 16), u.askForDistant, u.askForDistant, u.cancel, func() { u.ask(task, 0) })}
	spread(reminders-sittings, span, random, func() {
		u.holdBack()
		switch k, seconds := byChat.deal(random), 1+random.IntN(8); k {
		case edited:
			others.Go(func() { u.askAndEdit(time.Duration(seconds) * time.Second / 3) })
		case warned:
			u.ask(k, seconds+int(u.warningLead.Seconds()))
		default:
			u.ask(k, seconds)
		}
		asides.deal(random)()
	})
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

// holdBack lets a bot that is behind catch up. Otherwise, on a slow machine, a restore would
// cut most requests short, and the reminders would all be sent when the faults are over.
func (u *user) holdBack() {
	for u.isWaiting() {
		time.Sleep(100 * time.Millisecond)
	}
}

// isWaiting reports whether the bot owes the user many answers or reminders. Only recent ones count, since some may never come.
func (u *user) isWaiting() bool {
	var unanswered, overdue int
	for _, w := range u.wishesSoFar() {
		if !w.kind.fallsDue() || w.kind.isByHand() {
			continue
		}
		_, confirmed := u.witness.saw(w.mark, confirming)
		_, posted := u.witness.saw(w.mark, posting)
		switch late := time.Since(w.posts[0].due); {
		case !confirmed && time.Since(w.made) < time.Minute && w.made.UnixMilli() > u.witness.resumedAt.Load():
			unanswered++
		case confirmed && !posted && late > 0 && late < 2*time.Minute:
			overdue++
		}
	}
	return unanswered >= 4 || overdue >= 20
}

func (u *user) ask(k kind, seconds int) {
	w := u.newWish(k, time.Now().Add(time.Duration(seconds)*time.Second))
	w.messages = append(w.messages, u.say(u.wordsFor(w, seconds)))
	u.record(w)
}

func (u *user) askForDistant() { u.ask(distant, 0) }

// cancel cancels the oldest distant reminder, if there is one.
func (u *user) cancel() {
	wishes := u.wishesSoFar()
	if i := slices.IndexFunc(wishes, func(w wish) bool { return w.kind == distant }); i >= 0 {
		id := u.say("cancel the " + string(wishes[i].mark) + " reminder")
		u.mu.Lock()
		defer u.mu.Unlock()
		u.wishes[i].kind = cancelled
		u.wishes[i].messages = append(u.wishes[i].messages, id)
	}
}

// askAndEdit asks for a distant reminder, and after a pause edits that message into another one that is due soon.
func (u *user) askAndEdit(pause time.Duration) {
	const margin = 10 // seconds: an edit to a time that has passed is refused
	first, sent := u.newWish(distant, time.Time{}), time.Now()
	id := u.say(u.wordsFor(first, 0))
	time.Sleep(pause)

	seconds := int(math.Ceil(time.Since(sent).Seconds())) + margin // they count from the first sending
	second := u.newWish(edited, sent.Add(time.Duration(seconds)*time.Second))
	text := u.wordsFor(second, seconds)
	check(u.t, u.server.editMessage(u.editor.account, u.room, id, text))
	u.witness.events.Printf("%s edits %d: %q", u.client.Self(), id, text)

	first.kind, first.replacement = replaced, second.mark
	first.messages, second.messages = []nextcloud.MessageID{id}, []nextcloud.MessageID{id}
	u.record(first, second)
}

// sitDown types a job and some comments. The saves come within a second, as an
// editor's do, and so share an ETag.
func (u *user) sitDown(k kind, random *rand.Rand) {
	u.save(u.newWish(k, time.Now().Add(time.Duration(8+random.IntN(12))*time.Second)))
	for range 1 + random.IntN(3) {
		time.Sleep(time.Duration(random.IntN(200)) * time.Millisecond)
		u.saveNote()
	}
	u.saveStale(time.Duration(500+random.IntN(3000)) * time.Millisecond)
}

func (u *user) saveNote() { u.save(u.newWish(handNote, time.Time{})) }

func (u *user) save(w wish) {
	err := u.editor.change(u.t.Context(), cronFile, func(text string) string { return typeInto(text, u.linesFor(w)) })
	if check(u.t, err) {
		u.record(w)
		u.witness.events.Printf("%s types %s: %s", u.client.Self(), w.mark, w.kind)
	}
}

// saveStale types a comment into a version that it opened a while ago, and saves it over whatever is there now.
func (u *user) saveStale(openFor time.Duration) {
	killsAtOpening := u.kills.Load()
	opened, err := u.editor.open(u.t.Context(), cronFile)
	if !check(u.t, err) || opened.status != http.StatusOK {
		return
	}
	time.Sleep(openFor)
	for kills := killsAtOpening; kills <= u.kills.Load(); kills++ {
		if isRolledBack(kills) { // a restore loses the record of the chat changes since its backup
			return
		}
	}
	note := u.newWish(staleNote, time.Time{})
	saved, err := u.editor.request(u.t.Context(), http.MethodPut, cronFile, typeInto(string(opened.body), u.linesFor(note)), http.Header{})
	if check(u.t, err) && saved.status/100 == 2 {
		u.record(note)
		u.witness.savedOver(u.cronPath(), opened.body)
		u.witness.events.Printf("%s saves an old copy with %s: %s", u.client.Self(), note.mark, summary(opened.body))
	}
}

// typeInto adds lines to the end of a file's jobs.
func typeInto(text, lines string) string {
	fence := strings.LastIndex(text, "```")
	return text[:fence] + lines + text[fence:]
}
