// Package accounts answers whether the owner of some data is there, and still the
// same person. Nextcloud gives the id of a deleted user to anyone, so a person is
// known by their one-to-one room with the bot, which the deletion marks for good.
// That room's token is kept in the database, and in a mark beside the person's folder.
package accounts

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"tickler/bot/internal/rooms"
	"tickler/nextcloud"
)

// Standing is where an owner stands with the server. Its text is for admins.
type Standing string

// The standings.
const (
	Present  Standing = ""
	Disabled Standing = "the user is disabled"
	// Deleted lasts until someone else has the id, and the data is set aside.
	Deleted Standing = "the user no longer exists"
)

const (
	// answerFor lets a burst of deliveries share one question to the server.
	answerFor = 10 * time.Second
	// roomListFor is how long the room list is trusted to show a deletion.
	roomListFor = 5 * time.Second
	// reopenAfter spaces the attempts to open a room with a user whom the server does not show.
	reopenAfter = time.Hour
)

// Data is what the rest of the bot holds about each user.
type Data interface {
	// Rooms returns where the user has talked to the bot.
	Rooms(context.Context, nextcloud.UserID) ([]nextcloud.RoomToken, error)
	// Resume takes up the deliveries that were suspended.
	Resume(context.Context, nextcloud.UserID) error
	// Forget drops it all, except the files. It waits for the work that is under way.
	Forget(context.Context, nextcloud.UserID) error
}

// Options are what Accounts works with.
type Options struct {
	DB     *sql.DB
	Client *nextcloud.Client
	Rooms  *rooms.Directory
	Files  Files
	Data   Data
	Log    *slog.Logger
}

// Accounts is safe for concurrent use.
type Accounts struct {
	Options
	table table

	writing lock          // held while a mark is written or a folder set aside
	changed chan struct{} // wakes Run

	mu     sync.Mutex
	byUser map[nextcloud.UserID]*entry
}

// entry's lock is held while its account is worked on. Its other fields need Accounts.mu.
type entry struct {
	lock
	account
	hasFolder bool
	replacing bool // the data is being set aside
	askSoon   bool // Run is to look at the contact card
}

// account is what is known of the holder of an id.
type account struct {
	row
	loaded          bool // from the table, or else from the files
	askedAt, openAt time.Time
}

// Open migrates the table of accounts and loads it.
func Open(ctx context.Context, o Options) (*Accounts, error) {
	a := &Accounts{Options: o, table: table{o.DB}, writing: newLock(), changed: make(chan struct{}, 1), byUser: map[nextcloud.UserID]*entry{}}
	rows, err := a.table.load(ctx)
	for _, r := range rows {
		a.byUser[r.user] = &entry{lock: newLock(), account: account{row: r, loaded: true}, askSoon: !r.Seen}
	}
	return a, err
}

// Check tells whether an owner is Present or Deleted. It makes no request for one whom it knows.
func (a *Accounts) Check(ctx context.Context, user nextcloud.UserID) (Standing, error) {
	if a.isPresent(user) {
		return Present, nil
	}
	if acc, err := a.update(ctx, user, a.identify); err != nil || !a.isFormer(acc.Room) {
		return Present, err
	}
	return Deleted, nil
}

// CheckEnabled also tells whether an owner is Disabled, from an answer that is no older than since.
// With the zero time, one who was last enabled counts as that, and the server is asked afterwards.
func (a *Accounts) CheckEnabled(ctx context.Context, user nextcloud.UserID, since time.Time) (Standing, error) {
	if since.IsZero() && a.isPresent(user) {
		a.with(user, func(e *entry) { e.askSoon = true })
		return Present, nil
	}
	acc, err := a.update(ctx, user, func(ctx context.Context, acc *account) error {
		switch err := a.identify(ctx, acc); {
		case err != nil, a.isFormer(acc.Room), !acc.askedAt.Before(since) && time.Since(acc.askedAt) < answerFor:
			return err
		case since.IsZero() && acc.disabledAt.IsZero():
			return nil
		}
		return a.ask(ctx, acc)
	})
	switch {
	case a.isFormer(acc.Room):
		return Deleted, err
	case !acc.disabledAt.IsZero():
		return Disabled, err
	}
	return Present, err
}

// IsDeleted reports whether the data under an id is known to be that of a deleted user. It does not block.
func (a *Accounts) IsDeleted(user nextcloud.UserID) bool { return a.isFormer(a.peek(user).Room) }

// IsReplacing reports whether the data under an id is being set aside. It does not block.
func (a *Accounts) IsReplacing(user nextcloud.UserID) bool { return a.peek(user).replacing }

// Heard takes note of a message, before anything stored under its author's id is looked
// at. The messages of a deleted user lose their author, so this one is a new holder's.
func (a *Accounts) Heard(ctx context.Context, user nextcloud.UserID, at time.Time, addressed bool) error {
	if a.isPresent(user) || !addressed && !a.peek(user).loaded {
		return nil
	}
	acc, err := a.update(ctx, user, func(ctx context.Context, acc *account) error {
		if err := a.identify(ctx, acc); err != nil || acc.disabledAt.IsZero() || a.isFormer(acc.Room) {
			return err
		}
		// Someone who has just written is enabled. If they still have no card, the admin has hidden it.
		at := at.Add(-a.Client.ClockOffset())
		if a.ask(ctx, acc) == nil && !acc.disabledAt.IsZero() && at.After(acc.disabledAt) && time.Since(at) < time.Minute {
			acc.setMark(mark{Room: acc.Room})
			acc.disabledAt = time.Time{}
		}
		return nil
	})
	if err == nil && a.isFormer(acc.Room) {
		return a.replace(ctx, user)
	}
	return err
}

