package when

import (
	"cmp"
	"slices"
	"time"

	"tickler/scheduler/rule"
)

// clock is a time of day as it was said.
type clock struct {
	hasHour              bool
	hour, minute, second int
	// past is minutes to add: 15 for "quarter past", -15 for "quarter to".
	past int
	half half
	// inWords is set if the half was said without "am" or "pm".
	inWords bool
	part    dayPart
	// usual is the hour of a named time, such as "end of day", unless another is said.
	usual int
	// is24Hour is set if the hour is on the 24-hour clock.
	is24Hour bool
	// early is set if the way it is written makes 5 to 7 the morning: "7 Uhr", "7h".
	early bool
	// same is for "the same time": the present one, or in a change the one that the reminder has.
	same bool
	// otherHalf is for a part of the day that corrects a reminder's half of the day: "no, in the evening".
	otherHalf bool
}

// half is am or pm.
type half uint8

const (
	noHalf half = iota
	am
	pm
)

// dayPart is a part of the day.
type dayPart uint8

const (
	noPart dayPart = iota
	morning
	noon
	afternoon
	evening
	night
	midnight
)

// dayParts gives each part of the day a default hour and the range of its hours.
// Hours from 24 on are on the next date.
var dayParts = [...]struct{ defaultHour, earliest, latest int }{
	noPart:    {0, 0, 23},
	morning:   {8, 0, 11},
	noon:      {12, 10, 15},
	afternoon: {15, 12, 19},
	evening:   {20, 16, 27},
	night:     {22, 18, 29},
	midnight:  {24, 23, 27},
}

// Hours are those that a part of the day surely includes. From 24 on, they are on the next date.
type Hours struct{ from, until int }

// Has reports whether a time of day lies in them.
func (h Hours) Has(c rule.Clock) bool { return (c.Hour-h.from+24)%24 < h.until-h.from }

// On returns their start on a date, and the first instant after them.
func (h Hours) On(d rule.Date, zone *time.Location) (from, until time.Time) {
	return rule.Instant(d, rule.Clock{Hour: h.from}, zone), rule.Instant(d.AddDays(h.until/24), rule.Clock{Hour: h.until % 24}, zone)
}

// sureHours do not overlap by day, so that "the afternoon" takes neither a dose at noon nor one at 6pm.
var sureHours = map[dayPart]Hours{morning: {5, 12}, afternoon: {13, 18}, evening: {18, 24}, night: {22, 29}}

// hours reports whether it is no more than a part of the day, and returns that.
func (c clock) hours() (Hours, bool) {
	h, ok := sureHours[c.part]
	return h, ok && c.lacksHour()
}

// extent is the first and the last time of one date that it can mean. As a bound, "at 8" so
// cuts off neither 8am nor 8pm, and "the evening" nothing in it.
func (c clock) extent() (first, last rule.Clock, ok bool) {
	if _, ok := c.hours(); ok {
		part := dayParts[c.part]
		return rule.Clock{Hour: part.earliest}, rule.Clock{Hour: min(part.latest, 23), Minute: 59}, true
	}
	all := slices.DeleteFunc(c.candidates(), func(at rule.Clock) bool { return at.Hour >= 24 })
	if len(all) == 0 || !c.valid() || !c.hasHour && c.part == noPart {
		return first, last, false
	}
	return all[0], all[len(all)-1], true
}

func (p dayPart) agrees(q dayPart) bool { return p == q || p >= evening && q >= evening }

// clashes reports whether the two cannot be parts of one time.
func (c clock) clashes(d clock) bool {
	if c.hasHour && d.hasHour || c.usual != 0 && d.usual != 0 || c.part != noPart && d.part != noPart && !c.part.agrees(d.part) {
		return true
	}
	if !c.hasHour {
		c, d = d, c
	}
	c.part = max(c.part, d.part)
	return c.hasHour && c.valid() && len(c.candidates()) == 0
}

