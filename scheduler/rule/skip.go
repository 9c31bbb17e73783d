package rule

import "slices"

// skipList is the numbers of the skipped days, in order.
type skipList []int

func newSkipList(dates []Date) (list skipList) {
	for _, d := range dates {
		list = append(list, d.number())
	}
	slices.Sort(list)
	return list
}

// lastSkipped takes a skipped day, and returns the last day of the run of skipped
// matches that it starts. It goes by days alone: to ask each pattern about each
// skipped day would cost the product of the two lists' lengths.
func (c cronSeries) lastSkipped(day int, skip skipList) int {
	byMonth := c.daysByMonth()
	for m := c.monthOf(day); ; m = c.monthOf(m.First + m.Days) {
		p := byMonth[m.Number]
		if m.Leap {
			p = byMonth[0]
		}
		if p.Months == 0 {
			continue
		}
		for days := c.daysIn(p, m).from(max(0, day-m.First+2)); days != 0; days &= days - 1 {
			next := m.First + days.lowest() - 1
			for len(skip) > 0 && skip[0] < next {
				skip = skip[1:]
			}
			if len(skip) == 0 || skip[0] != next {
				return day
			}
			day = next
		}
	}
}

// daysByMonth merges the days of the patterns that name each month. Index 0 is for leap months.
func (c cronSeries) daysByMonth() (merged [13]Pattern) {
	for _, p := range c.patterns {
		if p.EveryDay() {
			p.Days = dayField.all()
		}
		for month := range merged {
			if p.Months != monthField.all() && !p.Months.Has(month) {
				continue
			}
			m := &merged[month]
			m.Months, m.Days, m.Weekdays, m.LastDay = m.Months|p.Months, m.Days|p.Days, m.Weekdays|p.Weekdays, m.LastDay || p.LastDay
			for _, nth := range p.Nth {
				if !slices.Contains(m.Nth, nth) {
					m.Nth = append(m.Nth, nth)
				}
			}
		}
	}
	return merged
}
