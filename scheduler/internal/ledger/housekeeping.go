package ledger

import (
	"slices"
	"time"

	"tickler/scheduler/internal/cronfile"
	"tickler/scheduler/rule"
)

// Housekeeping is what the bot writes unasked: it removes delivered entries, and
// adds `start` where a job counts from one. An editor that has the file open
// takes any write for a conflict, so housekeeping waits while one may be open.

// EditingTime is how long a file counts as open in an editor.
const EditingTime = 10 * time.Minute

// MarkEditing records that the owner may have opened the file at a time.
func (b Book) MarkEditing(at time.Time) Book {
	b = b.withOwnHead()
	b.EditingAt = at
	return b
}

// HousekeepingDelay returns how much longer housekeeping must wait, or zero.
func (b Book) HousekeepingDelay(now time.Time) time.Duration {
	if b.EditingAt.After(now) { // the clock was set back
		return 0
	}
	return max(0, b.EditingAt.Add(EditingTime).Sub(now))
}

// NeedsHousekeeping reports whether there is any to do.
func (b Book) NeedsHousekeeping() bool {
	return b.HasDelivered() || slices.ContainsFunc(b.Records, (*Record).needsStart)
}

func (r *Record) needsStart() bool {
	// The search spares a start-up from decoding every job.
	return !r.done() && !r.Job.contains(startKey) && slices.ContainsFunc(countingKeys, r.Job.contains) && lacksStart(r.Job.unpack())
}

var (
	startKey     = PackJSON(`,"start":`)
	countingKeys = []Packed{PackJSON(`"every":`), PackJSON(`,"cycle":`), PackJSON(`,"turns":[`), PackJSON(`,"rota":`)}
)

func lacksStart(job cronfile.Job) bool {
	s := job.Schedule
	return (!s.Every.IsZero() || !s.Cycle.IsZero() || job.TakesTurns()) && s.Start.IsZero() && !s.Once
}

// withStart gives a job that counts steps, a cycle or turns the start that it counts from,
// which otherwise only the database knows. Its runs stay the same.
func (r Record) withStart(job cronfile.Job, d defaults) cronfile.Job {
	switch since, s := time.Unix(r.Since, 0), job.WithHolidays(d.holidays).Schedule; {
	case !lacksStart(job):
	case s.Cycle.IsZero() && !job.TakesTurns():
		job.Schedule.Start = rule.LocalOf(since.In(d.zoneOf(s)))
	default:
		job.Schedule.Start = s.Anchored(d.zone, since).Start
	}
	return job
}
