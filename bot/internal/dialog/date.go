package dialog

import (
	"time"

	"tickler/bot/internal/wording"
)

// tellDate gives a day in both calendars, and how far off it is.
func (c *chat) tellDate() {
	const day = 24 * time.Hour
	date, today := c.req.From, c.today()
	left := time.Date(date.Year, date.Month, date.Day, 0, 0, 0, 0, time.UTC).Sub(time.Date(today.Year, today.Month, today.Day, 0, 0, 0, 0, time.UTC)) / day
	sentence := wording.DayInBothCalendars
	if left == 0 {
		sentence = wording.TodayInBothCalendars
	}
	c.say(wording.Spaced(
		sentence(wording.Day(date), wording.LunarDay(date)),
		wording.If(left > 1, wording.DaysAway(wording.Count(left))),
	))
}
