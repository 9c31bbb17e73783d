package when

import (
	"cmp"

	"tickler/scheduler/rule"
)

// afterDone marks a series as counting from each "done". A length that follows is the wait.
func (b *Builder) afterDone() {
	b.repeat.named, b.repeat.fromDone, b.target = true, true, &b.repeat.wait
}

// CountsFromDone reports whether it is a series that counts from each "done".
func (s Spec) CountsFromDone() bool { return s.repeat.fromDone }

// takeWait makes the step of a series the wait after each "done". Until that comes, the
// series goes on daily, or by its step if that is shorter.
func (r *resolver) takeWait() *Doubt {
	rep := &r.repeat
	if !rep.fromDone {
		return nil
	}
	if rep.wait.isZero() {
		if rep.wait = rep.step; rep.step.elapsed == 0 {
			rep.step = length{}
		}
	}
	wait, ok := rep.wait.span()
	switch {
	case rep.wait.isZero():
		return newDoubt(NoTime)
	case !ok || rep.count > 0: // runs that only wait for a "done" cannot be counted
		return newDoubt(Unstorable)
	}
	r.result.Schedule.AfterDone = wait
	return nil
}

// keepCountingFromDone makes a new step the wait of a series that counts from "done". With
// no step, as in "count from when I last did it", the wait is the step that it had.
func (s *Spec) keepCountingFromDone(was rule.Schedule) {
	rep, step := &s.repeat, cmp.Or(was.AfterDone, was.Every)
	if len(was.Cron) > 0 {
		step = cmp.Or(step, periodOf(was.Cron[0]))
	}
	switch {
	case s.Stepped():
		rep.fromDone = rep.fromDone || !was.AfterDone.IsZero()
	case !rep.wait.isZero() || !rep.fromDone && was.AfterDone.IsZero():
	case step.Elapsed():
		rep.fromDone, rep.step = true, length{elapsed: step.Duration()}
	default:
		rep.fromDone, rep.wait = true, length{}.plus(float64(step.Count), unitLengths[step.Unit])
	}
}
