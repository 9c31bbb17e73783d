package inbox

import (
	"slices"
	"time"

	"tickler/nextcloud"
)

const (
	// storeLag is how long after its own time a message is still looked for.
	storeLag = 5 * time.Second
	// maxTail is well below a page, so that a read always gets past the tail.
	maxTail = 20
)

// tail is the newest messages that have been read. Talk dates a message before
// it stores it, and pages by date, so a slow one may yet turn up among these,
// behind the cursor. The next read goes over them again.
type tail struct {
	after nextcloud.MessageID
	seen  []nextcloud.MessageID
	// cursor is where the read ended. The tail is void if someone else has moved the cursor since.
	cursor nextcloud.MessageID
}

// tailOf takes a page that was asked for from a message on, at a time by the server's clock.
func tailOf(from nextcloud.MessageID, page []nextcloud.Message, asked time.Time) tail {
	t := tail{after: from}
	for _, m := range slices.Backward(page) {
		if len(t.seen) == maxTail || asked.Sub(m.Time) > storeLag {
			t.after = m.ID
			break
		}
		t.seen = append(t.seen, m.ID)
	}
	return t
}

// start is where the next read begins. It empties a tail that is void.
func (t *tail) start(cursor nextcloud.MessageID) nextcloud.MessageID {
	if len(t.seen) == 0 || t.cursor != cursor {
		*t = tail{}
		return cursor
	}
	return t.after
}

func (t *tail) unseen(page []nextcloud.Message) []nextcloud.Message {
	return slices.DeleteFunc(slices.Clone(page), func(m nextcloud.Message) bool { return slices.Contains(t.seen, m.ID) })
}
