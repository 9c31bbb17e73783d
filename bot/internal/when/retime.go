package when

import (
	"cmp"
	"slices"
	"time"

	"tickler/scheduler/rule"
)

const (
	// maxListed is the most times that CRON.md holds for a one-off.
	maxListed = 1000
	// sampleRuns is how many runs of a series are looked at to learn its times of day.
	sampleRuns = 64
	// maxPerDay is the most times of day that count one by one. More are an interval.
	maxPerDay = 6
)

// Old is the schedule that a change is applied to.
type Old struct {
	Schedule rule.Schedule
	// Next is its next firing; zero if it has none.
	Next time.Time
	// Around picks one of its times of day, if it has several.
	Around *rule.Clock
	// Replaced are the readings of a time of day that is said to be the old one. They stand in for Around.
	Replaced []rule.Clock
	// Warning picks one of its warnings.
	Warning *Spec
}

// Retime applies it to a schedule. What it does not mention is kept. If the schedule has
// warnings, a new time is that of their event.
func (s Spec) Retime(old Old, at Setting) (Result, *Doubt) {
	was := old.Schedule
	if !old.Next.IsZero() {
		s = s.withoutSameTime()
	}
	if result, doubt, ok := s.retimeLeads(old, at); ok && !old.Next.IsZero() {
		return result, doubt
	}
	result, doubt := s.retime(old.events(at.Now), at)
	if doubt == nil && !old.Next.IsZero() {
		doubt = s.carryOver(was, &result.Schedule, at)
	}
	return result, doubt
}

// withoutSameTime leaves "Thursday" of "Thursday at the same time", and makes "same time
// next week" a week later than it was.
func (s Spec) withoutSameTime() Spec {
	var rest []point
	for _, p := range s.points {
		if p.clock.same {
			p.clock = clock{}
			if d := p.day; d.relative && d.period.isZero() && (d.ahead.months > 0 || d.ahead == length{days: 7}) {
				s.shift, p.day = d.ahead, day{}
			}
		}
		if p != (point{}) {
			rest = append(rest, p)
		}
	}
	s.points = rest
	return s
}

func (s Spec) retime(old Old, at Setting) (Result, *Doubt) {
	if old.Schedule.Once && s.HasDay() && !s.Repeats() { // "Thursday, not Wednesday"
		s.repeat.except = nil
	}
	switch {
	case s.repeat.extends:
		return s.extended(old, at)
	case s.narrows():
		return s.narrowed(old.Schedule, at)
	case s.repeat.quiet != nil && !s.Repeats(): // quiet hours beside a new time or day
		return Result{}, newDoubt(Unstorable)
	}
	if old.Next.IsZero() || s.IsZero() {
		return s.Resolve(at)
	}
	old.Next = old.Next.In(at.Now.Location())
	if zone, err := rule.LoadZone(old.Schedule.Zone); err == nil && !old.Schedule.Once && s.zone == "" {
		s.zone, old.Next = old.Schedule.Zone, old.Next.In(zone)
	}
	old.Around = cmp.Or(old.Around, s.replacedOf(old, at.Now))
	// An hour with no am or pm is the one nearer to the old time. One that is written as
	// a morning's must be close to it: from 15:00, "8 Uhr" is not 20:00.
	near, reach := *cmp.Or(old.Around, new(rule.ClockOf(old.Next))), 5
	if slices.ContainsFunc(s.points, func(p point) bool { return p.clock.early }) {
		reach = 3
	}
	s = s.withHourOf(near)
	mayBeLunar := s.hint.memorial
	s.hint = hint{earliest: near.Hour - reach, latest: near.Hour + reach}
	if s.HasDay() { // on another day, 8 to 11 is the morning unless the old time is close: from 17:00, "Saturday at 10"
		s.hint.latest = min(s.hint.latest, max(near.Hour+2, 19))
	}
	if s.passesOtherRuns(old, at.Now) {
		return Result{}, newDoubt(Unstorable)
	}
	if !s.shift.isZero() && len(s.points) == 0 && !s.Repeats() && !s.shiftsClocks(old) {
		s, old.Around = s.applyShift(old), new(rule.ClockOf(old.Next))
	}
	switch s = s.withStepOf(old); {
	case s.Repeats() && !s.Stepped() && !s.HasTime() && s.Weekdays() != 0 && len(old.Schedule.Cron) > 0 && old.clocks(at.Now) == nil:
		return s.retimeSeries(old, at) // "weekdays only", of one that comes every hour
	case s.Repeats():
		return s.asSeries(old, mayBeLunar, at)
	case s.Exact():
		return s.Resolve(at)
	case old.Schedule.Once:
		return s.retimeOneOff(old, at)
	}
	return s.retimeSeries(old, at)
}

// replacedOf picks among the readings of "from 8" one at which a run comes, and of two the nearer to the new time.
func (s Spec) replacedOf(old Old, now time.Time) *rule.Clock {
	readings := old.Replaced
	if len(readings) > 1 {
		runs := clocksOf(old.firings(now, sampleRuns))
		readings = slices.DeleteFunc(slices.Clone(readings), func(c rule.Clock) bool { return !slices.Contains(runs, c) })
	}
	if len(readings) == 0 {
		return nil
	}
	to, _, _ := s.ClockToPickBy()
	return &readings[nearest(readings, to)]
}

