package rule

import (
	"regexp"
	"slices"
	"strings"

	"tickler/scheduler/internal/problem"
)

// The ISO weeks of each kind, for [Schedule.Weeks].
const (
	OddWeeks  Set = 0xAAAAAAAAAAAAAAAA & allWeeks
	EvenWeeks Set = allWeeks &^ OddWeeks

	allWeeks Set = 1<<54 - 2
)

// firstMonday is the number of 5 January 1970.
const firstMonday = 4

// weekOf numbers the weeks from Monday to Sunday.
func weekOf(day int) int { return floorDiv(day-firstMonday, 7) }

func weeksFilter(weeks Set) filter {
	if weeks == 0 {
		return filter{}
	}
	return filter{keeps: func(day int) bool {
		_, week := dateOfNumber(day).midnight().ISOWeek()
		return weeks.Has(week)
	}}
}

// Cycle is a time on and a time off, over and over. It begins with the day, the
// Monday-to-Sunday week or the month of the first occurrence.
type Cycle struct{ On, Off Span }

var cycleForm = regexp.MustCompile(`^(.+?) ?on[ ,;/]*(?:and |then )?(.+?) ?off$`)

// ParseCycle reads "21d on, 7d off". A bare number counts days, or for the time off what the time on does.
func ParseCycle(text string) (Cycle, error) {
	c := Cycle{On: Span{Unit: Days}}
	if parts := cycleForm.FindStringSubmatch(strings.ToLower(strings.Join(strings.Fields(text), " "))); parts != nil {
		withUnit := func(length string) (span Span) {
			if strings.Trim(length, "0123456789") == "" {
				length += string(c.On.Unit)
			}
			span, _ = ParseSpan(length) // the zero Span is no length of a cycle
			return span
		}
		c.On = withUnit(parts[1])
		c.Off = withUnit(parts[2])
	}
	if _, ok := newPeriods(c.On, c.Off); !ok {
		return Cycle{}, problem.NotCycle(problem.Quote(text))
	}
	return c, nil
}

// IsZero reports whether c is not set.
func (c Cycle) IsZero() bool { return c == Cycle{} }

// String returns the cycle as CRON.md spells it, or nothing.
func (c Cycle) String() string {
	if c.IsZero() {
		return ""
	}
	return c.On.String() + " on, " + c.Off.String() + " off"
}

// MarshalText writes what String returns.
func (c Cycle) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads what [ParseCycle] does, and nothing as the zero Cycle.
func (c *Cycle) UnmarshalText(text []byte) error { return unmarshal(c, text, ParseCycle) }

func (c Cycle) filter(firstDay int) filter {
	p, _ := newPeriods(c.On, c.Off)
	return filter{keeps: func(day int) bool { return mod(p.index(firstDay, day), 2) == 0 }}
}

// periods are lengths of whole days, weeks or months that follow one another, over and over.
type periods struct {
	unit Unit
	ends []int // in that unit, from the start of the first
}

// newPeriods counts weeks among days as seven days. Months mix with neither.
func newPeriods(lengths ...Span) (p periods, ok bool) {
	hasDays, end := slices.ContainsFunc(lengths, func(s Span) bool { return s.Unit == Days }), 0
	for _, s := range lengths {
		switch {
		case !s.valid() || s.Elapsed() || s.Unit == WorkingDays:
			return p, false
		case s.Unit == Years:
			s = Span{12 * s.Count, Months}
		case s.Unit == Weeks && hasDays:
			s = Span{7 * s.Count, Days}
		}
		if p.unit != "" && p.unit != s.Unit {
			return p, false
		}
		end += s.Count
		p.unit, p.ends = s.Unit, append(p.ends, end)
	}
	return p, true
}

// index returns which period holds a day, if period 0 begins with firstDay's day, week or month.
func (p periods) index(firstDay, day int) int {
	passed, round := p.number(day)-p.number(firstDay), p.ends[len(p.ends)-1]
	i, _ := slices.BinarySearch(p.ends, mod(passed, round)+1)
	return floorDiv(passed, round)*len(p.ends) + i
}

func (p periods) number(day int) int {
	switch p.unit {
	case Weeks:
		return weekOf(day)
	case Months:
		d := dateOfNumber(day)
		return 12*d.Year + int(d.Month)
	default:
		return day
	}
}

func mod(a, b int) int      { return (a%b + b) % b }
func floorDiv(a, b int) int { return (a - mod(a, b)) / b }
