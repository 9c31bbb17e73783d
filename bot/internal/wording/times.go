package wording

import (
	"cmp"
	"strings"
	"time"

	"tickler/scheduler/rule"
)

// Moment words a time so that it follows "I'll remind you": "tomorrow, Tue 2 Mar, at 15:00".
func (v Voice) Moment(t time.Time) string { return v.Render(Moments{Times: []time.Time{t}}) }

// Moments are rising times, each day named once: "on Tue 2 Mar at 08:00 and 20:00".
type Moments struct {
	Times []time.Time
	// Lunar adds the lunar date of each day.
	Lunar bool
}

func (m Moments) render(v Voice) string {
	var days And
	var clocks []Text
	for i, t := range m.Times {
		date, clock := v.dateAndClock(t)
		if clocks = append(clocks, clock); i+1 < len(m.Times) && rule.DateOf(m.Times[i+1].In(v.Now.Location())) == date {
			continue
		}
		day := v.momentOn(date)(v.dateText(date), atClocks(clocks...))
		days, clocks = append(days, WithRemarks(day, []Text{If(m.Lunar, LunarDay(date))})), nil
	}
	return v.Render(days)
}

func (v Voice) momentOn(date rule.Date) func(date, at Text) Message {
	switch away := dayNumber(date) - dayNumber(rule.DateOf(v.Now)); {
	case v.AnyDay:
	case away == -1:
		return momentYesterday
	case away == 0:
		return momentToday
	case away == 1:
		return momentTomorrow
	}
	return momentOnDate
}

// Stamp words a time briefly, for lists: "Tue 2 Mar, 15:00".
func (v Voice) Stamp(t time.Time) string {
	date, clock := v.dateAndClock(t)
	return v.Render(dateStamp(v.dateText(date), clock))
}

// showSecondsWithin is how near a time must be for its seconds to be shown.
const showSecondsWithin = 50 * time.Second

// dateAndClock returns the user's date and time of day. The second pass through a
// repeated hour gets its offset, which alone sets it apart from the first.
func (v Voice) dateAndClock(t time.Time) (rule.Date, Text) {
	t = t.In(v.Now.Location())
	local := rule.LocalOf(t)
	shown := local.Clock
	if t.Sub(v.Now).Abs() > showSecondsWithin {
		shown.Second = 0
	}
	clock := v.clockText(shown)
	if rule.Instant(local.Date, local.Clock, t.Location()).Unix() != t.Unix() {
		clock = clockWithOffset(clock, Raw(t.Format("-07:00")))
	}
	return local.Date, clock
}

// dayNumber counts the days from 1 January 1970.
func dayNumber(d rule.Date) int {
	return int(rule.Instant(d, rule.Clock{}, time.UTC).Unix() / (24 * 60 * 60))
}

// Day words weekday and date, and the year if it is not this one: "Tue 2 Mar".
func (v Voice) Day(d rule.Date) string { return v.Render(v.dateText(d)) }

func (v Voice) dateText(d rule.Date) Text {
	weekday, day, month := weekdayShort[d.Weekday()], dayInDate(d.Day), monthShort[d.Month]
	if d.Year != v.Now.Year() {
		return dateWithYear(weekday, day, month, Count(d.Year))
	}
	return dateThisYear(weekday, day, month)
}

// dayInDate is the number beside a month's name. Some languages mark the first: "1er mars", "2 mars".
func dayInDate(day int) Text {
	if day == 1 {
		return dateFirstDay
	}
	return Count(day)
}

// LunarDay words the day and month of the lunar calendar on which a date falls.
func (v Voice) LunarDay(d rule.Date) string {
	lunar, date := d.Lunar(), lunarDate
	if lunar.Leap {
		date = lunarLeapDate
	}
	return v.Render(date(Count(lunar.Day), Count(lunar.Month)))
}

// Clock words a time of day, with seconds only if there are any.
func (v Voice) Clock(c rule.Clock) string { return v.Render(v.clockText(c)) }

func (v Voice) clockText(c rule.Clock) Text {
	hour, minutes, _ := strings.Cut(c.String(), ":")
	if v.TwelveHour {
		return clock12Hour[c.Hour](Raw(minutes))
	}
	return clock24Hour(Raw(hour), Raw(minutes))
}

func atClocks(clocks ...Text) Text { return clockAt(And(clocks)) }

// On is a Day or a Stamp as the time at which something happens: "le mardi 2 mars".
func On(date Text) Text { return dateOn(date) }

// Range is like On, from one Day or Stamp to another.
func Range(first, last Text) Text { return dateRange(first, last) }

// Span words a length of time: "15 minutes", "2 hours 15 minutes".
func (v Voice) Span(s rule.Span) string {
	const mostInOneUnit = 90
	if s.Count <= mostInOneUnit || s.Unit != rule.Minutes && s.Unit != rule.Seconds {
		return v.Render(wordsOfUnit(s).length(Count(s.Count)))
	}
	seconds := int(s.Duration() / time.Second)
	var parts []Text
	for _, part := range []rule.Span{
		{Count: seconds / 3600, Unit: rule.Hours}, {Count: seconds / 60 % 60, Unit: rule.Minutes}, {Count: seconds % 60, Unit: rule.Seconds},
	} {
		if !part.IsZero() {
			parts = append(parts, wordsOfUnit(part).length(Count(part.Count)))
		}
	}
	return v.Render(joinEach(parts, lengthSum))
}

// Every words a step: "every minute", "every 15 minutes".
func (v Voice) Every(step rule.Span) string { return v.Render(everyText(step)) }

func everyText(step rule.Span) Text {
	if step.Count == 1 {
		return wordsOfUnit(step).everyOne
	}
	return wordsOfUnit(step).every(Count(step.Count))
}

// wordsOfUnit takes the zero Span, which has no unit, as minutes.
func wordsOfUnit(s rule.Span) unitWords { return unitSentences[cmp.Or(s.Unit, rule.Minutes)] }
