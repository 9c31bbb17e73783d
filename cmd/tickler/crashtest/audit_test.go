package crashtest

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"tickler/nextcloud"
)

// failure is something that must not happen, named as the report counts it.
type failure string

const (
	early           failure = "posts that came early"
	unwanted        failure = "posts that nobody asked for"
	answeredTwice   failure = "answers doubled"
	unanswered      failure = "messages never answered"
	savedTwice      failure = "entries doubled in a file"
	unsaved         failure = "confirmed but not saved"
	overwritten     failure = "hand edits lost"
	leftInFile      failure = "finished entries left in a file"
	notInCalendar   failure = "calendar entries lost"
	twiceInCalendar failure = "calendar entries doubled"
	leftInCalendar  failure = "finished entries left in a calendar"
)

// postNames are the steps that a wish can be due for.
var postNames = map[step]string{posting: "reminders", warning: "warnings", escalating: "escalations"}

func lost(s step) failure    { return failure(postNames[s] + " lost") }
func doubled(s step) failure { return failure(postNames[s] + " doubled") }

type findings struct {
	// asked counts the wishes, came the posts, and excused what the guarantees allow to be missing.
	asked, came, excused tally
	failures             tally
	details              []string
}

func newFindings() *findings {
	f := &findings{asked: tally{}, came: tally{}, excused: tally{}, failures: tally{}}
	for _, name := range []failure{early, unwanted, answeredTwice, unanswered, savedTwice, unsaved, overwritten, leftInFile, notInCalendar, twiceInCalendar, leftInCalendar} {
		f.failures[string(name)] = 0
	}
	for s := range postNames {
		f.failures[string(lost(s))], f.failures[string(doubled(s))] = 0, 0
	}
	return f
}

func (f *findings) add(what failure, format string, args ...any) {
	f.failures[string(what)]++
	f.details = append(f.details, string(what)+": "+fmt.Sprintf(format, args...))
}

// seenPost is one of the bot's, in someone's chat.
type seenPost struct {
	to   nextcloud.UserID
	at   time.Time
	text string
}

// evidence is what the users can see, and what the witness has.
type evidence struct {
	*witness
	posts   map[sighting][]seenPost
	inFiles map[mark]int
	// toCheck are the messages of which the bot has said that a restore left it unsure.
	toCheck map[nextcloud.MessageID]bool
	// refused are those of which it has said that it changed nothing, since it could not see the people named.
	refused map[nextcloud.MessageID]bool
}

// audit holds each wish against what the users can see.
func audit(users []*user, w *witness) *findings {
	f, e := newFindings(), evidence{w, map[sighting][]seenPost{}, map[mark]int{}, map[nextcloud.MessageID]bool{}, map[nextcloud.MessageID]bool{}}
	for _, u := range users {
		u.auditCalendar(f)
		maps.Copy(e.inFiles, u.marksInFiles())
	}
	for _, u := range users { // after the files, so that an entry that has left one is found here
		e.readChat(u, f)
	}
	for _, u := range users {
		for _, w := range u.wishesSoFar() {
			f.asked[string(w.kind)]++
			for _, what := range e.judge(w, f) {
				f.add(what, "%s, one of %s's %s", w.mark, u.client.Self(), w.kind)
			}
		}
	}
	return f
}

func (e evidence) readChat(u *user, f *findings) {
	references, refusals := map[string]bool{}, []nextcloud.MessageID{}
	for _, m := range u.botPosts() {
		text := m.Expand(func(p nextcloud.Parameter) string { return `@"` + p.ID + `"` })
		if m.Parent != nil && unsureAfterRestore.MatchString(text) {
			e.toCheck[m.Parent.ID] = true
		}
		s, marks := readMessage(text)
		if references[m.Reference] { // the bot may have deleted it, and with it the text
			what := answeredTwice
			if postNames[s] != "" {
				what = doubled(s)
			}
			f.add(what, "to %s: %q", u.client.Self(), text)
			continue
		}
		references[m.Reference] = true
		for _, mark := range marks {
			e.posts[sighting{mark, s}] = append(e.posts[sighting{mark, s}], seenPost{u.client.Self(), m.Time, text})
		}
		if cannotSeePeople.MatchString(text) {
			refusals = append(refusals, m.ID)
		}
	}
	// A refusal does not name its request. So each counts for one earlier request that names someone, and that nothing came of.
	for _, w := range slices.Backward(u.wishesSoFar()) {
		if (w.kind == forOthers || w.kind == escalated) && !e.wasSaved(w.mark) && !e.toCheck[w.messages[0]] && len(refusals) > 0 && refusals[0] > w.messages[0] {
			e.refused[w.messages[0]], refusals = true, refusals[1:]
		}
	}
}

func (e evidence) times(m mark, s step) int { return len(e.posts[sighting{m, s}]) }

func (e evidence) wasSaved(m mark) bool {
	_, written := e.saw(m, writing)
	return written
}