// minutesPast12 is the minutes since 12 o'clock.
func (c clock) minutesPast12() int { return c.hour%12*60 + c.minute + c.past }

// precedes reports whether it is earlier in the day than the other, whichever halves of the day are meant.
func (c clock) precedes(other clock) bool {
	own, others := c.candidates(), other.candidates()
	return len(own) > 0 && len(others) > 0 && minutesOf(own[len(own)-1]) < minutesOf(others[0])
}

func (c clock) valid() bool {
	return c.hour <= 24 && c.minute < 60 && c.second < 60 && (c.half != am || c.hour <= 12)
}

// candidates are the times that it can be, earliest first.
func (c clock) candidates() []rule.Clock {
	var hours []int
	switch h := c.hour % 12; {
	case !c.hasHour:
		hours = []int{cmp.Or(c.usual, dayParts[c.part].defaultHour)}
	case c.hour > 12:
		hours = []int{c.hour}
	case c.half == pm && c.hour == 12 && c.part >= evening:
		hours = []int{24}
	case c.half == pm:
		hours = []int{h + 12}
	case c.half == am || c.hour == 0:
		hours = []int{h, h + 24}
	case c.part != noPart:
		hours = []int{h, h + 12, h + 24}
	case c.is24Hour:
		hours = []int{c.hour}
	default:
		hours = []int{h, h + 12}
	}
	var candidates []rule.Clock
	for _, hour := range hours {
		if p := dayParts[c.part]; c.hour != 24 && (hour < p.earliest || hour > p.latest) {
			continue
		}
		minutes := hour*60 + c.minute + c.past
		if minutes < 0 {
			minutes += 24 * 60
		}
		candidates = append(candidates, rule.Clock{Hour: minutes / 60, Minute: minutes % 60, Second: c.second})
	}
	return candidates
}

// hintedCandidates are a clock's one or two candidates, narrowed by the subject's hint.
func (r *resolver) hintedCandidates(c clock) ([]rule.Clock, *Doubt) {
	switch {
	case !c.valid():
		return nil, newDoubt(Impossible)
	case !c.hasHour && c.part == noPart: // "pm"
		return nil, newDoubt(NoClock)
	}
	candidates := c.candidates()
	if len(candidates) == 0 {
		return nil, newDoubt(Conflict)
	}
	if r.hint.latest > 0 {
		for _, candidate := range candidates {
			if r.hint.earliest <= candidate.Hour && candidate.Hour <= r.hint.latest {
				return []rule.Clock{candidate}, nil
			}
		}
	}
	return candidates, nil
}

// resolveClock resolves a clock on another day or in a series. With no am or pm,
// 8 to 11 is morning, 12 to 4 is afternoon, and 5 to 7 needs a question unless it is early.
func (r *resolver) resolveClock(c clock, on rule.Date) (rule.Clock, *Doubt) {
	candidates, doubt := r.hintedCandidates(c)
	switch {
	case doubt != nil:
		return rule.Clock{}, doubt
	case c.hour == 12 && len(candidates) > 1:
		return candidates[slices.IndexFunc(candidates, func(c rule.Clock) bool { return c.Hour == 11 || c.Hour == 12 })], nil
	case len(candidates) == 1 || c.hour >= 8 || c.early && c.hour >= 5:
		return candidates[0], nil
	case c.hour <= 4:
		return candidates[1], nil
	}
	return rule.Clock{}, r.whichHalf(on, candidates)
}

func (r *resolver) whichHalf(on rule.Date, candidates []rule.Clock) *Doubt {
	return newDoubt(WhichHalf, r.instant(on, candidates[0]), r.instant(on, candidates[1]))
}

