package scheduler

import (
	"slices"
	"time"

	"tickler/scheduler/internal/cronfile"
	"tickler/scheduler/rule"
)

// shownTimes is how many firings of each job Check gives.
const shownTimes = 5

// Checked is what a CRON.md would do.
type Checked struct {
	Jobs     []CheckedJob // those that can run, in file order
	Problems []Problem
}

// CheckedJob is a job with its next firings, in its zone. A disabled job has none.
type CheckedJob struct {
	Job  Job
	Next []time.Time
	Runs []Run // at the times of Next
}

// OK reports whether every job can run. There may still be warnings.
func (c Checked) OK() bool {
	return !slices.ContainsFunc(c.Problems, func(p Problem) bool { return !p.Warning })
}

// Check reads a CRON.md as if it were first saved now, by someone whose profile
// is in zone.
func Check(content []byte, now time.Time, zone *time.Location) Checked {
	file := cronfile.Parse(content, "")
	checked := Checked{Problems: file.Problems}
	if !file.Usable {
		return checked
	}
	if own, err := rule.LoadZone(file.Settings.Zone); file.Settings.Zone != "" && err == nil {
		zone = own
	}
	checked.Jobs = make([]CheckedJob, 0, len(file.Entries))
	for _, entry := range file.Entries {
		if entry.Broken || file.ZoneBroken && entry.Job.Schedule.Zone == "" {
			continue
		}
		job := entry.Job.WithHolidays(file.Settings.Holidays)
		r, err := rule.New(job.Schedule, zone, now)
		if err == nil {
			err = cronfile.Timing(job, r, now)
		}
		problem := Problem{Warning: true}
		if err != nil {
			problem = cronfile.NewProblem(entry.Line, job.Name, err)
			checked.Problems = append(checked.Problems, problem)
		}
		if problem.Warning {
			checked.Jobs = append(checked.Jobs, withRuns(job, now, zone))
		}
	}
	cronfile.SortByLine(checked.Problems)
	return checked
}

func withRuns(job Job, now time.Time, zone *time.Location) CheckedJob {
	checked := CheckedJob{Job: job}
	for run := range job.Runs(zone, now, now) {
		checked.Next, checked.Runs = append(checked.Next, run.At), append(checked.Runs, run)
		if len(checked.Runs) == shownTimes {
			break
		}
	}
	return checked
}
