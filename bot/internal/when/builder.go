package when

import (
	"cmp"
	"slices"
	"time"

	"tickler/bot/internal/parse/grammar"
	"tickler/scheduler/rule"
)

// Fact is a fact of the grammar, with the text that it was captured from.
type Fact struct {
	Tag   grammar.Tag
	Value int
	Text  string
}

// Builder gathers the facts of a message's phrases into a Spec.
type Builder struct {
	Spec
	// Now is when the message was written: "tomorrow" counts from there.
	Now time.Time

	// inList is set once a comma or "and" is seen: a second day or hour is then no conflict.
	inList bool
	// startPoint is set by "and": the next fact starts a new point.
	startPoint bool
	phrase
}

// phrase is the state that ends with a phrase.
type phrase struct {
	// list, if set, receives the points in place of Spec.points.
	list *[]point
	// bound, if set, is the start or end that receives the days and clocks.
	bound *point
	// window is set for "from 9 to 5", where the start has a clock and no day.
	window bool
	// hadWindow is set if there was a whole window when this start began.
	hadWindow bool
	// hoursOnly is set from a start on, until a day is named.
	hoursOnly bool
	// target receives each amount when its unit follows.
	target *length
	amount float64
	unit   length
	// past are the minutes of "ten past", before the hour is known.
	past int
	// month is the last one that was left out.
	month int
	// ahead is the length in "in 2 hours" or "in 3 days"; step, in "every 2 hours".
	ahead, step length
	// listed are the amounts of "7, 3 and 1 days" that wait for their unit.
	listed []float64
}

// Means reports whether a tag is about time.
func Means(tag grammar.Tag) bool { return meanings[tag] != nil }

// Add takes the next fact of a phrase, and ignores one that is not about time.
func (b *Builder) Add(f Fact) {
	if meaning := meanings[f.Tag]; meaning != nil {
		meaning(b, f)
	}
}

// End ends a phrase.
func (b *Builder) End() {
	switch {
	case b.ahead.elapsed != 0 && !b.offset.isZero(), b.target == &b.shift && b.startPoint:
		b.Question(Several, "") // "in 10 minutes and in an hour", "at 3 and 10 minutes before"
	case b.ahead.elapsed != 0:
		b.offset = b.ahead
	case !b.ahead.isZero():
		b.relative(b.ahead, length{})
	case b.target == &b.ahead:
		b.Question(Impossible, "") // "in 0 minutes"
	}
	if b.target == &b.step && b.step.isZero() {
		b.Question(TooOften, "")
	}
	if until := &b.repeat.until; b.window && until.hasDay() && until.hasClock() && !until.clock.precedes(b.repeat.from.clock) {
		b.points = append(b.points, point{day: until.day}) // "between 1pm and 5pm tomorrow" is all on that day
		until.day = day{}
	}
	if b.takeStep(b.step); b.repeat.wait.elapsed > 0 && b.repeat.step.isZero() {
		b.repeat.step = b.repeat.wait // "4 hours after I last took it"
	}
	if rep := &b.repeat; b.hoursOnly && b.bound == &rep.until && rep.from.hasClock() && rep.until.hasClock() {
		rep.daily = true
	}
	b.phrase = phrase{}
}

func (b *Builder) from() {
	rep := &b.repeat
	b.bound, b.hoursOnly, b.hadWindow = &rep.from, true, rep.from.hasClock() && rep.until.hasClock()
}

// nextWindow sets a whole window aside when the start of another is named.
func (b *Builder) nextWindow() {
	if rep := &b.repeat; b.bound == &rep.from && b.hadWindow {
		b.hadWindow = false
		rep.windows = append(rep.windows, [2]clock{rep.from.clock, rep.until.clock})
		rep.from.clock, rep.until.clock = clock{}, clock{}
	}
}

// dayRange adds a day for each value from first to last, in the given field.
func (b *Builder) dayRange(first, last int, field func(*day) *int) {
	if first > last {
		b.Question(Conflict, "")
	}
	for n := first; n <= last; n++ {
		b.inList = true
		*field(b.day(func(d day) bool { return *field(&d) != 0 })) = n
	}
}

func numberOf(d *day) *int { return &d.number }
func nthOf(d *day) *int    { return &d.nth }

// atEdgeOf puts a first day into January, and a last one into the last month of the year or of its first quarter.
func (b *Builder) atEdgeOf(last time.Month) {
	for i := range b.points {
		if d := &b.points[i].day; d.nth < 0 {
			d.month = int(last)
		} else if d.nth > 0 {
			d.month = int(time.January)
		}
	}
}

