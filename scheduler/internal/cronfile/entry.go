package cronfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"tickler/scheduler/rule"
)

// draft is a Job on its way from or to its keys.
type draft struct {
	Job
	owner string

	// What was read, until settle weighs it against the other keys.
	prompt, mode, targetRoom string
}

// fault is something wrong at an offset. With a warning for err, it stops no job.
type fault struct {
	at  int
	err error
}

type warning string

func (w warning) Error() string { return string(w) }

func (f fault) isWarning() bool {
	_, is := errors.AsType[warning](f.err)
	return is
}

func isFatal(f fault) bool { return !f.isWarning() }

// keyError is an error in the value of a key.
type keyError struct {
	key string
	err error
}

func (e keyError) Error() string { return e.key + ": " + e.err.Error() }
func (e keyError) Unwrap() error { return e.err }

var (
	errTwice  = errors.New("this key is here twice; remove one, or add the [[jobs]] line that is missing between them")
	errNoName = errors.New(`the job has no name; add one, such as name = "reminder-plants"`)
	errNoText = errors.New(`the job has no text; add one, such as prompt = "Water the plants"`)
)

// read sets into from t's pairs. unknown judges those that are none of ks.
func (ks keys[T]) read(t table, into *T, unknown func(pair) error) (faults []fault) {
	var seen uint64
	garbled := false
	for _, p := range t.pairs {
		i, err := ks.index(p.key), p.fault
		switch {
		case err != nil && garbled: // most likely an echo of the first
			continue
		case err != nil:
			garbled = true
		case i < 0:
			err = unknown(p)
		case seen&(1<<i) != 0:
			err, garbled = errTwice, true
		default:
			seen |= 1 << i
			err = ks[i].read(into, p.value)
		}
		if err != nil && i >= 0 {
			err = keyError{p.key, err}
		}
		if err != nil {
			faults = append(faults, fault{p.start, err})
		}
	}
	return faults
}

// readJob returns as much of a job as can be read, and its faults.
func readJob(t table, owner string) (Job, []fault) {
	d := draft{Job: Job{Talk: true}, owner: owner}
	faults := jobKeys.read(t, &d, func(p pair) error {
		if settingKeys.has(p.key) {
			return misplaced(p)
		}
		return jobKeys.slip(p)
	})
	d.settle(t.has("once"))
	if t.fault != nil {
		faults = append(faults, fault{t.header.start, t.fault})
	}
	if slices.ContainsFunc(faults, isFatal) {
		return d.Job, faults
	}
	err := d.Validate()
	if err == nil && d.prompt == "" {
		err = keyError{"prompt", errNoText}
	} else if err == nil {
		err = surprise(d.Schedule)
	}
	if err != nil {
		faults = append(faults, fault{t.offsetOf(err), err})
	}
	return d.Job, faults
}

// surprise warns of a valid schedule that will hardly do what was meant.
func surprise(s rule.Schedule) error {
	if !s.Start.IsZero() && !s.Start.HasClock && !s.Every.Elapsed() {
		return keyError{"start", warning(`it has no time of day, so that of the save is used; add one, as in "` + s.Start.Date.String() + `T09:00"`)}
	}
	for _, expression := range s.Cron {
		if !s.Once {
			break
		}
		switch p, _ := rule.ParseCron(expression); {
		case p.Days != 0 && p.Weekdays != 0:
			return keyError{"cron", warning("it fires on that day or that weekday, whichever comes first; write * for the weekday")}
		case p.Months.Len() == 1 && p.Days.Len()*p.Hours.Len()*p.Minutes.Len() > 1:
			return keyError{"cron", warning(`a one-off fires only at the first of these times; for each, write a list such as ["0 9 5 3 *", "0 17 5 3 *"]`)}
		}
	}
	return nil
}

func misplaced(p pair) error {
	return warning(fmt.Sprintf("%s has no effect here; move it to the top of the block", p.key))
}

// offsetOf returns where the key that an error blames is, or else the header.
func (t table) offsetOf(err error) int {
	if blamed, ok := errors.AsType[keyError](err); ok {
		if p, found := t.find(blamed.key); found {
			return p.start
		}
	}
	return t.header.start
}

