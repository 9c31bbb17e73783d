package crashtest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"tickler/nextcloud"
)

// kind is a sort of wish, named as the report counts it.
type kind string

const (
	plain     kind = "plain reminders by chat"
	warned    kind = "reminders with a warning"
	forOthers kind = "reminders for two people"
	escalated kind = "escalations by chat"
	edited    kind = "reminders from an edited message"

	handJob       kind = "plain reminders by hand"
	handEscalated kind = "escalations by hand"

	// These never fall due.
	distant   kind = "distant reminders"
	cancelled kind = "cancelled reminders"
	replaced  kind = "reminders replaced by an edit"
	task      kind = "tasks"
	handNote  kind = "comments by hand"
	staleNote kind = "comments saved from an old editor tab"
)

func (k kind) fallsDue() bool {
	return slices.Contains([]kind{plain, warned, forOthers, escalated, edited, handJob, handEscalated}, k)
}

func (k kind) isByHand() bool {
	return slices.Contains([]kind{handJob, handEscalated, handNote, staleNote}, k)
}

const (
	distantWords = "remind me in 72 hours to feed %s"
	// chatWait is the shortest wait for "done" that can be set by chat.
	chatWait, handWait = time.Minute, 4 * time.Second
)

// wish is one thing that a user has asked for or typed.
type wish struct {
	kind kind
	mark mark
	made time.Time
	// posts are those that it must lead to.
	posts []duePost
	// messages are those that asked for it, and for its cancelling.
	messages []nextcloud.MessageID
	// replacement is what its message was edited into.
	replacement mark
}

// duePost is a post that a person must get once.
type duePost struct {
	step step
	to   nextcloud.UserID
	due  time.Time // no earlier than this
}

// newWish plans a wish whose reminder, if it has one, is due at a time.
func (u *user) newWish(k kind, due time.Time) wish {
	w, self, due := wish{kind: k, mark: newMark(), made: time.Now()}, u.client.Self(), due.Truncate(time.Second)
	if k.fallsDue() {
		w.posts = []duePost{{posting, self, due}}
	}
	switch k {
	case warned:
		w.posts = append(w.posts, duePost{warning, self, due.Add(-u.warningLead)})
	case forOthers:
		w.posts = append(w.posts, duePost{posting, u.colleague, due})
	case escalated:
		w.posts = append(w.posts, duePost{escalating, u.colleague, due.Add(chatWait)})
	case handEscalated:
		w.posts = append(w.posts, duePost{escalating, u.colleague, due.Add(handWait)})
	}
	return w
}

// wordsFor is the message that asks for a wish so many seconds ahead.
func (u *user) wordsFor(w wish, seconds int) string {
	reminder := fmt.Sprintf("remind me in %d seconds to feed %s", seconds, w.mark)
	switch w.kind {
	case warned:
		return fmt.Sprintf("%s, with a warning %.0f seconds before", reminder, u.warningLead.Seconds())
	case forOthers:
		return fmt.Sprintf(`remind @"%s" and me in %d seconds to feed %s`, u.colleague, seconds, w.mark)
	case escalated:
		return fmt.Sprintf(`%s. If I haven't said done within %.0f minute, tell @"%s"`, reminder, chatWait.Minutes(), u.colleague)
	case distant:
		return fmt.Sprintf(distantWords, w.mark)
	case task:
		return "add a task: feed " + string(w.mark)
	}
	return reminder
}

// linesFor is what a user types into CRON.md for a wish.
func (u *user) linesFor(w wish) string {
	if !w.kind.fallsDue() {
		return "# " + string(w.mark) + "\n"
	}
	lines := w.posts[0].due.UTC().Format("\n[[jobs]]\ncron = \"4 15 2 1 *\"\nsecond = 5\nyear = 2006\nonce = true\n") +
		fmt.Sprintf("name = \"reminder-hand-%d\"\nprompt = \"Feed %s\"\n", len(u.wishesSoFar()), w.mark)
	if w.kind == handEscalated {
		lines += fmt.Sprintf("tell = %q\ntell_after = %q\n", u.colleague, handWait)
	}
	return lines
}

// deck deals its cards in a random order, and again when all have had their turn.
type deck[T any] struct{ cards, left []T }

func (d *deck[T]) deal(random *rand.Rand) (next T) {
	if len(d.left) == 0 {
		d.left = slices.Clone(d.cards)
		random.Shuffle(len(d.left), func(i, j int) { d.left[i], d.left[j] = d.left[j], d.left[i] })
	}
	next, d.left = d.left[0], d.left[1:]
	return next
}
