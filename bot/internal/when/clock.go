package when

import (
	"slices"
	"time"

	"tickler/scheduler/rule"
)

// clock is a time of day as it was said.
type clock struct {
	hasHour              bool
	hour, minute, second int
	// past is added at the end: 15 for "quarter past", -15 for "quarter to".
	past int
	half half
	part part
	// exact says that the hour is on the 24-hour clock.
	exact bool
}

type half uint8

const (
	noHalf half = iota
	am
	pm
)

type part uint8

const (
	noPart part = iota
	morning
	noon
	afternoon
	evening
	night
	midnight
)

// parts gives each part of the day its own hour and the hours that it can have.
// Those from 24 on are on the next date.
var parts = [...]struct{ alone, earliest, latest int }{
	noPart:    {0, 0, 23},
	morning:   {8, 0, 11},
	noon:      {12, 10, 15},
	afternoon: {15, 12, 19},
	evening:   {20, 16, 27},
	night:     {22, 18, 29},
	midnight:  {24, 23, 27},
}

func (p part) agrees(q part) bool { return p == q || p >= evening && q >= evening }

func (c clock) clashes(d clock) bool {
	if c.hasHour && d.hasHour || c.part != noPart && d.part != noPart && !c.part.agrees(d.part) {
		return true
	}
	if !c.hasHour {
		c, d = d, c
	}
	c.part = max(c.part, d.part)
	return c.hasHour && c.valid() && len(c.readings()) == 0
}

// onFace is the minutes since 12 o'clock.
func (c clock) onFace() int { return c.hour%12*60 + c.minute + c.past }

// precedes says that it is earlier in the day than the other, however both are read.
func (c clock) precedes(other clock) bool {
	own, others := c.readings(), other.readings()
	return len(own) > 0 && len(others) > 0 && minutesOf(own[len(own)-1]) < minutesOf(others[0])
}

func (c clock) valid() bool {
	return c.hour <= 24 && c.minute < 60 && c.second < 60 && (c.half != am || c.hour <= 12)
}

// readings are the times that it can be, earliest first.
func (c clock) readings() []rule.Clock {
	var hours []int
	switch h := c.hour % 12; {
	case !c.hasHour:
		hours = []int{parts[c.part].alone}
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
	case c.exact:
		hours = []int{c.hour}
	default:
		hours = []int{h, h + 12}
	}
	var readings []rule.Clock
	for _, hour := range hours {
		if p := parts[c.part]; c.hour != 24 && (hour < p.earliest || hour > p.latest) {
			continue
		}
		minutes := hour*60 + c.minute + c.past
		if minutes < 0 {
			minutes += 24 * 60
		}
		readings = append(readings, rule.Clock{Hour: minutes / 60, Minute: minutes % 60, Second: c.second})
	}
	return readings
}

// settled are the readings that the words and the subject leave: one or two.
func (r *resolver) settled(c clock) ([]rule.Clock, *Doubt) {
	switch {
	case !c.valid():
		return nil, because(Impossible)
	case !c.hasHour && c.part == noPart: // "pm"
		return nil, because(NoClock)
	}
	readings := c.readings()
	if len(readings) == 0 {
		return nil, because(Conflict)
	}
	if r.hint.latest > 0 {
		for _, reading := range readings {
			if r.hint.earliest <= reading.Hour && reading.Hour <= r.hint.latest {
				return []rule.Clock{reading}, nil
			}
		}
	}
	return readings, nil
}

// usual reads a clock on another day or in a repeat: 8 to 11 is morning, 12 to 4
// is afternoon, and 5 to 7 is asked about.
func (r *resolver) usual(c clock, on rule.Date) (rule.Clock, *Doubt) {
	readings, doubt := r.settled(c)
	switch {
	case doubt != nil:
		return rule.Clock{}, doubt
	case c.hour == 12 && len(readings) > 1:
		return readings[slices.IndexFunc(readings, func(c rule.Clock) bool { return c.Hour == 11 || c.Hour == 12 })], nil
	case len(readings) == 1 || c.hour >= 8:
		return readings[0], nil
	case c.hour <= 4:
		return readings[1], nil
	}
	return rule.Clock{}, r.whichHalf(on, readings)
}

func (r *resolver) whichHalf(on rule.Date, readings []rule.Clock) *Doubt {
	return because(WhichHalf, r.instant(on, readings[0]), r.instant(on, readings[1]))
}

// soon reads an hour with no am or pm as one that is near: within three hours, or
// else today from 07:00 on. The time is zero if there is none such.
func (r *resolver) soon(c clock, todayOnly bool) (time.Time, *Doubt) {
	readings, doubt := r.settled(c)
	if len(readings) < 2 {
		return time.Time{}, doubt
	}
	var next, daytime time.Time
	for _, reading := range readings {
		t := r.next(reading)
		if next.IsZero() || t.Before(next) {
			next = t
		}
		if rule.DateOf(t) == r.today() && reading.Hour >= 7 && (daytime.IsZero() || t.Before(daytime)) {
			daytime = t
		}
	}
	switch {
	case next.Sub(r.Now) <= 3*time.Hour && (!todayOnly || rule.DateOf(next) == r.today()):
		return next, nil
	case r.Now.Hour() < 5 && (c.hour == 5 || c.hour == 6):
		return time.Time{}, r.whichHalf(r.today(), readings)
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

// together lets the clocks of a list settle each other: "2 and 4pm", "7h và 19h",
// "9 and 5", "7 and 9 tonight".
func together(clocks []clock) ([]clock, *Doubt) {
	open := func(c clock) bool { return c.hasHour && len(c.readings()) == 2 }
	if len(clocks) == 2 && !clocks[0].hasHour && clocks[1].hasHour && clocks[1].part == noPart && clocks[1].half == noHalf && !clocks[0].clashes(clocks[1]) {
		return []clock{clocks[0].amended(clocks[1])}, nil
	}
	if slices.ContainsFunc(clocks, func(c clock) bool { return !c.hasHour }) &&
		slices.ContainsFunc(clocks, func(c clock) bool { return c.hasHour && c.half == noHalf && c.hour <= 12 }) {
		return nil, because(NoClock) // "morning and evening at 7"
	}
	for i, c := range clocks {
		if !open(c) {
			continue
		}
		for j, other := range clocks {
			switch inOrder := j > i && c.onFace() < other.onFace() || j < i && other.onFace() < c.onFace(); {
			case j == i || open(other) && (j > i || inOrder):
			case other.hour > 12 && other.part == noPart && j > i:
				clocks[i].exact = true
			case inOrder:
				clocks[i].half, clocks[i].part = other.half, other.part
			case j > i:
				clocks[i].half = am
			default:
				clocks[i].half = pm
			}
			if !open(clocks[i]) {
				break
			}
		}
	}
	return clocks, nil
}

func exactly(c rule.Clock) clock {
	return clock{hasHour: true, exact: true, hour: c.Hour, minute: c.Minute, second: c.Second}
}
