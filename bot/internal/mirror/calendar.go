package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"tickler/bot/internal/accounts"
	"tickler/bot/internal/deliver"
	"tickler/bot/internal/wording"
	"tickler/nextcloud"
)

const (
	// listFor lets the users who are looked at together share one list of calendars.
	listFor = 10 * time.Second
	// makeAgainAfter is how long the server counts new calendars, refused ones too.
	makeAgainAfter = time.Hour
	// The bot looks for a user's share often at first.
	oftenFor, lookOften, lookSeldom = time.Hour, 20 * time.Second, 5 * time.Minute
)

// settleCalendar sees to it that the user's row names a calendar that may get their reminders.
// If there is none for now, it returns when to look again.
func (m *Mirror) settleCalendar(ctx context.Context, u *state, voice wording.Voice, askedAt time.Time) (time.Time, error) {
	if !u.active { // before anything is made
		if err := m.save(ctx, u, row{active: true}); err != nil {
			return time.Time{}, err
		}
	}
	c, err := m.choices(ctx, u.user)
	if err != nil {
		return time.Time{}, err
	}
	askedAgain := u.isWaiting() && askedAt.After(u.toldAt)
	chosen, isNews, err := m.choose(ctx, u, c, askedAgain)
	mayMake := !u.isWaiting() || askedAgain || u.unshared != "" || time.Since(m.refusedAt) >= makeAgainAfter
	if err != nil || chosen.ID == "" && !mayMake {
		return nextLookForShare(u.toldAt), err
	}

	// The id may have passed to someone new.
	if standing, err := m.Accounts.CheckEnabled(ctx, u.user, time.Now()); err != nil || standing == accounts.Deleted {
		return time.Now().Add(settleFor), err
	} else if standing == accounts.Disabled {
		return time.Now().Add(disabledFor), nil
	}
	if err := m.erase(ctx, c.made, cmp.Or(chosen.ID, u.unshared)); err != nil {
		return time.Time{}, err
	}
	if chosen.ID == "" {
		if chosen, err = m.makeShared(ctx, u, c, voice); err != nil {
			return time.Time{}, err
		} else if chosen.ID == "" {
			err := m.askForShare(ctx, u, c, voice, askedAgain)
			return nextLookForShare(u.toldAt), err
		}
	}
	return time.Time{}, m.use(ctx, u, chosen, voice, isNews || chosen.ID == u.unshared)
}

// choose picks among the calendars that are there, or gives the zero one. It reports whether the user has just offered it.
func (m *Mirror) choose(ctx context.Context, u *state, c choices, askedAgain bool) (nextcloud.Calendar, bool, error) {
	if calendar, inUse := find(c.usable, u.calendar); inUse {
		return calendar, false, nil
	}
	for _, calendar := range c.usable {
		switch {
		case calendar.Owner != u.user:
			return calendar, false, nil
		case !u.isWaiting(): // an earlier database may have chosen it
			if present, err := m.Client.Events(ctx, calendar.ID, string(prefixOf(m.Client.Self(), u.user))); err != nil || len(present) > 0 {
				return calendar, false, err
			}
		case !slices.Contains(u.passedOver, calendar.ID):
			return calendar, true, nil
		}
	}
	if askedAgain && len(u.passedOver) > 0 { // the user was told of the first
		calendar, stillShared := find(c.usable, u.passedOver[0])
		return calendar, stillShared, nil
	}
	return nextcloud.Calendar{}, false, nil
}

