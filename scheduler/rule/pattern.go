package rule

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Pattern is a cron expression with its fields as sets.
//
// Minutes, Hours and Months are never empty. A day matches if Days, LastDay, BeforeLast,
// Weekdays or Nth names it; if they name none, every day does.
type Pattern struct {
	Minutes, Hours, Months Set
	Days                   Set
	LastDay                bool
	BeforeLast             Set // how many days before the last: 2 for L-2
	Weekdays               Set // Sunday is 0
	Nth                    []NthWeekday
}

// NthWeekday is a day such as the first Tuesday of a month. N is 1 to 5, or from the
// end: [Last], -2 for the second last, and so on to -5.
type NthWeekday struct {
	N       int
	Weekday time.Weekday
}

// Last is the N of a month's last such weekday.
const Last = -1

// Set holds numbers from 0 to 63, one to a bit.
type Set uint64

// SetOf returns the set of these values.
func SetOf(values ...int) Set {
	var s Set
	for _, v := range values {
		s |= 1 << uint(v)
	}
	return s
}

// Has reports whether v is in the set.
func (s Set) Has(v int) bool { return s>>uint(v)&1 != 0 }

// Len returns the number of values.
func (s Set) Len() int { return bits.OnesCount64(uint64(s)) }

// Values returns the values in rising order.
func (s Set) Values() []int {
	values := make([]int, 0, s.Len())
	for ; s != 0; s &= s - 1 {
		values = append(values, s.lowest())
	}
	return values
}

func (s Set) lowest() int { return bits.TrailingZeros64(uint64(s)) }

// from leaves out the values below v.
func (s Set) from(v int) Set { return s >> v << v }

// nth returns the values at some places, of which the lowest is place 1.
func (s Set) nth(places Set) (values Set) {
	for place := 1; s != 0; place, s = place+1, s&(s-1) {
		if places.Has(place) {
			values |= SetOf(s.lowest())
		}
	}
	return values
}

// step returns the gap between the values if it is always the same, else 0.
func (s Set) step() int {
	rest := s & (s - 1)
	if rest == 0 {
		return 0
	}
	step := rest.lowest() - s.lowest()
	if rest&^(s<<step) != 0 {
		return 0
	}
	return step
}

// EveryDay reports whether the pattern names no day of the month or of the week.
func (p Pattern) EveryDay() bool {
	return p.Days == 0 && !p.LastDay && p.BeforeLast == 0 && !p.namesWeekdays()
}

func (p *Pattern) addDays(other Pattern) {
	p.Days, p.LastDay, p.BeforeLast, p.Weekdays = p.Days|other.Days, p.LastDay || other.LastDay, p.BeforeLast|other.BeforeLast, p.Weekdays|other.Weekdays
	for _, nth := range other.Nth {
		if !slices.Contains(p.Nth, nth) {
			p.Nth = append(p.Nth, nth)
		}
	}
}

func (p Pattern) namesWeekdays() bool { return p.Weekdays != 0 || len(p.Nth) > 0 }

// String returns the pattern as tidy cron, with ranges and steps where they fit.
func (p Pattern) String() string {
	days, weekdays := dayField.items(p.Days), weekdayField.items(p.Weekdays)
	for _, back := range slices.Backward(p.BeforeLast.Values()) {
		days = append(days, fmt.Sprintf("L-%d", back))
	}
	if p.LastDay {
		days = append(days, "L")
	}
	for _, nth := range p.Nth {
		if nth.N == Last {
			weekdays = append(weekdays, fmt.Sprintf("L%d", nth.Weekday))
		} else {
			weekdays = append(weekdays, fmt.Sprintf("%d#%d", nth.Weekday, nth.N))
		}
	}
	if p.Days == dayField.all() || p.Weekdays == weekdayField.all() {
		days, weekdays = nil, nil
	}
	var fields []string
	for _, items := range [][]string{minuteField.items(p.Minutes), hourField.items(p.Hours), days, monthField.items(p.Months), weekdays} {
		fields = append(fields, cmp.Or(strings.Join(items, ","), "*"))
	}
	return strings.Join(fields, " ")
}

// items writes a set as the comma-separated parts of a field; none stands for all.
func (f field) items(s Set) []string {
	if s == f.all() {
		return nil
	}
	values := s.Values()
	if step := s.step(); step > 1 && f.stepped {
		first, last := values[0], values[len(values)-1]
		switch {
		case first == f.min && last+step == f.max+1 && (len(values) > 2 || f.max == minuteField.max):
			return []string{fmt.Sprintf("*/%d", step)}
		case len(values) > 3:
			return []string{fmt.Sprintf("%d-%d/%d", first, last, step)}
		}
	}
	var items []string
	for len(values) > 0 {
		run := 1
		for run < len(values) && values[run] == values[0]+run {
			run++
		}
		item := strconv.Itoa(values[0])
		if run > 2 {
			item += "-" + strconv.Itoa(values[run-1])
		} else {
			run = 1
		}
		items, values = append(items, item), values[run:]
	}
	return items
}
