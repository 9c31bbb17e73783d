package when

import (
	"cmp"
	"math/bits"
	"time"

	"tickler/scheduler/rule"
)

// day is a date as it was said. A zero field was not said.
type day struct {
	// said is the date on which it was.
	said                rule.Date
	year, month, number int
	weekdays            weekdays
	// nth picks a weekday of the month, or without one a day; -1 is the last.
	nth int
	// A relative day is ahead of said. With a period it is a whole week, month or year.
	relative      bool
	ahead, period length
	plus          int

	notToday, swappable, easter, leap, maybeLunar bool
}

// weekdays is a set, with a bit for each time.Weekday.
type weekdays uint8

const allWeek weekdays = 1<<7 - 1

// weekday takes Sunday as 0 or 7.
func weekday(n int) weekdays { return 1 << (n % 7) }

func (w weekdays) has(d time.Weekday) bool { return w&weekday(int(d)) != 0 }
func (w weekdays) count() int              { return bits.OnesCount8(uint8(w)) }
func (w weekdays) first() int              { return bits.TrailingZeros8(uint8(w)) }

// through makes a range of a single weekday.
func (w weekdays) through(last int) weekdays {
	for d := w.first(); d%7 != last%7; d++ {
		w |= weekday(d + 1)
	}
	return w
}

func (d day) isToday() bool { return d == day{said: d.said, relative: true} }

// isPeriod says that it is a whole week, month or year.
func (d day) isPeriod() bool {
	return d.number == 0 && d.nth == 0 && d.weekdays == 0 && !d.easter && (!d.relative || !d.period.isZero())
}

func (d day) isWeekday() bool {
	return d.weekdays != 0 && d == day{said: d.said, weekdays: d.weekdays, notToday: d.notToday}
}

func (d day) clashes(e day) bool {
	if d == (day{}) || e == (day{}) {
		return false
	}
	return d.isPeriod() == e.isPeriod() || d.relative && e.relative
}

// within fills in the week, month and year that a list names once.
func (d day) within(other day) day {
	if d.relative || d.month != 0 && other.month == 0 {
		return d
	}
	if !other.period.isZero() && d.month == 0 {
		d.relative, d.ahead, d.period = true, other.ahead, other.period
	}
	if d.number != 0 || d.nth != 0 {
		d.month, d.year = cmp.Or(d.month, other.month), cmp.Or(d.year, other.year)
	}
	if d.nth != 0 && d.weekdays == 0 && other.nth != 0 {
		d.weekdays = other.weekdays // "the first and third Monday"
	}
	return d
}

// date is the first date from today on that fits.
func (r *resolver) date(d day) (rule.Date, *Doubt) {
	if d.isPeriod() || d.weekdays.count() > 1 {
		return rule.Date{}, because(NoDay)
	}
	d, doubt := r.unswapped(d)
	if doubt != nil {
		return rule.Date{}, doubt
	}
	base := d.ahead.afterDate(d.said)
	var date rule.Date
	switch {
	case r.calendar == lunar && (d.number != 0 || d.nth != 0):
		date, doubt = r.lunarDate(d)
	case d.number != 0 && r.calendarUnsure(d):
		doubt = because(WhichCalendar)
	case d.number != 0 || d.nth != 0 || d.easter:
		date, doubt = d.onCalendar(base)
	case d.month != 0 || d.period.months != 0:
		doubt = because(NoDay) // "a Friday in March"
	case d.weekdays == 0 || d.relative && d.period.isZero() && (d.ahead.isZero() || d.ahead.days%7 != 0):
		date = base
	case d.relative:
		date = monday(base).AddDays((d.weekdays.first() + 6) % 7)
	default:
		date = d.said.AddDays((d.weekdays.first() + 7 - int(d.said.Weekday())) % 7)
		if d.notToday && date == d.said {
			date = date.AddDays(7)
		}
	}
	if doubt == nil && d.weekdays != 0 && d.plus == 0 && !d.weekdays.has(date.Weekday()) {
		doubt = because(Conflict)
	}
	return date, doubt
}

func (r *resolver) calendarUnsure(d day) bool {
	return r.calendar == unmarked && (r.hint.memorial || d.maybeLunar && d.month == 0 && (d.number == 1 || d.relative))
}