// makeShared makes a calendar and shares it, or gives the zero one if the server will not have that.
// It shares no older calendar: that may hold the reminders of an earlier holder of the id.
func (m *Mirror) makeShared(ctx context.Context, u *state, c choices, voice wording.Voice) (none nextcloud.Calendar, err error) {
	m.listedAt = time.Time{}
	if _, made := find(c.made, u.unshared); !made {
		u.unshared = prefixOf(m.Client.Self(), u.user).newCalendar()
		err = m.Client.MakeCalendar(ctx, u.unshared, voice.Render(wording.MirrorName))
	}
	if err == nil {
		err = m.Client.ShareCalendar(ctx, u.unshared, u.user)
	}
	if err != nil && !errors.Is(err, nextcloud.ErrThrottled) && !errors.Is(err, nextcloud.ErrForbidden) {
		return none, err
	}
	refusal := cmp.Or(err, errors.New("the share did not take effect"))
	if c, err = m.choices(ctx, u.user); err != nil {
		return none, err
	}
	if calendar, shared := find(c.usable, u.unshared); shared {
		return calendar, nil
	}
	if err := m.erase(ctx, c.made, ""); err != nil {
		return none, err
	}
	m.Log.Warn("the server allows no new shared calendar; the user can share one of theirs", "user", u.user, "error", refusal)
	u.unshared, m.refusedAt = "", time.Now()
	return none, nil
}

// askForShare tells the user to share a calendar, unless they have been told. One that they share already
// needs their word, since the bot cannot see who else reads it: the share may be a whole team's.
func (m *Mirror) askForShare(ctx context.Context, u *state, c choices, voice wording.Voice, askedAgain bool) error {
	if u.isWaiting() && !askedAgain {
		return nil
	}
	r, text := row{active: true, toldAt: time.Now()}, wording.Text(wording.MirrorNeedsShare(wording.Verbatim(m.Client.Self())))
	for _, calendar := range c.usable {
		r.passedOver = append(r.passedOver, calendar.ID)
	}
	if len(c.usable) > 0 {
		text = wording.Lines(text, wording.MirrorMayUse(wording.Title(c.usable[0].Name)))
	}
	if err := m.say(ctx, u, voice.Render(text), false); err != nil {
		return err
	}
	return m.save(ctx, u, r)
}

func (m *Mirror) use(ctx context.Context, u *state, calendar nextcloud.Calendar, voice wording.Voice, announce bool) error {
	if calendar.ID == u.calendar {
		return nil
	}
	if announce {
		sentence := wording.MirrorShared
		if calendar.Owner == u.user {
			sentence = wording.MirrorInYours
		}
		if err := m.say(ctx, u, voice.Render(sentence(wording.Title(calendar.Name))), true); err != nil {
			return err
		}
	}
	u.unshared = ""
	return m.save(ctx, u, row{active: true, calendar: calendar.ID})
}

// say may repeat itself after a crash.
func (m *Mirror) say(ctx context.Context, u *state, text string, silent bool) error {
	return m.Courier.Say(ctx, deliver.Post{Key: fmt.Sprintf("mirror/%s/%s", u.user, randomPart()), User: u.user, Text: text, Silent: silent})
}

// nextLookForShare is the same for the users who wait, so that they share a request.
func nextLookForShare(toldAt time.Time) time.Time {
	step := lookSeldom
	if time.Since(toldAt) < oftenFor {
		step = lookOften
	}
	return time.Now().Add(step - time.Duration(time.Now().UnixNano())%step)
}

func (m *Mirror) choices(ctx context.Context, user nextcloud.UserID) (choices, error) {
	if time.Since(m.listedAt) >= listFor {
		all, err := m.Client.Calendars(ctx)
		if err != nil {
			return choices{}, err
		}
		m.listed, m.listedAt = all, time.Now()
	}
	return choicesFor(user, m.Client.Self(), m.listed), nil
}

// erase deletes calendars that the bot has made, except one.
func (m *Mirror) erase(ctx context.Context, made []nextcloud.Calendar, except nextcloud.CalendarID) error {
	for _, calendar := range made {
		if calendar.ID == except {
			continue
		}
		m.listedAt = time.Time{}
		if err := m.Client.EraseCalendar(ctx, calendar.ID); err != nil {
			return err
		}
	}
	return nil
}
