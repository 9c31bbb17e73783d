package rule

import (
	"strconv"
	"strings"
	"time"

	"tickler/scheduler/internal/problem"
)

const (
	nominalDay  = 24 * time.Hour
	nominalYear = 365 * nominalDay
	longestSpan = 100 * nominalYear
)

var unitNames = map[string]Unit{
	"s": Seconds, "sec": Seconds, "secs": Seconds, "second": Seconds, "seconds": Seconds,
	"m": Minutes, "min": Minutes, "mins": Minutes, "minute": Minutes, "minutes": Minutes,
	"h": Hours, "hr": Hours, "hrs": Hours, "hour": Hours, "hours": Hours,
	"d": Days, "day": Days, "days": Days,
	"wd": WorkingDays, "workday": WorkingDays, "workdays": WorkingDays, "working day": WorkingDays, "working days": WorkingDays,
	"business day": WorkingDays, "business days": WorkingDays,
	"w": Weeks, "week": Weeks, "weeks": Weeks,
	"mo": Months, "month": Months, "months": Months,
	"y": Years, "year": Years, "years": Years,
}

// length is nominal from days on, and zero for an unknown unit.
func (u Unit) length() time.Duration {
	switch u {
	case Seconds:
		return time.Second
	case Minutes:
		return time.Minute
	case Hours:
		return time.Hour
	case Days:
		return nominalDay
	case WorkingDays:
		return 7 * nominalDay / 5
	case Weeks:
		return 7 * nominalDay
	case Months:
		return 30 * nominalDay
	case Years:
		return nominalYear
	}
	return 0
}

// ParseSpan reads a length of time of up to 100 years: "90m", "1h30m", "3d", "2 weeks", "1mo".
func ParseSpan(text string) (Span, error) {
	tidy := strings.TrimSpace(text)
	rest := strings.TrimLeft(tidy, "0123456789")
	count, err := strconv.Atoi(tidy[:len(tidy)-len(rest)])
	name := strings.TrimSpace(rest)
	if name == "M" {
		return Span{}, problem.MinutesOrMonths(problem.Quote(text))
	}
	span := Span{count, unitNames[strings.ToLower(name)]}
	if err != nil || span.Unit == "" {
		elapsed, err := time.ParseDuration(strings.ToLower(tidy))
		if err != nil || elapsed%time.Second != 0 {
			return Span{}, problem.NotSpan(problem.Quote(text))
		}
		span = SpanOf(elapsed)
	}
	if !span.valid() {
		return Span{}, problem.SpanOutOfRange(problem.Quote(text))
	}
	return span, nil
}

// SpanOf returns elapsed time in the largest unit that counts it whole: hours,
// minutes or seconds. A part of a second is dropped.
func SpanOf(d time.Duration) Span {
	d = d.Truncate(time.Second)
	for _, unit := range []Unit{Hours, Minutes, Seconds} {
		if d != 0 && d%unit.length() == 0 {
			return Span{int(d / unit.length()), unit}
		}
	}
	return Span{}
}

// IsZero reports whether s is no time at all.
func (s Span) IsZero() bool { return s.Count == 0 }

// Duration returns the nominal length: a day is 24 hours, a month 30 days and a year 365.
func (s Span) Duration() time.Duration { return time.Duration(s.Count) * s.Unit.length() }

// AddTo returns t plus so many times the span; times may be negative. From days
// on it keeps the clock time in t's zone, and stops at a short month's last day.
// It knows of no holidays.
func (s Span) AddTo(t time.Time, times int) time.Time {
	if s.Elapsed() || times == 0 {
		seconds := int64(s.Duration()/time.Second) * int64(times)
		return time.Unix(t.Unix()+seconds, int64(t.Nanosecond())).In(t.Location())
	}
	return Instant(workdays{}.addSpan(DateOf(t), s, times), ClockOf(t), t.Location())
}

// Elapsed reports whether it is elapsed time, rather than days that keep the clock time. The zero Span is.
func (s Span) Elapsed() bool { return s.Unit.length() < nominalDay }

func (s Span) valid() bool {
	length := s.Unit.length()
	return length > 0 && s.Count > 0 && int64(s.Count) <= int64(longestSpan/length)
}

// String returns the span as CRON.md spells it, or nothing for no time.
func (s Span) String() string {
	if s.IsZero() {
		return ""
	}
	return strconv.Itoa(s.Count) + string(s.Unit)
}

// MarshalText writes what String returns.
func (s Span) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads what [ParseSpan] does, and nothing as the zero Span.
func (s *Span) UnmarshalText(text []byte) error { return unmarshal(s, text, ParseSpan) }
