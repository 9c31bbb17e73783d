package when

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tickler/scheduler/rule"
)

// Retime applies it to a schedule whose next firing is known.
func (s Spec) Retime(old rule.Schedule, next time.Time, at Setting) (Result, *Doubt) {
	if next.IsZero() || s.IsZero() {
		return s.Resolve(at)
	}
	next = next.In(at.Now.Location())
	if old.Zone != "" && !old.Once && s.zone == "" {
		if zone, err := rule.LoadZone(old.Zone); err == nil {
			s.zone, next = old.Zone, next.In(zone)
		}
	}
	// An hour with no am or pm is the one nearer to the old time.
	s.hint = hint{earliest: next.Hour() - 5, latest: next.Hour() + 5}
	was := point{clock: exactly(rule.ClockOf(next))}
	switch {
	case s.Shifted() && len(s.points) == 0:
		moved := s.shift.after(next)
		s.shift, s.points = length{}, []point{{clock: exactly(rule.ClockOf(moved))}}
		if old.Once || rule.DateOf(moved) != rule.DateOf(next) {
			s.points[0].day = dated(rule.DateOf(moved))
		}
	case s.Exact():
		return s.Resolve(at)
	}
	if !old.Once && !s.Repeats() {
		return s.retimeSeries(old, next, at)
	}
	if !s.Repeats() {
		was.day = dated(rule.DateOf(next))
	}
	if !s.HasHour() && s.HasTime() {
		was.clock = clock{} // "to the evening" is a time of its own
	}
	return Spec{points: []point{was}}.Amend(s).Resolve(at)
}

// retimeSeries changes the clock times, days or end of a series.
func (s Spec) retimeSeries(old rule.Schedule, next time.Time, at Setting) (Result, *Doubt) {
	r, doubt := s.resolver(at)
	if doubt = cmp.Or(s.doubt, doubt); doubt != nil {
		return Result{}, doubt
	}
	r.result.Schedule = old
	said := flat(s.points)
	clocks := []rule.Clock{rule.ClockOf(next.Add(old.Before.Duration()))}
	if len(said.clocks) > 0 {
		if clocks, doubt = r.seriesClocks(said.clocks); doubt != nil {
			return Result{}, doubt
		}
	}
	if doubt = r.limit(); doubt != nil {
		return Result{}, doubt
	}
	switch {
	case len(s.points) == 0:
	case len(old.Cron) > 0:
		doubt = r.retimeCrons(said, clocks)
	default:
		r.result.Schedule.Start = rule.Local{}
		if len(said.days) == 0 {
			r.result.Schedule.Start.Date = rule.DateOf(next)
		}
		doubt = r.byInterval(old.Every, said.days, clocks)
	}
	if doubt == nil {
		doubt = r.finish()
	}
	return r.result, doubt
}

func (r *resolver) retimeCrons(said clause, clocks []rule.Clock) *Doubt {
	s := &r.result.Schedule
	var times, dates []string
	for _, cron := range s.Cron {
		pattern, err := rule.ParseCron(cron)
		if err != nil {
			return because(Unstorable)
		}
		f := strings.Fields(pattern.String())
		times, dates = appendNew(times, strings.Join(f[:2], " ")), appendNew(dates, strings.Join(f[2:], " "))
	}
	if len(said.clocks) > 0 {
		for i := range clocks {
			clocks[i].Hour %= 24
		}
		times = timeFields(clocks)
	}
	if len(said.days) > 0 {
		if said.days[0].relative || said.days[0].year != 0 {
			return because(Unstorable) // one firing of a series cannot be moved
		}
		if s.Lunar && r.calendar == unmarked {
			r.calendar = lunar
		}
		var doubt *Doubt
		if dates, doubt = r.dateFields(impliedStep(said.days), said.days, clocks[0], 0); doubt != nil {
			return doubt
		}
	}
	s.Cron = crossed(times, dates)
	return nil
}

func appendNew(list []string, s string) []string {
	if slices.Contains(list, s) {
		return list
	}
	return append(list, s)
}
