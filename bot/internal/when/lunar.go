package when

import (
	"slices"

	"tickler/scheduler/rule"
)

// lunarDate is the first date, from when the day was said, that has this lunar day, and its
// month and year where they were named.
func (r *resolver) lunarDate(d day) (rule.Date, *Doubt) {
	number := d.lunarNumber()
	if number < 1 || number > 30 || d.month > 12 {
		return rule.Date{}, newDoubt(Impossible)
	}
	for _, month := range d.lunarMonths() {
		month.Day = number
		date, ok := month.Gregorian()
		if ok && (d.year != 0 || d.relative || date.Compare(d.saidOn) >= 0) {
			r.result.ShortMonth = r.result.ShortMonth || d.number == 30 && date.Lunar().Day != 30
			return date, nil
		}
	}
	return rule.Date{}, newDoubt(Impossible)
}

// lunarNumber takes the last day as the 30th, which a short month makes its 29th.
func (d day) lunarNumber() int {
	if d.nth == -1 {
		return 30
	}
	return d.numberOrNth()
}

// lunarMonths are the months that the day may be in, in order.
func (d day) lunarMonths() []rule.LunarDate {
	now := d.saidOn.Lunar()
	switch {
	case d.month == 0:
		after := func(d rule.Date) rule.Date { return d.AddDays(31 - d.Lunar().Day) }
		base := d.saidOn
		for range min(d.ahead.months, 24) {
			base = after(base)
		}
		return []rule.LunarDate{base.Lunar(), after(base).Lunar()}
	case d.year != 0:
		return []rule.LunarDate{{Year: d.year, Month: d.month, Leap: d.leap}}
	case d.period == oneYear && !d.ahead.isZero():
		return []rule.LunarDate{{Year: now.Year + d.ahead.months/12, Month: d.month, Leap: d.leap}}
	}
	months := []rule.LunarDate{{Year: now.Year, Month: d.month, Leap: d.leap}, {Year: now.Year + 1, Month: d.month, Leap: d.leap}}
	if d.period == oneYear && d.month == 1 && now.Month > 1 {
		return months[1:] // "Tết năm nay" is the coming one
	}
	return months
}

// SetFeast says that the subject is a lunar feast, or an offering, which has no day. A date
// with no calendar is then lunar if it is the feast's. With ask, any other gets a question.
func (s *Spec) SetFeast(feast Spec, ask bool) {
	if s.hint.memorial = s.hint.memorial || ask; len(feast.points) == 1 {
		s.hint.feast.number, s.hint.feast.month = feast.points[0].day.number, feast.points[0].day.month
	}
}

func (s *Spec) isOnFeast() bool {
	feast := s.hint.feast
	return s.calendar == unspecified && feast.number != 0 &&
		slices.ContainsFunc(s.points, func(p point) bool { return p.day.number == feast.number && p.day.month == feast.month })
}
