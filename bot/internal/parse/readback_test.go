package parse_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"tickler/bot/internal/locale"
	"tickler/bot/internal/wording"
	"tickler/scheduler/rule"
)

// drawer draws random schedules of the keys that say on which days and at which times a job fires.
type drawer struct {
	*rand.Rand
	today rule.Date
}

func oneOf[T any](d drawer, values ...T) T { return values[d.IntN(len(values))] }

func (d drawer) between(low, high int) int { return low + d.IntN(high-low+1) }
func (d drawer) sometimes() bool           { return d.IntN(5) == 0 }

// some draws one to most values.
func (d drawer) some(low, high, most int) (set rule.Set) {
	for range d.between(1, most) {
		set |= rule.SetOf(d.between(low, high))
	}
	return set
}

func (d drawer) schedule() rule.Schedule {
	var s rule.Schedule
	if d.IntN(4) == 0 {
		d.interval(&s)
	} else {
		d.cron(&s)
	}
	d.filters(&s)
	d.bounds(&s)
	return s
}

func (d drawer) interval(s *rule.Schedule) {
	s.Every = rule.Span{Count: d.between(2, 5), Unit: oneOf(d, rule.Days, rule.Weeks, rule.Months, rule.WorkingDays)}
	first := rule.Region("").AddWorkingDays(d.today, d.between(1, 20))
	s.Start = rule.Local{Date: first, Clock: rule.Clock{Hour: d.IntN(24), Minute: oneOf(d, 0, 30)}, HasClock: true}
	if s.Every.Unit == rule.Months && first.Day > 28 {
		s.Every.Unit = rule.Days
	}
	if s.Every.Unit == rule.Days && d.sometimes() {
		s.Except.Weekdays = rule.SetOf(0, 6)
	}
}

func (d drawer) cron(s *rule.Schedule) {
	p := rule.Pattern{Minutes: rule.SetOf(oneOf(d, 0, 15, 30)), Hours: d.some(0, 23, 3), Months: rule.SetOf(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)}
	switch kind := d.IntN(8); kind {
	case 0:
	case 1, 2:
		p.Weekdays = oneOf(d, d.some(0, 6, 4), rule.SetOf(1, 2, 3, 4, 5))
	case 3:
		p.Days, s.Lunar = d.some(1, 28, 2), d.sometimes()
	case 4:
		p.Nth = []rule.NthWeekday{{N: oneOf(d, 1, 2, 3, 4, -1, -2, -3), Weekday: time.Weekday(d.IntN(7))}}
	case 5:
		p.LastDay, p.BeforeLast, s.Working = true, oneOf(d, 0, rule.SetOf(1), rule.SetOf(1, 2)), d.IntN(2) == 0
	case 6:
		p.BeforeLast, s.Working = d.some(1, 4, 1), d.IntN(2) == 0
	case 7:
		p.Days, s.Working = d.some(1, 9, 2), true
	}
	if byWeekday := p.EveryDay() || p.Weekdays != 0; byWeekday && d.sometimes() { // one or two windows
		first := d.between(6, 9)
		p.Hours = rule.SetOf(first, first+1, first+2, first+3) | oneOf(d, 0, rule.SetOf(14, 15, 16, 17))
	}
	if d.sometimes() && !s.Lunar {
		p.Months &^= d.some(1, 12, 3)
	}
	s.Cron = []string{p.String()}
	switch {
	case !d.sometimes():
	case p.EveryDay():
		s.Cycle = rule.Cycle{On: rule.Span{Count: d.between(1, 21), Unit: rule.Days}, Off: rule.Span{Count: d.between(1, 14), Unit: rule.Days}}
	case p.Weekdays != 0:
		s.Cycle = rule.Cycle{On: rule.Span{Count: d.between(1, 2), Unit: rule.Weeks}, Off: rule.Span{Count: d.between(1, 2), Unit: rule.Weeks}}
	case !s.Lunar:
		s.Cycle = rule.Cycle{On: rule.Span{Count: d.between(1, 2), Unit: rule.Months}, Off: rule.Span{Count: d.between(1, 4), Unit: rule.Months}}
	}
	if !s.Cycle.IsZero() || d.sometimes() {
		s.Start.Date = d.today.AddDays(d.between(1, 40))
	}
}

func (d drawer) filters(s *rule.Schedule) {
	if d.sometimes() {
		s.Weeks = oneOf(d, rule.OddWeeks, rule.EvenWeeks, d.some(1, 52, 3))
	}
	if d.sometimes() {
		s.Shift = oneOf(d, rule.Earlier, rule.Later)
	}
	if s.Except.Holidays = d.sometimes(); s.Except.Holidays || s.UsesWorkingDays() && d.IntN(2) == 0 {
		s.Holidays = oneOf(d, rule.Regions()...)
	}
	if !s.Every.IsZero() && d.sometimes() {
		s.Except.Months = d.some(1, 12, 2)
	}
}

func (d drawer) bounds(s *rule.Schedule) {
	if d.sometimes() {
		s.Until.Date = d.today.AddDays(d.between(200, 600))
	}
	if d.sometimes() {
		s.Skip = []rule.Date{d.today.AddDays(d.between(1, 60))}
	}
	if from := d.today.AddDays(d.between(70, 100)); d.sometimes() {
		s.Except.Ranges = []rule.Range{{From: from, Until: from.AddDays(d.between(1, 50))}}
	}
}

func TestAScheduleInWordsReadsBack(t *testing.T) {
	const schedules, runs = 400, 30
	frames := map[locale.Code][2]string{"en": {"remind me %s to water the plants", "Water the plants"}, "vi": {"%s nhắc tôi tưới cây", "Tưới cây"}}
	frames["fr"] = [2]string{"rappelle-moi %s d'arroser les fleurs", "Arroser les fleurs"}
	frames["de"] = [2]string{"erinnere mich %s ans Blumengießen", "Blumengießen"}
	frames["es"] = [2]string{"recuérdame %s regar las plantas", "Regar las plantas"}
	random, start := rand.New(rand.NewPCG(1, 2)), at(t, "2027-01-01T10:20", "Europe/Berlin")
	read := 0
	for range schedules {
		now := start.AddDate(0, 0, random.IntN(700))
		s := drawer{random, rule.DateOf(now)}.schedule()
		stored, err := rule.New(s, now.Location(), now)
		want := stored.Upcoming(now, runs)
		if err != nil || len(want) == 0 {
			continue
		}
		read++
		for language, frame := range frames {
			if s.Lunar && language != "en" && language != "vi" { // only these read the lunar words
				continue
			}
			text := fmt.Sprintf(frame[0], wording.Voice{Language: language, Now: now, Plain: true, TwelveHour: language == "en" && read%2 == 0}.Repeat(s))
			switch req := understand(text, now); {
			case req.Question != nil || req.Title != frame[1]:
				t.Errorf("%q at %v: title %q, question %+v", text, now, req.Title, req.Question)
			case !slices.EqualFunc(firings(t, req.Schedule, now, runs), want, time.Time.Equal):
				t.Errorf("%q at %v:\n got %+v\nwant %+v", text, now, req.Schedule, s)
			}
		}
	}
	if read < schedules*9/10 {
		t.Errorf("only %d of %d schedules have a run", read, schedules)
	}
}
