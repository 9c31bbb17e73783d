// Package holiday lists public holidays. A day is a number, counted from 1 January 1970.
package holiday

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/rickar/cal/v2"

	"tickler/scheduler/rule/internal/lunar"
)

// The years in which holidays are known.
const firstYear, lastYear = 2000, 2199

// lists works out a region's holidays when they are first asked for.
var lists = func() map[string]func() Days {
	lists := map[string]func() Days{"VN": listOf(vietnam)}
	for region, holidays := range library {
		lists[region] = listOf(func(year int) []int { return fromLibrary(holidays, year) })
	}
	return lists
}()

// Regions returns the codes of the known regions, in order.
func Regions() []string { return slices.Sorted(maps.Keys(lists)) }

// Known reports whether a region's holidays are known.
func Known(region string) bool { return lists[region] != nil }

// Days are the holidays of a region, in order. OnWeekdays has those that cost a working day.
type Days struct{ All, OnWeekdays []int }

// Of returns a region's holidays, or none if it is not known. The caller must not change them.
func Of(region string) Days {
	if list := lists[region]; list != nil {
		return list()
	}
	return Days{}
}

func listOf(inYear func(year int) []int) func() Days {
	return sync.OnceValue(func() Days {
		var days []int
		for year := firstYear; year <= lastYear; year++ {
			days = append(days, inYear(year)...)
		}
		slices.Sort(days)
		days = slices.Compact(days)
		return Days{days, slices.DeleteFunc(slices.Clone(days), isWeekend)}
	})
}

func fromLibrary(holidays []*cal.Holiday, year int) (days []int) {
	for _, h := range holidays {
		if actual, observed := h.Calc(year); !actual.IsZero() {
			days = append(days, day(actual.Date()), day(observed.Date()))
		}
	}
	return days
}

// vietnam has the days that the Labour Code fixes. The fifth day of Tết and the second of
// National Day are decreed each year, and a reminder too many is better than one lost.
func vietnam(year int) []int {
	first, _ := lunar.Find(year, 1, false)
	third, _ := lunar.Find(year, 3, false)
	fixed := []int{
		day(year, time.January, 1), first.First - 1, first.First, first.First + 1, first.First + 2,
		third.First + 9, day(year, time.April, 30), day(year, time.May, 1), day(year, time.September, 2),
	}
	days := slices.Clone(fixed)
	for _, d := range fixed {
		if isWeekend(d) { // the next working day is off instead
			for isWeekend(d) || slices.Contains(days, d) {
				d++
			}
			days = append(days, d)
		}
	}
	return days
}

func isWeekend(day int) bool {
	weekday := time.Unix(int64(day)*secondsPerDay, 0).UTC().Weekday()
	return weekday == time.Saturday || weekday == time.Sunday
}

const secondsPerDay = 24 * 60 * 60

func day(year int, month time.Month, dayOfMonth int) int {
	return int(time.Date(year, month, dayOfMonth, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}