// isPresent is the usual case, which need not wait for a request about the user that is under way.
func (a *Accounts) isPresent(user nextcloud.UserID) bool {
	e := a.peek(user)
	current, exists := a.Rooms.Private(user)
	return exists && current == e.Room && e.disabledAt.IsZero()
}

func (a *Accounts) roomType(token nextcloud.RoomToken) nextcloud.RoomType {
	room, _ := a.Rooms.Room(token)
	return room.Type
}

func (a *Accounts) isFormer(token nextcloud.RoomToken) bool {
	return a.roomType(token) == nextcloud.FormerOneToOne
}

// identify finds the room by which the owner of the data is known.
func (a *Accounts) identify(ctx context.Context, acc *account) error {
	select {
	case <-a.Rooms.Listed():
	case <-ctx.Done():
		return ctx.Err()
	}
	if !acc.loaded {
		if err := a.recall(ctx, acc); err != nil {
			return err
		}
	}
	current, exists := a.Rooms.Private(acc.user)
	if exists && current != acc.Room && a.roomType(acc.Room) == nextcloud.OneToOne {
		// Nobody has two such rooms, so the list is behind.
		if _, err := a.Rooms.Refresh(ctx, time.Time{}); err != nil {
			return err
		}
	}
	if _, listed := a.Rooms.Room(acc.Room); listed {
		return nil
	}
	// A room that is missing proves nothing: there was none yet, or both have left it.
	if !exists && !time.Now().Before(acc.openAt) {
		var err error
		if current, err = a.openRoom(ctx, acc.user); err != nil {
			return err
		} else if current == "" {
			acc.openAt = time.Now().Add(reopenAfter)
		}
	}
	if current != "" {
		acc.setMark(mark{Room: current, Seen: acc.Seen})
	}
	return nil
}

// recall starts an account that the table lacks from its mark. Data from before the
// marks has none, and is its id's holder's, unless its only private chat is a former one.
func (a *Accounts) recall(ctx context.Context, acc *account) error {
	stored, err := a.Files.readMark(ctx, acc.user)
	if err != nil {
		return err
	}
	talkedIn, err := a.Data.Rooms(ctx, acc.user)
	if err != nil {
		return err
	}
	acc.mark, acc.marked, acc.loaded = stored, stored.Room != "", true
	current, _ := a.Rooms.Private(acc.user)
	if former := slices.IndexFunc(talkedIn, a.isFormer); !acc.marked && former >= 0 && !slices.Contains(talkedIn, current) {
		acc.Room = talkedIn[former]
	}
	a.with(acc.user, func(e *entry) { e.askSoon = !stored.Seen })
	a.wake()
	return nil
}

// openRoom gives no token for a user whom the server does not know, or hides.
func (a *Accounts) openRoom(ctx context.Context, user nextcloud.UserID) (nextcloud.RoomToken, error) {
	token, err := a.Rooms.OpenPrivate(ctx, user)
	if errors.Is(err, nextcloud.ErrNotFound) || isRefusal(err) {
		return "", nil
	}
	return token, err
}

// ask has the server say whether the owner is enabled, and the same person, right now.
func (a *Accounts) ask(ctx context.Context, acc *account) error {
	asked := time.Now()
	if time.Since(a.Rooms.RefreshedAt()) > roomListFor { // a new holder would get a new room
		if _, err := a.openRoom(ctx, acc.user); err != nil {
			return err
		}
		if err := a.identify(ctx, acc); err != nil || a.isFormer(acc.Room) {
			return err
		}
	}
	visible, err := a.Client.Visible(ctx, acc.user)
	switch {
	case err != nil:
		return err
	case visible:
		acc.setMark(mark{Room: acc.Room, Seen: true})
		acc.disabledAt = time.Time{}
	case acc.Seen && acc.disabledAt.IsZero():
		// If the bot's own card is missing too, the admin has hidden them all.
		if showsCards, err := a.Client.Visible(ctx, a.Client.Self()); err != nil {
			return err
		} else if showsCards {
			acc.disabledAt = asked
		}
	}
	acc.askedAt = asked
	return nil
}

// update runs change on a user's account, one at a time, and stores the result.
func (a *Accounts) update(ctx context.Context, user nextcloud.UserID, change func(context.Context, *account) error) (account, error) {
	var e *entry
	a.with(user, func(found *entry) { e = found })
	if err := e.acquire(ctx); err != nil {
		return account{}, err
	}
	defer e.release()
	old := a.peek(user).account
	acc := old
	err := change(ctx, &acc)
	if acc.row != old.row {
		if err := a.table.save(ctx, acc.row); err != nil {
			return old, err
		}
	}
	a.with(user, func(e *entry) { e.account = acc })
	if !old.disabledAt.IsZero() && acc.disabledAt.IsZero() {
		err = errors.Join(err, a.Data.Resume(ctx, user))
	}
	return acc, err
}

func (a *Accounts) with(user nextcloud.UserID, do func(*entry)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.byUser[user] == nil {
		a.byUser[user] = &entry{lock: newLock(), account: account{row: row{user: user}}}
	}
	do(a.byUser[user])
}

// peek returns a copy of a user's entry, without adding an unknown user to memory.
func (a *Accounts) peek(user nextcloud.UserID) entry {
	a.mu.Lock()
	defer a.mu.Unlock()
	if e := a.byUser[user]; e != nil {
		return *e
	}
	return entry{}
}

// lock is a mutex whose wait ends with a context.
type lock chan struct{}

func newLock() lock { return make(lock, 1) }

func (l lock) acquire(ctx context.Context) error {
	select {
	case l <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l lock) release() { <-l }
