package wording

import (
	"fmt"
	"math"
	"time"

	"tickler/scheduler/rule"
)

// timeWords is a language's words for dates, times and lengths of time.
type timeWords interface {
	// moment joins a day and a time; daysAway is 0 for today and 1 for tomorrow.
	moment(day, clock string, daysAway int) string
	day(d rule.Date, withYear bool) string
	twelveHour(c rule.Clock) string
	amount(s rule.Span) string
	lunarDay(d rule.LunarDate) string
}

// Moment tells a time so that it follows "I'll remind you": "tomorrow, Tue 2 Mar, at 15:00".
func (v Voice) Moment(t time.Time) string {
	date, clock := v.onTheWall(t)
	midnight := func(d rule.Date) time.Time { return rule.Instant(d, rule.Clock{}, time.UTC) }
	daysAway := midnight(date).Sub(midnight(rule.DateOf(v.Now))) / (24 * time.Hour)
	return v.calendar().moment(v.Day(date), clock, int(daysAway))
}

// Dated is a Moment that holds on any day: "on Tue 2 Mar at 15:00".
func (v Voice) Dated(t time.Time) string {
	date, clock := v.onTheWall(t)
	return v.calendar().moment(v.Day(date), clock, math.MaxInt)
}

// Stamp tells a time briefly, for lists: "Tue 2 Mar, 15:00".
func (v Voice) Stamp(t time.Time) string {
	date, clock := v.onTheWall(t)
	return v.Day(date) + ", " + clock
}

// secondsMatter is how near a time must be for its seconds to be told.
const secondsMatter = 50 * time.Second

// onTheWall returns the user's date and time of day. The second pass through a
// repeated hour gets its offset, which alone tells it from the first.
func (v Voice) onTheWall(t time.Time) (rule.Date, string) {
	t = t.In(v.Now.Location())
	local := rule.LocalOf(t)
	shown := local.Clock
	if t.Sub(v.Now).Abs() > secondsMatter {
		shown.Second = 0
	}
	clock := v.Clock(shown)
	if rule.Instant(local.Date, local.Clock, t.Location()).Unix() != t.Unix() {
		clock += t.Format(" (UTC-07:00)")
	}
	return local.Date, clock
}

// Day tells weekday and date, and the year if it is not this one: "Tue 2 Mar".
func (v Voice) Day(d rule.Date) string { return v.calendar().day(d, d.Year != v.Now.Year()) }

// Clock tells a time of day, with seconds only if there are any.
func (v Voice) Clock(c rule.Clock) string {
	if v.TwelveHour {
		return v.calendar().twelveHour(c)
	}
	return c.String()
}

// dial returns a time as the hands of a clock show it: "3:00" for 15:00.
func dial(c rule.Clock) string {
	return fmt.Sprint((c.Hour+11)%12+1, c.String()[len("15"):])
}

// Span tells a length of time: "15 minutes", "2 hours 15 minutes".
func (v Voice) Span(s rule.Span) string {
	if s.IsZero() {
		return v.calendar().amount(rule.Span{Unit: rule.Minutes})
	}
	const mostInOneUnit = 90
	if s.Count <= mostInOneUnit || s.Unit != rule.Minutes && s.Unit != rule.Seconds {
		return v.calendar().amount(s)
	}
	seconds := int(s.Duration() / time.Second)
	var parts []string
	for _, part := range []rule.Span{
		{Count: seconds / 3600, Unit: rule.Hours}, {Count: seconds / 60 % 60, Unit: rule.Minutes}, {Count: seconds % 60, Unit: rule.Seconds},
	} {
		if !part.IsZero() {
			parts = append(parts, v.calendar().amount(part))
		}
	}
	return spaced(parts...)
}

// LunarDay tells the day and month of the lunar calendar on which a date falls.
func (v Voice) LunarDay(d rule.Date) string { return v.calendar().lunarDay(d.Lunar()) }