// cameToNothing reports whether a request was neither confirmed nor saved, or the user has
// overwritten it with an old copy: they then find it missing when they check.
func (e evidence) cameToNothing(m mark) bool {
	return e.times(m, confirming) == 0 && (!e.wasSaved(m) || e.isOverwritten(m) && e.times(m, posting) == 0)
}

// judge returns what went wrong with a wish, and counts what came of it.
func (e evidence) judge(w wish, f *findings) (failures []failure) {
	confirmed, posted, inFile := e.times(w.mark, confirming) > 0, e.times(w.mark, posting) > 0, e.inFiles[w.mark] > 0
	toCheck := slices.ContainsFunc(w.messages, func(id nextcloud.MessageID) bool { return e.toCheck[id] })
	refused := len(w.messages) > 0 && e.refused[w.messages[0]]
	// Only what the bot has told the user about may be missing.
	if (toCheck || refused) && e.cameToNothing(w.mark) {
		w.posts = nil
		if refused {
			f.excused[`requests for others while the members could not be read, answered with "please try again"`]++
		} else {
			f.excused[`requests that a restore cut short, answered with "please check"`]++
		}
	}
	removed := e.times(w.mark, cancelling) > 0 || w.kind == replaced && e.wasSaved(w.replacement) && (!toCheck || !e.cameToNothing(w.replacement))
	writtenAt, _ := e.saw(w.mark, writing)
	confirmedAt, _ := e.saw(w.mark, confirming)
	savedFirst := e.wasSaved(w.mark) && writtenAt.Before(confirmedAt)
	// A reminder and its removal may share a write, which then shows neither.
	saved := removed || w.kind == cancelled && toCheck || savedFirst && (inFile || w.kind.fallsDue())
	// The bot may never have seen the first version of an edited message.
	answered := w.kind.isByHand() || w.kind == replaced || confirmed && (w.kind != cancelled || removed)

	for what, happened := range map[failure]bool{
		answeredTwice: e.times(w.mark, confirming) > 1 || e.times(w.mark, cancelling) > 1,
		unanswered:    !answered && !toCheck && !refused,
		savedTwice:    e.inFiles[w.mark] > 1,
		unsaved:       confirmed && !saved,
		overwritten:   w.kind.isByHand() && !posted && !inFile,
		leftInFile:    (posted || removed) && inFile,
	} {
		if happened {
			failures = append(failures, what)
		}
	}
	return append(failures, e.judgePosts(w, f)...)
}

func (e evidence) judgePosts(w wish, f *findings) (failures []failure) {
	for _, due := range w.posts {
		came := slices.DeleteFunc(slices.Clone(e.posts[sighting{w.mark, due.step}]), func(p seenPost) bool { return p.to != due.to })
		f.came[postNames[due.step]] += len(came)
		switch {
		case len(came) > 1:
			failures = append(failures, doubled(due.step))
		case len(came) == 1 && came[0].at.Before(due.due):
			failures = append(failures, early)
		case len(came) == 1:
		case due.step == warning && slices.ContainsFunc(e.posts[sighting{w.mark, posting}], func(p seenPost) bool { return missedRun.MatchString(p.text) }):
			f.excused["warnings that were still unsent when their reminder came, which said so"]++
		default:
			failures = append(failures, lost(due.step))
		}
	}
	for s := range postNames {
		for _, p := range e.posts[sighting{w.mark, s}] {
			if !slices.ContainsFunc(w.posts, func(due duePost) bool { return due.step == s && due.to == p.to }) {
				failures = append(failures, unwanted)
			}
		}
	}
	return failures
}

// botPosts returns the newest first. It includes those that the bot has deleted: they were seen.
func (u *user) botPosts() (posts []nextcloud.Message) {
	for before := nextcloud.MessageID(0); ; {
		page, next, err := u.client.MessagesBefore(u.t.Context(), u.room, before)
		if err != nil {
			u.t.Fatal(err)
		}
		for _, m := range page {
			if m.ID > u.opening && m.Actor.ID == u.server.botID() && m.Kind != nextcloud.System {
				posts = append(posts, m)
			}
		}
		if before = next; before <= u.opening {
			return posts
		}
	}
}

func (u *user) marksInFiles() map[mark]int {
	counts := map[mark]int{}
	for _, name := range []string{cronFile, todoFile} {
		for _, m := range marksIn(string(u.read(name))) {
			counts[m]++
		}
	}
	return counts
}

func (u *user) read(name string) []byte {
	file, err := u.editor.open(u.t.Context(), name)
	for try := 0; file.status == http.StatusLocked && try < 50; try++ {
		time.Sleep(100 * time.Millisecond)
		file, err = u.editor.open(u.t.Context(), name)
	}
	if err != nil || file.status != http.StatusOK {
		u.t.Fatalf("%s cannot read %s: HTTP %d, %v", u.client.Self(), name, file.status, err)
	}
	return file.body
}

// tally counts by name.
type tally map[string]int

func (t tally) sum() (sum int) {
	for _, n := range t {
		sum += n
	}
	return sum
}

func (t tally) String() string {
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(t)) {
		fmt.Fprintf(&lines, "%7d %s\n", t[name], name)
	}
	return lines.String()
}
