package rule

import (
	"cmp"
	"slices"
	"time"
)

// noDay lies after all days.
const noDay = int(never / secondsPerDay)

// horizon is how many days a search goes on in vain. The calendar repeats within 40 years.
const horizon = 50 * 366

// A dayFinder returns the first day, from a day on, on which a series occurs, or noDay.
// With many cron expressions it costs far less than to ask each for its next time.
type dayFinder func(day int) int

// daysByAsking is the dayFinder of a series that has no quicker one.
func daysByAsking(s series, zone *time.Location) dayFinder {
	return func(day int) int {
		if o := s.after(beginOfDay(day, zone)-1, zone); o != never {
			return max(day, dayOf(o, zone))
		}
		return noDay
	}
}

// A filter leaves days out of a series.
type filter struct {
	// keeps is nil, or says which days stay by a pattern that repeats.
	keeps   func(day int) bool
	skipped dayRanges
}

func (f filter) apply(source series, zone *time.Location) series {
	if f.keeps == nil && f.skipped == nil {
		return source
	}
	if f.keeps == nil {
		f.keeps = func(int) bool { return true }
	}
	return filtered{f, source, source.days(zone)}
}

type filtered struct {
	filter
	source     series
	sourceDays dayFinder
}

func (f filtered) after(instant int64, zone *time.Location) int64 {
	for {
		o := f.source.after(instant, zone)
		day := dayOf(o, zone)
		if _, skipped := f.skipped.end(day); o == never || !skipped && f.keeps(day) {
			return o
		}
		if day = f.dayFrom(day + 1); day == noDay {
			return never
		}
		instant = max(o, beginOfDay(day, zone)-1)
	}
}

func (f filtered) days(*time.Location) dayFinder { return f.dayFrom }

func (f filtered) dayFrom(day int) int {
	for giveUp := day + horizon; ; day++ {
		if day = f.sourceDays(day); day >= noDay {
			return noDay
		}
		last, skipped := f.skipped.end(day)
		switch kept := f.keeps(day); {
		case kept && !skipped:
			return day
		case kept:
			day, giveUp = last, last+horizon
		case day > giveUp:
			return noDay
		}
	}
}

// dayRanges are runs of days, in order and apart.
type dayRanges []dayRange

type dayRange struct{ first, last int }

func newDayRanges(dates []Date, ranges []Range) (merged dayRanges) {
	all := make(dayRanges, 0, len(dates)+len(ranges))
	for _, d := range dates {
		all = append(all, dayRange{d.number(), d.number()})
	}
	for _, r := range ranges {
		all = append(all, dayRange{r.From.number(), r.Until.number()})
	}
	slices.SortFunc(all, func(a, b dayRange) int { return cmp.Compare(a.first, b.first) })
	for _, r := range all {
		if n := len(merged) - 1; n >= 0 && r.first <= merged[n].last+1 {
			merged[n].last = max(merged[n].last, r.last)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

// end returns the last day of the range that holds a day, if one does.
func (ranges dayRanges) end(day int) (int, bool) {
	i, _ := slices.BinarySearchFunc(ranges, day, func(r dayRange, day int) int { return cmp.Compare(r.last, day) })
	if i == len(ranges) || ranges[i].first > day {
		return 0, false
	}
	return ranges[i].last, true
}
