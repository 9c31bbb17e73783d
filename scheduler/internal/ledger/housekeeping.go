package ledger

import (
	"slices"
	"strings"
	"time"

	"tickler/scheduler/internal/cronfile"
	"tickler/scheduler/rule"
)

// Housekeeping is what the bot writes unasked: it removes delivered entries, and
// adds `start` to an interval that has none. An editor that has the file open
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
	return !r.done() && strings.Contains(string(r.Job), `"every":`) && lacksStart(r.Job.unpack().Schedule)
}

func lacksStart(s rule.Schedule) bool { return !s.Every.IsZero() && s.Start.IsZero() && !s.Once }

// withStart gives an interval that has no start the moment that the record counts from,
// which otherwise only the database knows. Its firings stay the same.
func (r Record) withStart(job cronfile.Job, zone *time.Location) cronfile.Job {
	if lacksStart(job.Schedule) {
		job.Schedule.Start = rule.LocalOf(time.Unix(r.Since, 0).In(loadZone(job.Schedule.Zone, zone)))
	}
	return job
}
