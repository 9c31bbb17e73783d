package bot

import (
	"context"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"tickler/nextcloud"
)

// One user can have floodBurst messages answered at once, and then one every floodPace.
const (
	floodBurst = 200
	floodPace  = 2 * time.Second
	// maxUnsaved bounds their edits that wait for a file that cannot be written.
	maxUnsaved = 500
)

// speakers keeps each user's turns apart, and within bounds.
type speakers struct {
	mu  sync.Mutex
	all map[nextcloud.UserID]*speaker
}

type speaker struct {
	deciding  chan struct{} // a lock: one user may write in two rooms at once
	allowance *rate.Limiter
	// saving holds the turns whose first attempt at writing has not ended;
	// unsaved, also those that are being tried again.
	saving, unsaved map[string]bool
}

func (s *speakers) with(user nextcloud.UserID, do func(*speaker)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.all == nil {
		s.all = map[nextcloud.UserID]*speaker{}
	}
	if s.all[user] == nil {
		s.all[user] = &speaker{
			deciding: make(chan struct{}, 1), allowance: rate.NewLimiter(rate.Every(floodPace), floodBurst),
			saving: map[string]bool{}, unsaved: map[string]bool{},
		}
	}
	do(s.all[user])
}

// admit goes by the message's own time, so that a backlog is no flood.
func (s *speakers) admit(user nextcloud.UserID, at time.Time) (ok bool) {
	s.with(user, func(sp *speaker) { ok = len(sp.unsaved) < maxUnsaved && sp.allowance.AllowN(at, 1) })
	return ok
}

func (s *speakers) hold(ctx context.Context, user nextcloud.UserID) (release func(), err error) {
	var lock chan struct{}
	s.with(user, func(sp *speaker) { lock = sp.deciding })
	select {
	case lock <- struct{}{}:
		return func() { <-lock }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *speakers) startSaving(user nextcloud.UserID, turn string) {
	s.with(user, func(sp *speaker) { sp.saving[turn], sp.unsaved[turn] = true, true })
}

func (s *speakers) stopSaving(user nextcloud.UserID, turn string, final bool) {
	s.with(user, func(sp *speaker) {
		delete(sp.saving, turn)
		if final {
			delete(sp.unsaved, turn)
		}
	})
}

func (s *speakers) saving(user nextcloud.UserID) (saving bool) {
	s.with(user, func(sp *speaker) { saving = len(sp.saving) > 0 })
	return saving
}

func (s *speakers) anySaving() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, sp := range s.all {
		if len(sp.saving) > 0 {
			return true
		}
	}
	return false
}
