package deliver

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"tickler/bot/internal/wording"
	"tickler/scheduler"
)

// Refusal is an entry of the setting `refuse`: what a user does not want from someone else.
// It is in that user's own file, so the other's file cannot undo it.
type Refusal struct {
	Owner scheduler.Owner
	// Job is a job's id, name or text. It is empty for all of the owner's jobs.
	Job string
	// From and Until are the first and the last run. They are zero for all runs.
	From, Until time.Time
}

var refusalForm = regexp.MustCompile(`(?s)^@?([^/]*)(?:/(.*?)(?:/([\dT:-]{19}Z)/([\dT:-]{19}Z))?)?$`)

// RefusalsOf reads the entries: "linh", "linh/JOB" and "linh/JOB/FROM/UNTIL".
func RefusalsOf(s scheduler.Settings) (all []Refusal) {
	if s.Refuse == nil {
		return nil
	}
	for _, entry := range *s.Refuse {
		parts := refusalForm.FindStringSubmatch(entry) // it matches any text
		r := Refusal{Owner: scheduler.Owner(parts[1]), Job: parts[2]}
		r.From, _ = time.Parse(time.RFC3339, parts[3])
		r.Until, _ = time.Parse(time.RFC3339, parts[4])
		all = append(all, r)
	}
	return all
}

func (r Refusal) String() string {
	switch {
	case r.Job == "":
		return string(r.Owner)
	case r.Until.IsZero():
		return string(r.Owner) + "/" + r.Job
	}
	return strings.Join([]string{string(r.Owner), r.Job, r.From.UTC().Format(time.RFC3339), r.Until.UTC().Format(time.RFC3339)}, "/")
}

// IsAbout reports whether a refusal is of a firing's job, whatever the run.
func (r Refusal) IsAbout(f scheduler.Firing) bool {
	return strings.EqualFold(string(r.Owner), string(f.Owner)) &&
		(r.Job == "" || slices.Contains([]string{string(f.ID), f.Job.Name, wording.Excerpt(f.Job.Text)}, r.Job))
}

// Covers reports whether a refusal holds for a firing. One with no time stands for its whole job.
func (r Refusal) Covers(f scheduler.Firing) bool {
	return r.IsAbout(f) && (r.Until.IsZero() || !f.At.Before(r.From) && !f.At.After(r.Until))
}