// resolveSoon resolves an hour with no am or pm to a time within three hours, or
// else today from 07:00 on. The time is zero if there is neither.
func (r *resolver) resolveSoon(c clock, todayOnly bool) (time.Time, *Doubt) {
	candidates, doubt := r.hintedCandidates(c)
	if len(candidates) < 2 {
		return time.Time{}, doubt
	}
	var next, daytime time.Time
	for _, candidate := range candidates {
		t := r.next(candidate)
		if next.IsZero() || t.Before(next) {
			next = t
		}
		if rule.DateOf(t) == r.today() && candidate.Hour >= 7 && (daytime.IsZero() || t.Before(daytime)) {
			daytime = t
		}
	}
	switch {
	case next.Sub(r.Now) <= 3*time.Hour && (!todayOnly || rule.DateOf(next) == r.today()):
		return next, nil
	case r.Now.Hour() < 5 && (c.hour == 5 || c.hour == 6):
		return time.Time{}, r.whichHalf(r.today(), candidates)
	}
	return daytime, nil
}

// next is the next occurrence of a time of day.
func (r *resolver) next(c rule.Clock) time.Time {
	c.Hour %= 24
	if t := r.instant(r.today(), c); t.After(r.Now) {
		return t
	}
	return r.instant(r.today().AddDays(1), c)
}

// inferHalves works out am and pm for the clocks of a list from each other, in place:
// "2 and 4pm", "7h và 19h", "9 and 5", "7 and 9 tonight".
func inferHalves(clocks []clock) ([]clock, *Doubt) {
	if len(clocks) == 2 && isPartThenHour(clocks[0], clocks[1]) {
		return []clock{clocks[0].merge(clocks[1])}, nil
	}
	if slices.ContainsFunc(clocks, clock.lacksHour) && slices.ContainsFunc(clocks, clock.lacksHalf) {
		return nil, newDoubt(NoClock) // "morning and evening at 7"
	}
	for i := range clocks {
		for _, earlier := range clocks[:i] {
			clocks[i].inferFromEarlier(earlier)
		}
		for _, later := range clocks[i+1:] {
			clocks[i].inferFromLater(later)
		}
	}
	return clocks, nil
}

// isPartThenHour reports whether two clocks name one time, as in "in the evening, at 7".
func isPartThenHour(first, second clock) bool {
	return !first.hasHour && second.hasHour && second.part == noPart && second.half == noHalf && !first.clashes(second)
}

func (c clock) lacksHour() bool { return !c.hasHour && c.usual == 0 }

// lacksHalf reports whether it is an hour up to 12 with no am or pm.
func (c clock) lacksHalf() bool { return c.hasHour && c.half == noHalf && c.hour <= 12 }

// isAmbiguous reports whether its hour can still be either of two.
func (c clock) isAmbiguous() bool { return c.hasHour && len(c.candidates()) == 2 }

// inferFromEarlier decides an ambiguous clock by one that comes before it in a list.
func (c *clock) inferFromEarlier(earlier clock) {
	switch {
	case !c.isAmbiguous():
	case c.minutesPast12() <= earlier.minutesPast12():
		c.half = pm // "9 and 5": the list has passed noon
	case !earlier.isAmbiguous():
		c.half, c.part = earlier.half, earlier.part // "2pm and 4"
	}
}

// inferFromLater decides an ambiguous clock by one that comes after it in a list.
func (c *clock) inferFromLater(later clock) {
	switch {
	case !c.isAmbiguous() || later.isAmbiguous():
	case later.hour > 12 && later.part == noPart:
		c.is24Hour = true // "7h và 19h": the list uses the 24-hour clock
	case c.minutesPast12() < later.minutesPast12():
		c.half, c.part = later.half, later.part // "2 and 4pm"
	default:
		c.half = am // "9 and 5pm"
	}
}

func clockOf(c rule.Clock) clock {
	return clock{hasHour: true, is24Hour: true, hour: c.Hour, minute: c.Minute, second: c.Second}
}

func minutesOf(c rule.Clock) int { return c.Hour*60 + c.Minute }

func byMinute(a, b rule.Clock) int { return minutesOf(a) - minutesOf(b) }
