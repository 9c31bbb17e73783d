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

// What must not happen.
const (
	lost         = "lost"
	early        = "early"
	doubled      = "doubled in Talk"
	savedTwice   = "doubled in a file"
	unsaved      = "confirmed but unsaved"
	unanswered   = "unanswered messages"
	overwrite    = "lost hand edits"
	leftBehind   = "entries left behind"
	takenForPast = "reported as past"
)

type wrong struct{ kind, detail string }

type findings struct {
	asked  tally
	wrongs []wrong
}

func (f findings) counts() tally {
	counts := tally{lost: 0, early: 0, doubled: 0, savedTwice: 0, unsaved: 0, unanswered: 0, overwrite: 0, leftBehind: 0, takenForPast: 0}
	for _, w := range f.wrongs {
		counts[w.kind]++
	}
	return counts
}

// audit holds each wish against what its user can see.
func audit(users []*user, seen *witness) findings {
	f := findings{asked: tally{}}
	for _, u := range users {
		posts, inFiles := u.botPosts(), u.marksInFiles()
		said, references := map[sighting][]time.Time{}, map[string]bool{}
		toCheck := map[nextcloud.MessageID]bool{}
		for _, m := range posts {
			if m.Parent != nil && strings.Contains(m.Text, "restored from a backup") {
				toCheck[m.Parent.ID] = true
			}
			if references[m.Reference] {
				f.wrongs = append(f.wrongs, wrong{doubled, fmt.Sprintf("to %s: %q", u.client.Self(), m.Text)})
				continue
			}
			references[m.Reference] = true
			text := m.Expand(func(p nextcloud.Parameter) string { return `@"` + p.ID + `"` })
			for _, mark := range marksIn(text) {
				said[sighting{mark, stepOf(text)}] = append(said[sighting{mark, stepOf(text)}], m.Time)
			}
		}
		for _, w := range slices.Concat(u.said, u.typed) {
			trace := trace{
				wish: w, inFiles: inFiles[w.mark], savedFirst: savedFirst(seen, w.mark), posts: said[sighting{w.mark, posting}],
				confirmations: len(said[sighting{w.mark, confirming}]), cancellations: len(said[sighting{w.mark, cancelling}]),
				notices:     len(said[sighting{w.mark, noStep}]),
				toldToCheck: slices.ContainsFunc(w.messages, func(id nextcloud.MessageID) bool { return toCheck[id] }),
			}
			f.asked[string(w.kind)]++
			if trace.toldToCheck {
				f.asked["of those by chat, answered with \"please check\" after a restore"]++
			}
			for _, kind := range trace.wrongs() {
				f.wrongs = append(f.wrongs, wrong{kind, fmt.Sprintf("%s of %s (%s, due %s)",
					w.mark, u.client.Self(), w.kind, w.due.Format(time.TimeOnly))})
			}
		}
	}
	return f
}

func savedFirst(seen *witness, m mark) bool {
	written, ok := seen.saw(m, writing)
	confirmed, _ := seen.saw(m, confirming)
	return ok && written.Before(confirmed)
}

// trace is what has become of a wish.
type trace struct {
	wish
	confirmations, cancellations, notices, inFiles int
	posts                                          []time.Time
	savedFirst                                     bool
	// toldToCheck says that a restore cut one of its messages short, and the user was told.
	toldToCheck bool
}

func (t trace) wrongs() (kinds []string) {
	byHand, falls := t.kind == handJob || t.kind == handNote || t.kind == staleNote, t.kind == soon || t.kind == handJob
	confirmed, posted := t.confirmations > 0, len(t.posts) > 0
	// A reminder and its cancelling may share a write, which then shows neither.
	saved := t.kind == cancelled || t.savedFirst && (falls || t.inFiles > 0)
	for kind, happened := range map[string]bool{
		lost:         falls && !posted && !t.toldToCheck,
		takenForPast: t.kind == handJob && !posted && t.inFiles > 0 && t.notices > 0,
		early:        posted && t.posts[0].Before(t.due),
		doubled:      len(t.posts) > 1 || t.confirmations > 1 || t.cancellations > 1,
		savedTwice:   t.inFiles > 1,
		unsaved:      confirmed && !saved,
		unanswered:   !t.toldToCheck && (!byHand && !confirmed || t.kind == cancelled && t.cancellations == 0),
		overwrite:    byHand && !posted && t.inFiles == 0,
		leftBehind:   (posted || t.cancellations > 0) && t.inFiles > 0,
	} {
		if happened {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// botPosts includes those that the bot has deleted: they were seen.
func (u *user) botPosts() (posts []nextcloud.Message) {
	for before := nextcloud.MessageID(0); ; {
		page, next, err := u.client.MessagesBefore(u.t.Context(), u.room, before)
		if err != nil {
			u.t.Fatal(err)
		}
		for _, m := range page {
			if m.ID > u.opening && m.Actor.ID == u.bot && m.Kind != nextcloud.System {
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
		file, err := u.editor.open(u.t.Context(), name)
		for try := 0; file.status == http.StatusLocked && try < 50; try++ {
			time.Sleep(100 * time.Millisecond)
			file, err = u.editor.open(u.t.Context(), name)
		}
		if err != nil || file.status != http.StatusOK {
			u.t.Fatalf("%s cannot read %s: HTTP %d, %v", u.client.Self(), name, file.status, err)
		}
		for _, m := range marksIn(string(file.body)) {
			counts[m]++
		}
	}
	return counts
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
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(t)) {
		parts = append(parts, fmt.Sprintf("%s: %d", name, t[name]))
	}
	return strings.Join(parts, ", ")
}
