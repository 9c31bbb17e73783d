package when

import (
	"cmp"
	"slices"
	"time"

	"tickler/scheduler/rule"
)

// cronTimes is each time of day of some cron expressions: clocks[i] fires on dates[i].
type cronTimes struct {
	clocks []rule.Clock
	dates  []string
}

func cronTimesOf(crons []string) (cronTimes, bool) {
	var all cronTimes
	for _, cron := range crons {
		pattern, err := rule.ParseCron(cron)
		if err != nil {
			return all, false
		}
		dates := dateText(pattern)
		for _, hour := range pattern.Hours.Values() {
			for _, minute := range pattern.Minutes.Values() {
				all.clocks, all.dates = append(all.clocks, rule.Clock{Hour: hour, Minute: minute}), append(all.dates, dates)
			}
		}
	}
	return all, true
}

// byDates yields each set of date fields with its times of day, in order.
func (t cronTimes) byDates(yield func(dates string, clocks []rule.Clock) bool) {
	for i, dates := range t.dates {
		if slices.Index(t.dates, dates) < i {
			continue
		}
		var clocks []rule.Clock
		for j, c := range t.clocks {
			if t.dates[j] == dates {
				clocks = append(clocks, c)
			}
		}
		if !yield(dates, clocks) {
			return
		}
	}
}

// retimeCrons puts in new days or times. One new time replaces only the old one
// that is nearest, so that the others of a day are never lost.
func (r *resolver) retimeCrons(given clause, clocks []rule.Clock, around *rule.Clock) *Doubt {
	s := &r.result.Schedule
	old, ok := cronTimesOf(s.Cron)
	if !ok {
		return newDoubt(Unstorable)
	}
	for i := range clocks {
		clocks[i].Hour %= 24
	}
	s.Cron = nil
	newDates, doubt := r.newDates(given.days, clocks[0])
	if doubt != nil {
		return doubt
	}
	replaced := old.clocks[nearest(old.clocks, *cmp.Or(around, &clocks[0]))]
	for dates, times := range old.byDates {
		switch at := slices.Index(times, replaced); {
		case !r.shift.isZero() && len(r.points) == 0:
			if !shiftClocks(times, r.shift.elapsed, func(c rule.Clock) bool { return around == nil || c == replaced }) && dates != "* * *" {
				return newDoubt(Unstorable) // it would be on other days than the rest
			}
		case len(given.clocks) > 1:
			times = clocks
		case len(given.clocks) == 0 || at < 0:
		case len(times) > maxPerDay:
			return newDoubt(Unstorable) // one time is no change to "every hour"
		default:
			times[at] = clocks[0]
		}
		if newDates == nil {
			s.Cron = append(s.Cron, combineFields(timeFields(times), []string{dates})...)
		}
		s.Cron = append(s.Cron, combineFields(timeFields(times), inMonthsOf(dates, newDates))...)
	}
	s.Cron = slices.Compact(s.Cron)
	return nil
}

// shiftClocks moves some times of day, and reports whether all stay on their side of midnight.
func shiftClocks(clocks []rule.Clock, by time.Duration, moves func(rule.Clock) bool) (sameDay bool) {
	sameDay = true
	for i, c := range clocks {
		if moves(c) {
			from := time.Date(2000, time.January, 1, c.Hour, c.Minute, 0, 0, time.UTC)
			to := from.Add(by)
			clocks[i], sameDay = rule.Clock{Hour: to.Hour(), Minute: to.Minute()}, sameDay && to.Day() == from.Day()
		}
	}
	return sameDay
}

// inMonthsOf keeps the months of the old date fields for new days of the same kind that name none.
func inMonthsOf(old string, dates []string) (kept []string) {
	was, _ := rule.ParseCron("0 0 " + old) // both were made from patterns
	for _, fields := range dates {
		p, _ := rule.ParseCron("0 0 " + fields)
		if p.Months == allMonths && (p.Weekdays == 0 || was.Weekdays != 0 || was.EveryDay()) {
			p.Months = was.Months
		}
		kept = append(kept, dateText(p))
	}
	return kept
}

func (r *resolver) newDates(days []day, c rule.Clock) ([]string, *Doubt) {
	switch {
	case len(days) == 0:
		return nil, nil
	case days[0].relative || days[0].year != 0:
		return nil, newDoubt(Unstorable) // one firing of a series cannot be moved
	case r.result.Schedule.Lunar && r.calendar == unspecified:
		r.calendar = lunar
	}
	return r.dateFields(impliedStep(days), days, c, 0)
}

// WithoutClocks takes some times of day out of cron expressions.
func WithoutClocks(crons []string, clocks []rule.Clock) (rest []string) {
	all, _ := cronTimesOf(crons)
	for dates, times := range all.byDates {
		times = slices.DeleteFunc(times, func(c rule.Clock) bool { return slices.Contains(clocks, c) })
		rest = append(rest, combineFields(timeFields(times), []string{dates})...)
	}
	return rest
}
