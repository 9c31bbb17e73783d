package when

import (
	"cmp"
	"slices"
	"strings"

	"tickler/scheduler/rule"
)

// routine is cron expressions taken apart: each time of day, with the fields of its days.
type routine struct {
	clocks []rule.Clock
	dates  []string
}

func routineOf(crons []string) (routine, bool) {
	var all routine
	for _, cron := range crons {
		pattern, err := rule.ParseCron(cron)
		if err != nil {
			return all, false
		}
		dates := strings.Join(strings.Fields(pattern.String())[2:], " ")
		for _, hour := range pattern.Hours.Values() {
			for _, minute := range pattern.Minutes.Values() {
				all.clocks, all.dates = append(all.clocks, rule.Clock{Hour: hour, Minute: minute}), append(all.dates, dates)
			}
		}
	}
	return all, true
}

// on gives the times of day that each set of days has, in order.
func (t routine) on(yield func(dates string, clocks []rule.Clock) bool) {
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
func (r *resolver) retimeCrons(said clause, clocks []rule.Clock, around *rule.Clock) *Doubt {
	const mostInADay = 6
	s := &r.result.Schedule
	old, ok := routineOf(s.Cron)
	if !ok {
		return because(Unstorable)
	}
	for i := range clocks {
		clocks[i].Hour %= 24
	}
	newDates, doubt := r.newDates(said.days, clocks[0])
	if doubt != nil {
		return doubt
	}
	replaced := old.clocks[nearest(old.clocks, *cmp.Or(around, &clocks[0]))]
	s.Cron = nil
	for dates, times := range old.on {
		switch at := slices.Index(times, replaced); {
		case len(said.clocks) > 1:
			times = clocks
		case len(said.clocks) == 0 || at < 0:
		case len(times) > mostInADay:
			return because(Unstorable) // one time is no change to "every hour"
		default:
			times[at] = clocks[0]
		}
		if newDates == nil {
			s.Cron = append(s.Cron, crossed(timeFields(times), []string{dates})...)
		}
		s.Cron = append(s.Cron, crossed(timeFields(times), newDates)...)
	}
	s.Cron = slices.Compact(s.Cron)
	return nil
}

func (r *resolver) newDates(days []day, c rule.Clock) ([]string, *Doubt) {
	switch {
	case len(days) == 0:
		return nil, nil
	case days[0].relative || days[0].year != 0:
		return nil, because(Unstorable) // one firing of a series cannot be moved
	case r.result.Schedule.Lunar && r.calendar == unmarked:
		r.calendar = lunar
	}
	return r.dateFields(impliedStep(days), days, c, 0)
}
