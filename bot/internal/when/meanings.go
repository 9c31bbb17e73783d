package when

import (
	"math"
	"strings"
	"time"

	"tickler/bot/internal/parse/grammar"
	"tickler/scheduler/rule"
)

// meanings maps each tag that a language can use for a time to its effect on the Builder.
var meanings = map[grammar.Tag]func(*Builder, Fact){
	// A clock time.
	"hour":   func(b *Builder, f Fact) { b.hour(f.Value, f.Text) },
	"hhmm":   func(b *Builder, f Fact) { b.hour(f.Value/100, f.Text).minute = f.Value % 100 },
	"minute": func(b *Builder, f Fact) { b.sameClock().minute = f.Value },
	"second": func(b *Builder, f Fact) { b.sameClock().second = f.Value },
	"past":   func(b *Builder, f Fact) { b.past = f.Value },  // before the hour: "ten past"
	"to":     func(b *Builder, f Fact) { b.past = -f.Value }, // "ten to"
	"less":   func(b *Builder, f Fact) { b.sameClock().past = -f.Value },
	"am":     func(b *Builder, _ Fact) { b.sameClock().half = am },
	"pm":     func(b *Builder, _ Fact) { b.sameClock().half = pm },
	"exact":  func(b *Builder, _ Fact) { b.sameClock().is24Hour = true }, // on the 24-hour clock
	"early":  func(b *Builder, _ Fact) { b.sameClock().early = true },    // 5 to 7 needs no question
	"now":    func(b *Builder, _ Fact) { b.thisTime() },
	"same":   func(b *Builder, _ Fact) { b.thisTime().same = true },

	// Words for pm that reach past one part of the day, and choose no 12-hour clock: "de la tarde".
	"pmInWords": func(b *Builder, _ Fact) { c := b.sameClock(); c.half, c.inWords = pm, true },
	"amInWords": func(b *Builder, _ Fact) { c := b.sameClock(); c.half, c.inWords = am, true },

	"otherHalf": func(b *Builder, _ Fact) { b.sameClock().otherHalf = true }, // after its part of the day

	"morning":   partOfDay(morning),
	"noon":      partOfDay(noon),
	"afternoon": partOfDay(afternoon),
	"evening":   partOfDay(evening),
	"night":     partOfDay(night),
	"midnight":  partOfDay(midnight),
	// After its part of the day, the hour of a named time: "end of day".
	"usual": func(b *Builder, f Fact) { b.clock(func(c clock) bool { return c.usual != 0 }).usual = f.Value },

	// A date. Weekdays count from Monday as 1; a negative nth counts from the end.
	"day":     func(b *Builder, f Fact) { b.day(func(d day) bool { return d.number != 0 }).number = f.Value },
	"month":   func(b *Builder, f Fact) { b.day(func(d day) bool { return d.month != 0 }).month = f.Value },
	"year":    func(b *Builder, f Fact) { b.sameDay().year = fullYear(f.Value) },
	"nth":     func(b *Builder, f Fact) { b.day(func(d day) bool { return d.nth != 0 }).nth = f.Value },
	"nthLast": func(b *Builder, f Fact) { b.day(func(d day) bool { return d.nth != 0 }).nth = -f.Value },
	"weekday": func(b *Builder, f Fact) {
		b.day(func(d day) bool { return d.weekdays != 0 }).weekdays = weekday(f.Value)
	},
	"through": func(b *Builder, f Fact) { d := b.sameDay(); d.weekdays = d.weekdays.through(f.Value) },
	"next":    func(b *Builder, _ Fact) { b.sameDay().notToday = true },
	"either":  func(b *Builder, _ Fact) { b.sameDay().swappable = true }, // day and month may be swapped
	"easter":  func(b *Builder, _ Fact) { b.sameDay().easter = true },
	"thatDay": func(b *Builder, _ Fact) { b.refers = true },
	"oneRun":  func(b *Builder, _ Fact) { b.oneRun = true },
	"plus":    func(b *Builder, f Fact) { b.sameDay().plus = f.Value }, // days

	// Several days of a month: "the 1st to 5th", "the first 3 days", "the last 3 days".
	"throughDay": func(b *Builder, f Fact) { b.dayRange(b.sameDay().number+1, f.Value, numberOf) },
	"firstDays":  func(b *Builder, f Fact) { b.dayRange(1, f.Value, nthOf) },
	"lastDays":   func(b *Builder, f Fact) { b.dayRange(-f.Value, -1, nthOf) },
	"ofQuarter":  func(b *Builder, _ Fact) { b.atEdgeOf(time.March) }, // the nth days are those of a quarter
	"ofYear":     func(b *Builder, _ Fact) { b.atEdgeOf(time.December) },

	// Working days. The text of a region is its code, or the words for one that is not known.
	"working":       func(b *Builder, _ Fact) { b.sameDay().working = true }, // nth counts working days
	"lessHolidays":  func(b *Builder, _ Fact) { b.exceptKnownHolidays() },    // "every working day": not on the user's holidays, if any
	"noHolidays":    func(b *Builder, _ Fact) { b.repeat.exceptHolidays, b.needsRegion = true, true },
	"alsoHolidays":  func(b *Builder, _ Fact) { b.repeat.alsoHolidays = true },
	"needsHolidays": func(b *Builder, _ Fact) { b.needsRegion = true }, // "if that is a holiday"
	"region":        func(b *Builder, f Fact) { b.region = f.Text },
	"orEarlier":     func(b *Builder, _ Fact) { b.offDay = rule.Earlier }, // to the working day before
	"orLater":       func(b *Builder, _ Fact) { b.offDay = rule.Later },
	"orOn":          func(b *Builder, f Fact) { b.offDay, b.offDayTo = rule.Later, weekday(f.Value) }, // to the one that is this weekday

	// ISO weeks: the one of a date, and those of a series.
	"week":      func(b *Builder, f Fact) { b.day(func(d day) bool { return d.week != 0 }).week = f.Value },
	"inWeek":    func(b *Builder, f Fact) { b.repeat.weeks |= rule.SetOf(f.Value) },
	"oddWeeks":  func(b *Builder, _ Fact) { b.repeat.weeks |= rule.OddWeeks },
	"evenWeeks": func(b *Builder, _ Fact) { b.repeat.weeks |= rule.EvenWeeks },

	// The next length is how long before the date that follows it: "starting a week before 20 April".
	"earlier": func(b *Builder, _ Fact) { b.target = &b.sameDay().earlier },

	"daysAhead":   func(b *Builder, f Fact) { b.relative(length{days: f.Value}, length{}) },
	"weeksAhead":  periodsAhead(oneWeek),
	"monthsAhead": periodsAhead(oneMonth),
	"yearsAhead":  periodsAhead(oneYear),

	"lunar":      func(b *Builder, _ Fact) { b.calendar = lunar },
	"gregorian":  func(b *Builder, _ Fact) { b.calendar = gregorian },
	"leap":       func(b *Builder, _ Fact) { b.sameDay().leap, b.calendar = true, lunar },
	"maybeLunar": func(b *Builder, _ Fact) { b.sameDay().maybeLunar = true },

	// What the next length is, then its amounts and units.
	"ahead": func(b *Builder, _ Fact) { b.target = &b.ahead },
	"shift": func(b *Builder, _ Fact) { b.beginShift() },
	"step":  func(b *Builder, _ Fact) { b.target, b.repeat.named = &b.step, true },
	"lasts": func(b *Builder, _ Fact) { b.lasts() },
	"mark":  func(b *Builder, _ Fact) { b.mark = &mark{fromStart: true}; b.target = &b.mark.length },

	// The length counts from the request before it, in a message with several: "an hour later".
	"thereafter": func(b *Builder, _ Fact) { b.thereafter = true },
	"cycleOn":    func(b *Builder, _ Fact) { b.target = &b.repeat.on }, // "21 days on"
	"cycleOff":   func(b *Builder, _ Fact) { b.target = &b.repeat.off },
	"cycles": func(b *Builder, f Fact) {
		b.repeat.duration = length{}.plus(float64(f.Value), b.repeat.on.plus(1, b.repeat.off))
	},
	"goneBy":  func(b *Builder, _ Fact) { b.sameDay().lookBack() }, // the day is the last such one, not the next
	"daysAgo": func(b *Builder, f Fact) { b.relative(length{days: -f.Value}, length{}) },

	"workingDays": unit(length{workingDays: 1}),

	"amount":  func(b *Builder, f Fact) { b.amount += float64(f.Value) },
	"decimal": func(b *Builder, f Fact) { b.amount += float64(f.Value) / math.Pow10(len(f.Text)) },
	"over":    func(b *Builder, f Fact) { b.amount /= float64(max(f.Value, 1)) },
	"half":    func(b *Builder, _ Fact) { b.amount += 0.5 },
	"fourths": func(b *Builder, f Fact) { b.amount += float64(f.Value) / 4 },
	"seconds": unit(length{elapsed: time.Second}),
	"minutes": unit(length{elapsed: time.Minute}),
	"hours":   unit(length{elapsed: time.Hour}),
	"days":    unit(oneDay),
	"weeks":   unit(oneWeek),
	"months":  unit(oneMonth),
	"years":   unit(oneYear),
	"again":   func(b *Builder, f Fact) { unit(b.unit)(b, f) }, // the same unit: "an hour and a half"
	"before":  func(b *Builder, _ Fact) { b.shift = b.shift.negated() },

	// Several warnings. Each begins with one of the first two tags, and takes the length and the clock after it.
	"warning":        func(b *Builder, _ Fact) { b.warning(length{}) },
	"partOfItsOwn":   func(b *Builder, _ Fact) { b.warnings[len(b.warnings)-1].ownTime = true }, // "the night before"
	"warningByClock": func(b *Builder, _ Fact) { b.warningByClock() },
	"listedAmount":   func(b *Builder, _ Fact) { b.listed, b.amount = append(b.listed, b.amount), 0 }, // its unit comes later
	"listedUnit":     func(b *Builder, _ Fact) { b.listedUnit() },
	"alsoWarns":      func(b *Builder, _ Fact) { b.alsoWarns = true }, // besides what is said elsewhere
	"precedes":       func(b *Builder, _ Fact) { b.precedes = true },  // "an hour before", unlike "an hour earlier"

	// The next length is that of a turn, or the wait after each "done". A taper ends with its last turn.
	"turnLasts": func(b *Builder, _ Fact) { b.turnLasts() },
	"taper":     func(b *Builder, _ Fact) { b.turns.taper = true },
	"afterDone": func(b *Builder, _ Fact) { b.afterDone() },

	// Minutes past the hour, and a mark that may mean that.
	"position":   func(b *Builder, f Fact) { b.position(f.Value) },
	"positionTo": func(b *Builder, f Fact) { b.position(60 - f.Value) },
	"onFace":     func(b *Builder, _ Fact) { b.mark.pastHour = b.mark.approx() < time.Hour },

	// A series. After from, until and except, the days and times go to that bound or list.
	"repeats":    func(b *Builder, _ Fact) { b.repeat.named = true },
	"plural":     func(b *Builder, _ Fact) { b.repeat.plural = true }, // "Fridays"
	"describes":  func(b *Builder, _ Fact) { b.repeat.describes = true },
	"cron":       func(b *Builder, f Fact) { b.repeat.named, b.repeat.cron = true, f.Text },
	"often":      func(b *Builder, f Fact) { b.repeat.perPeriod = f.Value },
	"times":      func(b *Builder, f Fact) { b.repeat.count = f.Value },
	"from":       func(b *Builder, _ Fact) { b.from() },
	"inclusive":  func(b *Builder, _ Fact) { b.repeat.inclusive = true },
	"until":      func(b *Builder, _ Fact) { b.until() },
	"quietFrom":  func(b *Builder, _ Fact) { b.boundQuiet(0) },
	"quietUntil": func(b *Builder, _ Fact) { b.boundQuiet(1) },
	"extends":    func(b *Builder, _ Fact) { b.repeat.extends = true },
	"longer":     func(b *Builder, _ Fact) { b.repeat.longer = true }, // "extend", unlike "stop on"
	"except":     func(b *Builder, _ Fact) { b.list, b.startPoint = &b.repeat.except, true },

	// Among the exceptions, the next date ends a range that the last one began.
	"rangeEnd": func(b *Builder, _ Fact) { b.and(); b.sameDay().endsRange = true },

	// The start and the end share the month that one of them names: "2 to 13 August".
	"sameMonth": func(b *Builder, _ Fact) { b.shareMonth() },

	// Months that a series leaves out in every year: one, and those after it up to another.
	"notInMonth":      func(b *Builder, f Fact) { b.month = f.Value; b.repeat.exceptMonths |= rule.SetOf(f.Value) },
	"notThroughMonth": func(b *Builder, f Fact) { b.exceptMonthsThrough(f.Value) },

	"and":   func(b *Builder, _ Fact) { b.and() },
	"comma": func(b *Builder, _ Fact) { b.inList = true },
	"zone":  func(b *Builder, f Fact) { b.zone = f.Text },
	// The zone is the addressee's: "her time".
	"theirs": func(b *Builder, _ Fact) { b.theirs = true },

	// What the subject suggests.
	"earliest": func(b *Builder, f Fact) { b.hint.earliest = f.Value },
	"latest":   func(b *Builder, f Fact) { b.hint.latest = f.Value },
	"memorial": func(b *Builder, _ Fact) { b.hint.memorial = true },

	// What needs a question.
	"vague":      question(NoTime),
	"vagueHour":  question(NoClock),
	"vagueDay":   question(NoDay),
	"unread":     question(Unread),
	"gone":       question(Past),
	"impossible": question(Impossible),
	"byPlace":    question(ByPlace),
	"bySun":      question(BySun),
	"atRandom":   question(AtRandom),
	"several":    question(Several),
}

