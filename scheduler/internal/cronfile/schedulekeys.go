package cronfile

import (
	"slices"
	"strconv"
	"strings"

	"tickler/scheduler/internal/problem"
	"tickler/scheduler/rule"
)

// The keys of docs/schedules.md that are more than one plain value.

var cronKey = key[jobFields]{"cron",
	func(j *jobFields, v value) (err error) {
		j.Schedule.Cron, err = listOf(v, func(text string) (string, error) { return normalizeCron(text), nil })
		return
	},
	func(j *jobFields) string { return quoteOneOrList(j.Schedule.Cron, normalizeCron) }}

// withoutCronTypos undoes the dash that a phone makes of the hyphen in 1-5, and the space after a comma.
func withoutCronTypos(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "–", "-"), ", ", ",")
}

func normalizeCron(expression string) string {
	return withoutCronTypos(strings.Join(strings.Fields(expression), " "))
}

var calendarKey = key[jobFields]{"calendar",
	func(j *jobFields, v value) error {
		calendar, err := parseValue(v, oneOf("lunar", "gregorian", "working"))
		j.Schedule.Lunar, j.Schedule.Working = calendar == "lunar", calendar == "working"
		return err
	},
	func(j *jobFields) string {
		return when(j.Schedule.Lunar, `"lunar"`) + when(j.Schedule.Working, `"working"`)
	}}

var namedWeeks = map[string]rule.Set{"odd": rule.OddWeeks, "even": rule.EvenWeeks}

var weeksKey = key[jobFields]{"weeks",
	func(j *jobFields, v value) error {
		sets, err := listOf(v, parseWeeks)
		for _, weeks := range sets {
			j.Schedule.Weeks |= weeks
		}
		return err
	},
	func(j *jobFields) string {
		for name, weeks := range namedWeeks {
			if weeks == j.Schedule.Weeks {
				return quote(name)
			}
		}
		var numbers []string
		for _, week := range j.Schedule.Weeks.Values() {
			numbers = append(numbers, strconv.Itoa(week))
		}
		return when(numbers != nil, "["+strings.Join(numbers, ", ")+"]")
	}}

// parseWeeks reads "odd", "14", "14, 16" or "14-16".
func parseWeeks(text string) (weeks rule.Set, _ error) {
	if named, ok := namedWeeks[strings.ToLower(text)]; ok {
		return named, nil
	}
	for item := range strings.SplitSeq(withoutCronTypos(text), ",") {
		ends := strings.SplitN(item, "-", 2)
		first, err := parseNumber(trim(ends[0]))
		last, _ := parseNumber(trim(ends[len(ends)-1]))
		if err != nil || first < 1 || last < first || last > 53 {
			return 0, problem.NotWeeks
		}
		for week := first; week <= last; week++ {
			weeks |= rule.SetOf(week)
		}
	}
	return weeks, nil
}

var beforeKey = key[jobFields]{"before",
	func(j *jobFields, v value) error {
		leads, err := listOf(v, rule.ParseLead)
		j.Schedule = j.Schedule.WithLeads(leads...)
		return err
	},
	func(j *jobFields) string { return quoteOneOrList(j.Schedule.Leads(), rule.Lead.String) }}

var skipKey = key[jobFields]{"skip",
	func(j *jobFields, v value) error {
		_, err := listOf(v, func(item string) (_ struct{}, err error) {
			j.Schedule, err = j.Schedule.WithSkip(item)
			return
		})
		return err
	},
	func(j *jobFields) string { return quoteList(j.Schedule.SkipItems(), verbatim) }}

var turnsKey = key[jobFields]{"turns",
	func(j *jobFields, v value) error {
		for _, item := range v.list() {
			text, err := item.freeText()
			if err != nil {
				return err
			}
			j.Turns = append(j.Turns, text)
		}
		if !slices.ContainsFunc(j.Turns, func(text string) bool { return text != "" }) {
			j.Turns = nil
		}
		return nil
	},
	func(j *jobFields) string { return quoteList(j.Turns, verbatim) }}

func parseShift(text string) (string, error) {
	switch strings.ToLower(text) {
	case "before", "previous":
		return string(rule.Earlier), nil
	case "after", "next":
		return string(rule.Later), nil
	}
	return oneOf(string(rule.Earlier), string(rule.Later))(text)
}

// withoutIdleKeys returns a job's table without the pairs that are not read, and a warning for each.
func (t table) withoutIdleKeys() (used table, warnings []errorAt) {
	isIdle := func(p pair) bool { return p.err == nil && idleKey(t, p.key) != nil }
	for _, p := range t.pairs {
		if isIdle(p) {
			warnings = append(warnings, errorAt{p.start, keyError{p.key, idleKey(t, p.key)}})
		}
	}
	if used = t; warnings != nil {
		used.pairs = slices.DeleteFunc(slices.Clone(t.pairs), isIdle)
	}
	return used, warnings
}

// idleKey returns why a key of a job is not read, if it is not. Before the key had a
// meaning, a file may have used it for its own ends, and that job must go on as it did.
func idleKey(t table, name string) error {
	needs := func(other string) error { return warning{problem.NeedsKey(problem.Words(other))} }
	switch {
	case name == "at" && (t.has("cron") || t.has("every")):
		return warning{problem.AtBesideSchedule}
	case name == "done" && !t.has("after_done"):
		return needs("after_done")
	case name == "turn_length" && !t.has("turns") && !t.has("rota"):
		return needs("turns")
	case name == "tell_after" && !t.has("tell"):
		return needs("tell")
	}
	return nil
}
