package cronfile

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"tickler/scheduler/internal/problem"
	"tickler/scheduler/rule"
)

// scheduleWarning warns of a valid schedule that will probably not do what was intended.
func scheduleWarning(s rule.Schedule) error {
	if !s.Start.IsZero() && !s.Start.HasClock && !s.Every.Elapsed() {
		return keyError{"start", warning{problem.StartWithoutClock(problem.Words(s.Start.Date.String()))}}
	}
	for _, expression := range s.Cron {
		p, _ := rule.ParseCron(expression) // the schedule is valid
		mistake := seriesMistake
		if s.Once {
			mistake = oneOffMistake
		}
		if text := mistake(expression, p); text != "" {
			return keyError{"cron", warning{text}}
		}
	}
	return nil
}

func oneOffMistake(_ string, p rule.Pattern) problem.Text {
	switch {
	case p.Days != 0 && p.Weekdays != 0:
		return problem.DayOrWeekday
	case p.Months.Len() == 1 && p.Days.Len()*p.Hours.Len()*p.Minutes.Len() > 1:
		return problem.OneOffSeveralTimes
	}
	return ""
}

func seriesMistake(expression string, p rule.Pattern) problem.Text {
	fields := strings.Fields(expression)
	if len(fields) != 5 { // a shorthand
		return ""
	}
	switch weekday := fields[4]; {
	case strings.Contains(weekday, "/") && !strings.ContainsAny(weekday, "-,") && p.Weekdays != 0:
		name := func(weekday int) string { return strings.ToLower(time.Weekday(weekday).String()[:3]) }
		return problem.CronWeekdayStep(problem.Quote(weekday), listed(p.Weekdays, name))
	case p.Days != 0 && p.Weekdays != 0:
		return problem.CronDayAndWeekday(problem.QuoteCron(expression))
	case fields[0] == "*" && p.Hours.Len() <= 2:
		return problem.CronEveryMinute(problem.QuoteCron(expression))
	}
	for i, f := range []struct {
		values rule.Set
		size   int // 0 for days, since months differ
		unit   rule.Unit
	}{{p.Minutes, 60, rule.Minutes}, {p.Hours, 24, rule.Hours}, {p.Days, 0, rule.Days}} {
		text, starred := strings.CutPrefix(fields[i], "*/")
		if step, _ := strconv.Atoi(text); starred && step > 1 && f.values != 0 && (f.size == 0 || f.size%step != 0) {
			return problem.CronUnevenStep(problem.Quote(fields[i]), listed(f.values, strconv.Itoa), problem.Quote(text+string(f.unit)))
		}
	}
	return ""
}

func listed(values rule.Set, name func(int) string) problem.Text {
	var names []string
	for _, v := range values.Values() {
		names = append(names, name(v))
	}
	return problem.Words(strings.Join(names, ", "))
}

// Timing returns what is wrong with a well-formed job when it is counted from since, or nil. It
// may be a one-off that is past or a cron that never matches; for a job that fires, it is a warning.
func Timing(job Job, r rule.Rule, since time.Time) error {
	if job.Disabled {
		return nil
	}
	if at, past := r.Past(); past {
		return problem.Past(problem.Time(at.In(r.Zone())))
	}
	if _, fires := r.Next(since); fires {
		return skipWarning(job.Schedule, r, since)
	}
	if until := job.Schedule.Until; !until.Date.IsZero() && until.Date.Compare(rule.DateOf(since.In(r.Zone()))) <= 0 {
		return keyError{"until", problem.UntilPassed(problem.Words(until.String()))}
	}
	return problem.NeverMatches
}

// MayWarn reports whether Timing can have a warning for a job that fires.
func MayWarn(s rule.Schedule) bool { return s.Except.Holidays || len(s.Except.Times)+len(s.Moves) > 0 }

// skipWarning finds what the owner means to leave out or move, and will come all the same.
func skipWarning(s rule.Schedule, r rule.Rule, since time.Time) error {
	if s.Except.Holidays && s.Holidays == "" {
		return keyError{"skip", warning{problem.NoHolidays}}
	}
	times := slices.Clone(s.Except.Times)
	for _, m := range s.Moves {
		times = append(times, m.From)
	}
	for i, l := range times {
		isMove := i >= len(s.Except.Times)
		if at := rule.Instant(l.Date, l.Clock, r.Zone()); at.After(since) && !r.IsPlanned(l) && (!isMove || !r.Occurs(l)) {
			key := when(!isMove, "skip") + when(isMove, "move")
			return keyError{key, warning{problem.NoRunThen(problem.Time(at))}}
		}
	}
	return nil
}
