package ledger

import (
	"time"

	"tickler/scheduler/internal/cronfile"
	"tickler/scheduler/rule"
)

// State is where a job stands. The values are stored.
type State uint8

// The states.
const (
	Active    State = iota // it fires at Next, if there is one
	Past                   // a one-off that was saved too late: it neither fires nor goes
	Ending                 // a series with no firing left: its until ends at Next
	Fired                  // its last firing is being delivered
	Delivered              // it is delivered or has ended, and waits to be removed from the file
)

// Record is the last good version of a job, and how far it has fired. Its times
// are Unix times, with 0 for none. There is one in memory for every job, so its fields
// are sized and ordered to fit 80 bytes.
type Record struct {
	ID  ID     `json:"id"`
	Job Packed `json:"job"`
	// Since is what the rule counts from. Nothing at or before After is owed.
	Since int64 `json:"since"`
	After int64 `json:"after"`
	Next  int64 `json:"next"`
	// PendingFiring is a firing that has been decided, but may not have reached the Listener.
	// It is stored first, so that a restart repeats that very firing.
	PendingFiring int64 `json:"handing"`
	Missed        int32 `json:"missed"`
	// Position rises through the file, with gaps, so that a removal changes no other record.
	Position  int32 `json:"position"`
	State     State `json:"state"`
	Recovered bool  `json:"recovered"`
}

// newRecord starts a job that counts from since. packed is the same job.
func newRecord(id ID, job cronfile.Job, packed Packed, d defaults, since time.Time) *Record {
	return Record{ID: packed.Share(id), Job: packed, Since: since.Unix(), After: since.Unix()}.planned(job, d)
}

func (r Record) done() bool { return r.State == Fired || r.State == Delivered }

// rule returns the job's rule, or one that never fires if it has none with these defaults.
func (r Record) rule(job cronfile.Job, d defaults) rule.Rule {
	timing, _ := d.rule(job, r.Since)
	return timing
}

func (r Record) entry(d defaults) Entry {
	job := r.Job.unpack().WithHolidays(d.holidays)
	zone := d.zoneOf(job.Schedule)
	entry := Entry{ID: r.ID, Job: job, Since: time.Unix(r.Since, 0).In(zone), Past: r.State == Past, Fired: r.done()}
	if r.State == Active && r.Next != 0 {
		entry.Next = time.Unix(r.Next, 0).In(zone)
	}
	return entry
}

// planned returns the record with its state and next time worked out.
func (r Record) planned(job cronfile.Job, d defaults) *Record {
	if r.done() {
		return &r
	}
	timing := r.rule(job, d)
	next, fires := timing.Next(time.Unix(r.After, 0))
	_, past := timing.Past()
	r.State, r.Next = Active, 0
	switch until := job.Schedule.Until; {
	case fires && !job.Disabled:
		r.Next = next.Unix()
	case past && !job.Disabled:
		r.State = Past
	case !job.Schedule.Once && !until.IsZero():
		// An until that was over when it was saved may be a typo, so that job stays.
		if end := endOf(until, timing.Zone()); end > r.After {
			r.State, r.Next = Ending, end
		}
	}
	return &r
}

// endOf returns the first instant after a bound.
func endOf(until rule.Local, zone *time.Location) int64 {
	if until.HasClock {
		return rule.Instant(until.Date, until.Clock, zone).Unix() + 1
	}
	return rule.Instant(until.Date.AddDays(1), rule.Clock{}, zone).Unix()
}

// revised returns the record of a job that was changed at a moment.
func (r Record) revised(job cronfile.Job, d defaults, at, now time.Time) *Record {
	old := r.Job.unpack()
	r.Job = pack(job)
	was, is := old.Schedule, job.Schedule
	if was.Start.IsZero() != is.Start.IsZero() { // the start that housekeeping adds is no change
		was, is = r.withStart(old, d).Schedule, r.withStart(job, d).Schedule
	}
	if !is.Once && was.Zone != is.Zone && !r.done() {
		r.move(was, d.zoneOf(was), d.zoneOf(is), now)
		was.Zone = is.Zone
	}
	switch {
	case !pattern(was).Equal(pattern(is)):
		ran := min(r.After, now.Unix())
		r.State, r.Recovered, r.Since, r.After = Active, false, at.Unix(), at.Unix()
		if !is.Once { // the edit may be older than the last run
			r.After = max(r.After, ran)
		}
	case !was.Equal(is) || old.Disabled != job.Disabled:
		r.changeBounds(job, d, at)
	}
	return r.planned(job, d)
}

// pattern returns a schedule without the keys that only leave firings out, move single ones or choose their turns.
func pattern(s rule.Schedule) rule.Schedule {
	s.Until, s.PausedUntil, s.Done, s.Skip, s.Except = rule.Local{}, rule.Local{}, rule.Local{}, nil, rule.Except{}
	s.Moves, s.TurnLengths = nil, nil
	return s
}

// changeBounds applies a change of until, skip, pause or enabled. The job keeps its
// phase, and nothing that was left out fires afterwards.
func (r *Record) changeBounds(job cronfile.Job, d defaults, at time.Time) {
	timing := r.rule(job, d)
	if next, _ := timing.Next(time.Unix(r.After, 0)); r.State == Active && next.Unix() == r.Next && !job.Disabled {
		return // what was owed is still owed
	}
	after := max(r.After, at.Unix())
	_, fires := timing.Next(time.Unix(after, 0))
	switch {
	case r.done() && !fires:
	case job.Schedule.Once && !fires && !job.Disabled:
		r.Since, r.After = after, after
	default:
		r.State, r.After = Active, after
	}
}

// withDefaults returns the record after its owner's zone or holidays have changed. r may be nil.
func (r *Record) withDefaults(from, to defaults, now time.Time) *Record {
	rezoned := from.zone.String() != to.zone.String()
	if r == nil || r.done() || !rezoned && from.holidays == to.holidays {
		return r
	}
	job, changed := r.Job.unpack(), *r
	if rezoned && job.Schedule.Zone == "" {
		changed.move(job.Schedule, from.zone, to.zone, now)
	}
	if job.WithHolidays(from.holidays).Schedule.Holidays != job.WithHolidays(to.holidays).Schedule.Holidays {
		changed.changeBounds(job, to, now)
	}
	return changed.planned(job, to)
}

// move carries the job's progress to another zone by wall-clock time, so
// that a fixed time fires once on that day: not again, and late rather than never.
// An interval goes on from now.
func (r *Record) move(s rule.Schedule, from, to *time.Location, now time.Time) {
	if s.KeepsPace() {
		if r.Next == 0 || r.Next > now.Unix() {
			r.After = max(r.After, now.Unix())
		}
		return
	}
	for _, instant := range []*int64{&r.Since, &r.After} {
		t := time.Unix(*instant, 0).In(from)
		*instant = rule.Instant(rule.DateOf(t), rule.ClockOf(t), to).Unix()
	}
}
