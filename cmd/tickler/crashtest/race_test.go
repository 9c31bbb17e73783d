package crashtest

import (
	"fmt"
	"net/http"
	"sync"
	"time"
)

// racedReads is enough for the read that a write starts from to be among them.
const racedReads = 3

// read is one of the bot's, which gets to the server when it is called.
type read func()

// races lets users come between the server's answer to a read and the bot's getting it.
type races struct{ byPath sync.Map }

// around makes a request, by way of the user who waits for it, if there is one.
func (r *races) around(request *http.Request, forward func() answer) (a answer) {
	waiting, ok := r.byPath.Load(request.URL.Path)
	if !ok || request.Method != http.MethodGet {
		return forward()
	}
	waiting.(func(read))(func() { a = forward() })
	return a
}

// raceWrite asks for a reminder, and saves just before and just after each of the bot's next reads.
// Both saves fall in one second and share an ETag, so a write that relies on If-Match alone loses the second.
func (u *user) raceWrite(r *races, s server) {
	var mu sync.Mutex
	left, done := racedReads, make(chan struct{})
	path := fmt.Sprintf("/remote.php/dav/files/%s/Users/%s/%s/config/%s", s.bot.User, u.client.Self(), s.botDir, cronFile)
	r.byPath.Store(path, func(forward read) {
		mu.Lock()
		defer mu.Unlock()
		if left == 0 {
			forward()
			return
		}
		time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
		u.saveNote()
		forward()
		u.saveNote()
		if left--; left == 0 {
			close(done)
		}
	})
	defer r.byPath.Delete(path)
	u.ask(distant, 72*time.Hour, distantWords)
	select {
	case <-done:
	case <-time.After(time.Minute):
		u.t.Errorf("the bot did not read %s %d times", path, racedReads)
	}
}
