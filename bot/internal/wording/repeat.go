package wording

import (
	"slices"
	"strings"
	"time"

	"tickler/scheduler/rule"
)

// Repeat words a schedule: "every hour from 09:00 to 17:00 on weekdays, until Fri 12 Mar".
// A start, a skipped day or a pause that is over goes unsaid. Only cron that words
// would make no clearer is quoted.
func (v Voice) Repeat(s rule.Schedule) string {
	if firings := v.oneOffFirings(s); len(firings) > 0 {
		return v.Render(Moments{Times: firings})
	}
	var text Text
	if s.Every.IsZero() {
		text = v.cronText(s)
	} else {
		text = v.stepText(s.Every, s.Start)
	}
	text = v.withWait(text, s)
	now := v.Now
	if s.Zone != "" {
		if zone, err := rule.LoadZone(s.Zone); err == nil && zone.String() != now.Location().String() {
			text, now = repeatInZone(text, Raw(zone.String())), now.In(zone)
		}
	}
	return v.Render(v.withConditions(v.withFilters(text, s), s, now))
}

func (v Voice) oneOffFirings(s rule.Schedule) []time.Time {
	if !s.Once {
		return nil
	}
	r, _ := rule.New(s, v.Now.Location(), v.Now) // a refused rule has no firings
	if due, past := r.Past(); past {
		return []time.Time{due}
	}
	return r.Upcoming(v.Now, maxTimes)
}

// stepText words a step, and what its start fixes: the day and the time of day.
func (v Voice) stepText(step rule.Span, start rule.Local) Text {
	text, date := everyText(step), start.Date
	if start.IsZero() || step.Elapsed() {
		return text
	}
	switch step.Unit {
	case rule.Weeks:
		text = stepOnWeekdays(text, stepWeekday[date.Weekday()])
	case rule.Months:
		text = stepOnDay(text, dayOrdinal[date.Day])
	case rule.Years:
		text = stepOnDate(text, dayInDate(date.Day), monthName[date.Month])
	}
	if meetsShortMonth(step, date) {
		text = stepOrLastDay(text)
	}
	if start.HasClock {
		text = daysBeforeTime.withTimes(text, atClocks(v.clockText(start.Clock)))
	}
	return text
}

func (v Voice) cronText(s rule.Schedule) Text {
	groups, ok := groupCron(s)
	text := joinList(Each(groups, v.cronGroupText), listAlso)
	if step := cycleAsStep(s, groups); !step.IsZero() {
		text = v.steppedGroupText(groups[0], step)
	} else if !ok {
		text = quotedCron(s)
	}
	if s.Working && (!ok || slices.ContainsFunc(groups, func(g cronGroup) bool { return !g.days.byMonth() || g.days.weekdays != 0 || len(g.days.nth) > 0 })) {
		return repeatOnWorkingDays(text)
	}
	return text
}

func quotedCron(s rule.Schedule) Text {
	quoted := And(Each(s.Cron, func(expr string) Text { return Raw(`"` + strings.Join(strings.Fields(expr), " ") + `"`) }))
	if s.Lunar {
		return lunarCron(quoted)
	}
	return repeatCron(quoted)
}

// withConditions adds the lead time, bounds and pauses of a schedule. Now is in its zone.
func (v Voice) withConditions(text Text, s rule.Schedule, now time.Time) Text {
	isAfter := func(l rule.Local, t time.Time) bool {
		return !l.IsZero() && rule.Instant(l.Date, l.Clock, now.Location()).After(t)
	}
	start, soon := s.Start, now
	switch {
	case s.Every.IsZero():
	case !s.Every.Elapsed():
		start.HasClock = false // stepText has it
	default:
		soon = s.Every.AddTo(now, 1) // "every 2 hours" implies a start within two hours
	}
	text = v.withWarnings(text, s.Leads())
	if s.Year != 0 {
		text = repeatInYear(text, Count(s.Year))
	}
	switch starts, ends := isAfter(s.Start, soon), !s.Until.IsZero(); {
	case starts && ends:
		text = repeatBetween(text, v.localText(start), v.localText(s.Until))
	case starts:
		text = repeatStarting(text, v.localText(start))
	case ends:
		text = repeatUntil(text, v.localText(s.Until))
	}
	if skipped := append(recurringExceptions(s), v.datesFrom(rule.DateOf(now), s.Skip, s.Except)...); len(skipped) > 0 {
		text = repeatExcept(text, And(skipped))
	}
	text = v.withMoves(text, s, now)
	if isAfter(s.PausedUntil, now) {
		text = repeatPausedUntil(text, v.localText(s.PausedUntil))
	}
	return text
}

// datesFrom words the dates, ranges and times that are skipped from today on, and leaves out the middle of a long list.
func (v Voice) datesFrom(today rule.Date, dates []rule.Date, except rule.Except) []Text {
	var daysAway []int
	for _, d := range dates {
		if d.Compare(today) >= 0 {
			daysAway = append(daysAway, dayNumber(d)-dayNumber(today))
		}
	}
	slices.Sort(daysAway)
	date := func(days int) Text { return v.dateText(today.AddDays(days)) }
	items := withRanges(slices.Compact(daysAway), func(day int) Text { return On(date(day)) },
		func(first, last int) Text { return dateRange(date(first), date(last)) })
	for _, r := range except.Ranges {
		if r.Until.Compare(today) >= 0 {
			items = append(items, dateRange(v.dateText(r.From), v.dateText(r.Until)))
		}
	}
	for _, l := range except.Times {
		if l.Date.Compare(today) >= 0 {
			items = append(items, On(v.localText(l)))
		}
	}
	const most = 8
	if len(items) > most {
		return slices.Concat(items[:most/2], []Text{Raw("…")}, items[len(items)-2:])
	}
	return items
}

func (v Voice) localText(l rule.Local) Text {
	if !l.HasClock {
		return v.dateText(l.Date)
	}
	return dateWithTime(v.dateText(l.Date), atClocks(v.clockText(l.Clock)))
}
