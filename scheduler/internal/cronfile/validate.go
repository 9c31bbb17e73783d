package cronfile

import (
	"slices"
	"time"
	"unicode/utf8"

	"tickler/scheduler/internal/problem"
	"tickler/scheduler/rule"
)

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
		if isTooLong(field.text) {
			return keyError{field.key, problem.TextTooLong}
		}
	}
	if err := j.checkLists(); err != nil {
		return err
	}
	notID := func(id string) bool { return !isID(id) }
	if slices.ContainsFunc(j.Addressees, notID) {
		return keyError{"prompt", problem.BadAddressee}
	}
	if slices.ContainsFunc(j.Tell, notID) {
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
	case slices.ContainsFunc(s.Cron, isTooLong):
		return keyError{"cron", problem.TextTooLong}
	}
	return nil
}

func isTooLong(text string) bool {
	return len(text) > MaxText && utf8.RuneCountInString(text) > MaxText
}
