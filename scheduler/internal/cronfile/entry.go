package cronfile

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"tickler/scheduler/internal/problem"
	"tickler/scheduler/rule"
)

// draft is a Job on its way from or to its keys.
type draft struct {
	Job
	owner string

	// What was read, until settle weighs it against the other keys.
	prompt, mode, targetRoom string
}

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
			err, garbled = problem.DuplicateKey, true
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
			return warning{problem.SettingInJob(problem.Words(p.key))}
		}
		return jobKeys.typoWarning(p)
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
		err = keyError{"prompt", problem.NoText}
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
		return keyError{"start", warning{problem.StartWithoutClock(problem.Words(s.Start.Date.String()))}}
	}
	for _, expression := range s.Cron {
		if !s.Once {
			break
		}
		switch p, _ := rule.ParseCron(expression); {
		case p.Days != 0 && p.Weekdays != 0:
			return keyError{"cron", warning{problem.DayOrWeekday}}
		case p.Months.Len() == 1 && p.Days.Len()*p.Hours.Len()*p.Minutes.Len() > 1:
			return keyError{"cron", warning{problem.OneOffSeveralTimes}}
		}
	}
	return nil
}

// offsetOf returns where the key that an error blames is, or else the header.
func (t table) offsetOf(err error) int {
	if key := keyOf(err); key != "" {
		if p, found := t.find(key); found {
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

// Validate returns why a file cannot hold the job, and how to fix that, or nil.
func (j Job) Validate() error {
	if trim(j.Name) == "" {
		return keyError{"name", problem.NoName}
	}
	for _, field := range [...]struct{ key, text string }{{"name", j.Name}, {"prompt", j.Text}, {"note", j.Note}, {"link", j.Link}} {
		if !utf8.ValidString(field.text) {
			return keyError{field.key, problem.NotUnicode}
		}
		if len(field.text) > MaxText && utf8.RuneCountInString(field.text) > MaxText {
			return keyError{field.key, problem.TextTooLong}
		}
	}
	if slices.ContainsFunc(j.Addressees, func(id string) bool { return !isID(id) }) {
		return keyError{"prompt", problem.BadAddressee}
	}
	if _, err := parseRoom(j.Room); err != nil {
		return keyError{"room", err}
	}
	if j.Nag != 0 && j.Nag < time.Minute {
		return keyError{"nag", problem.NagTooOften}
	}
	// Which match a one-off without a year means depends on when it is saved. That
	// is not known here, so it is judged as a series.
	timeless := j.Schedule
	timeless.Once = timeless.Once && timeless.Year != 0
	_, err := rule.New(timeless, time.UTC, time.Unix(0, 0))
	return err
}

// Timing returns why a well-formed job will not fire when counted from since, or
// nil. It may be a one-off that is past, or have a cron that never matches.
func Timing(job Job, r rule.Rule, since time.Time) error {
	if job.Disabled {
		return nil
	}
	if at, past := r.Past(); past {
		return problem.Past(problem.Time(at.In(r.Zone())))
	}
	if _, fires := r.Next(since); fires {
		return nil
	}
	if until := job.Schedule.Until; !until.Date.IsZero() && until.Date.Compare(rule.DateOf(since.In(r.Zone()))) <= 0 {
		return keyError{"until", problem.UntilPassed(problem.Words(until.String()))}
	}
	return problem.NeverMatches
}
