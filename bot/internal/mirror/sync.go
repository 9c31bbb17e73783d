package mirror

import (
	"cmp"
	"context"
	"errors"
	"time"

	"tickler/bot/internal/accounts"
	"tickler/bot/internal/deliver"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
	"tickler/scheduler"
)

const (
	// checkEvery is how long a calendar is trusted to be as the bot left it.
	checkEvery = 6 * time.Hour
	// disabledFor is the pause for a user who is disabled.
	disabledFor = 30 * time.Minute
	// turnLength is how long one user's writes go on before the others have their turn.
	turnLength = 10 * time.Second
)

// sync does what a user's file asks for, and returns when to look again without a change, if ever.
func (m *Mirror) sync(ctx context.Context, u *state, askedAt time.Time) (time.Time, error) {
	standing, err := m.Accounts.Check(ctx, u.user)
	if err != nil {
		return time.Time{}, err
	}
	if !askedAt.IsZero() {
		u.checkedAt, m.listedAt = time.Time{}, time.Time{}
	}
	saved, known := m.Scheduler.Saved(scheduler.Owner(u.user))
	switch wish := saved.Settings.ShowInCalendar; {
	case standing == accounts.Deleted, !m.People.Allowed(u.user): // their reminders will not come
	case !known:
		return time.Time{}, nil
	case wish == scheduler.On:
		return m.show(ctx, u, saved.Jobs, askedAt)
	}
	// A new database does not know whether the last one had finished clearing.
	if u.active || !u.stored || !askedAt.IsZero() {
		return m.stop(ctx, u)
	}
	return time.Time{}, nil
}

func (m *Mirror) show(ctx context.Context, u *state, jobs []scheduler.Entry, askedAt time.Time) (time.Time, error) {
	trusted := time.Since(u.checkedAt) < checkEvery
	if !trusted {
		u.names = map[string]string{}
	}
	ours, voice := prefixOf(m.Client.Self(), u.user), m.People.Voice(ctx, u.user, time.UTC)
	wanted := eventsOf(jobs, reader{voice, func(id string) wording.Person { return m.person(ctx, u, id) }})
	if trusted && compare(wanted, u.present, ours, voice.Now).isEmpty() {
		return u.checkedAt.Add(checkEvery), nil
	}
	u.checkedAt = time.Time{}
	if next, err := m.settleCalendar(ctx, u, voice, askedAt); err != nil || !next.IsZero() {
		return next, err
	}
	present, err := m.Client.Events(ctx, u.calendar, string(ours))
	if err != nil {
		return time.Time{}, err
	}
	if finished, err := m.write(ctx, u, compare(wanted, present, ours, voice.Now)); err != nil || !finished {
		return time.Now(), err
	}
	u.checkedAt = time.Now()
	return u.checkedAt.Add(checkEvery), nil
}

// person words an addressee of the user's.
func (m *Mirror) person(ctx context.Context, u *state, id string) wording.Person {
	switch id {
	case string(u.user):
		return wording.You
	case deliver.Everyone:
		return wording.Everyone
	}
	name, found := u.names[id]
	if !found {
		if name, found = m.Courier.DisplayName(ctx, u.user, nextcloud.UserID(id)); found {
			u.names[id] = name
		}
	}
	return wording.Named(wording.Title(name))
}

// write makes the changes that fit into one turn, and reports whether those were all.
func (m *Mirror) write(ctx context.Context, u *state, p plan) (bool, error) {
	ours, began := prefixOf(m.Client.Self(), u.user), time.Now()
	if finished, err := m.remove(ctx, u.calendar, p.remove, began.Add(turnLength)); !finished {
		return false, err
	}
	u.present = p.kept
	var rejected error
	for _, w := range p.put {
		if time.Since(began) > turnLength {
			return false, nil
		}
		w.UID = cmp.Or(w.UID, ours.newUID(w.key))
		switch err := m.Client.PutEvent(ctx, u.calendar, w.Event); {
		case errors.Is(err, nextcloud.ErrRejected): // the others may still be taken
			rejected = err
		case err != nil:
			return false, err
		}
		u.present = append(u.present, w.Event)
	}
	return rejected == nil, rejected
}

// remove deletes events until a time, unless that is zero, and reports whether it has deleted all.
func (m *Mirror) remove(ctx context.Context, in nextcloud.CalendarID, uids []string, until time.Time) (bool, error) {
	for _, uid := range uids {
		if !until.IsZero() && time.Now().After(until) {
			return false, nil
		}
		if err := m.Client.DeleteEvent(ctx, in, uid); err != nil {
			return false, err
		}
	}
	return true, nil
}

func (m *Mirror) stop(ctx context.Context, u *state) (time.Time, error) {
	u.present, u.checkedAt, u.unshared = nil, time.Time{}, ""
	if _, finished, err := m.clear(ctx, u.user, time.Now().Add(turnLength)); !finished {
		return time.Now(), err
	}
	return time.Time{}, m.save(ctx, u, row{})
}

// Clear erases the calendars that the bot has made for a user, and deletes its events
// from theirs. It reports whether there were any. Run must not be under way.
func (m *Mirror) Clear(ctx context.Context, user nextcloud.UserID) (found bool, err error) {
	found, _, err = m.clear(ctx, user, time.Time{})
	return found, err
}

func (m *Mirror) clear(ctx context.Context, user nextcloud.UserID, until time.Time) (found, finished bool, err error) {
	c, err := m.choices(ctx, user)
	if err == nil {
		err = m.erase(ctx, c.made, "")
	}
	if err != nil {
		return false, false, err
	}
	found, ours := len(c.made) > 0, prefixOf(m.Client.Self(), user)
	for _, calendar := range c.usable {
		if calendar.Owner != user {
			continue
		}
		present, err := m.Client.Events(ctx, calendar.ID, string(ours))
		if err != nil {
			return found, false, err
		}
		found = found || len(present) > 0
		if finished, err := m.remove(ctx, calendar.ID, compare(nil, present, ours, time.Now()).remove, until); !finished {
			return found, false, err
		}
	}
	return found, true, nil
}
