package when

import (
	"cmp"
	"math/bits"
	"time"

	"tickler/scheduler/rule"
)

// day is a date as it was said. A zero field was not said.
type day struct {
	// saidOn is the date on which it was said.
	saidOn              rule.Date
	year, month, number int
	weekdays            weekdays
	// nth picks a weekday of the month, or without one a day; -1 is the last.
	nth int
	// week is an ISO week number.
	week int
	// A relative day is ahead of saidOn. With a period it is a whole week, month or year.
	relative      bool
	ahead, period length
	// plus is a number of days after the date, as in Easter Monday.
	plus int
	// earlier is how long before that date the day is.
	earlier length

	notToday   bool // a weekday that is today's means next week's
	swappable  bool // the number and the month may be the other way round: "3/4"
	easter     bool
	endsRange  bool // the day before it in a list of exceptions begins the range
	working    bool // nth counts working days
	leap       bool // it is in a lunar leap month
	maybeLunar bool // the words are often used for a lunar date
}

// weekdays is a set, with a bit for each time.Weekday.
type weekdays uint8

const (
	allWeek weekdays = 1<<7 - 1
	weekend weekdays = 1<<time.Saturday | 1<<time.Sunday
)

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

// numberOrNth treats "the 2nd" and "the second day" alike. It is -1 for the last.
func (d day) numberOrNth() int { return cmp.Or(d.number, d.nth) }

// lookBack makes it the last such day up to today, by taking it as said earlier.
func (d *day) lookBack() {
	switch {
	case d.month != 0:
		d.saidOn = d.saidOn.AddMonths(-12).AddDays(1)
	case d.number != 0:
		d.saidOn = d.saidOn.AddMonths(-1).AddDays(1)
	default:
		d.saidOn, d.notToday = d.saidOn.AddDays(-7), false
	}
}

func (d day) isToday() bool { return d == day{saidOn: d.saidOn, relative: true} }

// isPeriod reports whether it is a whole week, month or year.
func (d day) isPeriod() bool {
	return d.number == 0 && d.nth == 0 && d.weekdays == 0 && !d.easter && (!d.relative || !d.period.isZero())
}

func (d day) isWeekday() bool {
	return d.weekdays != 0 && d == day{saidOn: d.saidOn, weekdays: d.weekdays, notToday: d.notToday}
}

// asEnd makes "until Wednesday", said on a Wednesday, next week's.
func (d day) asEnd() day {
	d.notToday = d.notToday || d.isWeekday()
	return d
}

func (d day) clashes(e day) bool {
	if d == (day{}) || e == (day{}) {
		return false
	}
	if d.week != 0 || e.week != 0 { // only a weekday adds to a numbered week
		return !d.isWeekday() && !e.isWeekday()
	}
	return d.isPeriod() == e.isPeriod() || d.relative && e.relative
}

// inherit takes from another day the week, month and year that a list names only once.
func (d day) inherit(other day) day {
	if d.relative || d.month != 0 && other.month == 0 {
		return d
	}
	if !other.period.isZero() && d.month == 0 {
		d.relative, d.ahead, d.period = true, other.ahead, other.period
	}
	if d.isWeekday() && other.week != 0 {
		d.week, d.year = other.week, other.year
	}
	if d.number != 0 || d.nth != 0 {
		d.month, d.year = cmp.Or(d.month, other.month), cmp.Or(d.year, other.year)
	}
	if d.nth != 0 && d.weekdays == 0 && !d.working && other.nth != 0 {
		d.weekdays, d.working = other.weekdays, other.working // "the first and third Monday"
	}
	return d
}

// date is the first date that fits the day, from when it was said.
func (r *resolver) date(d day) (rule.Date, *Doubt) {
	if d.isPeriod() || d.weekdays.count() > 1 {
		return rule.Date{}, newDoubt(NoDay)
	}
	d, doubt := r.orderDayAndMonth(d)
	if doubt != nil {
		return rule.Date{}, doubt
	}
	base := d.ahead.in(r.holidays()).afterDate(d.saidOn)
	var date rule.Date
	isBound := r.repeat.named && d.weekdays != 0 // a lunar series that runs "until Thu 30 Mar"
	switch {
	case d.week != 0:
		date, doubt = d.inWeek(d.weekdays.first())
	case r.calendar == lunar && d.working:
		doubt = newDoubt(Unstorable)
	case r.calendar == lunar && (d.number != 0 || d.nth != 0) && !isBound:
		date, doubt = r.lunarDate(d)
	case d.number != 0 && r.calendarAmbiguous(d):
		doubt = newDoubt(WhichCalendar)
	case d.number != 0 || d.nth != 0 || d.easter:
		date, doubt = d.onCalendar(base, r.holidays())
	case d.month != 0 || d.period.months != 0:
		doubt = newDoubt(NoDay) // "a Friday in March"
	case d.weekdays == 0 || d.relative && d.period.isZero() && (d.ahead.isZero() || d.ahead.days%7 != 0):
		date = base
	case d.relative:
		date = monday(base).AddDays((d.weekdays.first() + 6) % 7)
	default:
		date = d.saidOn.AddDays((d.weekdays.first() + 7 - int(d.saidOn.Weekday())) % 7)
		if d.notToday && date == d.saidOn {
			date = date.AddDays(7)
		}
	}
	if doubt == nil && d.weekdays != 0 && d.plus == 0 && !d.weekdays.has(date.Weekday()) {
		doubt = newDoubt(Conflict)
	}
	if doubt == nil {
		date = d.earlier.negated().afterDate(date)
	}
	return date, doubt
}

