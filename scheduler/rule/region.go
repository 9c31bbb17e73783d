package rule

import (
	"slices"
	"sort"
	"strings"

	"tickler/scheduler/internal/problem"
	"tickler/scheduler/rule/internal/holiday"
)

// Region is a country or a part of one, by its ISO 3166 code: "FR", "DE-BY". Its working
// days are Monday to Friday, less its public holidays. The zero Region has no holidays.
type Region string

// Regions returns those whose holidays are known, in order.
func Regions() (regions []Region) {
	for _, code := range holiday.Regions() {
		regions = append(regions, Region(code))
	}
	return regions
}

var regionTypos = strings.NewReplacer("_", "-", " ", "-", "–", "-")

// ParseRegion reads a code in any letter case. Its error names the known countries,
// or the regions of the one that was named.
func ParseRegion(text string) (Region, error) {
	code := regionTypos.Replace(strings.ToUpper(strings.TrimSpace(text)))
	if code == "UK" {
		code = "GB"
	}
	if holiday.Known(code) {
		return Region(code), nil
	}
	named, _, _ := strings.Cut(code, "-")
	var countries, parts []string
	for _, known := range holiday.Regions() {
		country, _, _ := strings.Cut(known, "-")
		if countries = append(countries, country); country == named {
			parts = append(parts, known)
		}
	}
	if parts == nil {
		parts = slices.Compact(countries)
	}
	return "", problem.UnknownRegion(problem.Quote(text), problem.Words(strings.Join(parts, ", ")))
}

// String returns the code.
func (r Region) String() string { return string(r) }

// IsWorkingDay reports whether d is one.
func (r Region) IsWorkingDay(d Date) bool { return r.workdays().has(d.number()) }

// AddWorkingDays returns the nth working day after d, or before it if n is negative.
func (r Region) AddWorkingDays(d Date, n int) Date {
	return dateOfNumber(r.workdays().add(d.number(), n))
}

// workdays are the working days of a region, by their numbers.
type workdays struct{ holidays holiday.Days }

func (r Region) workdays() workdays { return workdays{holiday.Of(string(r))} }

func (w workdays) isHoliday(day int) bool {
	_, is := slices.BinarySearch(w.holidays.All, day)
	return is
}

func (w workdays) has(day int) bool { return mod(day-firstMonday, 7) < 5 && !w.isHoliday(day) }

// count grows by one with each working day, up to and including a day.
func (w workdays) count(day int) int {
	holidays, _ := slices.BinarySearch(w.holidays.OnWeekdays, day+1)
	return 5*weekOf(day) + min(mod(day-firstMonday, 7)+1, 5) - holidays
}

func (w workdays) add(day, n int) int {
	if n == 0 {
		return day
	}
	wanted := w.count(day) + n
	if n < 0 {
		wanted = w.count(day-1) + n + 1
	}
	reach := 2*max(n, -n) + 30 // no region rests for a month, or on half its days
	return day - reach + sort.Search(2*reach, func(i int) bool { return w.count(day-reach+i) >= wanted })
}

// addSpan returns a date so many times a span of days or more later; times may be negative.
func (w workdays) addSpan(d Date, s Span, times int) Date {
	n := s.Count * times
	switch s.Unit {
	case Years:
		return d.AddMonths(12 * n)
	case Months:
		return d.AddMonths(n)
	case Weeks:
		return d.AddDays(7 * n)
	case WorkingDays:
		return dateOfNumber(w.add(d.number(), n))
	default:
		return d.AddDays(n)
	}
}
