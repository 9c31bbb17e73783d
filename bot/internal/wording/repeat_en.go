package wording

import (
	"fmt"
	"strconv"
	"time"

	"tickler/scheduler/rule"
)

var englishNth = map[int]string{1: "first", 2: "second", 3: "third", 4: "fourth", 5: "fifth", rule.Last: "last"}

func (englishCalendar) phrases() repeatPhrases {
	return repeatPhrases{
		and: "and", at: "at",
		cron: "by the cron rule %s", lunarCron: "by the cron rule %s in the lunar calendar", zone: "(%s time)",
		before: "%s in advance", year: "in %s only", starting: "starting %s", until: "until %s",
		except: "except %s", pausedUntil: "paused until %s",
	}
}

func (e englishCalendar) steps(step rule.Span, start rule.Local) string {
	var day, clock string
	switch {
	case start.IsZero():
	case step.Unit == rule.Weeks:
		day = "on " + start.Date.Weekday().String()
	case step.Unit == rule.Months:
		day = "on the " + englishOrdinal(start.Date.Day)
	case step.Unit == rule.Years:
		day = fmt.Sprintf("on %d %s", start.Date.Day, start.Date.Month)
	}
	if stopsShort(step, start.Date) {
		day += " (or the month's last day)"
	}
	if start.HasClock && !step.Elapsed() {
		clock = "at " + e.Clock(start.Clock)
	}
	return spaced(e.every(step), day, clock)
}

func (e englishCalendar) every(step rule.Span) string {
	if step.Count == 1 {
		return "every " + englishUnits[step.Unit]
	}
	return "every " + e.Span(step)
}

func (e englishCalendar) routine(days dayChoice, times dayTimes) string {
	parts := wordsFor(times.beats, e.beat)
	if len(times.clocks) > 0 {
		parts = append(parts, "at "+enumerate(wordsFor(times.clocks, e.Clock), "and"))
	}
	if len(times.beats) == 0 {
		return spaced(e.days(days, false), parts[0])
	}
	return spaced(enumerate(parts, "and"), e.days(days, true))
}

func (e englishCalendar) beat(b beat) string {
	text := e.every(b.step)
	if len(b.marks) > 0 {
		text += " at " + enumerate(wordsFor(b.marks, func(minute int) string { return fmt.Sprintf(":%02d", minute) }), "and")
	}
	if b.offset > 0 {
		text += fmt.Sprintf(", counting from :%02d", b.offset)
	}
	if b.allDay {
		return text
	}
	return spaced(text, "from", e.Clock(b.from), "to", e.Clock(b.to))
}

// days says "every Monday" to open a phrase, and "on Mondays" after a beat's "every".
func (e englishCalendar) days(d dayChoice, afterBeat bool) string {
	var parts []string
	if d.byMonth() {
		parts = append(parts, e.daysOfMonth(d, afterBeat))
	}
	if d.weekdays != 0 || !d.byMonth() {
		text := e.daysOfWeek(d, afterBeat)
		if len(d.months) > 0 {
			text = spaced(text, "in", e.months(d))
		}
		parts = append(parts, text)
	}
	return enumerate(parts, "and")
}

func (englishCalendar) daysOfWeek(d dayChoice, afterBeat bool) string {
	named := func(plural string) string {
		return enumerate(ranges(d.week(), func(day int) string { return time.Weekday(day%7).String() + plural }, "to"), "and")
	}
	opening, following := "every "+named(""), "on "+named("s")
	switch d.weekdays {
	case 0:
		opening, following = "every day", ""
	case workingDays:
		opening, following = "every weekday", "on weekdays"
	case weekendDays:
		following = "on weekends"
	}
	if afterBeat {
		return following
	}
	return opening
}

func (e englishCalendar) daysOfMonth(d dayChoice, afterBeat bool) string {
	var text string
	switch {
	case d.yearly() && d.lunar:
		text = "on " + e.lunarDay(rule.LunarDate{Month: d.months[0], Day: d.days[0]})
	case d.yearly():
		text = fmt.Sprintf("on %d %s", d.days[0], time.Month(d.months[0]))
	default:
		items := ranges(d.days, englishOrdinal, "to")
		for _, nth := range d.nth {
			items = append(items, spaced(englishNth[nth.N], nth.Weekday.String()))
		}
		if d.lastDay {
			items = append(items, "last day")
		}
		text = spaced("on the", enumerate(items, "and"), "of", e.months(d))
	}
	if len(d.months) > 0 && !afterBeat {
		text = "every year " + text
	}
	if d.sometimesMissing() {
		text += " (when there is one)"
	}
	return text
}

func (englishCalendar) months(d dayChoice) string {
	switch {
	case len(d.months) == 0 && d.lunar:
		return "every lunar month"
	case len(d.months) == 0:
		return "every month"
	case len(d.months) == 1 && d.lunar:
		return "lunar month " + strconv.Itoa(d.months[0])
	case d.lunar:
		return "lunar months " + enumerate(ranges(d.months, strconv.Itoa, "to"), "and")
	}
	return enumerate(ranges(d.months, func(month int) string { return time.Month(month).String() }, "to"), "and")
}

func englishOrdinal(day int) string {
	if last := day % 10; last >= 1 && last <= 3 && day/10 != 1 {
		return strconv.Itoa(day) + [...]string{"st", "nd", "rd"}[last-1]
	}
	return strconv.Itoa(day) + "th"
}
