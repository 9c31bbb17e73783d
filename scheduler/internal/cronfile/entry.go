package cronfile

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"tickler/scheduler/internal/problem"
	"tickler/scheduler/rule"
)

// jobFields is a Job while its keys are read or written.
type jobFields struct {
	Job
	owner string

	// Raw values, which resolve combines with the other keys.
	prompt, mode, targetRoom string
}

// read fills into from t's pairs. It calls unknown for each key that is not in ks.
func (ks keys[T]) read(t table, into *T, unknown func(pair) error) (errs []errorAt) {
	var seen uint64
	sawSyntaxError := false
	for _, p := range t.pairs {
		i, err := ks.index(p.key), p.err
		switch {
		case err != nil && sawSyntaxError: // most likely caused by the first syntax error
			continue
		case err != nil:
			sawSyntaxError = true
		case i < 0:
			err = unknown(p)
		case seen&(1<<i) != 0:
			err, sawSyntaxError = problem.DuplicateKey, true
		default:
			seen |= 1 << i
			err = ks[i].read(into, p.value)
		}
		if err != nil && i >= 0 {
			err = keyError{p.key, err}
		}
		if err != nil {
			errs = append(errs, errorAt{p.start, err})
		}
	}
	return errs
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

// Validate returns why a file cannot hold the job, and how to fix that, or nil.
func (j Job) Validate() error {
	if trim(j.Name) == "" {
		return keyError{"name", problem.NoName}
	}
	type field struct{ key, text string }
	texts := []field{{"name", j.Name}, {"prompt", j.Text}, {"note", j.Note}, {"link", j.Link}}
	for _, text := range j.Turns {
		texts = append(texts, field{"turns", text})
	}
	for _, field := range texts {
		if !utf8.ValidString(field.text) {
			return keyError{field.key, problem.NotUnicode}
		}
		if len(field.text) > MaxText && utf8.RuneCountInString(field.text) > MaxText {
			return keyError{field.key, problem.TextTooLong}
		}
	}
	if err := j.checkLists(); err != nil {
		return err
	}
	if slices.ContainsFunc(j.Addressees, func(id string) bool { return !isID(id) }) {
		return keyError{"prompt", problem.BadAddressee}
	}
	if slices.ContainsFunc(j.Tell, func(id string) bool { return !isID(id) }) {
		return keyError{"tell", problem.BadAddressee}
	}
	if j.TakesTurns() {
		if err := j.Schedule.CheckTurns(); err != nil {
			return err
		}
	}
	if _, err := parseRoomOrName(j.Room); err != nil {
		return keyError{"room", err}
	}
	if j.Nag != 0 && j.Nag < time.Minute {
		return keyError{"nag", problem.NagTooOften}
	}
	// Which match a one-off without a year means depends on when it is saved. That
	// is not known here, so it is judged as a series.
	series := j.Schedule
	series.Once = series.Once && (series.Year != 0 || len(series.At) > 0)
	_, err := rule.New(series, time.UTC, time.Unix(0, 0))
	return err
}

// checkLists is not part of rule.New, so that a stored job past a limit goes on as the last good version.
func (j Job) checkLists() error {
	tooLong := func(text string) bool { return utf8.RuneCountInString(text) > MaxText }
	switch s := j.Schedule; {
	case len(s.Cron) > MaxList:
		return keyError{"cron", problem.ListTooLong}
	case len(s.At) > MaxList:
		return keyError{"at", problem.ListTooLong}
	case max(len(j.Turns), len(s.TurnLengths)) > MaxList:
		return keyError{"turns", problem.ListTooLong}
	case len(j.Tell) > MaxList:
		return keyError{"tell", problem.ListTooLong}
	case len(s.Skip)+len(s.Except.Ranges) > MaxList:
		return keyError{"skip", problem.ListTooLong}
	case len(j.Addressees) > MaxList:
		return keyError{"prompt", problem.TooManyMentions}
	case slices.ContainsFunc(s.Cron, tooLong):
		return keyError{"cron", problem.TextTooLong}
	}
	return nil
}