// settle fills in what depends on several keys.
func (d *draft) settle(saysOnce bool) {
	p := parsePrompt(d.prompt, d.owner)
	d.Text, d.Addressees = p.text, p.addressees
	d.Execute = d.mode == "execute" || d.mode == "" && !p.prefixed && !strings.HasPrefix(d.Name, "reminder-")
	if !p.prefixed && !d.Execute {
		d.Text = withoutLabel(d.Text)
	}
	if d.targetRoom != "" {
		d.Room = d.targetRoom
	}
	if !saysOnce {
		d.Schedule.Once = d.namedAsOneOff()
	}
}

// namedAsOneOff is true of reminder-<digits> with minute, hour, day and month
// pinned, as Istota wrote one-offs before it had `once`.
func (j Job) namedAsOneOff() bool {
	digits, found := strings.CutPrefix(j.Name, "reminder-")
	if !found || digits == "" || strings.Trim(digits, "0123456789") != "" || len(j.Schedule.Cron) == 0 {
		return false
	}
	return !slices.ContainsFunc(j.Schedule.Cron, func(expression string) bool {
		fields := strings.Fields(expression)
		return len(fields) < 4 || !isPlain(strings.Join(fields[:4], ""), "")
	})
}

// Equal reports whether two jobs say the same.
func (j Job) Equal(k Job) bool {
	return j.Name == k.Name && j.Schedule.Equal(k.Schedule) && j.Text == k.Text &&
		slices.Equal(j.Addressees, k.Addressees) && j.Execute == k.Execute &&
		j.Talk == k.Talk && j.Email == k.Email && j.Room == k.Room && j.Priority == k.Priority &&
		j.Note == k.Note && j.Link == k.Link && j.Nag == k.Nag && j.Disabled == k.Disabled
}

// Validate returns why a file cannot hold the job, with the mend, or nil.
func (j Job) Validate() error {
	if trim(j.Name) == "" {
		return keyError{"name", errNoName}
	}
	for _, field := range [...]struct{ key, text string }{{"name", j.Name}, {"prompt", j.Text}, {"note", j.Note}, {"link", j.Link}} {
		if !utf8.ValidString(field.text) {
			return keyError{field.key, errors.New("the text is not valid Unicode; type it again")}
		}
		if len(field.text) > MaxText && utf8.RuneCountInString(field.text) > MaxText {
			return keyError{field.key, errTooLong}
		}
	}
	if slices.ContainsFunc(j.Addressees, func(id string) bool { return !isID(id) }) {
		return keyError{"prompt", errors.New("an addressee is not a user id; mention them as @id")}
	}
	if _, err := parseRoom(j.Room); err != nil {
		return keyError{"room", err}
	}
	if j.Nag != 0 && j.Nag < time.Minute {
		return keyError{"nag", errors.New(`nothing repeats more often than once a minute; write "1m" or more`)}
	}
	// Which match a one-off without a year means depends on when it is saved. That
	// is not known here, so it is judged as a series.
	timeless := j.Schedule
	timeless.Once = timeless.Once && timeless.Year != 0
	_, err := rule.New(timeless, time.UTC, time.Unix(0, 0))
	if invalid, ok := errors.AsType[*rule.Error](err); ok {
		return keyError{invalid.Key, errors.New(invalid.Cause + "; " + invalid.Mend)}
	}
	return err
}

// Timing returns the problem of an entry that is well formed, but will not fire
// when counted from since: a one-off that is past, or a cron that never matches.
func Timing(e Entry, r rule.Rule, since time.Time) (Problem, bool) {
	problem, schedule := Problem{Line: e.Line, Job: e.Job.Name}, e.Job.Schedule
	if e.Job.Disabled {
		return Problem{}, false
	}
	if at, past := r.Past(); past {
		problem.Message = "its time, " + at.In(r.Zone()).Format("Mon 2 Jan 2006 15:04") +
			", is in the past, so it will not fire; give it a later time or year, or remove it"
		return problem, true
	}
	if _, fires := r.Next(since); fires {
		return Problem{}, false
	}
	problem.Message = "its schedule never matches, so it will not fire; check that the day exists in that month, and any start, until and skip"
	if until := schedule.Until.Date; !until.IsZero() && until.Compare(rule.DateOf(since.In(r.Zone()))) <= 0 {
		problem.Message = "until: " + schedule.Until.String() + " has passed, so it will not fire; give it a later date, or remove the job"
	}
	return problem, true
}
