package turn

import (
	"context"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"tickler/nextcloud"
)

// One user can have FloodBurst messages answered at once, and then one every floodPace.
const (
	FloodBurst = 200
	floodPace  = 2 * time.Second
	// maxUnsaved bounds their edits that wait for a file that cannot be written.
	maxUnsaved = 500
)

// userGates keeps each user's turns apart, and within bounds.
type userGates struct {
	mu     sync.Mutex
	byUser map[nextcloud.UserID]*gate
	byTurn map[string]*gate
}

type gate struct {
	deciding  chan struct{} // a lock: one user may write in two rooms at once
	allowance *rate.Limiter
	// saving holds the turns whose first attempt at writing has not ended;
	// unsaved, also those that are being tried again.
	saving, unsaved map[string]bool
}

func (all *userGates) with(user nextcloud.UserID, do func(*gate)) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byUser == nil {
		all.byUser, all.byTurn = map[nextcloud.UserID]*gate{}, map[string]*gate{}
	}
	if all.byUser[user] == nil {
		all.byUser[user] = &gate{
			deciding: make(chan struct{}, 1), allowance: rate.NewLimiter(rate.Every(floodPace), FloodBurst),
			saving: map[string]bool{}, unsaved: map[string]bool{},
		}
	}
	do(all.byUser[user])
}

// admit goes by the message's own time, so that a backlog is no flood.
func (all *userGates) admit(user nextcloud.UserID, at time.Time) (ok bool) {
	all.with(user, func(g *gate) { ok = len(g.unsaved) < maxUnsaved && g.allowance.AllowN(at, 1) })
	return ok
}

func (all *userGates) lock(ctx context.Context, user nextcloud.UserID) (unlock func(), err error) {
	var deciding chan struct{}
	all.with(user, func(g *gate) { deciding = g.deciding })
	select {
	case deciding <- struct{}{}:
		return func() { <-deciding }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (all *userGates) startSaving(user nextcloud.UserID, turn string) {
	all.with(user, func(g *gate) { g.saving[turn], g.unsaved[turn], all.byTurn[turn] = true, true, g })
}

func (all *userGates) stopSaving(turn string, final bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if g := all.byTurn[turn]; g != nil {
		if delete(g.saving, turn); final {
			delete(g.unsaved, turn)
			delete(all.byTurn, turn)
		}
	}
}

func (all *userGates) saving(user nextcloud.UserID) (saving bool) {
	all.with(user, func(g *gate) { saving = len(g.saving) > 0 })
	return saving
}

func (all *userGates) anySaving() bool {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, g := range all.byUser {
		if len(g.saving) > 0 {
			return true
		}
	}
	return false
}