// withHourOf gives a bare "pm" the old hour and minute. So it does to "no, in the evening", if they fit there.
func (s Spec) withHourOf(old rule.Clock) Spec {
	if len(s.points) != 1 {
		return s
	}
	p := s.points[0]
	part, other := dayParts[p.clock.part], (old.Hour+12)%24
	mirrors := p.clock == clock{part: p.clock.part, otherHalf: true} && part.earliest <= other && other <= part.latest
	if mirrors || p.clock.half != 0 && p.clock == (clock{half: p.clock.half, inWords: p.clock.inWords}) {
		p.clock.hasHour, p.clock.hour, p.clock.minute = true, cmp.Or(old.Hour%12, 12), old.Minute
		s.points = []point{p}
	}
	return s
}

// shiftsClocks reports whether "an hour later" is for a series with several times of day.
func (s Spec) shiftsClocks(old Old) bool {
	times, _ := cronTimesOf(old.Schedule.Cron) // they are those of a stored job
	return !old.Schedule.Once && s.shift == length{elapsed: s.shift.elapsed} && len(distinct(times.clocks)) > 1
}

// applyShift turns "an hour later" into a time.
func (s Spec) applyShift(old Old) Spec {
	from := old.Next
	to := s.shift.after(from)
	s.shift, s.points = length{}, []point{{clock: clockOf(rule.ClockOf(to))}}
	if old.Schedule.Once || rule.DateOf(to) != rule.DateOf(from) {
		s.points[0].day = dayOf(rule.DateOf(to))
	}
	return s
}

// retimeOneOff moves all its times to a new day, or to a new time: all if they
// share one, and else the nearest.
func (s Spec) retimeOneOff(old Old, at Setting) (Result, *Doubt) {
	times := old.firings(at.Now, maxListed)
	only := -1
	if c, ok := s.Clock(); len(times) > 1 && s.HasTime() {
		if !ok {
			times = times[:1] // a whole new list of times
		}
		if clocks := clocksOf(times); !ok || len(slices.Compact(slices.Clone(clocks))) > 1 {
			only = nearest(clocks, *cmp.Or(old.Around, &c))
		}
	}
	s.points = slices.Clone(s.points)
	for i := range s.points { // "the 22nd" is the one nearest to the old date
		if d, from := &s.points[i].day, rule.DateOf(old.Next).AddDays(-15); d.number != 0 && *d == (day{saidOn: d.saidOn, number: d.number}) && from.Compare(d.saidOn) > 0 {
			d.saidOn = from
		}
	}
	var points []point
	for i, t := range times {
		was := []point{{dayOf(rule.DateOf(t)), clockOf(rule.ClockOf(t))}}
		if only < 0 || i == only {
			if s.HasTime() && !s.HasHour() && !s.keepsHour(t.Hour()) {
				was[0].clock = clock{} // "to the evening" is a time of its own
			}
			was = mergePoints(was, s.points)
		}
		points = append(points, was...)
	}
	s.points = points
	return s.Resolve(at)
}

// keepsHour says that only the day is new, since an old hour lies in the part of it that is named: "Monday morning".
func (s Spec) keepsHour(hour int) bool {
	return s.HasDay() && !slices.ContainsFunc(s.points, func(p point) bool {
		return p.clock.usual != 0 || hour < dayParts[p.clock.part].earliest || hour > dayParts[p.clock.part].latest
	})
}

// firings are its next one, and up to n after that.
func (old Old) firings(now time.Time, n int) []time.Time {
	times := []time.Time{old.Next}
	for _, t := range ruleOf(old.Schedule, now).Upcoming(old.Next, n) {
		times = append(times, t.In(old.Next.Location()))
	}
	return times
}

// clocks are the times of day that it fires at, unless it fires all day long.
func (old Old) clocks(now time.Time) []rule.Clock {
	if clocks := distinct(clocksOf(old.firings(now, sampleRuns))); len(clocks) <= maxPerDay {
		return clocks
	}
	return nil
}

// distinct returns each of some times of day once, earliest first.
func distinct(clocks []rule.Clock) []rule.Clock {
	return slices.Compact(slices.SortedFunc(slices.Values(clocks), byMinute))
}

func clocksOf(times []time.Time) []rule.Clock {
	clocks := make([]rule.Clock, len(times))
	for i, t := range times {
		clocks[i] = rule.Clock{Hour: t.Hour(), Minute: t.Minute()}
	}
	return clocks
}

func nearest(clocks []rule.Clock, to rule.Clock) int {
	distance := func(c rule.Clock) int { return max(minutesOf(c)-minutesOf(to), minutesOf(to)-minutesOf(c)) }
	return slices.Index(clocks, slices.MinFunc(clocks, func(a, b rule.Clock) int { return distance(a) - distance(b) }))
}