func (b *Builder) hour(hour int, text string) *clock {
	b.nextWindow()
	c := b.clock(func(c clock) bool {
		if c.hasHour && !b.inList {
			b.Question(Conflict, "") // "at 3pm at 2pm"
		}
		return c.hasHour
	})
	c.hasHour, c.hour, c.past, b.past = true, hour, b.past, 0
	c.is24Hour = strings.HasPrefix(text, "0")
	return c
}

func (b *Builder) position(minute int) {
	b.mark = &mark{length: length{elapsed: time.Duration(minute) * time.Minute}, pastHour: true}
}

// thisTime records "this time tomorrow".
func (b *Builder) thisTime() *clock {
	c := b.hour(b.Now.Hour(), "")
	c.minute, c.is24Hour = b.Now.Minute(), true
	return c
}

func partOfDay(p dayPart) func(*Builder, Fact) {
	return func(b *Builder, _ Fact) {
		if !b.repeat.from.hasDay() { // "starting tomorrow morning" is no other window
			b.nextWindow()
		}
		c := b.clock(func(c clock) bool {
			if b.inList && c.half != noHalf { // "8am, noon and 6pm"
				return c.clashes(clock{part: p})
			}
			// "Tonight at midnight" and "tonight at 2 in the morning" each name one time.
			smallHours := c.hasHour && c.hour <= 4 && min(c.part, p) == morning && max(c.part, p) >= evening
			return c.part != noPart && !c.part.agrees(p) && (b.inList || !smallHours)
		})
		c.part = max(c.part, p)
	}
}

func periodsAhead(period length) func(*Builder, Fact) {
	return func(b *Builder, f Fact) { b.relative(length{}.plus(float64(f.Value), period), period) }
}

// unit ends a term of a length. A value is the amount, as in {days=14}, or
// multiplies the one that was said.
func unit(u length) func(*Builder, Fact) {
	return func(b *Builder, f Fact) {
		amount := b.amount
		if f.Value != 0 {
			amount = max(amount, 1) * float64(f.Value)
		}
		if b.target != nil {
			*b.target = b.target.plus(amount, u)
		}
		b.amount, b.unit = 0, u
	}
}

// question is the meaning of a tag that always needs a question.
func question(r Reason) func(*Builder, Fact) {
	return func(b *Builder, f Fact) { b.Question(r, f.Text) }
}

func fullYear(year int) int {
	if year < 100 {
		return 2000 + year
	}
	return year
}