// unswapped settles which number of "22/4" is the month.
func (r *resolver) unswapped(d day) (day, *Doubt) {
	if !d.swappable {
		return d, nil
	}
	d.swappable = false
	swapped := d
	swapped.month, swapped.number = d.number, d.month
	switch {
	case d.month > 12:
		return swapped, nil
	case d.number > 12 || d == swapped:
		return d, nil
	case r.calendar == lunar: // two Gregorian dates would not help to choose
		return d, because(WhichMonth)
	}
	// A weekday may tell: "Friday 3/4".
	first, firstDoubt := r.date(d)
	second, secondDoubt := r.date(swapped)
	switch {
	case firstDoubt != nil:
		return swapped, nil
	case secondDoubt != nil:
		return d, nil
	case first.Compare(second) > 0:
		first, second = second, first
	}
	return d, because(WhichDate, r.instant(first, rule.Clock{}), r.instant(second, rule.Clock{}))
}

// onCalendar finds a day of a month, in the first month that the words allow.
func (d day) onCalendar(base rule.Date) (rule.Date, *Doubt) {
	first, step, tries := rule.Date{Year: base.Year, Month: base.Month, Day: 1}, 1, 12
	if d.month > 12 {
		return rule.Date{}, because(Impossible)
	}
	if d.month != 0 || d.easter {
		first.Month, step = time.Month(max(d.month, 1)), 12
	}
	if d.year != 0 || d.relative {
		first.Year, tries = cmp.Or(d.year, base.Year), 1
	}
	for i := range tries {
		date, ok := d.inMonth(first.AddMonths(i * step))
		switch {
		case !ok || tries > 1 && date.Compare(d.said) < 0:
		case d.relative && d.period.isZero() && d.ahead.months == 0 && date != base:
			return date, because(Conflict) // "tomorrow, the 9th"
		default:
			return date, nil
		}
	}
	return rule.Date{}, because(Impossible)
}

func (d day) inMonth(first rule.Date) (rule.Date, bool) {
	date, last := first, first.AddMonths(1).AddDays(-1)
	switch {
	case d.easter:
		return easter(first.Year).AddDays(d.plus), true
	case d.nth == 0:
		date.Day = d.number
	case d.weekdays == 0 && d.nth > 0:
		date.Day = d.nth
	case d.weekdays == 0:
		date.Day = last.Day + 1 + d.nth
	case d.nth > 0:
		date.Day = 1 + (d.weekdays.first()+7-int(first.Weekday()))%7 + 7*(d.nth-1)
	default:
		date.Day = last.Day - (int(last.Weekday())+7-d.weekdays.first())%7 + 7*(d.nth+1)
	}
	return date.AddDays(d.plus), date.Valid()
}

// bounds are the first and last date of a day or period.
func (r *resolver) bounds(d day) (first, last rule.Date, doubt *Doubt) {
	base := d.ahead.afterDate(d.said)
	switch {
	case d.weekdays.count() > 1: // "this weekend"
		first = monday(base)
		for !d.weekdays.has(first.Weekday()) {
			first = first.AddDays(1)
		}
		return first, first.AddDays(d.weekdays.count() - 1), nil
	case !d.isPeriod():
		first, doubt = r.date(d)
		return first, first, doubt
	case d.period == oneWeek:
		return monday(base), monday(base).AddDays(6), nil
	case d.period != oneMonth && d.month == 0:
		year := cmp.Or(d.year, base.Year)
		return rule.Date{Year: year, Month: time.January, Day: 1}, rule.Date{Year: year, Month: time.December, Day: 31}, nil
	}
	d.nth = -1
	last, doubt = r.date(d)
	return last.AddDays(1).AddMonths(-1), last, doubt
}

func monday(of rule.Date) rule.Date { return of.AddDays(-(int(of.Weekday()) + 6) % 7) }

// easter is Western Easter Sunday, by the Gregorian computus.
func easter(year int) rule.Date {
	golden, century := year%19, year/100
	epact := (19*golden + century - century/4 - (8*century+13)/25 + 15) % 30
	if epact == 29 || epact == 28 && golden > 10 {
		epact--
	}
	fullMoon := rule.Date{Year: year, Month: time.March, Day: 21}.AddDays(epact)
	return fullMoon.AddDays(7 - int(fullMoon.Weekday()))
}

func dated(d rule.Date) day {
	return day{said: d, year: d.Year, month: int(d.Month), number: d.Day}
}
