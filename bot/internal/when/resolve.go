package when

import (
	"cmp"
	"time"

	"tickler/scheduler/rule"
)

// Setting is what a Spec is resolved against.
type Setting struct {
	// TheirZone is what "her time" means, if that is known.
	TheirZone   string
	Now         time.Time
	DefaultTime *rule.Clock
	// Region is the user's own for public holidays, if they have one.
	Region rule.Region
	// Start is what marks count from; zero if none was named.
	Start time.Time
}

// Result is a resolved Spec.
type Result struct {
	Schedule rule.Schedule
	// Period is what a series repeats by: zero for a one-off, and for a cron
	// expression that has none.
	Period            rule.Span
	NeedsZone         bool
	Lunar, ShortMonth bool
}

// Resolve turns the Spec into a schedule.
func (s Spec) Resolve(at Setting) (Result, *Doubt) {
	if s.Warns() {
		return s.resolveWarned(at)
	}
	r, doubt := s.resolver(at)
	if doubt != nil {
		return Result{}, doubt
	}
	r.avoidQuietHours()
	if r.normalizeBounds(); r.repeat.named {
		doubt = r.series()
	} else {
		doubt = r.oneOff()
	}
	if doubt = cmp.Or(doubt, r.applyRegion()); doubt == nil {
		doubt = r.checkResult()
	}
	if r.refers && !r.Dated() && r.event == nil {
		r.Question(NoDay, "")
	}
	if r.doubt != nil {
		// What was not understood comes first. A vague hour leaves the day certain.
		first := *r.doubt
		if doubt != nil && first.Reason == NoClock {
			first.Date = doubt.Date
		}
		doubt = &first
	}
	r.result.Lunar = r.calendar == lunar
	return r.result, doubt
}

// resolver is a Spec being resolved. Its Now is in the zone that the Spec names.
type resolver struct {
	Spec
	Setting
	result Result
}

func (s *Spec) resolver(at Setting) (r resolver, _ *Doubt) {
	r.Spec, r.Setting, r.result.NeedsZone = *s, at, s.zone == ""
	r.shift, r.repeat.duration = r.shift.in(r.holidays()), r.repeat.duration.in(r.holidays())
	if s.isOnFeast() {
		r.calendar = lunar
	}
	if s.zone != "" {
		zone, err := rule.LoadZone(s.zone)
		if err != nil && s.theirs && at.TheirZone != "" {
			r.zone = at.TheirZone
			zone, err = rule.LoadZone(r.zone)
		}
		if err != nil {
			return r, &Doubt{Reason: WhichZone, Words: s.zone}
		}
		r.Now = at.Now.In(zone)
	}
	return r, nil
}

func (r *resolver) today() rule.Date { return rule.DateOf(r.Now) }

// instant accepts hours from 24 on, which are on the next date.
func (r *resolver) instant(d rule.Date, c rule.Clock) time.Time {
	d, c.Hour = d.AddDays(c.Hour/24), c.Hour%24
	return rule.Instant(d, c, r.Now.Location())
}

// ruleOf is a schedule's rule in the zone of now. One that is refused has no runs.
func ruleOf(s rule.Schedule, now time.Time) rule.Rule {
	stored, _ := rule.New(s, now.Location(), now)
	return stored
}
