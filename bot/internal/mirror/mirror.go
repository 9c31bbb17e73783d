// Package mirror shows the coming runs of a user's jobs in a Nextcloud calendar, if their
// CRON.md asks for that. It compares what is wanted with what the server has, so it can
// start again from any point. It only reads the scheduler, and nothing waits for it.
//
// events.go and plan.go are pure. This file says when to look at a user, sync.go
// writes their events, and calendar.go finds the calendar for those.
package mirror

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"github.com/jpillora/backoff"

	"tickler/bot/internal/accounts"
	"tickler/bot/internal/deliver"
	"tickler/bot/internal/users"
	"tickler/nextcloud"
	"tickler/scheduler"
)

// settleFor lets changes that come together share one look.
const settleFor = 2 * time.Second

var retry = &backoff.Backoff{Min: 2 * time.Second, Max: time.Minute}

// Options are what a Mirror works with.
type Options struct {
	DB       *sql.DB
	Client   *nextcloud.Client
	Accounts *accounts.Accounts
	People   *users.People
	Courier  *deliver.Courier
	Log      *slog.Logger
}

// Mirror makes one request at a time, for all users together.
type Mirror struct {
	Options
	// Scheduler must be set before Run.
	Scheduler *scheduler.Scheduler

	// These are Run's alone.
	listed    []nextcloud.Calendar
	listedAt  time.Time
	refusedAt time.Time // when the server last allowed no new calendar

	changed chan struct{} // wakes Run
	mu      sync.Mutex
	byUser  map[nextcloud.UserID]*state // only those who have ever had the setting
}

// state is what is known of one user.
type state struct {
	// These need Mirror.mu.
	due     time.Time // zero if there is nothing to do
	askedAt time.Time // of a chat command that has had no look yet

	// The rest is Run's alone.
	row
	stored   bool // the table has the row
	failures int
	// present is what the calendar had at checkedAt, with the writes since. It counts only if that is set.
	present   []nextcloud.Event
	checkedAt time.Time
	// names are the display names of addressees, by id. They are kept for as long as present is.
	names map[string]string
	// unshared is a calendar that this process has made, and that has never had an event.
	unshared nextcloud.CalendarID
}

// Open migrates the table of mirrors and loads it.
func Open(ctx context.Context, o Options) (*Mirror, error) {
	m := &Mirror{Options: o, changed: make(chan struct{}, 1), byUser: map[nextcloud.UserID]*state{}}
	rows, err := loadRows(ctx, o.DB)
	for _, r := range rows {
		m.byUser[r.user] = &state{row: r, stored: true, due: time.Now().Add(settleFor)}
	}
	return m, err
}

// Updated is for the scheduler's option of that name.
func (m *Mirror) Updated(owner scheduler.Owner, settings scheduler.Settings) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if user := nextcloud.UserID(owner); settings.ShowInCalendar != "" || m.byUser[user] != nil {
		m.plan(m.stateOf(user), time.Now().Add(settleFor))
	}
}

// Edited takes note of a chat command for the setting. That gets a full look, even if the file said so already.
func (m *Mirror) Edited(outcome scheduler.Outcome) {
	if outcome.Err != nil || outcome.Edit.Settings.ShowInCalendar == "" {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	u := m.stateOf(nextcloud.UserID(outcome.Edit.Owner))
	u.askedAt = outcome.Edit.At
	m.plan(u, time.Now().Add(settleFor))
}

// stateOf needs the lock.
func (m *Mirror) stateOf(user nextcloud.UserID) *state {
	if m.byUser[user] == nil {
		m.byUser[user] = &state{row: row{user: user}}
	}
	return m.byUser[user]
}

// plan has a user looked at by a time, unless that is zero. It needs the lock.
func (m *Mirror) plan(u *state, at time.Time) {
	if at.IsZero() || !u.due.IsZero() && u.due.Before(at) {
		return
	}
	u.due = at
	select {
	case m.changed <- struct{}{}:
	default:
	}
}

// Run keeps the calendars up to date until ctx ends.
func (m *Mirror) Run(ctx context.Context) {
	for ctx.Err() == nil {
		var timeout <-chan time.Time
		if u, due := m.first(); u != nil && !due.After(time.Now()) {
			m.look(ctx, u)
			continue
		} else if u != nil {
			timeout = time.After(time.Until(due))
		}
		select {
		case <-timeout:
		case <-m.changed:
		case <-ctx.Done():
		}
	}
}

// first returns the user who is due first, if any is.
func (m *Mirror) first() (first *state, due time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, u := range m.byUser {
		if !u.due.IsZero() && (first == nil || u.due.Before(due)) {
			first, due = u, u.due
		}
	}
	return first, due
}

// look syncs one user, and plans their next look.
func (m *Mirror) look(ctx context.Context, u *state) {
	m.mu.Lock()
	askedAt := u.askedAt
	u.due = time.Time{}
	m.mu.Unlock()

	next, err := m.syncSafely(ctx, u, askedAt)
	if err == nil {
		u.failures = 0
	} else {
		if u.failures == 0 && ctx.Err() == nil {
			m.Log.Warn("cannot update a calendar; trying again", "user", u.user, "error", err)
		}
		next, u.checkedAt, m.listedAt = time.Now().Add(retry.ForAttempt(float64(u.failures))), time.Time{}, time.Time{}
		u.failures++
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	if err == nil && u.askedAt.Equal(askedAt) {
		u.askedAt = time.Time{}
	}
	m.plan(u, next)
}

// syncSafely keeps a bug, or an event that the library cannot read, from ending the bot.
func (m *Mirror) syncSafely(ctx context.Context, u *state, askedAt time.Time) (next time.Time, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return m.sync(ctx, u, askedAt)
}