// exceptKnownHolidays does nothing among the exceptions: "except on working days" leaves the holidays in.
func (b *Builder) exceptKnownHolidays() {
	b.repeat.exceptHolidays = b.repeat.exceptHolidays || b.list == nil
}

func (b *Builder) exceptMonthsThrough(last int) {
	for b.month != last {
		b.month = b.month%12 + 1
		b.repeat.exceptMonths |= rule.SetOf(b.month)
	}
}

// lasts questions a second length, which would be added to the first.
func (b *Builder) lasts() {
	if b.target = &b.repeat.duration; !b.repeat.duration.isZero() {
		b.Question(Unstorable, "")
	}
}

func (b *Builder) until() {
	rep := &b.repeat
	b.window = b.bound == &rep.from && rep.from.hasClock() && !rep.from.hasDay() && !rep.until.hasDay()
	b.bound, rep.hasEnd = &rep.until, true
}

// shareMonth puts the start of "28 to 3 May" in the month before.
func (b *Builder) shareMonth() {
	from, until := &b.repeat.from.day, &b.repeat.until.day
	switch {
	case from.number <= until.number:
		from.month, from.year, until.month = cmp.Or(from.month, until.month), until.year, cmp.Or(until.month, from.month)
	case until.month == 0:
		until.month = from.month%12 + 1
	case until.year != 0:
		before := rule.Date{Year: until.year, Month: time.Month(until.month), Day: 1}.AddMonths(-1)
		from.month, from.year = int(before.Month), before.Year
	default:
		from.month = (until.month+10)%12 + 1
	}
}

// and begins another point. In "starting Monday at 9 and 5", the 9 then
// moves from the start to the times of the series.
func (b *Builder) and() {
	for _, bound := range []*point{&b.repeat.from, &b.repeat.until} {
		if b.bound == nil && bound.hasDay() && bound.hasClock() && !b.HasHour() && !b.Exact() {
			b.points, bound.clock = append(b.points, point{clock: bound.clock}), clock{}
		}
	}
	b.startPoint, b.inList = true, true
}

// takeStep lets "every day, every 2 hours" mean the shorter step.
func (b *Builder) takeStep(step length) {
	short, long := b.repeat.step, step
	if short.approx() > long.approx() {
		short, long = long, short
	}
	switch {
	case short.isZero() || short == oneDay && long == oneWeek,
		short == oneDay && slices.ContainsFunc(b.points, func(p point) bool { return p.day.nth != 0 }): // "daily in the last 3 days of each month"
		b.repeat.step = long
	case short == long || short.elapsed > 0 && (long == oneDay || long == oneWeek):
		b.repeat.step = short
	default:
		b.Question(Conflict, "")
	}
}

// point returns the point that a fact goes to: the last, or a new one if taken(last).
func (b *Builder) point(taken func(point) bool) *point {
	if b.bound != nil {
		return b.bound
	}
	list := cmp.Or(b.list, &b.points)
	if len(*list) == 0 || b.startPoint || taken((*list)[len(*list)-1]) {
		*list = append(*list, point{})
	}
	b.startPoint = false
	return &(*list)[len(*list)-1]
}

func (b *Builder) clock(taken func(clock) bool) *clock {
	return &b.point(func(p point) bool { return taken(p.clock) }).clock
}

// sameClock is the clock whose hour came last.
func (b *Builder) sameClock() *clock { return b.clock(func(clock) bool { return false }) }

// day returns the day that a fact goes to. A second date outside a list is a conflict.
func (b *Builder) day(taken func(day) bool) *day {
	d := &b.point(func(p point) bool {
		if taken(p.day) && !b.inList && p.day.weekdays == 0 {
			b.Question(Conflict, "")
		}
		return taken(p.day)
	}).day
	d.saidOn, b.hoursOnly = rule.DateOf(b.Now), false
	return d
}

func (b *Builder) sameDay() *day { return b.day(func(day) bool { return false }) }

// relative records "tomorrow", or with a period "next week".
func (b *Builder) relative(ahead, period length) {
	d := b.day(func(d day) bool { return d.relative && (d.ahead != ahead || d.period != period) })
	d.relative, d.ahead, d.period = true, ahead, period
}

// boundQuiet has the next clock taken for the start (0) or the end (1) of the quiet hours.
func (b *Builder) boundQuiet(end int) {
	if b.repeat.quiet == nil {
		b.repeat.quiet = new([2]point)
	}
	b.bound = &b.repeat.quiet[end]
}
