package dialog

import (
	"cmp"
	"slices"
	"time"

	"tickler/bot/internal/intent"
	"tickler/bot/internal/when"
	"tickler/bot/internal/wording"
	"tickler/scheduler/rule"
)

const (
	// maxSkipped bounds the days that one "skip" goes through one by one.
	maxSkipped = 366
	// maxRunsSkipped bounds the runs that it does.
	maxRunsSkipped = 2000
	// partOfDay is how far from 20:00 a run can be and still be "tonight's".
	partOfDay = 4 * time.Hour
)

func (c *chat) skip() {
	ref, around, days := c.req.Ref, c.req.Ref.Clock, c.req.Days
	ref.Clock = nil // it says which run, not which reminder
	if c.skipsOpenRun(ref, days, around) {
		return
	}
	candidates := only(c.visible(), item.recurs)
	if len(days) > 0 && !days[0].Until.IsZero() && ref.IsBare() && c.held.Target == nil {
		candidates = only(candidates, func(it item) bool {
			return slices.ContainsFunc(days, func(s intent.Stretch) bool {
				return !c.runNear(it, s.From, s.Until, around).IsZero() || !c.firstIn(c.events(it), s.From, s.Until).IsZero() && it.warns()
			})
		})
		if len(candidates) == 0 {
			c.say(wording.NothingToSkip(stretches(days)))
			return
		}
	}
	if exact := c.matching(intent.Reference{Clock: around}, candidates); ref.IsBare() && !ref.It && around != nil && len(exact) > 0 {
		candidates = exact
	}
	if c.skipsOneOff(ref) {
		return
	}
	switch items := c.pickSeries(ref, candidates); {
	case items == nil:
	case ref.Weekdays != 0:
		c.skipWeekdays(items)
	default:
		c.skipEach(items, days, around)
		c.say(wording.If(ref.All && c.hasOneOffs(), wording.OneOffsStillCome))
	}
}

// agreesToSkipForAll asks before "Tom is off, skip him" takes a run from the others too, or
// leaves a turn of a rota to nobody.
func (c *chat) agreesToSkipForAll(items []item) bool {
	if c.req.For.Speaker {
		return true
	}
	said := []intent.Name{c.req.Ref.Name, c.req.Ref.Context, c.held.request().Meaning.FollowUp.Words}
	for _, it := range only(items, func(it item) bool { return c.mayChange(it.owner) }) { // others skip only for themselves
		people := it.Job.Addressees
		if g, ok := c.groupOf(it); ok && isForEveryone(it) {
			people = c.world.everyoneIn(g)
		}
		for _, id := range people {
			both := c.displayName(id) + ", " + it.text()
			isNamed := func(words intent.Name) bool { return words.Mentions(both).Words > words.Mentions(it.text()).Words }
			if len(people) > 1 && slices.ContainsFunc(said, isNamed) {
				return c.confirmed(wording.AskSkipForAll(c.nameOf(id), c.line(it)))
			}
		}
	}
	return true
}

// skipsOneOff reports whether "no dentist tomorrow" names a one-off on that day, and cancels it.
// So does "the visit is called off", which names no day.
func (c *chat) skipsOneOff(ref intent.Reference) bool {
	named, how := mentioned(c.visible(), ref.Name)
	if len(named) != 1 || how.Unsure || how.Lacks && ref.Strict || named[0].repeats() {
		return false
	}
	it, days := named[0], c.req.Days
	isOn := func(it item) bool {
		return !it.recurs() && len(days) == 1 && !c.firstIn(it, days[0].From, days[0].Until).IsZero()
	}
	isCalledOff := len(days) == 0 && c.held.FollowUp && ref.OneRun && !how.Lacks && !c.events(it).recurs()
	if !isOn(it) && !isOn(c.events(it)) && !isCalledOff {
		return false
	}
	c.sayEach(c.cancelEach(named), c.cancelled)
	return true
}

