package cronfile

import (
	"slices"
	"strings"

	"tickler/scheduler/internal/problem"
)

// jobFields is a Job while its keys are read or written.
type jobFields struct {
	Job
	owner string

	// Raw values, which resolve combines with the other keys.
	prompt, mode, targetRoom string
}

// read replaces j with as much of a job as can be read, and returns its errors.
func (j *jobFields) read(t table, owner string) []errorAt {
	*j = jobFields{Job: Job{Talk: true}, owner: owner}
	used, idle := t.withoutIdleKeys()
	errs := jobKeys.read(used, j, func(p pair) error {
		if settingKeys.has(p.key) {
			return warning{problem.SettingInJob(problem.Words(p.key))}
		}
		return jobKeys.typoWarning(p)
	})
	errs = append(errs, idle...)
	j.resolve(t.has("once"))
	if t.err != nil {
		errs = append(errs, errorAt{t.header.start, t.err})
	}
	if slices.ContainsFunc(errs, isFatal) {
		return errs
	}
	err := j.Validate()
	if err == nil && j.prompt == "" && len(j.Turns) == 0 && !j.Agenda {
		err = keyError{"prompt", problem.NoText}
	} else if err == nil {
		err = scheduleWarning(j.Schedule)
	}
	if err != nil {
		errs = append(errs, errorAt{t.offsetOf(err), err})
	}
	return errs
}

// offsetOf returns where the key that an error is about is, or else the header.
func (t table) offsetOf(err error) int {
	if key := keyOf(err); key != "" {
		if p, found := t.find(key); found {
			return p.start
		}
	}
	return t.header.start
}

// resolve fills in what depends on several keys.
func (j *jobFields) resolve(saysOnce bool) {
	p := parsePrompt(j.prompt, j.owner)
	j.Text, j.Addressees = p.text, p.addressees
	j.Execute = j.mode == "execute" || j.mode == "" && !p.prefixed && !strings.HasPrefix(j.Name, "reminder-")
	j.Agenda = j.mode == "agenda"
	if !p.prefixed && !j.Execute {
		j.Text = withoutLabel(j.Text)
	}
	if j.targetRoom != "" {
		j.Room = j.targetRoom
	}
	if !saysOnce {
		j.Schedule.Once = j.isOneOffByDefault()
	}
}

// isOneOffByDefault is true for `at`, and for reminder-<digits> with minute, hour, day and
// month fixed, as Istota wrote one-offs before it had `once`.
func (j Job) isOneOffByDefault() bool {
	if len(j.Schedule.At) > 0 {
		return true
	}
	digits, found := strings.CutPrefix(j.Name, "reminder-")
	if !found || digits == "" || strings.Trim(digits, "0123456789") != "" || len(j.Schedule.Cron) == 0 {
		return false
	}
	return !slices.ContainsFunc(j.Schedule.Cron, func(expression string) bool {
		fields := strings.Fields(expression)
		return len(fields) < 4 || !isPlain(strings.Join(fields[:4], ""), "")
	})
}
