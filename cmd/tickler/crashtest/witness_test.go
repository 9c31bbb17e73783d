package crashtest

import (
	"crypto/rand"
	"fmt"
	"log"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// mark is a made-up word, by which one wish is followed through chat and files.
type mark string

var markPattern = regexp.MustCompile(`\bzq[a-z]{12}\b`)

func newMark() mark {
	letters := make([]byte, 12)
	_, _ = rand.Read(letters) // it never fails
	for i, b := range letters {
		letters[i] = 'a' + b%26
	}
	return mark("zq" + string(letters))
}

func marksIn(text string) (marks []mark) {
	for _, word := range markPattern.FindAllString(text, -1) {
		marks = append(marks, mark(word))
	}
	return marks
}

// step is a part of a reminder's way that takes a request.
type step string

const (
	noStep     step = "" // such as a notice
	reading    step = "reading a message"
	writing    step = "saving an entry"
	confirming step = "confirming"
	warning    step = "posting a warning"
	posting    step = "posting a reminder"
	escalating step = "posting an escalation"
	removing   step = "removing an entry"
	cancelling step = "confirming a cancellation"
	mirroring  step = "changing a calendar"
)

// steps are those at which the bot is killed.
var steps = []step{reading, writing, confirming, warning, posting, escalating, removing, mirroring}

// wordings match the part of a message that names what it is about. The first that fits counts.
var wordings = []struct {
	step step
	*regexp.Regexp
}{
	{warning, regexp.MustCompile(`^@"[^"]+" Reminder: .*\nThis is for `)},
	{posting, regexp.MustCompile(`^@"[^"]+" Reminder: .*`)},
	{escalating, regexp.MustCompile(`^@"[^"]+" I've had no "done" .*`)},
	{confirming, regexp.MustCompile(`(?m)^(I'll remind |Added|That is set already).*`)},
	{cancelling, regexp.MustCompile(`(?m)^Cancelled: .*`)},
}

var (
	unsureAfterRestore = regexp.MustCompile(`restored from a backup|I no longer know what it did`)
	cannotSeePeople    = regexp.MustCompile(`I can't see who is in our rooms`)
	missedRun          = regexp.MustCompile(`earlier \w+ was missed`)
)

// readMessage tells what a message of the bot's is, and which wishes it is about.
func readMessage(text string) (step, []mark) {
	for _, w := range wordings {
		if part := w.FindString(text); part != "" {
			return w.step, marksIn(part)
		}
	}
	return noStep, marksIn(text)
}

// witness notes from the bot's requests what the end of a run no longer shows: which came first.
type witness struct {
	// events is among the test's artifacts. A search for a mark there tells what became of it.
	events *log.Logger
	// After a restore, the bot reads no CRON.md until it has picked the messages to skip. resumedAt is when it last had, in Unix ms.
	restoring atomic.Bool
	resumedAt atomic.Int64

	mu    sync.Mutex
	files map[string][]mark // as the bot last wrote them
	first map[sighting]time.Time
	// overwritten are the marks that a user has saved an old copy over, and that the bot has not written since.
	overwritten map[mark]bool
}

// sighting is a mark at a step, or in a notice.
type sighting struct {
	mark mark
	step step
}

func newWitness(t *testing.T) *witness {
	file, err := os.Create(filepath.Join(t.ArtifactDir(), "events.log"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { check(t, file.Close()) })
	return &witness{
		events: log.New(file, "", log.Lmicroseconds|log.LUTC),
		files:  map[string][]mark{}, first: map[sighting]time.Time{}, overwritten: map[mark]bool{},
	}
}

var revisionPattern = regexp.MustCompile(`revision \d+`)

// summary is a file's revision and marks.
func summary(content []byte) string {
	return fmt.Sprintf("%s %s", revisionPattern.Find(content), marksIn(string(content)))
}

// asked returns the steps that a request takes.
func (w *witness) asked(r *http.Request, body []byte) (taken []step) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if strings.HasSuffix(r.URL.Path, cronFile) && w.restoring.Swap(false) {
		w.resumedAt.Store(time.Now().UnixMilli())
	}
	inChat := strings.Contains(r.URL.Path, "/v1/chat/")
	switch {
	case isForCalendar(r) && r.Method != "PROPFIND" && r.Method != "REPORT":
		return []step{mirroring}
	case inChat && (r.URL.Query().Get("lookIntoFuture") == "1" || r.URL.Query().Get("limit") == "10"): // a page, or a room's end
		return []step{reading}
	case inChat && r.Method == http.MethodPost:
		form, _ := url.ParseQuery(string(body))
		w.events.Printf("the bot posts to %s: %.8s %q", r.URL.Path, form.Get("referenceId"), form.Get("message"))
		s, marks := readMessage(form.Get("message"))
		w.note(marks, s, time.Now())
		return []step{s}
	case r.Method == http.MethodPut:
		before, after := w.files[r.URL.Path], marksIn(string(body))
		if lacks(before, after) {
			taken = append(taken, writing)
		}
		if lacks(after, before) {
			taken = append(taken, removing)
		}
	}
	return taken
}

// stored notes a write that the server has accepted.
func (w *witness) stored(path string, content []byte, sent time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.events.Printf("the bot has written %s: %s", path, summary(content))
	w.files[path] = marksIn(string(content))
	w.note(w.files[path], writing, sent)
	for _, m := range w.files[path] {
		delete(w.overwritten, m)
	}
}

// savedOver notes that a user has saved an old copy of a file.
func (w *witness) savedOver(path string, content []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	kept := marksIn(string(content))
	for _, m := range w.files[path] {
		w.overwritten[m] = !slices.Contains(kept, m)
	}
}

func (w *witness) isOverwritten(m mark) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.overwritten[m]
}

func (w *witness) note(marks []mark, s step, at time.Time) {
	for _, m := range marks {
		if earlier, seen := w.first[sighting{m, s}]; !seen || at.Before(earlier) {
			w.first[sighting{m, s}] = at
		}
	}
}

// saw returns when a mark first took a step.
func (w *witness) saw(m mark, s step) (time.Time, bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	at, seen := w.first[sighting{m, s}]
	return at, seen
}

// count returns how many marks have taken a step.
func (w *witness) count(s step) (n int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for seen := range w.first {
		if seen.step == s {
			n++
		}
	}
	return n
}

func lacks(have, wanted []mark) bool {
	return slices.ContainsFunc(wanted, func(m mark) bool { return !slices.Contains(have, m) })
}