// skipWeekdays takes some weekdays out of each series for good. Cron says that best, unless
// turns or a cycle count its days, or its days are not those of the runs.
func (c *chat) skipWeekdays(items []item) {
	for _, it := range items {
		s, days := it.Job.Schedule, c.req.Ref.Weekdays
		on, others, ok := when.SplitByWeekday(s, days)
		ok = ok && !it.Job.TakesTurns() && s.Cycle.IsZero() && s.Shift == ""
		switch clocks, some := c.someClocks(it); {
		case ok && some:
			s.Cron = slices.Concat(others, when.WithoutClocks(on, clocks))
		case ok:
			s.Cron = others
		case some:
			c.say(wording.Question(intent.Question{About: intent.MissingTime, Doubt: when.Doubt{Reason: when.Unstorable}}))
			continue
		default:
			s.Except.Weekdays |= days
		}
		if c.sameRuns(it, s) {
			c.say(wording.NotThen(c.line(it)))
		} else if changed, ok := c.saveFewer(it, s); ok {
			c.say(wording.Changed(c.line(changed)))
		}
	}
}

// clocksNamed are the times of day by which the request picks runs.
func (c *chat) clocksNamed(around *rule.Clock) []rule.Clock {
	if clocks := c.req.When.Clocks(); len(clocks) > 1 || around == nil {
		return clocks
	}
	return []rule.Clock{*around}
}

// someClocks returns the times of day of a series that the request names, and reports whether it has others.
func (c *chat) someClocks(it item) (named []rule.Clock, some bool) {
	clocks, events := c.clocksNamed(c.req.Ref.Clock), c.events(it)
	runs := c.upcoming(events, c.held.at(), maxRunsSkipped)
	for _, clock := range clocks {
		part := c.partOfDayAt(clock)
		near := only(runs, func(t time.Time) bool { return part.Has(rule.ClockOf(t.In(c.zone()))) })
		if len(near) == 0 {
			near = c.runsNear(events, rule.Date{}, []rule.Clock{clock})
		}
		for _, run := range near {
			if at := rule.ClockOf(run); !slices.Contains(named, at) {
				named = append(named, at)
			}
		}
	}
	isOther := func(run time.Time) bool { return !slices.Contains(named, rule.ClockOf(run)) }
	return named, len(clocks) > 0 && slices.ContainsFunc(runs, isOther)
}

// partOfDayAt returns the hours that a time of day stands for in the request. They are none if it stands for itself.
func (c *chat) partOfDayAt(clock rule.Clock) when.Hours {
	for _, part := range c.req.Ref.PartsOfDay {
		if part.Has(clock) {
			return part
		}
	}
	return when.Hours{}
}

// runsInPart returns the coming runs in a part of a day.
func (c *chat) runsInPart(it item, day rule.Date, part when.Hours) []time.Time {
	from, until := part.On(day, c.zone())
	return only(c.runsIn(it, intent.Stretch{From: day, Until: c.dateOf(until)}), func(t time.Time) bool { return !t.Before(from) && t.Before(until) })
}

func (c *chat) skipEach(items []item, days []intent.Stretch, around *rule.Clock) {
	if len(days) > 0 && days[0].Until.IsZero() {
		c.say(wording.UntilWhen)
		return
	}
	for _, it := range items {
		c.skipOn(it, days, around)
	}
}

// skipOn leaves out whole days, or else the runs that are next or near some times of day.
func (c *chat) skipOn(it item, days []intent.Stretch, around *rule.Clock) {
	switch clocks := c.clocksNamed(around); {
	case c.dropWarnings(it):
	case len(days) == 0 && len(clocks) == 0:
		c.skipRuns(it, c.upcoming(it, c.held.at(), max(c.req.When.Count(), 1))...)
	case len(days) == 0:
		c.skipRuns(it, c.runsNear(it, rule.Date{}, clocks)...)
	case len(clocks) == 0:
		c.skipDays(it, days)
	default:
		var runs []time.Time
		for _, s := range days {
			for day, n := s.From, 0; day.Compare(s.Until) <= 0 && n < maxSkipped; day, n = day.AddDays(1), n+1 {
				runs = append(runs, c.runsNear(it, day, clocks)...)
			}
		}
		c.skipRuns(it, runs...)
	}
}