// calendarAmbiguous reports whether the day may be lunar, though no calendar was named.
func (r *resolver) calendarAmbiguous(d day) bool {
	return r.calendar == unspecified && (r.hint.memorial || d.maybeLunar && d.month == 0 && (d.number == 1 || d.relative))
}

// orderDayAndMonth decides which number of "22/4" is the month.
func (r *resolver) orderDayAndMonth(d day) (day, *Doubt) {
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
		return d, newDoubt(WhichMonth)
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
	return d, newDoubt(WhichDate, r.instant(first, rule.Clock{}), r.instant(second, rule.Clock{}))
}

// onCalendar finds a day of a month, in the first month that the words allow.
func (d day) onCalendar(base rule.Date, region rule.Region) (rule.Date, *Doubt) {
	first, step, tries := rule.Date{Year: base.Year, Month: base.Month, Day: 1}, 1, 12
	if d.month > 12 {
		return rule.Date{}, newDoubt(Impossible)
	}
	if d.month != 0 || d.easter {
		first.Month, step = time.Month(max(d.month, 1)), 12
	}
	if d.year != 0 || d.relative {
		first.Year, tries = cmp.Or(d.year, base.Year), 1
	}
	for i := range tries {
		date, ok := d.inMonth(first.AddMonths(i*step), region)
		switch {
		case !ok || tries > 1 && date.Compare(d.saidOn) < 0:
		case d.relative && d.period.isZero() && d.ahead.months == 0 && date != base:
			return date, newDoubt(Conflict) // "tomorrow, the 9th"
		default:
			return date, nil
		}
	}
	return rule.Date{}, newDoubt(Impossible)
}

func (d day) inMonth(first rule.Date, region rule.Region) (rule.Date, bool) {
	date, last := first, first.AddMonths(1).AddDays(-1)
	switch {
	case d.easter:
		return easter(first.Year).AddDays(d.plus), true
	case d.working:
		return nthWorkingDay(first, d.nth, region)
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

// inWeek is a weekday of its ISO week, in the first year that the words allow.
func (d day) inWeek(weekday int) (rule.Date, *Doubt) {
	const tries = 8 // a week 53 comes within seven years
	year := d.saidOn.Year - 1
	if d.relative || d.year != 0 {
		year = cmp.Or(d.year, d.ahead.afterDate(d.saidOn).Year)
	}
	for i := range tries {
		start := monday(rule.Date{Year: year + i, Month: time.January, Day: 4}).AddDays(7 * (d.week - 1))
		date, exists := start.AddDays((weekday+6)%7), start.AddDays(3).Year == year+i
		switch {
		case d.number != 0 || d.nth != 0 || d.month != 0 || d.relative && d.period != oneYear:
			return date, newDoubt(Conflict)
		case exists && (d.year != 0 || d.relative || date.Compare(d.saidOn) >= 0):
			return date, nil
		case d.year != 0 || d.relative:
			return date, newDoubt(Impossible)
		}
	}
	return rule.Date{}, newDoubt(Impossible)
}

// dateRange are the first and last date of a day or period.
func (r *resolver) dateRange(d day) (first, last rule.Date, doubt *Doubt) {
	base := d.ahead.afterDate(d.saidOn)
	switch {
	case d.week != 0 && d.weekdays == 0:
		last, doubt = d.inWeek(int(time.Sunday))
		return last.AddDays(-6), last, doubt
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

func dayOf(d rule.Date) day {
	return day{saidOn: d, year: d.Year, month: int(d.Month), number: d.Day}
}

func daysBetween(from, to rule.Date) int {
	return int(rule.Instant(to, rule.Clock{}, time.UTC).Sub(rule.Instant(from, rule.Clock{}, time.UTC)) / dayLength)
}
