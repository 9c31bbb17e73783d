package wording

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"tickler/scheduler/rule"
)

// repeatWords is a language's words for repeats.
type repeatWords interface {
	// routine tells which days, and when on them.
	routine(days dayChoice, times dayTimes) string
	// steps tells a step, and what its start fixes: the day and the time of day.
	steps(step rule.Span, start rule.Local) string
	every(step rule.Span) string
	phrases() repeatPhrases
}

// repeatPhrases are the small words around a repeat. All but the first two are
// formats with one argument.
type repeatPhrases struct {
	and, at                                            string
	cron, lunarCron, zone                              string
	before, year, starting, until, except, pausedUntil string
}

// Every tells a step: "every minute", "every 15 minutes".
func (v Voice) Every(step rule.Span) string { return v.calendar().every(step) }

// Repeat tells a schedule: "every hour from 09:00 to 17:00 on weekdays, until Fri 12 Mar".
// A start, a skipped day or a pause that is over goes unsaid. Only cron that words
// would make no clearer is quoted.
func (v Voice) Repeat(s rule.Schedule) string {
	if firings := v.oneOffFirings(s); len(firings) > 0 {
		return enumerate(wordsFor(firings, v.Moment), v.calendar().phrases().and)
	}
	text := v.calendar().steps(s.Every, s.Start)
	if s.Every.IsZero() {
		text = v.routines(s)
	}
	now := v.Now
	if zone, err := rule.LoadZone(s.Zone); err == nil && zone.String() != now.Location().String() {
		text += " " + fmt.Sprintf(v.calendar().phrases().zone, zone)
		now = now.In(zone)
	}
	return strings.Join(append([]string{text}, v.conditions(s, now)...), ", ")
}

func (v Voice) oneOffFirings(s rule.Schedule) []time.Time {
	if !s.Once {
		return nil
	}
	r, _ := rule.New(s, v.Now.Location(), v.Now) // a refused rule has no firings
	if due, past := r.Past(); past {
		return []time.Time{due}
	}
	return r.Upcoming(v.Now, len(s.Cron)+1)
}

func (v Voice) routines(s rule.Schedule) string {
	phrases := v.calendar().phrases()
	routines, ok := routinesOf(s)
	if !ok {
		quoted := enumerate(wordsFor(s.Cron, func(expr string) string { return `"` + spaced(expr) + `"` }), phrases.and)
		if s.Lunar {
			return fmt.Sprintf(phrases.lunarCron, quoted)
		}
		return fmt.Sprintf(phrases.cron, quoted)
	}
	return strings.Join(wordsFor(routines, func(r routine) string { return v.calendar().routine(r.days, r.times) }), ", "+phrases.and+" ")
}

// conditions tells the lead, bounds and breaks of a schedule. Now is in its zone.
func (v Voice) conditions(s rule.Schedule, now time.Time) []string {
	phrases := v.calendar().phrases()
	var parts []string
	say := func(applies bool, phrase string, value string) {
		if applies {
			parts = append(parts, fmt.Sprintf(phrase, value))
		}
	}
	ahead := func(l rule.Local, of time.Time) bool {
		return !l.IsZero() && rule.Instant(l.Date, l.Clock, now.Location()).After(of)
	}
	start, soon := s.Start, now
	switch {
	case s.Every.IsZero():
	case !s.Every.Elapsed():
		start.HasClock = false // the step has told it
	default:
		soon = s.Every.AddTo(now, 1) // "every 2 hours" starts within two hours unasked
	}
	skipped := slices.DeleteFunc(slices.SortedFunc(slices.Values(s.Skip), rule.Date.Compare),
		func(d rule.Date) bool { return d.Compare(rule.DateOf(now)) < 0 })

	say(!s.Before.IsZero(), phrases.before, v.Span(s.Before))
	say(s.Year != 0, phrases.year, fmt.Sprint(s.Year))
	say(ahead(s.Start, soon), phrases.starting, v.local(start))
	say(!s.Until.IsZero(), phrases.until, v.local(s.Until))
	say(len(skipped) > 0, phrases.except, enumerate(v.dayRanges(slices.Compact(skipped)), phrases.and))
	say(ahead(s.PausedUntil, now), phrases.pausedUntil, v.local(s.PausedUntil))
	return parts
}

// dayRanges tells rising dates as ranges does numbers, and leaves out the middle of a long list.
func (v Voice) dayRanges(dates []rule.Date) []string {
	epoch := rule.Date{Year: 1970, Month: time.January, Day: 1}
	days := make([]int, len(dates))
	for i, d := range dates {
		days[i] = int(rule.Instant(d, rule.Clock{}, time.UTC).Unix() / (24 * 60 * 60))
	}
	const most = 8
	items := ranges(days, func(n int) string { return v.Day(epoch.AddDays(n)) }, "–")
	if len(items) > most {
		return slices.Concat(items[:most/2], []string{"…"}, items[len(items)-2:])
	}
	return items
}

func (v Voice) local(l rule.Local) string {
	if !l.HasClock {
		return v.Day(l.Date)
	}
	return spaced(v.Day(l.Date), v.calendar().phrases().at, v.Clock(l.Clock))
}

// ranges tells rising numbers one by one, but four or more in a row as "first to last".
func ranges(values []int, word func(int) string, to string) []string {
	var items []string
	for len(values) > 0 {
		run := 1
		for run < len(values) && values[run] == values[0]+run {
			run++
		}
		if run >= 4 {
			items = append(items, spaced(word(values[0]), to, word(values[run-1])))
		} else {
			items = append(items, wordsFor(values[:run], word)...)
		}
		values = values[run:]
	}
	return items
}
