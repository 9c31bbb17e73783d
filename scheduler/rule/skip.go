package rule

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"tickler/scheduler/internal/problem"
)

// Except is what the key `skip` leaves out besides single dates.
type Except struct {
	Ranges []Range `json:"ranges,omitempty"`
	// Times are those of single runs. With warnings, each is the time of one warning.
	Times    []Local `json:"times,omitempty"`
	Weekdays Set     `json:"weekdays,omitempty"` // Sunday is 0
	Months   Set     `json:"months,omitempty"`
	Holidays bool    `json:"holidays,omitempty"`
}

// Range is a run of days, both ends included.
type Range struct {
	From  Date `json:"from"`
	Until Date `json:"until"`
}

// Move gives the occurrence at one time another, with its warnings, or else the one warning at that time.
type Move struct {
	From Local `json:"from"`
	To   Local `json:"to"`
}

// IsZero reports whether it leaves nothing out.
func (e Except) IsZero() bool { return e.Equal(Except{}) }

// Equal reports whether two say the same.
func (e Except) Equal(other Except) bool {
	return slices.Equal(e.Ranges, other.Ranges) && slices.Equal(e.Times, other.Times) &&
		e.Weekdays == other.Weekdays && e.Months == other.Months && e.Holidays == other.Holidays
}

// dateSeparator is what people put between two dates. A hyphen needs spaces, since dates have them too.
var dateSeparator = regexp.MustCompile(`\s*(?:\.\.+|-+>|=>|→|–|—)\s*|\s+(?i:-|to)\s+`)

// WithSkip returns the schedule with one more item of the key `skip`.
func (s Schedule) WithSkip(item string) (Schedule, error) {
	e, word := &s.Except, strings.ToLower(strings.TrimSpace(item))
	weekday, month := weekdayField.named(strings.TrimSuffix(word, "s")), monthField.named(word)
	switch ends := dateSeparator.Split(item, 2); {
	case word == "holidays" || word == "holiday":
		e.Holidays = true
	case word == "weekends" || word == "weekend":
		e.Weekdays |= SetOf(int(time.Saturday), int(time.Sunday))
	case weekday|month != 0:
		e.Weekdays, e.Months = e.Weekdays|weekday, e.Months|month
	case !strings.ContainsAny(word, "0123456789"):
		return s, problem.NotSkip(problem.Quote(item))
	case len(ends) == 2:
		from, err := ParseDate(ends[0])
		until, untilErr := ParseDate(ends[1])
		if cmp.Or(err, untilErr) != nil || from.Compare(until) > 0 {
			return s, problem.NotRange(problem.Quote(item))
		}
		e.Ranges = append(e.Ranges, Range{from, until})
	default:
		l, err := ParseLocal(item)
		if l.HasClock {
			e.Times = append(e.Times, l)
		} else if err == nil {
			s.Skip = append(s.Skip, l.Date)
		}
		return s, err
	}
	return s, nil
}

// SkipItems returns the items of the key `skip`, as [Schedule.WithSkip] reads them.
func (s Schedule) SkipItems() (items []string) {
	e := s.Except
	for _, weekday := range (e.Weekdays & weekdayField.all()).Values() {
		items = append(items, weekdayField.names[weekday][:3])
	}
	for _, month := range (e.Months & monthField.all()).Values() {
		items = append(items, monthField.names[month-1][:3])
	}
	if e.Holidays {
		items = append(items, "holidays")
	}
	for _, d := range s.Skip {
		items = append(items, d.String())
	}
	for _, r := range e.Ranges {
		items = append(items, r.From.String()+".."+r.Until.String())
	}
	for _, l := range e.Times {
		items = append(items, l.Short())
	}
	return items
}

// ParseMove reads "2027-03-04 13:00 -> 2027-03-04 16:00". The new time may leave out the same date.
func ParseMove(text string) (Move, error) {
	var m Move
	if ends := dateSeparator.Split(text, 2); len(ends) == 2 {
		m.From, _ = ParseLocal(ends[0])
		m.To, _ = ParseLocal(ends[1])
		if clock, err := ParseClock(ends[1]); err == nil {
			m.To = Local{m.From.Date, clock, true}
		}
	}
	if !m.valid() {
		return Move{}, problem.NotMove(problem.Quote(text))
	}
	return m, nil
}

func (m Move) valid() bool { return m.From.isMoment() && m.To.isMoment() }

// String returns the move as CRON.md spells it.
func (m Move) String() string { return m.From.Short() + " -> " + m.To.Short() }

// skipFilter leaves out the days that the key `skip` names.
func (s Schedule) skipFilter(w workdays) filter {
	e, f := s.Except, filter{skipped: newDayRanges(s.Skip, s.Except.Ranges)}
	if e.Weekdays != 0 || e.Months != 0 || e.Holidays {
		f.keeps = func(day int) bool {
			d := dateOfNumber(day)
			return !e.Weekdays.Has(int(d.Weekday())) && !e.Months.Has(int(d.Month)) && (!e.Holidays || !w.isHoliday(day))
		}
	}
	return f
}

// withSingleRuns takes in the runs that are skipped or moved by their times. A moved run
// comes even on a skipped weekday or holiday, but not on a day that is skipped by its date.
func (r Rule) withSingleRuns(s Schedule) Rule {
	if len(s.Except.Times)+len(s.Moves) == 0 {
		return r
	}
	var skipped []int64
	for _, l := range s.Except.Times {
		skipped = append(skipped, l.begin(r.zone))
	}
	r.dropped = slices.Clone(skipped)
	whole := r
	whole.occurrences = r.series
	for _, m := range s.Moves {
		from, to := m.From.begin(r.zone), m.To.begin(r.zone)
		if whole.occurrenceAfter(from-1) == from {
			r.vacated, r.replanned = append(r.vacated, from), append(r.replanned, r.runsOf(to, from)...)
		} else if warning := whole.plannedAfter(from - 1); warning.at == from {
			warning.at = to
			r.dropped, r.replanned = append(r.dropped, from), append(r.replanned, warning)
		}
	}
	r.moved = slices.DeleteFunc(slices.Clone(r.replanned), func(moved run) bool {
		_, daySkipped := r.skip.skipped.end(dayOf(moved.occurrence, r.zone))
		return daySkipped || slices.Contains(skipped, moved.at)
	})
	slices.Sort(r.dropped)
	slices.SortStableFunc(r.moved, func(a, b run) int { return cmp.Compare(a.at, b.at) })
	return r
}

// runsOf returns the runs of an occurrence that has been moved from where it was planned.
func (r Rule) runsOf(occurrence, planned int64) (runs []run) {
	if len(r.leads) == 0 {
		return []run{{occurrence, occurrence, planned}}
	}
	for _, l := range r.leads {
		runs = append(runs, run{r.firing(l, occurrence), occurrence, planned})
	}
	return runs
}

// IsPlanned reports whether a run would come at a time, were it not for the bounds and skips, or has been moved from there.
func (r Rule) IsPlanned(l Local) bool {
	if r.series == nil {
		return false
	}
	r.occurrences, r.start, r.until, r.vacated = r.series, always, never, nil
	at := l.begin(r.zone)
	return r.plannedAfter(at-1).at == at || slices.ContainsFunc(r.replanned, func(moved run) bool { return moved.at == at })
}

// Occurs is like IsPlanned, for the occurrences that the warnings are of.
func (r Rule) Occurs(l Local) bool {
	r.leads, r.replanned = nil, nil
	return r.IsPlanned(l)
}
