// Package lunar computes the Vietnamese calendar from the sun and the moon as
// seen at UTC+7. A month starts on the day of a new moon. Month 11 holds the
// winter solstice. Where 13 months lie between two of those, the first in which
// the sun enters no new sign is a leap month.
//
// Days are counted from 1 January 1970.
package lunar

import (
	"math"
	"slices"
	"sync"
	"time"
)

// Month is a month of the lunar calendar. A leap month has the number of the one before it.
type Month struct {
	Year, Number int
	Leap         bool
	First, Days  int
}

// MonthOf returns the month that holds a day.
func MonthOf(day int) Month {
	for year := time.Unix(int64(day)*secondsPerDay, 0).UTC().Year(); ; year++ {
		for _, m := range monthsBeforeSolstice(year) {
			if day < m.First+m.Days {
				return m
			}
		}
	}
}

// Find returns a month of a lunar year, if it has such a month.
func Find(year, number int, leap bool) (Month, bool) {
	for _, m := range slices.Concat(monthsBeforeSolstice(year), monthsBeforeSolstice(year+1)) {
		if m.Year == year && m.Number == number && m.Leap == leap {
			return m, true
		}
	}
	return Month{}, false
}

var computed sync.Map // a Gregorian year to its monthsBeforeSolstice

// monthsBeforeSolstice returns the months from month 11 of the year before up to,
// and without, month 11 of this one.
func monthsBeforeSolstice(year int) []Month {
	if months, ok := computed.Load(year); ok {
		return months.([]Month)
	}
	from, to := solsticeLunation(year-1), solsticeLunation(year)
	needsLeap := to-from == 13
	months := make([]Month, 0, to-from)
	m := Month{Year: year - 1, Number: 10}
	for lunation := from; lunation < to; lunation++ {
		m.First = firstDay(lunation)
		m.Days = firstDay(lunation+1) - m.First
		m.Leap = needsLeap && sign(m.First) == sign(m.First+m.Days)
		switch {
		case m.Leap:
			needsLeap = false
		case m.Number == 12:
			m.Year, m.Number = year, 1
		default:
			m.Number++
		}
		months = append(months, m)
	}
	computed.Store(year, months)
	return months
}

// dayZero is the Julian day at which 1 January 1970 began at UTC+7.
const dayZero = 2440587.5 - 7.0/24

// solsticeLunation returns the lunation that holds a year's winter solstice.
func solsticeLunation(year int) int {
	const sagittarius = 8 // the sign that the sun leaves at the solstice
	newYear := time.Date(year+1, 1, 1, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay
	lunation := int(math.Ceil((dayZero + float64(newYear) - lunationZero) / synodicMonth))
	for sign(firstDay(lunation)) > sagittarius {
		lunation--
	}
	return lunation
}

func firstDay(lunation int) int { return int(math.Floor(newMoon(lunation) - dayZero)) }

// sign returns the twelfth of the ecliptic in which the sun stands as a day begins.
func sign(day int) int { return int(sunLongitude(dayZero+float64(day)) / 30) }
