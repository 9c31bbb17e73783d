package dialog

import (
	"errors"
	"slices"
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/wording"
	"tickler/scheduler/rule"
)

// This file writes the keys `skip` and `move`.

// withoutRuns leaves out some runs: by a date where they are all that it stands for, and else by their times.
func (c *chat) withoutRuns(it item, runs ...time.Time) rule.Schedule {
	s := it.Job.Schedule
	r, _ := c.rule(it) // a refused rule has no runs
	// In another zone, the date of an interval's run would take other runs.
	byTime := len(runs) == 1 && !s.Every.IsZero() && s.Every.Elapsed()
	for _, run := range runs {
		day := rule.DateOf(r.Occurrence(run))
		switch {
		case slices.Contains(s.Skip, day):
		case !byTime && !slices.ContainsFunc(c.runsOfDay(it, day), func(t time.Time) bool { return !slices.ContainsFunc(runs, t.Equal) }):
			s.Skip = append(slices.Clip(s.Skip), day)
		default:
			s.Except.Times = append(slices.Clip(s.Except.Times), c.localOf(it, run))
		}
	}
	return s
}

// runsOfDay returns the coming runs that a date in the key `skip` would leave out, or enough of them.
func (c *chat) runsOfDay(it item, day rule.Date) (runs []time.Time) {
	r, _ := c.rule(it) // a refused rule has no runs
	events, from := c.events(it), rule.Instant(day, rule.Clock{}, r.Zone()).Add(-time.Second)
	if from.Before(c.held.at()) {
		from = c.held.at()
	}
	if !it.warns() {
		events = it
	}
	for at := c.next(events, from); !at.IsZero() && rule.DateOf(at) == day && len(runs) <= maxSkipped; at = c.next(events, at) {
		if it.warns() {
			runs = append(runs, c.runsFor(it, at)...)
		} else {
			runs = append(runs, at)
		}
	}
	return runs
}

// withoutDays leaves out what comes on some days, and the warnings of events on those days.
func (c *chat) withoutDays(it item, on intent.Stretch) rule.Schedule {
	s, first := it.Job.Schedule, c.firstIn(it, on.From, on.Until)
	if !it.warns() && !first.IsZero() && c.localOf(it, first).Date == c.dateOf(first) {
		if on.From == on.Until {
			s.Skip = append(slices.Clip(s.Skip), on.From)
		} else {
			s.Except.Ranges = append(slices.Clip(s.Except.Ranges), rule.Range(on))
		}
		return s
	}
	// The file's dates are those of the events, in the job's zone.
	runs := c.runsIn(it, on)
	if it.warns() && (len(runs) == 0 || len(s.Leads()) > 1) {
		for _, event := range c.runsIn(c.events(it), on) {
			runs = append(runs, c.runsFor(it, event)...)
		}
	}
	return c.withoutRuns(it, runs...)
}

func (c *chat) runsIn(it item, on intent.Stretch) (runs []time.Time) {
	for at := c.firstIn(it, on.From, on.Until); !at.IsZero() && c.dateOf(at).Compare(on.Until) <= 0 && len(runs) < maxRunsSkipped; at = c.next(it, at) {
		runs = append(runs, at)
	}
	return runs
}

// sameRuns reports whether another schedule leaves an item's coming runs as they are.
func (c *chat) sameRuns(it item, s rule.Schedule) bool {
	changed := it
	changed.Job.Schedule, changed.Job.Disabled, it.Job.Disabled = s, false, false
	return slices.EqualFunc(c.upcoming(it, c.held.at(), maxRunsSkipped), c.upcoming(changed, c.held.at(), maxRunsSkipped), time.Time.Equal)
}

// saveFewer saves a schedule with fewer runs. If the file could not hold it, as it has none
// left or too many single times, the reply says what to do instead.
func (c *chat) saveFewer(it item, s rule.Schedule) (item, bool) {
	fewer := it
	fewer.Job.Schedule, fewer.Job.Disabled = c.tidied(it, s), false
	_, err := c.rule(fewer)
	switch refused, _ := errors.AsType[*rule.Error](err); {
	case refused != nil && refused.Key == "skip" && !s.Once:
		c.say(wording.TooManySkips(it.title()))
	case err != nil || s.Until.IsZero() && c.next(fewer, c.held.at()).IsZero():
		c.askToCancel(wording.AskCancelIt(c.line(it)), []item{it})
	default:
		fewer.Job.Disabled = it.Job.Disabled
		return c.replace(it, fewer.Job), true
	}
	return it, false
}

// tidied drops the skips and moves that are past, or that are for times at which nothing comes.
func (c *chat) tidied(it item, s rule.Schedule) rule.Schedule {
	planned := s
	planned.Except.Times = nil
	r, err := rule.New(planned, c.zoneOf(it.owner), it.Since)
	if err != nil {
		return s
	}
	isPast := func(d rule.Date) bool { return d.Compare(c.today().AddDays(-1)) < 0 } // in any zone
	times := slices.Clone(s.Except.Times)
	s.Moves = only(s.Moves, func(m rule.Move) bool {
		if slices.Contains(times, m.To) && (len(s.Leads()) == 0 || !r.Occurs(m.From)) {
			times = append(slices.DeleteFunc(times, func(l rule.Local) bool { return l == m.To && !r.Occurs(l) }), m.From)
			return false
		}
		return m.From != m.To && (r.IsPlanned(m.From) || r.Occurs(m.From)) && (!isPast(m.From.Date) || !isPast(m.To.Date))
	})
	slices.SortFunc(times, func(a, b rule.Local) int { return c.instant(a).Compare(c.instant(b)) })
	s.Except.Times = only(slices.Compact(times), func(l rule.Local) bool { return !isPast(l.Date) && r.IsPlanned(l) })
	s.Except.Ranges = only(s.Except.Ranges, func(days rule.Range) bool { return !isPast(days.Until) })
	s.Skip = only(s.Skip, func(d rule.Date) bool { return !isPast(d) })
	return s
}

// hasSkipsAhead reports whether dates or times that are still to come are left out.
func (c *chat) hasSkipsAhead(s rule.Schedule) bool { return c.unskips(s, withoutSkips(s)) }

// withoutSkips takes back the dates and times of the key `skip`. What it leaves out for good stays.
func withoutSkips(s rule.Schedule) rule.Schedule {
	s.Skip, s.Except.Ranges, s.Except.Times = nil, nil, nil
	return s
}

// unskips reports whether a changed schedule lacks one of the old one's skips that still counts.
func (c *chat) unskips(was, is rule.Schedule) bool {
	old, now := was.Except, is.Except
	return slices.ContainsFunc(was.Skip, func(d rule.Date) bool { return c.isAhead(d) && !slices.Contains(is.Skip, d) }) ||
		slices.ContainsFunc(old.Ranges, func(r rule.Range) bool { return c.isAhead(r.Until) && !slices.Contains(now.Ranges, r) }) ||
		slices.ContainsFunc(old.Times, func(l rule.Local) bool { return c.isAhead(l.Date) && !slices.Contains(now.Times, l) }) ||
		old.Weekdays&^now.Weekdays != 0 || old.Months&^now.Months != 0 || old.Holidays && !now.Holidays
}
