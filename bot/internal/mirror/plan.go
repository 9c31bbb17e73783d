package mirror

import (
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"tickler/nextcloud"
)

// prefix starts the id of each calendar that the bot makes for one user, and the UID of each event
// of theirs. Nothing else is touched. Both end in a random part, since the trash bin keeps old names.
type prefix string

func prefixOf(bot, user nextcloud.UserID) prefix {
	return prefix("tickler-" + digest(string(bot), string(user)) + "-")
}

func (p prefix) newCalendar() nextcloud.CalendarID {
	return nextcloud.CalendarID(string(p) + randomPart())
}

func (p prefix) newUID(key string) string { return string(p) + key + "-" + randomPart() }

func (p prefix) keyOf(uid string) string {
	key, _, _ := strings.Cut(strings.TrimPrefix(uid, string(p)), "-")
	return key
}

func randomPart() string { return strings.ToLower(rand.Text()[:12]) }

// plan is the writes that make a calendar show what is wanted.
type plan struct {
	// put has the UID of the event that it replaces, or none.
	put []wantedEvent
	// remove holds UIDs.
	remove []string
	// kept are the events that need no write.
	kept []nextcloud.Event
}

func (p plan) isEmpty() bool { return len(p.put)+len(p.remove) == 0 }

// compare holds the wanted events against those that are present.
func compare(wanted []wantedEvent, present []nextcloud.Event, ours prefix, now time.Time) (p plan) {
	byKey := map[string]wantedEvent{}
	for _, w := range wanted {
		byKey[w.key] = w
	}
	for _, e := range present {
		key := ours.keyOf(e.UID)
		switch w, isWanted := byKey[key]; {
		case !isWanted: // or a duplicate
			p.remove = append(p.remove, e.UID)
		case w.isShownBy(e, now):
			p.kept = append(p.kept, e)
		default:
			w.UID = e.UID
			p.put = append(p.put, w)
		}
		delete(byKey, key)
	}
	for _, w := range wanted {
		if _, missing := byKey[w.key]; missing {
			p.put = append(p.put, w)
		}
	}
	return p
}

// isShownBy reports whether an event has enough of the wanted starts, and no other that is still to come.
func (w wantedEvent) isShownBy(e nextcloud.Event, now time.Time) bool {
	coming := slices.DeleteFunc(slices.Clone(e.Starts), func(start time.Time) bool { return !start.After(now) })
	return e.Title == w.Title && e.Description == w.Description &&
		len(coming) >= w.needed && len(coming) <= len(w.Starts) && slices.EqualFunc(coming, w.Starts[:len(coming)], time.Time.Equal)
}

// choices are the calendars in the bot's list that have to do with one user.
type choices struct {
	// made are those that the bot has made for the holders of the user's id.
	made []nextcloud.Calendar
	// usable are those that may get the user's reminders: one of made that is shared
	// with them, and then those of their own that the bot may write to.
	usable []nextcloud.Calendar
}

func choicesFor(user, bot nextcloud.UserID, all []nextcloud.Calendar) (c choices) {
	var theirs []nextcloud.Calendar
	for _, calendar := range all {
		live := !calendar.Trashed && !calendar.ReadOnly
		switch {
		case calendar.Owner == bot && strings.HasPrefix(string(calendar.ID), string(prefixOf(bot, user))):
			if c.made = append(c.made, calendar); live && c.usable == nil && slices.Contains(calendar.SharedWith, user) {
				c.usable = append(c.usable, calendar)
			}
		case calendar.Owner == user && user != bot && live:
			theirs = append(theirs, calendar)
		}
	}
	c.usable = append(c.usable, theirs...)
	return c
}

func find(calendars []nextcloud.Calendar, id nextcloud.CalendarID) (nextcloud.Calendar, bool) {
	if i := slices.IndexFunc(calendars, func(c nextcloud.Calendar) bool { return c.ID == id }); i >= 0 {
		return calendars[i], true
	}
	return nextcloud.Calendar{}, false
}