// runsNear returns the runs of a day, or the next, that some times of day name. The time of
// an event names all its warnings, and a part of the day all the runs in it.
func (c *chat) runsNear(it item, day rule.Date, clocks []rule.Clock) (runs []time.Time) {
	for _, clock := range clocks {
		run := c.runNear(it, day, day, &clock)
		if tomorrow := c.dateOf(it.Next).AddDays(1); run.IsZero() && day.IsZero() {
			run = c.runNear(it, tomorrow, tomorrow, &clock)
		}
		event, inPart := c.runNear(c.events(it), day, day, &clock), c.runsInPart(it, cmp.Or(day, c.dateOf(run)), c.partOfDayAt(clock))
		switch {
		case it.warns() && !event.IsZero() && rule.ClockOf(event.In(c.zone())) == clock:
			runs = append(runs, c.runsFor(it, event)...)
		case len(inPart) > 0:
			runs = append(runs, inPart...)
		case !run.IsZero():
			runs = append(runs, run)
		}
	}
	return runs
}

func namedDays(ref intent.Reference) []intent.Stretch {
	if ref.Day.IsZero() {
		return nil
	}
	return []intent.Stretch{{From: ref.Day, Until: cmp.Or(ref.LastDay, ref.Day)}}
}

func stretches(all []intent.Stretch) wording.Text { return wording.And(wording.Each(all, days)) }

func (c *chat) saySkipped(when wording.Text, it item) {
	c.say(wording.Skipped(when, it.title()), c.nextTime(it))
}

// runNear returns an item's first run on some days, or its next; with a time of
// day, the run of that day that is nearest to it. It is zero if there is none.
func (c *chat) runNear(it item, from, until rule.Date, around *rule.Clock) time.Time {
	zone, first := c.zone(), it.Next
	if !from.IsZero() {
		first = c.firstIn(it, from, until)
	}
	if around == nil || first.IsZero() {
		return first
	}
	target := rule.Instant(rule.DateOf(first.In(zone)), *around, zone)
	var nearest time.Time
	for at := first; !at.IsZero() && at.Sub(target) < partOfDay; at = c.next(it, at) {
		if gap := at.Sub(target).Abs(); gap < partOfDay && (nearest.IsZero() || gap < nearest.Sub(target).Abs()) {
			nearest = at
		}
	}
	if !nearest.Equal(target) && !c.req.Ref.Rough && c.hadRunAt(it, target) {
		return time.Time{} // that is the one meant, and it has come or is skipped
	}
	return nearest
}

// hadRunAt reports whether a run was planned for a time, and has not been moved.
func (c *chat) hadRunAt(it item, t time.Time) bool {
	r, _ := c.rule(it) // a refused rule has no runs
	at := c.localOf(it, t)
	return r.IsPlanned(at) && !slices.ContainsFunc(it.Job.Schedule.Moves, func(m rule.Move) bool { return m.From == at })
}

func (c *chat) skipRuns(it item, runs ...time.Time) {
	if len(runs) == 0 {
		c.say(wording.NotThen(c.line(it)))
		return
	}
	const mostNamed = 4
	s := c.withoutRuns(it, runs...)
	stamps := wording.Each(runs, func(t time.Time) wording.Text { return wording.Stamp(t) })
	skipped := wording.Text(wording.And(wording.Each(stamps, wording.On)))
	switch {
	case len(runs) > mostNamed:
		skipped = wording.Range(stamps[0], stamps[len(stamps)-1])
	case len(runs) == 1 && len(s.Skip) > len(it.Job.Schedule.Skip):
		skipped = wording.On(wording.Day(c.dateOf(runs[0])))
	}
	if fewer, ok := c.saveFewer(it, s); ok {
		c.saySkipped(skipped, fewer)
	}
}

func (c *chat) skipDays(it item, days []intent.Stretch) {
	var skipped []intent.Stretch
	rest := it
	for _, on := range days {
		if s := c.withoutDays(rest, on); !s.Equal(rest.Job.Schedule) {
			rest.Job.Schedule, skipped = s, append(skipped, on)
		}
	}
	if len(skipped) == 0 {
		c.say(wording.NotThen(c.line(it)))
	} else if fewer, ok := c.saveFewer(it, rest.Job.Schedule); ok {
		c.saySkipped(stretches(skipped), fewer)
	}
}
