package crashtest

import (
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// racedReads is enough for the read that a write starts from to be among them.
const racedReads = 5

// races lets users save their CRON.md at the worst moments of the bot's write.
type races struct {
	byPath sync.Map // of *race
	// hidden counts the saves that came after a read and left its ETag as it was.
	hidden atomic.Int64
}

// race first hides a save behind each of the bot's reads. A write that starts from such a read loses
// that save, whatever its If-Match says. Then it puts a save just before the write that the bot
// has waited for, which is lost without If-Match.
type race struct {
	*user
	mu        sync.Mutex
	readsLeft int
	over      bool
}

// start gives the bot something to write for a user, and races it.
func (rs *races) start(u *user) {
	rs.byPath.Store(u.cronPath(), &race{user: u, readsLeft: racedReads})
	u.askForDistant()
}

// around makes a request of the bot's, with any saves that race it.
func (rs *races) around(request *http.Request, forward func() answer) answer {
	value, raced := rs.byPath.Load(request.URL.Path)
	if !raced {
		return forward()
	}
	r := value.(*race)
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case request.Method == http.MethodGet && r.readsLeft > 0:
		r.readsLeft--
		a, hidden := r.hideSave(forward)
		if hidden {
			rs.hidden.Add(1)
		}
		return a
	case request.Method == http.MethodPut && r.readsLeft == 0 && !r.over:
		r.over = true
		r.saveNote()
	}
	return forward()
}

// hideSave saves just before and just after a read, until both saves fall in one second and so share an ETag.
func (r *race) hideSave(read func() answer) (a answer, hidden bool) {
	const tries = 5 // a slow server may never manage
	for range tries {
		r.saveNote()
		a = read()
		r.saveNote()
		now, err := r.editor.open(r.t.Context(), cronFile)
		if check(r.t, err) && a.status == http.StatusOK && now.header.Get("OC-ETag") == a.header.Get("OC-ETag") {
			return a, true
		}
		time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
	}
	return a, false
}
