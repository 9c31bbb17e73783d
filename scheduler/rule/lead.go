package rule

import (
	"regexp"
	"strings"
	"time"

	"tickler/scheduler/internal/problem"
)

// Lead is how long before an occurrence a run comes. The zero Lead is the occurrence itself.
type Lead struct {
	Span Span
	// Clock is the time of day of the run, if HasClock. Span then counts days or more, or is zero.
	Clock    Clock
	HasClock bool
}

var (
	leadForm = regexp.MustCompile(`^(.+?)(?:\s+(?i:at\s+)?(\d+:\d+.*|\d+\s*(?i:[ap]m)))?$`)
	noLength = regexp.MustCompile(`^0+\s*(?i:s|m|min|h|d|days?|w)?$`)
)

// ParseLead reads a length as [ParseSpan] does, or "0", with or without a time of day: "1d at 20:00".
func ParseLead(text string) (l Lead, err error) {
	parts := leadForm.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return l, problem.NotSpan(problem.Quote(text))
	}
	if !noLength.MatchString(parts[1]) {
		l.Span, err = ParseSpan(parts[1])
	}
	if l.HasClock = parts[2] != ""; err == nil && l.HasClock {
		l.Clock, err = ParseClock(parts[2])
	}
	if err == nil && !l.valid() {
		err = problem.LeadClock(problem.Quote(text))
	}
	return l, err
}

func (l Lead) valid() bool {
	return l.Clock.valid() && (l.Span.IsZero() || l.Span.valid() && (!l.HasClock || !l.Span.Elapsed()))
}

// String returns the lead as CRON.md spells it.
func (l Lead) String() string {
	length := l.Span.String()
	switch {
	case l.HasClock && l.Span.IsZero():
		return "0d at " + l.Clock.String()
	case l.HasClock:
		return length + " at " + l.Clock.String()
	case l.Span.IsZero():
		return "0"
	}
	return length
}

// MarshalText writes what String returns.
func (l Lead) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads what [ParseLead] does.
func (l *Lead) UnmarshalText(text []byte) error { return unmarshal(l, text, ParseLead) }

// Leads returns the key `before`. With none, each occurrence is a run.
func (s Schedule) Leads() []Lead {
	if len(s.Warnings) == 0 && !s.Before.IsZero() {
		return []Lead{{Span: s.Before}}
	}
	return s.Warnings
}

// WithLeads returns the schedule with these as its key `before`.
func (s Schedule) WithLeads(leads ...Lead) Schedule {
	s.Before, s.Warnings = Span{}, leads
	if len(leads) == 1 && !leads[0].HasClock {
		s.Before, s.Warnings = leads[0].Span, nil
	}
	return s
}

// plannedAfter returns the first run after an instant that the occurrences and leads give.
// Of two at the same moment, it is that of the nearer occurrence.
func (r Rule) plannedAfter(instant int64) run {
	if len(r.leads) == 0 {
		o := r.occurrenceAfter(instant)
		return run{o, o, o}
	}
	first := noRun
	for _, l := range r.leads {
		if own := r.leadAfter(l, instant); own.at < first.at || own.at == first.at && own.occurrence < first.occurrence {
			first = own
		}
	}
	return first
}

// leadAfter returns the first run of one lead after an instant.
func (r Rule) leadAfter(l Lead, instant int64) run {
	if l.Span.Elapsed() && !l.HasClock {
		o := r.occurrenceAfter(instant + int64(l.Span.Duration()/time.Second))
		if o == never {
			return noRun
		}
		return run{r.firing(l, o), o, o}
	}
	// Several days can count back to one, as a weekend does to Friday. So each day's first
	// run that is still to come is a candidate.
	now, first := LocalOf(r.time(instant)), noRun
	o := r.occurrenceAfter(Local{Date: r.workdays.addSpan(now.Date.AddDays(-1), l.Span, 1)}.begin(r.zone) - 1)
	for o != never {
		day, at := DateOf(r.time(o)), r.firing(l, o)
		if dayOf(at, r.zone) > dayOf(first.at, r.zone) {
			break
		}
		from := Local{Date: day}.end(r.zone)
		if at > instant && at < first.at {
			first = run{at, o, o}
		} else if at <= instant && !l.HasClock && DateOf(r.time(at)) == now.Date {
			from = min(from, Local{day, now.Clock, true}.begin(r.zone)-longestClockChange)
		}
		o = r.occurrenceAfter(max(o, from))
	}
	return first
}

// firing returns when a lead of an occurrence comes.
func (r Rule) firing(l Lead, occurrence int64) int64 {
	if l.Span.Elapsed() && !l.HasClock {
		return occurrence - int64(l.Span.Duration()/time.Second)
	}
	at := LocalOf(r.time(occurrence))
	if at.Date = r.workdays.addSpan(at.Date, l.Span, -1); l.HasClock {
		at.Clock = l.Clock
	}
	return at.begin(r.zone)
}

// lastFiring returns when the last run of an occurrence comes.
func (r Rule) lastFiring(occurrence int64) int64 {
	if len(r.leads) == 0 {
		return occurrence
	}
	last := always
	for _, l := range r.leads {
		last = max(last, r.firing(l, occurrence))
	}
	return last
}
