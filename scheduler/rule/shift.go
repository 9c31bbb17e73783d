package rule

import "time"

// Shift is where an occurrence goes that falls on no working day. The zero Shift leaves it there.
type Shift string

// The shifts: to the working day before, or after.
const (
	Earlier Shift = "earlier"
	Later   Shift = "later"
)

// shifted is a series moved onto working days. It reads its source in UTC, which is
// by the clock on the wall, so that a clock change on a Sunday does not move along.
type shifted struct {
	source   series
	shift    Shift
	workdays workdays
}

// target returns the day to which a day's occurrences go.
func (s shifted) target(day int) int {
	if s.shift == Earlier {
		return s.workdays.add(day+1, -1)
	}
	return s.workdays.add(day-1, 1)
}

// firstSource returns the first day whose occurrences go to a day or after it.
func (s shifted) firstSource(day int) int {
	if s.shift == Earlier {
		return s.workdays.add(day-1, 1)
	}
	return s.workdays.add(day, -1) + 1
}

func (s shifted) after(instant int64, zone *time.Location) int64 {
	now := reading(instant + offsetAt(instant, zone))
	first, firstDay := never, noDay
	for from := int64(s.firstSource(now.day()))*secondsPerDay - 1; ; {
		o := reading(s.source.after(from, time.UTC))
		target := s.target(o.day())
		if int64(o) == never || target > firstDay {
			return first
		}
		moved := reading(int64(target-o.day()) * secondsPerDay)
		if at := (o + moved).in(zone).first; at > instant {
			first, firstDay, from = min(first, at), target, int64(o.day()+1)*secondsPerDay-1
		} else {
			from = int64(max(o, now-moved))
		}
	}
}

func (s shifted) days(*time.Location) dayFinder {
	source := s.source.days(time.UTC)
	return func(day int) int {
		if day = source(s.firstSource(day)); day == noDay {
			return noDay
		}
		return s.target(day)
	}
}
