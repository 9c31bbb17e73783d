package rule

import "tickler/scheduler/rule/internal/lunar"

// LunarDate is a day of the Vietnamese lunar calendar. A leap month has the
// number of the month before it.
type LunarDate struct {
	Year, Month, Day int
	Leap             bool
}

const longLunarMonth = 30

// Lunar returns the same day in the Vietnamese lunar calendar.
func (d Date) Lunar() LunarDate {
	day := d.number()
	m := lunar.MonthOf(day)
	return LunarDate{Year: m.Year, Month: m.Number, Day: day - m.First + 1, Leap: m.Leap}
}

// Gregorian returns the same day in the Gregorian calendar, or false if there is
// no such month or day. Day 30 of a short month is its 29th.
func (l LunarDate) Gregorian() (Date, bool) {
	if l.Year < 1 || l.Year > lastYear || l.Day < 1 || l.Day > longLunarMonth {
		return Date{}, false
	}
	m, ok := lunar.Find(l.Year, l.Month, l.Leap)
	if !ok {
		return Date{}, false
	}
	return dateOfNumber(m.First + min(l.Day, m.Days) - 1), true
}
