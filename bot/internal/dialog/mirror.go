package dialog

import (
	"cmp"
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/wording"
	"tickler/scheduler"
)

// switchCalendar changes the setting. Package mirror does the rest, once that is saved.
func (c *chat) switchCalendar(wish scheduler.Toggle) {
	c.replacedSettings.ShowInCalendar = cmp.Or(c.settings.ShowInCalendar, scheduler.Off)
	c.ownEdit().Settings.ShowInCalendar, c.settings.ShowInCalendar = wish, wish
	if wish == scheduler.Off {
		c.say(wording.MirrorStopped)
		return
	}
	c.State.CalendarStarted = c.message.At
	c.say(wording.MirrorStarted)
}

// stopsCalendar reports whether the message is a "stop" or a "cancel that" right after the calendar was
// switched on, and then switches it off. It is not about whichever reminder was spoken of before.
func (c *chat) stopsCalendar(started time.Time) bool {
	m, d := c.message, c.message.Meaning.Draft
	stops := m.Meaning.JustStop || d.Drops || d.Action == intent.Cancel && d.Ref.IsBare()
	if !stops || !m.Addressed || m.About != nil || m.At.Sub(started) > followUpLife {
		return false
	}
	if last, ok := c.lastDelivery(anyItem); ok && last.In(c.world.Room) && last.Ended.After(started) {
		return false
	}
	c.carryOut(c.held, intent.Request{Action: intent.Settings, Language: d.Language, Set: intent.Preferences{ShowInCalendar: scheduler.Off}})
	return true
}
