package ledger

import (
	"cmp"
	"time"

	"tickler/scheduler/internal/cronfile"
	"tickler/scheduler/rule"
)

// defaults are what an owner's jobs have where they name none of their own.
type defaults struct {
	zone     *time.Location
	holidays rule.Region
}

func (h *Head) defaults() defaults {
	return defaults{loadZone(cmp.Or(h.Settings.Zone, h.Guess), time.UTC), h.Settings.Holidays}
}

// zoneOf returns the zone of a schedule.
func (d defaults) zoneOf(s rule.Schedule) *time.Location { return loadZone(s.Zone, d.zone) }

func (d defaults) rule(job cronfile.Job, since int64) (rule.Rule, error) {
	return rule.New(job.WithHolidays(d.holidays).Schedule, d.zone, time.Unix(since, 0))
}

func loadZone(name string, otherwise *time.Location) *time.Location {
	if name != "" {
		if zone, err := rule.LoadZone(name); err == nil {
			return zone
		}
	}
	return otherwise
}

// withoutHolidays takes the owner's holidays out of a job again, so that it follows a change of them.
func withoutHolidays(job *cronfile.Job, owners rule.Region) *cronfile.Job {
	if job == nil || owners == "" || job.Schedule.Holidays != owners {
		return job
	}
	bare := *job
	bare.Schedule.Holidays = ""
	return &bare
}
