package when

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
