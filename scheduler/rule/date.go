package rule

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"

	"tickler/scheduler/internal/problem"
)

const (
	secondsPerDay = 24 * 60 * 60
	lastYear      = 9999
)

// DateOf returns the date of t in t's zone.
func DateOf(t time.Time) Date {
	year, month, day := t.Date()
	return Date{year, month, day}
}

// ClockOf returns the time of day of t in t's zone.
func ClockOf(t time.Time) Clock {
	hour, minute, second := t.Clock()
	return Clock{hour, minute, second}
}

// LocalOf returns the date and time of day of t in t's zone.
func LocalOf(t time.Time) Local { return Local{DateOf(t), ClockOf(t), true} }

// AddDays returns the date n days later.
func (d Date) AddDays(n int) Date { return dateOfNumber(d.number() + n) }

// AddMonths returns the date n months later, stopping at a short month's last day.
func (d Date) AddMonths(n int) Date {
	last := DateOf(Date{d.Year, d.Month + time.Month(n) + 1, 0}.midnight())
	return Date{last.Year, last.Month, min(d.Day, last.Day)}
}

// Weekday returns the day of the week.
func (d Date) Weekday() time.Weekday { return d.midnight().Weekday() }

// Compare returns -1, 0 or 1 as d is before, on or after other.
func (d Date) Compare(other Date) int {
	return cmp.Or(cmp.Compare(d.Year, other.Year), cmp.Compare(d.Month, other.Month), cmp.Compare(d.Day, other.Day))
}

// Valid reports whether the calendar has this day, in the years 1 to 9999.
func (d Date) Valid() bool { return d.Year >= 1 && d.Year <= lastYear && DateOf(d.midnight()) == d }

// IsZero reports whether d is not set.
func (d Date) IsZero() bool { return d == Date{} }

// IsZero reports whether l is not set.
func (l Local) IsZero() bool { return l == Local{} }

func (d Date) midnight() time.Time { return time.Date(d.Year, d.Month, d.Day, 0, 0, 0, 0, time.UTC) }

// number counts the days from 1 January 1970.
func (d Date) number() int { return int(d.midnight().Unix() / secondsPerDay) }

func dateOfNumber(day int) Date { return DateOf(time.Unix(int64(day)*secondsPerDay, 0).UTC()) }

func (c Clock) valid() bool {
	return min(c.Hour, c.Minute, c.Second) >= 0 && c.Hour < 24 && c.Minute < 60 && c.Second < 60
}

// dateLayouts leave no doubt about which number is the month.
var dateLayouts = []string{
	"2006-1-2", "2006/1/2", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2-Jan-2006",
}

// dateExtras are what people add to a date in words: "6th March, 2027", "6. Mar. 2027".
var dateExtras = regexp.MustCompile(`(?i)(\d)(?:st|nd|rd|th)\b(?: of)?|[.,]`)

// ParseDate reads an ISO date, such as 2027-03-02, or one with its month in English: 2 Mar 2027.
func ParseDate(text string) (Date, error) {
	tidy := strings.TrimSpace(text)
	if strings.ContainsFunc(tidy, unicode.IsLetter) {
		tidy = strings.Join(strings.Fields(dateExtras.ReplaceAllString(tidy, "$1 ")), " ")
	}
	for _, layout := range dateLayouts {
		if t, err := time.Parse(layout, tidy); err == nil && t.Year() >= 1 {
			return DateOf(t), nil
		}
	}
	return Date{}, problem.NotDate(problem.Quote(text))
}

// ParseClock reads a time of day: 09:00, 17:30:15 or 5pm.
func ParseClock(text string) (Clock, error) {
	tidy := strings.ToLower(strings.TrimSpace(text))
	for _, layout := range []string{"15:04", time.TimeOnly, "3pm", "3 pm", "3:04pm", "3:04 pm"} {
		if t, err := time.Parse(layout, tidy); err == nil {
			return ClockOf(t), nil
		}
	}
	return Clock{}, problem.NotClock(problem.Quote(text))
}

// localForm cuts a date, in digits or up to its year, from the time after it.
var localForm = regexp.MustCompile(`^(\d{4}[-/][\d/-]+|.*?[ -]\d{4})(?:[Tt]|,?\s+(?i:at\s+)?)(.*)$`)

// ParseLocal reads a date as [ParseDate] does, with or without a time after a T or a space.
func ParseLocal(text string) (Local, error) {
	parts := localForm.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		d, err := ParseDate(text)
		return Local{Date: d}, err
	}
	d, err := ParseDate(parts[1])
	if err != nil {
		return Local{}, err
	}
	clock := parts[2]
	if strings.ContainsAny(clock, "Zz+-") {
		return Local{}, problem.ZoneInTime(problem.Quote(text))
	}
	c, err := ParseClock(clock)
	if err != nil {
		return Local{}, err
	}
	return Local{d, c, true}, nil
}

// String returns the ISO date, or nothing for the zero Date.
func (d Date) String() string {
	if d.IsZero() {
		return ""
	}
	return fmt.Sprintf("%04d-%02d-%02d", d.Year, d.Month, d.Day)
}

// String returns the time on the 24-hour clock, with seconds only if there are any.
func (c Clock) String() string {
	if c.Second == 0 {
		return fmt.Sprintf("%02d:%02d", c.Hour, c.Minute)
	}
	return c.withSeconds()
}

func (c Clock) withSeconds() string { return fmt.Sprintf("%02d:%02d:%02d", c.Hour, c.Minute, c.Second) }

// String returns a date or a local date-time that is also valid TOML.
func (l Local) String() string {
	if !l.HasClock {
		return l.Date.String()
	}
	return l.Date.String() + "T" + l.Clock.withSeconds()
}

// Short returns the date, and any time after a space, as people type them.
func (l Local) Short() string {
	if !l.HasClock {
		return l.Date.String()
	}
	return l.Date.String() + " " + l.Clock.String()
}

// MarshalText writes what String returns.
func (d Date) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// MarshalText writes what String returns.
func (c Clock) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// MarshalText writes what String returns.
func (l Local) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads what [ParseDate] does, and nothing as the zero Date.
func (d *Date) UnmarshalText(text []byte) error { return unmarshal(d, text, ParseDate) }

// UnmarshalText reads what [ParseClock] does, and nothing as the zero Clock.
func (c *Clock) UnmarshalText(text []byte) error { return unmarshal(c, text, ParseClock) }

// UnmarshalText reads what [ParseLocal] does, and nothing as the zero Local.
func (l *Local) UnmarshalText(text []byte) error { return unmarshal(l, text, ParseLocal) }

func unmarshal[T any](into *T, text []byte, parse func(string) (T, error)) (err error) {
	var value T
	if len(text) > 0 {
		value, err = parse(string(text))
	}
	if err == nil {
		*into = value
	}
	return err
}
